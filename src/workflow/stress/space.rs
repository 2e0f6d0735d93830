//! How many inputs a kit generator has.

use crate::common::error::{Result, judge_error};
use crate::common::units::{counted, grouped};
use crate::jury::{ChoiceSource, Generator, WalkStart};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::{Duration, Instant};

/// How long each of counting and estimating may take.
const TIMEOUT: Duration = Duration::from_millis(300);
const PROBES: u64 = 1000;
/// At 10,000 cases a second this many take over a week.
const HOPELESS: f64 = 1e10;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Space {
    Exact(u64),
    /// An estimate, as a power of ten.
    About(f64),
}

impl Space {
    /// Estimates by Knuth's method, the mean over random cases of the product of the choices'
    /// ranges. A space that seems small is then counted.
    pub fn measure(generator: &Generator) -> Result<Space> {
        // A generator that cannot be walked is refused before it is probed.
        drop(generator.walk(WalkStart::default())?);
        let mut prober = generator.clone();
        let mut powers = Vec::new();
        let mut probes = 0;
        let mut started = None;
        while probes < PROBES && started.is_none_or(|started: Instant| started.elapsed() < TIMEOUT)
        {
            probes += 1;
            powers.extend(
                prober
                    .replay(&[], probes, u64::MAX)?
                    .map(|case| case.breadth),
            );
            started.get_or_insert_with(Instant::now);
        }
        let largest = powers.iter().copied().fold(0.0, f64::max);
        let mean = powers
            .iter()
            .map(|power| 10f64.powf(power - largest))
            .sum::<f64>()
            / probes as f64;
        let estimate = (largest + mean.log10()).max(0.0);
        if estimate > HOPELESS.log10() {
            return Ok(Space::About(estimate));
        }
        Ok(match generator.count_for(TIMEOUT)? {
            Ok(0) => {
                return Err(judge_error!(
                    "{} has no inputs: `require` discards every case",
                    generator.program
                ));
            }
            Ok(count) => Space::Exact(count),
            Err(count) => Space::About(estimate.max((count as f64).log10())),
        })
    }

    pub fn is_hopeless(self) -> bool {
        self.countable().is_none()
    }

    /// The number of inputs, unless they are too many to finish.
    pub fn countable(self) -> Option<u64> {
        match self {
            Space::Exact(count) => Some(count),
            Space::About(power) => Some(10f64.powf(power))
                .filter(|&count| count <= HOPELESS)
                .map(|count| count as u64),
        }
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (*self, self.countable()) {
            (Space::Exact(count), _) => f.write_str(&counted(count, "input")),
            (Space::About(power), Some(count)) => {
                let unit = 10u64.pow((power as u32).saturating_sub(1));
                write!(
                    f,
                    "about {} inputs",
                    grouped((count + unit / 2) / unit * unit)
                )
            }
            (Space::About(power), None) => write!(f, "about 10^{power:.0} inputs"),
        }
    }
}
