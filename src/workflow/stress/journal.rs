//! The file in which a run notes how far it has got. It is a stored format, which `docs/cluster.md`
//! describes.
//!
//! The first line says what is being run. Each later line says all that has been done so far, so
//! the last one that is whole is the state, and the others can be dropped at any time.

use super::failure::{Failure, Recurrence, Shrinking};
use super::findings::Slowest;
use super::space::Space;
use crate::common::data::Data;
use crate::common::error::{Blame, Result, usage};
use crate::common::files;
use crate::common::text::shell_words;
use crate::common::verdict::{Ruling, Verdict};
use crate::sandbox::Isolation;
use crate::workflow::cluster::Shard;
use crate::workflow::evidence::Evidence;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const FORMAT: u32 = 1;
const WRITE_EVERY: Duration = Duration::from_millis(500);
/// After this many records the file is written anew, which keeps it small and gets it onto the
/// disk.
const RECORDS_KEPT: u32 = 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    pub hardcase_journal: u32,
    /// All that a result depends on, by the name that a message gives it. No path and no compiler
    /// is among it, so that shards can run on different machines.
    pub subject: BTreeMap<String, String>,
    /// With every allowance, where `subject` leaves some out. Older journals lack this.
    #[serde(default)]
    pub limits: Option<LimitsInForce>,
    /// `None` for an exhaustive run.
    pub seed: Option<u64>,
    pub shard: Shard,
    pub solution: String,
    /// The arguments with which an input is replayed.
    pub command: Vec<String>,
    /// The same, quoted for a shell, where some of them are not UTF-8.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quoted_command: Option<String>,
    pub checks_output: bool,
    pub space: Option<Space>,
    /// The K of `--small`, which `subject` has too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub small: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LimitsInForce {
    pub time_us: u64,
    pub memory: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// How many of the shard's cases have passed, from its first on.
    pub passed: u64,
    /// How many of those had no answer from the reference.
    #[serde(default)]
    pub unchecked: u64,
    /// In an exhaustive run, the choices of the last of them.
    pub ranks: Vec<u64>,
    /// The `--cases` of the whole run.
    pub cases: Option<u64>,
    /// Whether the generator has no further input for this shard.
    pub exhausted: bool,
    /// Whether the walk has passed over draws that seemed to be thrown away.
    #[serde(default)]
    pub passed_over: bool,
    pub elapsed_ms: u64,
    pub isolation: Option<Isolation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slowest: Option<Slowest>,
    /// What became of the next case, once shrunk.
    pub failure: Option<StoredFailure>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredFailure {
    verdict: Verdict,
    message: String,
    input_base64: String,
    pub first_size: u64,
    output: String,
    answer: Option<String>,
    diff: Option<String>,
    stderr: String,
    is_transcript: bool,
    #[serde(default)]
    recurrence: Recurrence,
    #[serde(default)]
    pub shrinking: Shrinking,
}

impl StoredFailure {
    pub fn of(failure: &Failure, first_size: u64, shrinking: Shrinking) -> Result<StoredFailure> {
        let Evidence {
            output,
            answer,
            diff,
            stderr,
            is_transcript,
            ..
        } = failure.evidence.clone();
        Ok(StoredFailure {
            verdict: failure.ruling.verdict,
            message: failure.ruling.message.clone(),
            input_base64: BASE64_STANDARD.encode(failure.input.to_vec()?),
            first_size,
            output,
            answer,
            diff,
            stderr,
            is_transcript,
            recurrence: failure.recurrence,
            shrinking,
        })
    }

    pub fn restored(&self) -> Result<Failure> {
        let input = BASE64_STANDARD.decode(&self.input_base64);
        let input = Data::from(input.or_usage(|| "the failing input in the journal is damaged")?);
        let evidence = Evidence {
            input: Evidence::excerpt(&input)?,
            output: self.output.clone(),
            answer: self.answer.clone(),
            diff: self.diff.clone(),
            stderr: self.stderr.clone(),
            is_transcript: self.is_transcript,
        };
        Ok(Failure {
            ruling: Ruling::new(self.verdict, &self.message),
            input,
            evidence,
            recurrence: self.recurrence,
            rejected_output: None,
        })
    }
}

impl Header {
    pub const FORMAT: u32 = FORMAT;

    pub fn command_for_shell(&self) -> String {
        let quote = || shell_words(self.command.iter().map(Into::into));
        self.quoted_command.clone().unwrap_or_else(quote)
    }

    /// The names of what makes the two runs different ones, shards aside.
    pub fn differences(&self, other: &Header) -> Vec<String> {
        let mut names: Vec<&String> = self.subject.keys().chain(other.subject.keys()).collect();
        names.sort();
        names.dedup();
        let differing = names
            .into_iter()
            .filter(|name| self.subject.get(*name) != other.subject.get(*name))
            .cloned();
        let inputs = match (self.seed, other.seed) {
            (Some(ours), Some(theirs)) if ours != theirs => {
                Some(format!("seed ({ours}, not {theirs})"))
            }
            (ours, theirs) if ours.is_some() != theirs.is_some() => {
                Some("kind of run (exhaustive or random)".to_owned())
            }
            _ => None,
        };
        let mut differences: Vec<String> = differing.chain(inputs).collect();
        if let (Some(ours), Some(theirs)) = (self.limits, other.limits)
            && ours != theirs
            && differences.is_empty()
        {
            differences.push("allowance for the language".to_owned());
        }
        differences
    }

    /// Whether the limits that are in force differ from those that `subject` records.
    fn has_unrecorded_allowance(&self) -> bool {
        let recorded = |name: &str| self.subject.get(name).and_then(|value| value.parse().ok());
        self.limits.is_some_and(|limits| {
            recorded("time limit") != Some(limits.time_us)
                || recorded("memory limit") != Some(limits.memory)
        })
    }
}

impl Record {
    /// Whether the shard has run all that was asked of it.
    pub fn is_finished(&self, shard: Shard) -> bool {
        self.exhausted
            || self
                .cases
                .is_some_and(|cases| self.passed >= shard.share_of(cases))
    }
}

/// `None` for a file that is empty or not there.
pub fn read(path: &Path) -> Result<Option<(Header, Record)>> {
    #[derive(Deserialize)]
    struct Version {
        hardcase_journal: u32,
    }
    let bytes = if path.exists() {
        crate::common::text::as_unix(files::read(path)?)
    } else {
        Vec::new()
    };
    let mut lines = bytes.split(|&byte| byte == b'\n');
    if bytes.is_empty() {
        return Ok(None);
    }
    let first = lines.next().unwrap_or_default();
    let name = path.display();
    match serde_json::from_slice(first) {
        Ok(Version {
            hardcase_journal: FORMAT,
        }) => {}
        Ok(Version {
            hardcase_journal: other,
        }) => {
            return Err(usage!(
                "{name}: journal format {other} is unknown; this hardcase reads format {FORMAT}"
            ));
        }
        Err(_) => return Err(usage!("{name} is not a journal of hardcase")),
    }
    let header =
        serde_json::from_slice(first).or_usage(|| format!("{name}:1: the journal is damaged"))?;
    Ok(Some((
        header,
        lines
            .rev()
            .find_map(|line| serde_json::from_slice(line).ok())
            .unwrap_or_default(),
    )))
}

/// A journal that this process alone is writing.
pub struct Journal {
    path: PathBuf,
    header: Header,
    file: File,
    records: u32,
    written_at: Instant,
}

impl Journal {
    /// Creates the journal, or takes it up if it is of the same run.
    pub fn open(path: &Path, header: Header) -> Result<(Journal, Record)> {
        let doing = || format!("cannot write the journal {}", path.display());
        let file = fs::create_dir_all(files::folder_of(path))
            .and_then(|()| File::options().create(true).append(true).open(path))
            .or_usage(doing)?;
        if !file.metadata().is_ok_and(|opened| opened.is_file()) {
            return Err(usage!(
                "the journal {} is not a regular file",
                path.display()
            ));
        }
        // Some shared file systems have no locks; then this guard is all that is lost.
        let is_current = file
            .metadata()
            .ok()
            .zip(fs::metadata(path).ok())
            .is_some_and(|(ours, named)| ours.ino() == named.ino());
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !is_current {
            return Err(usage!(
                "another hardcase is writing the journal {}",
                path.display()
            ));
        }
        let record = take_up(path, &header)?;
        let mut journal = Journal {
            path: path.canonicalize().or_usage(doing)?,
            header,
            file,
            records: 0,
            written_at: Instant::now(),
        };
        journal.rewrite(&record)?;
        Ok((journal, record))
    }

    pub fn is_due(&self) -> bool {
        self.written_at.elapsed() >= WRITE_EVERY
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        if self.records >= RECORDS_KEPT {
            return self.rewrite(record);
        }
        self.records += 1;
        self.written_at = Instant::now();
        self.file
            .write_all(&line(record))
            .or_judge(|| format!("cannot write the journal {}", self.path.display()))
    }

    /// Replaces the file in one step. A draft is locked, so the new one is too.
    pub fn rewrite(&mut self, record: &Record) -> Result<()> {
        let written = files::draft_for(&self.path).and_then(|mut draft| {
            draft.write_all(&[line(&self.header), line(record)].concat())?;
            draft.as_file().sync_data()?;
            draft.persist(&self.path).map_err(|error| error.error)
        });
        self.file =
            written.or_judge(|| format!("cannot write the journal {}", self.path.display()))?;
        self.records = 0;
        self.written_at = Instant::now();
        Ok(())
    }
}

/// The state in the journal at `path`, which must be of the run that `header` describes.
pub fn take_up(path: &Path, header: &Header) -> Result<Record> {
    let Some((earlier, mut record)) = read(path)? else {
        return Ok(Record::default());
    };
    let mut differences = earlier.differences(header);
    differences.extend(
        (earlier.shard != header.shard)
            .then(|| format!("shard ({}, not {})", earlier.shard, header.shard)),
    );
    if earlier.limits.is_none() && header.has_unrecorded_allowance() {
        // The earlier run had tighter limits. Its passes stand, but a case that broke one is rerun.
        record
            .failure
            .take_if(|failure| matches!(failure.verdict, Verdict::Tle | Verdict::Mle));
    }
    if differences.is_empty() {
        return Ok(record);
    }
    Err(usage!(
        "the journal {} is of a run with another {}; remove it, or name another",
        path.display(),
        differences.join(", ")
    ))
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec(value).expect("a journal is plain data");
    bytes.push(b'\n');
    bytes
}
