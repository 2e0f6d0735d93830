//! What a stress run is asked to do.

use super::space::Space;
use crate::common::verdict::Verdict;
use crate::workflow::cluster::Shard;
use crate::workflow::inputs::InputOptions;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

pub const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub enum Inputs {
    Random {
        seed: u64,
    },
    Exhaustive,
    /// One file, as when a failure is replayed.
    File {
        path: PathBuf,
        is_shrunk: bool,
    },
}

#[derive(Clone)]
pub struct Plan {
    pub inputs: Inputs,
    pub options: InputOptions,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    pub cold: bool,
    /// Whether inputs are steered toward the most time.
    pub seeks_slowest: bool,
    /// Whether the inputs on which this file failed before are run first.
    pub retries_earlier: bool,
    pub shard: Shard,
    pub journal: Option<PathBuf>,
    /// The arguments that say what is judged and how, but not on which inputs.
    pub command: Vec<OsString>,
}

impl Plan {
    pub fn new(inputs: Inputs) -> Plan {
        Plan {
            inputs,
            options: InputOptions::default(),
            cases: None,
            time: None,
            shrink_time: DEFAULT_TIME,
            cold: false,
            seeks_slowest: false,
            retries_earlier: false,
            shard: Shard::WHOLE,
            journal: None,
            command: Vec::new(),
        }
    }

    /// How many cases the whole run has, where `--cases` or the size of the space tells.
    pub(super) fn total(&self, space: Option<Space>) -> Option<u64> {
        [self.cases, space.and_then(Space::countable)]
            .into_iter()
            .flatten()
            .min()
    }

    /// A smaller TLE is of no use to one who asked for the slowest input.
    pub(super) fn shrinks(&self, verdict: Verdict) -> bool {
        !(self.shrink_time.is_zero() || self.seeks_slowest && verdict == Verdict::Tle)
    }

    pub fn seed(&self) -> Option<u64> {
        if let Inputs::Random { seed } = self.inputs {
            Some(seed)
        } else {
            None
        }
    }
}
