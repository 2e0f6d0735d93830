//! How to make the tests that a package does not ship.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// The files of a test that bear on a verdict, by extension.
pub const EXTENSIONS: [&str; 4] = ["in", "ans", "out", "yaml"];

#[derive(Clone, Default)]
pub struct Recipes {
    pub tests: Vec<TestRecipe>,
    /// The text of each group's settings, by its path among the tests.
    pub settings: BTreeMap<PathBuf, String>,
    /// A folder whose files are kept where no recipe makes them.
    pub shipped: Option<PathBuf>,
}

/// Each part replaces the files that the parts before it gave.
#[derive(Clone, Default)]
pub struct TestRecipe {
    /// Its path without an extension, and then those of its copies in other groups.
    pub names: Vec<String>,
    pub generator: Option<Generation>,
    /// Files to copy, by extension.
    pub copies: Vec<(&'static str, PathBuf)>,
    pub texts: Vec<(&'static str, String)>,
    /// Each file that is the same as another, by their extensions.
    pub twins: Vec<(&'static str, &'static str)>,
    /// For where none of those gives one.
    pub answer: AnswerRule,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub program: PathBuf,
    /// They may hold `{seed}`.
    pub args: Vec<String>,
}

#[derive(Clone)]
pub struct Generation {
    pub command: Command,
    /// Each is tried if the generator fails with the one before.
    pub seeds: Vec<u64>,
    /// The files that it may write, by the extension that each gets. If it writes no input, that is
    /// what it prints.
    pub files: Vec<(&'static str, String)>,
}

#[derive(Clone, Default)]
pub enum AnswerRule {
    #[default]
    None,
    Empty,
    /// What this program prints, or else the problem's solver.
    Printed(Option<Command>),
    /// What the checker would be given of this solution, after the interaction or the passes.
    Judged(PathBuf),
}

impl Recipes {
    /// The programs and files that they use.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.tests.iter().flat_map(|test| {
            let copied = test.copies.iter().map(|(_, path)| path);
            test.commands()
                .map(|command| &command.program)
                .chain(copied)
        })
    }
}

impl TestRecipe {
    fn commands(&self) -> impl Iterator<Item = &Command> {
        let solution = match &self.answer {
            AnswerRule::Printed(command) => command.as_ref(),
            _ => None,
        };
        self.generator
            .iter()
            .map(|generation| &generation.command)
            .chain(solution)
    }
}
