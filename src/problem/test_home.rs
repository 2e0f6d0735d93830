//! Where a problem takes a new test.

use super::model::{Format, Problem};
use crate::common::error::{Result, usage};
use std::path::PathBuf;

pub struct TestHome {
    folder: PathBuf,
    answer_extension: &'static str,
    /// Whether a test with no answer has an empty file for one.
    pub needs_answer_file: bool,
}

impl TestHome {
    /// It is an error if a file that is added there would not simply be a test.
    pub fn of(problem: &Problem) -> Result<TestHome> {
        let root = &problem.root;
        let secret = root.join("data/secret");
        let is_flat_package = secret.is_dir()
            && problem.scoring.is_none()
            && !root.join("generators/generators.yaml").exists();
        let is_own = !problem.is_bundled && problem.archive.is_none();
        let (folder, answer_extension) = match problem.format {
            Format::Native if is_own => (root.join("tests"), "ans"),
            Format::TestcaseAc if is_own => (root.clone(), "out"),
            Format::Package if is_own && is_flat_package => (secret, "ans"),
            _ => {
                return Err(usage!(
                    "tests cannot be added to {problem}; make a copy of your own with `hardcase \
                     new DIR --from PROBLEM`"
                ));
            }
        };
        Ok(TestHome {
            folder,
            answer_extension,
            needs_answer_file: problem.format == Format::Package,
        })
    }

    /// Those of the input and of the answer.
    pub fn paths(&self, name: &str) -> [PathBuf; 2] {
        ["in", self.answer_extension]
            .map(|extension| self.folder.join(format!("{name}.{extension}")))
    }
}
