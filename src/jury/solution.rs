//! Running the solution under test, and the verdicts that need no checker.

use super::runner::{Call, Runner};
use crate::common::error::Result;
use crate::common::units::{Size, Time};
use crate::common::verdict::{Ruling, Verdict};
use crate::problem::Limits;
use crate::sandbox::{self, Finished, Role, Sandbox, Status, Stop};
use crate::toolchain::Program;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

/// Runs share this, and a rerun takes it alone.
static MACHINE: RwLock<()> = RwLock::new(());

#[derive(Clone)]
pub struct Solution {
    pub program: Arc<Program>,
    pub limits: Limits,
    runner: Runner,
}

pub struct Run {
    pub finished: Finished,
    pub output: Vec<u8>,
    /// The verdict, if the run earned one before its output is looked at.
    pub fault: Option<Ruling>,
    /// What was said, in an interactive problem.
    pub transcript: Option<String>,
}

impl Solution {
    pub fn new(program: Arc<Program>, limits: Limits) -> Solution {
        Solution {
            program,
            limits,
            runner: Runner::default(),
        }
    }

    /// See [`Runner::warm_up`].
    pub fn warm_up(&mut self) {
        self.runner.warm_up();
    }

    /// Runs it once or, if load could explain its fault, once more while hardcase runs no other
    /// solution.
    pub fn run(&mut self, input: &[u8]) -> Result<Run> {
        Solution::settled(|| self.run_once(input).map(|run| (run, ()))).map(|(run, ())| run)
    }

    /// Makes a run as [`Solution::run`] does. What comes with it is passed on.
    pub(super) fn settled<T>(mut attempt: impl FnMut() -> Result<(Run, T)>) -> Result<(Run, T)> {
        let shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
        let (run, more) = attempt()?;
        drop(shared);
        let is_tle = run
            .fault
            .as_ref()
            .is_some_and(|fault| fault.verdict == Verdict::Tle);
        let exit = &run.finished.exit;
        // The kernel sends the first when the whole machine runs out of memory, and a batch system
        // the second.
        let was_killed_unasked =
            matches!(exit.status, Status::Signal(libc::SIGKILL | libc::SIGTERM))
                && exit.stop.is_none();
        if !was_killed_unasked && (!is_tle || exit.stop == Some(Stop::Cpu)) {
            return Ok((run, more));
        }
        let _alone = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
        attempt()
    }

    pub(super) fn in_sandbox<R>(
        &mut self,
        work: impl FnOnce(&mut Sandbox) -> Result<R>,
    ) -> Result<R> {
        self.runner.in_sandbox(&self.program, Role::Solution, work)
    }

    pub(super) fn run_limits(&self) -> sandbox::RunLimits {
        let Limits { time, memory, .. } = self.limits;
        // It may run on for a while, so that a near miss can be told from a clear one.
        let cpu = time.mul_f64(1.25) + Duration::from_millis(20);
        sandbox::RunLimits {
            cpu,
            wall: self.limits.wall(),
            memory,
            stack: memory,
        }
    }

    fn run_once(&mut self, input: &[u8]) -> Result<Run> {
        let call = Call {
            args: &[],
            input,
            limits: self.run_limits(),
            max_output: self.limits.output,
        };
        let (finished, output) = self.runner.capture(&self.program, Role::Solution, call)?;
        Ok(Run {
            fault: self.fault_of(&finished),
            finished,
            output,
            transcript: None,
        })
    }

    pub(super) fn fault_of(&self, finished: &Finished) -> Option<Ruling> {
        let (exit, limits) = (&finished.exit, self.limits);
        let (time, memory) = (Time(limits.time), Size(limits.memory));
        let refusal = self
            .program
            .language
            .out_of_memory
            .iter()
            .find(|words| !exit.succeeded() && finished.stderr.mentions(words));
        let (verdict, message) = if exit.memory > limits.memory {
            let more = if exit.stop.is_some() {
                " before it was stopped"
            } else {
                ""
            };
            (
                Verdict::Mle,
                format!("used {}{more}; the limit is {memory}", Size(exit.memory)),
            )
        } else if let Some(words) = refusal.filter(|_| exit.stop.is_none()) {
            (
                Verdict::Mle,
                format!("asked for more memory than the limit of {memory} ({words})"),
            )
        } else if exit.stop == Some(Stop::Cpu) {
            (
                Verdict::Tle,
                format!(
                    "was stopped after {} of CPU time; the limit is {time}",
                    Time(exit.cpu)
                ),
            )
        } else if exit.cpu > limits.time {
            (
                Verdict::Tle,
                format!("used {} of CPU time; the limit is {time}", Time(exit.cpu)),
            )
        } else if exit.stop == Some(Stop::Wall) {
            let (wall, cpu) = (Time(exit.wall), Time(exit.cpu));
            (
                Verdict::Tle,
                format!(
                    "had not ended after {wall}, with {cpu} of CPU time: it sleeps or waits for something"
                ),
            )
        } else if finished.overflowed {
            (
                Verdict::Ole,
                format!("printed more than the limit of {}", Size(limits.output)),
            )
        } else {
            let what = match exit.stop {
                None if exit.succeeded() => return None,
                Some(Stop::Tasks) => "was stopped for starting too many threads".to_owned(),
                Some(Stop::Scratch) => "was stopped for filling its scratch folder".to_owned(),
                Some(Stop::Denials) => {
                    "was stopped for making denied calls again and again".to_owned()
                }
                _ => exit.status.to_string(),
            };
            (Verdict::Re, what)
        };
        Some(Ruling::new(verdict, message))
    }
}
