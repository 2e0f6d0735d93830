//! The size of the cache, and dropping what was used longest ago.

use super::store::{CONTENTS, Cache, DRAFTS, GROWTH, GROWTH_UNIT, TEXTS, TEXTS_LOCK, open_lock};
use crate::common::error::{Result, usage};
use crate::common::interrupt;
use crate::common::units::{GIB, Size};
use crate::common::user_folders::SPOOL;
use std::collections::BTreeMap;
use std::fs::{self, File, Metadata, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io};
use walkdir::WalkDir;

const LIMIT_VARIABLE: &str = "HARDCASE_CACHE_LIMIT";
const DEFAULT_LIMIT: u64 = 10 * GIB;
/// The cache is measured each time it has grown by this share of its limit.
const MEASURED_EVERY: u64 = 16;

/// What the cache holds, in the user's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    Builds,
    /// Precompiled headers, and whatever else makes builds quicker.
    Precompiled,
    Tests,
    Problems,
    Results,
    Ledgers,
    Failures,
}

#[derive(Clone, Copy, Default)]
pub struct Amount {
    pub entries: u64,
    /// On the disk.
    pub bytes: u64,
}

#[derive(Default)]
pub struct Pruned {
    pub dropped: Amount,
    /// What would have gone too, were no process using it.
    pub in_use: Amount,
}

struct Entry {
    kind: EntryKind,
    path: PathBuf,
    /// For a folder: the list of its files.
    contents: Option<PathBuf>,
    bytes: u64,
    last_used: SystemTime,
}

impl EntryKind {
    /// That of the entries in one of the cache's folders. `None` where it has no entries.
    fn of(folder: &str) -> Option<EntryKind> {
        Some(match folder {
            SPOOL | DRAFTS | CONTENTS => return None,
            "builds" => EntryKind::Builds,
            "precompiled" | "primed" | "names" | "objects" => EntryKind::Precompiled,
            TEXTS | "recipes" => EntryKind::Tests,
            "archives" | "bundled" => EntryKind::Problems,
            "written" => EntryKind::Ledgers,
            "failures" => EntryKind::Failures,
            _ => EntryKind::Results,
        })
    }

    pub fn name(self) -> &'static str {
        let names = [
            "builds",
            "precompiled",
            "tests",
            "problems",
            "results",
            "ledgers",
            "failures",
        ];
        names[self as usize]
    }

    /// The others cannot be made again.
    pub fn can_be_pruned(self) -> bool {
        !matches!(self, EntryKind::Ledgers | EntryKind::Failures)
    }
}

impl Amount {
    fn add(&mut self, entry: &Entry) {
        self.entries += 1;
        self.bytes += entry.bytes;
    }
}

impl Cache {
    /// The size past which it prunes itself.
    pub fn limit() -> Result<u64> {
        let Some(text) = env::var_os(LIMIT_VARIABLE).filter(|text| !text.is_empty()) else {
            return Ok(DEFAULT_LIMIT);
        };
        let parsed = text.to_string_lossy().parse::<Size>();
        Ok(parsed
            .map_err(|cause| usage!("{LIMIT_VARIABLE}: {cause}"))?
            .0)
    }

    pub fn amounts(&self) -> BTreeMap<EntryKind, Amount> {
        let mut amounts: BTreeMap<EntryKind, Amount> = BTreeMap::new();
        for entry in self.entries() {
            amounts.entry(entry.kind).or_default().add(&entry);
        }
        amounts
    }

    /// Prunes it to its limit, if it has grown much since that was last done.
    pub fn keep_within_limit(&self) -> Result<()> {
        let limit = Cache::limit()?;
        let growth = self.root().join(GROWTH);
        let grown = fs::metadata(&growth).map_or(0, |file| file.len() * GROWTH_UNIT);
        // Of processes that start together, one can remove the file.
        if grown > limit / MEASURED_EVERY && fs::remove_file(growth).is_ok() {
            let dropped = self.prune(limit)?.dropped;
            tracing::debug!("pruned {} from the cache", Size(dropped.bytes));
        }
        Ok(())
    }

    /// Drops the least recently used entries, until the rest take at most `size` bytes.
    pub fn prune(&self, size: u64) -> Result<Pruned> {
        let mut entries: Vec<Entry> = self.entries().collect();
        let mut left: u64 = entries.iter().map(|entry| entry.bytes).sum();
        entries.retain(|entry| entry.kind.can_be_pruned());
        entries.sort_by_key(|entry| entry.last_used);
        let mut pruned = Pruned::default();
        for entry in entries {
            if left <= size {
                break;
            }
            interrupt::check()?;
            match self.remove(&entry) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    pruned.in_use.add(&entry);
                    continue;
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(self.cannot_write(error));
                }
                _ => pruned.dropped.add(&entry),
            }
            left -= entry.bytes;
        }
        Ok(pruned)
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        let listed = WalkDir::new(self.root()).min_depth(2).max_depth(2);
        listed.into_iter().flatten().filter_map(|found| {
            let folder = found.path().parent()?.file_name()?.to_str()?;
            let kind = EntryKind::of(folder).filter(|_| !folder.starts_with('.'))?;
            let is_folder = found.file_type().is_dir();
            let contents = is_folder.then(|| self.root().join(CONTENTS).join(found.file_name()));
            let of_contents = contents.as_ref().and_then(|path| path.metadata().ok());
            let noted = of_contents.or(found.path().symlink_metadata().ok())?;
            let files = WalkDir::new(found.path()).into_iter().flatten();
            Some(Entry {
                kind,
                contents,
                bytes: files
                    .flat_map(|file| file.path().symlink_metadata())
                    .map(bytes_on_disk)
                    .sum(),
                last_used: noted.accessed().ok()?.max(noted.modified().ok()?),
                path: found.into_path(),
            })
        })
    }

    /// Fails with `WouldBlock` if a process needs the entry.
    fn remove(&self, entry: &Entry) -> io::Result<()> {
        let Some(contents) = &entry.contents else {
            let is_text = entry.path.starts_with(self.root().join(TEXTS));
            let _lock = is_text
                .then(|| lock_alone(&self.root().join(TEXTS_LOCK)))
                .transpose()?;
            return fs::remove_file(&entry.path);
        };
        let drafts = self.root().join(DRAFTS);
        fs::create_dir_all(&drafts)?;
        fs::create_dir_all(self.root().join(CONTENTS))?;
        // The folder leaves in one step, and its files go when this is dropped.
        let bin = tempfile::tempdir_in(&drafts)?;
        // Nobody may be making it anew meanwhile.
        let name = entry.path.file_name().unwrap_or_default().to_string_lossy();
        let _turn = lock_alone(&drafts.join(format!("{name}.lock")))?;
        let _lock = lock_alone(contents)?;
        fs::rename(&entry.path, bin.path().join("pruned"))?;
        fs::remove_file(contents)
    }
}

/// A file system without locks cannot tell that anyone else has one.
fn lock_alone(path: &Path) -> io::Result<File> {
    let file = open_lock(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
        _ => Ok(file),
    }
}

/// Links to one file share its size.
fn bytes_on_disk(file: Metadata) -> u64 {
    let links = if file.is_dir() {
        1
    } else {
        file.nlink().max(1)
    };
    file.blocks() * 512 / links
}
