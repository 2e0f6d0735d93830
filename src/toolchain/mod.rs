//! From a source file to a program that can be run: languages, compilers, and the cache of builds.

mod build;
mod builds;
mod cache;
mod compile;
mod dependencies;
mod encoding;
mod fingerprint;
mod folder;
mod imports;
mod invocation;
mod java;
mod kits;
mod language;
mod locate;
mod machine;
mod portable;
mod profile;
mod program;
mod recipe;
mod runtime;
mod source;
mod texts;
mod tree;
mod warm;

pub use builds::Builds;
pub use cache::{Cache, Draft};
pub use kits::Kit;
pub use language::{Language, Languages};
pub use machine::Toolchain;
pub use profile::{BuildProfile, Owner, Variant};
pub use program::Program;
pub use runtime::{CRASH_VARIABLE, Crash, RuntimeReport};
pub use source::{Extras, IncludeScope, Source};
pub use texts::CachedText;
