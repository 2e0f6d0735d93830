//! Verdicts rest on facts: not on what a contestant prints, and no failure is lost.

#[path = "../support/mod.rs"]
mod support;

mod crashes;
mod flaky;
mod memory_errors;
mod quoted_scores;
mod totals;
