//! Groups and scores, against totals that are worked out beside each test.

#[path = "../support/mod.rs"]
mod support;

mod export;
mod fixtures;
mod icpc;
mod legacy_rules;
mod native;
mod polygon;
mod reports;
