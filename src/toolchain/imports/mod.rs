//! Scanners that find the import statements of a source, and pass over its comments.
//!
//! Each is a pure function of the text, and takes time linear in its length. An import counts
//! even in a branch that is never taken.

mod c;
mod go;
mod java;
mod lexer;
mod node;
mod python;
mod rust;
mod scan;

pub use lexer::{Lexer, Syntax, Token};
pub use scan::{Import, Kind, Lookup, Scan};

use std::path::Path;

/// Scans `text`, which is that of the file at `relative` and was imported as a `kind`.
pub fn scan(syntax: Syntax, relative: &Path, kind: Kind, text: &[u8]) -> Scan {
    match syntax {
        Syntax::C => c::scan(text),
        Syntax::Go => go::scan(text),
        Syntax::Java => java::scan(text),
        Syntax::Node => node::scan(text),
        Syntax::Python => python::scan(text, relative),
        Syntax::Rust => rust::scan(text, relative, kind),
    }
}

#[cfg(test)]
mod tests {
    use super::{Kind, Syntax, scan};
    use proptest::prelude::*;
    use std::path::Path;
    use std::time::{Duration, Instant};

    const SYNTAXES: [Syntax; 6] = [
        Syntax::C,
        Syntax::Go,
        Syntax::Java,
        Syntax::Node,
        Syntax::Python,
        Syntax::Rust,
    ];
    const PIECES: &str = "\" ' ` \\ \n \r / * # < > ( ) [ ] { } ${ . , ; : ! = 1 a 한 R r f \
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
                let found = scan(syntax, Path::new("a"), Kind::Source, text.as_bytes());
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
                scan(syntax, Path::new("a"), Kind::Source, text.as_bytes());
            }
        }
        assert!(started.elapsed() < Duration::from_secs(60));
    }
}
