//! The results of one shard of a class, as lines of JSON: a header, and then each attempt as it is
//! judged. It is a stored format. Journals alone are enough for every report.

use crate::common::error::{Blame, Result, usage};
use crate::common::files;
use crate::common::key::Key;
use crate::common::parallel::lock;
use crate::workflow::cluster::Shard;
use crate::workflow::event::{Event, Sink};
use crate::workflow::gradebook::{Attempt, Outline, Rows};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const FORMAT: u32 = 1;
const START: &str = r#"{"hardcase_class_journal":"#;
const MAX_LINE_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
pub struct Header {
    hardcase_class_journal: u32,
    /// A hash of the problems, the sources and the options.
    pub subject: String,
    pub shard: Shard,
    outline: Outline,
}

#[derive(Serialize, Deserialize)]
struct Line<A> {
    index: usize,
    attempt: A,
}

impl Header {
    pub fn new(subject: Key, shard: Shard, outline: Outline) -> Header {
        Header {
            hardcase_class_journal: FORMAT,
            subject: subject.to_string(),
            shard,
            outline,
        }
    }

    fn is_sound(&self) -> bool {
        let Outline {
            problems,
            contestants,
            entries,
            ..
        } = &self.outline;
        entries.is_sorted_by_key(|entry| entry.contestant)
            && entries
                .iter()
                .all(|entry| entry.contestant < contestants.len() && entry.problem < problems.len())
    }
}

/// Whether `path` is the journal of a class, and not of a stress run.
pub fn is_one(path: &Path) -> bool {
    path.is_file()
        && files::read_up_to(path, 64).is_ok_and(|start| start.starts_with(START.as_bytes()))
}

struct Contents {
    header: Header,
    /// Where the line of each attempt begins.
    offsets: HashMap<usize, u64>,
    /// The length of its whole lines. A kill may have left part of one more.
    length: u64,
}

/// The next line and its length, unless it is not whole.
fn next_line<T: DeserializeOwned>(
    reader: &mut impl BufRead,
    path: &Path,
) -> Result<Option<(T, u64)>> {
    let mut line = Vec::new();
    reader
        .take(MAX_LINE_BYTES)
        .read_until(b'\n', &mut line)
        .or_usage(|| format!("cannot read {}", path.display()))?;
    if !line.ends_with(b"\n") {
        return Ok(None);
    }
    let value =
        serde_json::from_slice(&line).or_usage(|| format!("{} is damaged", path.display()))?;
    Ok(Some((value, line.len() as u64)))
}

/// `None` if not even its header has been written.
fn read(path: &Path) -> Result<Option<Contents>> {
    let start = files::read_up_to(path, 64)?;
    let known = format!("{START}{FORMAT},");
    if !start.starts_with(known.as_bytes()) && !known.as_bytes().starts_with(&start) {
        let what = if is_one(path) {
            "has a format that this hardcase does not read"
        } else {
            "is no journal of `judge`"
        };
        return Err(usage!("{} {what}", path.display()));
    }
    let mut reader = BufReader::new(files::open(path)?);
    let Some((header, mut length)) = next_line::<Header>(&mut reader, path)? else {
        return Ok(None);
    };
    let mut offsets = HashMap::new();
    while let Some((
        Line {
            index,
            attempt: IgnoredAny,
        },
        bytes,
    )) = next_line(&mut reader, path)?
    {
        offsets.insert(index, length);
        length += bytes;
    }
    if !header.is_sound() {
        return Err(usage!("{} is damaged", path.display()));
    }
    Ok(Some(Contents {
        header,
        offsets,
        length,
    }))
}

/// How many attempts a journal has, which may not exist yet. One of another subject has none.
pub(super) fn count(path: &Path, subject: &str) -> Result<u64> {
    let contents = if path.exists() { read(path)? } else { None };
    let contents = contents.filter(|contents| contents.header.subject == subject);
    Ok(contents.map_or(0, |contents| contents.offsets.len() as u64))
}

pub(super) struct Journal {
    path: PathBuf,
    file: Mutex<File>,
}

impl Journal {
    /// Returns the attempts that it already has. With `may_restart`, the journal of another run is
    /// begun anew.
    pub fn open(
        path: &Path,
        header: &Header,
        may_restart: bool,
    ) -> Result<(Journal, BTreeSet<usize>)> {
        let doing = || format!("cannot write {}", path.display());
        fs::create_dir_all(files::folder_of(path)).or_usage(doing)?;
        let file = File::options()
            .create(true)
            .append(true)
            .open(path)
            .or_usage(doing)?;
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(usage!("{} is in use by another run", path.display()));
        }
        let mut earlier = read(path)?;
        let other = earlier.take_if(|earlier| {
            earlier.header.subject != header.subject || earlier.header.shard != header.shard
        });
        if let Some(other) =
            other.filter(|other| !may_restart || other.header.shard != header.shard)
        {
            let cure = if other.header.shard == header.shard {
                "other problems, submissions or options; add --resume to begin it anew".to_owned()
            } else {
                format!("the shard {}", other.header.shard)
            };
            return Err(usage!("{} is the journal of {cure}", path.display()));
        }
        file.set_len(earlier.as_ref().map_or(0, |earlier| earlier.length))
            .or_usage(doing)?;
        let journal = Journal {
            path: path.to_owned(),
            file: file.into(),
        };
        match earlier {
            Some(earlier) => Ok((journal, earlier.offsets.into_keys().collect())),
            None => journal.write(header).map(|()| (journal, BTreeSet::new())),
        }
    }

    pub fn append(&self, index: usize, attempt: &Attempt) -> Result<()> {
        self.write(&Line { index, attempt })
    }

    fn write(&self, value: &impl Serialize) -> Result<()> {
        let doing = || format!("cannot write {}", self.path.display());
        let mut line = serde_json::to_vec(value).or_judge(doing)?;
        line.push(b'\n');
        lock(&self.file).write_all(&line).or_judge(doing)
    }
}

/// Reports what one machine would have, and returns how many attempts no journal has.
pub fn merge(paths: &[PathBuf], report: Sink) -> Result<usize> {
    let mut first: Option<(Header, &PathBuf)> = None;
    let mut places: HashMap<usize, (&PathBuf, u64)> = HashMap::new();
    for path in paths {
        let Some(Contents {
            header, offsets, ..
        }) = read(path)?
        else {
            continue;
        };
        if let Some((_, other)) = first
            .as_ref()
            .filter(|(first, _)| first.subject != header.subject)
        {
            return Err(usage!(
                "{} and {} are of different problems, submissions or options",
                other.display(),
                path.display()
            ));
        }
        first.get_or_insert((header, path));
        places.extend(
            offsets
                .into_iter()
                .map(|(index, offset)| (index, (path, offset))),
        );
    }
    let (Header { outline, .. }, _) = first.ok_or_else(|| usage!("the journals are empty"))?;
    report(Event::Class(outline.clone().into()))?;
    let mut rows = Rows::new(&outline);
    let mut missing = 0;
    for index in 0..=outline.entries.len() {
        while let Some(row) = rows.take() {
            report(Event::Graded(row))?;
        }
        let Some(entry) = outline.entries.get(index) else {
            break;
        };
        let mut found = None;
        if let Some(&(path, offset)) = places.get(&index) {
            let mut file = files::open(path)?;
            file.seek(SeekFrom::Start(offset))
                .or_usage(|| path.display())?;
            found = next_line::<Line<Attempt>>(&mut BufReader::new(file), path)?;
        }
        missing += usize::from(found.is_none());
        let absent = || Attempt {
            name: entry.name.clone(),
            source: String::new(),
            outcome: Err("no journal has its result".to_owned()),
        };
        rows.add(found.map_or_else(absent, |(line, _)| line.attempt));
    }
    Ok(missing)
}
