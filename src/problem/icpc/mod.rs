//! ICPC problem packages, legacy and 2025-09, with DOMjudge's additions.

mod completeness;
mod config;
mod constants;
mod data;
mod generators;
mod groups;
mod included;
mod jury;
mod languages;
mod limits;
mod names;
mod package;
mod recipes;
mod result_tags;
mod submissions;

pub use languages::code_of;
pub use package::load;
