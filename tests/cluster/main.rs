//! Runs that outgrow one sitting or one machine: journals, shards, `merge` and Slurm.

#[allow(dead_code, reason = "these tests need only part of it")]
#[path = "../stress/fixtures.rs"]
mod fixtures;
#[path = "../support/mod.rs"]
mod support;

mod cluster;
mod fingerprint;
mod gated;
mod journal;
mod mock_slurm;
mod shards;
mod slurm;
