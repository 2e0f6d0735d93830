//! A package's `submissions/`, and the verdicts that its folders and `submissions.yaml` call for.

use super::entries;
use super::yaml::Yaml;
use crate::common::error::Result;
use crate::common::files;
use crate::common::verdict::Verdict::{self, *};
use crate::problem::solutions::python_2_warning;
use crate::problem::{Expected, KnownSolution};
use globset::GlobBuilder;
use std::path::Path;

const KEYS: [&str; 6] = [
    "permitted",
    "required",
    "entrypoint",
    "use_for_time_limit",
    "authors",
    "model_solution",
];
/// The format knows no MLE or OLE: running out of memory shows as a crash.
const CRASH: &[Verdict] = &[Re, Mle, Ole];
const ANY: &[Verdict] = &[Wa, Tle, Re, Mle, Ole];

/// The verdicts of which a folder needs one, and those that it also permits.
fn of_folder(name: &str, is_legacy: bool) -> Option<(&'static [Verdict], &'static [Verdict])> {
    Some(match name {
        "accepted" => (&[], &[]),
        "wrong_answer" => (&[Wa], &[]),
        "time_limit_exceeded" => (&[Tle], if is_legacy { &[Wa] } else { &[] }),
        "run_time_error" => (CRASH, if is_legacy { ANY } else { &[] }),
        "rejected" => (ANY, &[]),
        "brute_force" => (&[Tle, Re, Mle, Ole], &[]),
        _ => return None,
    })
}

pub fn load(
    root: &Path,
    is_legacy: bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<KnownSolution>> {
    let (top, mut solutions, mut rules) = (root.join("submissions"), Vec::new(), Vec::new());
    let file = Yaml::read(&top.join("submissions.yaml"), &[])?;
    for pattern in file.keys.keys() {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        let (glob, rule) = (
            glob.map_err(|error| file.error(&error.to_string()))?,
            file.table(pattern),
        );
        let unchecked = rule.keys.keys().filter(|key| !KEYS.contains(&key.as_str()));
        warnings.extend(unchecked.map(|key| {
            file.error(&format!("`{key}` under `{pattern}` is not checked"))
                .to_string()
        }));
        rules.push((glob.compile_matcher(), rule));
    }
    for folder in entries(&top).into_iter().filter(|path| path.is_dir()) {
        let name = folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        for path in entries(&folder) {
            let inner = path.strip_prefix(&top).unwrap_or(&path);
            let matching = rules
                .iter()
                .filter(|(glob, _)| glob.is_match(&name) || glob.is_match(inner));
            // The rule that bears the folder's name comes first.
            let mut matching: Vec<_> = matching
                .map(|(glob, rule)| (glob.glob().glob() != name, rule))
                .collect();
            matching.sort_by_key(|&(is_further, _)| is_further);
            let last = |key| matching.iter().rev().find_map(|(_, rule)| rule.text(key));
            match expected(&name, is_legacy, &matching)? {
                None => warnings.push(format!(
                    "{} is ignored: its folder names no verdict",
                    path.display()
                )),
                Some(_) if is_python_2(&path) => warnings.push(python_2_warning(&path)),
                Some(expected) => solutions.push(KnownSolution {
                    path,
                    expected,
                    entry: last("entrypoint"),
                    is_timed: last("use_for_time_limit").as_deref() != Some("false"),
                }),
            }
        }
    }
    Ok(solutions)
}

/// The rule with a folder's name replaces that folder's defaults, and each further rule narrows
/// what is permitted.
fn expected(folder: &str, is_legacy: bool, rules: &[(bool, &Yaml)]) -> Result<Option<Expected>> {
    let Some((required, also)) =
        of_folder(folder, is_legacy).or((!rules.is_empty()).then_some((&[], ANY)))
    else {
        return Ok((folder == "partially_accepted").then_some(Expected::Partial));
    };
    let (mut required, mut permitted) = (required.to_vec(), [required, also].concat());
    for &(is_further, rule) in rules {
        if let Some(mut allowed) = verdicts(rule, "permitted")? {
            allowed
                .retain(|verdict| *verdict != Ac && (!is_further || permitted.contains(verdict)));
            required.retain(|verdict| allowed.contains(verdict));
            permitted = allowed;
        }
        required = verdicts(rule, "required")?.unwrap_or(required);
    }
    Ok(Some(Expected::PerTest {
        required,
        permitted,
    }))
}

fn is_python_2(path: &Path) -> bool {
    let start = if path.is_file() {
        files::read_up_to(path, 100).unwrap_or_default()
    } else {
        Vec::new()
    };
    String::from_utf8_lossy(&start)
        .lines()
        .next()
        .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
}

fn verdicts(rule: &Yaml, key: &str) -> Result<Option<Vec<Verdict>>> {
    let named = |word: &String| match word.as_str() {
        "AC" => Ok(&[Ac][..]),
        "WA" => Ok(&[Wa][..]),
        "TLE" => Ok(&[Tle][..]),
        "RTE" => Ok(CRASH),
        other => Err(rule.error(&format!("`{other}` is none of AC, WA, TLE and RTE"))),
    };
    rule.words(key)
        .map(|words| {
            Ok(words
                .iter()
                .map(named)
                .collect::<Result<Vec<_>>>()?
                .concat())
        })
        .transpose()
}
