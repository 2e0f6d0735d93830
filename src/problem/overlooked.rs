//! Warnings about files that their author probably takes to be in use, and that are not.

use super::native::CONFIG;
use crate::toolchain::Languages;
use std::path::{Path, PathBuf};

/// A `Problem.toml` or `problem.toml.txt` in a folder that has no configuration.
pub fn config(root: &Path) -> Option<String> {
    let path = first(root, |name, _| name.starts_with(CONFIG))?;
    Some(format!(
        "{} is ignored: it must be called {CONFIG}",
        path.display()
    ))
}

/// Tests beside a configuration, as when one is added to a plain folder.
pub fn loose_tests(root: &Path) -> Option<String> {
    let has_answer = |input: &Path| {
        ["ans", "out"]
            .iter()
            .any(|extension| input.with_extension(extension).exists())
    };
    let path = first(root, |name, path| name.ends_with(".in") && has_answer(path))?;
    Some(format!(
        "{} is ignored: with a {CONFIG}, tests belong in samples/ or tests/",
        path.display()
    ))
}

/// A checker's source in a folder whose configuration names no checker.
pub fn checker(root: &Path, languages: &Languages) -> Option<String> {
    let path = first(root, |name, path| {
        name.starts_with("checker.") && languages.by_extension(path).is_some()
    })?;
    Some(format!(
        "{} is ignored: {CONFIG} must name it as the `program` under [checker]",
        path.display()
    ))
}

/// `matches` gets each entry's name in lower case, and its path.
fn first(root: &Path, matches: impl Fn(&str, &Path) -> bool) -> Option<PathBuf> {
    let entries = std::fs::read_dir(root).ok()?.flatten();
    let named = entries.map(|entry| {
        (
            entry.file_name().to_string_lossy().to_lowercase(),
            entry.path(),
        )
    });
    named
        .filter(|(name, path)| matches(name, path))
        .map(|(_, path)| path)
        .min()
}
