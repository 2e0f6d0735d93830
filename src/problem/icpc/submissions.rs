//! A package's `submissions/`, and the verdicts that its folders and `submissions.yaml` call for.

use super::entries;
use super::yaml::Yaml;
use crate::common::error::Result;
use crate::common::verdict::Verdict::{self, *};
use crate::problem::{Expected, KnownSolution};
use globset::GlobBuilder;
use std::path::Path;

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
        "partially_accepted" => (&[], ANY),
        "rejected" => (ANY, &[]),
        "brute_force" => (&[Tle, Re, Mle, Ole], &[]),
        _ => return None,
    })
}

pub fn load(root: &Path, is_legacy: bool, warnings: &mut Vec<String>) -> Result<Vec<KnownSolution>> {
    let (top, mut solutions) = (root.join("submissions"), Vec::new());
    let rules = Yaml::read(&top.join("submissions.yaml"), &[])?;
    for folder in entries(&top).into_iter().filter(|path| path.is_dir()) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        for path in entries(&folder) {
            let mut wanted =
                of_folder(&name, is_legacy).map(|(required, permitted)| (required.to_vec(), permitted.to_vec()));
            for pattern in rules.keys.keys() {
                let glob = GlobBuilder::new(pattern)
                    .literal_separator(true)
                    .build()
                    .map_err(|error| rules.error(&error.to_string()))?;
                let rule = rules.table(pattern);
                if ![Path::new(&name), path.strip_prefix(&top).unwrap_or(&path)]
                    .iter()
                    .any(|path| glob.compile_matcher().is_match(path))
                {
                    continue;
                }
                let (required, permitted) = wanted.get_or_insert_with(|| (Vec::new(), ANY.to_vec()));
                if let Some(allowed) = verdicts(&rule, "permitted")? {
                    required.retain(|verdict| allowed.contains(verdict));
                    *permitted = allowed;
                }
                *required = verdicts(&rule, "required")?.unwrap_or(required.clone());
            }
            match wanted {
                Some((required, permitted)) => {
                    solutions.push(KnownSolution { path, expected: Expected::PerTest { required, permitted } })
                }
                None => warnings.push(format!("{} is ignored: its folder names no verdict", path.display())),
            }
        }
    }
    for pattern in rules.keys.keys() {
        warnings.extend(rules.table(pattern).strays("permitted required authors model_solution use_for_time_limit"));
    }
    Ok(solutions)
}

fn verdicts(rule: &Yaml, key: &str) -> Result<Option<Vec<Verdict>>> {
    let named = |word: &String| match word.as_str() {
        "AC" => Ok(&[Ac][..]),
        "WA" => Ok(&[Wa][..]),
        "TLE" => Ok(&[Tle][..]),
        "RTE" => Ok(CRASH),
        other => Err(rule.error(&format!("`{other}` is none of AC, WA, TLE and RTE"))),
    };
    rule.words(key).map(|words| Ok(words.iter().map(named).collect::<Result<Vec<_>>>()?.concat())).transpose()
}
