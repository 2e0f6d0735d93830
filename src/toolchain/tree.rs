//! The private copy of a program's files that gets built.

use super::cache::CachedFile;
use super::kits::{ImportedKits, Kit};
use crate::common::key::Key;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const TESTLIB: &str = "testlib.h";

/// What a compiler is given.
pub struct Tree {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The main file among them.
    pub source: String,
    /// The copy of the user's source, where a grader is the main file.
    pub solution: Option<String>,
    /// Further sources that are compiled with it.
    pub companions: Vec<String>,
    /// What the `{entry}` placeholder stands for, or `None` if the source has no entry point.
    pub entry: Option<String>,
    /// Whether there are files that the program may open as it runs.
    pub has_data: bool,
    pub kits: ImportedKits,
}

impl Tree {
    /// A tree whose main file is its only entry point.
    pub fn of(files: BTreeMap<PathBuf, Vec<u8>>, source: String) -> Tree {
        Tree {
            files,
            source,
            solution: None,
            companions: Vec::new(),
            entry: Some("main".to_owned()),
            has_data: false,
            kits: ImportedKits::default(),
        }
    }

    pub fn of_text(name: &str, text: &str) -> Tree {
        Tree::of([(name.into(), text.into())].into(), name.to_owned())
    }

    /// The name of the copy of the user's source.
    pub fn own_copy(&self) -> &str {
        self.solution.as_ref().unwrap_or(&self.source)
    }

    /// Its copies of testlib.
    pub fn testlib_headers(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys().filter(|path| path.ends_with(TESTLIB))
    }

    /// The kit of the program that was built from it. A file that the build only copied, such as a
    /// binary among its data, does not count.
    pub fn kit_of(&self, built: &[CachedFile]) -> Option<Kit> {
        let mut made = built
            .iter()
            .filter(|(name, bytes)| self.files.get(name) != Some(bytes));
        made.find_map(|(_, bytes)| Kit::marked_in(bytes))
            .or(self.kits.in_python)
    }

    /// A command with the companions put after the word `{source}`.
    pub fn expanded(&self, template: &[String]) -> Vec<String> {
        let mut words = Vec::new();
        for word in template {
            words.push(word.clone());
            if word == "{source}" {
                words.extend_from_slice(&self.companions);
            }
        }
        words
    }

    pub fn main_text(&self) -> &[u8] {
        let text = self.files.get(Path::new(&self.source));
        text.map_or(&[], Vec::as_slice)
    }

    pub fn key(&self) -> Key {
        let files: Vec<_> = self
            .files
            .iter()
            .map(|(name, bytes)| (name.as_os_str(), Key::of_bytes(bytes)))
            .collect();
        Key::of(&(&self.source, &self.companions, files))
    }
}
