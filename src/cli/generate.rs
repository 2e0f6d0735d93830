//! `hardcase gen`.

use super::exit::ExitStatus;
use super::options::Global;
use crate::common::error::{Result, usage};
use crate::common::text::printable_name;
use crate::common::units::counted;
use crate::common::{files, interrupt};
use crate::report::{console, json};
use crate::workflow::generate::{self, Selection};
use crate::workflow::seeds;
use crate::workflow::test_writer::TestWriter;
use serde_json::json;
use std::path::PathBuf;

/// Write test data with answers: the problem's suite, random inputs, or every input
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hardcase gen 1525 --out tests/\n  \
        hardcase gen 1525 --random 100 --seed 7 --out -")]
pub struct Gen {
    /// A folder, a name under ./problems/, or a bundled id
    problem: PathBuf,
    /// A folder for NAME.in and NAME.ans; or a .jsonl file, or - for standard output, for one test
    /// a line
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Write this many random inputs
    #[arg(long, value_name = "N", group = "drawn")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    random: Option<u64>,
    /// Write every input of a kit generator
    #[arg(long, group = "drawn")]
    exhaustive: bool,
    /// The seed of --random [default: a fresh one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// An argument for the generator; repeat it for more
    #[arg(
        long,
        value_name = "ARG",
        requires = "drawn",
        allow_hyphen_values = true
    )]
    generator_arg: Vec<String>,
}

impl Gen {
    pub fn run(self, global: &Global) -> Result<ExitStatus> {
        let seed = self.random.map(|_| self.seed.unwrap_or_else(seeds::fresh));
        let selection = match self.random.zip(seed) {
            Some((count, seed)) => Selection::Random { count, seed },
            None if self.seed.is_some() => {
                return Err(usage!(
                    "--seed needs --random: the suite and --exhaustive never vary"
                ));
            }
            None if self.exhaustive => Selection::Exhaustive,
            None => Selection::Suite,
        };
        let (problem, toolchain) = global.open(&self.problem)?;
        if matches!(selection, Selection::Suite) {
            generate::refuse_own_folder(&problem, &self.out)?;
        }
        if let Some(seed) = seed {
            console::inform(&format!("seed {seed}"));
        }
        let to_stdout = files::is_stdin(&self.out);
        if !to_stdout {
            interrupt::defer();
        }
        let mut writer = TestWriter::create(&self.out, &toolchain.cache)?;
        let mut written = 0u64;
        let mut unanswered = 0u64;
        generate::generate(
            global.context(&problem, toolchain),
            selection,
            &self.generator_arg,
            &mut |test| {
                if to_stdout && written == 0 && std::io::IsTerminal::is_terminal(&std::io::stdout())
                {
                    console::clear_bar();
                }
                written += 1;
                unanswered += u64::from(test.answer.is_none());
                writer.write(&test)
            },
        )?;
        writer.finish()?;
        console::clear_bar();
        if unanswered > 0 {
            console::warn(&format!(
                "the problem has no solver, so there is no answer for {}",
                counted(unanswered, "test")
            ));
        }
        let out = self.out.to_string_lossy();
        ExitStatus::Success.after(match (to_stdout, global.json) {
            (true, _) => Ok(()),
            (false, true) => json::print(
                Some(&problem),
                json!({ "tests": written, "out": out, "seed": seed }),
            ),
            (false, false) => console::print(&format!(
                "wrote {} to {}",
                counted(written, "test"),
                printable_name(&out)
            )),
        })
    }
}
