//! hardcase's side of the socket to a program that stays alive between cases. `docs/internals.md`
//! has the protocol.

use super::program::{JuryProgram, MAX_TEXT_BYTES};
use crate::common::data::{Data, Spool};
use crate::common::error::{Blame, Error, Result};
use crate::common::text;
use crate::sandbox::{Finished, Outflow, Role, Sandbox, Stream, memory_file, poll};
use crate::toolchain::Kit;
use rustix::buffer::spare_capacity;
use rustix::event::PollFlags;
use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::net::{self, RecvFlags, SendFlags};
use std::io::Read;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

const CHUNK: usize = 1 << 16;

pub struct Resident {
    program: JuryProgram,
    sandbox: Sandbox,
    socket: UnixStream,
    errors: Outflow,
    stderr: Stream,
    outbox: Vec<u8>,
    inbox: Vec<u8>,
    /// How many bytes at the start of the inbox have been read.
    taken: usize,
    /// How much longer hardcase will wait for the present case.
    timeout: Duration,
}

/// How a kit checker, validator or solver ended a case.
pub enum KitReply {
    Fine,
    WrongOutput(String),
    JuryFault(String),
    /// With the offset of the offending byte, where that is known.
    InvalidInput(String, Option<u64>),
}

impl Resident {
    pub fn start(program: &JuryProgram, kit: Kit, args: &[String]) -> Result<Resident> {
        tracing::debug!("starting {program}, which stays alive between cases");
        let built = program.build()?;
        let mut sandbox = built.sandbox(Role::Helper)?;
        let mut command = built.command(&sandbox, args, program.limits.for_ever());
        command.env.push("HARDCASE_RESIDENT=1".to_owned());
        let (socket, theirs) = UnixStream::pair().or_judge(|| "cannot create a socket")?;
        let (errors, errors_end) = Outflow::new()?;
        // A generator prints its case to a file that it reads back. The others print only to debug.
        let printed = memory_file()?;
        rustix::fs::fcntl_setfl(&printed, OFlags::APPEND)
            .or_judge(|| "cannot set up a memory file")?;
        let stdout = if kit == Kit::Generator {
            printed.as_fd()
        } else {
            errors_end.as_fd()
        };
        let stdin = sandbox.input(&Data::default())?;
        sandbox.start(
            command,
            &[stdin.as_fd(), stdout, errors_end.as_fd(), theirs.as_fd()],
        )?;
        drop((theirs, errors_end));
        let mut resident = Resident {
            program: program.clone(),
            sandbox,
            socket,
            errors,
            stderr: Stream::default(),
            outbox: Vec::new(),
            inbox: Vec::new(),
            taken: 0,
            timeout: program.limits.wall,
        };
        if resident.blob()?.in_memory() != Some(kit.greeting().as_bytes()) {
            return Err(resident.garbled());
        }
        Ok(resident)
    }

    /// Begins a case, and with it a new allowance of time.
    pub fn begin(&mut self) -> &mut Resident {
        self.timeout = self.program.limits.wall;
        self
    }

    pub fn put_numbers(&mut self, numbers: &[u64]) -> &mut Resident {
        self.outbox
            .extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        self
    }

    pub fn put_blob(&mut self, bytes: &[u8]) -> &mut Resident {
        self.put_numbers(&[bytes.len() as u64])
            .outbox
            .extend_from_slice(bytes);
        self
    }

    /// Puts a blob of any size, sending as it goes.
    pub fn put_data(&mut self, data: &Data) -> Result<&mut Resident> {
        self.put_numbers(&[data.len()]);
        data.for_each_chunk(|chunk| {
            self.outbox.extend_from_slice(chunk);
            if self.outbox.len() >= CHUNK {
                self.send()?;
            }
            Ok(())
        })?;
        Ok(self)
    }

    /// Sends a checker an output as a stream. A reply before its end is a rejection, which makes
    /// the rest needless.
    pub fn send_stream(&mut self, output: &mut dyn Read) -> Result<()> {
        loop {
            // It is read straight into the outbox, after room for its length.
            let start = self.put_numbers(&[0]).outbox.len();
            self.outbox.reserve(CHUNK);
            let read = output.take(CHUNK as u64).read_to_end(&mut self.outbox);
            let length = read.or_judge(|| "cannot read the output")?;
            self.outbox[start - 8..start].copy_from_slice(&(length as u64).to_le_bytes());
            if length == 0 {
                break;
            }
            if length < CHUNK || self.send()? {
                self.put_blob(b"");
                break;
            }
        }
        self.send().map(drop)
    }

    /// Sends what has been put, and says whether a reply has begun to arrive meanwhile.
    pub fn send(&mut self) -> Result<bool> {
        let mut sent = 0;
        while sent < self.outbox.len() {
            match net::send(
                &self.socket,
                &self.outbox[sent..],
                SendFlags::DONTWAIT | SendFlags::NOSIGNAL,
            ) {
                Ok(count) => sent += count,
                Err(Errno::AGAIN | Errno::INTR) => self.wait(PollFlags::IN | PollFlags::OUT)?,
                Err(_) => return Err(self.ended()),
            }
        }
        self.outbox.clear();
        Ok(self.taken < self.inbox.len())
    }

    fn bytes(&mut self, count: usize) -> Result<&[u8]> {
        while self.inbox.len() - self.taken < count {
            self.wait(PollFlags::IN)?;
        }
        self.taken += count;
        Ok(&self.inbox[self.taken - count..self.taken])
    }

    pub fn number(&mut self) -> Result<u64> {
        Ok(u64::from_le_bytes(self.bytes(8)?.as_chunks().0[0]))
    }

    pub fn numbers(&mut self) -> Result<Vec<u64>> {
        (0..self.length(MAX_TEXT_BYTES / 8)?)
            .map(|_| self.number())
            .collect()
    }

    pub fn blob(&mut self) -> Result<Data> {
        let mut spool = Spool::default();
        self.stream_blob(|piece| spool.push(piece))?;
        spool.finish()
    }

    /// Hands over the next blob in pieces, and returns its length.
    pub fn stream_blob(&mut self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<u64> {
        let length = self.length(MAX_TEXT_BYTES)?;
        for start in (0..length).step_by(CHUNK) {
            take(self.bytes(CHUNK.min(length - start))?)?;
        }
        Ok(length as u64)
    }

    fn length(&mut self, max: u64) -> Result<usize> {
        match self.number()? {
            length if length <= max => Ok(length as usize),
            _ => Err(self.give_up("sent a reply of more than 1 GiB")),
        }
    }

    pub fn reply(&mut self) -> Result<KitReply> {
        let status = self.number()?;
        let offset = self.number()?.checked_sub(1);
        let message = text::lossless(&self.blob()?.prefix(CHUNK as u64)?);
        Ok(match status {
            0 => KitReply::Fine,
            1 => KitReply::WrongOutput(message),
            2 => KitReply::JuryFault(message),
            3 => KitReply::InvalidInput(message, offset),
            _ => return Err(self.garbled()),
        })
    }

    pub fn garbled(&mut self) -> Error {
        self.give_up("sent a reply that makes no sense")
    }

    /// Waits once for the socket, and takes in whatever has come.
    fn wait(&mut self, events: PollFlags) -> Result<()> {
        let started = Instant::now();
        let watched = [
            Some((self.socket.as_fd(), events)),
            Some((self.sandbox.as_fd(), PollFlags::IN)),
            self.errors.watched(),
        ];
        let [is_ready, has_ended, has_errors] = poll(watched, Some(self.timeout))?;
        self.timeout = self.timeout.saturating_sub(started.elapsed());
        if has_errors {
            self.errors
                .drain_into(&mut self.stderr, &mut std::io::sink())?;
        }
        if is_ready {
            self.inbox.drain(..std::mem::take(&mut self.taken));
            self.inbox.reserve(CHUNK);
            match net::recv(
                &self.socket,
                spare_capacity(&mut self.inbox),
                RecvFlags::DONTWAIT,
            ) {
                Ok((1.., _)) if self.inbox.len() as u64 > 2 * MAX_TEXT_BYTES => {
                    return Err(self.garbled());
                }
                Ok((1.., _)) | Err(Errno::AGAIN | Errno::INTR) => {}
                _ => return Err(self.ended()),
            }
        } else if has_ended {
            return Err(self.ended());
        }
        if self.timeout.is_zero() {
            Err(self.give_up(&self.program.overtime()))
        } else {
            Ok(())
        }
    }

    /// The program has closed its socket, most likely in dying.
    fn ended(&mut self) -> Error {
        match poll(
            [Some((self.sandbox.as_fd(), PollFlags::IN))],
            Some(Duration::from_secs(2)),
        ) {
            Ok([true]) => self
                .finish()
                .map_or_else(|error| error, |finished| self.program.failure(&finished)),
            Ok([false]) => self.give_up("stopped answering"),
            Err(error) => error,
        }
    }

    pub fn give_up(&mut self, what: &str) -> Error {
        self.sandbox.kill();
        self.finish().map_or_else(
            |error| error,
            |finished| self.program.fault(what, &finished),
        )
    }

    fn finish(&mut self) -> Result<Finished> {
        let exit = self
            .sandbox
            .wait()
            .map_err(|error| error.about(&self.program))?;
        self.errors
            .drain_into(&mut self.stderr, &mut std::io::sink())?;
        Ok(Finished {
            exit,
            stderr: std::mem::take(&mut self.stderr),
            overflowed: false,
        })
    }
}
