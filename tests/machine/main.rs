//! The machine's state is not the contestant's fault, and leaves nothing wrong behind.

#[allow(dead_code, reason = "these tests need only part of it")]
#[path = "../sandbox/machine.rs"]
mod machine;
#[path = "../support/mod.rs"]
mod support;

mod disk;
mod large_tests;
mod load;
mod threads;
mod ulimits;
