//! The smallest input so far, and the budget for finding a smaller one.

use crate::common::data::Data;
use crate::common::error::{CatchFault, Error, Result};
use crate::common::interrupt;
use crate::common::key::Key;
use crate::jury::ChoiceSource;
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// Whether an input is still of interest: valid, and failing in the same way.
pub type Predicate<'a> = &'a mut dyn FnMut(&Data) -> Result<bool>;

pub struct Shrinker<'a> {
    predicate: Predicate<'a>,
    /// It satisfies the predicate.
    pub best: Data,
    deadline: Instant,
    /// Inputs that do not.
    rejected: HashSet<Key>,
}

/// Why shrinking stops before its end.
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
    pub fn new(predicate: Predicate<'a>, best: Data, deadline: Instant) -> Shrinker<'a> {
        Shrinker {
            predicate,
            best,
            deadline,
            rejected: HashSet::new(),
        }
    }

    /// Draws an input from each seed, for up to one `parts`th of the time, and keeps the shortest.
    pub fn try_seeds(
        &mut self,
        source: &mut dyn ChoiceSource,
        seeds: impl Iterator<Item = u64>,
        parts: u32,
    ) -> Step<()> {
        let deadline = self.share(parts);
        for seed in seeds.take_while(|_| Instant::now() < deadline) {
            let Some(input) = forgiving(source.draw(seed.into()))? else {
                continue;
            };
            let is_smaller = input.len() < self.best.len()
                || (input.len() == self.best.len() && input.to_vec()? < self.best.to_vec()?);
            if is_smaller {
                self.adopts(&input)?;
            }
        }
        Ok(())
    }

    /// The moment at which one `parts`th of the time that is left will have passed.
    pub(super) fn share(&self, parts: u32) -> Instant {
        let left: Duration = self.deadline.saturating_duration_since(Instant::now());
        Instant::now() + left / parts
    }

    pub(super) fn check_time(&self) -> Step<()> {
        interrupt::check()?;
        if Instant::now() < self.deadline {
            Ok(())
        } else {
            Err(Halt::OutOfTime)
        }
    }

    /// Makes `input` the best if it satisfies the predicate.
    pub(super) fn adopts(&mut self, input: &Data) -> Step<bool> {
        self.check_time()?;
        if input.equals(&self.best)? {
            return Ok(true);
        }
        let key = input.key()?;
        if self.rejected.contains(&key) {
            return Ok(false);
        }
        let holds = forgiving((self.predicate)(input))? == Some(true);
        if holds {
            self.best = input.clone();
        } else {
            self.rejected.insert(key);
        }
        Ok(holds)
    }
}

/// A jury program that fails on a candidate costs that candidate, and not the counterexample in
/// hand.
pub fn forgiving<T>(result: Result<T>) -> Step<Option<T>> {
    Ok(result.catch_fault()?.ok())
}

/// `max`, then half of it, and so on down to 1.
pub fn halves(max: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(max), |size| Some(size / 2)).take_while(|&size| size > 0)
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
