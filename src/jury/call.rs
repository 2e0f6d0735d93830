//! One call of a program, and how it ended.

use crate::common::data::Data;
use crate::common::named_files::{FileName, NamedFiles};
use crate::sandbox::{Finished, RunLimits, Sandbox};
use crate::toolchain::{Program, RuntimeReport};
use std::path::Path;

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub args: &'a [String],
    pub input: &'a Data,
    /// What it will print if all is well, where that is known.
    pub expected: Option<&'a Data>,
    pub limits: RunLimits,
    /// It is killed if it prints more than this.
    pub max_output: u64,
    pub files: &'a NamedFiles,
    /// A test's own files, among which it starts.
    pub folder: Option<&'a Path>,
}

/// What the sandbox and the program's runtime say of a run.
pub struct Ended {
    pub finished: Finished,
    pub report: RuntimeReport,
    /// The output file that it should have written, and did not.
    pub missing_output: Option<FileName>,
}

impl Ended {
    /// `sandbox` must not have run anything since.
    pub fn new(program: &Program, sandbox: &Sandbox, finished: Finished) -> Ended {
        Ended {
            report: program.report(sandbox, &finished),
            finished,
            missing_output: None,
        }
    }
}

/// A run, with all that it printed to standard output.
pub struct Captured {
    pub ended: Ended,
    pub output: Data,
}
