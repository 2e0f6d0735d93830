//! Warnings about files that their author probably takes to be in use, and that are not.

use super::config_names::{self, NATIVE};
use super::paths::{entries, file_name, file_stem};
use crate::toolchain::Languages;
use std::path::Path;

/// A `Problem.toml` or `problem.yml` in a folder that has no configuration.
pub fn misnamed_config(root: &Path) -> Option<String> {
    entries(root).iter().find_map(|path| {
        let meant = config_names::meant_by(&file_name(path))?;
        Some(format!(
            "{} is ignored: it must be called {meant}",
            path.display()
        ))
    })
}

/// A package inside a folder that has tests of its own.
pub fn package(path: &Path) -> String {
    let config = config_names::first_in(path).map(|name| path.join(name));
    format!(
        "{} is ignored, with its tests, checker and limits: to use it, give {} as PROBLEM",
        config.as_deref().unwrap_or(path).display(),
        path.display()
    )
}

/// Tests beside a `problem.toml`, as when one is added to a plain folder.
pub fn loose_tests(root: &Path) -> Option<String> {
    let has_answer = |input: &Path| {
        ["ans", "out"]
            .iter()
            .any(|extension| input.with_extension(extension).exists())
    };
    let path = entries(root)
        .into_iter()
        .find(|path| file_name(path).to_lowercase().ends_with(".in") && has_answer(path))?;
    Some(format!(
        "{} is ignored: with a {NATIVE}, tests belong in samples/ or tests/",
        path.display()
    ))
}

/// A checker's source beside a `problem.toml` that names no checker.
pub fn checker(root: &Path, languages: &Languages) -> Option<String> {
    let path = entries(root).into_iter().find(|path| {
        let stem = file_stem(path).to_lowercase();
        ["checker", "chk", "spj"].contains(&stem.as_str()) && languages.by_extension(path).is_some()
    })?;
    Some(format!(
        "{} is ignored: {NATIVE} must name it as the `program` under [checker]",
        path.display()
    ))
}
