//! Problems get downloaded, and a link in one could hand any of the user's files to its programs.

use super::checker::CheckerSpec;
use super::model::{Format, Problem, TestSpec};
use super::paths::is_hidden;
use crate::common::error::{Result, usage};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Refuses a link at or below `start` that leads outside `root`. A hidden folder, such as `.venv`,
/// is searched only if a link leads into it.
pub fn refuse_escapes(root: &Path, start: &Path) -> Result<()> {
    let real_root = root.canonicalize().unwrap_or_default();
    let mut waiting = vec![start.to_owned()];
    let mut seen = HashSet::new();
    while let Some(path) = waiting.pop() {
        let Ok(real) = path.canonicalize() else {
            continue;
        };
        if !real.starts_with(&real_root) {
            let path = path.display();
            return Err(usage!(
                "{path} is a link that leads outside the problem's folder; \
                 put a copy in its place"
            ));
        }
        if real.is_dir() && seen.insert(real) {
            let is_searched =
                |entry: &DirEntry| !(entry.file_type().is_dir() && is_hidden(entry.file_name()));
            let entries = WalkDir::new(path)
                .min_depth(1)
                .into_iter()
                .filter_entry(is_searched)
                .flatten();
            waiting.extend(
                entries
                    .filter(DirEntry::path_is_symlink)
                    .map(DirEntry::into_path),
            );
        }
    }
    Ok(())
}

/// The same for the files in hidden folders that the problem's configuration names.
pub fn refuse_hidden_escapes(problem: &Problem) -> Result<()> {
    let tests = problem.tests.iter().flat_map(|spec| match spec {
        TestSpec::Stored(test) => [Some(&test.input), test.answer.as_ref()],
        TestSpec::Generated(batch) => [Some(&batch.generator), None],
    });
    let checker = match &problem.checker {
        CheckerSpec::Program { path, .. } => Some(path),
        CheckerSpec::Builtin(_) => None,
    };
    let interactor = problem
        .interactor
        .as_ref()
        .map(|interactor| &interactor.path);
    tests
        .chain([checker, interactor, problem.solver.as_ref()])
        .flatten()
        .chain(&problem.generators)
        .chain(&problem.validators)
        .chain(problem.solutions.iter().map(|known| &known.path))
        .filter(|path| {
            path.strip_prefix(&problem.root)
                .is_ok_and(|inner| inner.iter().any(is_hidden))
        })
        .try_for_each(|path| refuse_escapes(&problem.root, path))
}

/// An archive may name no folder of headers outside `top`, where it was unpacked.
pub fn refuse_includes_outside(problem: &Problem, top: &Path) -> Result<()> {
    let top = top.canonicalize().unwrap_or_default();
    let is_outside = |folder: &&PathBuf| {
        folder
            .canonicalize()
            .is_ok_and(|real| !real.starts_with(&top))
    };
    match problem.extras.includes.iter().find(is_outside) {
        Some(_) if problem.format == Format::Native => {
            Err(usage!("`include` names a folder outside the archive"))
        }
        _ => Ok(()),
    }
}
