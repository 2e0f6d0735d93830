//! Making test data: the suite, random inputs, or every input.

use super::context::Context;
use super::inputs::{InputOptions, Makers};
use super::seeds;
use super::suite::{self, Answers};
use crate::common::data::Data;
use crate::common::error::{Result, usage};
use crate::common::{interrupt, parallel};
use crate::jury::{self, Jury, Seed, Sourced, Sources, Validator};
use crate::problem::{Flags, Problem};
use crate::toolchain::Variant;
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
    pub input: Data,
    pub answer: Option<Data>,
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
            "{} is among the problem's own tests, so it would have each twice; choose another \
             --out",
            out.display()
        ));
    }
    Ok(())
}

/// Hands each test to `write`, in order.
pub fn generate(
    context: Context,
    selection: Selection,
    options: &InputOptions,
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
        write(test)
    };
    if let Selection::Suite = selection {
        return write_suite(context, &jury, &mut deliver);
    }
    let is_exhaustive = matches!(selection, Selection::Exhaustive);
    let makers = Makers::of(
        context,
        options,
        &jury.validator,
        Variant::Plain,
        is_exhaustive,
    )?;
    progress.stage("building the jury", None);
    let solver = jury.solver.as_ref().map(|solver| &solver.program);
    jury::build_all(
        jury.validator
            .programs()
            .chain(solver)
            .chain(&makers.builds()),
        jobs,
    )?;
    let sources = makers.into_sources(context)?;
    let mut worker = Worker {
        jury,
        sources,
        flags: &problem.flags,
    };
    if worker.sources.is_validator {
        worker.jury.validator = Validator::default();
    }
    let Selection::Random { count, seed } = selection else {
        progress.stage("generating", None);
        let sources = worker.sources.clone();
        write_all(worker, jobs, &mut deliver)?;
        if sources.have_passed_over() {
            progress.note(&format!(
                "{sources} draws again in a loop, where inputs can be missed"
            ));
        }
        return Ok(());
    };
    progress.stage("generating", Some(count));
    let make = |worker: &mut Worker, index: u64| {
        let value = seeds::of_case(seed, index);
        let drawn = worker.sources.draw(Seed {
            index,
            ..value.into()
        });
        worker.complete(format!("random-{:06}", index + 1), drawn)
    };
    let take = |test| deliver(test).map(ControlFlow::Continue);
    parallel::in_order(&mut vec![worker; jobs], 4 * jobs, 0..count, make, take)
}

type Deliver<'a> = &'a mut (dyn FnMut(MadeTest) -> Result<()> + Send);

fn write_suite(context: Context, jury: &Jury, deliver: Deliver) -> Result<()> {
    let tests = suite::prepare(context, jury, Answers::All)?;
    for mismatch in suite::hash_mismatches(context, &tests)?.iter().take(5) {
        context.progress.note(mismatch);
    }
    context
        .progress
        .stage("writing tests", Some(tests.len() as u64));
    for test in tests {
        interrupt::check()?;
        let case = test.load(&context.toolchain.cache)?;
        deliver(MadeTest {
            name: test.name,
            input: case.input,
            answer: case.answer,
        })?;
    }
    Ok(())
}

/// An input, with its number in the whole run.
type Numbered = (Result<Sourced>, u64);

/// Small cases go to the jury in bundles, which saves most of the switching between processes.
fn write_all(worker: Worker, jobs: usize, deliver: Deliver) -> Result<()> {
    let steps = worker.sources.walk(&[], 0, 1)?;
    let cases = steps.filter_map(|step| interrupt::check().and(step).transpose());
    let mut inputs = cases.zip(1..);
    let bundle_size = AtomicUsize::new(1);
    let bundles = iter::from_fn(|| {
        let bundle: Vec<Numbered> = inputs.by_ref().take(bundle_size.load(Relaxed)).collect();
        (!bundle.is_empty()).then_some(bundle)
    });
    let make = |worker: &mut Worker, bundle| {
        let tests = worker.complete_bundle(bundle)?;
        let is_small =
            |test: &MadeTest| test.input.len() + test.answer.as_ref().map_or(0, Data::len) < 1024;
        let size = if tests.iter().all(is_small) {
            (tests.len() + 1).min(256)
        } else {
            1
        };
        bundle_size.store(size, Relaxed);
        Ok(tests)
    };
    let take = |tests: Vec<MadeTest>| {
        tests
            .into_iter()
            .try_for_each(&mut *deliver)
            .map(ControlFlow::Continue)
    };
    parallel::in_order(&mut vec![worker; jobs], 8 * jobs, bundles, make, take)
}

#[derive(Clone)]
struct Worker<'a> {
    jury: Jury,
    sources: Sources,
    flags: &'a Flags,
}

impl Worker<'_> {
    /// Validates and answers an input.
    fn complete(&mut self, name: String, input: Result<Sourced>) -> Result<MadeTest> {
        let Jury {
            validator, solver, ..
        } = &mut self.jury;
        let answered = input.and_then(|Sourced { source, case }| {
            let input = case.input;
            suite::require_valid(
                validator,
                Some(self.sources.each[source].program()),
                &input,
                self.flags,
            )?;
            let answer = solver
                .as_mut()
                .map(|solver| Ok(solver.try_answer(&input)??))
                .transpose();
            answer.map(|answer| (input, answer))
        });
        let (input, answer) = answered.map_err(|error| error.about(format_args!("test {name}")))?;
        Ok(MadeTest {
            name,
            input,
            answer,
        })
    }

    fn complete_bundle(&mut self, bundle: Vec<Numbered>) -> Result<Vec<MadeTest>> {
        let mut answers = self.answers_of(&bundle).unwrap_or_default().into_iter();
        let finish = |(input, number): Numbered| {
            let name = format!("all-{number:06}");
            match answers.next() {
                Some(answer) => Ok(MadeTest {
                    name,
                    input: input?.case.input,
                    answer,
                }),
                // One at a time, to learn which case is at fault.
                None => self.complete(name, input),
            }
        };
        bundle.into_iter().map(finish).collect()
    }

    /// The answers to a bundle of inputs, if nothing at all is wrong with it.
    fn answers_of(&mut self, bundle: &[Numbered]) -> Option<Vec<Option<Data>>> {
        let inputs: Vec<&Data> = bundle
            .iter()
            .map(|(input, _)| Some(&input.as_ref().ok()?.case.input))
            .collect::<Option<_>>()?;
        if !self.jury.validator.accepts_all(&inputs, self.flags).ok()? {
            return None;
        }
        match &mut self.jury.solver {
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
}
