//! Writing a problem as a legacy ICPC package, for DOMjudge and Kattis.

mod destination;
mod package;
mod scripts;
mod statement;
mod validators;

pub use package::{Exported, export};
