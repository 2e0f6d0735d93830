//! A program that is a folder: several source files, or `build` and `run` scripts.

use super::language::{Entry, Language};
use super::source::{IncludeScope, Source};
use super::{Toolchain, java};
use crate::common::error::{Result, usage};
use crate::common::files;
use crate::common::units::{MIB, Size};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const MAX_BYTES: u64 = 64 * MIB;

/// Scripts are started through a shell, which also runs those that have no `#!` line.
pub static SCRIPTS: LazyLock<Language> = LazyLock::new(|| {
    let build = "if [ -f build ]; then ./build || exit; fi; [ -f run ] || { echo 'there is no run' >&2; exit 1; }; \
        if [ -L run ]; then cp -L run .run && mv .run run; fi";
    let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    Language {
        id: "script".to_owned(),
        name: "a build script".to_owned(),
        extensions: words(&["sh"]),
        programs: words(&["sh"]),
        build: words(&["{tool}", "-c", build]),
        run: words(&["{tool}", "-c", r#"exec "$0" "$@""#, "{dir}/run"]),
        ..Language::default()
    }
});

/// Reads a folder as one program. Only the jury's may have scripts.
pub fn read(
    toolchain: &'static Toolchain,
    folder: &Path,
    include_scope: IncludeScope,
) -> Result<Source> {
    let (mut contents, mut room) = (BTreeMap::new(), MAX_BYTES);
    for path in files::walk(folder)?
        .into_iter()
        .filter(|path| path.is_file())
    {
        let bytes = files::read_up_to(&path, room)?;
        room = room
            .checked_sub(bytes.len() as u64)
            .ok_or_else(|| usage!("{} is larger than {}", folder.display(), Size(MAX_BYTES)))?;
        contents.insert(path.strip_prefix(folder).unwrap_or(&path).to_owned(), bytes);
    }
    let has_scripts = include_scope != IncludeScope::Alone
        && ["build", "run"]
            .iter()
            .any(|name| contents.contains_key(Path::new(name)));
    let (language, entry) = if has_scripts {
        (&*SCRIPTS, None)
    } else {
        main_file(toolchain, folder, &contents).map(|(language, name)| (language, Some(name)))?
    };
    let bytes = entry
        .as_ref()
        .and_then(|name| contents.remove(name))
        .unwrap_or_default();
    Ok(Source {
        path: folder.to_owned(),
        language,
        bytes,
        include_scope,
        extras: Default::default(),
        folder: Some((entry.unwrap_or_default(), contents)),
    })
}

impl Source {
    /// Makes the file or class called `entry` the one that starts a folder. A single file has no
    /// other.
    pub fn start_at(&mut self, entry: &str) -> Result<()> {
        let Some((main, contents)) = &mut self.folder else {
            return Ok(());
        };
        contents.insert(main.clone(), std::mem::take(&mut self.bytes));
        let class = entry.rsplit('.').next().unwrap_or(entry);
        let is_class = |name: &&PathBuf| {
            name.file_stem().is_some_and(|stem| stem == class)
                && name.extension() == main.extension()
        };
        let found = contents
            .keys()
            .find(|name| *name == Path::new(entry))
            .or(contents.keys().find(is_class));
        *main = found
            .cloned()
            .ok_or_else(|| usage!("{} has no entry point `{entry}`", self.path.display()))?;
        self.bytes = contents.remove(main).unwrap_or_default();
        Ok(())
    }
}

/// The language with the most files, and the file of it that starts the program.
fn main_file(
    toolchain: &'static Toolchain,
    folder: &Path,
    contents: &BTreeMap<PathBuf, Vec<u8>>,
) -> Result<(&'static Language, PathBuf)> {
    let sources: Vec<_> = contents
        .iter()
        .filter_map(|(name, bytes)| Some((toolchain.languages.by_extension(name)?, name, bytes)))
        .collect();
    let best = sources.iter().min_by_key(|(language, name, bytes)| {
        let files = sources
            .iter()
            .filter(|(other, ..)| other.id == language.id)
            .count();
        let is_named_main = name
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__");
        let has_main = language.entry != Entry::Java
            || java::layout(&String::from_utf8_lossy(bytes))
                .main_class
                .is_some();
        (
            std::cmp::Reverse(files),
            !has_main,
            !is_named_main,
            name.iter().count(),
        )
    });
    best.map(|&(language, name, _)| (language, name.clone()))
        .ok_or_else(|| {
            usage!(
                "{} holds no source file in a known language",
                folder.display()
            )
        })
}
