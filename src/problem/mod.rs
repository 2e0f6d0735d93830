//! What a problem is, whichever kind of folder it came from.

mod bundled;
mod checker;
mod find;
mod limits;
mod native;
mod overlooked;
mod plain;
mod solutions;

pub use checker::{Builtin, CheckerSpec, Protocol};
pub use find::{available, find, nearby};
pub use limits::{LimitTable, Limits};
pub use solutions::{Expected, KnownSolution};

use crate::common::error::Result;
use crate::common::files;
use crate::toolchain::{Source, Surroundings, Toolchain};
use std::fmt;
use std::path::PathBuf;

#[derive(Clone)]
pub struct Problem {
    /// The name of its folder.
    pub name: String,
    pub title: String,
    pub root: PathBuf,
    pub is_bundled: bool,
    /// Whether it is made of files named on the command line, with no folder.
    pub is_loose: bool,
    pub limits: LimitTable,
    pub checker: CheckerSpec,
    /// An input is valid if all of them accept it.
    pub validators: Vec<PathBuf>,
    pub solver: Option<PathBuf>,
    /// What `stress`, `gen --random` and `gen --exhaustive` draw from.
    pub generator: Option<PathBuf>,
    /// In the order in which they are judged.
    pub tests: Vec<TestSpec>,
    pub solutions: Vec<KnownSolution>,
    /// What was odd about the folder, but did not stop it from loading.
    pub warnings: Vec<String>,
}

#[derive(Clone)]
pub enum TestSpec {
    Stored(StoredTest),
    Generated(Batch),
}

#[derive(Clone)]
pub struct StoredTest {
    pub name: String,
    pub is_sample: bool,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// Tests from one generator with one set of arguments.
#[derive(Clone)]
pub struct Batch {
    pub name: String,
    pub generator: PathBuf,
    pub args: Vec<String>,
    /// How many seeded tests, or `None` for every input of a kit generator.
    pub count: Option<u64>,
}

impl Batch {
    /// The name of its test `index`, counted from 0.
    pub fn test_name(&self, index: u64) -> String {
        format!("{}-{:02}", self.name, index + 1)
    }
}

impl Problem {
    /// A problem with nothing in it yet, default limits and the default checker.
    pub fn empty(root: PathBuf) -> Problem {
        let real = root.canonicalize().unwrap_or_else(|_| root.clone());
        let name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Problem {
            title: name.clone(),
            name,
            root,
            is_bundled: false,
            is_loose: false,
            limits: LimitTable::default(),
            checker: CheckerSpec::Builtin(Builtin::TOKENS),
            validators: Vec::new(),
            solver: None,
            generator: None,
            tests: Vec::new(),
            solutions: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Which files its programs may use.
    pub fn surroundings(&self) -> Surroundings {
        if self.is_loose { Surroundings::Beside } else { Surroundings::Folder(self.root.clone()) }
    }

    pub fn source_of(&self, solution: &KnownSolution, toolchain: &'static Toolchain) -> Result<Source> {
        Source::read(toolchain, &solution.path, None, Surroundings::Alone)
    }

    pub fn stored_tests(&self) -> impl Iterator<Item = &StoredTest> {
        self.tests.iter().filter_map(|spec| if let TestSpec::Stored(test) = spec { Some(test) } else { None })
    }

    /// `bundled`, or the folder's path.
    pub fn origin(&self) -> String {
        if self.is_bundled { "bundled".to_owned() } else { files::name(&self.root) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "problem {} ({}{})", self.name, if self.is_bundled { "" } else { "folder " }, self.origin())
    }
}
