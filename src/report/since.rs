//! `--since`: the verdicts of an earlier `judge --json`.

use crate::common::config_text::{Lines, abridged};
use crate::common::error::{Result, usage};
use crate::common::files;
use crate::common::units::MIB;
use crate::common::verdict::Verdict;
use serde::Deserialize;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

/// A line holds every test of one submission.
const MAX_LINE_BYTES: u64 = 256 * MIB;

pub struct Earlier(HashMap<PathBuf, Verdict>);

#[derive(Deserialize)]
struct Line {
    schema: u32,
    submission: PathBuf,
    verdict: Verdict,
}

impl Earlier {
    pub fn read(path: &Path) -> Result<Earlier> {
        let name = files::name(path);
        let mut lines = Lines::open(path, MAX_LINE_BYTES)?;
        let mut verdicts = HashMap::new();
        while let Some(line) = lines.next_line()? {
            if line.trim().is_empty() {
                continue;
            }
            let number = lines.number();
            match serde_json::from_str::<Line>(&line) {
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
                    let error = abridged(&error.to_string(), 400);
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
