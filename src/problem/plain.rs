//! Folders of test files, with no configuration.

use super::{Problem, StoredTest, TestSpec, overlooked};
use crate::common::error::{Result, usage};
use crate::common::files;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub fn load(root: &Path) -> Result<Problem> {
    let mut problem = Problem::empty(root.to_owned());
    let tests = stored_tests(root, "", &mut problem.warnings)?;
    if tests.is_empty() {
        return Err(usage!("{} is not a problem: it has no problem.toml and no NAME.in files", root.display()));
    }
    problem.warnings.extend(overlooked::config(root));
    problem.tests = tests.into_iter().map(TestSpec::Stored).collect();
    Ok(problem)
}

/// Each `NAME.in` under `folder`, with `NAME.ans` or else `NAME.out`, in natural order. Names get `prefix`.
pub fn stored_tests(folder: &Path, prefix: &str, warnings: &mut Vec<String>) -> Result<Vec<StoredTest>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let paths = files::walk(folder)?;
    let with_extension = |wanted: &'static str| {
        let matching =
            paths.iter().filter(move |path| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted)));
        matching.map(|path| (path.with_extension(""), path))
    };
    let mut answers: HashMap<PathBuf, &PathBuf> = with_extension("out").chain(with_extension("ans")).collect();
    let tests = with_extension("in").map(|(stem, input)| StoredTest {
        name: format!("{prefix}{}", stem.strip_prefix(folder).unwrap_or(&stem).display()),
        is_sample: !prefix.is_empty(),
        input: input.clone(),
        answer: answers.remove(&stem).cloned(),
    });
    let tests = tests.collect();
    // `a.out` is a compiler's.
    let mut strays: Vec<_> = answers.into_values().filter(|path| !path.ends_with("a.out")).collect();
    strays.sort();
    warnings.extend(
        strays.iter().take(5).map(|path| format!("{} has no .in file beside it, and is ignored", path.display())),
    );
    Ok(tests)
}
