//! The configuration files and jury programs of judges whose formats hardcase does not read.
//!
//! They are known by name alone, in any letter case, and never opened.

use super::limits::LimitTable;
use super::model::Problem;
use super::paths::{self, entries, entries_where, file_name, is_test_file};
use crate::common::units::{Size, Time};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const CONFIG_STEMS: &str = "config conf cfg configuration init task problem prob metadata meta \
    info data limits subtasks scoring judge grader tester valuer testplan testdata test_group \
    serve generators manifest domjudge-problem";
const CONFIG_EXTENSIONS: &str = "yaml yml json toml xml ini conf cfg properties";
const WHOLE_CONFIG_NAMES: &str = "info config conf limits timelimit time_limit .timelimit \
    config.txt limits.txt timelimit.txt subtasks.txt";
const PROGRAM_STEMS: &str = "checker check chk spj cor correttore corrector judge judger \
    comparator compare scorer interactor interact interactive manager grader graders stub \
    validator validators validate val verifier valuer special_judge specialjudge";
/// The words that mark a jury program as the first or last word of a longer name.
const PROGRAM_WORDS: &str = "checker chk spj interactor grader validator validators";
/// Tests, statements and build products, whatever their stem.
const OTHER_EXTENSIONS: &str = "in ans out a txt md pdf html tex png jpg svg log o d pyc class";
/// The folders in which a problem keeps its tests.
const TEST_FOLDERS: &str = "test tests testdata test_data testcase testcases test_case \
    test_cases data cases sample samples example examples";
/// The folders in which it keeps its programs.
const PROGRAM_FOLDERS: &str = "files prog src require attic";
/// How many files of a checker's folder are named.
const MAX_FILES_PER_FOLDER: usize = 3;

fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

pub fn is_test_folder(path: &Path) -> bool {
    is_among(&file_name(path).to_lowercase(), TEST_FOLDERS)
}

/// Whether `folder` is named like one in which a problem keeps programs.
pub fn is_program_folder(folder: &Path) -> bool {
    let name = file_name(folder).to_lowercase();
    is_among(&name, PROGRAM_STEMS)
        || is_among(&name, PROGRAM_FOLDERS)
        || is_among(
            &name,
            "gen generator generators solution solutions input_validators",
        )
}

/// Whether `name` is probably meant as `known`, as `Problem.yml` is as `problem.yaml`.
pub fn is_misspelling(name: &str, known: &str) -> bool {
    let name = name.to_lowercase().replace(".yml", ".yaml");
    let is_near =
        name.len().abs_diff(known.len()) <= 1 && strsim::damerau_levenshtein(&name, known) <= 1;
    is_near || (known.contains('.') && name.starts_with(known))
}

fn is_config(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut parts = name.split('.');
    let stem = parts.next().unwrap_or_default();
    let has_config_extension = parts.any(|part| is_among(part, CONFIG_EXTENSIONS));
    (has_config_extension
        && (is_among(stem, CONFIG_STEMS)
            || (stem != "problems" && is_misspelling(stem, "problem"))))
        || is_among(&name, WHOLE_CONFIG_NAMES)
}

/// Whether a file or folder is named like a checker, an interactor, a grader or a validator.
fn is_program(name: &str) -> bool {
    let name = name.to_lowercase();
    let (stem, extension) = name.split_once('.').unwrap_or((&name, ""));
    if is_among(
        extension.rsplit('.').next().unwrap_or_default(),
        OTHER_EXTENSIONS,
    ) {
        return false;
    }
    let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let words = stem.split(['_', '-']);
    let mut outer_words = words.clone().take(1).chain(words.rev().take(1));
    // Sinol packages put the task's id before `chk`.
    is_among(stem, PROGRAM_STEMS)
        || stem.ends_with("chk")
        || outer_words.any(|word| is_among(word, PROGRAM_WORDS))
}

/// Whether `folder` itself has another judge's configuration.
pub fn has_config(folder: &Path) -> bool {
    let named = others_where(folder, is_config);
    named.iter().any(|path| path.is_file())
}

/// The entries with such a name that are no tests.
fn others_where(folder: &Path, is_wanted: fn(&str) -> bool) -> Vec<PathBuf> {
    entries_where(folder, |name, is_file| {
        !is_test_file(name, is_file) && is_wanted(name)
    })
}

/// The configuration files and jury programs in `root`, in its usual subfolders and on the way to
/// each of `inputs`. The paths are relative to `root`.
pub fn files_in<'a>(root: &Path, inputs: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let mut holding_tests = BTreeSet::new();
    for input in inputs {
        for folder in input.ancestors().skip(1) {
            if folder == root || !holding_tests.insert(folder) {
                break;
            }
        }
    }
    let usual = others_where(root, |name| {
        is_test_folder(Path::new(name)) || is_among(&name.to_lowercase(), PROGRAM_FOLDERS)
    });
    let mut folders = holding_tests.clone();
    folders.insert(root);
    folders.extend(usual.iter().map(PathBuf::as_path));

    let mut found = Vec::new();
    for folder in folders {
        let hidden = Some(folder.join(".timelimit")).filter(|path| path.exists());
        let named = others_where(folder, |name| is_config(name) || is_program(name));
        for path in named.into_iter().chain(hidden) {
            if holding_tests.contains(&*path) {
                continue;
            }
            if path.is_dir() {
                found.extend(main_files(&path));
            } else {
                found.push(path);
            }
        }
    }
    let relative = found.iter().flat_map(|path| path.strip_prefix(root));
    relative.map(Path::to_owned).collect()
}

/// The files that stand for a program's folder: those that are no headers, or else the folder.
fn main_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = entries(folder);
    files.retain(|path| !paths::has_extension(path, &["h", "hpp"]) && !path.ends_with("Makefile"));
    files.truncate(MAX_FILES_PER_FOLDER);
    if files.is_empty() {
        files.push(folder.to_owned());
    }
    files
}

/// The end of an error about a folder with no tests: the files that may tell another judge where
/// they are, or nothing.
pub fn remark(root: &Path) -> String {
    let found = files_in(root, std::iter::empty());
    if found.is_empty() {
        return String::new();
    }
    format!(
        "; these look like another judge's files, and were not read: {}",
        names(root, found.iter())
    )
}

/// The warning about [`Problem::unread`], leaving out the files that the command line puts to use.
pub fn unread_warning(problem: &Problem, in_use: &[&Path]) -> Option<String> {
    let in_use: Vec<PathBuf> = in_use.iter().flat_map(|path| path.canonicalize()).collect();
    let is_unread = |path: &&PathBuf| {
        let real = problem.root.join(path).canonicalize();
        !real.is_ok_and(|real| in_use.contains(&real))
    };
    let mut unread = problem.unread.iter().filter(is_unread).peekable();
    unread.peek()?;
    let default = LimitTable::default().base;
    Some(format!(
        "{} is taken for a plain folder of tests, and these were not read: {}. The default limits \
         ({}, {}) and the `tokens` checker are in use, except where --time-limit, --memory-limit \
         or --checker sets another",
        problem.origin(),
        names(&problem.root, unread),
        Time(default.time),
        Size(default.memory)
    ))
}

fn names<'a>(root: &Path, files: impl Iterator<Item = &'a PathBuf>) -> String {
    let name = |path: &PathBuf| {
        let slash = if root.join(path).is_dir() { "/" } else { "" };
        format!("{}{slash}", path.display())
    };
    paths::listed(&files.map(name).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_judges_configurations_are_known_in_any_case() {
        let names = "config.yaml CONFIG.YML config.json init.yml task.yaml problem.conf \
            problem.json metadata.yaml data.yml info problem.rbx.yml problem.cfg Problem.yaml \
            probelm.toml problem.toml.txt domjudge-problem.INI";
        for name in names.split_whitespace() {
            assert!(is_config(name), "{name}");
        }
    }

    #[test]
    fn jury_programs_are_known_by_their_stem() {
        let names = "chk.cpp check.dpr Checker.java spj.cc checker cor interactor.py grader.h \
            validator.cpp val.cpp abcchk.cpp output_validators sum_checker.cpp checker2.py";
        for name in names.split_whitespace() {
            assert!(is_program(name), "{name}");
        }
    }

    #[test]
    fn a_contestant_s_files_are_neither() {
        let names = "main.cpp a.out sol.py brute.cpp gen.py checkers.cpp checkmate.rs check.in \
            validator.ans problem.md problem.pdf task.cpp data.in Cargo.toml package.json \
            compile_commands.json Makefile notes.txt";
        for name in names.split_whitespace() {
            assert!(!is_config(name) && !is_program(name), "{name}");
        }
    }
}
