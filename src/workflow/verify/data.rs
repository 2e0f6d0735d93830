//! Checks of the tests themselves.

use super::{Check, Severity, Subject};
use crate::common::error::{Error, Result};
use crate::common::key::Key;
use crate::common::units::counted;
use crate::common::{files, interrupt, parallel};
use crate::jury::{Generator, Jury, JuryProgram};
use crate::problem::TestSpec;
use crate::workflow::seeds;
use crate::workflow::suite::{Data, Test};
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// Runs `examine` on every test, and makes a fault of each complaint.
fn each_test(
    subject: Subject,
    check: &mut Check,
    advice: &str,
    examine: impl Fn(&mut Jury, &Test) -> Result<Option<String>> + Sync,
) -> Result<()> {
    let complaints = parallel::map(
        &mut vec![subject.jury.clone(); subject.context.jobs],
        subject.tests.iter(),
        |jury, test| {
            jury.use_flags(&test.flags);
            let complaint = match examine(jury, test) {
                Err(Error::Judge(message) | Error::Usage(message)) => Some(message),
                examined => examined?,
            };
            Ok(complaint.map(|complaint| format!("test {}: {complaint}", test.name)))
        },
    )?;
    complaints
        .into_iter()
        .flatten()
        .for_each(|complaint| check.add(Severity::Fault, complaint, advice));
    Ok(())
}

fn input_hashes(subject: Subject) -> Result<Vec<Key>> {
    subject
        .tests
        .iter()
        .map(|test| {
            Ok(Key::of_bytes(
                &test.input.read(&subject.context.toolchain.cache)?,
            ))
        })
        .collect()
}

pub fn validity(subject: Subject) -> Result<Check> {
    subject.remembered(
        "tests-valid",
        &(
            input_hashes(subject)?,
            subject
                .tests
                .iter()
                .map(|test| &test.flags.validators)
                .collect::<Vec<_>>(),
        ),
        |check| {
            check.summary = counted(subject.tests.len(), "test");
            if subject.jury.validator.is_absent() {
                check.add(
                    Severity::Warning,
                    "there is no validator",
                    "write one, so that no test can break the statement's limits",
                );
            }
            each_test(
                subject,
                check,
                "fix the test or its generator, or the validator if the input is right",
                |jury, test| {
                    jury.validator
                        .objection(&test.input.read(&subject.context.toolchain.cache)?)
                },
            )
        },
    )
}

pub fn answers(subject: Subject) -> Result<Check> {
    subject.remembered("answers-accepted", &(), |check| {
        let cache = &subject.context.toolchain.cache;
        check.summary = "the checker accepts each answer, and the solver agrees with it".to_owned();
        each_test(
            subject,
            check,
            "one of the answer, the solver and the checker is wrong",
            |jury, test| {
                let Some(stored) = &test.answer else {
                    return Ok(None);
                };
                let (input, answer) = (test.input.read(cache)?, stored.read(cache)?);
                let solved = jury
                    .solver
                    .as_mut()
                    .map(|solver| solver.answer(&input))
                    .transpose()?;
                let outputs = match (stored, solved) {
                    (Data::File(path), solved) => [(files::name(path), answer.clone())]
                        .into_iter()
                        .chain(solved.map(|solved| ("the solver's output".to_owned(), solved)))
                        .collect(),
                    // Such an answer would never match tests.lock on another machine.
                    (_, Some(again)) if again != answer => {
                        return Ok(Some(
                            "the solver printed another answer the second time".to_owned(),
                        ));
                    }
                    _ => vec![("its answer".to_owned(), answer.clone())],
                };
                for (name, output) in outputs {
                    let ruling = jury
                        .checker
                        .check(&input, &mut &output[..], Some(&answer))?;
                    if !ruling.is_accepted() {
                        return Ok(Some(format!("{name} is rejected: {}", ruling.message)));
                    }
                }
                Ok(None)
            },
        )
    })
}

pub fn duplicates(subject: Subject) -> Result<Check> {
    let (mut check, mut first) = (
        Check::new("tests-distinct", "no input stands twice, samples aside"),
        HashMap::new(),
    );
    for (test, hash) in subject
        .tests
        .iter()
        .zip(input_hashes(subject)?)
        .filter(|(test, _)| !test.is_sample)
    {
        // Subtasks may share a test.
        let group = test
            .name
            .rsplit_once('/')
            .filter(|_| subject.context.problem.scoring.is_some())
            .map(|(group, _)| group);
        let earlier = first.entry((group, hash)).or_insert(&test.name);
        if **earlier != test.name {
            let advice =
                "remove one; for a generator, check that it uses its seed, or lower `count`";
            check.add(
                Severity::Fault,
                format!("tests {earlier} and {} have the same input", test.name),
                advice,
            );
        }
    }
    Ok(check)
}

/// Makes every generated test again: in a new process, in the opposite order, and in another second
/// of the clock.
pub fn determinism(subject: Subject, generated_at: Instant) -> Result<Check> {
    let (problem, toolchain) = (subject.context.problem, subject.context.toolchain);
    let batches = problem.tests.iter().filter_map(|spec| {
        if let TestSpec::Generated(batch) = spec {
            Some(batch)
        } else {
            None
        }
    });
    let batches: Vec<_> = batches
        .map(|batch| {
            (
                batch,
                JuryProgram::of(problem, toolchain, "generator", &batch.generator),
            )
        })
        .collect();
    let programs = batches
        .iter()
        .map(|(batch, member)| Ok((member.program()?.key, &batch.args)))
        .collect::<Result<Vec<_>>>()?;
    subject.remembered("generators-deterministic", &programs, |check| {
        check.summary = format!("{} made again", counted(batches.len(), "group"));
        if !batches.is_empty() {
            std::thread::sleep(Duration::from_millis(1050).saturating_sub(generated_at.elapsed()));
        }
        let inputs: HashMap<&str, &Data> = subject.tests.iter().map(|test| (test.name.as_str(), &test.input)).collect();
        let unsteady = parallel::map(&mut vec![(); subject.context.jobs], batches.iter(), |(), (batch, member)| {
            let mut generator = Generator::new(member.clone(), batch.args.clone());
            let again: Box<dyn Iterator<Item = (u64, Result<Vec<u8>>)>> = match batch.count {
                Some(count) => {
                    Box::new((0..count).rev().map(|index| (index, generator.seeded(seeds::in_batch(batch, index)))))
                }
                None => Box::new((0..).zip(generator.walk()?.map(|case| Ok(case?.input)))),
            };
            let mut made = 0;
            for (index, input) in again {
                let name = batch.test_name(index);
                made += 1;
                interrupt::check()?;
                if inputs.get(name.as_str()).map(|data| data.read(&toolchain.cache)).transpose()? != Some(input?) {
                    return Ok(Some(format!("{member} made another input for test {name} the second time")));
                }
            }
            let next = batch.test_name(made);
            let has_stopped_early = batch.count.is_none() && inputs.contains_key(next.as_str());
            Ok(has_stopped_early.then(|| format!("{member} made no input for test {next} the second time")))
        })?;
        for message in unsteady.into_iter().flatten() {
            check.add(
                Severity::Fault,
                message,
                "seed it from its last argument alone: not from the clock, nor from an earlier case",
            );
        }
        Ok(())
    })
}
