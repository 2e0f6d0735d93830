//! Paths and patterns that come from a problem's files.

use globset::{GlobBuilder, GlobSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// The longest path that Linux takes.
pub const MAX_PATH_BYTES: usize = 4096;

/// `name` as seen from `base`, unless it climbs out or is absolute.
pub fn inside(base: &Path, name: &str) -> Option<PathBuf> {
    if name.contains('\0') {
        return None;
    }
    let mut path = base.to_owned();
    for part in Path::new(name).components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

pub fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

pub fn file_stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension == *known)
}

/// Whether `path` is a link that leads to nothing.
pub fn dangles(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

/// What a folder holds, in the order of the bytes of the names, without hidden entries and the
/// litter of Python and macOS. A folder that is missing holds nothing.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    entries_where(folder, |_, _| true)
}

/// Those for whose name, and whether they are plain files, `is_wanted` holds. A folder may have
/// many thousands, and this looks at none of them.
pub fn entries_where(folder: &Path, mut is_wanted: impl FnMut(&str, bool) -> bool) -> Vec<PathBuf> {
    let is_litter = |name: &OsStr| is_hidden(name) || name == "__pycache__" || name == "__MACOSX";
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        if !is_litter(&name) && is_wanted(&name.to_string_lossy(), is_file) {
            paths.push(entry.path());
        }
    }
    paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths
}

/// Whether an entry is plainly a test's input or answer.
pub fn is_test_file(name: &str, is_file: bool) -> bool {
    is_file && matches!(name.rsplit_once('.'), Some((_, "in" | "ans" | "out")))
}

/// The first few of `names`, and how many more there are.
pub fn listed(names: &[String]) -> String {
    const MAX_NAMES: usize = 26;
    if names.len() <= MAX_NAMES {
        return names.join(", ");
    }
    let more = names.len() - MAX_NAMES;
    format!("{} and {more} more", names[..MAX_NAMES].join(", "))
}

/// Compiles `builder`, which holds `pattern`. A set is built because `Glob::compile_matcher` panics
/// on a pattern that is too complex.
pub fn glob(builder: &GlobBuilder, pattern: &str) -> Result<GlobSet, String> {
    if pattern.len() > MAX_PATH_BYTES {
        return Err(format!(
            "a pattern is longer than the limit of {MAX_PATH_BYTES} bytes"
        ));
    }
    builder
        .build()
        .and_then(|glob| GlobSet::builder().add(glob).build())
        .map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_climb_within_its_base_but_not_out_of_it() {
        let base = Path::new("data/secret");
        assert_eq!(inside(base, "../sample/./1"), Some("data/sample/1".into()));
        for name in ["../../..", "/etc", "a\0"] {
            assert_eq!(inside(base, name), None, "{name}");
        }
    }

    #[test]
    fn a_pattern_that_is_too_complex_is_an_error() {
        let nested = format!("{}a{}", "{a,".repeat(1000), "}".repeat(1000));
        for pattern in [nested, "*".repeat(5000)] {
            assert!(glob(&GlobBuilder::new(&pattern), &pattern).is_err());
        }
    }
}
