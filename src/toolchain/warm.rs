//! What a build gains so that its cases can start in a process that is already loaded.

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
    /// A class is compiled with the program's, and loads them anew for each case.
    Jvm,
}

impl Warm {
    /// The name and the text of the file to add.
    pub fn file(self) -> (&'static str, &'static str) {
        match self {
            Warm::Gcc | Warm::Rustc => ("hardcase_warm.c", include_str!("warm.c")),
            Warm::Python => ("hardcase_warm.py", include_str!("warm.py")),
            Warm::Jvm => ("hardcase/Warm.java", include_str!("Warm.java")),
        }
    }

    /// Otherwise a case runs in the server's own process.
    pub fn forks(self) -> bool {
        self != Warm::Jvm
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
            Warm::Jvm => &["hardcase/Warm.java"],
        }
    }

    /// What goes before the last word of the run command. `folder` holds the build.
    pub fn run_arguments(self, folder: &str) -> Vec<String> {
        match self {
            Warm::Gcc | Warm::Rustc => Vec::new(),
            Warm::Python => vec![format!("{folder}/{}", self.file().0)],
            Warm::Jvm => [
                // Java 8 has no modules to open.
                "-XX:+IgnoreUnrecognizedVMOptions",
                "--add-opens=java.base/java.io=ALL-UNNAMED",
                "hardcase.Warm",
            ]
            .map(str::to_owned)
            .into(),
        }
    }
}
