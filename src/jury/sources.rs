//! All that a run's inputs come from: its generators, taking turns, or its validator.

use super::choice::{Case, Seed, ranks_of};
use super::choice_source::{ChoiceSource, WalkStart, strided};
use crate::common::error::{CatchFault, Result};
use std::fmt;

#[derive(Clone)]
pub struct Sources {
    /// At least one.
    pub each: Vec<Box<dyn ChoiceSource>>,
    /// Each choice takes only this many of its simplest values.
    pub small: Option<u64>,
    /// Whether it is the validator, whose inputs it has passed already.
    pub is_validator: bool,
    /// Whether a generator is given the arguments of the problem's tests.
    pub borrow_arguments: bool,
}

/// A case, and which of the sources made it.
pub struct Sourced {
    pub source: usize,
    pub case: Case,
}

pub type Steps = Box<dyn Iterator<Item = Result<Option<Sourced>>> + Send>;

impl Sources {
    pub fn draw(&mut self, seed: Seed) -> Result<Sourced> {
        let source = (seed.index % self.each.len() as u64) as usize;
        let case = self.each[source].draw(seed, self.small)?;
        Ok(Sourced { source, case })
    }

    /// The same with its choices, where those can be had.
    pub fn record_or_draw(&mut self, seed: Seed) -> Result<Sourced> {
        let source = (seed.index % self.each.len() as u64) as usize;
        if self.each[source].obstacle()?.is_none()
            && let Ok(case) = self.each[source].record(seed, self.small).catch_fault()?
        {
            return Ok(Sourced { source, case });
        }
        self.draw(seed)
    }

    pub fn have_passed_over(&self) -> bool {
        self.each.iter().any(|source| source.has_passed_over())
    }

    /// What [`Sources::walk`] takes to begin at this case. With several sources, the first rank
    /// says which.
    pub fn position_of(&self, sourced: &Sourced) -> Vec<u64> {
        let source = (self.each.len() > 1).then_some(sourced.source as u64);
        source
            .into_iter()
            .chain(ranks_of(&sourced.case.choices))
            .collect()
    }

    /// The inputs of one source after another, from `position`. It passes over `skip` of them, and
    /// then gives every `stride`th.
    pub fn walk(&self, position: &[u64], skip: u64, stride: u64) -> Result<Steps> {
        let walk = |source: usize, ranks: &[u64], skip, stride| {
            let start = WalkStart {
                ranks: ranks.to_vec(),
                skip,
                stride,
                small: self.small,
            };
            let sourced = move |case| Sourced { source, case };
            Ok(self.each[source]
                .walk(start)?
                .map(move |step| Ok(step?.map(sourced))))
        };
        if self.each.len() == 1 {
            return Ok(Box::new(walk(0, position, skip, stride)?));
        }
        let (&first, ranks) = position.split_first().unwrap_or((&0, &[]));
        let from_start = |source: usize| {
            walk(
                source,
                if source as u64 == first { ranks } else { &[] },
                0,
                1,
            )
        };
        let walks: Result<Vec<_>> = (first as usize..self.each.len()).map(from_start).collect();
        Ok(Box::new(strided(
            walks?.into_iter().flatten(),
            skip,
            stride,
        )))
    }
}

impl fmt::Display for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.each[..] {
            [only] => only.program().fmt(f),
            all => write!(f, "the set of {} generators", all.len()),
        }
    }
}
