//! Making each miss's input small enough to read.

use super::bench::{Bench, Pace};
use super::clock::Deadline;
use super::pool::{Pool, Probe, Text};
use super::supply::Supply;
use super::suspect::{State, Suspect};
use crate::common::data::Data;
use crate::common::error::{Error, Result, usage};
use crate::common::parallel;
use crate::common::units::MIB;
use crate::common::verdict::{Ruling, Verdict};
use crate::workflow::context::{Context, Silent};
use crate::workflow::shrink::{Halt, Shrinker};
use crate::workflow::ways::Ways;

/// The work on one input is bounded by its runs and not by the clock, so that it can be repeated.
const MAX_RUNS: u64 = 250;
const BYTES_A_RUN: u64 = MIB / 64;
/// A try that ends in a TLE counts as this many.
const RUNS_A_TLE: u64 = 20;

/// Returns whether there was time for all.
pub fn shrink_all<'a>(
    benches: &mut [Bench<'a>],
    supply: &Supply,
    suspects: &mut [Suspect],
    pool: &mut Pool<'a>,
    deadline: Deadline,
) -> Result<bool> {
    let is_due = |suspect: &Suspect| suspect.miss().is_some_and(|miss| !miss.is_shrunk);
    let mut due = Vec::from_iter(suspects.iter_mut().filter(|suspect| is_due(suspect)));
    let progress = benches[0].context.progress;
    progress.stage("shrinking", Some(due.len() as u64));
    let mut workers = Vec::from_iter(benches.iter_mut().map(|bench| (bench, supply.clone())));
    for batch in due.chunks_mut(4 * workers.len()) {
        let shrunk = parallel::map(&mut workers, batch.iter(), |(bench, supply), suspect| {
            progress.step();
            (!deadline.has_passed())
                .then(|| shrink(bench, supply, suspect, pool, deadline))
                .transpose()
        })?;
        for (suspect, shrunk) in batch.iter_mut().zip(shrunk) {
            let (State::Missed(miss), Some(shrunk)) = (&mut suspect.state, shrunk) else {
                continue;
            };
            miss.is_shrunk = !deadline.has_passed();
            let Some((probe, ruling)) = shrunk else {
                continue;
            };
            let bench = &workers[0].0;
            let input = probe.load(&bench.context.toolchain.cache)?.input;
            let index = pool.add(probe);
            suspect.verdicts.insert(index, ruling.verdict);
            miss.probes.push(index);
            miss.shown = bench.counterexample(&input, ruling)?;
        }
    }
    Ok(!suspects.iter().any(is_due))
}

/// A smaller input that is confirmed as the first was, if one is found.
fn shrink<'a>(
    bench: &mut Bench<'a>,
    supply: &Supply,
    suspect: &Suspect,
    pool: &Pool,
    deadline: Deadline,
) -> Result<Option<(Probe<'a>, Ruling)>> {
    let context = Context {
        progress: &Silent,
        ..bench.context
    };
    let Some((miss, &last)) = suspect
        .miss()
        .and_then(|miss| Some((miss, miss.probes.last()?)))
    else {
        return Ok(None);
    };
    let first = &pool.probes[last];
    let verdict = miss.shown.ruling.verdict;
    let input = first.load(&context.toolchain.cache)?.input;
    // A program that is only slow needs all of its input.
    let is_only_slow =
        verdict == Verdict::Tle && (suspect.mutant.is_none() || first.size > BYTES_A_RUN);
    let (false, Some(mut runner)) = (is_only_slow, bench.runner(suspect, Pace::Hurried)?) else {
        return Ok(None);
    };
    let mut ways = Ways::of(
        context,
        &bench.jury.validator,
        supply.origin_of(first, &input),
    )?;
    let mut spent = 0;
    let fails = |input: &Data| {
        if spent > MAX_RUNS {
            return Err(usage!("its runs are used up"));
        }
        spent += 1 + input.len() / BYTES_A_RUN;
        let Some(case) = bench.answered(input)? else {
            return Ok(false);
        };
        let probe = Probe {
            text: Text::Made(case),
            ..first.clone()
        };
        let own = bench.run(suspect, &mut runner, &probe)?.verdict;
        spent += RUNS_A_TLE * u64::from(own == Verdict::Tle);
        Ok(own == verdict)
    };
    let mut shrinker = Shrinker::new(vec![Box::new(fails)], input, deadline.0)?;
    if let Err(Halt::Failed(Error::Interrupted)) = ways.follow(context, &mut shrinker) {
        return Err(Error::Interrupted);
    }
    let history = shrinker.history()[1..].to_vec();
    drop(shrinker);
    let Some(mut runner) = bench.runner(suspect, Pace::Real)? else {
        return Ok(None);
    };
    for input in history.iter().rev().take(2) {
        if let Some(probe) = bench.probe(input)?
            && let Some(ruling) = bench.failure(suspect, &mut runner, &probe)?
        {
            return Ok(Some((probe, ruling)));
        }
    }
    Ok(None)
}
