//! A `bits/stdc++.h` without the headers that a program has nothing to do with.
//!
//! A header stays if the program has any name that it declares, be that a use or a clash. Which
//! names those are is read from the compiler's own library.

mod names;

use super::by_product::ByProduct;
use super::prefix::{hides_standard_header, own_texts};
use crate::common::error::Result;
use crate::common::units::MIB;
use crate::toolchain::cache::CachedFile;
use crate::toolchain::compile::Job;
use crate::toolchain::languages::cpp_standard::ALL_OF_THE_LIBRARY;
use crate::toolchain::languages::{C_SYNTAX, without_continuations};
use crate::toolchain::machine::Toolchain;
use crate::toolchain::syntax::Token::{Mark, Newline, Word};
use crate::toolchain::syntax::{Code, Kind};
use crate::toolchain::tree::Tree;
use memchr::memmem;
use names::BORDER;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// The headers of each part. The first is never left out, for its headers overload each other's
/// functions on plain numbers.
const PARTS: [&str; 23] = [
    "cctype cerrno cfloat climits cmath cstdarg cstddef cstdint cstdio cstdlib cstring ctime \
     algorithm iostream limits string utility",
    "cassert",
    "vector",
    "array",
    "tuple",
    "numeric",
    "iterator",
    "deque",
    "stack",
    "queue",
    "map",
    "set",
    "list",
    "unordered_map",
    "unordered_set",
    "bitset",
    "sstream",
    "functional",
    "iomanip",
    "fstream",
    "complex",
    "random",
    "memory",
];
/// So many of the parts are precompiled together.
const COMMON_PARTS: usize = 19;
/// The bit of all that the parts leave out.
const REST: u64 = 1 << PARTS.len();
/// Classes that the first part declares and another defines, beside those that a header is named for.
const DEFINED_LATER: [(&str, &str); 3] = [
    (
        "sstream",
        "stringstream istringstream ostringstream stringbuf",
    ),
    ("fstream", "ifstream ofstream filebuf"),
    ("valarray", "valarray"),
];

/// The parts that each name calls for, in one compiler's library under one standard.
#[derive(Serialize, Deserialize)]
struct Library {
    parts: BTreeMap<String, u64>,
    /// Those that `bits/stdc++.h` has.
    present: u64,
    /// Every word in it that a program may define, with a space on each side.
    words: String,
}

/// The parts that one program needs.
pub(super) struct Lean {
    needed: u64,
    present: u64,
}

impl Lean {
    pub fn header(&self) -> CachedFile {
        (ALL_OF_THE_LIBRARY.into(), includes(self.needed, "").into())
    }

    /// A longer one that most programs share, if it will do for this one.
    pub fn common_header(&self) -> Option<CachedFile> {
        let needed = self.present & ((1 << COMMON_PARTS) - 1);
        (self.needed & !needed == 0).then(|| Lean { needed, ..*self }.header())
    }
}

fn includes(parts: u64, after_each: &str) -> String {
    let mut text = String::new();
    for (_, part) in (0..).zip(PARTS).filter(|(at, _)| parts >> at & 1 == 1) {
        text.extend(part.split(' ').map(|name| format!("#include <{name}>\n")));
        text += after_each;
    }
    text
}

/// The whole library, with a border after each part.
fn part_by_part() -> String {
    let parts = includes(REST - 1, &format!("{BORDER}\n"));
    format!("{parts}#include <{ALL_OF_THE_LIBRARY}>\n")
}

fn part_of(header: &str) -> u64 {
    let holds = |part: &&str| part.split(' ').any(|name| name == header);
    PARTS.iter().position(holds).map_or(REST, |at| 1 << at)
}

impl Toolchain {
    /// `None` if the build does not have that header, or needs it whole.
    pub(super) fn lean(&self, job: &Job, command: &[String]) -> Result<Option<Lean>> {
        let tree = job.tree;
        let own = Vec::from_iter(own_texts(tree).map(without_continuations));
        let has_it = |text: &[u8]| memmem::find(text, ALL_OF_THE_LIBRARY.as_bytes()).is_some();
        let Some(standard) = standard_of(command) else {
            return Ok(None);
        };
        if !own.iter().any(|text| has_it(text))
            || job.gives_verdict && !tree.companions.is_empty()
            || job.keeps_warnings
            || !command.iter().any(|word| word == "-I.")
            || tree.files.keys().any(|name| hides_standard_header(name))
        {
            return Ok(None);
        }
        let Some(library) = self.library(job, standard)? else {
            return Ok(None);
        };
        if job.gives_verdict && !library.is_untouched_in(tree.main_text()) {
            return Ok(None);
        }
        let macros = command.iter().filter_map(|word| word.strip_prefix("-D"));
        let macros = macros.filter(|&name| name != "_GLIBCXX_ASSERTIONS");
        let texts = (own.iter().map(|text| &text[..])).chain(macros.map(str::as_bytes));
        let needed = texts.fold(1, |parts, text| parts | library.needed_by(text, tree));
        let present = library.present;
        Ok((needed & !present == 0).then_some(Lean { needed, present }))
    }

    fn library(&self, job: &Job, standard: &str) -> Result<Option<Library>> {
        let listing = ByProduct {
            kind: "names",
            tree: Tree::of_text("all.cpp", &part_by_part()),
            command: &[
                "{tool}", standard, "-E", "-P", "-dD", "-dI", "{source}", "-o", "all",
            ],
            file: "all",
            max_bytes: 64 * MIB,
        };
        self.by_product(job, listing, Library::of)
    }
}

/// The option that names a standard of C++.
pub(super) fn standard_of(command: &[String]) -> Option<&str> {
    let last = command.iter().rfind(|word| word.starts_with("-std="))?;
    last.contains("++").then_some(last)
}

impl Library {
    fn of(preprocessed: Vec<u8>) -> Library {
        let names = names::of(&preprocessed);
        let mut parts = names.parts;
        let headers = PARTS[1..].iter().map(|&header| (header, header));
        for (header, classes) in headers.chain(DEFINED_LATER) {
            for class in classes.split(' ') {
                *parts.entry(class.to_owned()).or_default() |= part_of(header);
            }
        }
        parts.retain(|name, parts| *parts != 1 && !is_keyword(name));
        let is_present = |part: &&str| part.split(' ').all(|name| names.included.contains(name));
        let present = (0..).zip(PARTS).filter(|(_, part)| is_present(part));
        Library {
            parts,
            present: present.map(|(at, _)| 1 << at).sum(),
            words: format!(" {} ", Vec::from_iter(names.words).join(" ")),
        }
    }

    /// Whether nothing above `bits/stdc++.h` could break a header that is left out, which would be
    /// a contestant's CE.
    fn is_untouched_in(&self, text: &[u8]) -> bool {
        let text = without_continuations(text);
        let tokens = Vec::from_iter(Code::of_cpp(&text).tokens());
        for line in tokens.split(|&token| token == Newline) {
            let is_harmless = match *line {
                [Mark(b'#'), Word(b"include"), Mark(b'<'), Word(b"bits"), ..] => return true,
                [] | [Mark(b'#'), Word(b"include"), Mark(b'<'), ..] => true,
                [Mark(b'#'), Word(b"pragma"), Word(b"GCC"), kind, ..] => kind == Word(b"optimize"),
                [
                    Mark(b'#'),
                    Word(b"pragma"),
                    Word(b"warning" | b"comment" | b"once"),
                    ..,
                ] => true,
                [Mark(b'#'), Word(b"define"), Word(name), ..] => {
                    let spaced = [b" ", name, b" "].concat();
                    !name.starts_with(b"__")
                        && memmem::find(self.words.as_bytes(), &spaced).is_none()
                }
                _ => false,
            };
            if !is_harmless {
                break;
            }
        }
        false
    }

    fn needed_by(&self, text: &[u8], tree: &Tree) -> u64 {
        let mut parts = 0;
        let mut last = Newline;
        for token in Code::of_cpp(text).tokens() {
            parts |= match token {
                // With these, a program makes names of its own, or asks what the library has.
                Mark(b'#') if last == token => REST,
                Word(word) if word.starts_with(b"__cpp_lib") || word.starts_with(b"_GLIBCXX") => {
                    REST
                }
                // `2i` is a number of another type where there is no `<complex>`.
                Word(word @ [b'0'..=b'9', ..]) if word.contains(&b'i') => REST,
                Word(word) => {
                    let parts = str::from_utf8(word).map(|word| self.parts.get(word));
                    parts.ok().flatten().copied().unwrap_or_default()
                }
                _ => 0,
            };
            last = token;
        }
        // A header that is left out here would be read later, under the program's macros.
        for import in (C_SYNTAX.scan)(text, Path::new(""), Kind::Source).imports {
            for path in &import.paths {
                let header = path.to_string_lossy();
                let in_cpp = header.strip_suffix(".h").map(|name| format!("c{name}"));
                if header != ALL_OF_THE_LIBRARY && !tree.files.keys().any(|own| own.ends_with(path))
                {
                    parts |= part_of(in_cpp.as_deref().unwrap_or(&header));
                }
            }
        }
        parts
    }
}

/// A number, or one of the language's own words.
fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &str = "alignas alignof auto bool char char16_t char32_t class const \
        const_cast constexpr decltype default delete double enum explicit extern false float \
        friend inline int long mutable namespace new noexcept nullptr operator private protected \
        public reinterpret_cast return short signed sizeof static static_assert static_cast std \
        struct template this throw true typedef typename union unsigned using virtual void \
        volatile wchar_t __int128";
    word.starts_with(|first: char| first.is_ascii_digit())
        || KEYWORDS.split(' ').any(|it| it == word)
}

#[cfg(test)]
mod tests;
