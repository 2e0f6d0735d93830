//! The fingerprint of a program in a journal of format 1. It is a stored format.
//!
//! The format hashes the files that the *search by words* finds, with those that only a comment
//! mentions, although a build follows real imports. Any further file of the build is hashed after
//! them, so that every dependency counts.

use super::dependencies::has_extension;
use super::kits;
use super::source::Source;
use crate::common::error::Result;
use crate::common::key::Key;
use hardcase_generators::internal::{CPP_PORT, PYTHON_PORT};
use memchr::memmem;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Bundled programs that were rewritten and give the same results: the hash of each, and the one
/// that journals know it by.
const REWRITTEN: [(&str, &str); 2] = [
    // The solver of 27526, which shares a module with the checker.
    (
        "c54f9caeb94e955f1f7898a9c09c9882",
        "6c7675b5873d2c8ee420c3a4a14b634b",
    ),
    // The checker of 27526.
    (
        "bdb53a41175744b5bbda44b852366be7",
        "f03da1b5123818754a597aa6585cace9",
    ),
];

pub fn as_released(hash: Key) -> String {
    let hash = hash.to_string();
    let rewritten = REWRITTEN.iter().find(|(now, _)| *now == hash);
    rewritten.map_or(hash, |(_, released)| (*released).to_owned())
}

/// A hash of a program's files, without the kits. It is the same on every machine.
pub fn of(source: &Source, includes: &[PathBuf]) -> Result<Key> {
    let built = source.tree(includes)?;
    let mut hasher = blake3::Hasher::new();
    let mut add = |name: &Path, bytes: &[u8]| {
        if !kits::is_port(name) {
            hasher.update(name.as_os_str().as_encoded_bytes());
            hasher.update(b"\0");
            hasher.update(blake3::hash(bytes).as_bytes());
        }
    };
    // The search fails if a comment mentions a file that is too large or cannot be read. No journal
    // has such a program's files by words, so those of its build do.
    let Ok(mut mentioned) = source.tree_by_words(includes) else {
        built
            .files
            .iter()
            .for_each(|(name, bytes)| add(name, bytes));
        return Ok(hasher.finalize().into());
    };
    if !source.is_submission() && !source.is_scripts() {
        remove_copies_of_kits(&mut mentioned.files);
    }
    for (name, bytes) in &mentioned.files {
        add(name, bytes);
    }
    // The words miss some real imports, such as a header in `tests/`.
    for (name, bytes) in &built.files {
        let is_hashed = mentioned.files.contains_key(name) && name != Path::new(&mentioned.source);
        if !is_hashed && name != Path::new(&built.source) && !kits::is_copy_of_port(name) {
            add(name, bytes);
        }
    }
    Ok(hasher.finalize().into())
}

/// The format leaves out a user's copy of a kit, in any folder, if a file mentions that kit.
fn remove_copies_of_kits(files: &mut Files) {
    let (header, _) = CPP_PORT;
    let (module, _) = PYTHON_PORT;
    let mentions_header = files
        .values()
        .any(|bytes| memmem::find(bytes, header.as_bytes()).is_some());
    let mentions_module = files.iter().any(|(name, bytes)| {
        has_extension(name, &["py"]) && String::from_utf8_lossy(bytes).lines().any(is_import_of_kit)
    });
    if mentions_header {
        files.retain(|name, _| !name.ends_with(header));
    }
    if mentions_module {
        files.retain(|name, _| !name.ends_with(module));
    }
}

fn is_import_of_kit(line: &str) -> bool {
    let code = line.split('#').next().unwrap_or_default();
    let mut words = code
        .split([' ', '\t', ',', ';'])
        .filter(|word| !word.is_empty());
    matches!(words.next(), Some("import" | "from")) && words.any(|word| word == "hardcase")
}
