//! A package's YAML files, read leniently: real ones carry stray keys.

use super::yaml_tree;
use crate::common::config_text::{self, MAX_BYTES, MAX_DEPTH};
use crate::common::error::{Error, Result, usage};
use crate::common::text;
use crate::common::units::{Size, grouped};
use serde_json::{Map, Value};
use serde_saphyr::ExternalMessageSource;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::ErrorKind;
use std::path::{Path, PathBuf};

/// The limit on a file's keys, values, lists and tables, with its aliases expanded.
const MAX_NODES: usize = 100_000;
/// The limit on the text of its keys and values, with its aliases expanded.
const MAX_SCALAR_BYTES: usize = 8 << 20;

/// Why a text gives no keys.
pub enum ParseError {
    PastLimit(Error),
    Malformed(Error),
}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Error {
        let (ParseError::PastLimit(error) | ParseError::Malformed(error)) = error;
        error
    }
}

#[derive(Clone, Default)]
pub struct Yaml {
    path: PathBuf,
    pub keys: Map<String, Value>,
}

impl Yaml {
    /// A file that is missing or empty has no keys.
    pub fn read(path: &Path) -> Result<Yaml> {
        Ok(Yaml::parse(path, &source_of(path)?)?)
    }

    pub fn parse(path: &Path, source: &str) -> Result<Yaml, ParseError> {
        let mut yaml = Yaml {
            path: path.to_owned(),
            keys: Map::new(),
        };
        let is_blank = |line: &str| line.is_empty() || line.starts_with('#') || line == "---";
        if source.lines().map(str::trim).all(is_blank) {
            return Ok(yaml);
        }
        let options = || {
            serde_saphyr::options! {
                non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
                budget: serde_saphyr::budget! {
                    max_depth: MAX_DEPTH,
                    max_nodes: MAX_NODES,
                    max_total_scalar_bytes: MAX_SCALAR_BYTES,
                    // Real files use one anchor for hundreds of tests.
                    enforce_alias_anchor_ratio: false,
                },
            }
        };
        match yaml_tree::parse(source, options) {
            Ok(Value::Object(keys)) => yaml.keys = keys,
            Ok(Value::Null) => {}
            Ok(_) => {
                return Err(ParseError::Malformed(
                    yaml.error("expected keys with values"),
                ));
            }
            Err(error) => {
                return Err(match limit_broken_by(&error) {
                    Some(cause) => ParseError::PastLimit(yaml.error(&cause)),
                    None => ParseError::Malformed(yaml.error(&error.to_string())),
                });
            }
        }
        Ok(yaml)
    }

    #[cfg(test)]
    pub fn of(source: &str) -> Yaml {
        let parsed = Yaml::parse(Path::new("test.yaml"), source);
        parsed.map_err(Error::from).unwrap()
    }

    /// The `key = value` lines of DOMjudge's own file, which may be missing.
    pub fn read_ini(path: &Path) -> Result<Yaml> {
        let source = source_of(path)?;
        let settings = source.lines().filter_map(|line| line.split_once('='));
        let trimmed = settings.map(|(key, value)| (key.trim(), ini_value(value)));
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

    pub fn warning(&self, message: &str) -> String {
        format!("{}: {message}", self.path.display())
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
            text.replace('_', "")
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .ok_or_else(|| self.error(&format!("`{key}` must be a number, not `{text}`")))
        };
        self.text(key).map(parse).transpose()
    }

    pub fn is_false(&self, key: &str) -> bool {
        let text = self.text(key).unwrap_or_default().to_lowercase();
        ["false", "no", "off"].contains(&text.as_str())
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
    pub fn unknown_keys(&self, known: &str) -> Vec<String> {
        let is_unknown = |key: &&String| !known.split_whitespace().any(|word| word == *key);
        let warning = |key: &String| {
            let key = text::shortened(key.as_bytes());
            let hint = text::suggestion(&key, known.split_whitespace());
            self.warning(&format!("the unknown key `{key}` is ignored{hint}"))
        };
        self.keys.keys().filter(is_unknown).map(warning).collect()
    }
}

/// Without its quotes, or the comment behind it.
fn ini_value(text: &str) -> &str {
    let text = text.trim();
    let quoted = ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.rsplit_once(quote));
    quoted
        .or(text.split_once(';'))
        .map_or(text, |(value, _)| value.trim())
}

/// The text of a file, which is empty if the file is missing.
pub fn source_of(path: &Path) -> Result<String> {
    if path.symlink_metadata().is_ok() {
        config_text::read(path, MAX_BYTES)
    } else {
        Ok(String::new())
    }
}

fn limit_broken_by(error: &serde_saphyr::Error) -> Option<String> {
    use serde_saphyr::Error::*;
    match error.without_snippet() {
        AliasError { error, .. } => limit_broken_by(error),
        Budget {
            breach: BudgetBreach::Depth { .. },
            ..
        } => Some(config_text::too_deep()),
        // The scanner reads ahead over brackets, and stops before the budget sees them.
        ExternalMessage { source, .. } => match &**source {
            ExternalMessageSource::Parser(error) => {
                matches!(error.kind(), ErrorKind::RecursionLimitExceeded)
                    .then(config_text::too_deep)
            }
            _ => None,
        },
        Budget { .. }
        | AliasReplayLimitExceeded { .. }
        | AliasExpansionLimitExceeded { .. }
        | AliasReplayStackDepthExceeded { .. } => Some(format!(
            "with its aliases expanded, it is larger than the limit of {} values and {}",
            grouped(MAX_NODES as u64),
            Size(MAX_SCALAR_BYTES as u64)
        )),
        _ => None,
    }
}

/// A string without its quotes, or any other value as JSON.
pub fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_past_a_limit(source: &str) -> bool {
        let parsed = Yaml::parse(Path::new("test.yaml"), source);
        matches!(parsed, Err(ParseError::PastLimit(_)))
    }

    #[test]
    fn aliases_count_as_what_they_stand_for() {
        let mut laughs = "k0: &k0 [x, x]\n".to_owned();
        for level in 1..30 {
            laughs += &format!("k{level}: &k{level} [*k{0}, *k{0}]\n", level - 1);
        }
        assert!(is_past_a_limit(&laughs));
        let echoes = |bytes| format!("a: &a {}\nb: [{}]", "x".repeat(bytes), "*a, ".repeat(500));
        assert!(is_past_a_limit(&echoes(100_000)));
        assert_eq!(Yaml::of(&echoes(10)).words("b").unwrap().len(), 500);
    }

    #[test]
    fn nesting_is_limited_and_a_syntax_error_is_no_limit() {
        assert!(is_past_a_limit(&format!("a:\n  {}x", "- ".repeat(10_000))));
        assert!(is_past_a_limit(&format!(
            "a: {}{}",
            "[".repeat(99),
            "]".repeat(99)
        )));
        assert!(!is_past_a_limit("a: [1"));
    }

    #[test]
    fn an_ini_value_ends_at_its_comment() {
        assert_eq!(ini_value(" 2 ; seconds"), "2");
        assert_eq!(ini_value(" 'a; b' ; a name"), "a; b");
    }

    #[test]
    fn words_come_from_a_list_or_a_string() {
        let yaml = Yaml::of("list: [a b, .inf]\ntext: a b\nnothing:");
        assert_eq!(yaml.words("list").unwrap(), ["a b", ".inf"]);
        assert_eq!(yaml.words("text").unwrap(), ["a", "b"]);
        assert_eq!(yaml.words("nothing"), None);
    }
}
