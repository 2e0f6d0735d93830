//! A problem's say in how its sources are read, where a file's extension does not settle that.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub struct Dialect {
    /// The id of the language.
    pub language: &'static str,
    /// What stands in the build command after `-std=`.
    pub standard: Option<&'static str>,
}

#[derive(Clone, Default)]
pub struct Dialects {
    /// For every source in its language, submissions too.
    pub usual: Option<Dialect>,
    /// By the real path of a file.
    pub of_file: BTreeMap<PathBuf, Dialect>,
}

impl Dialects {
    pub fn named_for(&self, path: &Path) -> Option<Dialect> {
        let (_, &dialect) = self
            .of_file
            .iter()
            .find(|(known, _)| path.canonicalize().is_ok_and(|real| real == **known))?;
        Some(dialect)
    }
}
