//! Starting a program afresh for each case, in a sandbox that is kept.

use super::call::{Call, Captured, Ended};
use super::fork_server::{ForkServer, WarmRun};
use super::session::Session;
use super::through_files;
use crate::common::error::{CatchFault, Result};
use crate::common::expectation::Expectation;
use crate::common::named_files::NamedFiles;
use crate::common::parallel;
use crate::sandbox::{Role, Sandbox, Sinks};
use crate::toolchain::{Program, TEST_FOLDER};
use std::io::Write;
use std::path::{Path, PathBuf};

/// A warm start that does not pass adds 4 to the runner's waste, and one that does takes off 1. At
/// this much, warm starts are given up.
const MAX_WASTE: u32 = 64;

/// A sandbox shows one program's files, so a runner serves no other program.
#[derive(Clone, Default)]
pub struct Runner {
    sandbox: Session<Sandbox>,
    /// The test's files that the sandbox shows.
    folder: Option<PathBuf>,
    server: Session<ForkServer>,
    /// The sandbox of a server that was ended for the next to take its place.
    vacant: Session<Sandbox>,
    waste: u32,
}

impl Runner {
    /// Forks the case from a loaded process, if `program` is built for that and it has been paying.
    pub fn run_warm(&mut self, program: &Program, role: Role, call: Call) -> Result<WarmRun> {
        if !self.may_fork(program, call) {
            return Ok(WarmRun::Undecided);
        }
        // A generator may hang on a seed that comes after the failing one.
        let run = self.fork(program, role, call, parallel::is_needless)?;
        if let WarmRun::Passed(_) = run {
            self.waste = self.waste.saturating_sub(1);
        } else {
            self.waste += 4;
            tracing::debug!(
                "a warm run of {} did not pass; running it cold",
                program.name
            );
        }
        Ok(run)
    }

    /// Like [`Runner::capture`], but warm where it can be, and a warm failure stands.
    pub fn capture_once(&mut self, program: &Program, role: Role, call: Call) -> Result<Captured> {
        if self.may_fork(program, call) {
            match self.fork(program, role, call, || false)? {
                WarmRun::Passed(run) | WarmRun::Failed(run) => {
                    self.waste = self.waste.saturating_sub(1);
                    return Ok(run);
                }
                WarmRun::Undecided => self.waste += 4,
            }
        }
        self.capture(program, role, call)
    }

    /// Makes the next warm run start a new server.
    pub fn renew_server(&mut self) {
        if let Some(server) = self.server.take() {
            self.vacant = server.vacate().into();
        }
    }

    fn may_fork(&self, program: &Program, call: Call) -> bool {
        program.can_start_warm()
            && self.waste < MAX_WASTE
            && !call.files.has_any()
            && call.folder.is_none()
    }

    fn fork(
        &mut self,
        program: &Program,
        role: Role,
        call: Call,
        is_needless: fn() -> bool,
    ) -> Result<WarmRun> {
        let start = || ForkServer::start(program, role, call, self.vacant.take());
        let run = self
            .server
            .with(start, |server| server.run(call, is_needless))
            .catch_fault()?
            .unwrap_or_else(|fault| {
                tracing::debug!("a warm start of {} failed: {}", program.name, fault.0);
                WarmRun::Undecided
            });
        self.server.end_if(ForkServer::is_spent);
        Ok(run)
    }

    /// Lends the sandbox for cold starts.
    pub fn in_sandbox<R>(
        &mut self,
        program: &Program,
        role: Role,
        folder: Option<&Path>,
        work: impl FnOnce(&mut Sandbox) -> Result<R>,
    ) -> Result<R> {
        self.show(folder);
        self.sandbox.with(
            || program.sandbox_for(role, &NamedFiles::NONE, folder),
            work,
        )
    }

    fn show(&mut self, folder: Option<&Path>) {
        if self.folder.as_deref() != folder {
            self.sandbox = Session::default();
            self.folder = folder.map(Path::to_owned);
        }
    }

    pub fn stream(
        &mut self,
        program: &Program,
        role: Role,
        call: Call,
        output: &mut dyn Write,
    ) -> Result<Ended> {
        self.show(call.folder);
        let start = || program.sandbox_for(role, call.files, call.folder);
        self.sandbox.with(start, |sandbox| {
            if role == Role::Helper {
                sandbox.empty_scratch()?;
            }
            if call.files.has_any() {
                return through_files::run_for_output(program, sandbox, role, call, output);
            }
            let mut command = program.command(sandbox, call.args, call.limits);
            if call.folder.is_some() {
                command.cwd = sandbox.folder(TEST_FOLDER);
            }
            let finished = sandbox.run(command, call.input, Sinks::new(output, call.max_output));
            let finished = finished.or_else(|error| program.require_intact().and(Err(error)))?;
            Ok(Ended::new(program, sandbox, finished))
        })
    }

    /// If the sandbox itself fails, as when its launcher is killed, the call is tried once more in
    /// a new one.
    pub fn capture(&mut self, program: &Program, role: Role, call: Call) -> Result<Captured> {
        let mut attempt = || {
            let mut output = Expectation::of(call.expected)?;
            let ended = self.stream(program, role, call, &mut output)?;
            Ok(Captured {
                ended,
                output: output.finish()?,
            })
        };
        attempt().catch_fault()?.or_else(|fault| {
            tracing::debug!("running {} again, after: {}", program.name, fault.0);
            attempt()
        })
    }
}
