//! Results in a few plain words, for the reports that are files.

use super::stress;
use crate::common::verdict::Verdict;
use crate::problem::scoring::{GroupScore, fraction};
use crate::workflow::gradebook::Outline;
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

pub const NOT_GRADED: &str = "not graded";

pub fn mark(points: Option<f64>) -> String {
    points.map_or(NOT_GRADED.to_owned(), |points| fraction(points, None))
}

/// Broken problems, files that are not judged, and names that the roster lacks.
pub fn remarks(outline: &Outline) -> Vec<String> {
    let broken = outline.problems.iter().filter_map(|problem| {
        Some(format!(
            "the problem {} is {NOT_GRADED}: {}",
            problem.name,
            problem.fault.as_ref()?
        ))
    });
    let skipped = outline
        .unplaced
        .iter()
        .map(|file| format!("skipped {}: {}", file.name, file.reason));
    let unlisted = outline
        .contestants
        .iter()
        .filter(|contestant| contestant.is_unlisted);
    broken
        .chain(skipped)
        .chain(unlisted.map(|contestant| format!("{} is not on the roster", contestant.name)))
        .collect()
}
