//! Running the suspects on the problem's tests.

use super::bench::{Bench, Pace};
use super::clock::Deadline;
use super::cover;
use super::pool::{Pool, Text};
use super::suspect::{State, Suspect, is_failure};
use crate::common::error::Result;
use crate::common::parallel;
use crate::common::verdict::Verdict;
use std::cmp::Reverse;

/// The order of the tests is learnt anew after this many suspects, whatever `-j` is.
const BATCH: usize = 24;

/// Settles each new suspect as caught, passing or slow.
pub fn examine(
    benches: &mut [Bench],
    suspects: &mut [Suspect],
    pool: &Pool,
    deadline: Deadline,
) -> Result<()> {
    let is_new = |suspect: &Suspect| matches!(suspect.state, State::New);
    let progress = benches[0].context.progress;
    progress.stage(
        "running the tests",
        Some(suspects.iter().filter(|suspect| is_new(suspect)).count() as u64),
    );
    for start in (0..suspects.len()).step_by(BATCH) {
        let (earlier, later) = suspects.split_at_mut(start);
        let batch = later
            .iter_mut()
            .take(BATCH)
            .filter(|suspect| is_new(suspect));
        parallel::map(benches, batch, |bench, suspect| {
            let order = likeliest_first(suspect, earlier, pool);
            run_tests(bench, suspect, Pace::Hurried, &order, pool, deadline)?;
            progress.step();
            Ok(())
        })?;
    }
    Ok(())
}

/// Gives the slow suspects the real time limit.
pub fn wait_for_the_slow(
    benches: &mut [Bench],
    suspects: &mut [Suspect],
    pool: &Pool,
    deadline: Deadline,
) -> Result<()> {
    let slow = Vec::from_iter(
        suspects
            .iter_mut()
            .filter(|suspect| matches!(suspect.state, State::Slow)),
    );
    let progress = benches[0].context.progress;
    progress.stage("waiting for slow mutants", Some(slow.len() as u64));
    parallel::map(benches, slow.into_iter(), |bench, suspect| {
        let mut order = Vec::from_iter(0..pool.tests);
        order.sort_by_key(|test| suspect.verdicts.get(test) != Some(&Verdict::Tle));
        run_tests(bench, suspect, Pace::Real, &order, pool, deadline)?;
        progress.step();
        Ok(())
    })
    .map(drop)
}

/// First the tests that have caught a mistake on the same line, then those that have caught the
/// most, then the cheapest, or the largest for a mistake that needs one.
fn likeliest_first(suspect: &Suspect, earlier: &[Suspect], pool: &Pool) -> Vec<usize> {
    let place = |suspect: &Suspect| {
        suspect
            .mutant
            .as_ref()
            .map(|mutant| (mutant.original, mutant.line))
    };
    let mut catches = vec![(0, 0); pool.tests];
    for other in earlier
        .iter()
        .filter(|other| other.needs_large_input() == suspect.needs_large_input())
    {
        for test in other.failures().filter(|&probe| probe < pool.tests) {
            catches[test].0 += u32::from(place(other) == place(suspect));
            catches[test].1 += 1;
        }
    }
    let sign = if suspect.needs_large_input() { -1 } else { 1 };
    let mut order = Vec::from_iter(0..pool.tests);
    order.sort_by_key(|&test| (Reverse(catches[test]), sign * pool.probes[test].size as i64));
    order
}

fn run_tests(
    bench: &mut Bench,
    suspect: &mut Suspect,
    pace: Pace,
    order: &[usize],
    pool: &Pool,
    deadline: Deadline,
) -> Result<()> {
    if deadline.has_passed() {
        return Ok(());
    }
    let Some(mut runner) = bench.runner(suspect, pace)? else {
        suspect.state = State::DoesNotBuild;
        return Ok(());
    };
    for &test in order {
        if suspect.verdicts.get(&test) == Some(&Verdict::Ac) {
            continue;
        }
        if deadline.has_passed() {
            return Ok(());
        }
        let verdict = bench.run(suspect, &mut runner, &pool.probes[test])?.verdict;
        suspect.verdicts.insert(test, verdict);
        if verdict != Verdict::Ac {
            let is_guess =
                verdict == Verdict::Tle && pace == Pace::Hurried && suspect.mutant.is_some();
            suspect.state = if is_guess { State::Slow } else { State::Caught };
            return Ok(());
        }
    }
    suspect.state = State::Passing;
    Ok(())
}

/// Runs a suspect on those of `probes` that it has not met, until it is too slow for one.
pub fn fill_row(
    bench: &mut Bench,
    suspect: &mut Suspect,
    probes: &[usize],
    pool: &Pool,
    deadline: Deadline,
) -> Result<()> {
    let is_slow = |suspect: &Suspect| {
        suspect
            .verdicts
            .values()
            .any(|&verdict| verdict == Verdict::Tle)
    };
    let open = Vec::from_iter(
        probes
            .iter()
            .copied()
            .filter(|probe| !suspect.verdicts.contains_key(probe)),
    );
    if open.is_empty() || is_slow(suspect) || deadline.has_passed() {
        return Ok(());
    }
    let Some(mut runner) = bench.runner(suspect, Pace::Hurried)? else {
        return Ok(());
    };
    for probe in open.into_iter().take_while(|_| !deadline.has_passed()) {
        match bench
            .run(suspect, &mut runner, &pool.probes[probe])?
            .verdict
        {
            // Under a shortened limit that is no verdict.
            Verdict::Tle if suspect.mutant.is_some() => break,
            verdict => _ = suspect.verdicts.insert(probe, verdict),
        }
    }
    Ok(())
}

/// The tests without which every caught suspect is still caught, and every goal still reached.
/// `goals` has those of each test, numbered from 0.
pub fn redundant(suspects: &[Suspect], pool: &Pool, goals: &[Vec<usize>]) -> Vec<usize> {
    let first_suspect = goals.iter().flatten().max().map_or(0, |last| last + 1);
    let mut sets = goals.to_vec();
    sets.resize(pool.tests, Vec::new());
    let caught = Vec::from_iter(
        suspects
            .iter()
            .filter(|suspect| matches!(suspect.state, State::Caught)),
    );
    for (suspect, item) in caught.iter().zip(first_suspect..) {
        for (&test, _) in suspect
            .verdicts
            .range(..pool.tests)
            .filter(|(_, verdict)| is_failure(**verdict))
        {
            sets[test].push(item);
        }
    }
    let is_sample =
        |test: &usize| matches!(pool.probes[*test].text, Text::Test(test) if test.is_sample);
    let mut wanted = vec![1; first_suspect + caught.len()];
    (0..pool.tests)
        .filter(is_sample)
        .for_each(|test| cover::count_off(&sets[test], &mut wanted));
    let kept = cover::greedy(&sets, &mut wanted, |_| 1.0, usize::MAX);
    (0..pool.tests)
        .filter(|test| !caught.is_empty() && !is_sample(test) && !kept.contains(test))
        .collect()
}
