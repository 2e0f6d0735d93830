//! Judging all that a class or a contest has handed in, on several problems.

mod contest_archive;

mod handed_in;
pub mod journal;
mod judging;
mod layout;
mod names;
mod placing;
mod plan;
mod roster;
mod sites;
pub mod slurm;

pub use judging::{Class, Part};
pub use plan::{Plan, problems_named_by};
