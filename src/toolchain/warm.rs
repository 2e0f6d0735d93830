//! What a build gains so that its cases can be forked from a process that is already loaded.

use serde::{Deserialize, Serialize};

/// The way in which a language's programs are made warm.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Warm {
    /// A C file is added to a compiler that takes gcc's options.
    Gcc,
    /// The same file is handed to rustc's linker.
    Rustc,
    /// A script is run in place of the program's.
    Python,
}

impl Warm {
    /// The name and the text of the file to add.
    pub fn file(self) -> (&'static str, &'static str) {
        match self {
            Warm::Gcc | Warm::Rustc => ("hardcase_warm.c", include_str!("warm.c")),
            Warm::Python => ("hardcase_warm.py", include_str!("warm.py")),
        }
    }

    /// What to add to the build command.
    pub fn build_arguments(self) -> &'static [&'static str] {
        match self {
            // The code gets huge pages to itself.
            Warm::Gcc => &[
                "-Wl,-z,noseparate-code,-z,max-page-size=0x200000",
                "-x",
                "c",
                "hardcase_warm.c",
            ],
            Warm::Rustc => &["-Clink-args=-O1 -fPIE hardcase_warm.c"],
            Warm::Python => &[],
        }
    }
}
