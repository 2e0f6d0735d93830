//! The commands, as a user calls them: each test runs the real binary in a temporary folder.

#[path = "../support/mod.rs"]
mod support;

mod bundled;
mod cache;
mod check;
mod checkers;
mod config;
mod dependencies;
mod generate;
mod judge;
mod kit_detection;
mod language_table;
mod languages;
mod lookup;
mod own_problems;
mod pruning;
mod saved_files;
mod shortcuts;
mod solutions;
mod sources;
mod validate;
