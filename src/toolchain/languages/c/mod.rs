//! C and C++.

mod imports;
pub mod standard;

pub use imports::without_continuations;

use super::quirks::{AddedFile, WarmStart};
use crate::toolchain::syntax::{Code, KitForm, Syntax};

pub static SYNTAX: Syntax = Syntax {
    extensions: &["c", "C", "cc", "cpp", "cxx", "c++"],
    lexicon: &imports::LEXICON,
    scan: |text, _, _| imports::scan(text),
    has_preprocessor: true,
    kit: Some(KitForm::Header),
    ..Syntax::PLAIN
};

pub const FORK_SERVER: AddedFile = AddedFile {
    name: "hardcase_warm.c",
    text: include_str!("warm.c"),
    compiler: None,
};

/// The option for one segment with both.
pub const CODE_WITH_CONSTANTS: &str = "-Wl,-z,noseparate-code";

pub static WARM_START: WarmStart = WarmStart {
    server: FORK_SERVER,
    // The code gets huge pages to itself.
    build: &[
        CODE_WITH_CONSTANTS,
        "-Wl,-z,max-page-size=0x200000",
        "-x",
        "c",
        FORK_SERVER.name,
    ],
    run: &[],
    forks: true,
    is_slow_cold: false,
};

impl Code<'_> {
    pub fn of_cpp(text: &[u8]) -> Code<'_> {
        Code::new(SYNTAX.lexicon, [text])
    }
}
