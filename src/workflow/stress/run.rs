//! One stress run, from the builds to the findings.

use super::failure::{Failure, Recurrence, keep};
use super::findings::{Counterexample, Ending, Findings};
use super::journal::{Header, Journal, StoredFailure};
use super::plan::{Inputs, Plan};
use super::search::{self, Checkpoint, Tried, Worker};
use super::shard::Shard;
use super::space::Space;
use super::subject;
use super::tester::Tester;
use crate::common::data::Data;
use crate::common::error::{CatchFault, Error, Result};
use crate::common::key::Key;
use crate::common::units::counted;
use crate::common::{files, interrupt};
use crate::jury::{ChoiceSource, Generator};
use crate::toolchain::{Source, Variant};
use crate::workflow::context::Context;
use crate::workflow::shrink::{self, Halt, Shrinker, Step};
use crate::workflow::{generate, seeds, single};
use std::path::Path;
use std::time::{Duration, Instant};

/// How many further seeds a plain generator is asked for.
const FURTHER_SEEDS: u64 = 2000;

pub fn stress(context: Context, source: &Source, plan: &Plan) -> Result<Findings> {
    conclude(context, plan, |findings| {
        let Some(Prepared {
            mut tester,
            generator,
            header,
        }) = prepare(context, source, plan, findings)?
        else {
            return Ok(());
        };
        match (&plan.inputs, generator) {
            (Inputs::File(path), _) => replay(context, &mut tester, path, findings),
            (_, generator) => {
                let generator = generator.expect("every other run has a generator");
                search_with_journal(
                    context,
                    plan,
                    Worker { tester, generator },
                    header,
                    findings,
                )
            }
        }
    })
}

/// The findings that `work` leaves, also where it is interrupted or the jury fails.
pub(super) fn conclude(
    context: Context,
    plan: &Plan,
    work: impl FnOnce(&mut Findings) -> Result<()>,
) -> Result<Findings> {
    let mut findings = Findings {
        cases: 0,
        distinct: Some(0),
        seed: plan.seed(),
        space: None,
        ending: Ending::CutShort,
        elapsed: Duration::ZERO,
        isolation: context.toolchain.host.isolation()?,
        checks_output: true,
        was_interrupted: false,
        shard: plan.shard,
        gaps: Vec::new(),
    };
    match work(&mut findings).catch_fault() {
        Ok(Ok(())) => {}
        // A batch system signals every process of a job, so the jury may die a moment before
        // hardcase hears of it.
        _ if interrupt::check().is_err() => findings.was_interrupted = true,
        Ok(Err(fault)) => findings.ending = Ending::Unjudged(fault.into()),
        Err(error) => return Err(error),
    }
    Ok(findings)
}

pub(super) struct Prepared {
    tester: Tester,
    generator: Option<Generator>,
    /// Where the run has journals.
    pub header: Option<Header>,
}

/// Builds the programs and measures the space. `None` after a CE.
pub(super) fn prepare(
    context: Context,
    source: &Source,
    plan: &Plan,
    findings: &mut Findings,
) -> Result<Option<Prepared>> {
    let mut generator = match plan.inputs {
        Inputs::File(_) => None,
        _ => Some(generate::generator_of(context, &plan.generator_args)?),
    };
    if !plan.cold
        && let Some(generator) = &mut generator
    {
        generator.program.variant = Variant::Warm;
    }
    context.progress.stage("building", None);
    let tester = match Tester::new(context, source, generator.as_ref(), plan)? {
        Ok(tester) => tester,
        Err(ruling) => {
            findings.ending = Ending::Unjudged(ruling);
            return Ok(None);
        }
    };
    findings.checks_output = tester.checks_output();
    if let (Inputs::Exhaustive, Some(generator)) = (&plan.inputs, &generator) {
        let key = Key::of(&(
            "space",
            generator.program.build()?.key,
            &plan.generator_args,
        ));
        findings.space = Some(
            context
                .toolchain
                .cache
                .value("spaces", key, || Space::measure(generator))?,
        );
    }
    let header = match plan.journal {
        Some(_) => Some(subject::header(
            context,
            source,
            plan,
            findings.checks_output,
            findings.space,
        )?),
        None => None,
    };
    Ok(Some(Prepared {
        tester,
        generator,
        header,
    }))
}

fn search_with_journal(
    context: Context,
    plan: &Plan,
    worker: Worker,
    header: Option<Header>,
    findings: &mut Findings,
) -> Result<()> {
    let opened = plan
        .journal
        .as_deref()
        .zip(header)
        .map(|(path, header)| Journal::open(path, header));
    let (journal, record) = opened.transpose()?.unzip();
    let mut record = record.unwrap_or_default();
    record.cases = plan.cases;
    findings.isolation = findings
        .isolation
        .weaker(record.isolation.unwrap_or(findings.isolation));
    record.isolation = Some(findings.isolation);
    if record.passed > 0 {
        context.progress.inform(&format!(
            "the journal has {} that passed",
            counted(record.passed, "case")
        ));
    }
    let mut checkpoint = Checkpoint { journal, record };
    let searched = go_on(context, plan, worker, &mut checkpoint, findings);
    if let Some(journal) = &mut checkpoint.journal {
        journal.rewrite(&checkpoint.record)?;
    }
    searched
}

fn go_on(
    context: Context,
    plan: &Plan,
    mut worker: Worker,
    checkpoint: &mut Checkpoint,
    findings: &mut Findings,
) -> Result<()> {
    let cache = &context.toolchain.cache;
    let record = &checkpoint.record;
    findings.cases = record.passed + u64::from(record.failure.is_some());
    findings.distinct = None;
    findings.elapsed = Duration::from_millis(record.elapsed_ms);
    let is_over = record.failure.is_some() || record.exhausted;
    let tried = if is_over {
        None
    } else {
        search::search(context, &worker, plan, checkpoint, findings)?
    };

    let record = &mut checkpoint.record;
    let index = plan.shard.index_after(record.passed);
    let mut report = |failure: Failure, first_size| {
        let path = keep(cache, &failure.input)?;
        findings.ending = Ending::Counterexample(
            Counterexample {
                failure,
                path,
                first_size,
                index,
            }
            .into(),
        );
        Ok::<_, Error>(())
    };
    if let Some(Tried {
        ranks,
        failure: Some(mut failure),
        ..
    }) = tried
    {
        let first_size = failure.input.len();
        let path = keep(cache, &failure.input)?;
        let verdict = failure.ruling.verdict;
        context.progress.inform(&format!(
            "{verdict} on the input in {}; shrinking it",
            path.display()
        ));
        context.progress.stage("shrinking", None);
        let examined = examine(context, plan, &mut worker, &mut failure, ranks, index);
        // After an interruption the journal stays just before this case, so that it is found and
        // shrunk again.
        if examined.is_ok() {
            record.failure = Some(StoredFailure::of(&failure, first_size)?);
        }
        report(failure, first_size)?;
        return examined;
    }
    if let Some(stored) = &record.failure {
        return report(stored.restored()?, stored.first_size);
    }
    let is_whole = plan.shard == Shard::WHOLE;
    if record.exhausted || (plan.seed().is_some() && (is_whole || record.is_finished(plan.shard))) {
        findings.ending = Ending::Finished;
        if is_whole && findings.space.is_some() {
            findings.space = Some(Space::Exact(record.passed));
        }
    }
    Ok(())
}

/// Retries and shrinks the failure of case `index`, whose choices are `ranks`.
fn examine(
    context: Context,
    plan: &Plan,
    worker: &mut Worker,
    failure: &mut Failure,
    ranks: Vec<u64>,
    index: u64,
) -> Result<()> {
    let Worker { tester, generator } = worker;
    let first = failure.input.clone();
    let runs_to_return = search::naming_input(context, &first, tester.retry(failure))?;
    let deadline = Instant::now() + plan.shrink_time;
    let has_validator = !tester.validator.is_absent();
    let recurrence = failure.recurrence;
    let mut still_fails = |input: &Data| {
        context.progress.step();
        if tester.validator.objection(input, &tester.flags)?.is_some() {
            return Ok(false);
        }
        let found = match recurrence {
            Recurrence::Steady => tester.test_for_steady_failure(input)?,
            _ => tester.test_for_flaky_failure(input, (3 * runs_to_return).max(8), deadline)?,
        };
        let same = found.filter(|found| found.ruling.verdict == failure.ruling.verdict);
        Ok(same.map(|found| *failure = found).is_some())
    };
    if recurrence != Recurrence::Unconfirmed {
        let mut shrinker = Shrinker::new(&mut still_fails, first.clone(), deadline);
        let further_seeds =
            (1..=FURTHER_SEEDS).map(|step| seeds::of_case(plan.seed().unwrap_or(0), index + step));
        match shrink_with(
            &mut shrinker,
            generator,
            ranks,
            further_seeds,
            has_validator,
        ) {
            Err(Halt::Failed(error)) => tracing::debug!("shrinking stopped: {error}"),
            Err(Halt::OutOfTime) => tracing::debug!("shrinking ran out of time"),
            Ok(()) => {}
        }
    }
    interrupt::check()?;
    if !failure.input.equals(&first)? {
        let input = failure.input.clone();
        search::naming_input(context, &input, tester.retry(failure))?;
    }
    tester.add_answer(failure);
    interrupt::check()
}

fn shrink_with(
    shrinker: &mut Shrinker,
    source: &mut dyn ChoiceSource,
    ranks: Vec<u64>,
    further_seeds: impl Iterator<Item = u64>,
    has_validator: bool,
) -> Step<()> {
    if source.has_choices()? {
        return shrink::choices::shrink(shrinker, source, ranks);
    }
    // Only a validator can tell which edits of the text are still inputs.
    shrinker.try_seeds(source, further_seeds, if has_validator { 4 } else { 2 })?;
    if has_validator {
        shrink::text::shrink(shrinker)
    } else {
        Ok(())
    }
}

fn replay(
    context: Context,
    tester: &mut Tester,
    path: &Path,
    findings: &mut Findings,
) -> Result<()> {
    let input = single::read_input(&mut tester.validator, path, &tester.flags)?;
    let started = Instant::now();
    let failure = tester.test(&input)?;
    findings.cases = 1;
    findings.distinct = Some(1);
    findings.elapsed = started.elapsed();
    let Some(mut failure) = failure else {
        findings.ending = Ending::Finished;
        return Ok(());
    };
    let retried = tester.retry(&mut failure);
    let path = if files::is_stdin(path) {
        keep(&context.toolchain.cache, &input)?
    } else {
        path.to_owned()
    };
    let found = Counterexample {
        failure,
        path,
        first_size: input.len(),
        index: 0,
    };
    findings.ending = Ending::Counterexample(found.into());
    retried.map(drop)
}
