//! Folders of problems, told apart from one problem whose tests lie in folders.
//!
//! A subfolder is a problem for certain if it is a package: it has a configuration that hardcase
//! reads. One with tests is probably a problem if it also has another judge's files, a statement or
//! a folder such as `tests/`, or if its parent says that it is a contest. Once there is a package
//! or two probable problems, each other subfolder with tests is a plain problem.

use super::paths::{entries, entries_where, file_name, is_test_file};
use super::{archive, foreign, formats, test_files};
use crate::common::files;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// How many levels of folders are searched.
const MAX_DEPTH: usize = 4;
const CONTEST_FILES: [&str; 6] = [
    "contest.yaml",
    "contest.yml",
    "contest.xml",
    "contest.rbx.yml",
    "problems.yaml",
    "problemset.yaml",
];

/// What a folder with no configuration holds.
#[derive(Default)]
pub struct Contents {
    /// Folders and zip files, in natural order. None, if the folder is at most one plain problem.
    pub problems: Vec<PathBuf>,
    /// One of the files or folders of tests beside those problems that belong to none of them.
    pub loose_tests: Option<PathBuf>,
}

pub fn contents(folder: &Path) -> Contents {
    let mut visited = HashSet::from_iter(folder.canonicalize());
    let found = search(folder, 1, &mut visited);
    if !found.is_contest() {
        return Contents::default();
    }
    let has_package = !found.packages.is_empty();
    let mut problems = [found.packages, found.probable].concat();
    let mut loose_tests = None;
    for path in found.others {
        if !test_files::holds_tests(&path) {
            continue;
        }
        if path.is_dir() && !is_part_of_a_problem(&path) {
            problems.push(path);
        } else {
            loose_tests.get_or_insert(path);
        }
    }
    // A folder with tests of its own is one problem, unless a package says otherwise.
    if !has_package && loose_tests.is_some() {
        return Contents::default();
    }
    problems.sort_by(|a, b| files::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Contents {
        problems,
        loose_tests,
    }
}

/// The subfolders with tests, in a plain folder with no tests of its own.
pub fn possible_problems(folder: &Path) -> Vec<PathBuf> {
    let is_problem = |path: &PathBuf| path.is_dir() && !is_part_of_a_problem(path);
    let with_tests = entries(folder)
        .into_iter()
        .filter(|path| test_files::holds_tests(path));
    let found = with_tests.map(|path| Some(path).filter(is_problem));
    let found = formats::format_of(folder)
        .is_none()
        .then(|| found.collect::<Option<Vec<_>>>());
    let mut found = found.flatten().unwrap_or_default();
    found.sort_by(|a, b| files::natural_order(&file_name(a), &file_name(b)));
    found
}

/// Whether `folder` has a file that describes a contest.
pub fn says_so(folder: &Path) -> bool {
    CONTEST_FILES.iter().any(|name| folder.join(name).exists())
}

#[derive(Default)]
struct Found {
    packages: Vec<PathBuf>,
    probable: Vec<PathBuf>,
    /// The files and folders beside those.
    others: Vec<PathBuf>,
}

impl Found {
    fn is_contest(&self) -> bool {
        !self.packages.is_empty() || self.probable.len() > 1
    }
}

fn search(folder: &Path, depth: usize, visited: &mut HashSet<PathBuf>) -> Found {
    let says_contest = folder.ends_with("problems") || says_so(folder);
    // Another judge's configuration describes the whole folder, and its subfolders are its parts.
    let is_one_problem = !says_contest && foreign::has_config(folder);
    let mut found = Found::default();
    // One input stands for all the tests beside it.
    let mut first_input: Option<String> = None;
    let mut paths = entries_where(folder, |name, is_file| {
        let is_test = is_test_file(name, is_file);
        if is_test && name.ends_with(".in") && first_input.as_deref().is_none_or(|it| name < it) {
            first_input = Some(name.to_owned());
        }
        !is_test
    });
    paths.extend(first_input.map(|name| folder.join(name)));
    paths.sort();
    for path in paths {
        if !path.is_dir() {
            if archive::holds_package(&path) && !is_unpacked_beside(&path) {
                found.packages.push(path);
            } else {
                found.others.push(path);
            }
            continue;
        }
        if !path.canonicalize().is_ok_and(|real| visited.insert(real)) {
            continue;
        }
        if formats::format_of(&path).is_some() {
            found.packages.push(path);
            continue;
        }
        let mut inner = Found::default();
        if depth < MAX_DEPTH {
            inner = search(&path, depth + 1, visited);
        }
        let may_be_problem = !is_one_problem && !is_part_of_a_problem(&path);
        if may_be_problem
            && !inner.is_contest()
            && (says_contest || looks_like_a_problem(&path))
            && test_files::holds_tests(&path)
        {
            found.probable.push(path);
        } else if !inner.packages.is_empty() || (may_be_problem && !inner.probable.is_empty()) {
            found.packages.extend(inner.packages);
            found.probable.extend(inner.probable);
            found.others.extend(inner.others);
        } else {
            found.others.push(path);
        }
    }
    found
}

/// Whether `a.zip` lies beside the package `a/`, of which it is then an export or the download.
fn is_unpacked_beside(archive: &Path) -> bool {
    formats::format_of(&archive.with_extension("")).is_some()
}

fn looks_like_a_problem(folder: &Path) -> bool {
    let is_sign = |path: &PathBuf| {
        let name = file_name(path).to_lowercase();
        name.starts_with("statement") || (foreign::is_test_folder(path) && path.is_dir())
    };
    entries(folder).iter().any(is_sign) || !foreign::files_in(folder, std::iter::empty()).is_empty()
}

/// Whether a folder is named like one problem's tests, or like a group of them.
fn is_part_of_a_problem(folder: &Path) -> bool {
    const NAMES: [&str; 12] = [
        "in", "out", "input", "output", "secret", "pretests", "subtask", "subtasks", "sub",
        "group", "batch", "testset",
    ];
    let name = file_name(folder).to_lowercase();
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || "_- ".contains(c));
    NAMES.contains(&name) || foreign::is_test_folder(Path::new(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::writer;

    /// The problems in a folder of these empty files.
    fn problems(names: &str) -> String {
        let root = tempfile::tempdir().unwrap();
        for name in names.split_whitespace() {
            writer::replace(&root.path().join(name), &b""[..]).unwrap();
        }
        let found = contents(root.path()).problems;
        let relative = found.iter().flat_map(|path| path.strip_prefix(&root));
        let names: Vec<_> = relative.map(|path| path.display().to_string()).collect();
        names.join(" ")
    }

    #[test]
    fn packages_are_found_at_any_level_with_their_plain_neighbours() {
        assert_eq!(problems("p10/problem.toml p2/problem.xml"), "p2 p10");
        assert_eq!(problems("a/problem.yaml b/1.in notes/todo.md"), "a b");
        assert_eq!(
            problems("x/a/info.toml x/b/1.in y/c/problem.toml"),
            "x/a x/b y/c"
        );
        assert_eq!(
            problems("a/problem.toml a/old/problem.toml tests/1.in"),
            "a"
        );
    }

    #[test]
    fn two_folders_that_look_like_problems_make_a_contest() {
        for names in [
            "a/init.yml a/1.in b/chk.cpp b/1.in",
            "a/testdata/config.yaml a/testdata/1.in b/testdata/config.yaml b/testdata/1.in",
            "a/test/1.in b/statement.md b/1.in",
            "contest.yaml a/input/input0.txt b/1.in",
        ] {
            assert_eq!(problems(names), "a b", "{names}");
        }
        assert_eq!(
            problems("problems/a/1.in problems/b/1.in"),
            "problems/a problems/b"
        );
    }

    #[test]
    fn the_parts_of_one_problem_make_none() {
        for names in [
            "small/1.in large/1.in",
            "1/in/1.in 2/in/1.in",
            "subtask1/config.json subtask1/1.in subtask2/config.json subtask2/1.in",
            "config.yaml easy/tests/1.in hard/tests/1.in",
            "checker/check.cpp interactor/interactor.cpp tests/1.in",
            "samples/1.in easy/tests/1.in hard/tests/1.in",
            "only/task.yaml only/1.in",
        ] {
            assert_eq!(problems(names), "", "{names}");
        }
    }
}
