//! Trying the solution on one input, and trying again when it fails.

use super::failure::{Failure, Recurrence};
use super::patience::Patience;
use super::plan::{Inputs, Plan};
use crate::common::data::Data;
use crate::common::error::{Error, Result, judge_error};
use crate::common::verdict::{Ruling, Verdict};
use crate::common::{interrupt, parallel};
use crate::jury::{Jury, JuryProgram, Outcome, Solution, Solver, Task, TestCase, Validator};
use crate::problem::Flags;
use crate::toolchain::{Source, Variant};
use crate::workflow::context::Context;
use crate::workflow::evidence::Evidence;
use std::cmp::Reverse;
use std::sync::Arc;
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

#[derive(Clone)]
pub struct Tester {
    pub validator: Validator,
    pub flags: Arc<Flags>,
    task: Task,
    needs_answer: bool,
    cold: Programs,
    /// `None` with `--cold`, and once warm starts have been seen to change a verdict.
    warm: Option<Programs>,
    /// Set where an input that is too much for the reference goes without an answer.
    patience: Option<Arc<Patience>>,
    /// Whether that was so for the last input.
    pub was_unchecked: bool,
    /// Whether a warm failure stands without a cold run.
    is_hurried: bool,
    /// What the solution used in its last run.
    pub cost: Cost,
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
enum Start {
    Cold,
    /// Warm, where that is still allowed.
    Fast,
}

struct Attempt {
    case: TestCase,
    outcome: Outcome,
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
            mut task,
        } = jury;
        let is_cold = plan.cold
            || !problem.has_one_output()
            || matches!(
                plan.inputs,
                Inputs::File {
                    is_shrunk: false,
                    ..
                }
            );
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
        let built = parallel::map(&mut vec![(); jobs], longest_first.into_iter(), build)?;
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
        if needs_answer && reference.is_none() {
            task = Task::Batch(None);
        }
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
            patience: None,
            was_unchecked: false,
            is_hurried: false,
            cost: Cost::default(),
        }))
    }

    /// The same, but it waits only so long for the reference.
    pub fn with_patience(&self, time: Duration) -> Tester {
        Tester {
            patience: Some(Arc::new(Patience::new(time))),
            ..self.clone()
        }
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

    /// The same, but a warm failure stands.
    pub fn unconfirmed(&self) -> Tester {
        Tester {
            is_hurried: true,
            ..self.clone()
        }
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

    pub fn source(&self) -> &Source {
        self.cold.solution.source()
    }

    pub fn is_sanitized(&self) -> Result<bool> {
        self.cold.solution.is_sanitized()
    }

    pub fn time_limit(&self) -> Duration {
        self.cold.solution.limits.time
    }

    /// One run of another build of the solution, whose output is not checked.
    pub fn run_unchecked(&self, solution: &mut Solution, input: &Data) -> Result<Outcome> {
        let case = TestCase {
            input: input.clone(),
            answer: None,
            flags: self.flags.clone(),
        };
        self.without_checker().task.evaluate(solution, &case)
    }

    pub fn checks_output(&self) -> bool {
        !matches!(self.task, Task::Batch(None))
    }

    /// Any failure that is seen, unless warm starting itself causes it.
    pub fn test(&mut self, input: &Data) -> Result<Option<Failure>> {
        let first = self.attempt(input, Start::Fast)?;
        if self.is_final(&first) {
            return self.failure_of(first);
        }
        let cold = self.attempt(input, Start::Cold)?;
        if !cold.outcome.ruling.is_accepted() {
            return self.failure_of(cold);
        }
        let flaky = |failure| Failure {
            recurrence: Recurrence::Unconfirmed,
            ..failure
        };
        for _ in BLAMING_WARM_STARTS.rounds() {
            // A new server has another address layout.
            self.warm = Some(self.cold.as_variant(Variant::Warm));
            if self
                .attempt(input, Start::Fast)?
                .outcome
                .ruling
                .is_accepted()
            {
                return Ok(self.failure_of(first)?.map(flaky));
            }
            let cold = self.attempt(input, Start::Cold)?;
            if !cold.outcome.ruling.is_accepted() {
                return Ok(self.failure_of(cold)?.map(flaky));
            }
        }
        let verdict = first.outcome.ruling.verdict;
        tracing::debug!(
            "an input gets {verdict} with every warm start and no cold one; going on cold"
        );
        self.warm = None;
        Ok(None)
    }

    /// The failure of one attempt, if a cold start has it too.
    pub fn test_for_steady_failure(&mut self, input: &Data) -> Result<Option<Failure>> {
        let mut attempt = self.attempt(input, Start::Fast)?;
        if !self.is_final(&attempt) && !self.is_hurried {
            attempt = self.attempt(input, Start::Cold)?;
        }
        self.failure_of(attempt)
    }

    /// The first failure in up to `tries` attempts.
    pub fn test_for_flaky_failure(
        &mut self,
        input: &Data,
        tries: u32,
        deadline: Instant,
    ) -> Result<Option<Failure>> {
        for _ in (0..tries).take_while(|_| Instant::now() < deadline) {
            let attempt = self.attempt(input, Start::Fast)?;
            if let Some(failure) = self.failure_of(attempt)? {
                return Ok(Some(Failure {
                    recurrence: Recurrence::Flaky,
                    ..failure
                }));
            }
        }
        Ok(None)
    }

    /// Runs a failure's input again to settle its recurrence. Returns the number of runs that the
    /// failure took to come back.
    pub fn retry(&mut self, failure: &mut Failure) -> Result<u32> {
        if failure.recurrence == Recurrence::Steady {
            for round in SEEKING_A_PASS.rounds() {
                if self.passes_again(failure, Start::Cold)? {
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
                if !self.passes_again(failure, Start::Fast)? {
                    tracing::debug!("the failure came back in retry {round}");
                    failure.recurrence = Recurrence::Flaky;
                    return Ok(round);
                }
            }
        }
        Ok(1)
    }

    /// It is a JE if the answer, and not the output, is what has changed.
    fn passes_again(&mut self, failure: &Failure, start: Start) -> Result<bool> {
        let Attempt { case, outcome } = self.attempt(&failure.input, start)?;
        if !outcome.ruling.is_accepted() {
            return Ok(false);
        }
        if self.was_unchecked && failure.ruling.verdict == Verdict::Wa {
            return Ok(false);
        }
        if let (Some(output), Some(checker)) = (&failure.rejected_output, self.task.checker_mut())
            && checker.check(&case, output)?.is_accepted()
        {
            let checker = checker.program().map(JuryProgram::to_string);
            let reference = self
                .cold
                .reference
                .as_ref()
                .map(|solver| solver.program.to_string());
            let suspects: Vec<String> = reference.into_iter().chain(checker).collect();
            let suspects = suspects.join(" or ");
            return Err(judge_error!(
                "{suspects} is not deterministic: one output was first rejected, then accepted"
            ));
        }
        Ok(true)
    }

    fn attempt(&mut self, input: &Data, start: Start) -> Result<Attempt> {
        interrupt::check()?;
        let programs = match (start, &mut self.warm) {
            (Start::Fast, Some(warm)) => warm,
            _ => &mut self.cold,
        };
        let reference = programs.reference.as_mut().filter(|_| self.needs_answer);
        let is_answer_due = reference.is_some();
        let answer = match (reference, &self.patience) {
            (Some(reference), Some(patience)) => patience.answer(reference, input)?,
            (Some(reference), None) => Some(reference.answer(input)?),
            (None, _) => None,
        };
        self.was_unchecked = is_answer_due && answer.is_none();
        let task = if self.was_unchecked {
            &mut Task::Batch(None)
        } else {
            &mut self.task
        };
        let case = TestCase {
            input: input.clone(),
            answer,
            flags: self.flags.clone(),
        };
        let outcome = task.evaluate(&mut programs.solution, &case)?;
        if let Some(run) = &outcome.run {
            let exit = &run.ended.finished.exit;
            self.cost = Cost {
                cpu: exit.cpu,
                memory: exit.memory,
            };
        }
        Ok(Attempt { case, outcome })
    }

    /// Whether a fast attempt passed, or failed in a way that no warm start had a part in.
    fn is_final(&self, attempt: &Attempt) -> bool {
        let Outcome { ruling, run } = &attempt.outcome;
        let is_own_cold_fault = run
            .as_ref()
            .is_some_and(|run| run.fault.is_some() && !run.was_warm());
        ruling.is_accepted() || self.warm.is_none() || is_own_cold_fault
    }

    /// A JE ends the search.
    fn failure_of(&self, Attempt { case, outcome }: Attempt) -> Result<Option<Failure>> {
        let Outcome { ruling, run } = outcome;
        match (ruling.verdict, run) {
            (Verdict::Ac, _) => Ok(None),
            (Verdict::Je, _) | (_, None) => Err(Error::Judge(ruling.message)),
            (_, Some(run)) => Ok(Some(Failure {
                ruling,
                evidence: Evidence::gather(&self.task, &case, &run)?,
                input: case.input,
                recurrence: Recurrence::Steady,
                rejected_output: run.fault.is_none().then_some(run.output),
            })),
        }
    }

    /// Adds the reference's answer to a failure that was found without it, where there is a
    /// reference that works.
    pub fn add_answer(&mut self, failure: &mut Failure) {
        if failure.evidence.answer.is_none()
            && let Some(reference) = &mut self.cold.reference
        {
            let answer = match &self.patience {
                Some(patience) => patience.answer(reference, &failure.input).ok().flatten(),
                None => reference.answer(&failure.input).ok(),
            };
            failure.evidence.answer = answer.and_then(|answer| Evidence::excerpt(&answer).ok());
        }
    }
}
