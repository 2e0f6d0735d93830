//! The files of a new folder. Nothing is written here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(PartialEq)]
pub enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

/// By their paths in the folder.
#[derive(Default)]
pub struct Contents(pub BTreeMap<PathBuf, Content>);

impl Contents {
    /// Whether each of `files` can go under `folder`, beside what is there.
    pub fn has_room(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> bool {
        files
            .iter()
            .all(|(name, bytes)| match self.0.get(&folder.join(name)) {
                Some(Content::Bytes(known)) => known == bytes,
                other => other.is_none(),
            })
    }

    pub fn add(&mut self, folder: &Path, files: Vec<(PathBuf, Vec<u8>)>) {
        self.0.extend(
            files
                .into_iter()
                .map(|(name, bytes)| (folder.join(name), Content::Bytes(bytes))),
        );
    }

    pub fn copy(&mut self, name: impl Into<PathBuf>, original: &Path) {
        self.0
            .insert(name.into(), Content::CopyOf(original.to_owned()));
    }
}
