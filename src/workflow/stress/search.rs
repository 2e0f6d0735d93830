//! Running cases until one fails.

use super::case_counter::CaseCounter;
use super::failure::{Failure, keep};
use super::findings::Findings;
use super::journal::{Journal, Record};
use super::plan::{DEFAULT_TIME, Plan};
use super::space::Space;
use super::tester::Tester;
use crate::common::data::Data;
use crate::common::error::{CatchFault, Result, judge_error};
use crate::common::key::Key;
use crate::common::parallel;
use crate::common::units::{Time, counted};
use crate::jury::{Case, ChoiceSource, Generator, Seed, WalkStart};
use crate::workflow::context::Context;
use crate::workflow::{seeds, suite};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// What a worker is to try.
enum Job {
    Draw(Seed),
    Given(Result<Case>),
}

/// How far a run has got, and where that is written down.
pub struct Checkpoint {
    pub record: Record,
    pub journal: Option<Journal>,
}

#[derive(Clone)]
pub struct Worker {
    pub tester: Tester,
    pub generator: Generator,
}

/// A case that has been run.
pub struct Tried {
    input_key: Key,
    /// Its choices. Those of a random case are known only if it failed.
    pub ranks: Vec<u64>,
    pub failure: Option<Failure>,
}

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
) -> Result<Option<Tried>> {
    let Context { progress, jobs, .. } = context;
    let Checkpoint { record, journal } = checkpoint;
    let passed_before = record.passed;
    let elapsed_before = record.elapsed_ms;
    let left_of = |cases| plan.shard.share_of(cases).saturating_sub(passed_before);
    let mut remaining = remaining_jobs(&worker.generator, plan, record)?;
    let time = time_allowed(context, &worker.generator, plan, findings.space);
    let mut unforecast = plan.total(findings.space).map(left_of);
    progress.stage("stress", unforecast);
    if time.is_some() {
        unforecast = None;
    }

    let started = Instant::now();
    let mut is_exhausted = false;
    let in_time = std::iter::from_fn(|| {
        if time.is_some_and(|time| started.elapsed() >= time) {
            return None;
        }
        let job = remaining.next();
        is_exhausted = job.is_none();
        job
    });
    let cases = in_time.take(
        plan.cases
            .map_or(usize::MAX, |cases| left_of(cases) as usize),
    );
    let mut counter = CaseCounter::default();
    let mut first_failure = None;
    let work = |worker: &mut Worker, job| worker.try_case(context, job);
    let searched = parallel::in_order(
        &mut vec![worker.clone(); jobs],
        64 * jobs,
        cases,
        work,
        |tried| {
            counter.add(tried.input_key);
            progress.step();
            if tried.failure.is_some() {
                first_failure = Some(tried);
                return Ok(ControlFlow::Break(()));
            }
            record.passed += 1;
            record.ranks = tried.ranks;
            if let Some(journal) = journal.as_mut().filter(|journal| journal.is_due()) {
                record.elapsed_ms = elapsed_before + started.elapsed().as_millis() as u64;
                journal.append(record)?;
            }
            if let Some(left) = unforecast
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
        record.exhausted = is_exhaustive && (is_exhausted || remaining.next().is_none());
        if let Some(remark) = counter.remark(&worker.generator, is_exhaustive)? {
            progress.note(&remark);
        }
    }
    Ok(first_failure)
}

/// The shard's cases after those that the record has.
fn remaining_jobs(
    source: &dyn ChoiceSource,
    plan: &Plan,
    record: &Record,
) -> Result<Box<dyn Iterator<Item = Job> + Send>> {
    let shard = plan.shard;
    if let Some(run) = plan.seed() {
        let draw = move |index| {
            Job::Draw(Seed {
                value: seeds::of_case(run, index),
                cap: cap_at(index),
            })
        };
        return Ok(Box::new(
            (record.passed..).map(move |done| draw(shard.index_after(done))),
        ));
    }
    let start = match record.passed {
        0 => WalkStart {
            ranks: Vec::new(),
            skip: shard.number - 1,
            stride: shard.of,
        },
        _ => WalkStart {
            ranks: record.ranks.clone(),
            skip: shard.of,
            stride: shard.of,
        },
    };
    Ok(Box::new(source.walk(start)?.map(Job::Given)))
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
    generator: &Generator,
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
            "; trying the simplest for {} (--time allows more)",
            Time(time)
        )
    });
    context.progress.note(&format!(
        "{} has {space}: too many to finish{}",
        generator.program,
        instead.unwrap_or_default()
    ));
    plan.time.or(default)
}

/// The cap on a random case's ranks, or 0 for none. Small cases come first, and now and then later
/// on, for they are the ones with equal values and empty parts. Journals rely on a seed giving the
/// same cases for ever.
fn cap_at(index: u64) -> u64 {
    match index {
        0..100 => 1 << (index / 5),
        _ if index.is_multiple_of(8) => 2 << (index / 8 % 6),
        _ => 0,
    }
}

impl Worker {
    fn try_case(&mut self, context: Context, job: Job) -> Result<Tried> {
        let (
            Case {
                input, mut ranks, ..
            },
            seed,
        ) = match job {
            Job::Given(case) => (case?, None),
            Job::Draw(seed) => (
                Case {
                    input: self.generator.draw(seed)?,
                    ..Case::default()
                },
                Some(seed),
            ),
        };
        let failure = naming_input(context, &input, self.validate_and_test(&input))?;
        // Recording choices takes time, so only a case that failed is drawn again for them.
        if failure.is_some()
            && let Some(seed) = seed
            && self.generator.has_choices()?
        {
            ranks = self.generator.record(seed)?.ranks;
        }
        Ok(Tried {
            input_key: input.key()?,
            ranks,
            failure,
        })
    }

    fn validate_and_test(&mut self, input: &Data) -> Result<Option<Failure>> {
        let Tester {
            validator, flags, ..
        } = &mut self.tester;
        suite::require_valid(validator, Some(&self.generator.program), input, flags)?;
        self.tester.test(input)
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
