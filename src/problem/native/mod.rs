//! hardcase's own kind of folder, described by `problem.toml`.

mod groups;
mod loader;
mod schema;

pub use loader::load;
