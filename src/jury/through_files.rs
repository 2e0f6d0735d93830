//! One run of a program that reads or writes named files in place of the standard streams.

use super::call::{Call, Ended};
use crate::common::data::{Data, Spool, unreadable};
use crate::common::error::{Error, Result};
use crate::sandbox::{FileRoom, Outlets, Role, Sandbox, Sinks};
use crate::toolchain::Program;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;

/// Files take whole pages.
const SLACK_BYTES: u64 = 2 << 16;

/// A solution has only the files. A program of the jury may use the streams instead.
///
/// What is in the output file goes to `output`. The `sinks` get what it prints.
pub fn run(
    program: &Program,
    sandbox: &mut Sandbox,
    role: Role,
    call: Call,
    sinks: Sinks,
    output: &mut dyn Write,
) -> Result<Ended> {
    let files = call.files;
    let mut command = program.command(sandbox, call.args, call.limits);
    let max_output = call.max_output.min(u64::from(u32::MAX));
    let bytes_of = |name: &Option<_>, bytes| name.as_ref().map_or(0, |_| bytes);
    command.cwd = sandbox.scratch().to_owned();
    command.files = Some(FileRoom {
        input: files.input.as_ref().map(ToString::to_string),
        max_file_bytes: max_output + 1,
        free_bytes: SLACK_BYTES
            + bytes_of(&files.input, call.input.len())
            + bytes_of(&files.output, max_output),
    });
    let stdin = match files.input {
        Some(_) if role != Role::Helper => sandbox.input(&Data::default())?,
        _ => sandbox.input(call.input)?,
    };
    let named_input = files.input.as_ref().map(|_| sandbox.input(call.input));
    let named_input = named_input.transpose()?;
    let named_input = named_input.as_ref().map(AsFd::as_fd);
    let finished = sandbox.run_on(command, stdin.as_fd(), named_input, Outlets::new()?, sinks)?;
    let mut ended = Ended::new(program, sandbox, finished);
    let Some(name) = &files.output else {
        return Ok(ended);
    };
    match sandbox.open_left_file(name.as_str()) {
        Ok(file) => {
            ended.finished.overflowed |= file.metadata().map_err(unreadable)?.len() > max_output;
            io::copy(&mut file.take(max_output), output).map_err(Error::from_write)?;
        }
        Err(_) => ended.missing_output = Some(name.clone()),
    }
    Ok(ended)
}

/// The same, with `output` alone to take the one that counts of the file and standard output.
pub fn run_for_output(
    program: &Program,
    sandbox: &mut Sandbox,
    role: Role,
    call: Call,
    output: &mut dyn Write,
) -> Result<Ended> {
    if call.files.output.is_none() {
        let sinks = Sinks::new(output, call.max_output);
        return run(program, sandbox, role, call, sinks, &mut io::sink());
    }
    let mut printed = Spool::default();
    let sinks = Sinks::new(&mut printed, call.max_output);
    let ended = run(program, sandbox, role, call, sinks, output)?;
    if ended.missing_output.is_some() && role == Role::Helper {
        io::copy(&mut printed.finish()?.reader()?, output).map_err(Error::from_write)?;
    }
    Ok(ended)
}
