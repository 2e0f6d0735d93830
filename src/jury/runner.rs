//! Starting a program afresh for each case, in a sandbox that is kept.

use super::fork_server::ForkServer;
use crate::common::error::{Error, Result};
use crate::sandbox::{Finished, Role, RunLimits, Sandbox, input_file};
use crate::toolchain::Program;
use std::io::Write;

const FULL_WARMTH: u32 = 64;

/// Something alive that belongs to one worker. A clone starts without it.
pub struct Session<T>(Option<T>);

impl<T> Default for Session<T> {
    fn default() -> Self {
        Session(None)
    }
}

impl<T> Clone for Session<T> {
    fn clone(&self) -> Self {
        Session(None)
    }
}

impl<T> Session<T> {
    /// Does `work` with the live thing, which `start` makes if there is none. An error ends it,
    /// since nobody knows what state it was left in.
    pub fn with<R>(
        &mut self,
        start: impl FnOnce() -> Result<T>,
        work: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<R> {
        let mut live = self.0.take().map_or_else(start, Ok)?;
        let result = work(&mut live)?;
        self.0 = Some(live);
        Ok(result)
    }
}

/// One call of a program.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub args: &'a [String],
    pub input: &'a [u8],
    pub limits: RunLimits,
    /// It is killed if it prints more than this.
    pub max_output: u64,
}

#[derive(Clone, Default)]
pub struct Runner {
    sandbox: Session<Sandbox>,
    server: Session<ForkServer>,
    /// Warm starts are tried while this is above 0. One that is believed adds 1, and one that was
    /// in vain takes 4.
    warmth: u32,
}

impl Runner {
    /// From now on, forks each case from a loaded process where the language allows. Any run that
    /// is not plainly a success is still repeated cold, and it is the cold one that is returned.
    pub fn warm_up(&mut self) {
        self.warmth = FULL_WARMTH;
    }

    fn run_warm(
        &mut self,
        program: &Program,
        role: Role,
        call: Call,
    ) -> Result<Option<(Finished, Vec<u8>)>> {
        match self.server.with(
            || ForkServer::start(program, role, call),
            |server| server.run(call),
        ) {
            Err(Error::Judge(_)) => Ok(None),
            outcome => outcome,
        }
    }

    /// Lends the sandbox for cold starts. It shows one program's files, so a runner serves no other
    /// program.
    pub fn in_sandbox<R>(
        &mut self,
        program: &Program,
        role: Role,
        work: impl FnOnce(&mut Sandbox) -> Result<R>,
    ) -> Result<R> {
        self.sandbox.with(|| program.plain()?.sandbox(role), work)
    }

    pub fn stream(
        &mut self,
        program: &Program,
        role: Role,
        call: Call,
        output: &mut dyn Write,
    ) -> Result<Finished> {
        let program = program.plain()?;
        self.in_sandbox(program, role, |sandbox| {
            if role == Role::Helper {
                sandbox.empty_scratch()?;
            }
            let command = program.command(sandbox, call.args, call.limits);
            sandbox.run(&command, &input_file(call.input)?, output, call.max_output)
        })
    }

    /// If the sandbox itself fails, as when its launcher is killed, the call is tried once more in
    /// a new one.
    pub fn capture(
        &mut self,
        program: &Program,
        role: Role,
        call: Call,
    ) -> Result<(Finished, Vec<u8>)> {
        if self.warmth > 0 && program.is_warm() {
            if let Some(believed) = self.run_warm(program, role, call)? {
                self.warmth = FULL_WARMTH.min(self.warmth + 1);
                return Ok(believed);
            }
            self.warmth = self.warmth.saturating_sub(4);
        }
        let mut attempt = || {
            let mut output = Vec::new();
            self.stream(program, role, call, &mut output)
                .map(|finished| (finished, output))
        };
        match attempt() {
            Err(Error::Judge(_)) => attempt(),
            outcome => outcome,
        }
    }
}
