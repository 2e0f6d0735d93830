//! Running a package's command that makes a test, as its own tools do: in an empty folder, where it
//! may write files.

use super::call::Ended;
use super::program::{JuryProgram, MAX_TEXT_BYTES};
use super::session::Session;
use crate::common::data::{Data, Spool};
use crate::common::error::Result;
use crate::sandbox::{Role, Sandbox, Sinks};

#[derive(Clone)]
pub struct TestMaker {
    pub program: JuryProgram,
    sandbox: Session<Sandbox>,
    /// The arguments of the run whose files are in the sandbox, and what it printed.
    last: Session<(Vec<String>, Data)>,
}

pub struct Made {
    pub printed: Data,
    /// Each of the wanted files, if it was written.
    pub files: Vec<Option<Data>>,
}

impl TestMaker {
    pub fn new(program: JuryProgram) -> TestMaker {
        TestMaker {
            program,
            sandbox: Session::default(),
            last: Session::default(),
        }
    }

    /// One command may write many tests, so the same one is not run twice in a row.
    pub fn run(
        &mut self,
        args: &[String],
        input: Option<&Data>,
        wanted: &[String],
    ) -> Result<Made> {
        let program = &self.program;
        let built = program.build()?;
        self.last
            .end_if(|(earlier, _)| earlier != args || input.is_some());
        let start = || built.sandbox(Role::Helper);
        self.sandbox.with(start, |sandbox| {
            let run = || {
                sandbox.empty_scratch()?;
                let mut command = built.command(sandbox, args, program.limits);
                if input.is_none() {
                    command.cwd = sandbox.scratch().to_owned();
                }
                let mut printed = Spool::default();
                let sinks = Sinks::new(&mut printed, MAX_TEXT_BYTES);
                let finished = sandbox.run(command, input.unwrap_or(&Data::default()), sinks)?;
                program.require_success(&Ended::new(&built, sandbox, finished))?;
                Ok((args.to_vec(), printed.finish()?))
            };
            let printed = self.last.with(run, |(_, printed)| Ok(printed.clone()))?;
            let read = |name| {
                sandbox
                    .open_left_file(name)
                    .ok()
                    .map(Data::read_from)
                    .transpose()
            };
            let files = wanted.iter().map(read).collect::<Result<_>>()?;
            Ok(Made { printed, files })
        })
    }
}
