//! Finding the tests in a folder by the names of their files.

use super::model::StoredTest;
use super::paths::{dangles, is_hidden};
use crate::common::error::Result;
use crate::common::files;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_STRAY_WARNINGS: usize = 5;

/// Whether `path` is a test's input in one of the known layouts, or a folder with one.
pub fn holds_tests(path: &Path) -> bool {
    let is_input = |path: &Path| {
        has_extension(path, "in")
            || other_answer(path)
                .is_some_and(|answer| has_extension(path, "txt") || answer.exists())
    };
    WalkDir::new(path)
        .into_iter()
        .filter_entry(|entry| !is_hidden(entry.file_name()))
        .flatten()
        .any(|entry| is_input(entry.path()))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(wanted))
}

/// The answer to `input` in the layouts of Library Checker (`in/NAME.in`), CMS (`inputN.txt`) and
/// Polygon (`01`).
fn other_answer(input: &Path) -> Option<PathBuf> {
    let name = input.file_name()?.to_str()?;
    let folder = input.parent()?;
    if let Some(stem) = name.strip_suffix(".in") {
        let answers = folder.with_file_name("out");
        return folder
            .ends_with("in")
            .then(|| answers.join(format!("{stem}.out")));
    }
    if let Some(rest) = name.strip_prefix("input")
        && rest.ends_with(".txt")
    {
        let answers = if folder.ends_with("input") {
            &folder.with_file_name("output")
        } else {
            folder
        };
        return Some(answers.join(format!("output{rest}")));
    }
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| input.with_extension("a"))
}

/// The tests among `paths` in one of those layouts. There are none if some `NAME.in` is outside
/// them, or if no input has its answer.
pub fn in_other_layout(root: &Path, paths: &[PathBuf]) -> Vec<StoredTest> {
    let mut pairs = Vec::new();
    for path in paths {
        match other_answer(path) {
            Some(answer) => pairs.push((path, answer)),
            None if path.extension().is_some_and(|found| found == "in") => return Vec::new(),
            None => {}
        }
    }
    if !pairs.iter().any(|(_, answer)| answer.exists()) {
        return Vec::new();
    }
    let folders: HashSet<_> = pairs.iter().map(|(input, _)| input.parent()).collect();
    let is_one_folder = folders.len() == 1;
    let test = |(input, answer): (&PathBuf, PathBuf)| {
        let base = if is_one_folder {
            files::folder_of(input)
        } else {
            root
        };
        let relative = input.strip_prefix(base).unwrap_or(input);
        StoredTest {
            name: relative.with_extension("").display().to_string(),
            is_sample: false,
            input: input.clone(),
            answer: (answer.exists() || dangles(&answer)).then_some(answer),
            flags: Default::default(),
        }
    };
    pairs.into_iter().map(test).collect()
}

/// Each `NAME.in` among `paths`, which lie under `folder`, with `NAME.ans` or else `NAME.out`.
pub fn in_usual_layout(
    folder: &Path,
    paths: &[PathBuf],
    warnings: &mut Vec<String>,
) -> Vec<StoredTest> {
    let by_stem = |extension: &'static str| {
        let matching = paths
            .iter()
            .filter(move |path| has_extension(path, extension));
        matching.map(|path| (path.with_extension(""), path))
    };
    let mut answers: HashMap<PathBuf, &PathBuf> = by_stem("out").chain(by_stem("ans")).collect();
    let tests = by_stem("in").map(|(stem, input)| StoredTest {
        name: stem
            .strip_prefix(folder)
            .unwrap_or(&stem)
            .display()
            .to_string(),
        is_sample: false,
        input: input.clone(),
        answer: answers.remove(&stem).cloned(),
        flags: Default::default(),
    });
    let tests = tests.collect();
    // `a.out` is a compiler's.
    let mut strays: Vec<_> = answers
        .into_values()
        .filter(|path| !path.ends_with("a.out"))
        .collect();
    strays.sort();
    for stray in strays.iter().take(MAX_STRAY_WARNINGS) {
        warnings.push(format!(
            "{} has no .in file beside it, and is ignored",
            stray.display()
        ));
    }
    tests
}

/// The files under `folder`, which may be missing, in natural order.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.exists() {
        files::walk(folder)
    } else {
        Ok(Vec::new())
    }
}
