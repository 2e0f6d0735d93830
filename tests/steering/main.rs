//! Ordinary generators and validators as sources of choices, through the real binary.

#[allow(dead_code, reason = "these tests need only part of it")]
#[path = "../stress/fixtures.rs"]
mod fixtures;
#[path = "../support/mod.rs"]
mod support;

mod backward;
mod native;
mod programs;
mod python;
mod small;
mod testcase_ac;
