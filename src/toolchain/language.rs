//! The table of languages: the built-in one, with the user's laid over it.

use super::runtime::Runtime;
use super::warm::Warm;
use crate::common::config::ConfigFile;
use crate::common::error::{Result, usage};
use crate::common::text::suggestion;
use serde::de::{self, MapAccess};
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fmt};
use toml::Spanned;

const MAX_LANGUAGES: usize = 500;
/// A user's table of format 1 may define these whole, from before they were built in.
const ADDED_SINCE_FORMAT_1: [&str; 2] = ["kotlin", "csharp"];
const PLACEHOLDERS: [&str; 10] = [
    "tool",
    "home",
    "source",
    "entry",
    "dir",
    "scratch",
    "memory_mib",
    "heap_mib",
    "young_mib",
    "stack_kib",
];

/// How to build and run one language. `docs/languages.md` explains each key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    pub programs: Vec<String>,
    pub needs: Vec<String>,
    pub package: String,
    pub locate: Option<Locate>,
    pub chosen_by: Vec<String>,
    pub reads: Vec<String>,
    pub entry: Entry,
    pub keep_extension: bool,
    pub compiles_together: bool,
    pub encoding: Encoding,
    pub build: Vec<String>,
    /// The limit on a submission's build, where the usual one is too tight.
    pub build_seconds: Option<u16>,
    pub retry: Vec<Retry>,
    /// What `-D` does. Without it, a definition is a variable of the environment.
    pub define: Option<Adjustment>,
    pub sanitize: Option<Adjustment>,
    pub run: Vec<String>,
    pub warm: Option<Warm>,
    pub runtime: Option<Runtime>,
    pub hints: Vec<Hint>,
    pub env: BTreeMap<String, String>,
    pub out_of_memory: Vec<String>,
    pub crash: Vec<String>,
    /// Words that mark a crash as a fault of the program, whatever its input.
    pub broken: Vec<String>,
    /// A source that is built once. Every other build starts with a copy of what that left in
    /// `{dir}/.primed`.
    pub primer: String,
    pub hello: String,
}

/// How to ask a shim or proxy for the real program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Locate {
    pub args: Vec<String>,
    pub after: String,
    pub then: String,
}

/// Advice for a failed run whose standard error holds a phrase. It never changes a verdict.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hint {
    pub when: String,
    pub say: String,
}

/// A change to the build command, for when the build fails with certain words.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Retry {
    pub when: String,
    pub unless: Option<String>,
    pub replace: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    /// The source may have any name.
    #[default]
    Main,
    /// The source is named after its public class, and started through the class that has `main`.
    Java,
    /// The source is started through the class that Kotlin makes for its `main`.
    Kotlin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    /// The compiler wants UTF-8.
    #[default]
    Utf8,
    /// The compiler takes any bytes.
    Bytes,
    /// UTF-8, unless a `coding:` comment says otherwise.
    Declared,
}

/// The languages, in the order in which they claim extensions.
pub struct Languages(Vec<Language>);

impl Languages {
    /// Reads `$HARDCASE_LANGUAGES`, or else `languages.toml` in the user's configuration folder if
    /// there is one.
    pub fn load() -> Result<Languages> {
        let built_in: Table<Language> =
            toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid");
        let with_id = |(id, language): (Spanned<String>, Language)| Language {
            id: id.into_inner(),
            ..language
        };
        let mut languages = Languages(built_in.0.into_iter().map(with_id).collect());
        let named = env::var_os("HARDCASE_LANGUAGES")
            .filter(|path| !path.is_empty())
            .map(PathBuf::from);
        let usual = || {
            Some(xdg_folder("XDG_CONFIG_HOME", ".config")?.join("languages.toml"))
                .filter(|path| path.exists())
        };
        if let Some(path) = named {
            languages.overlay(&ConfigFile::read_stream(&path)?)?;
        } else if let Some(path) = usual() {
            languages.overlay(&ConfigFile::read(&path)?)?;
        }
        Ok(languages)
    }

    fn overlay(&mut self, file: &ConfigFile) -> Result<()> {
        // Read once with types, for errors that have a place, and once without, to learn which keys
        // were given.
        file.parse::<Table<Language>>()?;
        let tables = file.parse::<Table<toml::Table>>()?.0;
        if tables.len() > MAX_LANGUAGES {
            let cause = format!("it has more than the limit of {MAX_LANGUAGES} languages");
            return Err(file.error(None, &cause));
        }
        for (id, given) in tables {
            let at = self.0.iter().position(|known| known.id == *id.as_ref());
            let blank = Language {
                name: id.as_ref().clone(),
                ..Language::default()
            };
            let stands_alone = ADDED_SINCE_FORMAT_1.contains(&id.as_ref().as_str())
                && ["extensions", "programs", "run"]
                    .iter()
                    .all(|key| given.contains_key(*key));
            let base = at
                .filter(|_| !stands_alone)
                .map_or(&blank, |at| &self.0[at]);
            let mut keys = toml::Table::try_from(base).expect("a language is a table");
            let claims_extensions = given.contains_key("extensions");
            keys.extend(given);
            let fault =
                |cause: &str| file.error(Some(id.span()), &format!("language `{id}` {cause}"));
            let language = Language {
                id: id.as_ref().clone(),
                ..keys.try_into().map_err(|error| fault(error.message()))?
            };
            language.check().map_err(|cause| fault(&cause))?;
            if let Some(at) = at {
                self.0.remove(at);
            }
            // The first language with an extension gets it.
            let at = if claims_extensions {
                0
            } else {
                at.unwrap_or(0)
            };
            self.0.insert(at, language);
        }
        Ok(())
    }

    pub fn all(&self) -> &[Language] {
        &self.0
    }

    pub fn by_id(&self, id: &str) -> Result<&Language> {
        self.0
            .iter()
            .find(|language| language.id == id)
            .ok_or_else(|| {
                let ids: Vec<&str> = self.0.iter().map(|language| language.id.as_str()).collect();
                // `c++` is spelled most like `c`, but it is an extension of `cpp`.
                let is_alias = |word: &String| word.eq_ignore_ascii_case(id);
                let meant = self
                    .0
                    .iter()
                    .find(|known| known.extensions.iter().chain(&known.programs).any(is_alias));
                let hint = suggestion(meant.map_or(id, |language| &language.id), ids.clone());
                usage!(
                    "unknown language `{id}`, expected one of {}{hint}",
                    ids.join(", ")
                )
            })
    }

    /// The exact case is tried first, because `.C` is C++ and `.c` is C.
    pub fn by_extension(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        let claiming = |wanted: &str| {
            self.0
                .iter()
                .find(|language| language.extensions.iter().any(|known| known == wanted))
        };
        claiming(extension).or_else(|| claiming(&extension.to_lowercase()))
    }
}

/// A change to a language's commands.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustment {
    /// Words that the build command loses.
    pub without: Vec<String>,
    pub build: Vec<String>,
    pub run: Vec<String>,
}

impl Language {
    fn check(&self) -> Result<(), String> {
        for (key, value) in [
            ("extensions", &self.extensions),
            ("programs", &self.programs),
            ("run", &self.run),
        ] {
            if value.is_empty() {
                return Err(format!("needs `{key}`"));
            }
        }
        for template in self
            .build
            .iter()
            .chain(&self.run)
            .chain(&self.reads)
            .chain(self.env.values())
        {
            let unknown = placeholders(template).find(|name| !PLACEHOLDERS.contains(name));
            if let Some(name) = unknown {
                return Err(format!(
                    "uses the unknown placeholder `{{{name}}}`{}",
                    suggestion(name, PLACEHOLDERS)
                ));
            }
        }
        Ok(())
    }
}

/// The words in braces. `${name}` is left for a shell.
fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    template.match_indices('{').filter_map(|(at, _)| {
        if template[..at].ends_with('$') {
            return None;
        }
        let (name, _) = template[at + 1..].split_once('}')?;
        (!name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'_'))
        .then_some(name)
    })
}

/// Fills in placeholders, in one pass so that a value is never read as a template.
pub fn fill(template: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut parts = template.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part
            .split_once('}')
            .and_then(|(name, rest)| Some((value_of(name)?, rest)))
        {
            Some((value, rest)) if !filled.ends_with('$') => filled.extend([&value, rest]),
            _ => filled.extend(["{", part]),
        }
    }
    filled
}

/// hardcase's folder under one of the XDG base folders.
pub fn xdg_folder(variable: &str, default: &str) -> Option<PathBuf> {
    let base = env::var_os(variable)
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    Some(
        base.or_else(|| Some(env::home_dir()?.join(default)))?
            .join("hardcase"),
    )
}

/// A file of languages in the order written, with an optional `format` among them.
struct Table<T>(Vec<(Spanned<String>, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Table<T>, D::Error> {
        from.deserialize_map(Table(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Table<T> {
    type Value = Table<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table of languages")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Table<T>, A::Error> {
        while let Some(id) = map.next_key::<Spanned<String>>()? {
            if id.as_ref() != "format" {
                self.0.push((id, map.next_value()?));
            } else if map.next_value::<u32>()? != 1 {
                return Err(de::Error::custom("this hardcase reads format 1 only"));
            }
        }
        self.0.sort_by_key(|(id, _)| id.span().start);
        Ok(self)
    }
}
