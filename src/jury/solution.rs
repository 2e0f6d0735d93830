//! Running the solution under test, and the verdicts that need no checker.

use super::call::{Call, Captured, Ended};
use super::fork_server::WarmRun;
use super::layout_schedule::LayoutSchedule;
use super::runner::Runner;
use super::test_case::TestCase;
use crate::common::data::Data;
use crate::common::error::{Error, Result};
use crate::common::named_files::NamedFiles;
use crate::common::units::{Size, Time};
use crate::common::verdict::{Ruling, Verdict};
use crate::problem::{Limits, Problem};
use crate::sandbox::{Finished, InheritedLimits, Role, RunLimits, Sandbox, Stop};
use crate::toolchain::{Builds, Owner, Program, Source, Toolchain, Variant};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

const UNSET_VARIABLE_HINT: &str = "hint: if it passes without --sanitize, it reads a local variable \
     or array before setting it; here those begin as bytes of 0xFE";

#[derive(Clone)]
pub struct Solution {
    builds: Arc<Builds>,
    variant: Variant,
    pub limits: Limits,
    pub(super) files: NamedFiles,
    /// Whether standard error counts toward the limit on output.
    counts_stderr: bool,
    /// Whether a run that only slept for too long gets a second chance.
    pub forgives_one_stall: bool,
    /// Whether warm starts go on however often it fails, and no plain build is ever needed.
    pub is_expected_to_fail: bool,
    pub args: Vec<String>,
    runner: Runner,
    /// Shared by its clones.
    layouts: Arc<LayoutSchedule>,
}

/// One run of a solution.
pub struct Run {
    pub program: Arc<Program>,
    pub ended: Ended,
    pub output: Data,
    /// The verdict, if the run earned one before its output is looked at.
    pub fault: Option<Ruling>,
    /// What was said, in an interactive problem.
    pub transcript: Option<String>,
}

impl Solution {
    /// A solution to `problem`. The inner error is the compiler's message.
    pub fn of(
        problem: &Problem,
        toolchain: &'static Toolchain,
        source: &Source,
        variant: Variant,
    ) -> Result<Result<Solution, String>> {
        let built = Solution::build(toolchain, source, variant, problem.limits_for(source))?;
        Ok(built.map(|solution| Solution {
            files: problem.files.clone(),
            counts_stderr: problem.limits.counts_stderr,
            ..solution
        }))
    }

    /// The inner error is the compiler's message.
    pub fn build(
        toolchain: &'static Toolchain,
        source: &Source,
        variant: Variant,
        limits: Limits,
    ) -> Result<Result<Solution, String>> {
        let builds = Arc::new(Builds::new(toolchain, source.clone(), Owner::Contestant));
        let solution = |_| Solution {
            builds: builds.clone(),
            variant,
            limits,
            files: NamedFiles::NONE,
            counts_stderr: false,
            forgives_one_stall: true,
            is_expected_to_fail: false,
            args: Vec::new(),
            layouts: Arc::default(),
            runner: Runner::default(),
        };
        Ok(builds.get(variant)?.map(solution))
    }

    /// The same solution, started from another build, in sandboxes of its own.
    pub fn as_variant(&self, variant: Variant) -> Solution {
        Solution {
            variant,
            runner: Runner::default(),
            ..self.clone()
        }
    }

    /// Whether a start costs next to nothing: it is native code, or forked.
    pub fn starts_quickly(&self) -> bool {
        let source = self.source();
        source.language.warm_start().is_some_and(|warm| warm.forks)
            && !source.is_sanitized()
            && !self.files.has_any()
    }

    pub fn source(&self) -> &Source {
        &self.builds.source
    }

    pub fn is_sanitized(&self) -> Result<bool> {
        Ok(self.program(Variant::Plain)?.is_sanitized())
    }

    /// What the compiler said of it, if it was given flags.
    pub fn warnings(&self) -> Result<Option<String>> {
        Ok(self.program(self.variant)?.warnings())
    }

    pub(super) fn program(&self, variant: Variant) -> Result<Arc<Program>> {
        self.builds.get(variant)?.map_err(Error::Judge)
    }

    /// Runs it once or, if load could explain its fault, once more while no other solution runs.
    pub(super) fn run(&mut self, case: &TestCase) -> Result<Run> {
        self.with_rerun(|solution| solution.run_once(case), |run| run)
    }

    /// Makes an attempt and, if load could explain the fault of its run, another while no other
    /// solution runs.
    pub(super) fn with_rerun<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Solution) -> Result<T>,
        run_of: impl Fn(&T) -> &Run,
    ) -> Result<T> {
        let builds = self.builds.clone();
        let first = builds.host().among_others(|| attempt(self))?;
        let run = run_of(&first);
        let exit = &run.ended.finished.exit;
        let is_tle = run
            .fault
            .as_ref()
            .is_some_and(|fault| fault.verdict == Verdict::Tle);
        let is_doubtful = match exit.stop {
            Some(Stop::Cpu) => false,
            Some(Stop::Wall) => is_tle && self.forgives_one_stall,
            _ => is_tle || exit.was_killed_from_outside(),
        };
        // Whoever starts a solution warm runs each failure again cold, and the time of an
        // instrumented copy is no verdict.
        if !is_doubtful || run.was_warm() || is_tle && self.source().is_instrumented {
            return Ok(first);
        }
        let reason = run
            .fault
            .as_ref()
            .map_or("was killed", |fault| &fault.message);
        tracing::debug!("{} {reason}; running it again, alone", run.program.name);
        builds.host().alone(|| attempt(self))
    }

    pub(super) fn in_sandbox<R>(
        &mut self,
        folder: Option<&Path>,
        work: impl FnOnce(&mut Sandbox) -> Result<R>,
    ) -> Result<R> {
        self.runner.in_sandbox(
            &*self.program(Variant::Plain)?,
            Role::Solution,
            folder,
            work,
        )
    }

    fn run_once(&mut self, case: &TestCase) -> Result<Run> {
        let args = [&self.args[..], &case.flags.args].concat();
        let call = Call {
            args: &args,
            folder: case.flags.files.as_deref(),
            input: &case.input,
            expected: case.answer.as_ref(),
            limits: run_limits(self.limits),
            max_output: self.limits.output,
            files: &self.files,
        };
        let mut program = self.program(self.variant)?;
        // A process that stays alive keeps the arguments that it was started with.
        let may_be_warm = case.flags.args.is_empty();
        if !self.is_expected_to_fail && self.layouts.is_due(&program) {
            self.runner.renew_server();
        }
        let Captured { mut ended, output } = if self.is_expected_to_fail && may_be_warm {
            self.runner.capture_once(&program, Role::Solution, call)?
        } else if self.is_expected_to_fail {
            self.runner.capture(&program, Role::Solution, call)?
        } else if may_be_warm
            && let WarmRun::Passed(run) | WarmRun::Failed(run) =
                self.runner.run_warm(&program, Role::Solution, call)?
        {
            run
        } else {
            program = self.program(Variant::Plain)?;
            self.runner.capture(&program, Role::Solution, call)?
        };
        let finished = &mut ended.finished;
        finished.overflowed |=
            self.counts_stderr && output.len() + finished.stderr.length() > self.limits.output;
        Ok(Run {
            fault: fault_of(&ended.finished, self.limits),
            program,
            ended,
            output,
            transcript: None,
        })
    }
}

impl Run {
    pub fn was_warm(&self) -> bool {
        self.program.can_start_warm()
    }

    /// Puts a failure down to its real cause, where the sandbox or the runtime knows one.
    pub(super) fn explain(&self, mut ruling: Ruling, limits: Limits) -> Result<Ruling> {
        let Finished { exit, stderr, .. } = &self.ended.finished;
        let has_failed = !matches!(ruling.verdict, Verdict::Ac | Verdict::Je);
        if has_failed {
            self.program.require_intact()?;
        }
        let is_measured = exit.memory > limits.memory || exit.cpu > limits.time;
        if has_failed && !is_measured {
            if let Some(inherited) = InheritedLimits::get().suspects(exit, run_limits(limits)) {
                let Ruling {
                    verdict, message, ..
                } = ruling;
                let message = format!(
                    "the inherited {inherited} may be why the solution failed; lift that and \
                     judge again\n{verdict}: {message}"
                );
                return Ok(Ruling::new(Verdict::Je, message));
            }
            if ruling.points.is_none()
                && let Some(request) = self.memory_request()
            {
                let limit = Size(limits.memory);
                let message =
                    format!("asked for more memory than the limit of {limit} ({request})");
                return Ok(Ruling::new(Verdict::Mle, message));
            }
        }
        if ruling.verdict == Verdict::Re
            && let Some(diagnosis) = &self.ended.report.diagnosis
        {
            ruling.message.clone_from(diagnosis);
        }
        if ruling.verdict == Verdict::Wa && self.program.poisons_variables() {
            ruling.add_note(UNSET_VARIABLE_HINT);
        }
        if let Some(name) = self.ended.missing_output.as_ref().filter(|_| has_failed) {
            ruling.add_note(&format!("it did not write the file {name}"));
        }
        if ruling.verdict == Verdict::Re
            && let Some(hint) = self.program.hint(stderr)
        {
            ruling.add_note(&hint);
        }
        if let Some(call) = &exit.denied {
            ruling.add_note(&format!("the sandbox denied its call of {call}"));
        }
        Ok(ruling)
    }

    /// The request for memory that the kernel or the runtime refused, if there was one.
    fn memory_request(&self) -> Option<String> {
        let refused = self.ended.finished.exit.refused_allocation;
        let of_kernel = refused.map(|bytes| format!("{} at once", Size(bytes)));
        self.ended.report.out_of_memory.clone().or(of_kernel)
    }
}

pub(super) fn run_limits(limits: Limits) -> RunLimits {
    RunLimits {
        // It may run on for a while, so that a near miss can be told from a clear one.
        cpu: limits.time.mul_f64(1.25) + Duration::from_millis(20),
        wall: limits.wall(),
        memory: limits.memory,
        stack: limits.memory,
    }
}

/// The verdict that the sandbox's measurements give, if they give one.
pub(super) fn fault_of(finished: &Finished, limits: Limits) -> Option<Ruling> {
    let exit = &finished.exit;
    let time_limit = Time(limits.time);
    let cpu = Time(exit.cpu);
    let (verdict, message) = if exit.memory > limits.memory {
        let more = if exit.stop.is_some() {
            " before it was stopped"
        } else {
            ""
        };
        let limit = Size(limits.memory);
        (
            Verdict::Mle,
            format!("used {}{more}; the limit is {limit}", Size(exit.memory)),
        )
    } else if exit.stop == Some(Stop::Cpu) {
        (
            Verdict::Tle,
            format!("was stopped after {cpu} of CPU time; the limit is {time_limit}"),
        )
    } else if exit.cpu > limits.time {
        (
            Verdict::Tle,
            format!("used {cpu} of CPU time; the limit is {time_limit}"),
        )
    } else if exit.stop == Some(Stop::Wall) {
        let wall = Time(exit.wall);
        let cause = "it sleeps or waits for something";
        (
            Verdict::Tle,
            format!("had not ended after {wall}, with {cpu} of CPU time: {cause}"),
        )
    } else if finished.overflowed {
        (
            Verdict::Ole,
            format!("printed more than the limit of {}", Size(limits.output)),
        )
    } else if exit.stop == Some(Stop::Starved) {
        (
            Verdict::Je,
            format!(
                "the machine is too busy: the solution {}",
                exit.starvation()
            ),
        )
    } else {
        let what = match exit.stop {
            None if exit.succeeded() => return None,
            Some(Stop::Tasks) => "was stopped for starting too many threads".to_owned(),
            Some(Stop::Scratch) => "was stopped for filling its scratch folder".to_owned(),
            Some(Stop::Denials) => "was stopped for making denied calls again and again".to_owned(),
            _ => exit.status.to_string(),
        };
        (Verdict::Re, what)
    };
    Some(Ruling::new(verdict, message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::units::MIB;
    use crate::sandbox::{Exit, Status, Stream};

    fn verdict(
        stop: Option<Stop>,
        cpu_ms: u64,
        memory_mib: u64,
        overflowed: bool,
    ) -> Option<Verdict> {
        let limits = Limits {
            time: Duration::from_secs(1),
            memory: 32 * MIB,
            output: MIB,
        };
        let status = if stop.is_some() {
            Status::Signal(libc::SIGKILL)
        } else {
            Status::Code(0)
        };
        let cpu = Duration::from_millis(cpu_ms);
        let exit = Exit {
            stop,
            ..Exit::unsupervised(status, cpu, cpu, memory_mib * MIB)
        };
        let finished = Finished {
            exit,
            stderr: Stream::default(),
            overflowed,
        };
        fault_of(&finished, limits).map(|fault| fault.verdict)
    }

    #[test]
    fn memory_goes_before_time_and_time_before_output() {
        assert_eq!(verdict(None, 1000, 32, false), None);
        assert_eq!(verdict(Some(Stop::Cpu), 1300, 33, true), Some(Verdict::Mle));
        assert_eq!(verdict(None, 1001, 32, true), Some(Verdict::Tle));
        assert_eq!(verdict(Some(Stop::Asked), 10, 32, true), Some(Verdict::Ole));
    }

    #[test]
    fn a_starved_run_is_no_fault_of_the_solution_unless_it_had_broken_a_limit() {
        assert_eq!(
            verdict(Some(Stop::Starved), 500, 1, false),
            Some(Verdict::Je)
        );
        assert_eq!(
            verdict(Some(Stop::Starved), 1100, 1, false),
            Some(Verdict::Tle)
        );
    }
}
