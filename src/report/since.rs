//! `--since`: the verdicts of an earlier `judge --json`.

use crate::common::error::{Result, usage};
use crate::common::verdict::Verdict;
use crate::common::{files, text};
use serde::Deserialize;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

pub struct Earlier(HashMap<PathBuf, Verdict>);

#[derive(Deserialize)]
struct Line {
    schema: u32,
    submission: PathBuf,
    verdict: Verdict,
}

impl Earlier {
    pub fn read(path: &Path) -> Result<Earlier> {
        let (name, text) = (
            files::name(path),
            text::as_utf8(text::as_unix(files::read(path)?)),
        );
        let mut verdicts = HashMap::new();
        for (line, number) in text
            .split_inclusive('\n')
            .zip(1..)
            .filter(|(line, _)| !line.trim().is_empty())
        {
            match serde_json::from_str::<Line>(line) {
                Ok(Line {
                    schema: 1,
                    submission,
                    verdict,
                }) => drop(verdicts.insert(normal(&submission), verdict)),
                Ok(Line { schema, .. }) => {
                    return Err(usage!(
                        "{name}:{number}: schema {schema} is unknown to this hardcase"
                    ));
                }
                // The run that wrote it was killed in mid-line.
                Err(error) if error.is_eof() && !line.ends_with('\n') && !verdicts.is_empty() => {}
                Err(error) => {
                    return Err(usage!(
                        "{name}:{number}: this is not a line of `hardcase judge --json`: {error}"
                    ));
                }
            }
        }
        if verdicts.is_empty() {
            return Err(usage!("{name} holds no results of `hardcase judge --json`"));
        }
        Ok(Earlier(verdicts))
    }

    /// `None` for a submission that is new.
    pub fn verdict_of(&self, submission: &str) -> Option<Verdict> {
        self.0.get(&normal(Path::new(submission))).copied()
    }
}

/// The same for `a.c`, `./a.c` and its absolute path.
fn normal(path: &Path) -> PathBuf {
    std::path::absolute(path)
        .unwrap_or_else(|_| path.to_owned())
        .components()
        .filter(|part| *part != Component::CurDir)
        .collect()
}
