//! `--slowest`: seeking the input that costs the most time.

use super::case_counter::CaseCounter;
use super::costliest::Costliest;
use super::failure::{Failure, keep_in};
use super::findings::Findings;
use super::journal::Record;
use super::plan::Plan;
use super::search::{Found, Worker, naming_input};
use super::tester::Cost;
use crate::common::error::Result;
use crate::common::parallel;
use crate::jury::Sourced;
use crate::workflow::climb::{Climber, Step};
use crate::workflow::context::Context;
use std::time::{Duration, Instant};

/// Where the results of `--slowest` are kept, under the working folder.
const FOLDER: &str = ".hardcase/slowest";
const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// Climbs until a case fails, or the time is up. With no `--time` or `--cases` it also ends when it
/// has long stopped gaining.
pub fn seek(
    context: Context,
    worker: &Worker,
    plan: &Plan,
    record: &mut Record,
    findings: &mut Findings,
) -> Result<Option<Found>> {
    let mut workers = vec![worker.clone(); context.jobs];
    let mut climber = Climber::of(context, &mut workers[0].sources, plan.seed().unwrap_or(0))?;
    let is_open_ended = plan.time.is_none() && plan.cases.is_none();
    let time = plan.time.or(is_open_ended.then_some(DEFAULT_TIME));
    let mut costliest = Costliest::default();
    let mut counter = CaseCounter::default();
    context
        .progress
        .stage("seeking the slowest input", plan.cases);
    let started = Instant::now();
    let mut climb = || loop {
        let left = plan.cases.map_or(u64::MAX, |cases| cases - counter.cases);
        let is_late = time.is_some_and(|time| started.elapsed() >= time);
        if left == 0 || is_late || (is_open_ended && climber.is_stale()) {
            return Ok(None);
        }
        let steps = climber.next_steps(left.min(context.jobs as u64) as usize);
        let work = |worker: &mut Worker, step| try_step(context, worker, step);
        for tried in parallel::map(&mut workers, steps.into_iter(), work)? {
            let Some((sourced, cost, failure)) = tried else {
                climber.learn(None);
                continue;
            };
            counter.add(sourced.case.input.key()?);
            costliest.add(&sourced.case.input, cost);
            context.progress.step();
            if let Some(failure) = failure {
                return Ok(Some((failure, worker.origin_of(sourced, None))));
            }
            record.passed += 1;
            climber.learn(Some((sourced, cost.cpu)));
        }
    };
    let found: Result<Option<Found>> = climb();
    findings.cases = counter.cases;
    findings.distinct = counter.distinct();
    findings.elapsed = started.elapsed();
    let Some(input) = costliest.input().cloned() else {
        return found;
    };
    let path = keep_in(FOLDER, &context.toolchain.cache, &input)?;
    record.slowest = costliest.at(Some(&path), &worker.tester);
    if !matches!(found, Ok(None)) {
        return found;
    }
    // A warm start saves time that a judge would count.
    let mut cold = worker.tester.all_cold();
    let failure = cold.test(&input)?;
    record.slowest = Costliest::of(&input, cold.cost).at(Some(&path), &cold);
    Ok(failure.map(|failure| (failure, None)))
}

fn try_step(
    context: Context,
    worker: &mut Worker,
    step: Step,
) -> Result<Option<(Sourced, Cost, Option<Failure>)>> {
    let Worker { tester, sources } = worker;
    let Some(sourced) = step.take(sources, &mut tester.validator, &tester.flags)? else {
        return Ok(None);
    };
    let input = &sourced.case.input;
    let failure = naming_input(context, input, tester.test(input))?;
    Ok(Some((sourced, tester.cost, failure)))
}
