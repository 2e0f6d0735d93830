//! What a checker or an interactor hands on from one pass to the next.

use crate::common::data::Data;
use crate::common::error::{Blame, Result, judge_error};
use crate::sandbox::Sandbox;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The folder's name in the program's scratch folder.
pub const FEEDBACK: &str = "feedback";
pub const NEXT_INPUT: &str = "nextpass.in";
/// The format gives no points for a rejected output. An exported validator therefore accepts one
/// that earns some, and leaves this file, which other judges ignore.
pub const PARTIAL_MARK: &str = "hardcase_partial";
const MAX_FILES: usize = 1000;

/// The files of the feedback folder.
type Files = Vec<(PathBuf, Data)>;

/// A pass may be begun again, so what it is given stays apart from what it leaves.
#[derive(Clone, Default)]
pub struct Relay {
    given: Files,
    left: Files,
    next_input: Option<Data>,
}

/// Makes the feedback folder, with what the pass before left there, and returns its argument.
pub fn make_folder(sandbox: &Sandbox, relay: Option<&Relay>) -> Result<String> {
    let folder = sandbox.make_folder(FEEDBACK)?;
    for (name, data) in relay.iter().flat_map(|relay| &relay.given) {
        sandbox.put(name, data.reader()?)?;
    }
    Ok(folder + "/")
}

impl Relay {
    /// Takes what a program of the ICPC protocol has left.
    pub fn collect(&mut self, sandbox: &Sandbox) -> Result<()> {
        self.left.clear();
        self.next_input = None;
        let scratch = sandbox.scratch_outside();
        let entries = WalkDir::new(scratch.join(FEEDBACK)).follow_root_links(false);
        for entry in entries
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let name = entry.path().strip_prefix(scratch).unwrap_or(entry.path());
            let file = sandbox.open_left_file(name);
            let data =
                Data::read_from(file.or_judge(|| format!("cannot read {}", name.display()))?)?;
            if name == Path::new(FEEDBACK).join(NEXT_INPUT) {
                self.next_input = Some(data);
            } else if self.left.len() < MAX_FILES {
                self.left.push((name.to_owned(), data));
            } else {
                return Err(judge_error!(
                    "the output validator left more than {MAX_FILES} files"
                ));
            }
        }
        Ok(())
    }

    /// A testlib program hands on an input and nothing else.
    pub fn hand_on(&mut self, input: Option<Data>) {
        self.next_input = input;
    }

    /// The input of the next pass, if one is asked for.
    pub fn advance(&mut self) -> Option<Data> {
        self.given = std::mem::take(&mut self.left);
        self.next_input.take()
    }
}
