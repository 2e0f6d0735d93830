//! The kits that hardcase carries, and how to tell that a program uses one.

use super::cache::Member;
use memchr::memmem;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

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
    const ALL: [Kit; 5] = [Kit::Generator, Kit::Validator, Kit::Solver, Kit::Checker, Kit::ComparingChecker];

    pub fn name(self) -> &'static str {
        ["generator", "validator", "solver", "checker", "comparing checker"][self as usize]
    }

    /// What a resident program says first. Its binary holds these bytes only if it calls that kit's `main`.
    pub fn greeting(self) -> String {
        format!("hardcase-kit/1 {}\n", self.name())
    }

    /// The kit whose marker is in one of a build's files.
    pub(super) fn marked_in(members: &[Member]) -> Option<Kit> {
        let is_marked = |kit: &Kit| {
            let marker = kit.greeting();
            members
                .iter()
                .any(|(_, bytes)| bytes.starts_with(b"\x7fELF") && memmem::find(bytes, marker.as_bytes()).is_some())
        };
        Kit::ALL.into_iter().find(is_marked)
    }
}

/// A Rust kit.
pub struct Crate {
    pub name: &'static str,
    pub source: &'static [(&'static str, &'static str)],
}

pub const CRATES: [Crate; 2] = [
    Crate { name: "hardcase_checkers", source: hardcase_checkers::internal::SOURCE },
    Crate { name: "hardcase_generators", source: hardcase_generators::internal::SOURCE },
];

/// The Rust kits that these files name.
pub fn crates_named_in(files: &BTreeMap<PathBuf, Vec<u8>>) -> impl Iterator<Item = &'static Crate> {
    let names = |kit: &Crate, name: &PathBuf, bytes: &[u8]| {
        name.extension().is_some_and(|extension| extension == "rs")
            && memmem::find(bytes, kit.name.as_bytes()).is_some()
    };
    CRATES.iter().filter(move |kit| files.iter().any(|(name, bytes)| names(kit, name, bytes)))
}

pub fn add_ports(_files: &mut BTreeMap<PathBuf, Vec<u8>>) {}
