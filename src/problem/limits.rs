//! A problem's limits, and how they stretch for slower languages.

use crate::common::text::suggestion;
use crate::common::units::{MIB, Size, Time};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

/// The limits on one run of a solution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Limits {
    pub fn wall(&self) -> Duration {
        2 * self.time + Duration::from_secs(1)
    }
}

#[derive(Clone)]
pub struct LimitTable {
    pub base: Limits,
    /// By language id.
    pub allowances: BTreeMap<String, Allowance>,
    /// How long a jury program may take over one case.
    pub jury_time: Duration,
    /// Set while the time limit has yet to be measured.
    pub derived: Option<DerivedTime>,
}

/// The time limit is the slowest solution's time, times `factor`, rounded up to a multiple of
/// `step`.
#[derive(Clone, Copy)]
pub struct DerivedTime {
    pub factor: f64,
    pub step: Duration,
    /// Whether all solutions that may not be too slow count, and not only the accepted ones.
    pub counts_wrong_solutions: bool,
}

impl Default for LimitTable {
    fn default() -> LimitTable {
        let base = Limits {
            time: Duration::from_secs(2),
            memory: 256 * MIB,
            output: 64 * MIB,
        };
        LimitTable {
            base,
            allowances: BTreeMap::new(),
            jury_time: Duration::from_secs(30),
            derived: None,
        }
    }
}

impl LimitTable {
    pub fn for_language(&self, id: &str) -> Limits {
        let (base, allowance) = (
            self.base,
            self.allowances.get(id).copied().unwrap_or_default(),
        );
        let extra_time = allowance.extra_time.map_or(Duration::ZERO, |extra| extra.0);
        let time = base
            .time
            .mul_f64(allowance.time_factor.map_or(1.0, |factor| factor.0))
            + extra_time;
        let memory =
            (base.memory as f64 * allowance.memory_factor.map_or(1.0, |factor| factor.0)) as u64;
        Limits {
            time: allowance.time.map_or(time, |flat| flat.0),
            memory: allowance.memory.map_or(
                memory + allowance.extra_memory.map_or(0, |extra| extra.0),
                |flat| flat.0,
            ),
            output: base.output,
        }
    }

    /// Sets limits that hold for every language, with no allowance on top.
    pub fn force(&mut self, time: Option<Time>, memory: Option<Size>) {
        self.derived.take_if(|_| time.is_some());
        self.base.time = time.map_or(self.base.time, |time| time.0);
        self.base.memory = memory.map_or(self.base.memory, |memory| memory.0);
        for allowance in self.allowances.values_mut() {
            *allowance = Allowance {
                time,
                memory,
                ..Allowance::default()
            }
            .over(*allowance);
        }
    }
}

/// One language's limits: flat ones, or the problem's times a factor plus an extra.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Allowance {
    time: Option<Time>,
    time_factor: Option<Factor>,
    extra_time: Option<Time>,
    memory: Option<Size>,
    memory_factor: Option<Factor>,
    extra_memory: Option<Size>,
}

impl Allowance {
    /// The allowances of a known judge.
    pub fn named(name: &str) -> Result<BTreeMap<String, Allowance>, String> {
        let mut sets: BTreeMap<String, _> =
            toml::from_str(include_str!("allowances.toml")).expect("the table is valid");
        sets.remove(name).ok_or_else(|| {
            let known: Vec<&str> = sets.keys().map(String::as_str).collect();
            format!(
                "unknown allowances `{name}`, expected {}{}",
                known.join(", "),
                suggestion(name, known.clone())
            )
        })
    }

    /// This allowance, with `other`'s keys where it has none.
    pub fn over(self, other: Allowance) -> Allowance {
        Allowance {
            time: self.time.or(other.time),
            time_factor: self.time_factor.or(other.time_factor),
            extra_time: self.extra_time.or(other.extra_time),
            memory: self.memory.or(other.memory),
            memory_factor: self.memory_factor.or(other.memory_factor),
            extra_memory: self.extra_memory.or(other.extra_memory),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Factor(f64);

impl TryFrom<f64> for Factor {
    type Error = &'static str;

    fn try_from(factor: f64) -> Result<Factor, Self::Error> {
        (0.01..=100.0)
            .contains(&factor)
            .then_some(Factor(factor))
            .ok_or("a factor must be from 0.01 to 100")
    }
}
