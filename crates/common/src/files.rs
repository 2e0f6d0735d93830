//! Reading users' files, with errors that name them.

use super::error::{Blame, Error, Result, usage};
use std::cmp::Ordering;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The most that is read from one file. It stops `/dev/zero` and the like.
pub const MAX_FILE_BYTES: u64 = 2 << 30;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What to call a file in a message.
pub fn name(path: &Path) -> String {
    if is_stdin(path) {
        "standard input".to_owned()
    } else {
        spelt(path)
    }
}

/// A path as text. Names that are not UTF-8 stay apart.
pub fn spelt(path: &Path) -> String {
    super::text::lossless(path.as_os_str().as_encoded_bytes())
}

/// Opens a file, or standard input for `-`. The number is its size, or 0 for a pipe.
pub fn open_sized(path: &Path) -> Result<(File, u64)> {
    let opened = if is_stdin(path) {
        io::stdin().as_fd().try_clone_to_owned().map(File::from)
    } else {
        File::open(path)
    };
    let file = opened.or_usage(|| format!("cannot read {}", name(path)))?;
    let metadata = file
        .metadata()
        .or_usage(|| format!("cannot read {}", name(path)))?;
    if metadata.is_dir() {
        return Err(usage!("{} is a folder, not a file", name(path)));
    }
    Ok((file, metadata.len()))
}

pub fn open(path: &Path) -> Result<File> {
    open_sized(path).map(|(file, _)| file)
}

/// Reads at most `max + 1` bytes, so that the caller can tell a file that is too large.
pub fn read_up_to(path: &Path, max: u64) -> Result<Vec<u8>> {
    let (file, size) = open_sized(path)?;
    let mut bytes = Vec::with_capacity(size.min(max) as usize + 1);
    file.take(max + 1)
        .read_to_end(&mut bytes)
        .or_usage(|| format!("cannot read {}", name(path)))?;
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_up_to(path, MAX_FILE_BYTES)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        Err(too_large(path))
    } else {
        Ok(bytes)
    }
}

pub fn too_large(path: &Path) -> Error {
    usage!("{} is larger than 2 GiB", name(path))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The files under `root` in natural order (`2` before `10`), without hidden ones and editors'
/// backups.
pub fn walk(root: &Path) -> Result<Vec<PathBuf>> {
    let visible = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() == 0
            || !(name.starts_with(b".") || name.ends_with(b"~") || name == b"__MACOSX")
    };
    let mut paths = Vec::new();
    for entry in WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(visible)
    {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => paths.push(entry.into_path()),
            Err(error) if error.loop_ancestor().is_some() => {}
            // A dangling link or a closed folder is listed, and gets its error from whoever opens
            // it.
            Err(error) if error.depth() > 0 && error.path().is_some() => {
                paths.extend(error.path().map(Path::to_owned))
            }
            Err(error) => return Err(usage!("cannot list {}: {error}", root.display())),
        }
    }
    let below = |path: &Path| {
        let relative = path.strip_prefix(root).unwrap_or(path);
        relative.to_string_lossy().into_owned()
    };
    let mut named = Vec::from_iter(paths.into_iter().map(|path| (below(&path), path)));
    named.sort_by(|a, b| natural_order(&a.0, &b.0).then_with(|| a.1.cmp(&b.1)));
    Ok(named.into_iter().map(|(_, path)| path).collect())
}

pub fn natural_order(a: &str, b: &str) -> Ordering {
    natord::compare(a, b).then_with(|| a.cmp(b))
}
