//! An input on which the solution failed, and where such inputs are kept.

use crate::common::data::Data;
use crate::common::error::Result;
use crate::common::files;
use crate::common::verdict::Ruling;
use crate::toolchain::Cache;
use crate::workflow::context::Context;
use crate::workflow::evidence::Evidence;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Where failing inputs are kept, under the working folder.
const FAILURES: &str = ".hardcase/failures";

#[derive(Clone)]
pub struct Failure {
    pub ruling: Ruling,
    pub input: Data,
    pub evidence: Evidence,
    pub recurrence: Recurrence,
    /// The output that the checker rejected, while the run that found it lasts.
    pub rejected_output: Option<Data>,
}

/// What became of a failure when its input was run again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Recurrence {
    /// The input has never passed.
    #[default]
    Steady,
    /// It has passed, and has also failed again.
    Flaky,
    /// It has passed every time since.
    Unconfirmed,
}

/// What shrinking did.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Shrinking {
    /// How many inputs it tested.
    pub runs: u64,
    /// Whether it had nothing left to try.
    pub finished: bool,
}

/// Writes an input under a name made from its content: in the working folder or, failing that, in
/// the cache.
pub fn keep(cache: &Cache, input: &Data) -> Result<PathBuf> {
    keep_in(FAILURES, cache, input)
}

pub fn keep_in(folder: &str, cache: &Cache, input: &Data) -> Result<PathBuf> {
    let name = format!("{:.12}.in", input.key()?.to_string());
    let write = |folder: &Path| {
        let path = std::path::absolute(folder.join(&name)).unwrap_or_else(|_| folder.join(&name));
        files::write_atomically(&path, input.reader()?).map(|()| path)
    };
    write(Path::new(folder)).or_else(|_| write(&cache.root().join("failures")))
}

/// Adds a failing input to the problem's own tests. Its answer is the solver's, like that of any
/// test without one.
pub fn save(context: Context, failure: &Failure) -> Result<PathBuf> {
    let name = format!("stress-{:.12}.in", failure.input.key()?.to_string());
    let path = context.problem.root.join("tests").join(name);
    if !path.exists() {
        files::write_atomically(&path, failure.input.reader()?)?;
    }
    Ok(path)
}
