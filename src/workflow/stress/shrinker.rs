//! The smallest failure so far, and the budget for finding a smaller one.

use super::tester::{Failure, Tester};
use super::{shrink_choices, shrink_text};
use crate::common::error::{Error, Result};
use crate::common::interrupt;
use crate::common::key::Key;
use crate::jury::{Case, Generator};
use crate::workflow::{Progress, seeds};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// How many further seeds a plain generator is asked for.
const FURTHER_SEEDS: u64 = 2000;

pub struct Shrinker<'a> {
    tester: &'a mut Tester,
    pub best: Failure,
    deadline: Instant,
    /// Inputs that do not fail in the same way.
    useless: HashSet<Key>,
    progress: &'a dyn Progress,
}

/// Why a search for a smaller failure stops before its end.
pub enum Halt {
    OutOfTime,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

pub type Step<T> = Result<T, Halt>;

impl<'a> Shrinker<'a> {
    pub fn new(
        tester: &'a mut Tester,
        best: Failure,
        budget: Duration,
        progress: &'a dyn Progress,
    ) -> Shrinker<'a> {
        Shrinker {
            tester,
            best,
            deadline: Instant::now() + budget,
            useless: HashSet::new(),
            progress,
        }
    }

    /// Shrinks the failure of `case`. A plain generator goes on from case `next` of the run `seed`.
    pub fn run(
        &mut self,
        generator: &mut Generator,
        case: Case,
        seed: u64,
        next: u64,
    ) -> Result<()> {
        let shrunk = match generator.is_kit()? {
            true => shrink_choices::shrink(self, generator, case.ranks),
            false => self
                .try_further_seeds(generator, seed, next)
                .and_then(|()| match self.tester.jury.validator.is_absent() {
                    true => Ok(()),
                    false => shrink_text::shrink(self),
                }),
        };
        if let Err(Halt::Failed(Error::Interrupted)) = shrunk {
            return Err(Error::Interrupted);
        }
        self.tester.add_answer(&mut self.best);
        Ok(())
    }

    fn try_further_seeds(&mut self, generator: &mut Generator, seed: u64, next: u64) -> Step<()> {
        let share = self.share(if self.tester.jury.validator.is_absent() {
            2
        } else {
            4
        });
        for index in (next..next + FURTHER_SEEDS).take_while(|_| Instant::now() < share) {
            let input = forgiving(generator.seeded(seeds::of_case(seed, index)))?;
            if let Some(input) = input
                .filter(|input| (input.len(), input) < (self.best.input.len(), &self.best.input))
            {
                self.adopts(&input)?;
            }
        }
        Ok(())
    }

    /// The moment at which one `parts`th of the time that is left will have passed.
    pub fn share(&self, parts: u32) -> Instant {
        Instant::now() + self.deadline.saturating_duration_since(Instant::now()) / parts
    }

    pub fn check_time(&self) -> Step<()> {
        interrupt::check()?;
        if Instant::now() < self.deadline {
            Ok(())
        } else {
            Err(Halt::OutOfTime)
        }
    }

    /// Makes `input` the best if it is valid and fails with the same verdict.
    pub fn adopts(&mut self, input: &[u8]) -> Step<bool> {
        self.check_time()?;
        if input == self.best.input {
            return Ok(true);
        }
        let key = Key::of_bytes(input);
        if self.useless.contains(&key) {
            return Ok(false);
        }
        self.progress.step();
        let is_valid = forgiving(self.tester.jury.validator.objection(input))?
            .is_some_and(|objection| objection.is_none());
        let failure = if is_valid {
            forgiving(self.tester.test(input))?.flatten()
        } else {
            None
        };
        match failure.filter(|failure| failure.ruling.verdict == self.best.ruling.verdict) {
            Some(failure) => self.best = failure,
            None => drop(self.useless.insert(key)),
        }
        Ok(self.best.input == input)
    }
}

/// A jury program that fails on a candidate costs that candidate, and not the counterexample in
/// hand.
pub fn forgiving<T>(result: Result<T>) -> Step<Option<T>> {
    match result {
        Err(Error::Judge(_) | Error::Usage(_)) => Ok(None),
        result => Ok(Some(result?)),
    }
}

/// `most`, then half of it, and so on down to 1.
pub fn halves(most: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(most), |size| Some(size / 2)).take_while(|&size| size > 0)
}

/// Lowers a number as far as `adopts` allows: to the smallest values first, then by bisection, then
/// by small steps.
pub fn lower(mut value: u64, mut adopts: impl FnMut(u64) -> Step<bool>) -> Step<()> {
    for small in 0..value.min(3) {
        if adopts(small)? {
            return Ok(());
        }
    }
    let mut passing = 2;
    while passing + 1 < value {
        let middle = passing + (value - passing) / 2;
        // Ranks alternate in sign, so the neighbour is tried too before half of the range is given
        // up.
        if adopts(middle)? {
            value = middle;
        } else if middle - 1 > passing && adopts(middle - 1)? {
            value = middle - 1;
        } else {
            passing = middle;
        }
    }
    if value > 4 {
        adopts(value - 2).map(drop)
    } else {
        Ok(())
    }
}
