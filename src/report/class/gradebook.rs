//! `--csv` for a class: a row for each contestant, a column for each problem, and a total.

use crate::common::error::{Blame, Result};
use crate::report::Report;
use crate::report::csv::{cell, writer_for};
use crate::report::summary::mark;
use crate::workflow::event::Event;
use crate::workflow::gradebook::Cell;
use std::fs::File;

pub struct GradebookReport(csv::Writer<File>);

impl GradebookReport {
    pub fn new(file: File) -> Result<GradebookReport> {
        writer_for(file).map(GradebookReport)
    }
}

impl Report for GradebookReport {
    fn event(&mut self, event: &Event) -> Result<()> {
        let (first, middle, last): (_, Vec<String>, _) = match event {
            Event::Class(outline) => (
                "contestant".to_owned(),
                outline
                    .problems
                    .iter()
                    .map(|problem| as_text(&problem.name))
                    .collect(),
                "total".to_owned(),
            ),
            Event::Graded(row) => (
                as_text(&row.contestant.name),
                row.cells.iter().map(Cell::points).map(mark).collect(),
                mark(row.total()),
            ),
            _ => return Ok(()),
        };
        self.0
            .write_record([first].into_iter().chain(middle).chain([last]))
            .or_judge(|| "cannot write the table")
    }

    fn finish(&mut self) -> Result<()> {
        self.0.flush().or_judge(|| "cannot write the table")
    }
}

/// With an apostrophe where a spreadsheet would turn a name into a formula, a date, or a number
/// that reads differently.
fn as_text(name: &str) -> String {
    let is_numeric = name.contains(|c: char| c.is_ascii_digit())
        && name
            .chars()
            .all(|c| c.is_ascii_digit() || "+-./:eE%".contains(c))
        && !name.starts_with(['e', 'E']);
    let is_kept = name.len() < 12
        && name
            .parse::<u64>()
            .is_ok_and(|number| number.to_string() == name);
    match cell(name) {
        text if is_numeric && !is_kept && !text.starts_with('\'') => format!("'{text}"),
        text => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        for name in ["=1+1", "007", "1e5", "3-4", "-5", "2026123456789012"] {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        for name in ["김민수", "20261234", "E1", "team 3"] {
            assert_eq!(as_text(name), name);
        }
    }
}
