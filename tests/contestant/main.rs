//! A contestant's loop, from `receive` to `stress --slowest`: each test runs the real binary in a
//! temporary folder.

#[path = "../support/guide.rs"]
mod guide_runner;
#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "these tests need only part of it")]
#[path = "../stress/fixtures.rs"]
mod fixtures;

mod beside;
mod choosing;
mod guide;
mod languages;
mod named_files;
mod readable;
mod receive;
mod run;
mod running;
mod sanitize;
mod slowest;
mod watch;
