//! Running cases until one fails.

use super::case_counter::CaseCounter;
use super::journal::{Journal, Record};
use super::tester::{Failure, Tester};
use super::{DEFAULT_TIME, Findings, Plan, Space, keep};
use crate::common::error::{Error, Result};
use crate::common::key::Key;
use crate::common::parallel;
use crate::common::units::{Time, counted};
use crate::jury::{Case, Generator};
use crate::workflow::{Context, seeds, suite};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// What a worker is to try.
enum Job {
    Draw { seed: u64, cap: u64 },
    Given(Result<Case>),
}

/// How far a run has got, and where that is written down.
pub struct Checkpoint {
    pub record: Record,
    pub journal: Option<Journal>,
}

/// Goes on from the checkpoint, and moves it. Results are taken in order, so that the first failure
/// is the same for any `-j`, and the checkpoint never passes a case that has not.
pub fn search(
    context: Context,
    workers: (&Tester, &Generator),
    plan: &Plan,
    checkpoint: &mut Checkpoint,
    findings: &mut Findings,
) -> Result<Option<(Case, Failure)>> {
    let (Context { progress, jobs, .. }, generator, shard) = (context, workers.1, plan.shard);
    let Checkpoint { record, journal } = checkpoint;
    let (before, elapsed_before) = (record.passed, record.elapsed_ms);
    let mut case_jobs: Box<dyn Iterator<Item = Job> + Send> = match plan.seed() {
        Some(run) => Box::new((before..).map(move |done| shard.index_after(done)).map(
            move |index| Job::Draw {
                seed: seeds::of_case(run, index),
                cap: cap_at(index),
            },
        )),
        None => {
            let (from, skip) = if before == 0 {
                (Vec::new(), shard.number - 1)
            } else {
                (record.ranks.clone(), shard.of)
            };
            Box::new(
                generator
                    .clone()
                    .walk()?
                    .striding(from, skip, shard.of)
                    .map(Job::Given),
            )
        }
    };
    let time = time_allowed(context, generator, plan, findings.space);
    let left = plan
        .total(findings.space)
        .map(|total| shard.share_of(total).saturating_sub(before));
    progress.stage("stress", left);

    let (started, mut is_exhausted) = (Instant::now(), false);
    let in_time = std::iter::from_fn(|| {
        time.is_none_or(|time| started.elapsed() < time)
            .then_some(())?;
        let case_job = case_jobs.next();
        is_exhausted = case_job.is_none();
        case_job
    });
    let cases = in_time.take(plan.cases.map_or(usize::MAX, |cases| {
        shard.share_of(cases).saturating_sub(before) as usize
    }));
    let (mut counter, mut first, mut has_forecast) = (CaseCounter::default(), None, time.is_some());
    let work = |(tester, generator): &mut (Tester, Generator), case_job| {
        try_case(context, tester, generator, case_job)
    };
    let searched = parallel::in_order(
        &mut vec![(workers.0.clone(), generator.clone()); jobs],
        64 * jobs,
        cases,
        work,
        |(hash, case, failure)| {
            counter.add(hash);
            progress.step();
            if let Some(failure) = failure {
                first = Some((case, failure));
                return Ok(ControlFlow::Break(()));
            }
            (record.passed, record.ranks) = (record.passed + 1, case.ranks);
            if let Some(journal) = journal.as_mut().filter(|journal| journal.is_due()) {
                record.elapsed_ms = elapsed_before + started.elapsed().as_millis() as u64;
                journal.append(record)?;
            }
            if let Some(left) =
                left.filter(|_| !has_forecast && started.elapsed() > Duration::from_secs(1))
            {
                has_forecast = true;
                let needed = started.elapsed().as_secs_f64() * left as f64 / counter.cases as f64;
                if needed > 600.0 {
                    let needed = Time(Duration::try_from_secs_f64(needed).unwrap_or(Duration::MAX));
                    progress.note(&format!(
                        "at this rate, {} will take about {needed}; see --journal and --slurm",
                        counted(left, "case")
                    ));
                }
            }
            Ok(ControlFlow::Continue(()))
        },
    );
    record.elapsed_ms = elapsed_before + started.elapsed().as_millis() as u64;
    (findings.cases, findings.distinct) = (
        before + counter.cases,
        counter.distinct().filter(|_| before == 0),
    );
    findings.elapsed = Duration::from_millis(record.elapsed_ms);
    searched?;
    if first.is_none() {
        record.exhausted = plan.seed().is_none() && (is_exhausted || case_jobs.next().is_none());
        counter
            .remark(generator, plan.seed().is_none())?
            .inspect(|remark| progress.note(remark));
    }
    Ok(first)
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
        generator.member,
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

/// The input's hash, the case without its input, and how it failed.
type Tried = (Key, Case, Option<Failure>);

fn try_case(
    context: Context,
    tester: &mut Tester,
    generator: &mut Generator,
    case_job: Job,
) -> Result<Tried> {
    let (mut case, drawn) = match case_job {
        Job::Given(case) => (case?, None),
        Job::Draw { seed, cap } if generator.is_kit()? => {
            (generator.draw(seed, cap, false)?, Some((seed, cap)))
        }
        Job::Draw { seed, .. } => (
            Case {
                input: generator.seeded(seed)?,
                ..Case::default()
            },
            None,
        ),
    };
    let input = std::mem::take(&mut case.input);
    let failure = match suite::require_valid(&mut tester.jury, Some(&generator.member), &input)
        .and_then(|()| tester.test(&input))
    {
        Err(Error::Judge(message) | Error::Usage(message)) => {
            return Err(Error::Judge(format!(
                "{message}\nthe input is in {}",
                keep(&context.toolchain.cache, &input)?.display()
            )));
        }
        tested => tested?,
    };
    // Recording choices takes time, so only a case that failed is drawn again for them.
    if let Some((seed, cap)) = drawn.filter(|_| failure.is_some()) {
        case.ranks = generator.draw(seed, cap, true)?.ranks;
    }
    Ok((Key::of_bytes(&input), case, failure))
}
