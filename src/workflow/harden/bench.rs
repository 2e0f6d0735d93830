//! One worker's programs: it answers inputs, and runs accepted and wrong programs on them.

use super::hardening::Counterexample;
use super::pool::{Probe, Text};
use super::suspect::{Suspect, is_failure};
use crate::common::data::Data;
use crate::common::error::{CatchFault, Result};
use crate::common::parallel::lock;
use crate::common::verdict::{Ruling, Verdict};
use crate::jury::{Jury, Outcome, Solution, TestCase};
use crate::toolchain::{Source, Variant};
use crate::workflow::context::Context;
use crate::workflow::evidence::Evidence;
use crate::workflow::stress;
use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

/// A mutant that takes this many times as long as its original is probably in an endless loop.
const SLOWDOWN: u32 = 10;

#[derive(Clone)]
pub struct Bench<'a> {
    pub context: Context<'a>,
    pub jury: Jury,
    pub wants_answers: bool,
    /// The accepted solutions, with their names.
    pub originals: Vec<(String, Solution)>,
    /// The builds that mutants share.
    pub switched: Vec<Solution>,
    pub notes: Arc<Notes>,
}

/// What the workers come across on their way.
#[derive(Default)]
pub struct Notes {
    /// The smallest input on which each right program failed.
    disagreements: Mutex<BTreeMap<String, Counterexample>>,
    warned: Mutex<HashSet<&'static str>>,
    /// The first way in which a generator failed.
    pub generator_fault: OnceLock<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// From a shared build or a warm start, and stopped once it is far slower than its original.
    Hurried,
    /// As a judge would run it.
    Real,
}

/// A suspect, ready to be run.
pub struct Runner {
    /// `None` for one in a shared build.
    own: Option<Solution>,
    pace: Pace,
}

impl Notes {
    pub fn disagreements(&self) -> Vec<(String, Counterexample)> {
        lock(&self.disagreements).clone().into_iter().collect()
    }
}

/// A program for many runs. Native code starts as quickly cold. The inner error is the compiler's.
pub fn build_quick(context: Context, source: &Source) -> Result<Result<Solution, String>> {
    let is_warm = source.has_slow_start() && context.problem.has_one_output();
    let variant = if is_warm {
        Variant::Warm
    } else {
        Variant::Plain
    };
    let mut built = Solution::of(context.problem, context.toolchain, source, variant)?;
    if let Ok(solution) = &mut built {
        solution.is_expected_to_fail = true;
        solution.forgives_one_stall = false;
    }
    Ok(built)
}

pub fn cpu_of(outcome: &Outcome) -> Duration {
    outcome
        .run
        .as_ref()
        .map_or(Duration::ZERO, |run| run.ended.finished.exit.cpu)
}

impl<'a> Bench<'a> {
    /// Only the first warning of each `topic` is shown.
    pub fn warn_once(&self, topic: &'static str, message: &str) {
        if lock(&self.notes.warned).insert(topic) {
            self.context.progress.note(message);
        }
    }

    pub fn note_generator_fault(&self, cause: String) {
        self.warn_once("generator", &cause);
        self.notes.generator_fault.get_or_init(|| cause);
    }

    /// For a generator's input that did not become a probe.
    pub fn note_if_invalid(&mut self, input: &Data) -> Result<()> {
        if self.notes.generator_fault.get().is_some() {
            return Ok(());
        }
        let flags = &self.context.problem.flags;
        let cause = match self.jury.validator.objection(input, flags).catch_fault()? {
            Ok(None) => return Ok(()),
            Ok(Some(objection)) => objection,
            Err(fault) => fault.0,
        };
        let path = stress::keep(&self.context.toolchain.cache, input)?;
        self.note_generator_fault(format!(
            "the validator does not accept the generator's input in {}: {cause}",
            path.display()
        ));
        Ok(())
    }

    /// Saves the input.
    pub fn counterexample(&self, input: &Data, ruling: Ruling) -> Result<Counterexample> {
        Ok(Counterexample {
            ruling,
            excerpt: Evidence::excerpt(input)?,
            size: input.len(),
            path: stress::keep(&self.context.toolchain.cache, input)?,
        })
    }

    pub fn note_disagreement(&self, program: &str, input: &Data, ruling: Ruling) -> Result<()> {
        let mut all = lock(&self.notes.disagreements);
        if all
            .get(program)
            .is_none_or(|known| input.len() < known.size)
        {
            all.insert(program.to_owned(), self.counterexample(input, ruling)?);
        }
        Ok(())
    }

    /// `None` if the input is not valid, or the reference gives no answer.
    pub fn answered(&mut self, input: &Data) -> Result<Option<TestCase>> {
        let problem = self.context.problem;
        if !self
            .jury
            .validator
            .accepts(input, &problem.flags)
            .catch_fault()?
            .unwrap_or(false)
        {
            return Ok(None);
        }
        let mut case = TestCase {
            input: input.clone(),
            answer: None,
            flags: problem.flags.clone(),
        };
        let Some(reference) = self.jury.solver.as_mut().filter(|_| self.wants_answers) else {
            return Ok(Some(case));
        };
        let name = reference.program.to_string();
        let limits = self
            .originals
            .iter()
            .map(|(_, solution)| solution.limits.time);
        let time = 2 * limits.max().unwrap_or(problem.limits.base.time);
        match reference.answer_within(input, time).catch_fault()? {
            Ok(None) => self.warn_once(
                "slow reference",
                &format!("{name} is too slow for some inputs, which are left out"),
            ),
            Ok(answer) => case.answer = answer,
            Err(fault) => {
                self.note_disagreement(&name, input, Ruling::new(Verdict::Re, fault.0))?
            }
        }
        Ok(case.answer.is_some().then_some(case))
    }

    /// `None` if the input could not be a test.
    pub fn probe(&mut self, input: &Data) -> Result<Option<Probe<'a>>> {
        let Some(case) = self.answered(input)? else {
            return Ok(None);
        };
        let mut times = Vec::new();
        for index in 0..self.originals.len() {
            let outcome = self.run_original(index, &case)?;
            times.push(cpu_of(&outcome));
            if !outcome.ruling.is_accepted() {
                self.note_disagreement(&self.originals[index].0, input, outcome.ruling)?;
                return Ok(None);
            }
        }
        Ok(Some(Probe {
            text: Text::Made(case),
            size: input.len(),
            times,
            recipe: None,
        }))
    }

    /// A failure is confirmed cold.
    pub fn run_original(&mut self, index: usize, case: &TestCase) -> Result<Outcome> {
        let solution = &mut self.originals[index].1;
        let outcome = self.jury.task.evaluate(solution, case)?;
        if outcome.ruling.is_accepted() || !solution.source().has_slow_start() {
            return Ok(outcome);
        }
        self.jury
            .task
            .evaluate(&mut solution.as_variant(Variant::Plain), case)
    }

    /// `None` if the suspect does not build.
    pub fn runner(&self, suspect: &Suspect, pace: Pace) -> Result<Option<Runner>> {
        let Context {
            problem, toolchain, ..
        } = self.context;
        let built = match pace {
            Pace::Hurried if suspect.shares_a_build() => {
                return Ok(Some(Runner { own: None, pace }));
            }
            Pace::Hurried => build_quick(self.context, &suspect.own_source())?,
            Pace::Real => Solution::of(problem, toolchain, &suspect.own_source(), Variant::Plain)?,
        };
        Ok(built.ok().map(|own| Runner {
            own: Some(own),
            pace,
        }))
    }

    pub fn run(&mut self, suspect: &Suspect, runner: &mut Runner, probe: &Probe) -> Result<Ruling> {
        let case = probe.load(&self.context.toolchain.cache)?;
        let switch = suspect.mutant.as_ref().and_then(|mutant| mutant.switch);
        let solution = runner.own.as_mut().unwrap_or_else(|| {
            let (build, number) = switch.expect("a runner with no build of its own shares one");
            self.switched[build].args = vec![number.to_string()];
            &mut self.switched[build]
        });
        if let (Pace::Hurried, Some(mutant)) = (runner.pace, &suspect.mutant) {
            let real = self.originals[mutant.original].1.limits.time;
            solution.limits.time =
                real.min(SLOWDOWN * probe.times[mutant.original] + start_up_time(solution));
        }
        let ruling = self.jury.task.evaluate(solution, &case)?.ruling;
        if ruling.verdict == Verdict::Je {
            let cause = &ruling.message;
            self.warn_once(
                "jury",
                &format!("the jury fails on a wrong program; `verify` says more\n{cause}"),
            );
        }
        Ok(ruling)
    }

    /// The failure, if there is one.
    pub fn failure(
        &mut self,
        suspect: &Suspect,
        runner: &mut Runner,
        probe: &Probe,
    ) -> Result<Option<Ruling>> {
        Ok(Some(self.run(suspect, runner, probe)?).filter(|ruling| is_failure(ruling.verdict)))
    }
}

/// Enough for any start, and for a warm run to count as far from its limit.
fn start_up_time(solution: &Solution) -> Duration {
    Duration::from_millis(
        match (
            solution.source().has_slow_start(),
            solution.starts_quickly(),
        ) {
            (false, _) => 40,
            (true, true) => 150,
            (true, false) => 800,
        },
    )
}
