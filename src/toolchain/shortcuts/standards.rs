//! Whether a later standard of C++, or more of its library, could cure an error. In doubt, it could.

use super::by_product::ByProduct;
use super::lean::standard_of;
use crate::common::error::Result;
use crate::common::units::MIB;
use crate::toolchain::compile::Job;
use crate::toolchain::languages::Retry;
use crate::toolchain::languages::cpp_standard::may_depend_on_standard;
use crate::toolchain::machine::Toolchain;
use crate::toolchain::syntax::{Code, Token};
use crate::toolchain::tree::Tree;
use std::collections::BTreeSet;

/// The errors that mean the same in every standard, unless the source has new syntax.
#[rustfmt::skip]
const OF_SYNTAX: [&str; 10] = [
    "No such file or directory", "stray ‘", "missing terminating", "redeclaration of",
    "conflicting declaration", "redefinition of", "expected ‘;’", "expected ‘,’ or ‘;’",
    "expected ‘}’ at end of input", "expected ‘)’ before ‘;’",
];
/// The errors that only a declaration of the name in them can cure.
const OF_NAMES: [&str; 5] = [
    "was not declared in this scope",
    "has not been declared",
    "does not name a type",
    "is not a member of",
    "has no member named",
];
const ALL_HEADERS: &str = "#include <bits/stdc++.h>
#if __has_include(<coroutine>) && __cpp_impl_coroutine
#include <coroutine>
#endif
#if __has_include(<execution>)
#include <execution>
#endif
";

/// What it would take to cure a build's first error.
#[derive(Debug, PartialEq)]
enum Cure<'a> {
    None,
    Declaration(&'a str),
    Unknown,
}

impl Toolchain {
    /// `message` is that of a build that calls for `retry`.
    pub(in crate::toolchain) fn could_cure(
        &self,
        job: &Job,
        retry: &Retry,
        message: &str,
    ) -> Result<bool> {
        let replacements = Vec::from_iter(retry.replace.values());
        let [standard] = replacements[..] else {
            return Ok(true);
        };
        let is_cpp_standard = standard.starts_with("-std=") && standard.contains("++");
        if !is_cpp_standard || !job.tool.is_gcc() {
            return Ok(true);
        }
        self.could_standard_cure(job, standard, message)
    }

    /// `message` is that of `command` with a lean `bits/stdc++.h`.
    pub(in crate::toolchain) fn could_library_cure(
        &self,
        job: &Job,
        command: &[String],
        message: &str,
    ) -> Result<bool> {
        standard_of(command).map_or(Ok(true), |own| self.could_standard_cure(job, own, message))
    }

    fn could_standard_cure(&self, job: &Job, standard: &str, message: &str) -> Result<bool> {
        Ok(match cure_for(message, job.tree) {
            Cure::None => false,
            Cure::Unknown => true,
            Cure::Declaration(name) => self
                .library_words(job, standard)?
                .is_none_or(|words| words.contains(name)),
        })
    }

    /// Every word in the standard library's headers, as that standard reads them.
    fn library_words(&self, job: &Job, standard: &str) -> Result<Option<BTreeSet<String>>> {
        let listing = ByProduct {
            kind: "words",
            tree: Tree::of_text("all.cpp", ALL_HEADERS),
            command: &[
                "{tool}", standard, "-E", "-P", "-dD", "{source}", "-o", "all",
            ],
            file: "all",
            max_bytes: 64 * MIB,
        };
        self.by_product(job, listing, |text| {
            let words = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
            let words: BTreeSet<&[u8]> = words.collect();
            words
                .iter()
                .map(|word| String::from_utf8_lossy(word).into_owned())
                .collect()
        })
    }
}

fn cure_for<'a>(message: &'a str, tree: &Tree) -> Cure<'a> {
    let first = message.lines().find_map(|line| line.split_once("error: "));
    let Some((place, error)) = first else {
        return Cure::Unknown;
    };
    let is_hinted = ["++2", "-fconcepts", "-fcoroutines"]
        .iter()
        .any(|hint| message.contains(hint));
    // testlib.h asks for the standard only to offer `format`, which the library has too.
    let sources = tree
        .files
        .iter()
        .filter(|(name, _)| !name.to_string_lossy().contains("testlib"));
    let mut texts = sources.map(|(_, text)| &text[..]);
    if is_hinted || place.starts_with('/') || texts.clone().any(may_depend_on_standard) {
        return Cure::Unknown;
    }
    if OF_SYNTAX.iter().any(|phrase| error.contains(phrase)) {
        return Cure::None;
    }
    let Some((before, after)) = OF_NAMES.iter().find_map(|phrase| error.split_once(phrase)) else {
        return Cure::Unknown;
    };
    let named = if error.contains("has no member named") {
        after
    } else {
        before
    };
    let quoted = named
        .split(['‘', '’'])
        .nth(1)
        .and_then(|name| name.rsplit("::").next());
    match quoted {
        Some(name)
            if is_identifier(name) && !texts.any(|text| has_template_arguments(text, name)) =>
        {
            Cure::Declaration(name)
        }
        _ => Cure::Unknown,
    }
}

fn is_identifier(name: &str) -> bool {
    // The compiler itself declares some names that begin with `_`.
    !name.starts_with('_')
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// Since C++20, `name<T>(x)` finds a template by the type of `x`.
fn has_template_arguments(text: &[u8], name: &str) -> bool {
    let tokens = Vec::from_iter(Code::of_cpp(text).tokens());
    let opens_arguments = |three: &[Token]| {
        three[..2] == [Token::Word(name.as_bytes()), Token::Mark(b'<')] && three[2] != three[1]
    };
    tokens.windows(3).any(opens_arguments)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cure<'a>(message: &'a str, source: &str) -> Cure<'a> {
        cure_for(message, &Tree::of_text("main.cpp", source))
    }

    #[test]
    fn a_slip_of_the_hand_has_no_cure_or_needs_a_declaration() {
        for (message, expected) in [
            (
                "main.cpp:3:9: error: expected ‘;’ before ‘}’ token",
                Cure::None,
            ),
            (
                "main.cpp:1:10: fatal error: x.h: No such file or directory",
                Cure::None,
            ),
            (
                "main.cpp:2:1: error: ‘anss’ was not declared in this scope",
                Cure::Declaration("anss"),
            ),
            (
                "main.cpp:2:1: error: ‘std::views’ has not been declared",
                Cure::Declaration("views"),
            ),
            (
                "main.cpp:2:1: error: ‘class std::set<int>’ has no member named ‘has’",
                Cure::Declaration("has"),
            ),
            (
                "main.cpp:2:1: error: no match for ‘operator!=’\nerror: expected ‘;’",
                Cure::Unknown,
            ),
        ] {
            assert_eq!(cure(message, "cout << anss << 1;"), expected, "{message}");
        }
    }

    #[test]
    fn a_source_that_may_read_differently_is_tried_again() {
        let message = "main.cpp:2:1: error: ‘f’ was not declared in this scope";
        for source in [
            "a <=> b",
            "#if __cplusplus > 1",
            "#include <boost/x.hpp>",
            "f <int>(x)",
        ] {
            assert_eq!(cure(message, source), Cure::Unknown, "{source}");
        }
    }
}
