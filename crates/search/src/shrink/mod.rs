//! Finding a smaller input that still satisfies a predicate. Nothing here starts a program.
//!
//! An input is edited as a sequence of items, in a *medium*: the choices of a generator or a
//! validator, or the numbers and characters of its text. The same passes serve both.
//!
//! - An edit is kept only if it is simpler by `Draft::is_simpler_than`, so passes end.
//! - Candidates are tried on all workers, but taken in order, so `-j` changes no result.
//! - No input is tested twice.

mod bulk;
mod deleting;
mod draft;
mod exploring;
mod list;
mod lowering;
mod medium;
mod reshaping;
mod schedule;
mod search;
mod shrinker;
mod tape;
mod tape_lists;
#[cfg(test)]
mod tests;
mod text;
mod text_lists;
mod thinning;

pub use bulk::by_bulk;
pub use schedule::{by_choices, by_fresh_inputs, by_text};
pub use shrinker::{Halt, Predicate, Shrinker, Step};
