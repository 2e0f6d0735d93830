//! Running the solution on one input, and checking its output.

use super::coverage::Blocks;
use super::failure::{Failure, Recurrence};
use super::plan::Plan;
use super::reference_timeout::ReferenceTimeout;
use super::remarks::Remarks;
use crate::common::data::Data;
use crate::common::error::{Error, Result};
use crate::common::verdict::{Ruling, Verdict};
use crate::common::{interrupt, parallel};
use crate::context::Context;
use crate::judge::evidence::Evidence;
use crate::jury::{
    Checker, Jury, JuryProgram, Outcome, Solution, Solver, Task, TestCase, Validator,
};
use crate::problem::{Flags, Problem};
use crate::suite::jury_trial::JuryTrial;
use crate::suite::stored_cases::StoredCase;
use crate::toolchain::{Source, Variant};
use std::cmp::Reverse;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Is called when one of the workers has nothing more to build.
pub type OnIdle<'a> = &'a (dyn Fn() + Sync);

#[derive(Clone)]
pub struct Tester {
    pub validator: Validator,
    pub flags: Arc<Flags>,
    /// If this is given its input, the stored answer counts instead of the reference's.
    pub stored: Option<StoredCase>,
    pub remarks: Remarks,
    task: Task,
    needs_answer: bool,
    cold: Programs,
    warm: Option<Programs>,
    /// Set for every clone, once warm starts have been seen to change a verdict.
    distrusts_warm: Arc<AtomicBool>,
    /// Set where an input that is too much for the reference goes without an answer.
    reference_timeout: Option<Arc<ReferenceTimeout>>,
    is_traced: bool,
}

/// One run of the solution.
pub struct Tested {
    pub case: TestCase,
    pub report: Report,
    pub failure: Option<Failure>,
}

#[derive(Clone, Copy)]
pub struct Report {
    pub cost: Cost,
    /// Whether anything looked at its output.
    pub was_checked: bool,
    /// It is the same for runs whose outputs are of the same sort.
    pub behaviour: u64,
    /// The blocks that a traced build has run, unless its standard error hid some.
    pub reached: Option<Blocks>,
}

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub cpu: Duration,
    pub memory: u64,
}

#[derive(Clone)]
struct Programs {
    solution: Solution,
    reference: Option<Solver>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Cold,
    /// Warm, where that is still allowed.
    Fast,
}

impl Programs {
    fn as_variant(&self, variant: Variant) -> Programs {
        Programs {
            solution: self.solution.as_variant(variant),
            reference: self
                .reference
                .as_ref()
                .map(|solver| solver.as_variant(variant)),
        }
    }
}

impl Tester {
    /// Builds all the programs side by side, the `others` too. The inner error is a CE.
    pub fn new(
        context: Context,
        source: &Source,
        jury: Jury,
        others: &[JuryProgram],
        plan: &Plan,
        on_idle: OnIdle,
    ) -> Result<Result<Tester, Ruling>> {
        let Context {
            problem,
            toolchain,
            jobs,
            ..
        } = context;
        let Jury {
            validator,
            solver,
            task,
            further_solvers: _,
        } = jury;
        let is_cold = plan.cold || !problem.has_one_output() || plan.only_replays();
        let variant = if is_cold {
            Variant::Plain
        } else {
            Variant::Warm
        };
        let reference = solver.map(|solver| solver.as_variant(variant));

        let mut programs: Vec<&JuryProgram> = validator.programs().chain(task.programs()).collect();
        // Only a checker program can turn out to need no reference.
        if task.programs().is_empty() {
            programs.extend(reference.as_ref().map(|solver| &solver.program));
        }
        programs.extend(others);
        let build = |(): &mut (), program: Option<&JuryProgram>| match program {
            Some(program) => program.build().map(|_| None),
            None => Solution::of(problem, toolchain, source, variant).map(Some),
        };
        let mut longest_first =
            Vec::from_iter([None].into_iter().chain(programs.into_iter().map(Some)));
        longest_first.sort_by_cached_key(|program| {
            Reverse(program.map_or_else(|| source.build_effort(), JuryProgram::build_effort))
        });
        let then_idle = longest_first.into_iter().chain(std::iter::from_fn(|| {
            on_idle();
            None
        }));
        let built = parallel::map(&mut vec![(); jobs], then_idle, build)?;
        let mut solution = match built
            .into_iter()
            .flatten()
            .next()
            .expect("the solution is among the builds")
        {
            Ok(solution) => solution,
            Err(message) => return Ok(Err(Ruling::new(Verdict::Ce, message))),
        };
        solution.forgives_one_stall = false;

        let needs_answer = task.needs_answer()?;
        let programs = Programs {
            solution,
            reference,
        };
        Ok(Ok(Tester {
            validator,
            flags: problem.flags.clone(),
            task,
            needs_answer,
            cold: programs.as_variant(Variant::Plain),
            warm: (!is_cold).then_some(programs),
            distrusts_warm: Arc::default(),
            reference_timeout: None,
            stored: None,
            remarks: Remarks::default(),
            is_traced: false,
        }))
    }

    /// The same, but it waits only so long for the reference.
    pub fn with_reference_timeout(&self, time: Duration) -> Tester {
        Tester {
            reference_timeout: Some(Arc::new(ReferenceTimeout::new(time))),
            ..self.clone()
        }
    }

    pub fn has_reference_timeout(&self) -> bool {
        self.reference_timeout.is_some()
    }

    /// The same with another build of the solution.
    pub fn with_solution(&self, solution: &Solution, is_traced: bool) -> Tester {
        let mut tester = Tester {
            is_traced,
            ..self.clone()
        };
        for programs in [&mut tester.cold].into_iter().chain(&mut tester.warm) {
            programs.solution = solution.clone();
        }
        tester
    }

    /// The same, for failures that need no output to be checked.
    pub fn without_checker(&self) -> Tester {
        let mut tester = self.clone();
        if tester.task.checker().is_some() {
            tester.task = Task::Batch(None);
            tester.needs_answer = false;
        }
        tester
    }

    pub fn all_cold(&self) -> Tester {
        Tester {
            warm: None,
            ..self.clone()
        }
    }

    pub fn starts_warm(&self) -> bool {
        self.warm.is_some() && !self.distrusts_warm.load(Relaxed)
    }

    /// A new fork server has another address layout.
    pub fn restart_warm(&mut self) {
        self.warm = Some(self.cold.as_variant(Variant::Warm));
    }

    pub fn distrust_warm_starts(&self) {
        self.distrusts_warm.store(true, Relaxed);
    }

    /// Leaves a fraction of the time limit. A TLE is then only a guess.
    pub fn cut_time_limit(&mut self) {
        for programs in [&mut self.cold].into_iter().chain(&mut self.warm) {
            let solution = &mut programs.solution;
            // A runtime that starts cold needs time for that.
            let least = if solution.starts_quickly() { 50 } else { 400 };
            let time = &mut solution.limits.time;
            *time = (*time / 20).max(Duration::from_millis(least)).min(*time);
        }
    }

    pub fn is_sanitized(&self) -> Result<bool> {
        self.cold.solution.is_sanitized()
    }

    pub fn time_limit(&self) -> Duration {
        self.cold.solution.limits.time
    }

    /// One run of another build of the solution, whose output is not checked.
    fn run_unchecked(&self, solution: &mut Solution, input: &Data) -> Result<Outcome> {
        let case = TestCase {
            input: input.clone(),
            answer: None,
            flags: self.flags.clone(),
        };
        self.without_checker().task.evaluate(solution, &case)
    }

    /// What a sanitized build reports on the input.
    pub fn diagnosis(&self, sanitized: &mut Solution, input: &Data) -> Result<Option<String>> {
        let Outcome { ruling, run } = self.run_unchecked(sanitized, input)?;
        let diagnosis = run.and_then(|run| run.ended.report.diagnosis);
        Ok(diagnosis.filter(|_| ruling.verdict == Verdict::Re))
    }

    /// Whether it can check the output for any input, and not only for the stored ones.
    pub fn checks_output(&self) -> bool {
        let lacks_answers = self.needs_answer && self.cold.reference.is_none();
        !matches!(self.task, Task::Batch(None)) && !lacks_answers
    }

    pub fn checker(&mut self) -> Option<&mut Checker> {
        self.task.checker_mut()
    }

    /// The reference, where verdicts rest on it.
    pub fn reference(&mut self) -> Option<&mut Solver> {
        self.cold.reference.as_mut().filter(|_| self.needs_answer)
    }

    /// It is a JE if the reference or the checker fails one of the `tests`.
    pub fn try_jury(&mut self, problem: &Problem, tests: &[StoredCase]) -> Result<()> {
        let Some(checker) = self.task.checker_mut() else {
            return Ok(());
        };
        let trial = JuryTrial {
            problem,
            validator: &mut self.validator,
            reference: self.cold.reference.as_mut().filter(|_| self.needs_answer),
            checker,
            doubts_checker: true,
        };
        trial.run(self.stored.iter().chain(tests))
    }

    /// A JE is an error, and ends the search.
    pub fn test(&mut self, input: &Data, start: Start) -> Result<Tested> {
        interrupt::check()?;
        let is_warm = start == Start::Fast && self.starts_warm();
        let programs = self
            .warm
            .as_mut()
            .filter(|_| is_warm)
            .unwrap_or(&mut self.cold);
        let stored = match &self.stored {
            Some(stored) if stored.case.input.equals(input)? => Some(stored),
            _ => None,
        };
        let case = match stored {
            Some(stored) => stored.case.clone(),
            None => {
                let reference = programs.reference.as_mut().filter(|_| self.needs_answer);
                let timeout = self.reference_timeout.as_deref();
                TestCase {
                    input: input.clone(),
                    answer: answer_of(reference, timeout, input, &self.remarks)?,
                    flags: self.flags.clone(),
                }
            }
        };
        let task = if self.needs_answer && case.answer.is_none() {
            &mut Task::Batch(None)
        } else {
            &mut self.task
        };
        let Outcome { ruling, run } = task.evaluate(&mut programs.solution, &case)?;
        let Some(run) = run.filter(|_| ruling.verdict != Verdict::Je) else {
            return Err(Error::Judge(ruling.message));
        };
        let exit = &run.ended.finished.exit;
        let report = Report {
            cost: Cost {
                cpu: exit.cpu,
                memory: exit.memory,
            },
            was_checked: !matches!(task, Task::Batch(None)),
            behaviour: behaviour_of(input, &run.output)?,
            reached: self
                .is_traced
                .then(|| Blocks::in_stderr(&run.ended.finished.stderr))
                .flatten(),
        };
        let mut failure = None;
        if !ruling.is_accepted() {
            let is_own_cold_fault = run.fault.is_some() && !run.was_warm();
            failure = Some(Failure {
                ruling,
                evidence: Evidence::gather(task, &case, &run)?,
                recurrence: Recurrence::Steady,
                cause: None,
                nearest_pass: None,
                is_tentative: is_warm && !is_own_cold_fault,
                test: stored.map(|stored| stored.name.clone()),
                rejected_output: run.fault.is_none().then_some(run.output),
            });
        }
        Ok(Tested {
            case,
            report,
            failure,
        })
    }

    /// Adds the reference's answer to a failure that was found without it, where there is a
    /// reference that works.
    pub fn add_answer(&mut self, input: &Data, failure: &mut Failure) {
        if failure.evidence.answer.is_none() {
            let timeout = self.reference_timeout.as_deref();
            let answer = answer_of(
                self.cold.reference.as_mut(),
                timeout,
                input,
                &Remarks::default(),
            )
            .ok()
            .flatten();
            failure.evidence.answer = answer.and_then(|answer| Evidence::excerpt(&answer).ok());
        }
    }
}

/// The rough sizes of the input and the output, and the output's first word or the size of its first number.
fn behaviour_of(input: &Data, output: &Data) -> Result<u64> {
    let start = output.prefix(24)?;
    let word = start
        .split(u8::is_ascii_whitespace)
        .next()
        .unwrap_or_default();
    let is_long_number = word.len() > 1 && word.last().is_some_and(u8::is_ascii_digit);
    let first = if is_long_number {
        (word.len(), &word[..usize::from(word[0] == b'-')])
    } else {
        (0, &word[..word.len().min(1)])
    };
    let scale = |data: &Data| (data.len() + 1).ilog2();
    Ok(BuildHasherDefault::<DefaultHasher>::default().hash_one((
        scale(input) / 2,
        scale(output),
        first,
    )))
}

fn answer_of(
    reference: Option<&mut Solver>,
    timeout: Option<&ReferenceTimeout>,
    input: &Data,
    remarks: &Remarks,
) -> Result<Option<Data>> {
    match (reference, timeout) {
        (Some(reference), Some(timeout)) => timeout.answer(reference, input, remarks),
        (Some(reference), None) => reference.answer(input).map(Some),
        (None, _) => Ok(None),
    }
}
