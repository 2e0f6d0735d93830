//! A package's YAML files, read leniently: real ones carry stray keys.

use crate::common::error::{Error, Result, usage};
use crate::common::{files, text};
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

#[derive(Clone, Default)]
pub struct Yaml {
    path: PathBuf,
    pub keys: Map<String, Value>,
}

impl Yaml {
    /// A file that is missing or empty has no keys. `constants` are filled in first.
    pub fn read(path: &Path, constants: &[(String, String)]) -> Result<Yaml> {
        let mut source = source_of(path)?;
        for (marker, value) in constants {
            source = source.replace(marker, value);
        }
        let is_empty = source
            .lines()
            .map(str::trim)
            .all(|line| line.is_empty() || line.starts_with('#') || line == "---");
        let keys = match if is_empty {
            Ok(Value::Null)
        } else {
            serde_saphyr::from_str(&source)
        } {
            Ok(Value::Object(keys)) => keys,
            Ok(Value::Null) => Map::new(),
            Ok(_) => return Err(usage!("{}: expected keys with values", path.display())),
            Err(error) => return Err(usage!("{}: {error}", path.display())),
        };
        Ok(Yaml {
            path: path.to_owned(),
            keys,
        })
    }

    /// The `key = value` lines of DOMjudge's own file, which may be missing.
    pub fn read_ini(path: &Path) -> Result<Yaml> {
        let source = source_of(path)?;
        let settings = source.lines().filter_map(|line| line.split_once('='));
        let trimmed =
            settings.map(|(key, value)| (key.trim(), value.trim().trim_matches(['"', '\''])));
        let keys = trimmed
            .filter(|(_, value)| !value.is_empty())
            .map(|(key, value)| (key.to_owned(), value.into()));
        Ok(Yaml {
            path: path.to_owned(),
            keys: keys.collect(),
        })
    }

    pub fn error(&self, message: &str) -> Error {
        usage!("{}: {message}", self.path.display())
    }

    /// The error for what hardcase lacks and cannot ignore.
    pub fn refuse(&self, feature: &str) -> Error {
        self.error(&format!(
            "hardcase does not support {feature}, without which verdicts would change"
        ))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.keys.get(key).filter(|value| !value.is_null())
    }

    pub fn table(&self, key: &str) -> Yaml {
        Yaml {
            path: self.path.clone(),
            keys: self
                .get(key)
                .and_then(Value::as_object)
                .cloned()
                .unwrap_or_default(),
        }
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(plain)
    }

    /// A list, or the words of a string.
    pub fn words(&self, key: &str) -> Option<Vec<String>> {
        Some(match self.get(key)? {
            Value::Array(items) => items.iter().map(plain).collect(),
            other => plain(other).split_whitespace().map(str::to_owned).collect(),
        })
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |text: String| {
            text.parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .ok_or_else(|| self.error(&format!("`{key}` must be a number, not `{text}`")))
        };
        self.text(key).map(parse).transpose()
    }

    pub fn positive(&self, key: &str) -> Result<Option<f64>> {
        match self.number(key)? {
            Some(number) if !(0.001..=1e6).contains(&number) => {
                Err(self.error(&format!("`{key}` must be above 0 and at most a million")))
            }
            number => Ok(number),
        }
    }

    /// A warning for each key that is not among the words of `known`.
    pub fn strays(&self, known: &str) -> Vec<String> {
        let strays = self
            .keys
            .keys()
            .filter(|key| !known.split_whitespace().any(|word| word == *key));
        strays
            .map(|key| {
                format!(
                    "{}: the unknown key `{key}` is ignored{}",
                    self.path.display(),
                    text::suggestion(key, known.split_whitespace())
                )
            })
            .collect()
    }
}

fn source_of(path: &Path) -> Result<String> {
    Ok(if path.exists() {
        text::as_utf8(text::as_unix(files::read_up_to(path, 1 << 20)?))
    } else {
        String::new()
    })
}

pub fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
