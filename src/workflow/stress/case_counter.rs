//! Counting cases, and how many of them differ.

use crate::common::key::Key;
use crate::common::units::{counted, grouped};
use crate::jury::Sources;
use std::collections::HashSet;

/// Beyond this many different inputs they are no longer counted, which keeps the set under 20 MiB.
const MAX_REMEMBERED: usize = 1_800_000;

pub struct CaseCounter {
    pub cases: u64,
    seen: Option<HashSet<u64>>,
}

impl Default for CaseCounter {
    fn default() -> CaseCounter {
        CaseCounter {
            cases: 0,
            seen: Some(HashSet::new()),
        }
    }
}

impl CaseCounter {
    pub fn add(&mut self, input: Key) {
        self.cases += 1;
        self.seen.as_mut().map(|seen| seen.insert(input.short()));
        self.seen.take_if(|seen| seen.len() > MAX_REMEMBERED);
    }

    pub fn distinct(&self) -> Option<u64> {
        self.seen.as_ref().map(|seen| seen.len() as u64)
    }

    /// A warning if the count of cases flatters the run.
    pub fn remark(&self, sources: &Sources, is_exhaustive: bool) -> Option<String> {
        let distinct = self.distinct().filter(|&distinct| distinct < self.cases)?;
        let is_steered =
            sources.is_validator || sources.small.is_some() || sources.each[0].orders_its_inputs();
        let advice = match distinct {
            _ if is_exhaustive => "different choices give the same input",
            1 if !is_steered => "does it use the seed, its last argument?",
            _ if self.cases < 30 || 3 * distinct > self.cases => return None,
            _ if is_steered => "--exhaustive would run each once",
            _ => "is it seeded by the clock, or are its ranges small?",
        };
        let cases = grouped(self.cases);
        Some(format!(
            "{sources} repeats itself: {cases} cases held only {}; {advice}",
            counted(distinct, "distinct input")
        ))
    }
}
