//! Running cases until one fails.

use super::case_counter::CaseCounter;
use super::costliest::Costliest;
use super::failure::{Failure, keep};
use super::findings::Findings;
use super::journal::{Journal, Record};
use super::plan::{DEFAULT_TIME, Plan};
use super::space::Space;
use super::tester::{Cost, Tester};
use crate::common::data::Data;
use crate::common::error::{CatchFault, Error, Result, judge_error};
use crate::common::key::Key;
use crate::common::units::{Time, counted};
use crate::common::{interrupt, parallel};
use crate::jury::{Seed, Sourced, Sources};
use crate::workflow::context::Context;
use crate::workflow::ways::Origin;
use crate::workflow::{seeds, suite};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// How long a run that has met its `--cases` or `--time` looks for a further input.
const LAST_LOOK: Duration = Duration::from_millis(500);

/// What a worker is to try.
enum Job {
    Draw(Seed),
    /// A step of a walk, which may have given no input.
    Given(Result<Option<Sourced>>),
}

/// How far a run has got, and where that is written down.
pub struct Checkpoint {
    pub record: Record,
    pub journal: Option<Journal>,
}

#[derive(Clone)]
pub struct Worker {
    pub tester: Tester,
    pub sources: Sources,
}

/// A case that has been run.
struct Tried {
    input_key: Key,
    input: Data,
    cost: Cost,
    /// In an exhaustive run, where the walk goes on from.
    position: Vec<u64>,
    was_unchecked: bool,
    failure: Option<Found>,
}

/// A failure, and the generator that its input came from.
pub type Found = (Failure, Option<Origin>);

/// Goes on from the checkpoint, and moves it. Returns the first case that fails.
///
/// Results are taken in order, so that the first failure is the same for any `-j`, and the
/// checkpoint never passes a case that has not.
pub fn search(
    context: Context,
    worker: &Worker,
    plan: &Plan,
    checkpoint: &mut Checkpoint,
    findings: &mut Findings,
) -> Result<Option<Found>> {
    let Context { progress, jobs, .. } = context;
    let Checkpoint { record, journal } = checkpoint;
    let passed_before = record.passed;
    let elapsed_before = record.elapsed_ms;
    let left_of = |cases| plan.shard.share_of(cases).saturating_sub(passed_before);
    let mut remaining = remaining_jobs(&worker.sources, plan, record)?;
    let time = time_allowed(context, &worker.sources, plan, findings.space);
    let mut unforecast = plan.total(findings.space).map(left_of);
    progress.stage("stress", unforecast);
    if time.is_some() {
        unforecast = None;
    }

    let started = Instant::now();
    let mut is_exhausted = false;
    let in_time = std::iter::from_fn(|| {
        loop {
            if time.is_some_and(|time| started.elapsed() >= time) {
                return None;
            }
            match remaining.next() {
                Some(Job::Given(Ok(None))) if interrupt::check().is_ok() => {}
                job => {
                    is_exhausted = job.is_none();
                    return job;
                }
            }
        }
    });
    let cases = in_time.take(
        plan.cases
            .map_or(usize::MAX, |cases| left_of(cases) as usize),
    );
    let mut counter = CaseCounter::default();
    let mut first_failure = None;
    let mut costliest = Costliest::default();
    let work = |worker: &mut Worker, job| worker.try_case(context, job);
    let searched = parallel::in_order(
        &mut vec![worker.clone(); jobs],
        64 * jobs,
        cases,
        work,
        |tried| {
            counter.add(tried.input_key);
            costliest.add(&tried.input, tried.cost);
            progress.step();
            if tried.failure.is_some() {
                first_failure = tried.failure;
                return Ok(ControlFlow::Break(()));
            }
            record.passed += 1;
            record.unchecked += u64::from(tried.was_unchecked);
            record.passed_over |= worker.sources.have_passed_over();
            record.ranks = tried.position;
            if let Some(journal) = journal.as_mut().filter(|journal| journal.is_due()) {
                record.elapsed_ms = elapsed_before + started.elapsed().as_millis() as u64;
                journal.append(record)?;
            }
            if let Some(left) = unforecast
                && !record.passed_over
                && started.elapsed() > Duration::from_secs(1)
            {
                unforecast = None;
                forecast(
                    context,
                    left,
                    started.elapsed().as_secs_f64() / counter.cases as f64,
                );
            }
            Ok(ControlFlow::Continue(()))
        },
    );
    record.elapsed_ms = elapsed_before + started.elapsed().as_millis() as u64;
    let slowest = costliest.in_cache(context, &worker.tester);
    record.slowest = slowest
        .into_iter()
        .chain(record.slowest.take())
        .max_by_key(|case| case.cpu);
    findings.unchecked = record.unchecked;
    findings.cases = passed_before + counter.cases;
    findings.distinct = if passed_before == 0 {
        counter.distinct()
    } else {
        None
    };
    findings.elapsed = Duration::from_millis(record.elapsed_ms);
    searched?;
    if first_failure.is_none() {
        let is_exhaustive = plan.seed().is_none();
        record.exhausted = is_exhaustive && (is_exhausted || has_no_more(remaining));
        record.passed_over |= worker.sources.have_passed_over();
        if let Some(remark) = counter.remark(&worker.sources, is_exhaustive) {
            progress.note(&remark);
        }
    }
    Ok(first_failure)
}

/// Whether the walk ends with no further input. A long way to its end counts as one.
fn has_no_more(mut remaining: impl Iterator<Item = Job>) -> bool {
    let started = Instant::now();
    let is_empty = |job| matches!(job, Job::Given(Ok(None))) && started.elapsed() < LAST_LOOK;
    remaining.all(is_empty)
}

/// The shard's cases after those that the record has.
fn remaining_jobs(
    sources: &Sources,
    plan: &Plan,
    record: &Record,
) -> Result<Box<dyn Iterator<Item = Job> + Send>> {
    let shard = plan.shard;
    if let Some(run) = plan.seed() {
        let draw = move |index| {
            Job::Draw(Seed {
                value: seeds::of_case(run, index),
                cap: cap_at(index),
                index,
            })
        };
        return Ok(Box::new(
            (record.passed..).map(move |done| draw(shard.index_after(done))),
        ));
    }
    let steps = match record.passed {
        0 => sources.walk(&[], shard.number - 1, shard.of)?,
        _ => sources.walk(&record.ranks, shard.of, shard.of)?,
    };
    Ok(Box::new(steps.map(Job::Given)))
}

fn forecast(context: Context, cases: u64, seconds_each: f64) {
    let seconds = seconds_each * cases as f64;
    if seconds > 600.0 {
        let cases = counted(cases, "case");
        let time = Time(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        context.progress.note(&format!(
            "at this rate, {cases} will take about {time}; see --journal and --slurm"
        ));
    }
}

/// A run that could never end by itself gets the default time, unless it is meant to be taken up
/// again.
fn time_allowed(
    context: Context,
    sources: &Sources,
    plan: &Plan,
    space: Option<Space>,
) -> Option<Duration> {
    let is_open_ended = plan.cases.is_none() && plan.time.is_none();
    let Some(space) = space else {
        return plan.time.or(is_open_ended.then_some(DEFAULT_TIME));
    };
    if !space.is_hopeless() {
        return plan.time;
    }
    let default = (is_open_ended && plan.journal.is_none()).then_some(DEFAULT_TIME);
    let instead = default.map(|time| {
        format!(
            "; trying the simplest for {} (--time allows more, and --small K fewer)",
            Time(time)
        )
    });
    context.progress.note(&format!(
        "{sources} has {space}: too many to finish{}",
        instead.unwrap_or_default()
    ));
    plan.time.or(default)
}

/// The cap on a random case's ranks, or 0 for none. Small cases come first, and now and then later
/// on, for they are the ones with equal values and empty parts. Journals rely on a seed giving the
/// same cases for ever.
pub fn cap_at(index: u64) -> u64 {
    match index {
        0..100 => 1 << (index / 5),
        _ if index.is_multiple_of(8) => 2 << (index / 8 % 6),
        _ => 0,
    }
}

impl Worker {
    fn try_case(&mut self, context: Context, job: Job) -> Result<Tried> {
        let (sourced, seed) = match job {
            // An empty step comes only with an interruption.
            Job::Given(step) => (step?.ok_or(Error::Interrupted)?, None),
            Job::Draw(seed) => (self.sources.draw(seed)?, Some(seed)),
        };
        let input = &sourced.case.input;
        let failure = naming_input(context, input, self.validate_and_test(&sourced))?;
        let sources = &self.sources;
        Ok(Tried {
            input_key: input.key()?,
            input: input.clone(),
            cost: self.tester.cost,
            position: seed.map_or_else(|| sources.position_of(&sourced), |_| Vec::new()),
            was_unchecked: self.tester.was_unchecked,
            failure: failure.map(|failure| (failure, self.origin_of(sourced, seed))),
        })
    }

    pub fn origin_of(&self, sourced: Sourced, seed: Option<Seed>) -> Option<Origin> {
        let sources = &self.sources;
        (!sources.is_validator).then(|| Origin {
            source: sources.each[sourced.source].another(),
            case: sourced.case,
            seed,
            small: sources.small,
        })
    }

    fn validate_and_test(&mut self, Sourced { source, case }: &Sourced) -> Result<Option<Failure>> {
        let Tester {
            validator, flags, ..
        } = &mut self.tester;
        if !self.sources.is_validator {
            let generator = self.sources.each[*source].program();
            suite::require_valid(validator, Some(generator), &case.input, flags)?;
        }
        self.tester.test(&case.input)
    }
}

/// Keeps the input on which the jury failed, and adds its path to the JE.
pub fn naming_input<T>(context: Context, input: &Data, result: Result<T>) -> Result<T> {
    result.catch_fault()?.or_else(|fault| {
        let path = keep(&context.toolchain.cache, input)?;
        Err(judge_error!(
            "{}\nthe input is in {}",
            fault.0,
            path.display()
        ))
    })
}
