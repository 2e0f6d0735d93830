//! What a stress run found.

use super::failure::{Failure, Recurrence, Shrinking};
use super::space::Space;
use crate::common::verdict::Ruling;
use crate::sandbox::Isolation;
use crate::workflow::cluster::Shard;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

pub struct Findings {
    /// How many cases were run, the failing one included.
    pub cases: u64,
    pub distinct: Option<u64>,
    pub seed: Option<u64>,
    /// For an exhaustive run.
    pub space: Option<Space>,
    /// The K of `--small`.
    pub small: Option<u64>,
    /// Whether the walk came to its end, but only by passing over draws that seemed thrown away.
    pub passed_over: bool,
    /// How many cases passed with no answer from the reference.
    pub unchecked: u64,
    pub ending: Ending,
    pub elapsed: Duration,
    pub isolation: Isolation,
    /// Whether outputs were checked. With no reference, only crashes and limits are.
    pub checks_output: bool,
    pub was_interrupted: bool,
    pub shard: Shard,
    /// In a merge, the shards that are missing or unfinished.
    pub gaps: Vec<String>,
    pub slowest: Option<Slowest>,
    /// How many inputs of earlier runs were tried first. They are not among `cases`.
    pub earlier: u64,
}

/// The case that took the most CPU time. Journals store it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Slowest {
    pub cpu: Duration,
    pub memory: u64,
    pub time_limit: Duration,
    /// Where its input is, unless that could not be kept.
    pub path: Option<String>,
}

pub enum Ending {
    /// Every input that was asked for passed.
    Finished,
    /// It was stopped before that, with no failure.
    CutShort,
    Counterexample(Box<Counterexample>),
    /// The solution does not compile, or a jury program failed.
    Unjudged(Ruling),
}

pub struct Counterexample {
    pub failure: Failure,
    /// Where its input is kept.
    pub path: PathBuf,
    /// The size of the input that failed first, before shrinking.
    pub first_size: u64,
    pub shrinking: Shrinking,
    /// The index of that case in the whole run, from 0. `None` for an input of an earlier run.
    pub index: Option<u64>,
}

impl Findings {
    /// Whether every input of the generator passed.
    pub fn is_complete(&self) -> bool {
        self.is_exhausted() && self.small.is_none()
    }

    /// The K of `--small`, if every input within it passed.
    pub fn complete_up_to(&self) -> Option<u64> {
        self.small.filter(|_| self.is_exhausted())
    }

    fn is_exhausted(&self) -> bool {
        self.space.is_some()
            && self.cases > 0
            && self.shard == Shard::WHOLE
            && matches!(self.ending, Ending::Finished)
    }

    /// How many failures were seen once and never again. The first failure ends a run.
    pub fn unconfirmed(&self) -> u64 {
        let is_unconfirmed =
            |found: &Counterexample| found.failure.recurrence == Recurrence::Unconfirmed;
        self.counterexample().is_some_and(is_unconfirmed).into()
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        if let Ending::Counterexample(found) = &self.ending {
            Some(found)
        } else {
            None
        }
    }
}
