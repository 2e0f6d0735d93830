//! Runs that outgrow one sitting or one machine: journals, shards, `merge` and Slurm.

#[allow(dead_code, reason = "these tests need only part of it")]
#[path = "../stress/fixtures.rs"]
mod fixtures;
#[path = "../support/mod.rs"]
mod support;

mod cluster;
mod gated;
mod journal;
mod shards;
mod slurm;
