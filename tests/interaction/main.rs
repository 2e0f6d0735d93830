//! Interactive problems, in the testlib and ICPC conventions.

#[path = "../support/mod.rs"]
mod support;

mod checker;
mod commands;
mod endings;
mod fixtures;
mod formats;
mod traffic;
mod transcripts;
