//! Judging submissions on a problem's tests.

mod answers;
mod engine;
mod judgement;
mod remembering;
mod tally;

pub use engine::{Judge, run_test};
pub use judgement::{Judgement, TestResult};
