//! The results that `judge`, `verify`, `stress` and `harden` hand to their reports, in order.

use super::check::Check;
use super::gradebook::{Outline, Row};
use super::harden::Hardening;
use super::judge::Judgement;
use super::stress::Findings;
use super::test::Test;
use crate::common::error::Result;
use crate::problem::Problem;
use std::sync::Arc;

pub enum Event {
    /// What follows is about this problem.
    Problem {
        name: String,
        title: String,
        /// `bundled`, or its folder.
        origin: String,
        /// The names of its tests, in order. `stress` has none.
        tests: Vec<String>,
    },
    Judged(Judgement),
    /// A file that was passed over, which is an error if it was meant to be judged.
    Skipped {
        submission: String,
        reason: String,
        is_error: bool,
    },
    /// One of `verify`'s checks.
    Checked(Check),
    /// What follows is a row for each contestant of this class.
    Class(Arc<Outline>),
    Graded(Row),
    Hardened(Hardening),
    Stressed {
        solution: String,
        findings: Findings,
        /// The command that runs the failing input again.
        replay: String,
    },
}

pub type Sink<'a> = &'a mut (dyn FnMut(Event) -> Result<()> + Send);

impl Event {
    pub fn problem(problem: &Problem, tests: &[Test]) -> Event {
        let tests = tests.iter().map(|test| test.name.clone()).collect();
        Event::Problem {
            name: problem.name.clone(),
            title: problem.title.clone(),
            origin: problem.origin(),
            tests,
        }
    }
}
