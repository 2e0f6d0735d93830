//! Writing a received problem. Nothing that exists is changed.

use super::companion::Task;
use crate::common::draft;
use crate::common::error::{Blame, Result};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct Received {
    pub title: String,
    pub path: PathBuf,
    pub samples: usize,
    /// Otherwise a folder had all of it already.
    pub is_new: bool,
    pub warnings: Vec<String>,
}

/// Takes the first of `NAME`, `NAME-2` and so on that is free, or that holds this very problem.
pub fn write(parent: &Path, task: &Task) -> Result<Received> {
    let mut warnings = Vec::new();
    let mut files = vec![("problem.toml".to_owned(), task.config(&mut warnings))];
    for (sample, number) in task.tests.iter().zip(1..) {
        files.push((format!("samples/{number}.in"), ended(&sample.input)));
        files.push((format!("samples/{number}.ans"), ended(&sample.output)));
    }
    if task.tests.is_empty() {
        warnings.push("it came with no samples".to_owned());
    }
    let name = task.folder_name();
    let mut number = 1;
    let (path, is_new) = loop {
        let path = parent.join(if number == 1 {
            name.clone()
        } else {
            format!("{name}-{number}")
        });
        let is_there = |(name, text): &(String, String)| {
            fs::read(path.join(name)).is_ok_and(|own| own == text.as_bytes())
        };
        match fs::create_dir(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                if files.iter().all(is_there) {
                    break (path, false);
                }
            }
            claimed => {
                let filled = claimed.and_then(|()| fill(&path, &files));
                filled.or_usage(|| format!("cannot write {}", path.display()))?;
                break (path, true);
            }
        }
        number += 1;
    };
    Ok(Received {
        title: task.name.clone(),
        path,
        samples: task.tests.len(),
        is_new,
        warnings,
    })
}

/// All of the files appear at once. A rename replaces a folder only while that is empty.
fn fill(empty: &Path, files: &[(String, String)]) -> io::Result<()> {
    let draft = draft::folder_in(crate::common::files::folder_of(empty))?;
    fs::create_dir(draft.path().join("samples"))?;
    for (name, text) in files {
        fs::write(draft.path().join(name), text)?;
    }
    fs::rename(draft.path(), empty)
}

fn ended(text: &str) -> String {
    let newline = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    format!("{text}{newline}")
}
