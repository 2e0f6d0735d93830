//! Writing generated tests, whole or not at all, and never over a file that `gen` did not write.

use super::generate::MadeTest;
use crate::common::data::Data;
use crate::common::error::{Blame, Error, Result, judge_error, usage};
use crate::common::files;
use crate::common::key::Key;
use crate::toolchain::Cache;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub struct TestWriter(Destination);

enum Destination {
    Stdout(BufWriter<io::Stdout>),
    Lines {
        path: PathBuf,
        draft: BufWriter<NamedTempFile>,
        ledger: Ledger,
    },
    Folder {
        path: PathBuf,
        ledger: Ledger,
    },
}

fn cannot_write(path: &Path) -> impl Fn() -> String {
    move || format!("cannot write {}", path.display())
}

impl TestWriter {
    pub fn create(path: &Path, cache: &Cache) -> Result<TestWriter> {
        let path = path.to_owned();
        Ok(TestWriter(if files::is_stdin(&path) {
            Destination::Stdout(BufWriter::with_capacity(1 << 16, io::stdout()))
        } else if path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"))
        {
            let draft = BufWriter::new(files::draft_for(&path).or_usage(cannot_write(&path))?);
            Destination::Lines {
                ledger: Ledger::of(files::folder_of(&path), cache),
                path,
                draft,
            }
        } else {
            fs::create_dir_all(&path)
                .or_usage(|| format!("cannot use {} as a folder", path.display()))?;
            Destination::Folder {
                ledger: Ledger::of(&path, cache),
                path,
            }
        }))
    }

    pub fn write(&mut self, test: &MadeTest) -> Result<()> {
        match &mut self.0 {
            Destination::Stdout(out) => write_line(test, &mut |bytes| {
                out.write_all(bytes).map_err(Error::from_write)
            }),
            Destination::Lines { path, draft, .. } => write_line(test, &mut |bytes| {
                draft.write_all(bytes).or_judge(cannot_write(path))
            }),
            Destination::Folder { path, ledger } => write_pair(path, ledger, test),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self.0 {
            Destination::Stdout(mut out) => out.flush().map_err(Error::from_write),
            Destination::Lines {
                path,
                draft,
                mut ledger,
            } => {
                let draft = draft.into_inner().or_judge(cannot_write(&path))?;
                let content = hash_of(draft.path()).or_judge(cannot_write(&path))?;
                ledger.claim(&path, Some(content))?;
                draft.persist(&path).map(drop).or_judge(cannot_write(&path))
            }
            Destination::Folder { .. } => Ok(()),
        }
    }
}

/// Writes `{"name", "input", "answer"}` piece by piece.
fn write_line(test: &MadeTest, write: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let name = &test.name;
    // No part of a line is written for a test that JSON cannot hold.
    for data in [&test.input].into_iter().chain(&test.answer) {
        if !data.is_utf8()? {
            return Err(usage!(
                "test {name} is not UTF-8, so JSON cannot hold it; write a folder"
            ));
        }
    }
    let quoted = |text: &str| serde_json::to_vec(text).or_judge(|| "cannot encode a test");
    write(b"{\"name\":")?;
    write(&quoted(name)?)?;
    for (key, data) in [
        (",\"input\":", Some(&test.input)),
        (",\"answer\":", test.answer.as_ref()),
    ] {
        write(key.as_bytes())?;
        let Some(data) = data else {
            write(b"null")?;
            continue;
        };
        write(b"\"")?;
        data.for_each_str(|piece| {
            let json = quoted(piece)?;
            write(&json[1..json.len() - 1])
        })?;
        write(b"\"")?;
    }
    write(b"}\n")
}

/// A test is known by its input file, so that goes away first and comes last.
fn write_pair(folder: &Path, ledger: &mut Ledger, test: &MadeTest) -> Result<()> {
    let [input, answer] =
        ["in", "ans"].map(|extension| folder.join(format!("{}.{extension}", test.name)));
    let parts = [(&answer, test.answer.as_ref()), (&input, Some(&test.input))];
    let mut is_current = true;
    for (path, data) in parts {
        is_current &= ledger.claim(path, data.map(Data::key).transpose()?)?;
    }
    if is_current {
        return Ok(());
    }
    let mut drafts = Vec::new();
    for (path, data) in parts {
        let Some(data) = data else { continue };
        let mut draft = files::draft_for(path).or_judge(cannot_write(path))?;
        data.for_each_chunk(|chunk| draft.write_all(chunk).or_judge(cannot_write(path)))?;
        drafts.push((path, draft));
    }
    let _ = [&input, &answer].map(fs::remove_file);
    drafts.into_iter().try_for_each(|(path, draft)| {
        draft.persist(path).map(drop).map_err(|error| {
            let _ = fs::remove_file(&answer);
            judge_error!("cannot write {}: {error}", path.display())
        })
    })
}

fn hash_of(path: &Path) -> io::Result<Key> {
    if !fs::symlink_metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok(blake3::Hasher::new()
        .update_reader(File::open(path)?)?
        .finalize()
        .into())
}

/// The files that `gen` has written in one folder, by name and content. It is kept in the cache, so
/// the folder holds only tests; without it, `gen` refuses more than it needs to.
struct Ledger {
    path: PathBuf,
    log: Option<File>,
    written: HashSet<String>,
}

impl Ledger {
    fn of(folder: &Path, cache: &Cache) -> Ledger {
        let path = cache.path(
            "written",
            Key::of(&folder.canonicalize().unwrap_or_default().as_os_str()),
        );
        let written = fs::read_to_string(&path)
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect();
        Ledger {
            path,
            log: None,
            written,
        }
    }

    /// Makes sure that `path` may become `content` (or nothing), notes that, and says whether it
    /// already is.
    fn claim(&mut self, path: &Path, content: Option<Key>) -> Result<bool> {
        let entry = |content: Key| Key::of(&(path.file_name(), content)).to_string();
        match hash_of(path) {
            Ok(present) if Some(present) == content => return Ok(true),
            Ok(present) if self.written.contains(&entry(present)) => {}
            Err(error) if error.kind() == io::ErrorKind::NotFound && content.is_none() => {
                return Ok(true);
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            _ => {
                return Err(usage!(
                    "{} exists and is not as gen wrote it; move it away, or choose another --out",
                    path.display()
                ));
            }
        }
        let Some(content) = content else {
            return Ok(false);
        };
        let open = || {
            fs::create_dir_all(files::folder_of(&self.path))
                .and_then(|()| File::options().create(true).append(true).open(&self.path))
        };
        let log = self
            .log
            .take()
            .map_or_else(open, Ok)
            .or_judge(cannot_write(&self.path))?;
        self.log
            .insert(log)
            .write_all(format!("{}\n", entry(content)).as_bytes())
            .or_judge(cannot_write(&self.path))?;
        Ok(false)
    }
}
