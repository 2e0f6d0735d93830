//! Judging submissions on a problem's tests.

mod answers;
mod engine;
mod judgement;
mod tally;

pub use engine::{Judge, run_test};
pub use judgement::Judgement;
