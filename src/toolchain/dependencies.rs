//! Finding the files that a source brings along: headers, modules and data.
//!
//! A build gets copies of these and sees nothing else, so the cache's key cannot miss one. The rule
//! knows no language: a file is taken if a source mentions its name, or, for a module in the same
//! language, its name without the extension. Taking one too many costs a needless rebuild at worst.

use crate::common::error::{Result, usage};
use crate::common::files;
use crate::common::units::{MIB, Size};
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 64 * MIB;
const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tcc"];
/// The files through which a folder is a module.
const FOLDER_MODULES: &[&str] = &["mod", "__init__", "index"];
/// Folders of a problem that are never searched: a program that mentions "tests" does not mean
/// these.
const NOT_FOR_BUILDS: &[&str] = &["samples", "tests", "data", "target", "node_modules"];

/// A folder to search. All of them are merged into one tree.
pub struct Root<'a> {
    pub folder: &'a Path,
    /// Whether files that are neither sources nor headers may be taken.
    pub with_data: bool,
}

pub struct Search<'a> {
    pub roots: Vec<Root<'a>>,
    /// The extensions of the language's own modules.
    pub modules: &'a [String],
    /// Whether modules are named with their extension, as in `#include`.
    pub named_in_full: bool,
}

impl Search<'_> {
    /// The files that `text`, which stands at `entry` in the tree, needs directly or through
    /// others.
    pub fn run(&self, entry: &Path, text: &[u8]) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
        let mut found = BTreeMap::new();
        let mut wanted = self.mentioned_in(entry, text);
        let mut room = MAX_BYTES;
        while let Some((relative, path)) = wanted.pop() {
            if relative == entry || found.contains_key(&relative) {
                continue;
            }
            let bytes = files::read_up_to(&path, room)?;
            let too_much = || {
                usage!(
                    "{}: the files that a program names may hold {} in all",
                    path.display(),
                    Size(MAX_BYTES)
                )
            };
            room = room.checked_sub(bytes.len() as u64).ok_or_else(too_much)?;
            if self.is_code(&relative) {
                wanted.extend(self.mentioned_in(&relative, &bytes));
            }
            found.insert(relative, bytes);
        }
        Ok(found)
    }

    pub fn is_code(&self, path: &Path) -> bool {
        let is_header = |extension: &str| HEADERS.contains(&extension);
        self.is_module(path)
            || path
                .extension()
                .is_none_or(|extension| extension.to_str().is_some_and(is_header))
    }

    pub fn is_module(&self, path: &Path) -> bool {
        path.extension().is_some_and(|extension| {
            self.modules
                .iter()
                .any(|module| extension == module.as_str())
        })
    }

    /// Each file as its place in the tree and its real path. Earlier roots come last, to be taken
    /// first.
    fn mentioned_in(&self, file: &Path, text: &[u8]) -> Vec<(PathBuf, PathBuf)> {
        if self.roots.is_empty() {
            return Vec::new();
        }
        let is_separator =
            |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_';
        let words: HashSet<&[u8]> = text.split(is_separator).collect();
        let mentions = |name: &[u8]| {
            name.split(is_separator).all(|word| words.contains(word))
                && memchr::memmem::find(text, name).is_some()
        };
        let mut files = Vec::new();
        for root in self.roots.iter().rev() {
            let real_root = root.folder.canonicalize().unwrap_or_default();
            let mut folders: Vec<PathBuf> = file.ancestors().skip(1).map(Path::to_owned).collect();
            while let Some(folder) = folders.pop() {
                for entry in fs::read_dir(root.folder.join(&folder))
                    .into_iter()
                    .flatten()
                    .flatten()
                {
                    let (relative, path) = (folder.join(entry.file_name()), entry.path());
                    let name = entry.file_name().into_encoded_bytes();
                    let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
                    let opens_folder = folder.parent().is_some()
                        && FOLDER_MODULES.iter().any(|known| known.as_bytes() == stem);
                    let as_module = !self.named_in_full
                        && self.is_module(&path)
                        && (opens_folder || mentions(stem));
                    // A link may not lead out of the root: a downloaded problem could name any of
                    // the user's files.
                    let stays_inside = || {
                        path.canonicalize()
                            .is_ok_and(|real| real.starts_with(&real_root))
                    };
                    if name.starts_with(b".") || !(as_module || mentions(&name)) || !stays_inside()
                    {
                        continue;
                    }
                    if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                        if !file.starts_with(&relative)
                            && !NOT_FOR_BUILDS
                                .iter()
                                .any(|known| relative == Path::new(known))
                        {
                            folders.push(relative);
                        }
                    } else if path.is_file() && self.may_take(root, &relative, &name, text) {
                        files.push((relative, path));
                    }
                }
            }
        }
        files
    }

    /// A file with no extension is a header if it is named like one, as `<atcoder/all>` is. Else it
    /// is a binary.
    fn may_take(&self, root: &Root, relative: &Path, name: &[u8], text: &[u8]) -> bool {
        if relative.extension().is_some() {
            return root.with_data || self.is_code(relative);
        }
        let is_included = |line: &[u8]| {
            line.trim_ascii_start().starts_with(b"#") && memchr::memmem::find(line, name).is_some()
        };
        self.named_in_full && text.split(|&byte| byte == b'\n').any(is_included)
    }
}
