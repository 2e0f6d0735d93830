//! Reading TOML that people wrote.

use super::error::{Error, Result, usage};
use super::{files, text};
use serde::de::DeserializeOwned;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A configuration file's text, kept so that errors can point into it.
pub struct ConfigFile {
    path: PathBuf,
    text: String,
}

impl ConfigFile {
    pub fn read(path: &Path) -> Result<ConfigFile> {
        Ok(ConfigFile { path: path.to_owned(), text: text::as_utf8(text::as_unix(files::read(path)?)) })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| self.error(error.span(), &with_suggestion(error.message())))
    }

    /// An error that names the file and, where `span` is known, shows the place.
    pub fn error(&self, span: Option<Range<usize>>, message: &str) -> Error {
        let path = self.path.display();
        let Some(before) = span.filter(|span| span.end > 0).and_then(|span| self.text.get(..span.start)) else {
            return usage!("{path}: {message}");
        };
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let (number, column) = (before.matches('\n').count() + 1, before[start..].chars().count() + 1);
        let line = self.text[start..].lines().next().unwrap_or_default().replace('\t', " ");
        let (line, marker) = (text::shortened(line.as_bytes()), column.min(200));
        usage!("{path}:{number}:{column}: {message}\n    {line}\n    {:>marker$}", "^")
    }
}

/// serde's message for an unknown key quotes that key first, then the known ones.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(word) if message.starts_with("unknown ") => {
            format!("{}{}", message.replacen("unknown field", "unknown key", 1), text::suggestion(word, quoted))
        }
        _ => message.replacen("missing field", "missing key", 1),
    }
}
