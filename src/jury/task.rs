//! What a solution has to do with a test: the one place where a run becomes a verdict.

use super::checker::Checker;
use super::feedback::Relay;
use super::interactor::Interactor;
use super::passes::{Pass, Passes};
use super::program::JuryProgram;
use super::solution::{Run, Solution};
use super::test_case::TestCase;
use crate::common::error::{CatchFault, Result};
use crate::common::key::Key;
use crate::common::units::{Size, Time};
use crate::common::verdict::Ruling;
use crate::toolchain::Variant;

#[derive(Clone)]
pub enum Task {
    /// Read the input and print an output. With no checker, any output is right.
    Batch(Option<Checker>),
    /// Talk with an interactor.
    Interactive(Box<Interactor>),
    /// Do one of those several times over.
    Passes(Box<Passes<Task>>),
}

pub struct Outcome {
    /// JE if the jury or the machine failed.
    pub ruling: Ruling,
    /// `None` if the solution could not even be run.
    pub run: Option<Run>,
}

impl Task {
    /// An error ends the whole command. What concerns only this test is in the outcome.
    pub fn evaluate(&mut self, solution: &mut Solution, case: &TestCase) -> Result<Outcome> {
        let (run, ruling) = match self.run(solution, case).catch_fault()? {
            Ok(ruled) => ruled,
            Err(fault) => {
                return Ok(Outcome {
                    ruling: fault.into(),
                    run: None,
                });
            }
        };
        let ruling = run
            .explain(ruling, solution.limits)
            .catch_fault()?
            .unwrap_or_else(Ruling::from);
        let exit = &run.ended.finished.exit;
        tracing::debug!(
            "{} {} after {} and {}: {}",
            run.program.name,
            exit.status,
            Time(exit.cpu),
            Size(exit.memory),
            ruling.verdict
        );
        Ok(Outcome {
            ruling,
            run: Some(run),
        })
    }

    /// The checker of a solution's output. Only a batch task has one such output.
    pub fn checker(&self) -> Option<&Checker> {
        match self {
            Task::Batch(checker) => checker.as_ref(),
            Task::Interactive(_) | Task::Passes(_) => None,
        }
    }

    pub fn checker_mut(&mut self) -> Option<&mut Checker> {
        match self {
            Task::Batch(checker) => checker.as_mut(),
            Task::Interactive(_) | Task::Passes(_) => None,
        }
    }

    pub fn programs(&self) -> Vec<&JuryProgram> {
        match self {
            Task::Batch(checker) => checker.iter().flat_map(Checker::programs).collect(),
            Task::Passes(passes) => passes.tasks().flat_map(Task::programs).collect(),
            Task::Interactive(interactor) => interactor.programs().collect(),
        }
    }

    /// Starts its checker from another build.
    pub fn set_variant(&mut self, variant: Variant) {
        if let Some(checker) = self.checker_mut() {
            checker.set_variant(variant);
        }
    }

    pub fn needs_answer(&self) -> Result<bool> {
        self.checker().map_or(Ok(false), Checker::needs_answer)
    }

    /// It changes whenever a ruling could.
    pub fn key(&self) -> Result<Key> {
        match self {
            Task::Batch(checker) => Ok(Key::of(&checker.as_ref().map(Checker::key).transpose()?)),
            Task::Interactive(interactor) => interactor.key(),
            Task::Passes(passes) => {
                let keys: Result<Vec<Key>> = passes.tasks().map(Task::key).collect();
                Ok(Key::of(&(keys?, passes.most)))
            }
        }
    }
}

impl Pass for Task {
    fn run(&mut self, solution: &mut Solution, case: &TestCase) -> Result<(Run, Ruling)> {
        let checker = match self {
            Task::Interactive(interactor) => return interactor.judge(solution, case),
            Task::Passes(passes) => return passes.judge(solution, case),
            Task::Batch(checker) => checker,
        };
        let run = solution.run(case)?;
        let ruling = match (&run.fault, checker) {
            (Some(fault), _) => fault.clone(),
            (None, Some(checker)) => checker.check(case, &run.output)?,
            (None, None) => Ruling::ACCEPTED,
        };
        Ok((run, ruling))
    }

    fn relay(&mut self) -> Option<&mut Option<Relay>> {
        match self {
            Task::Batch(checker) => checker.as_mut()?.relay(),
            Task::Interactive(interactor) => Some(&mut interactor.relay),
            Task::Passes(_) => None,
        }
    }
}
