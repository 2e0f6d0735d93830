//! Judging a whole class on several problems.

#[path = "../support/mod.rs"]
mod support;

#[path = "../reports/browser.rs"]
mod browser;

mod board;
mod feedback;
mod fixtures;
mod grades;
mod layouts;
mod long_runs;
