//! Folders of test files, with no configuration.

use super::{Problem, StoredTest, TestSpec, overlooked};
use crate::common::error::{Result, usage};
use crate::common::files;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub fn load(root: &Path) -> Result<Problem> {
    let mut problem = Problem::empty(root.to_owned());
    let mut tests = other_layout(root)?;
    if tests.is_empty() {
        tests = stored_tests(root, "", &mut problem.warnings)?;
    }
    if tests.is_empty() {
        return Err(usage!(
            "{} is not a problem: it has no problem.toml and no NAME.in files",
            root.display()
        ));
    }
    problem.warnings.extend(overlooked::config(root));
    problem.tests = tests.into_iter().map(TestSpec::Stored).collect();
    Ok(problem)
}

/// The tests of a folder that is laid out as Library Checker, CMS or Polygon would, or as
/// `inputN.txt` by hand.
fn other_layout(root: &Path) -> Result<Vec<StoredTest>> {
    let paths = files::walk(root)?;
    let answer_of = |input: &Path| {
        let (name, folder) = (input.file_name()?.to_str()?, input.parent()?);
        let beside = |inputs: &str, outputs: &str| {
            if folder.ends_with(inputs) {
                folder.with_file_name(outputs)
            } else {
                folder.to_owned()
            }
        };
        if let Some(stem) = name.strip_suffix(".in") {
            return Some(beside("in", "out").join(format!("{stem}.out")))
                .filter(|answer| answer.parent() != Some(folder));
        }
        match name
            .strip_prefix("input")
            .filter(|rest| rest.ends_with(".txt"))
        {
            Some(rest) => Some(beside("input", "output").join(format!("output{rest}"))),
            None => name
                .bytes()
                .all(|byte| byte.is_ascii_digit())
                .then(|| input.with_extension("a")),
        }
    };
    let inputs: Vec<(&PathBuf, PathBuf)> = paths
        .iter()
        .filter_map(|input| Some((input, answer_of(input)?)))
        .collect();
    let is_usual = |path: &PathBuf| {
        path.extension().is_some_and(|extension| extension == "in") && answer_of(path).is_none()
    };
    if paths.iter().any(is_usual) || !inputs.iter().any(|(_, answer)| answer.exists()) {
        return Ok(Vec::new());
    }
    let folders = inputs
        .iter()
        .map(|(input, _)| input.parent())
        .collect::<std::collections::HashSet<_>>()
        .len();
    let test = |(input, answer): (&PathBuf, PathBuf)| {
        let base = if folders == 1 {
            files::folder_of(input)
        } else {
            root
        };
        let name = input
            .strip_prefix(base)
            .unwrap_or(input)
            .with_extension("")
            .display()
            .to_string();
        StoredTest {
            name,
            is_sample: false,
            input: input.clone(),
            answer: answer.exists().then_some(answer),
            flags: Default::default(),
        }
    };
    Ok(inputs.into_iter().map(test).collect())
}

/// Each `NAME.in` under `folder`, with `NAME.ans` or else `NAME.out`, in natural order. Names get
/// `prefix`.
pub fn stored_tests(
    folder: &Path,
    prefix: &str,
    warnings: &mut Vec<String>,
) -> Result<Vec<StoredTest>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let paths = files::walk(folder)?;
    let with_extension = |wanted: &'static str| {
        let matching = paths.iter().filter(move |path| {
            path.extension()
                .is_some_and(|found| found.eq_ignore_ascii_case(wanted))
        });
        matching.map(|path| (path.with_extension(""), path))
    };
    let mut answers: HashMap<PathBuf, &PathBuf> =
        with_extension("out").chain(with_extension("ans")).collect();
    let tests = with_extension("in").map(|(stem, input)| StoredTest {
        name: format!(
            "{prefix}{}",
            stem.strip_prefix(folder).unwrap_or(&stem).display()
        ),
        is_sample: !prefix.is_empty(),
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
    warnings.extend(strays.iter().take(5).map(|path| {
        format!(
            "{} has no .in file beside it, and is ignored",
            path.display()
        )
    }));
    Ok(tests)
}
