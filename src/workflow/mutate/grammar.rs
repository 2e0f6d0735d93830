//! The languages that are mutated.

use tree_sitter::{Parser, Tree};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grammar {
    C,
    Cpp,
    Java,
    Python,
    Rust,
}

impl Grammar {
    /// By a language's extensions, so that an entry of the user's own gets it too.
    pub fn of(extensions: &[String]) -> Option<Grammar> {
        extensions.iter().find_map(|extension| {
            Some(match extension.as_str() {
                "c" => Grammar::C,
                "cpp" | "cc" => Grammar::Cpp,
                "java" => Grammar::Java,
                "py" => Grammar::Python,
                "rs" => Grammar::Rust,
                _ => return None,
            })
        })
    }

    /// What it cannot read, such as a loop that is a macro, becomes a node with an error.
    pub(super) fn parse(self, text: &str) -> Option<Tree> {
        let language = match self {
            Grammar::C => tree_sitter_c::LANGUAGE,
            Grammar::Cpp => tree_sitter_cpp::LANGUAGE,
            Grammar::Java => tree_sitter_java::LANGUAGE,
            Grammar::Python => tree_sitter_python::LANGUAGE,
            Grammar::Rust => tree_sitter_rust::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&language.into()).ok()?;
        parser.parse(text, None)
    }

    pub(super) fn truth(self, value: bool) -> &'static str {
        let words = match self {
            Grammar::C => ["0", "1"],
            Grammar::Python => ["False", "True"],
            _ => ["false", "true"],
        };
        words[usize::from(value)]
    }

    pub(super) fn empty_statement(self) -> &'static str {
        match self {
            Grammar::Python => "pass",
            _ => "{}",
        }
    }
}
