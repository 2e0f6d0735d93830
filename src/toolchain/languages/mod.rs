//! All that hardcase knows of each language.
//!
//! A new language is an entry in `languages.toml`, and needs nothing else to be judged. For what
//! commands cannot say (its imports, its crashes, warm starts, its main class) it gets a folder
//! here that fills in the structs of `quirks.rs` and a `Syntax`, and a line in `registry.rs` for
//! each.

mod c;
mod csharp;
mod go;
mod java;
mod kotlin;
mod node;
mod python;
mod rust;

mod language;
mod quirks;
mod registry;
mod table;
mod template;

pub use c::{
    CODE_WITH_CONSTANTS, FORK_SERVER, SYNTAX as C_SYNTAX, standard as cpp_standard,
    without_continuations,
};
pub use language::{Adjustment, Encoding, Language, Locate, Retry};
pub use quirks::{AddedFile, Compiler, Target, WarmStart};
pub use registry::{Runtime, Warm};
pub use table::Languages;
pub use template::fill;

#[cfg(test)]
mod tests {
    use super::registry::SYNTAXES;
    use super::*;
    use crate::toolchain::syntax::{Kind, Lexer, Syntax, Token};
    use proptest::prelude::*;
    use std::path::Path;
    use std::time::{Duration, Instant};

    const PIECES: &str = "\" ' ` \\ \n \r / * # < > ( ) [ ] { } ${ . , ; : ! = @ 1 a 한 R r f \
        include define import from as mod path package require __all__ __import__";

    proptest! {
        #[test]
        fn any_text_can_be_scanned_and_its_strings_are_no_longer_than_it(
            pieces in prop::collection::vec(
                prop::sample::select(PIECES.split(' ').chain([" "]).collect::<Vec<_>>()),
                0..60,
            )
        ) {
            let text = pieces.concat();
            for syntax in SYNTAXES {
                let found = (syntax.scan)(text.as_bytes(), Path::new("a"), Kind::Source);
                prop_assert!(found.strings.len() <= text.len());
            }
        }
    }

    /// At quadratic cost, each of these would take minutes.
    #[test]
    fn repetitive_sources_are_scanned_in_linear_time() {
        let started = Instant::now();
        for piece in [
            "a.",
            "from.",
            "mod a{",
            "=/[",
            "`${",
            "#[",
            "R\"",
            "/*",
            "import a.",
        ] {
            let text = piece.repeat(100_000);
            for syntax in SYNTAXES {
                (syntax.scan)(text.as_bytes(), Path::new("a"), Kind::Source);
            }
        }
        assert!(started.elapsed() < Duration::from_secs(60));
    }

    /// The words of a source, and its strings in angle brackets.
    fn lexed(syntax: &Syntax, source: &str) -> String {
        let shown = Lexer::new(syntax.lexicon, source.as_bytes()).filter_map(|token| match token {
            Token::Word(word) => Some(String::from_utf8_lossy(word).into_owned()),
            Token::Text(text) => Some(format!("<{}>", String::from_utf8_lossy(text))),
            _ => None,
        });
        shown.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn c_has_raw_strings_and_digit_separators() {
        let source = "1'0 /* ' */ a '\"' R\"x()\" // )x\" b // c";
        assert_eq!(lexed(&c::SYNTAX, source), "1'0 a <)\" // > b");
    }

    #[test]
    fn an_open_literal_ends_with_its_line() {
        assert_eq!(lexed(&c::SYNTAX, "don't x\na \"b\nc"), "don a <b> c");
    }

    #[test]
    fn rust_has_lifetimes_nested_comments_and_raw_strings() {
        let source = "&'a x '\"' '한' '\\'' /* /* */ y */ r#\"\"\\\"# r#fn \"1\n2\"";
        assert_eq!(lexed(&rust::SYNTAX, source), "a x <\"\\> fn <1\n2>");
    }

    #[test]
    fn python_has_prefixes_triple_quotes_and_fields() {
        let source = "a // b # c\nrb'\\'' '''x\n'y''' f\"{{{d[\"#\"]}\" if'z'";
        let expected = "a b <\\'> <x\n'y> <{{{d[\"#\"]}> if <z>";
        assert_eq!(lexed(&python::SYNTAX, source), expected);
    }

    #[test]
    fn node_has_regular_expressions_and_nested_templates() {
        let source = "a = /['/]\\/*/; b / c / d; `1${e({f: `2`})}3 // 4` g";
        let expected = "a b c d <1> e f <2> <3 // 4> g";
        assert_eq!(lexed(&node::SYNTAX, source), expected);
    }

    #[test]
    fn a_user_s_own_language_gets_the_scanner_of_its_extensions() {
        let has_preprocessor = |extensions: [&str; 2]| {
            let language = Language {
                extensions: extensions.map(str::to_owned).into(),
                ..Language::default()
            };
            language.syntax().map(|syntax| syntax.has_preprocessor)
        };
        assert_eq!(has_preprocessor(["cpp20", "cc"]), Some(true));
        assert_eq!(has_preprocessor(["pl", "pm"]), None);
    }

    #[test]
    fn csharp_has_verbatim_strings_and_kotlin_has_substitutions() {
        assert_eq!(lexed(&csharp::SYNTAX, r#"@"a""\" b // c"#), r#"<a""\> b"#);
        let source = r#""${f("//")}" a /* /* */ b */"#;
        assert_eq!(lexed(&kotlin::SYNTAX, source), r#"<${f("//")}> a"#);
    }
}
