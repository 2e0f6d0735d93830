//! What the commands do. A workflow hands over results and reports its progress; it never prints.

pub mod batch;
pub mod check;
pub mod class;
mod climb;
pub mod cluster;
mod context;
mod data_folder;
pub mod derived_limit;
mod diff;
pub mod doctor;
pub mod event;
pub mod evidence;
pub mod export;
pub mod generate;
pub mod generating;
pub mod gradebook;
pub mod harden;
pub mod inputs;
pub mod judge;
mod mutate;
pub mod native_copy;
pub mod receive;
pub mod run;
pub mod seeds;
mod shrink;
pub mod single;
pub mod stress;
pub mod submissions;
pub mod suite;
pub mod test;
pub mod test_filter;
pub mod test_writer;
pub mod verify;
mod ways;

pub use context::{Context, Progress};
