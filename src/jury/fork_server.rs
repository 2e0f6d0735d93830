//! hardcase's side of a warm start: a program that forks itself for each case.
//!
//! The forking process is the program's own, so nothing that it reports can convict or measure a
//! solution. Only a clean run well within the limits is believed; anything else is left to a cold
//! run.

use super::runner::Call;
use crate::common::error::{Blame, Result, judge_error};
use crate::common::units::{KIB, MIB};
use crate::sandbox::{
    Exit, Finished, Outlets, Role, RunLimits, Sandbox, Status, memory_file, poll,
};
use crate::toolchain::Program;
use rustix::event::PollFlags;
use rustix::net::{self, AddressFamily, RecvFlags, SendFlags, SocketFlags, SocketType};
use std::fs::File;
use std::io::Seek;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant, SystemTime};

const MAX_REQUEST_BYTES: usize = 1 << 16;

pub struct ForkServer {
    sandbox: Sandbox,
    socket: OwnedFd,
    /// Standard input, for writing; and the read-only opening of it that the program shares.
    input: (File, File),
    outlets: Outlets,
    scratch: File,
    /// What the server used in starting, which a cold run would be charged for.
    start_up: (Duration, u64),
}

impl ForkServer {
    /// Later calls must have as many arguments as `call`.
    pub fn start(program: &Program, role: Role, call: Call) -> Result<ForkServer> {
        let doing = || "cannot set up a warm start";
        let mut sandbox = program.sandbox(if role == Role::Solution {
            Role::ForkServer
        } else {
            role
        })?;
        // The launcher adds up the server and its child, which share most of their pages.
        let limits = RunLimits {
            memory: 2 * call.limits.memory + 64 * MIB,
            ..call.limits.for_ever()
        };
        let command = program.warm_command(&sandbox, call.args, limits);
        let (socket, theirs) = net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )
        .or_judge(doing)?;
        let writable = memory_file()?;
        let readable =
            File::open(format!("/proc/self/fd/{}", writable.as_raw_fd())).or_judge(doing)?;
        let (outlets, [stdout, stderr]) = Outlets::new()?;
        sandbox.start(
            &command,
            &[
                readable.as_fd(),
                stdout.as_fd(),
                stderr.as_fd(),
                theirs.as_fd(),
            ],
        )?;
        drop(theirs);
        let scratch = File::open(sandbox.scratch_outside()).or_judge(doing)?;
        scratch
            .set_modified(SystemTime::UNIX_EPOCH)
            .or_judge(doing)?;
        let mut server = ForkServer {
            sandbox,
            socket,
            input: (writable, readable),
            outlets,
            scratch,
            start_up: (Duration::ZERO, 0),
        };
        poll(
            [Some((server.socket.as_fd(), PollFlags::IN))],
            Some(Duration::from_secs(10)),
        )?;
        let (_, cpu, memory) = server.report()?;
        server.start_up = (cpu, memory);
        Ok(server)
    }

    /// `None` if the run is not to be believed. After an error the server must be dropped.
    pub fn run(&mut self, call: Call) -> Result<Option<(Finished, Vec<u8>)>> {
        let doing = || "a warm start failed";
        let (writable, readable) = &mut self.input;
        writable
            .set_len(call.input.len() as u64)
            .and_then(|()| writable.write_all_at(call.input, 0))
            .or_judge(doing)?;
        readable.rewind().or_judge(doing)?;
        let request: Vec<u8> = [b'!']
            .into_iter()
            .chain(call.args.iter().flat_map(|arg| arg.bytes().chain([0])))
            .collect();
        if request.len() > MAX_REQUEST_BYTES {
            return Ok(None);
        }
        let (started, mut output) = (Instant::now(), Vec::new());
        net::send(
            &self.socket,
            &request,
            SendFlags::NOSIGNAL | SendFlags::DONTWAIT,
        )
        .or_judge(doing)?;
        let deadline = started + call.limits.cpu + Duration::from_millis(100);
        let stderr = self.outlets.collect(
            self.socket.as_fd(),
            &mut output,
            call.max_output,
            Some(deadline),
        )?;
        let stderr = stderr.map_err(|_| judge_error!("a warm run broke a limit"))?;
        let (status, cpu, memory) = self.report()?;

        let used_scratch = self
            .scratch
            .metadata()
            .and_then(|folder| folder.modified())
            .ok()
            != Some(SystemTime::UNIX_EPOCH);
        if used_scratch {
            self.sandbox.empty_scratch()?;
            self.scratch
                .set_modified(SystemTime::UNIX_EPOCH)
                .or_judge(doing)?;
        }
        let is_well_within = cpu + self.start_up.0 < call.limits.cpu / 2
            && memory + self.start_up.1 < call.limits.memory / 8 * 7;
        let exit = Exit {
            status,
            stop: None,
            cpu,
            wall: started.elapsed(),
            memory,
            denied: None,
        };
        Ok(
            (exit.succeeded() && is_well_within && !used_scratch).then_some((
                Finished {
                    exit,
                    stderr,
                    overflowed: false,
                },
                output,
            )),
        )
    }

    /// A wait status, a CPU time and a peak of memory.
    fn report(&mut self) -> Result<(Status, Duration, u64)> {
        let mut bytes = [0; 24];
        match net::recv(&self.socket, &mut bytes, RecvFlags::DONTWAIT) {
            Ok((24, _)) => {
                let field =
                    |index: usize| u64::from_ne_bytes(bytes.as_chunks().0[index]).min(1 << 48);
                Ok((
                    Status::from_raw(field(0) as i32),
                    Duration::from_micros(field(1)),
                    KIB * field(2),
                ))
            }
            _ => Err(judge_error!("the fork server did not answer")),
        }
    }
}
