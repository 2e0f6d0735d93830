//! Feeding the checker and the validator what they should refuse.

use super::mutations::{self, Mutant};
use super::{Check, Severity, Subject};
use crate::common::error::{Error, Result};
use crate::common::units::counted;
use crate::jury::Jury;
use std::time::{Duration, Instant};

/// How many tests are spoilt, of those whose texts are no larger than this.
const TESTS: usize = 4;
const LARGEST: usize = 1 << 20;
/// No answer within this long is a hang.
const TIMEOUT: Duration = Duration::from_secs(10);

struct Specimen<'a> {
    name: &'a str,
    flags: &'a crate::problem::Flags,
    input: Vec<u8>,
    answer: Vec<u8>,
}

/// Tests from the smallest to the largest that is still quick to check.
fn specimens(subject: Subject<'_>) -> Result<Vec<Specimen<'_>>> {
    let read = |index: usize| {
        let (test, cache) = (&subject.tests[index], &subject.context.toolchain.cache);
        let answer = test
            .answer
            .as_ref()
            .map(|answer| answer.read(cache))
            .transpose()?
            .unwrap_or_default();
        Ok(Specimen {
            name: &test.name,
            flags: &test.flags,
            input: test.input.read(cache)?,
            answer,
        })
    };
    let size =
        |index| read(index).map(|specimen| (specimen.input.len() + specimen.answer.len(), index));
    let mut sizes = (0..subject.tests.len())
        .map(size)
        .collect::<Result<Vec<_>>>()?;
    sizes.sort_unstable();
    sizes.truncate(sizes.partition_point(|&(size, _)| size <= LARGEST).max(1));
    let mut chosen: Vec<usize> = (0..TESTS)
        .map(|step| sizes[step * (sizes.len() - 1) / (TESTS - 1)].1)
        .collect();
    chosen.dedup();
    chosen.into_iter().map(read).collect()
}

/// `role` is the program under test, `noun` what it reads, and `accepts` runs it.
fn probe(
    subject: Subject,
    check: &mut Check,
    [role, noun]: [&str; 2],
    mutants: impl Fn(&Specimen, bool) -> Vec<Mutant>,
    accepts: impl Fn(&mut Jury, &Specimen, &[u8]) -> Result<bool>,
) -> Result<()> {
    let mut problem = subject.context.problem.clone();
    problem.limits.jury_time = problem.limits.jury_time.min(TIMEOUT);
    let mut jury = Jury::of(&problem, subject.context.toolchain);
    let (mut count, mut reported) = (0, Vec::new());
    'tests: for (index, specimen) in specimens(subject)?.iter().enumerate() {
        jury.use_flags(specimen.flags);
        let mut passed = Vec::new();
        for mutant in mutants(specimen, index == 0) {
            let (name, text, started) = (specimen.name, mutant.described_as(noun), Instant::now());
            count += 1;
            let (severity, message, advice) = match accepts(&mut jury, specimen, &mutant.bytes) {
                // Half of an input that runs to the end of the file is an input too.
                Ok(true) if role == "validator" && mutant.what == mutations::TRUNCATED => (
                    Severity::Warning,
                    format!("on test {name}, the validator accepts {text}"),
                    "make it count what it reads, unless the statement lets an input end anywhere",
                ),
                Ok(true) if mutant.is_junk => (
                    Severity::Fault,
                    format!("on test {name}, the {role} accepts junk: {text}"),
                    "make it read and check everything, up to the end",
                ),
                Err(Error::Judge(cause) | Error::Usage(cause)) => (
                    Severity::Fault,
                    format!("on test {name}, given {text}, {cause}"),
                    "make it reject whatever it cannot read, and never crash or wait",
                ),
                accepted => {
                    passed.extend(accepted?.then_some(mutant.what));
                    continue;
                }
            };
            if !reported.contains(&mutant.what) {
                check.add(severity, message, advice);
                reported.push(mutant.what);
            }
            if started.elapsed() >= problem.limits.jury_time {
                break 'tests;
            }
        }
        if !passed.is_empty() {
            let message = format!(
                "on test {}, the {role} accepts an {noun} with {}",
                specimen.name,
                passed.join("; ")
            );
            check.add(
                Severity::Note,
                message,
                "make sure that the statement allows each of these",
            );
        }
    }
    // Findings that share their advice are shown together.
    check.findings.sort_by(|a, b| {
        b.severity
            .cmp(&a.severity)
            .then_with(|| a.advice.cmp(&b.advice))
    });
    check.summary = counted(count, &format!("spoilt {noun}"));
    Ok(())
}

pub fn checker(subject: Subject) -> Result<Check> {
    subject.remembered("checker-probes", &(), |check| {
        let mutants = |specimen: &Specimen, huge| {
            mutations::junk(&specimen.answer, huge)
                .into_iter()
                .chain(mutations::near_misses(&specimen.answer))
                .collect()
        };
        probe(
            subject,
            check,
            ["checker", "output"],
            mutants,
            |jury, specimen, mut output| {
                Ok(jury
                    .checker
                    .check(&specimen.input, &mut output, Some(&specimen.answer))?
                    .is_accepted())
            },
        )
    })
}

pub fn validator(subject: Subject) -> Result<Check> {
    if subject.jury.validator.is_absent() {
        return Ok(Check::new("validator-probes", "there is no validator"));
    }
    subject.remembered("validator-probes", &(), |check| {
        let mutants = |Specimen { input, .. }: &Specimen, huge| {
            [
                mutations::junk(input, huge),
                mutations::near_misses(input),
                mutations::untidy(input),
            ]
            .into_iter()
            .flatten()
            .collect()
        };
        probe(
            subject,
            check,
            ["validator", "input"],
            mutants,
            |jury, _, input| Ok(jury.validator.objection(input)?.is_none()),
        )
    })
}
