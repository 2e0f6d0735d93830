//! A class's results. Journals store these types, so their fields are a stored format.

use crate::common::verdict::Verdict;
use crate::workflow::judge::Judgement;
use serde::{Deserialize, Serialize};

/// What a problem with no points of its own is worth.
const FULL_MARKS: f64 = 100.0;

/// All that is known before any judging.
#[derive(Clone, Serialize, Deserialize)]
pub struct Outline {
    pub title: String,
    pub problems: Vec<Task>,
    pub contestants: Vec<Contestant>,
    /// In the order of contestants, and then of problems.
    pub entries: Vec<Entry>,
    pub unplaced: Vec<Unplaced>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Task {
    pub name: String,
    pub title: String,
    pub origin: String,
    /// The names of the tests that contestants may see.
    pub samples: Vec<String>,
    /// Why nothing can be judged on it.
    pub fault: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Contestant {
    pub name: String,
    /// Whether there is a roster, which lacks this name.
    pub is_unlisted: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub contestant: usize,
    pub problem: usize,
    pub name: String,
}

/// A file that is not judged, which is an error if it was meant to be.
#[derive(Clone, Serialize, Deserialize)]
pub struct Unplaced {
    pub name: String,
    pub reason: String,
    pub is_error: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Attempt {
    pub name: String,
    /// The start of its text.
    pub source: String,
    /// Or why it was not judged.
    pub outcome: Result<Judgement, String>,
}

pub struct Row {
    pub contestant: Contestant,
    /// One for each problem.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub attempts: Vec<Attempt>,
}

impl Attempt {
    /// `None` if it is not graded.
    pub fn points(&self) -> Option<f64> {
        let judgement = self.outcome.as_ref().ok()?;
        match (judgement.ruling.verdict, &judgement.score) {
            (Verdict::Je, _) => None,
            (_, Some(score)) => Some(score.points),
            (Verdict::Ac, None) => Some(FULL_MARKS),
            _ => Some(0.0),
        }
    }

    fn is_unbeatable(&self) -> bool {
        let Ok(Judgement { ruling, score, .. }) = &self.outcome else {
            return false;
        };
        score.as_ref().map_or(ruling.is_accepted(), |score| {
            score.maximum.is_some_and(|most| score.points >= most)
        })
    }
}

impl Cell {
    /// The index of the attempt that counts. One that is not graded might have been the best.
    pub fn best(&self) -> Option<usize> {
        let rank = |attempt: &Attempt| {
            let verdict = attempt
                .outcome
                .as_ref()
                .map(|judgement| judgement.ruling.verdict);
            (
                attempt.is_unbeatable(),
                attempt.points().unwrap_or(f64::INFINITY),
                verdict == Ok(Verdict::Ac),
                verdict != Ok(Verdict::Ce),
            )
        };
        let ranks = Vec::from_iter(self.attempts.iter().map(rank));
        (0..ranks.len()).reduce(|best, other| {
            if ranks[other] > ranks[best] {
                other
            } else {
                best
            }
        })
    }

    /// `None` if it is not graded. No attempt is 0.
    pub fn points(&self) -> Option<f64> {
        self.best()
            .map_or(Some(0.0), |best| self.attempts[best].points())
    }
}

impl Row {
    /// `None` unless every problem is graded.
    pub fn total(&self) -> Option<f64> {
        let total: f64 = self.cells.iter().map(Cell::points).sum::<Option<f64>>()?;
        Some((total * 1e9).round() / 1e9)
    }

    pub fn attempts(&self) -> impl Iterator<Item = (usize, &Attempt)> {
        let cells = self.cells.iter().enumerate();
        cells
            .flat_map(|(problem, cell)| cell.attempts.iter().map(move |attempt| (problem, attempt)))
    }
}

/// Gathers attempts, which come in the order of the entries, into rows.
pub struct Rows<'a> {
    outline: &'a Outline,
    /// The index of the next entry, and of the contestant whose cells these are.
    entry: usize,
    contestant: usize,
    cells: Vec<Cell>,
}

impl<'a> Rows<'a> {
    pub fn new(outline: &'a Outline) -> Rows<'a> {
        Rows {
            outline,
            entry: 0,
            contestant: 0,
            cells: vec![Cell::default(); outline.problems.len()],
        }
    }

    pub fn add(&mut self, attempt: Attempt) {
        self.cells[self.outline.entries[self.entry].problem]
            .attempts
            .push(attempt);
        self.entry += 1;
    }

    /// The next row, if it is whole. All of those must be taken before an attempt is added.
    pub fn take(&mut self) -> Option<Row> {
        let contestant = self.outline.contestants.get(self.contestant)?.clone();
        if self
            .outline
            .entries
            .get(self.entry)
            .is_some_and(|entry| entry.contestant == self.contestant)
        {
            return None;
        }
        self.contestant += 1;
        Some(Row {
            contestant,
            cells: self.cells.iter_mut().map(std::mem::take).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    fn points(verdicts: &[Verdict]) -> Option<f64> {
        let attempt = |&verdict: &Verdict| {
            let mut judgement = Judgement::unjudged(String::new(), "");
            judgement.ruling.verdict = verdict;
            Attempt {
                name: String::new(),
                source: String::new(),
                outcome: Ok(judgement),
            }
        };
        Cell {
            attempts: verdicts.iter().map(attempt).collect(),
        }
        .points()
    }

    #[test]
    fn the_best_attempt_counts_and_a_je_may_have_been_that() {
        assert_eq!(points(&[]), Some(0.0));
        assert_eq!(points(&[Wa, Ac, Ce]), Some(100.0));
        assert_eq!(points(&[Wa, Je]), None);
        assert_eq!(points(&[Je, Ac]), Some(100.0));
    }
}
