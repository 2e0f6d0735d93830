//! A source file, and the private copy of it that gets built.

use super::dependencies::{Root, Search};
use super::language::{Encoding, Entry, Language};
use super::{Toolchain, folder, java, kits};
use crate::common::error::{Result, usage};
use crate::common::key::Key;
use crate::common::units::{MIB, Size};
use crate::common::{files, text};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Which other files a source may use.
#[derive(Clone, Debug, PartialEq)]
pub enum IncludeScope {
    /// None: a submission.
    Alone,
    /// The sources and headers beside it, and the kits: a loose file.
    Beside,
    /// Any file in this problem folder, and the kits: a jury program.
    Folder(PathBuf),
}

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub language: &'static Language,
    pub bytes: Vec<u8>,
    pub include_scope: IncludeScope,
    pub extras: Arc<Extras>,
    /// For a program that is a folder: the name of its main file there, and its other files.
    pub folder: Option<(PathBuf, BTreeMap<PathBuf, Vec<u8>>)>,
}

/// What a package adds to the builds of its programs.
#[derive(Default)]
pub struct Extras {
    /// Folders of shared headers.
    pub includes: Vec<PathBuf>,
    /// Files that the package's own tools would have written.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// Each marker in a source, and what stands for it.
    pub constants: Vec<(String, String)>,
}

/// What a compiler is given.
pub struct Tree {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The main file among them.
    pub source: String,
    /// Further sources that are compiled with it.
    pub companions: Vec<String>,
    /// What the `{entry}` placeholder stands for, or `None` if the source has no entry point.
    pub entry: Option<String>,
    /// Whether there are files that the program may open as it runs.
    pub has_data: bool,
}

impl Source {
    /// Reads a source whose language is `language`, or else the one of its extension.
    pub fn read(
        toolchain: &'static Toolchain,
        path: &Path,
        language: Option<&'static Language>,
        include_scope: IncludeScope,
    ) -> Result<Source> {
        if path.is_dir() {
            return folder::read(toolchain, path, include_scope);
        }
        let bytes = files::read_up_to(path, include_scope.largest_source())?;
        let language = language
            .or_else(|| toolchain.languages.by_extension(path))
            .ok_or_else(|| {
                let known: Vec<&str> = toolchain
                    .languages
                    .all()
                    .iter()
                    .map(|language| language.id.as_str())
                    .collect();
                let advice = if include_scope == IncludeScope::Alone {
                    "name it with --lang"
                } else {
                    "the known ones are"
                };
                usage!(
                    "{}: cannot tell the language from the file's name; {advice} ({})",
                    files::name(path),
                    known.join(", ")
                )
            })?;
        Ok(Source {
            path: path.to_owned(),
            language,
            bytes,
            include_scope,
            extras: Arc::default(),
            folder: None,
        })
    }

    /// A submission that exists only in memory.
    pub fn of_text(language: &'static Language, name: &str, text: &str) -> Source {
        Source {
            path: name.into(),
            language,
            bytes: text.into(),
            include_scope: IncludeScope::Alone,
            extras: Arc::default(),
            folder: None,
        }
    }

    /// Why no compiler will be started for this source, if none will.
    pub(super) fn refusal(&self) -> Option<String> {
        let largest = self.include_scope.largest_source();
        (self.bytes.len() as u64 > largest)
            .then(|| format!("the source is larger than the limit of {}", Size(largest)))
    }

    pub(super) fn tree(&self, includes: &[PathBuf]) -> Result<Tree> {
        let language = self.language;
        if let Some((_, contents)) = self
            .folder
            .as_ref()
            .filter(|_| language.id == folder::SCRIPTS.id)
        {
            let files = contents
                .iter()
                .map(|(name, bytes)| (name.clone(), self.extras.filled(bytes.clone())))
                .collect();
            return Ok(Tree {
                files,
                source: "./run".to_owned(),
                companions: Vec::new(),
                entry: Some("run".to_owned()),
                has_data: true,
            });
        }
        let shared = if self.include_scope == IncludeScope::Alone {
            &[][..]
        } else {
            &self.extras.includes
        };
        let own_root = match &self.include_scope {
            _ if self.folder.is_some() => None,
            IncludeScope::Alone => None,
            IncludeScope::Folder(folder) if self.path.starts_with(folder) => Some(Root {
                folder,
                with_data: true,
            }),
            _ => Some(Root {
                folder: files::folder_of(&self.path),
                with_data: false,
            }),
        };
        let in_root = own_root
            .as_ref()
            .and_then(|root| self.path.strip_prefix(root.folder).ok());
        let place = self
            .folder
            .as_ref()
            .map(|(main, _)| &**main)
            .or(in_root)
            .unwrap_or(Path::new(self.path.file_name().unwrap_or_default()));
        let search = Search {
            roots: own_root
                .into_iter()
                .chain(shared.iter().chain(includes).map(|folder| Root {
                    folder,
                    with_data: false,
                }))
                .collect(),
            modules: &language.extensions,
            named_in_full: language.encoding == Encoding::Bytes,
        };
        let bytes = self
            .extras
            .filled(recoded(self.bytes.clone(), language.encoding));
        let mut files = search.run(place, &bytes)?;
        let contents = self.folder.iter().flat_map(|(_, contents)| contents);
        files.extend(
            contents
                .clone()
                .map(|(name, bytes)| (name.clone(), bytes.clone())),
        );
        files.extend(
            self.extras
                .files
                .iter()
                .filter(|_| self.include_scope != IncludeScope::Alone)
                .cloned(),
        );
        let is_companion = |name: &&PathBuf| language.compiles_together && search.is_module(name);
        let companions = contents
            .map(|(name, _)| name)
            .filter(is_companion)
            .map(|name| format!("./{}", name.display()))
            .collect();
        let has_data = files.keys().any(|name| !search.is_code(name));
        for (_, bytes) in files.iter_mut().filter(|(name, _)| search.is_code(name)) {
            *bytes = self
                .extras
                .filled(recoded(std::mem::take(bytes), language.encoding));
        }

        // The copy gets a name that no compiler can misread, and that shadows no standard module.
        let (mut stem, entry) = match language.entry {
            Entry::Main => ("main".to_owned(), Some("main".to_owned())),
            Entry::Java => {
                let layout = java::layout(&String::from_utf8_lossy(&bytes));
                (
                    Some(layout.file_stem)
                        .filter(|stem| stem.len() < 240)
                        .unwrap_or("Main".to_owned()),
                    layout.main_class,
                )
            }
        };
        let given = self
            .path
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase());
        let kept =
            given.filter(|given| language.keep_extension && language.extensions.contains(given));
        let named = |stem: &str| {
            place.with_file_name(format!(
                "{stem}.{}",
                kept.as_ref().unwrap_or(&language.extensions[0])
            ))
        };
        while language.entry == Entry::Main && files.contains_key(&named(&stem)) {
            stem.push('0');
        }
        files.insert(named(&stem), bytes);
        if self.include_scope != IncludeScope::Alone {
            kits::add_ports(&mut files);
        }
        Ok(Tree {
            files,
            source: named(&stem).to_string_lossy().into_owned(),
            companions,
            entry,
            has_data,
        })
    }
}

impl Extras {
    fn filled(&self, bytes: Vec<u8>) -> Vec<u8> {
        match str::from_utf8(&bytes)
            .ok()
            .filter(|_| !self.constants.is_empty())
        {
            Some(text) => self
                .constants
                .iter()
                .fold(text.to_owned(), |text, (marker, value)| {
                    text.replace(marker, value)
                })
                .into_bytes(),
            None => bytes,
        }
    }
}

impl Tree {
    /// A tree whose main file is its only entry point.
    pub fn of(files: BTreeMap<PathBuf, Vec<u8>>, source: String) -> Tree {
        Tree {
            files,
            source,
            companions: Vec::new(),
            entry: Some("main".to_owned()),
            has_data: false,
        }
    }

    /// A command with the companions put after the word `{source}`.
    pub fn expanded(&self, template: &[String]) -> Vec<String> {
        let after = |word: &String| {
            if word == "{source}" {
                &self.companions[..]
            } else {
                &[]
            }
        };
        template
            .iter()
            .flat_map(|word| [word].into_iter().chain(after(word)))
            .cloned()
            .collect()
    }

    pub fn key(&self) -> Key {
        let files: Vec<_> = self
            .files
            .iter()
            .map(|(name, bytes)| (name.as_os_str(), Key::of_bytes(bytes)))
            .collect();
        Key::of(&(&self.source, &self.companions, files))
    }
}

impl IncludeScope {
    fn largest_source(&self) -> u64 {
        if *self == IncludeScope::Alone {
            MIB
        } else {
            16 * MIB
        }
    }
}

/// A source as its compiler wants it, whatever editor saved it.
fn recoded(bytes: Vec<u8>, encoding: Encoding) -> Vec<u8> {
    let was_marked = bytes.starts_with(text::BOM) || text::utf16_of(&bytes).is_some();
    let bytes = text::without_bom(bytes);
    let declares_another = |line: &[u8]| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        line.trim_start().starts_with('#')
            && (line.contains("coding:") || line.contains("coding="))
            && !line.contains("utf")
    };
    match encoding {
        Encoding::Bytes => bytes,
        Encoding::Declared => match bytes
            .split(|&byte| byte == b'\n')
            .take(2)
            .position(declares_another)
        {
            None => text::as_utf8(bytes).into_bytes(),
            // Editors save a file as Unicode and leave its old declaration standing.
            Some(_) if was_marked || (!bytes.is_ascii() && std::str::from_utf8(&bytes).is_ok()) => {
                text::as_utf8(bytes)
                    .replacen("coding", "saved ", 1)
                    .into_bytes()
            }
            Some(_) => bytes,
        },
        Encoding::Utf8 => text::as_utf8(bytes).into_bytes(),
    }
}
