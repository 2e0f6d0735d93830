//! A run whose output is passed on as it comes, with no checker.

use super::call::{Call, Ended};
use super::solution::{Run, Solution, fault_of, run_limits};
use super::through_files;
use crate::common::data::{Data, Spool};
use crate::common::error::{Blame, Error, Result};
use crate::common::verdict::Ruling;
use crate::sandbox::{Outlets, Role, RunLimits, Sandbox, Sinks};
use crate::toolchain::{Program, Variant};
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::thread;

pub enum Feed {
    Data(Data),
    /// hardcase's own standard input, as it comes. The program never holds the user's terminal.
    Relayed,
}

/// Where a live run's output goes.
pub struct Viewer<'a> {
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
    /// Whether a person is watching, who should see each line when it is printed.
    pub is_terminal: bool,
}

impl Solution {
    pub fn run_live(&mut self, feed: &Feed, viewer: &mut Viewer) -> Result<(Run, Ruling)> {
        let program = self.program(Variant::Plain)?;
        let mut sandbox = program.sandbox_for(Role::Solution, &self.files, None)?;
        let ended = self.run_in(&mut sandbox, &program, feed, viewer)?;
        let run = Run {
            fault: fault_of(&ended.finished, self.limits),
            program,
            ended,
            output: Data::default(),
            transcript: None,
        };
        let ruling = run.fault.clone().unwrap_or(Ruling::ACCEPTED);
        let ruling = run.explain(ruling, self.limits)?;
        Ok((run, ruling))
    }

    fn run_in(
        &self,
        sandbox: &mut Sandbox,
        program: &Program,
        feed: &Feed,
        viewer: &mut Viewer,
    ) -> Result<Ended> {
        let mut stderr = OwnNames(program, viewer.stderr);
        let sinks = Sinks {
            stdout: viewer.stdout,
            max_output: self.limits.output,
            stderr: Some(&mut stderr),
        };
        let mut limits = run_limits(self.limits);
        let stdin = match feed {
            Feed::Data(input) if self.files.has_any() => {
                let call = Call {
                    folder: None,
                    args: &[],
                    input,
                    expected: None,
                    limits,
                    max_output: self.limits.output,
                    files: &self.files,
                };
                let mut written = Spool::default();
                let ended = through_files::run(
                    program,
                    sandbox,
                    Role::Solution,
                    call,
                    sinks,
                    &mut written,
                )?;
                io::copy(&mut written.finish()?.reader()?, viewer.stdout)
                    .map_err(Error::from_write)?;
                return Ok(ended);
            }
            Feed::Data(input) => sandbox.input(input)?.into(),
            Feed::Relayed => {
                limits = RunLimits {
                    wall: limits.for_ever().wall / 2,
                    ..limits
                };
                let (theirs, mut ours) = io::pipe().or_judge(|| "cannot create a pipe")?;
                // It may wait for a line that is never typed, so nobody waits for it.
                thread::Builder::new()
                    .spawn(move || io::copy(&mut io::stdin(), &mut ours))
                    .or_judge(|| "cannot start a thread")?;
                OwnedFd::from(theirs)
            }
        };
        let outlets = match viewer.is_terminal {
            true => Outlets::line_by_line()?,
            false => Outlets::new()?,
        };
        let command = program.command(sandbox, &[], limits);
        let finished = sandbox.run_on(command, stdin.as_fd(), None, outlets, sinks)?;
        Ok(Ended::new(program, sandbox, finished))
    }
}

/// Puts the source's own name into tracebacks and failed assertions.
struct OwnNames<'a>(&'a Program, &'a mut dyn Write);

impl Write for OwnNames<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for chunk in bytes.utf8_chunks() {
            self.1
                .write_all(self.0.with_own_name(chunk.valid()).as_bytes())?;
            self.1.write_all(chunk.invalid())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}
