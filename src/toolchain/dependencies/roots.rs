//! The folders from which a build may take files, and the guards on what it takes.

use crate::common::error::{Result, usage};
use crate::common::files;
use crate::common::units::{MIB, Size};
use std::path::{Component, Path, PathBuf};

const MAX_BYTES: u64 = 64 * MIB;
const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tcc"];
/// Folders of a problem that hold no part of a program.
const NOT_FOR_BUILDS: &[&str] = &["samples", "tests", "data", "target", "node_modules"];

/// A folder to search. All of them are merged into one tree, and a file is known by its relative
/// path there.
#[derive(Clone, Copy)]
pub struct Root<'a> {
    pub folder: &'a Path,
    /// Whether a program may have the files here that it opens as it runs.
    pub with_data: bool,
    /// The real paths outside it to which its links may lead.
    pub linked: &'a [PathBuf],
}

impl Root<'_> {
    /// A link may not lead just anywhere: a downloaded problem could name any of the user's files.
    pub fn contains(&self, path: &Path) -> bool {
        match (path.canonicalize(), self.folder.canonicalize()) {
            (Ok(real), Ok(root)) => real.starts_with(root) || self.linked.contains(&real),
            _ => false,
        }
    }

    /// The real path of the file at `relative`, unless a guard keeps it from the program at `main`.
    /// Hidden folders and links to folders are entered only on the way to `main` itself.
    pub fn file_at(&self, relative: &Path, main: &Path) -> Option<PathBuf> {
        let path = self.folder.join(relative);
        let may_enter = |folder: &Path| {
            main.starts_with(folder)
                || !(is_hidden(folder) || self.folder.join(folder).is_symlink())
        };
        let is_allowed = path.is_file()
            && !is_hidden(relative)
            && relative.ancestors().skip(1).all(may_enter)
            && self.contains(&path);
        is_allowed.then_some(path)
    }
}

/// Reads the files of one build, up to a limit on their total size.
pub struct Reader {
    room: u64,
}

impl Reader {
    pub fn new() -> Reader {
        Reader { room: MAX_BYTES }
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = files::read_up_to(path, self.room)?;
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(|| {
            usage!(
                "{}: the files that a program names may hold {} in all",
                path.display(),
                Size(MAX_BYTES)
            )
        })?;
        Ok(bytes)
    }
}

pub fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}

pub fn is_not_for_builds(folder: &Path) -> bool {
    NOT_FOR_BUILDS.iter().any(|name| folder == Path::new(name))
}

pub fn has_extension(path: &Path, extensions: &[impl AsRef<str>]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|known| own == known.as_ref()))
}

/// Whether a file is a header, or a source of the language with these extensions. A header may have
/// no extension, as `<atcoder/all>` has none.
pub fn is_code(path: &Path, extensions: &[String]) -> bool {
    path.extension().is_none() || has_extension(path, extensions) || has_extension(path, HEADERS)
}

/// A path without `.` and `..`, or `None` if it is absolute or leaves the tree.
pub fn normalized(path: &Path) -> Option<PathBuf> {
    let mut relative = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => relative.push(name),
            Component::CurDir => {}
            Component::ParentDir if relative.pop() => {}
            _ => return None,
        }
    }
    Some(relative)
}

#[cfg(test)]
mod tests {
    use super::normalized;

    #[test]
    fn a_path_may_go_up_but_not_out_of_the_tree() {
        assert_eq!(normalized("a/./../b/c".as_ref()), Some("b/c".into()));
        assert_eq!(normalized("a/../../b".as_ref()), None);
        assert_eq!(normalized("/a".as_ref()), None);
    }
}
