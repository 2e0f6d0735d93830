//! The options that `run`, `judge` and `stress` share, for a solution that is being written.

use super::watch;
use crate::common::error::{Result, usage};
use crate::common::named_files::{FileName, NamedFiles};
use crate::problem::Problem;
use crate::report::console;
use crate::toolchain::{BuildOptions, Definition, Source};

#[derive(clap::Args)]
#[command(next_help_heading = "Building and running the solution")]
pub struct EditingOptions {
    /// Catch bad memory accesses, undefined behaviour, overflows and failed assertions, under
    /// wider limits
    #[arg(long)]
    sanitize: bool,
    /// Define a macro, such as LOCAL; repeat it for more
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    definitions: Vec<Definition>,
    /// One word for the compiler, or for the interpreter if there is none; repeat it for more
    #[arg(long = "flag", value_name = "FLAG", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Run again whenever the solution, or a file that it includes, is saved
    #[arg(long)]
    pub watch: bool,
    /// The solution reads this file, and not standard input
    #[arg(long, value_name = "NAME")]
    input_file: Option<FileName>,
    /// The solution writes this file, and not standard output
    #[arg(long, value_name = "NAME")]
    output_file: Option<FileName>,
}

impl EditingOptions {
    /// Whether this process is to watch, and leave the work to others.
    pub fn must_watch(&self) -> bool {
        self.watch && !watch::is_watched()
    }

    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let files = &mut problem.files;
        files.input = self.input_file.clone().or(files.input.take());
        files.output = self.output_file.clone().or(files.output.take());
        if problem.interactor.is_some() && files.has_any() {
            return Err(usage!(
                "a solution that talks with an interactor has no named files"
            ));
        }
        Ok(())
    }

    pub fn build_options(&self) -> BuildOptions {
        BuildOptions {
            definitions: self.definitions.clone(),
            flags: self.flags.clone(),
            sanitize: self.sanitize,
        }
    }

    pub fn with_options(&self, mut source: Source) -> Source {
        source.options = self.build_options();
        if self.sanitize && !source.is_sanitized() {
            console::warn(&format!(
                "--sanitize changes nothing in {}",
                source.language.name
            ));
        }
        source
    }

    /// Those that bear on a verdict, as they are written.
    pub fn arguments(&self) -> Vec<String> {
        let files = NamedFiles {
            input: self.input_file.clone(),
            output: self.output_file.clone(),
        };
        [self.build_options().arguments(), files.arguments()].concat()
    }
}
