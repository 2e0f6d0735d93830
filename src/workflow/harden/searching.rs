//! Looking for an input that breaks each suspect that passes the tests.

use super::bench::{Bench, Pace, Runner};
use super::clock::Deadline;
use super::pool::Pool;
use super::supply::Supply;
use super::suspect::{Miss, State, Suspect, is_failure};
use crate::common::error::Result;
use crate::common::parallel;
use crate::common::verdict::Verdict;

/// After this many failures that do not come back, a suspect is left undecided.
const MAX_FALSE_ALARMS: u32 = 3;

struct Round {
    /// How many inputs have been asked for by its end.
    inputs: u64,
    /// How many large ones each suspect has met by then, if its mistake does not call for all.
    large: usize,
}

pub const FIRST_INPUTS: u64 = 96;
const ROUNDS: [Round; 5] = [
    Round {
        inputs: FIRST_INPUTS,
        large: 0,
    },
    Round {
        inputs: 320,
        large: 0,
    },
    Round {
        inputs: 800,
        large: 3,
    },
    Round {
        inputs: 1600,
        large: 6,
    },
    Round {
        inputs: 3200,
        large: usize::MAX,
    },
];

/// How many small and large probes there were at the end of each round's drawing. A suspect that
/// comes late meets them in the same order as the others.
#[derive(Default)]
pub struct Search(Vec<[usize; 2]>);

impl Search {
    /// Returns whether every passing suspect has met every input.
    pub fn go_on<'a>(
        &mut self,
        benches: &mut [Bench<'a>],
        supply: &mut Supply,
        suspects: &mut [Suspect],
        pool: &mut Pool<'a>,
        deadline: Deadline,
    ) -> Result<bool> {
        let progress = benches[0].context.progress;
        for (number, round) in ROUNDS.iter().enumerate() {
            if !suspects.iter().any(is_open) {
                break;
            }
            if number == self.0.len() {
                progress.stage("making inputs", None);
                if !supply.fill(benches, pool, round.inputs, deadline)? {
                    return Ok(false);
                }
                self.0.push([pool.small.len(), pool.large.len()]);
            }
            let [small, large] = self.0[number];
            let open = Vec::from_iter(suspects.iter_mut().filter(|suspect| is_open(suspect)));
            progress.stage("seeking counterexamples", Some(open.len() as u64));
            let pool = &*pool;
            parallel::map(benches, open.into_iter(), |bench, suspect| {
                let large = if suspect.needs_large_input() {
                    large
                } else {
                    large.min(round.large)
                };
                search(
                    bench,
                    suspect,
                    [&pool.small[..small], &pool.large[..large]],
                    pool,
                    deadline,
                )?;
                progress.step();
                Ok(())
            })?;
            if deadline.has_passed() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn is_open(suspect: &Suspect) -> bool {
    matches!(suspect.state, State::Passing) && suspect.false_alarms < MAX_FALSE_ALARMS
}

fn search(
    bench: &mut Bench,
    suspect: &mut Suspect,
    lists: [&[usize]; 2],
    pool: &Pool,
    deadline: Deadline,
) -> Result<()> {
    let mut quick = None;
    for (side, list) in lists.into_iter().enumerate() {
        while let Some(&probe) = list
            .get(suspect.searched[side])
            .filter(|_| is_open(suspect) && !deadline.has_passed())
        {
            if quick.is_none() {
                quick = bench.runner(suspect, Pace::Hurried)?;
            }
            let Some(runner) = &mut quick else {
                return Ok(());
            };
            let verdict = bench.run(suspect, runner, &pool.probes[probe])?.verdict;
            suspect.searched[side] += 1;
            if is_failure(verdict) {
                confirm(bench, suspect, probe, pool)?;
            } else {
                suspect.verdicts.insert(probe, verdict);
            }
        }
    }
    Ok(())
}

/// A miss rests on the program that its diff shows, run as a judge would run it.
fn confirm(bench: &mut Bench, suspect: &mut Suspect, probe: usize, pool: &Pool) -> Result<()> {
    let Some(mut runner) = bench.runner(suspect, Pace::Real)? else {
        suspect.state = State::DoesNotBuild;
        return Ok(());
    };
    let Some(ruling) = bench.failure(suspect, &mut runner, &pool.probes[probe])? else {
        suspect.false_alarms += 1;
        return Ok(());
    };
    if !still_passes(bench, suspect, &mut runner, pool)? {
        suspect.state = State::Caught;
        return Ok(());
    }
    let input = pool.probes[probe]
        .load(&bench.context.toolchain.cache)?
        .input;
    suspect.verdicts.insert(probe, ruling.verdict);
    let shown = bench.counterexample(&input, ruling)?;
    suspect.state = State::Missed(Miss {
        probes: vec![probe],
        shown,
        is_shrunk: false,
    });
    Ok(())
}

/// In C and C++, what a mistake does may depend on the build that it is in.
fn still_passes(
    bench: &mut Bench,
    suspect: &mut Suspect,
    runner: &mut Runner,
    pool: &Pool,
) -> Result<bool> {
    if !suspect.shares_a_build() || !suspect.source.is_c_or_cpp() {
        return Ok(true);
    }
    for test in 0..pool.tests {
        let verdict = bench.run(suspect, runner, &pool.probes[test])?.verdict;
        suspect.verdicts.insert(test, verdict);
        if verdict != Verdict::Ac {
            return Ok(false);
        }
    }
    Ok(true)
}
