//! The files of a native problem that means what another problem does.

mod contents;
mod conversion;
mod groups;
mod programs;

pub use contents::{Content, Contents};
pub use conversion::native_copy;
