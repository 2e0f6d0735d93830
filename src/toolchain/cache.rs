//! The cache: results stored under a hash of all that they depend on.
//!
//! An entry appears in one `rename`, and is checked when it is read, so any number of processes can
//! share the cache and any part of it can be deleted.

use super::language::xdg_folder;
use crate::common::error::{Blame, Error, Result, judge_error, usage};
use crate::common::key::Key;
use crate::common::{data, draft, files};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::env;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Raised whenever an old entry could be misread.
const LAYOUT: &str = "v1";
/// The folder for files that are being written, and for large texts that one run needs.
const SPOOL: &str = "spool";
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// A file for a cached folder: its relative path and its bytes.
pub type CachedFile = (PathBuf, Vec<u8>);

pub struct Cache {
    root: PathBuf,
}

impl Cache {
    pub fn open() -> Result<Cache> {
        let named = env::var_os("HARDCASE_CACHE")
            .filter(|path| !path.is_empty())
            .map(PathBuf::from);
        let base = named.or_else(|| xdg_folder("XDG_CACHE_HOME", ".cache"));
        let root = base
            .ok_or_else(|| usage!("there is no home folder for the cache; set HARDCASE_CACHE"))?
            .join(LAYOUT);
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
        data::spool_in(real.join(SPOOL));
        Ok(Cache { root: real })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, kind: &str, key: Key) -> PathBuf {
        self.root.join(kind).join(key.to_string())
    }

    pub fn get(&self, kind: &str, key: Key) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.path(kind, key)).ok()?;
        let check = bytes.split_off(bytes.len().checked_sub(16)?);
        (check == Key::of_bytes(&bytes).bytes()).then_some(bytes)
    }

    pub fn put(&self, kind: &str, key: Key, bytes: &[u8]) -> Result<()> {
        let check = Key::of_bytes(bytes).bytes();
        self.write(&self.path(kind, key), bytes.chain(&check[..]))
    }

    /// Makes a file in the cache appear whole.
    pub(super) fn write(&self, path: &Path, mut content: impl Read) -> Result<()> {
        let written = draft::file_in(&self.root.join(SPOOL)).and_then(|mut draft| {
            io::copy(&mut content, &mut draft)?;
            fs::create_dir_all(files::folder_of(path))?;
            draft.persist(path).map_err(|error| error.error)
        });
        written
            .map(drop)
            .or_judge(|| format!("cannot write to the cache in {}", self.root.display()))
    }

    pub fn get_value<T: DeserializeOwned>(&self, kind: &str, key: Key) -> Option<T> {
        postcard::from_bytes(&self.get(kind, key)?).ok()
    }

    pub fn put_value(&self, kind: &str, key: Key, value: &impl Serialize) -> Result<()> {
        self.put(
            kind,
            key,
            &postcard::to_stdvec(value).or_judge(|| "cannot encode a cache entry")?,
        )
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

    /// The folder stored under `key`, with the note that was stored with it. If there is none,
    /// `make` gives its files and note, or a reason why it cannot, which is passed on and not
    /// stored.
    pub fn folder<N: Serialize + DeserializeOwned, E>(
        &self,
        kind: &str,
        key: Key,
        make: impl FnOnce() -> Result<Result<(Vec<CachedFile>, N), E>>,
    ) -> Result<Result<(PathBuf, N), E>> {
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
    ) -> Result<Result<(PathBuf, N), E>> {
        let folder = self.path(kind, key);
        let stored = || {
            let (sizes, note): (Vec<(String, u64)>, N) = self.get_value("contents", key)?;
            let is_whole = |(name, size): &(String, u64)| {
                fs::metadata(folder.join(name)).is_ok_and(|file| file.len() == *size)
            };
            sizes.iter().all(is_whole).then(|| (folder.clone(), note))
        };
        if let Some(found) = stored() {
            return Ok(Ok(found));
        }
        let failed = |error| self.cannot_write(error);
        // Whoever comes second waits, and finds the work done.
        let drafts = self.root.join("drafts");
        let turn = fs::create_dir_all(&drafts)
            .and_then(|()| File::create(drafts.join(format!("{key}.lock"))))
            .map_err(failed)?;
        let _ = turn.lock();
        if let Some(found) = stored() {
            return Ok(Ok(found));
        }
        let (draft, note) = match make(&drafts)? {
            Ok(made) => made,
            Err(reason) => return Ok(Err(reason)),
        };
        sweep(&drafts);
        let sizes = publish(draft, &folder).map_err(failed)?;
        self.put_value("contents", key, &(sizes, &note))?;
        Ok(Ok((folder, note)))
    }

    pub fn cannot_write(&self, error: io::Error) -> Error {
        judge_error!(
            "cannot write to the cache in {}: {error}",
            self.root.display()
        )
    }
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

/// Moves a draft to `folder`, and returns the name and size of each of its files.
fn publish(draft: Draft, folder: &Path) -> io::Result<Vec<(String, u64)>> {
    let mut sizes = Vec::new();
    for name in &draft.names {
        let size = fs::metadata(draft.folder.path().join(name))?.len();
        sizes.push((name.to_string_lossy().into_owned(), size));
    }
    fs::create_dir_all(files::folder_of(folder))?;
    // What stands there has lost some of its files.
    let _ = fs::remove_dir_all(folder);
    fs::rename(draft.folder.path(), folder)?;
    Ok(sizes)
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
