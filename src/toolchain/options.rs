//! What a user adds to the build of a solution: definitions, flags and sanitizers.

use serde::Serialize;
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct BuildOptions {
    pub definitions: Vec<Definition>,
    pub flags: Vec<String>,
    pub sanitize: bool,
}

/// `NAME` or `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Definition {
    pub(super) name: String,
    pub(super) value: String,
}

impl BuildOptions {
    /// The same as they are written on a command line.
    pub fn arguments(&self) -> Vec<String> {
        let definitions = self.definitions.iter().map(|given| format!("-D{given}"));
        let flags = self.flags.iter().map(|flag| format!("--flag={flag}"));
        let sanitize = self.sanitize.then(|| "--sanitize".to_owned());
        definitions.chain(flags).chain(sanitize).collect()
    }
}

impl FromStr for Definition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Definition, Self::Err> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        let is_letter = |letter: char| letter.is_ascii_alphabetic() || letter == '_';
        if !name.starts_with(is_letter) || !name.chars().all(|c| is_letter(c) || c.is_ascii_digit())
        {
            return Err("a name is made of letters, digits and `_`, as in LOCAL or N=5");
        }
        Ok(Definition {
            name: name.to_owned(),
            value: value.to_owned(),
        })
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_is_1_unless_it_has_a_value() {
        let parsed = |text: &str| text.parse::<Definition>().map(|given| given.to_string());
        assert_eq!(parsed("LOCAL").unwrap(), "LOCAL=1");
        assert_eq!(parsed("_N2=a=b").unwrap(), "_N2=a=b");
        for wrong in ["", "=1", "2N", "a b", "sol.cpp"] {
            assert!(parsed(wrong).is_err(), "{wrong}");
        }
    }
}
