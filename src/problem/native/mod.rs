//! hardcase's own kind of folder, described by `problem.toml`.

mod batches;
mod expectations;
mod groups;
mod loader;
mod programs;
mod schema;

pub use loader::load;
