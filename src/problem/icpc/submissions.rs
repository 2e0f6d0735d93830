//! A package's `submissions/`, and the verdicts that its folders and `submissions.yaml` call for.

use crate::common::error::Result;
use crate::common::files;
use crate::common::text::shortened;
use crate::common::verdict::Verdict::{self, *};
use crate::problem::paths::{self, entries, file_name};
use crate::problem::solutions::{Expected, KnownSolution, python_2_warning};
use crate::problem::yaml::Yaml;
use globset::{GlobBuilder, GlobSet};
use std::path::Path;

const MAX_RULES: usize = 1000;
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

/// One entry of `submissions.yaml`.
struct Rule {
    pattern: String,
    glob: GlobSet,
    settings: Yaml,
}

pub fn load(
    root: &Path,
    is_legacy: bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<KnownSolution>> {
    let top = root.join("submissions");
    let rules = rules(&Yaml::read(&top.join("submissions.yaml"))?, warnings)?;
    let mut solutions = Vec::new();
    for folder in entries(&top).into_iter().filter(|path| path.is_dir()) {
        let name = file_name(&folder);
        for path in entries(&folder) {
            let relative = path.strip_prefix(&top).unwrap_or(&path);
            let mut matching: Vec<&Rule> = rules
                .iter()
                .filter(|rule| rule.glob.is_match(&name) || rule.glob.is_match(relative))
                .collect();
            // The rule that bears the folder's name comes first.
            matching.sort_by_key(|rule| rule.pattern != name);
            let last = |key| {
                matching
                    .iter()
                    .rev()
                    .find_map(|rule| rule.settings.text(key))
            };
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

fn rules(file: &Yaml, warnings: &mut Vec<String>) -> Result<Vec<Rule>> {
    if file.keys.len() > MAX_RULES {
        return Err(file.error(&format!(
            "it has more than the limit of {MAX_RULES} patterns"
        )));
    }
    let mut rules = Vec::new();
    for pattern in file.keys.keys() {
        let glob = paths::glob(GlobBuilder::new(pattern).literal_separator(true), pattern)
            .map_err(|cause| file.error(&cause))?;
        let settings = file.table(pattern);
        let shown = shortened(pattern.as_bytes());
        for key in settings
            .keys
            .keys()
            .filter(|key| !KEYS.contains(&key.as_str()))
        {
            warnings.push(file.warning(&format!("`{key}` under `{shown}` is not checked")));
        }
        rules.push(Rule {
            pattern: pattern.clone(),
            glob,
            settings,
        });
    }
    Ok(rules)
}

/// The rule with a folder's name replaces that folder's defaults, and each further rule narrows
/// what is permitted.
fn expected(folder: &str, is_legacy: bool, rules: &[&Rule]) -> Result<Option<Expected>> {
    let (required, also_permitted) = match of_folder(folder, is_legacy) {
        Some(defaults) => defaults,
        None if !rules.is_empty() => (&[][..], ANY),
        None => return Ok((folder == "partially_accepted").then_some(Expected::Partial)),
    };
    let mut permitted = [required, also_permitted].concat();
    let mut required = required.to_vec();
    for rule in rules {
        if let Some(mut allowed) = verdicts(&rule.settings, "permitted")? {
            let replaces = rule.pattern == folder;
            allowed.retain(|verdict| *verdict != Ac && (replaces || permitted.contains(verdict)));
            required.retain(|verdict| allowed.contains(verdict));
            permitted = allowed;
        }
        required = verdicts(&rule.settings, "required")?.unwrap_or(required);
    }
    Ok(Some(Expected::PerTest {
        required,
        permitted,
    }))
}

/// Whether its `#!` line asks for Python 2. Linux reads 256 bytes of that line.
fn is_python_2(path: &Path) -> bool {
    let start = if path.is_file() {
        files::read_up_to(path, 256).unwrap_or_default()
    } else {
        Vec::new()
    };
    String::from_utf8_lossy(&start)
        .lines()
        .next()
        .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
}

fn verdicts(rule: &Yaml, key: &str) -> Result<Option<Vec<Verdict>>> {
    let Some(words) = rule.words(key) else {
        return Ok(None);
    };
    let mut verdicts = Vec::new();
    for word in words {
        let named = match word.as_str() {
            "AC" => &[Ac],
            "WA" => &[Wa],
            "TLE" => &[Tle],
            "RTE" => CRASH,
            other => return Err(rule.error(&format!("`{other}` is none of AC, WA, TLE and RTE"))),
        };
        if !verdicts.contains(&named[0]) {
            verdicts.extend(named);
        }
    }
    Ok(Some(verdicts))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `folder` calls for in 2025-09, if all of these rules match.
    fn under(folder: &str, source: &str) -> Option<Expected> {
        let rules = rules(&Yaml::of(source), &mut Vec::new()).unwrap();
        expected(folder, false, &rules.iter().collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn a_folder_s_own_rule_can_permit_more_and_any_other_only_less() {
        let permitting = |verdicts| Some(Expected::per_test(&[], verdicts));
        assert_eq!(
            under("accepted", "accepted: {permitted: [AC, TLE]}"),
            permitting(&[Tle])
        );
        assert_eq!(
            under("accepted", "accepted/*: {permitted: [AC, TLE]}"),
            permitting(&[])
        );
    }

    #[test]
    fn an_unknown_folder_needs_a_rule() {
        assert_eq!(under("odd", ""), None);
        assert_eq!(under("partially_accepted", ""), Some(Expected::Partial));
        assert_eq!(
            under("odd", "odd: {required: [RTE]}"),
            Some(Expected::per_test(CRASH, ANY))
        );
    }
}
