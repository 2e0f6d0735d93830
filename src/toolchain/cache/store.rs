//! The cache's entries on disk.
//!
//! An entry appears in one `rename`, and is checked when it is read, so any number of processes can
//! share the cache and any part of it can be deleted. What a process still needs, it holds a shared
//! lock on, and pruning leaves that alone.

use crate::common::error::{Blame, Error, Result, judge_error, usage};
use crate::common::key::Key;
use crate::common::units::KIB;
use crate::common::user_folders::{self, CACHE_LAYOUT, SPOOL};
use crate::common::{files, writer::hidden};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, DirBuilder, File, FileTimes};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

/// The folder for folders that are being written or removed.
pub(super) const DRAFTS: &str = "drafts";
/// The kind of entry that lists a cached folder's files. It is also that folder's lock.
pub(super) const CONTENTS: &str = "contents";
pub(super) const TEXTS: &str = "texts";
/// The one lock for all texts, since a suite can have more of them than a process has descriptors.
pub(super) const TEXTS_LOCK: &str = "texts.lock";
/// A file that gets a byte for each `GROWTH_UNIT` that the cache grows.
pub(super) const GROWTH: &str = "growth";
pub(super) const GROWTH_UNIT: u64 = 256 * KIB;
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// A file for a cached folder: its relative path and its bytes.
pub type CachedFile = (PathBuf, Vec<u8>);

pub struct Cache {
    root: PathBuf,
    texts_lock: OnceLock<Option<File>>,
}

/// A folder of the cache. It is not pruned for as long as this lives.
pub struct CachedFolder {
    pub path: PathBuf,
    _lock: File,
}

impl CachedFolder {
    /// Keeps it until the process ends.
    pub fn keep(self) -> PathBuf {
        std::mem::forget(self._lock);
        self.path
    }
}

impl Cache {
    /// The one that the environment names.
    pub fn open() -> Result<Cache> {
        let folder = user_folders::cache()
            .ok_or_else(|| usage!("there is no home folder for the cache; set HARDCASE_CACHE"))?;
        Cache::at(&folder)
    }

    pub fn at(folder: &Path) -> Result<Cache> {
        let root = folder.join(CACHE_LAYOUT);
        let doing = || {
            format!(
                "cannot use {} as the cache (set HARDCASE_CACHE to another folder)",
                root.display()
            )
        };
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&root)
            .or_usage(doing)?;
        let real = root.canonicalize().or_usage(doing)?;
        real.to_str()
            .ok_or("its path is not UTF-8")
            .or_usage(doing)?;
        Ok(Cache {
            root: real,
            texts_lock: OnceLock::new(),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, kind: &str, key: Key) -> PathBuf {
        self.root.join(kind).join(key.to_string())
    }

    /// Makes a file in the cache appear whole. It comes back with a shared lock.
    pub(super) fn write(&self, path: &Path, mut content: impl Read) -> Result<File> {
        let written = hidden::file_in(&self.root.join(SPOOL)).and_then(|mut draft| {
            self.note_growth(io::copy(&mut content, &mut draft)?);
            fs::create_dir_all(files::folder_of(path))?;
            let _ = draft.as_file().lock_shared();
            draft.persist(path).map_err(|error| error.error)
        });
        written.map_err(|error| self.cannot_write(error))
    }

    fn note_growth(&self, bytes: u64) {
        // Rounded at random, so that small entries add up.
        let units = (bytes.max(4 * KIB) + rand::random_range(0..GROWTH_UNIT)) / GROWTH_UNIT;
        if units > 0 {
            let path = self.root.join(GROWTH);
            let opened = File::options().create(true).append(true).open(path);
            let _ = opened.and_then(|mut file| file.write_all(&vec![0; units as usize]));
        }
    }

    /// Keeps all texts from being pruned until the process ends.
    pub(super) fn keep_texts(&self) {
        self.texts_lock.get_or_init(|| {
            let lock = open_lock(&self.root.join(TEXTS_LOCK)).ok()?;
            lock.lock_shared().ok().map(|()| lock)
        });
    }

    pub fn get_value<T: DeserializeOwned>(&self, kind: &str, key: Key) -> Option<T> {
        decoded(&File::open(self.path(kind, key)).ok()?)
    }

    pub fn put_value(&self, kind: &str, key: Key, value: &impl Serialize) -> Result<()> {
        self.write(&self.path(kind, key), &encoded(value)?[..])
            .map(drop)
    }

    /// The stored value, or the one that `make` gives, which is then stored.
    pub fn value<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        key: Key,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(value) = self.get_value(kind, key) {
            return Ok(value);
        }
        let value = make()?;
        self.put_value(kind, key, &value).map(|()| value)
    }

    /// The same for one that takes a compiler to make, and that builds may ask for at once.
    pub fn shared_value<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        key: Key,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(value) = self.get_value(kind, key) {
            return Ok(value);
        }
        let _turn = self.turn(key)?;
        self.value(kind, key, make)
    }

    /// The folder stored under `key`, with the note that was stored with it. If there is none,
    /// `make` gives its files and note, or a reason why it cannot, which is passed on and not
    /// stored.
    pub fn folder<N: Serialize + DeserializeOwned, E>(
        &self,
        kind: &str,
        key: Key,
        make: impl FnOnce() -> Result<Result<(Vec<CachedFile>, N), E>>,
    ) -> Result<Result<(CachedFolder, N), E>> {
        self.drafted_folder(kind, key, |drafts| {
            let (contents, note) = match make()? {
                Ok(made) => made,
                Err(reason) => return Ok(Err(reason)),
            };
            let draft = draft_of(&contents, drafts).map_err(|error| self.cannot_write(error))?;
            Ok(Ok((draft, note)))
        })
    }

    /// Like [`Cache::folder`], for files too large for memory: `make` writes them to a [`Draft`] in
    /// the folder that it is given.
    pub fn drafted_folder<N: Serialize + DeserializeOwned, E>(
        &self,
        kind: &str,
        key: Key,
        make: impl FnOnce(&Path) -> Result<Result<(Draft, N), E>>,
    ) -> Result<Result<(CachedFolder, N), E>> {
        if let Some(found) = self.stored_folder(kind, key) {
            return Ok(Ok(found));
        }
        let failed = |error| self.cannot_write(error);
        let drafts = self.root.join(DRAFTS);
        let _turn = self.turn(key)?;
        if let Some(found) = self.stored_folder(kind, key) {
            return Ok(Ok(found));
        }
        let (draft, note) = match make(&drafts)? {
            Ok(made) => made,
            Err(reason) => return Ok(Err(reason)),
        };
        sweep(&drafts);
        let sizes = draft.sizes().map_err(failed)?;
        self.note_growth(sizes.iter().map(|(_, size)| size).sum());
        // The lock comes first, so that the folder is never there without it.
        let contents = encoded(&(sizes, &note))?;
        let path = self.path(kind, key);
        // What stands there has lost some of its files.
        let _ = fs::remove_dir_all(&path);
        let _lock = self.write(&self.path(CONTENTS, key), &contents[..])?;
        fs::create_dir_all(files::folder_of(&path))
            .and_then(|()| fs::rename(draft.folder.path(), &path))
            .map_err(failed)?;
        Ok(Ok((CachedFolder { path, _lock }, note)))
    }

    /// Whoever comes second to make an entry waits for this lock, and then finds the work done.
    fn turn(&self, key: Key) -> Result<File> {
        let drafts = self.root.join(DRAFTS);
        let turn = fs::create_dir_all(&drafts)
            .and_then(|()| open_lock(&drafts.join(format!("{key}.lock"))))
            .map_err(|error| self.cannot_write(error))?;
        let _ = turn.lock();
        Ok(turn)
    }

    /// The folder stored under `key`, if it is there and whole.
    pub fn stored_folder<N: DeserializeOwned>(
        &self,
        kind: &str,
        key: Key,
    ) -> Option<(CachedFolder, N)> {
        let contents = File::open(self.path(CONTENTS, key)).ok()?;
        let _ = contents.lock_shared();
        let (sizes, note): (Vec<(String, u64)>, N) = decoded(&contents)?;
        let path = self.path(kind, key);
        let is_whole = |(name, size): &(String, u64)| {
            fs::metadata(path.join(name)).is_ok_and(|file| file.len() == *size)
        };
        // It may have been pruned, and made anew, while the lock was waited for.
        let is_current = contents.metadata().is_ok_and(|file| file.nlink() > 0);
        if !is_current || !sizes.iter().all(is_whole) {
            return None;
        }
        note_use(&contents);
        Some((
            CachedFolder {
                path,
                _lock: contents,
            },
            note,
        ))
    }

    pub fn cannot_write(&self, error: io::Error) -> Error {
        judge_error!(
            "cannot write to the cache in {}: {error}",
            self.root.display()
        )
    }
}

fn encoded(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_stdvec(value).or_judge(|| "cannot encode a cache entry")?;
    bytes.extend(Key::of_bytes(&bytes).bytes());
    Ok(bytes)
}

fn decoded<T: DeserializeOwned>(mut file: &File) -> Option<T> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok()?;
    let (value, check) = bytes.split_last_chunk()?;
    (*check == Key::of_bytes(value).bytes()).then(|| postcard::from_bytes(value).ok())?
}

/// Pruning goes by this time. The kernel would set it once a day at most.
pub(super) fn note_use(entry: &File) {
    let _ = entry.set_times(FileTimes::new().set_accessed(SystemTime::now()));
}

/// NFS gives a shared lock only to a reader, and an exclusive one only to a writer.
pub(super) fn open_lock(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
}

/// A cached folder while it is being written. It is removed unless it gets published.
pub struct Draft {
    folder: tempfile::TempDir,
    names: Vec<PathBuf>,
}

impl Draft {
    pub fn new(drafts: &Path) -> io::Result<Draft> {
        Ok(Draft {
            folder: tempfile::tempdir_in(drafts)?,
            names: Vec::new(),
        })
    }

    pub fn create(&mut self, name: &Path) -> io::Result<File> {
        let path = self.add(name)?;
        File::options()
            .write(true)
            .create_new(true)
            .mode(0o555)
            .open(path)
    }

    /// Adds `name` with the content of the earlier file `original`.
    pub fn duplicate(&mut self, original: &Path, name: &Path) -> io::Result<()> {
        let original = self.folder.path().join(original);
        let path = self.add(name)?;
        fs::hard_link(&original, &path).or_else(|_| fs::copy(&original, &path).map(drop))
    }

    /// The name and size of each of its files.
    fn sizes(&self) -> io::Result<Vec<(String, u64)>> {
        let sized = |name: &PathBuf| {
            let size = fs::metadata(self.folder.path().join(name))?.len();
            Ok((name.to_string_lossy().into_owned(), size))
        };
        self.names.iter().map(sized).collect()
    }

    fn add(&mut self, name: &Path) -> io::Result<PathBuf> {
        let path = self.folder.path().join(name);
        fs::create_dir_all(files::folder_of(&path))?;
        self.names.push(name.to_owned());
        Ok(path)
    }
}

fn draft_of(contents: &[CachedFile], drafts: &Path) -> io::Result<Draft> {
    let mut draft = Draft::new(drafts)?;
    for (name, bytes) in contents {
        let mut file = draft.create(name)?;
        file.write_all(bytes)?;
        // Too slow for thousands of files, whose sizes are checked when they are read.
        if contents.len() < 100 {
            file.sync_data()?;
        }
    }
    Ok(draft)
}

/// Removes the drafts and locks that killed processes left behind.
fn sweep(drafts: &Path) {
    for entry in fs::read_dir(drafts).into_iter().flatten().flatten() {
        let age = entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > ABANDONED_AFTER) {
            let _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
        }
    }
}
