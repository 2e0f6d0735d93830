//! The kits that hardcase carries, and how to tell that a program uses one.

use super::cache::CachedFile;
use super::language::Language;
use hardcase_generators::internal::{CPP_PORT, PYTHON_PORT};
use memchr::memmem;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The kind of resident program that a kit's `main` makes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kit {
    Generator,
    Validator,
    Solver,
    Checker,
    ComparingChecker,
}

impl Kit {
    const ALL: [Kit; 5] = [
        Kit::Generator,
        Kit::Validator,
        Kit::Solver,
        Kit::Checker,
        Kit::ComparingChecker,
    ];

    pub fn name(self) -> &'static str {
        [
            "generator",
            "validator",
            "solver",
            "checker",
            "comparing checker",
        ][self as usize]
    }

    /// What a resident program says first. Its binary holds these bytes only if it calls that kit's
    /// `main`.
    pub fn greeting(self) -> String {
        format!("hardcase-kit/1 {}\n", self.name())
    }

    /// The kit whose marker is in one of a build's files.
    pub(super) fn marked_in(contents: &[CachedFile]) -> Option<Kit> {
        let is_marked = |kit: &Kit| {
            let marker = kit.greeting();
            contents.iter().any(|(_, bytes)| {
                bytes.starts_with(b"\x7fELF") && memmem::find(bytes, marker.as_bytes()).is_some()
            })
        };
        let in_python = || {
            contents
                .iter()
                .any(|(name, bytes)| imports_module(name, bytes))
                .then_some(Kit::Generator)
        };
        Kit::ALL.into_iter().find(is_marked).or_else(in_python)
    }
}

/// A Rust kit.
pub struct Crate {
    pub name: &'static str,
    pub source: &'static [(&'static str, &'static str)],
}

pub const CRATES: [Crate; 2] = [
    Crate {
        name: "hardcase_checkers",
        source: hardcase_checkers::internal::SOURCE,
    },
    Crate {
        name: "hardcase_generators",
        source: hardcase_generators::internal::SOURCE,
    },
];

/// The Rust kits that these files name, if `language` is the one that builds Rust.
pub fn crates_named_in(
    language: &Language,
    files: &BTreeMap<PathBuf, Vec<u8>>,
) -> impl Iterator<Item = &'static Crate> {
    let is_rust = language
        .extensions
        .iter()
        .any(|extension| extension == "rs");
    let names = |kit: &Crate, name: &PathBuf, bytes: &[u8]| {
        name.extension().is_some_and(|extension| extension == "rs")
            && memmem::find(bytes, kit.name.as_bytes()).is_some()
    };
    CRATES
        .iter()
        .filter(move |kit| is_rust && files.iter().any(|(name, bytes)| names(kit, name, bytes)))
}

/// Adds the C++ header or the Python module where a source asks for it. A copy of the user's own is
/// replaced, since it may speak another version of the protocol.
pub fn add_ports(files: &mut BTreeMap<PathBuf, Vec<u8>>) {
    let uses_header = files
        .values()
        .any(|bytes| memmem::find(bytes, CPP_PORT.0.as_bytes()).is_some());
    let uses_module = files
        .iter()
        .any(|(name, bytes)| imports_module(name, bytes));
    for ((name, text), _) in [(CPP_PORT, uses_header), (PYTHON_PORT, uses_module)]
        .into_iter()
        .filter(|&(_, is_used)| is_used)
    {
        files.retain(|path, _| !path.ends_with(name));
        files.insert(name.into(), text.into());
    }
}

pub fn is_port(path: &Path) -> bool {
    [CPP_PORT, PYTHON_PORT]
        .iter()
        .any(|(name, _)| path == Path::new(name))
}

/// In Python the marker is the import.
fn imports_module(name: &Path, bytes: &[u8]) -> bool {
    let imports = |line: &str| {
        let mut words = line
            .split('#')
            .next()
            .unwrap_or_default()
            .split([' ', '\t', ',', ';'])
            .filter(|word| !word.is_empty());
        matches!(words.next(), Some("import" | "from")) && words.any(|word| word == "hardcase")
    };
    name.extension().is_some_and(|extension| extension == "py")
        && String::from_utf8_lossy(bytes).lines().any(imports)
}
