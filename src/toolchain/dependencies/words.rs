//! The search by words: a file is taken if a text mentions its name or, for a module, its name
//! without the extension.
//!
//! It serves languages that have no scanner, and finds the files that string literals name. Over a
//! whole source it also defines the fingerprint in journals of format 1, so **what it finds may
//! never change**.

use super::roots::{Reader, Root, has_extension, is_code, is_hidden, is_not_for_builds};
use crate::common::error::Result;
use memchr::memmem;
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The files through which a folder is a module.
const FOLDER_MODULES: &[&str] = &["mod", "__init__", "index"];

pub struct WordSearch<'a> {
    pub roots: &'a [Root<'a>],
    /// The extensions of the language's own modules.
    pub extensions: &'a [String],
    /// Whether modules are named with their extension, as in `#include`.
    pub named_in_full: bool,
}

/// What one text mentions.
#[derive(Default)]
pub struct Mentioned {
    /// Those of earlier roots come last.
    pub files: Vec<Located>,
    /// The folders that were searched: those above the text's own file, and those that it mentions.
    pub folders: Vec<PathBuf>,
}

pub struct Located {
    pub relative: PathBuf,
    pub path: PathBuf,
}

impl WordSearch<'_> {
    /// The files that `text`, whose path is `main`, mentions directly or through others.
    pub fn run(&self, main: &Path, text: &[u8]) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
        let mut found = BTreeMap::new();
        let mut wanted = self.mentioned_in(main, text).files;
        let mut reader = Reader::new();
        while let Some(Located { relative, path }) = wanted.pop() {
            if relative == main || found.contains_key(&relative) {
                continue;
            }
            let bytes = reader.read(&path)?;
            if is_code(&relative, self.extensions) {
                wanted.extend(self.mentioned_in(&relative, &bytes).files);
            }
            found.insert(relative, bytes);
        }
        Ok(found)
    }

    /// What `text`, which is from the file at `file`, mentions itself.
    pub fn mentioned_in(&self, file: &Path, text: &[u8]) -> Mentioned {
        let mut mentioned = Mentioned::default();
        if !self.roots.is_empty() {
            let words = Words::of(text);
            for root in self.roots.iter().rev() {
                self.search_root(root, file, &words, &mut mentioned);
            }
        }
        mentioned
    }

    fn search_root(&self, root: &Root, file: &Path, words: &Words, mentioned: &mut Mentioned) {
        let mut folders: Vec<PathBuf> = file.ancestors().skip(1).map(Path::to_owned).collect();
        while let Some(folder) = folders.pop() {
            let entries = fs::read_dir(root.folder.join(&folder));
            for entry in entries.into_iter().flatten().flatten() {
                let relative = folder.join(entry.file_name());
                let path = entry.path();
                if is_hidden(&relative) || !self.is_named(&relative, words) || !root.contains(&path)
                {
                    continue;
                }
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    if !file.starts_with(&relative) && !is_not_for_builds(&relative) {
                        folders.push(relative);
                    }
                } else if path.is_file() && self.may_take(root, &relative, words) {
                    mentioned.files.push(Located { relative, path });
                }
            }
            mentioned.folders.push(folder);
        }
    }

    fn is_named(&self, relative: &Path, words: &Words) -> bool {
        let name = relative.file_name().unwrap_or_default();
        let stem = relative.file_stem().unwrap_or_default();
        let is_in_subfolder = relative.iter().count() > 1;
        let opens_folder = is_in_subfolder && FOLDER_MODULES.iter().any(|&known| stem == known);
        let is_named_as_module = !self.named_in_full
            && has_extension(relative, self.extensions)
            && (opens_folder || words.mention(stem.as_encoded_bytes()));
        is_named_as_module || words.mention(name.as_encoded_bytes())
    }

    /// A file with no extension is a header if a line that begins with `#` names it. Else it is a
    /// binary.
    fn may_take(&self, root: &Root, relative: &Path, words: &Words) -> bool {
        if relative.extension().is_some() {
            return root.with_data || is_code(relative, self.extensions);
        }
        let name = relative.file_name().unwrap_or_default().as_encoded_bytes();
        let includes_it = |line: &[u8]| {
            line.trim_ascii_start().starts_with(b"#") && memmem::find(line, name).is_some()
        };
        self.named_in_full && words.text.split(|&byte| byte == b'\n').any(includes_it)
    }
}

struct Words<'a> {
    text: &'a [u8],
    set: HashSet<&'a [u8]>,
}

impl<'a> Words<'a> {
    fn of(text: &'a [u8]) -> Words<'a> {
        let set = text.split(is_separator).collect();
        Words { text, set }
    }

    fn mention(&self, name: &[u8]) -> bool {
        name.split(is_separator).all(|word| self.set.contains(word))
            && memmem::find(self.text, name).is_some()
    }
}

fn is_separator(byte: &u8) -> bool {
    byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_'
}
