//! One stress run, from the builds to the findings.

use super::costliest::Costliest;
use super::failure::{Failure, Recurrence, Shrinking, keep};
use super::findings::{Counterexample, Ending, Findings};
use super::journal::{Header, Journal, StoredFailure};
use super::plan::{Inputs, Plan};
use super::search::{self, Checkpoint, Worker};
use super::space::Space;
use super::tester::Tester;
use super::{earlier, sanitizing, shrinking, slowest, subject};
use crate::common::error::{CatchFault, Error, Result, usage};
use crate::common::key::Key;
use crate::common::units::counted;
use crate::common::verdict::Verdict;
use crate::common::{files, interrupt};
use crate::jury::{Jury, Sources, Task};
use crate::toolchain::{Source, Variant};
use crate::workflow::cluster::Shard;
use crate::workflow::context::Context;
use crate::workflow::inputs::Makers;
use crate::workflow::single;
use crate::workflow::ways::Origin;
use std::path::Path;
use std::time::{Duration, Instant};

pub fn stress(context: Context, source: &Source, plan: &Plan) -> Result<Findings> {
    let findings = conclude(context, plan, |findings| {
        let Some(Prepared {
            mut tester,
            sources,
            header,
        }) = prepare(context, source, plan, findings)?
        else {
            return Ok(());
        };
        if plan.retries_earlier && retry_earlier(context, source, plan, &mut tester, findings)? {
            return Ok(());
        }
        match (&plan.inputs, sources) {
            (Inputs::File { path, is_shrunk }, _) => {
                replay(context, plan, &mut tester, path, *is_shrunk, findings)
            }
            (_, sources) => {
                let sources = sources.expect("every other run has its sources");
                search_with_journal(context, plan, Worker { tester, sources }, header, findings)
            }
        }
    })?;
    if let Some(found) = findings.counterexample() {
        earlier::remember(context, source, &found.path);
    }
    Ok(findings)
}

/// Whether one of the inputs on which this file failed before still fails.
fn retry_earlier(
    context: Context,
    source: &Source,
    plan: &Plan,
    tester: &mut Tester,
    findings: &mut Findings,
) -> Result<bool> {
    for (path, input) in earlier::inputs(context, source, tester)? {
        findings.earlier += 1;
        // The jury may have changed since, and is not to blame for what it cannot do with it.
        let Ok(Some(mut failure)) = tester.test(&input).catch_fault()? else {
            continue;
        };
        findings.slowest = Costliest::of(&input, tester.cost).at(Some(&path), tester);
        // With another solution or validator, it may shrink further.
        let mut shrinking = Shrinking::default();
        let examined = examine(context, plan, tester, &mut failure, None, &mut shrinking);
        let path = if failure.input.equals(&input)? {
            path
        } else {
            keep(&context.toolchain.cache, &failure.input)?
        };
        let found = Counterexample {
            failure,
            path,
            first_size: input.len(),
            shrinking,
            index: None,
        };
        findings.ending = Ending::Counterexample(found.into());
        return examined.map(|()| true);
    }
    Ok(false)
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
        small: plan.options.small,
        unchecked: 0,
        passed_over: false,
        ending: Ending::CutShort,
        elapsed: Duration::ZERO,
        isolation: context.toolchain.host.isolation()?,
        checks_output: true,
        was_interrupted: false,
        shard: plan.shard,
        gaps: Vec::new(),
        slowest: None,
        earlier: 0,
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
    sources: Option<Sources>,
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
    let mut jury = Jury::of(context.problem, context.toolchain);
    if !plan.cold {
        jury.validator = jury.validator.as_variant(Variant::Quick);
        jury.task.set_variant(Variant::Quick);
    }
    if plan.seeks_slowest && jury.task.checker().is_some() {
        jury.task = Task::Batch(None);
        jury.solver = None;
    }
    let variant = if plan.cold {
        Variant::Plain
    } else {
        Variant::Warm
    };
    let is_exhaustive = matches!(plan.inputs, Inputs::Exhaustive);
    let makers = match plan.inputs {
        Inputs::File {
            is_shrunk: true, ..
        } if jury.validator.is_absent() => {
            return Err(usage!(
                "--shrink needs a validator, to tell which smaller texts are inputs"
            ));
        }
        Inputs::File { .. } => None,
        _ => Some(Makers::of(
            context,
            &plan.options,
            &jury.validator,
            variant,
            is_exhaustive,
        )?),
    };
    context.progress.stage("building", None);
    let builds = makers.as_ref().map(Makers::builds).unwrap_or_default();
    let mut tester = match Tester::new(context, source, jury, &builds, plan)? {
        Ok(tester) => tester,
        Err(ruling) => {
            findings.ending = Ending::Unjudged(ruling);
            return Ok(None);
        }
    };
    findings.checks_output = tester.checks_output();
    let mut sources = makers
        .map(|makers| makers.into_sources(context))
        .transpose()?;
    match &mut sources {
        Some(sources) if is_exhaustive => findings.space = Some(space_of(context, plan, sources)?),
        Some(sources) if sources.is_validator => {
            // The first input costs the survey, which is no part of `--time`.
            context.progress.stage("learning the validator", None);
            sources.draw(0.into())?;
            tester = tester.with_patience(reference_time(context));
        }
        _ => {}
    }
    let header = match plan.journal {
        Some(_) => Some(subject::header(
            context,
            source,
            plan,
            findings.checks_output,
            sources
                .as_ref()
                .is_some_and(|sources| sources.borrow_arguments),
            findings.space,
        )?),
        None => None,
    };
    Ok(Some(Prepared {
        tester,
        sources,
        header,
    }))
}

fn space_of(context: Context, plan: &Plan, sources: &Sources) -> Result<Space> {
    let builds = sources
        .each
        .iter()
        .map(|source| Ok(source.program().build()?.key));
    let builds: Vec<Key> = builds.collect::<Result<_>>()?;
    let validator_args = sources
        .is_validator
        .then_some(&context.problem.flags.validators);
    let key = Key::of(&(
        "space",
        builds,
        &plan.options.generator_args,
        Vec::from_iter(context.problem.generator_calls().map(|(_, args)| args)),
        sources.small,
        validator_args,
    ));
    context
        .toolchain
        .cache
        .value("spaces", key, || Space::measure(sources))
}

/// How long the reference is waited for where it may be a brute force that the input is too much
/// for.
fn reference_time(context: Context) -> Duration {
    let Context {
        problem, toolchain, ..
    } = context;
    let language = problem
        .solver
        .as_ref()
        .and_then(|path| toolchain.languages.by_extension(path));
    let limits = language.map_or(problem.limits.base, |language| {
        problem.limits.for_language(&language.id)
    });
    limits.time.mul_f64(1.5).max(Duration::from_secs(1))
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
    findings.slowest.clone_from(&checkpoint.record.slowest);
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
    findings.unchecked = record.unchecked;
    findings.elapsed = Duration::from_millis(record.elapsed_ms);
    let is_over = record.failure.is_some() || record.exhausted;
    let found = if is_over {
        None
    } else if plan.seeks_slowest {
        slowest::seek(context, &worker, plan, &mut checkpoint.record, findings)?
    } else {
        search::search(context, &worker, plan, checkpoint, findings)?
    };

    let record = &mut checkpoint.record;
    let index = Some(plan.shard.index_after(record.passed));
    let mut report = |failure: Failure, first_size, shrinking| {
        let path = keep(cache, &failure.input)?;
        findings.ending = Ending::Counterexample(
            Counterexample {
                failure,
                path,
                first_size,
                shrinking,
                index,
            }
            .into(),
        );
        Ok::<_, Error>(())
    };
    if let Some((mut failure, origin)) = found {
        let first_size = failure.input.len();
        let path = keep(cache, &failure.input)?;
        let verdict = failure.ruling.verdict;
        let next = if plan.shrinks(verdict) {
            "shrinking it"
        } else {
            "running it again"
        };
        context.progress.inform(&format!(
            "{verdict} on the input in {}; {next}",
            path.display()
        ));
        let mut shrinking = Shrinking::default();
        let examined = examine(
            context,
            plan,
            &mut worker.tester,
            &mut failure,
            origin,
            &mut shrinking,
        );
        // After an interruption the journal stays just before this case, so that it is found and
        // shrunk again.
        if examined.is_ok() {
            record.failure = Some(StoredFailure::of(&failure, first_size, shrinking)?);
        }
        report(failure, first_size, shrinking)?;
        return examined;
    }
    if let Some(stored) = &record.failure {
        return report(stored.restored()?, stored.first_size, stored.shrinking);
    }
    let is_whole = plan.shard == Shard::WHOLE;
    if let (true, true, 0, Some(values)) = (
        is_whole,
        record.exhausted,
        record.passed,
        plan.options.small,
    ) {
        return Err(usage!(
            "{} has no input with --small {values}; allow more",
            worker.sources
        ));
    }
    if record.exhausted && record.passed_over && is_whole {
        findings.passed_over = true;
    } else if record.exhausted
        || (plan.seed().is_some() && (is_whole || record.is_finished(plan.shard)))
    {
        findings.ending = Ending::Finished;
        if is_whole && findings.space.is_some() {
            findings.space = Some(Space::Exact(record.passed));
        }
    }
    Ok(())
}

/// Retries and shrinks a failure. An error leaves the smallest that was found.
fn examine(
    context: Context,
    plan: &Plan,
    tester: &mut Tester,
    failure: &mut Failure,
    origin: Option<Origin>,
    shrinking: &mut Shrinking,
) -> Result<()> {
    context.progress.stage("preparing to shrink", None);
    let first = failure.input.clone();
    let started = Instant::now();
    let runs_to_return = search::naming_input(context, &first, tester.retry(failure))?;
    if failure.recurrence != Recurrence::Unconfirmed && plan.shrinks(failure.ruling.verdict) {
        let trier = match failure.ruling.verdict {
            Verdict::Tle | Verdict::Mle => tester.without_checker(),
            _ => tester.with_patience(reference_time(context).max(2 * started.elapsed())),
        };
        let tries = (3 * runs_to_return).max(8);
        *shrinking = shrinking::shrink(context, &trier, failure, origin, plan.shrink_time, tries)?;
    }
    interrupt::check()?;
    if !failure.input.equals(&first)? {
        let input = failure.input.clone();
        search::naming_input(context, &input, tester.retry(failure))?;
    }
    tester.add_answer(failure);
    sanitizing::add_diagnosis(context, tester, failure)?;
    interrupt::check()
}

fn replay(
    context: Context,
    plan: &Plan,
    tester: &mut Tester,
    path: &Path,
    is_shrunk: bool,
    findings: &mut Findings,
) -> Result<()> {
    let input = single::read_input(&mut tester.validator, path, &tester.flags)?;
    let started = Instant::now();
    let failure = tester.test(&input)?;
    findings.slowest = Costliest::of(&input, tester.cost)
        .at(Some(path).filter(|path| !files::is_stdin(path)), tester);
    findings.cases = 1;
    findings.distinct = Some(1);
    findings.elapsed = started.elapsed();
    let Some(mut failure) = failure else {
        findings.ending = Ending::Finished;
        return Ok(());
    };
    let mut shrinking = Shrinking::default();
    let examined = if is_shrunk {
        examine(context, plan, tester, &mut failure, None, &mut shrinking)
    } else {
        tester
            .retry(&mut failure)
            .and_then(|_| sanitizing::add_diagnosis(context, tester, &mut failure))
    };
    let path = if files::is_stdin(path) || !failure.input.equals(&input)? {
        keep(&context.toolchain.cache, &failure.input)?
    } else {
        path.to_owned()
    };
    let found = Counterexample {
        failure,
        path,
        first_size: input.len(),
        shrinking,
        index: Some(0),
    };
    findings.ending = Ending::Counterexample(found.into());
    examined
}
