//! Finding a smaller input that still satisfies a predicate. Nothing here starts a program.

pub mod choices;
mod shrinker;
pub mod text;

pub use shrinker::{Halt, Shrinker, Step};
