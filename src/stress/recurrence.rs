//! Running a failing input again: whether the failure is real, and whether it comes every time.

use super::failure::{Failure, Recurrence};
use super::tester::{Start, Tester};
use crate::common::data::Data;
use crate::common::error::{Result, judge_error};
use crate::common::verdict::Verdict;
use crate::jury::JuryProgram;
use std::time::{Duration, Instant};

/// How often something is tried: at least `min` times, then until `max` or `time` is reached.
struct Retries {
    min: u32,
    max: u32,
    time: Duration,
}

/// To see whether a failure is flaky.
const SEEKING_A_PASS: Retries = Retries {
    min: 1,
    max: 20,
    time: Duration::from_millis(500),
};
/// To see whether a TLE sometimes passes at once.
const SEEKING_A_QUICK_PASS: Retries = Retries {
    min: 1,
    max: 4,
    time: Duration::from_millis(200),
};
/// To see whether a flaky failure comes back.
const SEEKING_A_FAILURE: Retries = Retries {
    min: 2,
    max: 5000,
    time: Duration::from_secs(5),
};
/// To see whether a failure comes with every warm start, and with no cold one.
const BLAMING_WARM_STARTS: Retries = Retries {
    min: 2,
    max: 8,
    time: Duration::from_secs(3),
};

impl Retries {
    fn rounds(&self) -> impl Iterator<Item = u32> {
        let started = Instant::now();
        (1..=self.max).take_while(move |&round| round <= self.min || started.elapsed() < self.time)
    }
}

/// Whether a failure stands, which it does unless warm starting itself causes it.
pub fn confirm(tester: &mut Tester, input: &Data, failure: &mut Failure) -> Result<bool> {
    if !failure.is_tentative {
        return Ok(true);
    }
    if let Some(cold) = tester.test(input, Start::Cold)?.failure {
        *failure = cold;
        return Ok(true);
    }
    if !tester.starts_warm() {
        return Ok(false);
    }
    for _ in BLAMING_WARM_STARTS.rounds() {
        tester.restart_warm();
        if tester.test(input, Start::Fast)?.failure.is_some() {
            let Some(cold) = tester.test(input, Start::Cold)?.failure else {
                continue;
            };
            *failure = cold;
        }
        failure.recurrence = Recurrence::Unconfirmed;
        return Ok(true);
    }
    let verdict = failure.ruling.verdict;
    tracing::debug!("an input gets {verdict} with every warm start and no cold one; going on cold");
    tester.distrust_warm_starts();
    Ok(false)
}

/// Whether the failure is a TLE that never passes in a fraction of the time limit.
pub fn stays_slow(tester: &Tester, input: &Data, failure: &Failure) -> Result<bool> {
    if failure.ruling.verdict != Verdict::Tle || failure.recurrence != Recurrence::Steady {
        return Ok(false);
    }
    let mut brief = tester.without_checker().all_cold();
    brief.cut_time_limit();
    for _ in SEEKING_A_QUICK_PASS.rounds() {
        if brief.test(input, Start::Cold)?.failure.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Settles the recurrence of a failure. Returns the number of runs that it took to come back.
pub fn settle(tester: &mut Tester, input: &Data, failure: &mut Failure) -> Result<u32> {
    if failure.recurrence == Recurrence::Steady {
        for round in SEEKING_A_PASS.rounds() {
            if passes_again(tester, input, failure, Start::Cold)? {
                tracing::debug!("the failing input passed in retry {round}");
                failure.recurrence = if round > 1 {
                    Recurrence::Flaky
                } else {
                    Recurrence::Unconfirmed
                };
                break;
            }
        }
    }
    if failure.recurrence == Recurrence::Unconfirmed {
        for round in SEEKING_A_FAILURE.rounds() {
            if !passes_again(tester, input, failure, Start::Fast)? {
                tracing::debug!("the failure came back in retry {round}");
                failure.recurrence = Recurrence::Flaky;
                return Ok(round);
            }
        }
    }
    Ok(1)
}

/// It is a JE if the answer, and not the output, is what has changed.
fn passes_again(
    tester: &mut Tester,
    input: &Data,
    failure: &Failure,
    start: Start,
) -> Result<bool> {
    let tested = tester.test(input, start)?;
    let was_wrong = failure.ruling.verdict == Verdict::Wa;
    if tested.failure.is_some() || (was_wrong && !tested.report.was_checked) {
        return Ok(false);
    }
    let reference = tester.reference().map(|solver| solver.program.to_string());
    if let (Some(output), Some(checker)) = (&failure.rejected_output, tester.checker())
        && checker.check(&tested.case, output)?.is_accepted()
    {
        let checker = checker.program().map(JuryProgram::to_string);
        let suspects = Vec::from_iter(reference.into_iter().chain(checker)).join(" or ");
        return Err(judge_error!(
            "{suspects} is not deterministic: one output was first rejected, then accepted"
        ));
    }
    Ok(true)
}
