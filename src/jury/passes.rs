//! Running a solution several times on one test. Each run starts afresh, and is given only the
//! input that the jury made of the run before.

use super::feedback::{NEXT_INPUT, Relay};
use super::solution::{Run, Solution};

use super::test_case::TestCase;
use crate::common::error::Result;
use crate::common::verdict::{Ruling, Verdict};
use std::time::Duration;

/// What judges one pass.
pub trait Pass {
    fn run(&mut self, solution: &mut Solution, case: &TestCase) -> Result<(Run, Ruling)>;

    /// Where its program keeps what it hands on, once it is told that there are several passes.
    fn relay(&mut self) -> Option<&mut Option<Relay>>;
}

#[derive(Clone)]
pub struct Passes<T> {
    /// It hands on the next input.
    pub first: T,
    /// What judges the second pass, which is then the last. Without it, `first` judges all.
    pub last: Option<T>,
    pub most: u32,
}

impl<T: Pass> Passes<T> {
    /// The run is the last, with the most time and memory that any took.
    pub fn judge(&mut self, solution: &mut Solution, case: &TestCase) -> Result<(Run, Ruling)> {
        if let Some(relay) = self.first.relay() {
            *relay = Some(Relay::default());
        }
        let mut case = case.clone();
        let mut cpu = Duration::ZERO;
        let mut memory = 0;
        let mut pass = 1;
        loop {
            let task = self
                .last
                .as_mut()
                .filter(|_| pass > 1)
                .unwrap_or(&mut self.first);
            let (mut run, mut ruling) = task.run(solution, &case)?;
            let exit = &mut run.ended.finished.exit;
            cpu = cpu.max(exit.cpu);
            memory = memory.max(exit.memory);
            exit.cpu = cpu;
            exit.memory = memory;
            let next = task.relay().and_then(|relay| relay.as_mut()?.advance());
            if let Some(input) =
                next.filter(|_| run.fault.is_none() && ruling.verdict != Verdict::Je)
            {
                let what = if !ruling.is_accepted() {
                    format!("wrote {NEXT_INPUT} for an output that it rejects")
                } else if pass == self.most {
                    format!("asks for more than the limit of {pass} passes")
                } else {
                    case.input = input;
                    pass += 1;
                    continue;
                };
                ruling = Ruling::new(Verdict::Je, format!("the output validator {what}"));
            }
            if !ruling.is_accepted() {
                ruling.message.insert_str(0, &format!("in pass {pass}: "));
            }
            return Ok((run, ruling));
        }
    }

    pub fn tasks(&self) -> impl Iterator<Item = &T> {
        [&self.first].into_iter().chain(&self.last)
    }
}
