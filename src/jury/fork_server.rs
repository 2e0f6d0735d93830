//! hardcase's side of a warm start: a program that forks itself for each case, or a JVM that loads
//! the program's classes anew.
//!
//! The forking process is the program's own and shares pages with the case, so its measurements are
//! rough. A run counts as passed or as failed only if it is far from the limits.

use super::call::{Call, Captured, Ended};
use crate::common::error::{Blame, Error, Result, judge_error};
use crate::common::expectation::Expectation;
use crate::common::units::{KIB, MIB};
use crate::sandbox::{
    Exit, Outlets, Process, Role, RunLimits, Sandbox, Sinks, Status, Stop, fill_memory_file,
    memory_file, packet_socket_pair, poll,
};
use crate::toolchain::{Program, RuntimeReport};
use rustix::event::PollFlags;
use rustix::net::{self, RecvFlags, SendFlags};
use std::fs::File;
use std::io::Seek;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::time::{Duration, Instant, SystemTime};

const MAX_REQUEST_BYTES: usize = 1 << 16;
/// Beside reading a larger input, a cold start costs nothing.
const MAX_INPUT_BYTES: u64 = 16 * MIB;
/// The exit code of a case that only a cold run can finish, as in `warm.py`.
const NEEDS_COLD_RUN: i32 = 213;
/// How often a long case is looked at.
const WATCH_PERIOD: Duration = Duration::from_millis(50);
/// What a cold JVM may spend on interpreting and compiling the JDK's classes, and a warm one does
/// not.
const JVM_WARMING_UP: Duration = Duration::from_millis(200);
const FAILED: &str = "cannot make a warm start";

pub enum WarmRun {
    /// It ended cleanly, well within the limits.
    Passed(Captured),
    /// It crashed, or plainly broke a limit.
    Failed(Captured),
    /// Only a cold run can tell.
    Undecided,
}

pub struct ForkServer {
    sandbox: Sandbox,
    process: Process,
    /// Whether its cases run in its own process.
    is_resident: bool,
    is_spent: bool,
    socket: OwnedFd,
    /// Standard input, for writing.
    input: File,
    /// The read-only opening of it that the program shares.
    shared_input: File,
    outlets: Outlets,
    scratch: File,
    /// What the server used in starting, which a cold run would be charged for.
    start_up_cpu: Duration,
    start_up_memory: u64,
}

impl ForkServer {
    /// Later calls must have as many arguments as `call`. `vacant` is an earlier server's sandbox.
    pub fn start(
        program: &Program,
        role: Role,
        call: Call,
        vacant: Option<Sandbox>,
    ) -> Result<ForkServer> {
        let role = if role == Role::Solution {
            Role::ForkServer
        } else {
            role
        };
        let mut sandbox = vacant.map_or_else(|| program.sandbox(role), Ok)?;
        // The launcher adds up the server and its child, which share most of their pages.
        let limits = RunLimits {
            memory: 2 * call.limits.memory + 64 * MIB,
            ..call.limits.for_ever()
        };
        let command = program.warm_command(&sandbox, call.args, limits);
        let (socket, theirs) = packet_socket_pair()?;
        let input = memory_file()?;
        let shared_input =
            File::open(format!("/proc/self/fd/{}", input.as_raw_fd())).or_judge(|| FAILED)?;
        let (outlets, [stdout, stderr]) = Outlets::new()?;
        sandbox.start(
            command,
            &[
                shared_input.as_fd(),
                stdout.as_fd(),
                stderr.as_fd(),
                theirs.as_fd(),
            ],
        )?;
        drop(theirs);
        poll(
            [Some((socket.as_fd(), PollFlags::IN))],
            Some(Duration::from_secs(10)),
        )?;
        let mut start_up = receive_exit(&socket, Duration::ZERO).ok_or_else(no_answer)?;
        let process = sandbox.process().ok_or_else(no_answer)?;
        if program.stays_resident() {
            start_up.cpu = process.cpu_time() + JVM_WARMING_UP;
        }
        let scratch = File::open(sandbox.scratch_outside()).or_judge(|| FAILED)?;
        scratch
            .set_modified(SystemTime::UNIX_EPOCH)
            .or_judge(|| FAILED)?;
        Ok(ForkServer {
            sandbox,
            process,
            is_resident: program.stays_resident(),
            is_spent: false,
            socket,
            input,
            shared_input,
            outlets,
            scratch,
            start_up_cpu: start_up.cpu,
            start_up_memory: start_up.memory,
        })
    }

    /// Ends it, and gives its sandbox if that still works.
    pub fn vacate(mut self) -> Option<Sandbox> {
        self.sandbox.kill();
        self.sandbox.wait().ok().map(|_| self.sandbox)
    }

    /// Whether it must not be given another case.
    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    /// The server must be dropped after an error. A long case is interrupted once `is_needless`,
    /// which must mean that nobody will see that error.
    pub fn run(&mut self, call: Call, is_needless: fn() -> bool) -> Result<WarmRun> {
        let mut request = vec![b'!'];
        request.extend(call.args.iter().flat_map(|arg| arg.bytes().chain([0])));
        if request.len() > MAX_REQUEST_BYTES || call.input.len() > MAX_INPUT_BYTES {
            return Ok(WarmRun::Undecided);
        }
        self.input.set_len(call.input.len()).or_judge(|| FAILED)?;
        fill_memory_file(&self.input, call.input)?;
        self.shared_input.rewind().or_judge(|| FAILED)?;
        let cpu_before = self.is_resident.then(|| self.process.cpu_time());
        net::send(
            &self.socket,
            &request,
            SendFlags::NOSIGNAL | SendFlags::DONTWAIT,
        )
        .or_judge(|| FAILED)?;

        let mut output = Expectation::of(call.expected)?;
        let mut sinks = Sinks::new(&mut output, call.max_output);
        let exit = self.await_exit(&mut sinks, call.limits, cpu_before, is_needless)?;
        let finished = self.outlets.finish(exit.clone(), &sinks);
        let run = Captured {
            ended: Ended {
                missing_output: None,
                finished,
                report: RuntimeReport::default(),
            },
            output: output.finish()?,
        };
        if exit.stop.is_some() {
            // The case may still be running.
            self.is_spent = true;
            return Ok(WarmRun::Failed(run));
        }
        let used_scratch = self.clean_scratch()?;
        let limits = call.limits;
        if exit.status == Status::Code(NEEDS_COLD_RUN) || exit.was_killed_from_outside() {
            self.is_spent = self.is_resident;
            return Ok(WarmRun::Undecided);
        }
        // A JVM's peak may be that of earlier cases' garbage.
        if self.is_resident && exit.memory >= limits.memory / 8 * 7 {
            self.is_spent = true;
            return Ok(WarmRun::Undecided);
        }
        // A case inherits the server's memory, part of which a cold start would not have.
        let max_memory = limits.memory + self.start_up_memory / 2;
        if !exit.succeeded() || exit.cpu > limits.cpu || exit.memory > max_memory {
            return Ok(WarmRun::Failed(run));
        }
        let is_well_within = exit.cpu + self.start_up_cpu < limits.cpu / 2
            && exit.memory + self.start_up_memory < limits.memory / 8 * 7;
        Ok(if is_well_within && !used_scratch {
            WarmRun::Passed(run)
        } else {
            WarmRun::Undecided
        })
    }

    /// Collects a case's output until it ends, or breaks a limit that only hardcase is watching.
    /// `cpu_before` is the time that a resident server had used before it.
    fn await_exit(
        &mut self,
        sinks: &mut Sinks,
        limits: RunLimits,
        cpu_before: Option<Duration>,
        is_needless: fn() -> bool,
    ) -> Result<Exit> {
        let process = self.process;
        let cpu_so_far = || match cpu_before {
            Some(before) => process.cpu_time().saturating_sub(before),
            None => process.cpu_time_of_children(),
        };
        let started = Instant::now();
        loop {
            let deadline = Instant::now() + WATCH_PERIOD;
            if self
                .outlets
                .collect(self.socket.as_fd(), sinks, Some(deadline))?
            {
                return match receive_exit(&self.socket, started.elapsed()) {
                    Some(exit) if self.is_resident => Ok(Exit {
                        cpu: cpu_so_far(),
                        memory: process.peak_memory().ok_or_else(no_answer)?,
                        ..exit
                    }),
                    Some(exit) => Ok(exit),
                    None => self.exit_of_server(),
                };
            }
            let cpu = cpu_so_far();
            let wall = started.elapsed();
            let stop = if self.outlets.has_overflowed(sinks) {
                Stop::Asked
            } else if is_needless() && !self.is_resident {
                return Err(Error::Interrupted);
            } else if cpu > limits.cpu {
                Stop::Cpu
            } else if wall <= limits.wall {
                continue;
            } else if self.sandbox.is_idle() {
                Stop::Wall
            } else {
                return Err(judge_error!("the machine is too busy to time a warm run"));
            };
            let killed = Exit::unsupervised(Status::Signal(libc::SIGKILL), cpu, wall, 0);
            return Ok(Exit {
                stop: Some(stop),
                ..killed
            });
        }
    }

    /// The server has gone. That is the case's doing only if the launcher killed it for memory.
    fn exit_of_server(&mut self) -> Result<Exit> {
        self.sandbox.kill();
        match self.sandbox.wait()? {
            exit if exit.stop == Some(Stop::Memory) && !self.is_resident => Ok(exit),
            _ => Err(no_answer()),
        }
    }

    /// Empties the scratch folder if the last case used it, and says whether it had.
    fn clean_scratch(&mut self) -> Result<bool> {
        let modified = self.scratch.metadata().and_then(|folder| folder.modified());
        if modified.is_ok_and(|time| time == SystemTime::UNIX_EPOCH) {
            return Ok(false);
        }
        self.sandbox.empty_scratch()?;
        self.scratch
            .set_modified(SystemTime::UNIX_EPOCH)
            .or_judge(|| FAILED)?;
        Ok(true)
    }
}

/// The server's report: a wait status, a CPU time in microseconds and a peak of memory in KiB.
fn receive_exit(socket: &OwnedFd, wall: Duration) -> Option<Exit> {
    let mut bytes = [0; 24];
    let (24, _) = net::recv(socket, &mut bytes, RecvFlags::DONTWAIT).ok()? else {
        return None;
    };
    let field = |index: usize| u64::from_ne_bytes(bytes.as_chunks().0[index]).min(1 << 48);
    let status = Status::from_raw(field(0) as i32);
    Some(Exit::unsupervised(
        status,
        Duration::from_micros(field(1)),
        wall,
        KIB * field(2),
    ))
}

fn no_answer() -> Error {
    judge_error!("the fork server did not answer")
}
