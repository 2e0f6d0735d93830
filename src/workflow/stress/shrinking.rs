//! Shrinking a failure with quick tries, and confirming the result.

use super::failure::{Failure, Recurrence, Shrinking};
use super::tester::Tester;
use crate::common::data::Data;
use crate::common::error::Result;
use crate::common::interrupt;
use crate::common::key::Key;
use crate::common::parallel::lock;
use crate::common::verdict::Verdict;
use crate::workflow::context::Context;
use crate::workflow::shrink::{Halt, Predicate, Shrinker};
use crate::workflow::ways::{Origin, Ways};
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Replaces `failure` by the smallest that is found in `time`. Builds take none of that.
///
/// `tries` is how often a flaky input is run before it counts as passed.
pub fn shrink(
    context: Context,
    tester: &Tester,
    failure: &mut Failure,
    origin: Option<Origin>,
    time: Duration,
    tries: u32,
) -> Result<Shrinking> {
    let mut ways = Ways::of(context, &tester.validator, origin)?;
    context.progress.stage("shrinking", None);
    let mut session = Session {
        context,
        verdict: failure.ruling.verdict,
        recurrence: failure.recurrence,
        tries,
        deadline: Instant::now() + time,
        failures: Mutex::default(),
    };
    let mut runs = 0;
    let mut best = failure.input.clone();
    let mut finished = false;
    if session.recurrence == Recurrence::Steady {
        // Only the result of quick tries needs confirming. For a TLE, that takes long.
        let deadline = session.deadline;
        let mut hurried = tester.unconfirmed();
        if session.verdict == Verdict::Tle {
            session.deadline -= time / 2;
            hurried.cut_time_limit();
        }
        let quick = session.run(&hurried, &mut ways, best)?;
        session.deadline = deadline;
        if interrupt::check().is_ok() {
            session.failures = Mutex::default();
        }
        let confirmed = session.last_confirmed(tester, &quick.history);
        runs = quick.runs;
        finished = quick.finished && confirmed + 1 == quick.history.len();
        best = quick.history[confirmed].clone();
        if confirmed > 0 {
            ways.forget_source();
        }
    }
    if !finished && Instant::now() < session.deadline && ways.has_any() {
        let mut full = session.run(tester, &mut ways, best)?;
        runs += full.runs;
        finished = full.finished;
        best = full.history.swap_remove(full.history.len() - 1);
    }
    if !best.equals(&failure.input)?
        && let Some(found) = lock(&session.failures).remove(&best.key()?)
    {
        *failure = Failure {
            input: best,
            ..found
        };
    }
    Ok(Shrinking { runs, finished })
}

struct Session<'a> {
    context: Context<'a>,
    verdict: Verdict,
    recurrence: Recurrence,
    tries: u32,
    deadline: Instant,
    /// The failure on each input that has had one, without its texts.
    failures: Mutex<HashMap<Key, Failure>>,
}

struct Outcome {
    /// The best input is last.
    history: Vec<Data>,
    runs: u64,
    finished: bool,
}

impl Session<'_> {
    fn still_fails(&self, tester: &mut Tester, input: &Data) -> Result<bool> {
        self.context.progress.step();
        if !tester.validator.accepts(input, &tester.flags)? {
            return Ok(false);
        }
        let found = match self.recurrence {
            Recurrence::Steady => tester.test_for_steady_failure(input)?,
            _ => tester.test_for_flaky_failure(input, self.tries, self.deadline)?,
        };
        let Some(found) = found.filter(|found| found.ruling.verdict == self.verdict) else {
            return Ok(false);
        };
        let found = Failure {
            input: Data::default(),
            rejected_output: None,
            ..found
        };
        lock(&self.failures).insert(input.key()?, found);
        Ok(true)
    }

    fn run(&self, tester: &Tester, ways: &mut Ways, first: Data) -> Result<Outcome> {
        let predicate = |_| -> Predicate {
            let mut tester = tester.clone();
            Box::new(move |input| self.still_fails(&mut tester, input))
        };
        let predicates = (0..self.context.jobs).map(predicate).collect();
        let mut shrinker = Shrinker::new(predicates, first, self.deadline)?;
        let ending = ways.follow(self.context, &mut shrinker);
        match &ending {
            Err(Halt::Failed(error)) => tracing::debug!("shrinking stopped: {error}"),
            Err(Halt::OutOfTime) => tracing::debug!("shrinking ran out of time"),
            Ok(()) => {}
        }
        Ok(Outcome {
            history: shrinker.history().to_vec(),
            runs: shrinker.runs(),
            finished: ending.is_ok(),
        })
    }

    /// The index of the last of `inputs` that fails with a cold start and the real limits. The
    /// first is known to.
    fn last_confirmed(&self, tester: &Tester, inputs: &[Data]) -> usize {
        if interrupt::check().is_err() && self.verdict != Verdict::Tle {
            return inputs.len() - 1;
        }
        let mut tester = tester.all_cold();
        let mut failing = 0;
        let mut passing = inputs.len();
        let mut next = passing - 1;
        while next > failing {
            match self.still_fails(&mut tester, &inputs[next]) {
                Ok(true) => failing = next,
                _ => passing = next,
            }
            next = if Instant::now() < self.deadline {
                failing.midpoint(passing)
            } else {
                failing
            };
        }
        failing
    }
}
