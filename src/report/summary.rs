//! Results in a few plain words, for the reports that are files.

use super::stress;
use crate::common::verdict::Verdict;
use crate::problem::scoring::GroupScore;
use crate::workflow::stress::{Ending, Findings};
use anstream::adapter::strip_str;

/// The verdict of a stress run, which has none if it was cut short, and a message in plain text.
pub fn stress_outcome(findings: &Findings) -> (Option<Verdict>, String) {
    let passed = || {
        plain(&stress::passed(findings))
            .trim_start_matches("AC ")
            .trim_start()
            .to_owned()
    };
    match &findings.ending {
        Ending::Counterexample(found) => {
            let mut ruling = found.failure.ruling.clone();
            if let Some(remark) = stress::flakiness(found.failure.recurrence) {
                ruling.add_note(remark);
            }
            (Some(ruling.verdict), ruling.message)
        }
        Ending::Unjudged(ruling) => (Some(ruling.verdict), ruling.message.clone()),
        Ending::Finished => (Some(Verdict::Ac), passed()),
        Ending::CutShort => (None, passed()),
    }
}

/// As in `WA 0/60`.
pub fn group_outcome(group: &GroupScore) -> String {
    format!("{} {}", group.verdict, points(group.points, group.maximum))
}

pub fn points(points: f64, maximum: Option<f64>) -> String {
    maximum.map_or(points.to_string(), |maximum| format!("{points}/{maximum}"))
}

/// Text for a terminal, without its colours.
pub fn plain(text: &str) -> String {
    strip_str(text).to_string()
}
