//! ICPC problem packages, legacy and 2025-09, with DOMjudge's additions.

mod completeness;
mod constants;
mod data;
mod generators;
mod groups;
mod limits;
mod package;
mod submissions;

pub use package::load;
