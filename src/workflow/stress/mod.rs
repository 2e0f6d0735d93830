//! Searching for an input that breaks a solution, or showing that there is none.

mod case_counter;
mod costliest;
mod earlier;
mod failure;
mod findings;
pub mod journal;
mod merge;
mod patience;
mod plan;
mod run;
mod sanitizing;

mod search;

mod shrinking;
mod slowest;
pub mod slurm;
mod space;
mod subject;
mod tester;

pub use failure::{Recurrence, keep, save};
pub use findings::{Ending, Findings, Slowest};
pub use merge::Shards;
pub use plan::{Inputs, Plan};
pub use run::stress;
pub use search::cap_at;
