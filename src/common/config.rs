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
        Ok(ConfigFile {
            path: path.to_owned(),
            text: text::as_utf8(text::as_unix(files::read(path)?)).replace('\r', "\n"),
        })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_with_homes(&[])
    }

    /// `homes` says where keys belong, for when one stands under the wrong heading.
    pub fn parse_with_homes<T: DeserializeOwned>(&self, homes: &[(&str, &[&str])]) -> Result<T> {
        toml::from_str(&self.text)
            .map_err(|error| self.error(error.span(), &reworded(error.message(), homes)))
    }

    /// An error that names the file and, where `span` is known, shows the place.
    pub fn error(&self, span: Option<Range<usize>>, message: &str) -> Error {
        let path = self.path.display();
        let Some(before) = span
            .filter(|span| span.end > 0)
            .and_then(|span| self.text.get(..span.start))
        else {
            return usage!("{path}: {message}");
        };
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let (number, column) = (
            before.matches('\n').count() + 1,
            before[start..].chars().count() + 1,
        );
        let line = self.text[start..]
            .lines()
            .next()
            .unwrap_or_default()
            .replace('\t', " ");
        let (line, marker) = (text::shortened(line.as_bytes()), column.min(200));
        usage!(
            "{path}:{number}:{column}: {message}{}\n    {line}\n    {:>marker$}",
            lookalike_in(&line),
            "^"
        )
    }
}

/// A remark on a character that web pages and word processors put in place of a plain one, or
/// nothing.
fn lookalike_in(line: &str) -> String {
    let remark = |c: char| match c {
        '\u{2018}'..='\u{201F}' => Some(format!(" (this line has the curly quote {c})")),
        _ if !c.is_ascii() && (c.is_whitespace() || c == '\u{200B}') => Some(format!(
            " (this line has U+{:04X}, which is not a plain space)",
            u32::from(c)
        )),
        _ => None,
    };
    line.chars().find_map(remark).unwrap_or_default()
}

/// Says in TOML's terms what serde says in Rust's. Its message for an unknown word quotes that
/// first, then the known ones.
fn reworded(message: &str, homes: &[(&str, &[&str])]) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    if let Some(word) = quoted.next().filter(|_| message.starts_with("unknown ")) {
        return match homes
            .iter()
            .find(|(_, keys)| message.starts_with("unknown field") && keys.contains(&word))
        {
            Some((home, _)) => format!("the key `{word}` belongs {home}"),
            None => {
                let plain = message
                    .replacen("unknown field", "unknown key", 1)
                    .replacen("unknown variant", "unknown value", 1);
                plain + &text::suggestion(word, quoted)
            }
        };
    }
    let mismatch = ["invalid type: ", "invalid value: "]
        .iter()
        .find_map(|prefix| message.strip_prefix(prefix));
    let Some((found, expected)) = mismatch.and_then(|rest| rest.rsplit_once(", expected ")) else {
        return message.replacen("missing field", "missing key", 1);
    };
    let expected = match (expected, found) {
        ("a sequence", "map") => "a list of tables, each headed in double brackets",
        ("a sequence", _) => "a list in square brackets",
        ("a string", _) => "a string in quotes",
        ("a boolean", _) => "true or false",
        ("u32" | "u64", _) => "a whole number that is not negative",
        ("f64", _) => "a number",
        _ if expected == "a map" || expected.starts_with("struct ") => "a table",
        _ => expected,
    };
    let found = match found {
        "map" => "a table",
        "sequence" => "a list",
        _ => found,
    };
    format!("expected {expected}, found {found}")
}
