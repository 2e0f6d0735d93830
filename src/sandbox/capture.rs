//! Feeding a run and collecting what it prints.

use super::handle::Sandbox;
use super::protocol::{Command, Exit};
use crate::common::error::{Blame, Error, Result};
use crate::common::{interrupt, text};
use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{MemfdFlags, OFlags, SealFlags};
use rustix::io::Errno;
use rustix::pipe::PipeFlags;
use std::fs::File;
use std::io::Write;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

/// How long a trickle of output is left to gather. Waking for every line that a program flushes
/// would cost that program several times the CPU time of the writes themselves.
const NAP: Duration = Duration::from_millis(2);
const CHUNK: usize = 1 << 16;
/// How much of standard error is kept at each end.
const STDERR_KEPT: usize = 1 << 14;

/// A file that lives in memory and has no name.
pub fn memory_file() -> Result<File> {
    let file =
        rustix::fs::memfd_create("hardcase", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING);
    file.map(File::from)
        .or_judge(|| "cannot create a memory file")
}

/// A standard input that can be sought, mapped and opened again by name like a file, but never
/// changed.
pub fn input_file(bytes: &[u8]) -> Result<File> {
    use std::os::unix::fs::FileExt;
    let file = memory_file()?;
    let seals = SealFlags::FUTURE_WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
    let sealed = file
        .write_all_at(bytes, 0)
        .and_then(|()| Ok(rustix::fs::fcntl_add_seals(&file, seals)?));
    sealed
        .map(|()| file)
        .or_judge(|| "cannot hold an input in memory")
}

/// Waits until one of `watched` is ready or `timeout` has passed, and says which are. Fails on
/// Ctrl-C.
pub fn poll<const N: usize>(
    watched: [Option<(BorrowedFd, PollFlags)>; N],
    timeout: Option<Duration>,
) -> Result<[bool; N]> {
    let alarm = interrupt::alarm().map(|alarm| (alarm, PollFlags::IN));
    let mut polled: Vec<PollFd> = watched
        .iter()
        .chain([&alarm])
        .flatten()
        .map(|&(fd, flags)| PollFd::from_borrowed_fd(fd, flags))
        .collect();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, timeout.as_ref()))
        .or_judge(|| "cannot wait")?;
    interrupt::check()?;
    let mut ready = polled.iter().map(|polled| !polled.revents().is_empty());
    Ok(watched.map(|slot| slot.is_some() && ready.next() == Some(true)))
}

/// The start and the end of a stream of any length.
#[derive(Clone, Debug, Default)]
pub struct Stream {
    head: Vec<u8>,
    tail: Vec<u8>,
    length: u64,
}

impl Stream {
    pub fn push(&mut self, bytes: &[u8]) {
        self.head
            .extend_from_slice(&bytes[..bytes.len().min(STDERR_KEPT - self.head.len())]);
        self.tail
            .extend_from_slice(&bytes[bytes.len().saturating_sub(STDERR_KEPT)..]);
        self.tail
            .drain(..self.tail.len().saturating_sub(STDERR_KEPT));
        self.length += bytes.len() as u64;
    }

    pub fn head(&self, lines: usize) -> String {
        text::head(&self.head, lines, self.length - self.head.len() as u64)
    }

    pub fn tail(&self, lines: usize) -> String {
        text::tail(&self.tail, lines, self.length - self.tail.len() as u64)
    }

    pub fn mentions(&self, words: &str) -> bool {
        [&self.head, &self.tail]
            .iter()
            .any(|part| memchr::memmem::find(part, words.as_bytes()).is_some())
    }
}

/// hardcase's end of a pipe that a program writes to.
pub struct Outflow {
    pipe: Option<OwnedFd>,
    buffer: Vec<u8>,
    enlarged: bool,
}

impl Outflow {
    /// Returns the program's end too.
    pub fn new() -> Result<(Outflow, OwnedFd)> {
        let doing = || "cannot create a pipe";
        let (ours, theirs) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC).or_judge(doing)?;
        rustix::fs::fcntl_setfl(&ours, OFlags::NONBLOCK).or_judge(doing)?;
        Ok((
            Outflow {
                pipe: Some(ours),
                buffer: Vec::with_capacity(CHUNK),
                enlarged: false,
            },
            theirs,
        ))
    }

    /// What to [`poll`], until the pipe has closed.
    pub fn watched(&self) -> Option<(BorrowedFd<'_>, PollFlags)> {
        self.pipe.as_ref().map(|pipe| (pipe.as_fd(), PollFlags::IN))
    }

    /// Hands over what has arrived, at most a full pipe, and says how many bytes that was.
    pub fn drain(&mut self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<usize> {
        let mut total = 0;
        while let Some(pipe) = self.pipe.as_ref().filter(|_| total < 32 * CHUNK) {
            self.buffer.clear();
            match rustix::io::read(pipe, spare_capacity(&mut self.buffer)) {
                Ok(0) => self.pipe = None,
                Ok(count) => {
                    if count >= CHUNK / 2 && !std::mem::replace(&mut self.enlarged, true) {
                        let _ = rustix::pipe::fcntl_setpipe_size(pipe, 16 * CHUNK);
                    }
                    take(&self.buffer)?;
                    total += count;
                    if count < CHUNK {
                        break;
                    }
                }
                Err(Errno::AGAIN) => break,
                Err(Errno::INTR) => {}
                Err(error) => return Err(error).or_judge(|| "cannot read a program's output"),
            }
        }
        Ok(total)
    }

    pub fn drain_into(&mut self, stream: &mut Stream) -> Result<usize> {
        self.drain(|bytes| {
            stream.push(bytes);
            Ok(())
        })
    }

    /// How long to leave the pipes alone after a round that drained this many bytes.
    fn nap_after(drained: usize) -> Option<Duration> {
        (1..CHUNK / 2).contains(&drained).then_some(NAP)
    }
}

/// A run that has ended.
#[derive(Clone, Debug)]
pub struct Finished {
    pub exit: Exit,
    pub stderr: Stream,
    /// Whether it printed more than it was allowed to.
    pub overflowed: bool,
}

/// hardcase's ends of a program's standard output and error.
pub struct Outlets {
    output: Outflow,
    errors: Outflow,
}

impl Outlets {
    /// Returns the program's ends too.
    pub fn new() -> Result<(Outlets, [OwnedFd; 2])> {
        let ((output, output_end), (errors, errors_end)) = (Outflow::new()?, Outflow::new()?);
        Ok((Outlets { output, errors }, [output_end, errors_end]))
    }

    /// Writes what the program prints to `stdout` until `done` is readable, and returns its
    /// standard error. That comes as the inner error if the program first printed more than `most`
    /// bytes, or `deadline` passed.
    pub fn collect(
        &mut self,
        done: BorrowedFd,
        stdout: &mut dyn Write,
        most: u64,
        deadline: Option<Instant>,
    ) -> Result<Result<Stream, Stream>> {
        let (mut stderr, mut room, mut overflowed) = (Stream::default(), most, false);
        // Most runs are over within the first nap, and so cost one wake-up.
        let mut nap = Some(NAP);
        loop {
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let pipes = if nap.is_some() {
                [None, None]
            } else {
                [self.output.watched(), self.errors.watched()]
            };
            let [ended, ..] = poll(
                [Some((done, PollFlags::IN)), pipes[0], pipes[1]],
                nap.or(left),
            )?;
            let printed = self.output.drain(|bytes| {
                let kept = &bytes[..bytes.len().min(room as usize)];
                room -= kept.len() as u64;
                overflowed |= kept.len() < bytes.len();
                stdout.write_all(kept).map_err(Error::from_stdout)
            })?;
            nap = Outflow::nap_after(printed + self.errors.drain_into(&mut stderr)?);
            if overflowed || (!ended && left == Some(Duration::ZERO)) {
                return Ok(Err(stderr));
            }
            if ended {
                return Ok(Ok(stderr));
            }
        }
    }
}

impl Sandbox {
    /// Runs a program to its end, and writes its first `most` bytes of output to `stdout`. It is
    /// killed if it prints more. After an error the sandbox must be dropped.
    pub fn run(
        &mut self,
        command: &Command,
        stdin: &File,
        stdout: &mut dyn Write,
        most: u64,
    ) -> Result<Finished> {
        let (mut outlets, ends) = Outlets::new()?;
        self.start(command, &[stdin.as_fd(), ends[0].as_fd(), ends[1].as_fd()])?;
        drop(ends);
        let collected = outlets.collect(self.as_fd(), stdout, most, None)?;
        let overflowed = collected.is_err();
        if overflowed {
            self.kill();
        }
        Ok(Finished {
            exit: self.wait()?,
            stderr: collected.unwrap_or_else(|stderr| stderr),
            overflowed,
        })
    }
}
