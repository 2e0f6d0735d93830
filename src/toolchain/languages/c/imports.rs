//! C and C++: `#include` and its relatives.

use crate::toolchain::syntax::Token::{Mark, Newline, Text, Word};
use crate::toolchain::syntax::{Kind, Lexer, Lexicon, LineEnds, Lookup, Prefixes, Scan, path};
use memchr::memchr_iter;
use std::borrow::Cow;

pub static LEXICON: Lexicon = Lexicon {
    line_ends: LineEnds::Tokens,
    prefixes: Prefixes::Delimited,
    has_digit_separators: true,
    ..Lexicon::BRACES
};

pub fn scan(text: &[u8]) -> Scan {
    let text = without_continuations(text);
    let mut scan = Scan::default();
    let mut tokens = Lexer::new(&LEXICON, &text);
    let mut recent = [Newline; 3];
    while let Some(token) = tokens.next() {
        recent = [recent[1], recent[2], token];
        match recent {
            [
                Newline,
                Mark(b'#'),
                Word(b"include" | b"include_next" | b"import"),
            ] => {
                let is_spelt_out = header(&mut tokens, Kind::Source, &mut scan);
                if !is_spelt_out {
                    scan.has_computed_import = true;
                    macro_text(&mut tokens, &mut scan);
                    recent[2] = Newline;
                }
            }
            [Newline, Mark(b'#'), Word(b"embed")] => {
                header(&mut tokens, Kind::Embedded, &mut scan);
            }
            [Newline, Mark(b'#'), Word(b"define")] => {
                macro_text(&mut tokens, &mut scan);
                recent[2] = Newline;
            }
            [_, Word(b"__has_include"), Mark(b'(')] => {
                header(&mut tokens, Kind::Source, &mut scan);
            }
            [.., Text(text)] => scan.string(text),
            _ => {}
        }
    }
    scan
}

/// Notes the header whose name comes next. Returns false if none does.
fn header(tokens: &mut Lexer, kind: Kind, scan: &mut Scan) -> bool {
    let Some(name) = tokens.header_name() else {
        return false;
    };
    scan.import(vec![path(name).to_owned()], Lookup::SearchPath, kind);
    if let Some(file_name) = path(name).file_name() {
        scan.library(file_name.as_encoded_bytes());
    }
    true
}

/// Notes the rest of a directive as text that may spell a header's name.
fn macro_text(tokens: &mut Lexer, scan: &mut Scan) {
    let mut line = b"#".to_vec();
    let mut previous = Newline;
    for token in tokens.take_while(|&token| token != Newline) {
        if !matches!(previous, Mark(_)) && !matches!(token, Mark(_)) {
            line.push(b' ');
        }
        match token {
            Word(word) => line.extend_from_slice(word),
            Mark(mark) => line.push(mark),
            Text(text) => {
                line.extend_from_slice(text);
                scan.string(text);
            }
            _ => {}
        }
        previous = token;
    }
    scan.candidate(&line);
}

/// Joins each line that ends in a backslash to the next, as the preprocessor does first of all.
pub fn without_continuations(text: &[u8]) -> Cow<'_, [u8]> {
    let mut joined = Vec::new();
    let mut copied = 0;
    for at in memchr_iter(b'\\', text) {
        let after = &text[at + 1..];
        let blanks = after.iter().take_while(|b| b" \t\r".contains(b)).count();
        if after.get(blanks) == Some(&b'\n') {
            joined.extend_from_slice(&text[copied..at]);
            copied = at + blanks + 2;
        }
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    joined.extend_from_slice(&text[copied..]);
    Cow::Owned(joined)
}

#[cfg(test)]
mod tests {
    use super::scan;

    #[test]
    fn includes_are_found_however_they_are_spelt() {
        let source = "#include \"a.h\"\n /* */ # include/**/<atcoder/all>\r\n\
            #inc\\\nlude \\ \r\n \"../b.cpp\"\n#if 0\nit's\n#include <c//d.inc>\n#endif\n\
            #if __has_include(<e.h>)\n";
        let expected = "../b.cpp a.h atcoder/all c//d.inc e.h";
        assert_eq!(scan(source.as_bytes()).imported(), expected);
    }

    #[test]
    fn comments_and_strings_include_nothing() {
        let source = "// #include \"a.h\" \\\n#include \"b.h\"\n\
            int n = 1'0; /*\n#include \"c.h\"\n*/ auto s = R\"(\n#include \"d.h\"\n)\";\n\
            char q = '\"', *t = \"/*\";\n#include \"e.h\"\n";
        let found = scan(source.as_bytes());
        assert_eq!(found.imported(), "e.h");
        assert_eq!(Vec::from_iter(found.libraries), [b"e.h"]);
    }

    #[test]
    fn an_include_by_macro_may_mean_what_any_macro_spells() {
        let found = scan(b"#define A <lib/a.h> // b.h\n#define C \"c.h\"\n#include STR(d.h)\n");
        assert!(found.has_computed_import);
        assert_eq!(found.candidates, b"# A<lib/a.h>\n# C c.h\n# STR(d.h)\n");
        assert!(!scan(b"#define A \"a.h\"\n").has_computed_import);
    }
}
