//! The names that each part of a preprocessed C++ text puts within a program's reach.

use crate::toolchain::syntax::Code;
use crate::toolchain::syntax::Token::{self, Mark, Newline, Text, Word};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// The word that stands between two parts.
pub(super) const BORDER: &str = "hardcase_border";

#[derive(Debug, Default)]
pub(super) struct Names {
    /// For each name, a bit for each part that is the first to have it as a macro, as a global name
    /// or in `std`, or that opens a namespace of that name. The first part has the lowest bit.
    pub parts: BTreeMap<String, u64>,
    /// The headers that the last part asks for.
    pub included: BTreeSet<String>,
    /// Its words, wherever they stand, but for those that begin with `__`.
    pub words: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    Macros,
    Global,
    Std,
    /// Another namespace, which a program has to name.
    Nested,
    /// A class or a function.
    Closed,
}

#[derive(Default)]
struct Reader<'a> {
    names: Names,
    part: u32,
    seen: HashSet<(Scope, &'a [u8])>,
    inline_namespaces: HashSet<&'a [u8]>,
    scopes: Vec<Scope>,
    /// The tokens since the last `;` or brace.
    statement: Vec<Token<'a>>,
}

/// `text` is what GCC prints with `-E -P -dD -dI`.
pub(super) fn of(text: &[u8]) -> Names {
    let mut reader = Reader::default();
    let code = Code::of_cpp(text);
    let mut words = HashSet::new();
    let mut tokens = code.tokens().inspect(|token| match *token {
        Word(word) if !word.starts_with(b"__") => _ = words.insert(word),
        _ => {}
    });
    while let Some(token) = tokens.next() {
        match token {
            Newline => {}
            Mark(b'#') => {
                let line = tokens.by_ref().take_while(|&token| token != Newline);
                reader.directive(&Vec::from_iter(line));
            }
            Word(word) if word == BORDER.as_bytes() => {
                reader.part += 1;
                reader.names.included.clear();
            }
            Mark(mark @ (b'{' | b'}' | b';')) => reader.end_statement(mark),
            _ if reader.scope() == Scope::Closed => {}
            _ => reader.statement.push(token),
        }
    }
    drop(tokens);
    reader.names.words = words.into_iter().map(owned).collect();
    reader.names
}

impl<'a> Reader<'a> {
    fn scope(&self) -> Scope {
        self.scopes.last().copied().unwrap_or(Scope::Global)
    }

    fn directive(&mut self, line: &[Token<'a>]) {
        match *line {
            [Word(b"define"), Word(name), ..] => self.declare(Scope::Macros, name),
            [Word(b"include"), Mark(b'<'), Word(header), Mark(b'>'), ..] => {
                self.names.included.insert(owned(header));
            }
            _ => {}
        }
    }

    fn declare(&mut self, scope: Scope, name: &'a [u8]) {
        if !matches!(scope, Scope::Nested | Scope::Closed) && self.seen.insert((scope, name)) {
            self.add(name);
        }
    }

    fn add(&mut self, name: &[u8]) {
        *self.names.parts.entry(owned(name)).or_default() |= 1 << self.part;
    }

    fn end_statement(&mut self, mark: u8) {
        let mut statement = std::mem::take(&mut self.statement);
        let inner = (mark == b'{').then(|| self.opened_by(&statement));
        let is_using = statement.first() == Some(&Word(b"using"));
        for (at, token) in statement.iter().enumerate() {
            // A member, or the suffix of a literal.
            let is_part = matches!(
                statement[..at],
                [.., Mark(b':'), Mark(b':')]
                    | [.., Mark(b'-'), Mark(b'>')]
                    | [.., Mark(b'.') | Text(_)]
            );
            if let Word(name) = token
                && (!is_part || is_using && at + 1 == statement.len())
            {
                self.declare(self.scope(), name);
            }
        }
        self.scopes.extend(inner);
        if mark == b'}' {
            self.scopes.pop();
        }
        statement.clear();
        self.statement = statement;
    }

    /// The scope of what follows `head` in braces.
    fn opened_by(&mut self, head: &[Token<'a>]) -> Scope {
        let outer = self.scope();
        let path = match head {
            [Word(b"inline"), Word(b"namespace"), path @ ..] => {
                if let [Word(name), ..] = path {
                    self.inline_namespaces.insert(name);
                }
                path
            }
            [Word(b"namespace"), path @ ..] => path,
            [.., Word(b"extern"), Text(_)] => return outer,
            _ => {
                let mut rest = head.iter().skip_while(|&&token| token != Word(b"enum"));
                let is_open = rest.next().is_some()
                    && !matches!(rest.next(), Some(Word(b"class" | b"struct")));
                return if is_open { outer } else { Scope::Closed };
            }
        };
        let mut scope = outer;
        for token in path {
            match *token {
                Word(b"__attribute__") => break,
                Word(b"std") if scope == Scope::Global => scope = Scope::Std,
                Word(name) => {
                    self.add(name);
                    if !self.inline_namespaces.contains(name) {
                        scope = Scope::Nested;
                    }
                }
                _ => {}
            }
        }
        scope
    }
}

fn owned(word: &[u8]) -> String {
    String::from_utf8_lossy(word).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_belongs_to_the_first_part_that_has_it_in_each_scope() {
        let names = of(br#"
            #define EOF (-1)
            namespace std __attribute__((x)) { inline namespace v1 { class string { int size; }; }
                template <class T> typename T::map count(T); namespace ranges { int all; } }
            hardcase_border
            #include <vector>
            namespace std { namespace v1 { struct map; string to_text(); } using ::link; }
            hardcase_border
            #include <thread>
            extern "C" { int count(void) { int local; } typedef enum { RED } colour; }
            enum class Mode { quiet };
            namespace std::ranges { int iota; }
        "#);
        let parts = |name: &str| names.parts.get(name).copied();
        assert_eq!(["EOF", "string"].map(parts), [Some(0b001); 2]);
        assert_eq!(["map", "to_text", "link"].map(parts), [Some(0b010); 3]);
        assert_eq!(["RED", "colour", "Mode"].map(parts), [Some(0b100); 3]);
        assert_eq!(["count", "ranges"].map(parts), [Some(0b101); 2]);
        assert_eq!(
            ["size", "all", "local", "quiet", "iota"].map(parts),
            [None; 5]
        );
        assert_eq!(Vec::from_iter(names.included), ["thread"]);
    }
}
