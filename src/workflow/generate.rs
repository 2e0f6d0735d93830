//! Making test data: the suite, random inputs, or every input.

use super::suite::{self, Answers};
use super::{Context, seeds};
use crate::common::error::{Result, usage};
use crate::common::parallel;
use crate::jury::{self, Generator, Jury, JuryProgram};
use crate::problem::Problem;
use std::iter;
use std::ops::ControlFlow;
use std::path::{self, Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Clone, Copy)]
pub enum Selection {
    Suite,
    Random { count: u64, seed: u64 },
    Exhaustive,
}

pub struct MadeTest {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

/// The problem's main generator.
pub fn generator_of(context: Context, args: &[String]) -> Result<Generator> {
    let Context {
        problem, toolchain, ..
    } = context;
    let path = problem
        .generator
        .as_ref()
        .ok_or_else(|| usage!("{problem} has no generator"))?;
    Ok(Generator::new(
        JuryProgram::of(problem, toolchain, "generator", path),
        args.to_vec(),
    ))
}

/// A suite that is written among the problem's stored tests would be read back, and the problem
/// would have each twice.
pub fn refuse_own_folder(problem: &Problem, out: &Path) -> Result<()> {
    let Ok((root, whole)) = problem
        .root
        .canonicalize()
        .and_then(|root| Ok((root, path::absolute(out)?)))
    else {
        return Ok(());
    };
    let real = whole.ancestors().find_map(|part| {
        Some(
            part.canonicalize()
                .ok()?
                .join(whole.strip_prefix(part).ok()?),
        )
    });
    let is_own = |real: PathBuf| {
        ["samples", "tests"]
            .iter()
            .any(|folder| real.starts_with(root.join(folder)))
    };
    if real.is_some_and(is_own) {
        return Err(usage!(
            "{} is among the problem's own tests, so it would have each twice; choose another --out",
            out.display()
        ));
    }
    Ok(())
}

/// Hands each test to `write`, in order. `args` go to the generator.
pub fn generate(
    context: Context,
    selection: Selection,
    args: &[String],
    write: &mut (dyn FnMut(MadeTest) -> Result<()> + Send),
) -> Result<()> {
    let Context {
        problem,
        toolchain,
        jobs,
        progress,
    } = context;
    let jury = Jury::of(problem, toolchain);
    let mut deliver = |test| {
        progress.step();
        write(test).map(ControlFlow::Continue)
    };
    if let Selection::Suite = selection {
        let (tests, cache) = (
            suite::prepare(context, &jury, Answers::All)?,
            &toolchain.cache,
        );
        suite::hash_mismatches(context, &tests)?
            .iter()
            .take(5)
            .for_each(|mismatch| progress.note(mismatch));
        progress.stage("writing tests", Some(tests.len() as u64));
        let read = |(): &mut (), test: suite::Test| {
            let answer = test.answer.map(|answer| answer.read(cache)).transpose()?;
            Ok(MadeTest {
                name: test.name,
                input: test.input.read(cache)?,
                answer,
            })
        };
        return parallel::in_order(&mut [()], 1, tests.into_iter(), read, deliver);
    }

    let generator = generator_of(context, args)?;
    progress.stage("building the jury", None);
    let solver = jury.solver.as_ref().map(|solver| &solver.member);
    jury::build_all(
        jury.validator
            .members()
            .chain(solver)
            .chain([&generator.member]),
        jobs,
    )?;
    let complete = |jury: &mut Jury, name: String, input: Result<Vec<u8>>| {
        let answered = input.and_then(|input| {
            suite::require_valid(jury, Some(&generator.member), &input)?;
            Ok((
                jury.solver
                    .as_mut()
                    .map(|solver| solver.answer(&input))
                    .transpose()?,
                input,
            ))
        });
        let (answer, input) = answered.map_err(|error| error.about(format_args!("test {name}")))?;
        Ok(MadeTest {
            name,
            input,
            answer,
        })
    };
    let window = 8 * jobs;
    if let Selection::Random { count, seed } = selection {
        progress.stage("generating", Some(count));
        let make = |(jury, generator): &mut (Jury, Generator), index: u64| {
            complete(
                jury,
                format!("random-{:06}", index + 1),
                generator.seeded(seeds::of_case(seed, index)),
            )
        };
        return parallel::in_order(
            &mut vec![(jury.clone(), generator.clone()); jobs],
            window,
            0..count,
            make,
            deliver,
        );
    }
    progress.stage("generating", None);
    // Small cases go to the jury in bundles, which saves most of the switching between processes.
    let (mut inputs, bundle) = (
        generator
            .clone()
            .walk()?
            .map(|case| case.map(|case| case.input))
            .zip(1u64..),
        AtomicUsize::new(1),
    );
    let bundles = iter::from_fn(|| {
        Some(
            inputs
                .by_ref()
                .take(bundle.load(Relaxed))
                .collect::<Vec<_>>(),
        )
        .filter(|cases| !cases.is_empty())
    });
    let make = |jury: &mut Jury, cases: Vec<(Result<Vec<u8>>, u64)>| {
        let mut answers = answers_of(jury, &cases).unwrap_or_default().into_iter();
        let finish = |(input, number): (Result<Vec<u8>>, u64)| match (
            format!("all-{number:06}"),
            answers.next(),
        ) {
            (name, Some(answer)) => Ok(MadeTest {
                name,
                input: input?,
                answer,
            }),
            // One at a time, to learn which case is at fault.
            (name, None) => complete(jury, name, input),
        };
        let tests = cases.into_iter().map(finish).collect::<Result<Vec<_>>>()?;
        let largest = tests
            .iter()
            .map(|test| test.input.len() + test.answer.as_ref().map_or(0, Vec::len))
            .max()
            .unwrap_or(0);
        bundle.store(
            if largest < 1024 {
                (tests.len() + 1).min(256)
            } else {
                1
            },
            Relaxed,
        );
        Ok(tests)
    };
    let deliver_all = |tests: Vec<MadeTest>| {
        tests
            .into_iter()
            .try_fold(ControlFlow::Continue(()), |_, test| deliver(test))
    };
    parallel::in_order(
        &mut vec![jury.clone(); jobs],
        window,
        bundles,
        make,
        deliver_all,
    )
}

/// The answers to a bundle of inputs, if nothing at all is wrong with it.
fn answers_of(jury: &mut Jury, cases: &[(Result<Vec<u8>>, u64)]) -> Option<Vec<Option<Vec<u8>>>> {
    let inputs: Vec<&[u8]> = cases
        .iter()
        .map(|(input, _)| input.as_deref().ok())
        .collect::<Option<_>>()?;
    jury.validator.accepts_all(&inputs).ok()?.then_some(())?;
    match &mut jury.solver {
        Some(solver) => Some(
            solver
                .answers(&inputs)
                .ok()?
                .into_iter()
                .map(Some)
                .collect(),
        ),
        None => Some(vec![None; inputs.len()]),
    }
}
