//! What a user adds to the build of a solution: definitions, flags and sanitizers.

use super::imports::Syntax;
use super::language::{Language, fill};
use super::recipe::Recipe;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// A compiler takes only one of each.
const EXCLUSIVE_FLAGS: [&str; 2] = ["-std=", "--edition="];

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct BuildOptions {
    pub definitions: Vec<Definition>,
    pub flags: Vec<String>,
    pub sanitize: bool,
}

/// `NAME` or `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Definition {
    name: String,
    value: String,
}

/// A change to a language's commands.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustment {
    /// Words that the build command loses.
    without: Vec<String>,
    build: Vec<String>,
    run: Vec<String>,
}

impl BuildOptions {
    /// The same as they are written on a command line.
    pub fn arguments(&self) -> Vec<String> {
        let definitions = self.definitions.iter().map(|given| format!("-D{given}"));
        let flags = self.flags.iter().map(|flag| format!("--flag={flag}"));
        let sanitize = self.sanitize.then(|| "--sanitize".to_owned());
        definitions.chain(flags).chain(sanitize).collect()
    }

    pub(super) fn apply(&self, language: &Language, recipe: &mut Recipe) {
        if self.sanitize
            && let Some(adjustment) = &language.sanitize
        {
            adjustment.apply(recipe, &BTreeMap::new());
        }
        for Definition { name, value } in &self.definitions {
            match &language.define {
                Some(adjustment) => {
                    adjustment.apply(recipe, &[("name", name), ("value", value)].into());
                }
                None => _ = recipe.environment.insert(name.clone(), value.clone()),
            }
        }
        let is_interpreted = Syntax::of(&language.extensions).is_some_and(Syntax::is_interpreted);
        if is_interpreted || recipe.build.is_empty() {
            recipe.run.splice(1..1, self.flags.iter().cloned());
        } else {
            add_flags(&mut recipe.build, &self.flags);
        }
    }
}

impl Adjustment {
    fn apply(&self, recipe: &mut Recipe, values: &BTreeMap<&str, &String>) {
        let filled = |word: &String| fill(word, |name| values.get(name).copied().cloned());
        recipe.build.retain(|word| !self.without.contains(word));
        add_flags(
            &mut recipe.build,
            &Vec::from_iter(self.build.iter().map(filled)),
        );
        recipe.run.splice(1..1, self.run.iter().map(filled));
    }
}

/// Puts them just before the source, so that they overrule the table's. Libraries go after it.
fn add_flags(command: &mut Vec<String>, flags: &[String]) {
    for start in EXCLUSIVE_FLAGS {
        if flags.iter().any(|flag| flag.starts_with(start)) {
            command.retain(|word| !word.starts_with(start));
        }
    }
    let takes_libraries = command.iter().any(|word| word == "-pthread");
    let is_library = |flag: &String| takes_libraries && flag.starts_with("-l");
    let (libraries, others): (Vec<_>, Vec<_>) = flags.iter().cloned().partition(is_library);
    let source = command.iter().position(|word| word.contains("{source}"));
    let at = source.unwrap_or(command.len());
    command.splice(at..at, others);
    command.extend(libraries);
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
    fn flags_overrule_the_table_and_libraries_follow_the_source() {
        let words = |line: &str| Vec::from_iter(line.split(' ').map(str::to_owned));
        let mut command = words("g++ -std=gnu++17 -O2 {source} -o main -pthread");
        add_flags(&mut command, &words("-lgmp -O0 -std=c++20"));
        assert_eq!(
            command.join(" "),
            "g++ -O2 -O0 -std=c++20 {source} -o main -pthread -lgmp"
        );
    }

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
