//! Feeding the checker and the validator what they should refuse.

use super::mutations::{self, Mutant};
use super::optimum;
use super::subject::Subject;
use crate::common::data::Data;
use crate::common::error::{CatchFault, JuryFault, Result};
use crate::common::units::{MIB, counted};
use crate::common::verdict::Verdict;
use crate::jury::{Jury, TestCase};
use crate::problem::Format;
use crate::workflow::check::{Check, Severity};
use crate::workflow::test::Test;
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// How many tests are corrupted.
const TESTS: usize = 4;
/// A larger test is used only if there is no other.
const MAX_QUICK_BYTES: u64 = MIB;
/// No answer on a quick test within this long is a hang.
const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Checker,
    Validator,
}

impl Target {
    fn role(self) -> &'static str {
        ["checker", "validator"][self as usize]
    }

    /// What it reads.
    fn noun(self) -> &'static str {
        ["output", "input"][self as usize]
    }

    fn right_text(self, case: &TestCase) -> Data {
        match self {
            Target::Checker => case.answer.clone().unwrap_or_default(),
            Target::Validator => case.input.clone(),
        }
    }

    /// A text too large for memory gets junk only.
    fn mutants(self, right: &Data, with_huge: bool) -> Result<Vec<Mutant>> {
        let mut mutants = mutations::junk(right)?;
        if with_huge {
            mutants.extend(mutations::huge_junk(right));
        }
        if let Some(bytes) = right.in_memory() {
            mutants.extend(mutations::near_misses(bytes));
            mutants.extend(match self {
                Target::Validator => mutations::untidy(bytes),
                Target::Checker => mutations::not_finite(bytes),
            });
        }
        Ok(mutants)
    }

    fn accepts(
        self,
        jury: &mut Jury,
        case: &TestCase,
        text: &Data,
    ) -> Result<Result<bool, JuryFault>> {
        let (Target::Checker, Some(checker)) = (self, jury.task.checker_mut()) else {
            let objection = jury.validator.objection(text, &case.flags).catch_fault()?;
            return Ok(objection.map(|objection| objection.is_none()));
        };
        let ruling = checker.check(case, text)?;
        Ok(if ruling.verdict == Verdict::Je {
            Err(JuryFault(ruling.message))
        } else {
            Ok(ruling.is_accepted())
        })
    }
}

/// Tests from the smallest to the largest that is still quick to check, each with its size.
fn chosen_tests(subject: Subject<'_>) -> Result<Vec<(u64, &Test)>> {
    let mut sized = Vec::new();
    for test in subject.tests {
        let case = test.load(&subject.context.toolchain.cache)?;
        sized.push((
            case.input.len() + case.answer.map_or(0, |answer| answer.len()),
            test,
        ));
    }
    sized.sort_by_key(|&(size, _)| size);
    sized.truncate(
        sized
            .partition_point(|&(size, _)| size <= MAX_QUICK_BYTES)
            .max(1),
    );
    let mut indices: Vec<usize> = (0..TESTS)
        .map(|step| step * (sized.len() - 1) / (TESTS - 1))
        .collect();
    indices.dedup();
    Ok(indices.into_iter().map(|index| sized[index]).collect())
}

fn probe(subject: Subject, check: &mut Check, target: Target) -> Result<()> {
    let role = target.role();
    let noun = target.noun();
    let tests = chosen_tests(subject)?;
    let mut problem = subject.context.problem.clone();
    if tests[0].0 <= MAX_QUICK_BYTES {
        problem.limits.jury_time = problem.limits.jury_time.min(TIMEOUT);
    }
    let mut jury = Jury::of(&problem, subject.context.toolchain);
    let mut count = 0;
    let mut reported = HashSet::new();
    let mut remark = "";
    'tests: for (index, (_, test)) in tests.iter().enumerate() {
        let name = &test.name;
        let case = test.load(&subject.context.toolchain.cache)?;
        let right = target.right_text(&case);
        let mut seen = HashSet::new();
        match right.in_memory() {
            Some(_) => drop(seen.insert(right.key()?)),
            None => remark = "; with no test under 1 MiB, near misses are not tried",
        }
        let mut passed = Vec::new();
        for mutant in target.mutants(&right, index == 0)? {
            let text = mutant.apply(&right)?;
            let is_package = problem.format == Format::Package;
            // No solution could print that much.
            let is_beyond =
                is_package && target == Target::Checker && text.len() > problem.limits.base.output;
            if is_beyond || (!mutant.is_junk && !seen.insert(text.key()?)) {
                continue;
            }
            count += 1;
            let described = mutant.described_as(noun);
            let started = Instant::now();
            let (severity, message, advice) = match target.accepts(&mut jury, &case, &text)? {
                Ok(false) => continue,
                // Half of an input that runs to the end of the file is an input too.
                Ok(true) if target == Target::Validator && mutant.what == mutations::TRUNCATED => (
                    Severity::Warning,
                    format!("on test {name}, the validator accepts {described}"),
                    "make it count what it reads, unless the statement lets an input end anywhere",
                ),
                Ok(true) if ["nan", "inf"].contains(&mutant.name()) => (
                    Severity::Fault,
                    format!("on test {name}, the checker accepts {described}"),
                    "make it reject a number that is not finite: every comparison with nan is \
                     false",
                ),
                Ok(true) if mutant.is_junk => (
                    Severity::Fault,
                    format!("on test {name}, the {role} accepts junk: {described}"),
                    "make it read and check everything, up to the end",
                ),
                Ok(true) => {
                    passed.push(mutant.what);
                    continue;
                }
                Err(JuryFault(cause)) => (
                    Severity::Fault,
                    format!("on test {name}, given {described}, {cause}"),
                    "make it reject whatever it cannot read, and never crash or wait",
                ),
            };
            // A package's own tools only warn of a lax input validator.
            let most = if is_package && target == Target::Validator {
                Severity::Warning
            } else {
                Severity::Fault
            };
            let severity = severity.min(most);
            if reported.insert(mutant.what.clone()) {
                check.add_about(mutant.name(), severity, message, advice);
            }
            if started.elapsed() >= problem.limits.jury_time {
                break 'tests;
            }
        }
        if target == Target::Checker
            && let Some(checker) = jury.task.checker_mut()
            && let Some((severity, what)) = optimum::probe(checker, &case)?
            && reported.insert(optimum::NAME.to_owned())
        {
            check.add_about(
                optimum::NAME,
                severity,
                format!("on test {name}, {what}"),
                optimum::ADVICE,
            );
        }
        if !passed.is_empty() {
            let message = format!(
                "on test {name}, the {role} accepts an {noun} with {}",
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
    check.summary = counted(count, &format!("corrupted {noun}")) + remark;
    Ok(())
}

pub fn checker(subject: Subject) -> Result<Check> {
    subject.remembered("checker-probes", &(), |check| {
        probe(subject, check, Target::Checker)
    })
}

pub fn validator(subject: Subject) -> Result<Check> {
    if subject.jury.validator.is_absent() {
        return Ok(Check::new("validator-probes", "there is no validator"));
    }
    subject.remembered("validator-probes", &(), |check| {
        probe(subject, check, Target::Validator)
    })
}
