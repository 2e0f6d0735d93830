//! The way from one side of an interaction to the other: one pipe, or two with hardcase relaying.

use rustix::fs::{Mode, OFlags};
use rustix::pipe::PipeFlags;
use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

const PIPE_BYTES: usize = 1 << 20;

pub struct Pipe {
    is_relayed: bool,
    /// Where hardcase reads the writer's bytes: all along when relaying, and else once the reader
    /// has gone.
    incoming: OwnedFd,
    /// Where hardcase writes to the reader. Closing it ends the reader's input, once the writer has
    /// gone too.
    outgoing: Option<OwnedFd>,
    pending: VecDeque<u8>,
    /// Keeps the reader's input from breaking.
    reader_end: OwnedFd,
    has_reader: bool,
    /// Whether hardcase has read up to the end of `incoming`.
    is_exhausted: bool,
    /// How many bytes the reader's input would hold if it had read none since the last look.
    expected_in_input: u64,
    /// How many bytes hardcase has read.
    pub total: u64,
}

impl Pipe {
    /// Returns the writer's end too.
    pub fn new(is_relayed: bool) -> io::Result<(Pipe, OwnedFd)> {
        let (first_reader, writer_end) = large_pipe()?;
        let (reader_end, last_writer) = if is_relayed {
            large_pipe()?
        } else {
            (first_reader.try_clone()?, writer_end.try_clone()?)
        };
        let pipe = Pipe {
            is_relayed,
            incoming: reopen(&first_reader, OFlags::RDONLY)?,
            outgoing: Some(reopen(&last_writer, OFlags::WRONLY)?),
            pending: VecDeque::new(),
            reader_end,
            has_reader: true,
            is_exhausted: false,
            expected_in_input: 0,
            total: 0,
        };
        Ok((pipe, writer_end))
    }

    pub fn reader_end(&self) -> BorrowedFd<'_> {
        self.reader_end.as_fd()
    }

    /// What to await for reading, while hardcase reads.
    pub fn source(&self) -> Option<BorrowedFd<'_>> {
        let has_room = self.is_relayed && self.pending.len() < PIPE_BYTES;
        ((has_room || !self.has_reader) && !self.is_exhausted).then(|| self.incoming.as_fd())
    }

    /// What to await for writing, while something is left to pass on.
    pub fn sink(&self) -> Option<BorrowedFd<'_>> {
        if self.pending.is_empty() {
            None
        } else {
            self.outgoing.as_ref().map(AsFd::as_fd)
        }
    }

    /// Passes on what it can without waiting, and returns the bytes that are new.
    pub fn pump(&mut self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(1 << 16);
        if let Some(source) = self.source() {
            let read = rustix::io::read(source, rustix::buffer::spare_capacity(&mut bytes));
            self.is_exhausted = read == Ok(0);
        }
        self.total += bytes.len() as u64;
        if self.has_reader {
            self.pending.extend(&bytes);
        }
        while let Some(sink) = self.sink()
            && let Ok(written @ 1..) = rustix::io::write(sink, self.pending.as_slices().0)
        {
            self.pending.drain(..written);
            self.expected_in_input += written as u64;
        }
        bytes
    }

    /// Whether the reader is seen to have read something since the last call.
    pub fn was_read(&mut self) -> bool {
        let held = bytes_in(&self.reader_end);
        held < std::mem::replace(&mut self.expected_in_input, held)
    }

    /// From now on what the writer sends is read and dropped.
    pub fn lose_reader(&mut self) {
        self.has_reader = false;
        self.pending.clear();
    }

    /// Whether the writer is known to have closed its end.
    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// Whether all that was written is in the reader's input.
    pub fn is_delivered(&self) -> bool {
        self.undelivered() == 0
    }

    /// How many bytes were written and have not been read.
    pub fn unread(&self) -> u64 {
        self.undelivered() + bytes_in(&self.reader_end)
    }

    fn undelivered(&self) -> u64 {
        if self.is_relayed {
            self.pending.len() as u64 + bytes_in(&self.incoming)
        } else {
            0
        }
    }

    pub fn is_open(&self) -> bool {
        self.outgoing.is_some()
    }

    /// Lets the reader's input end, which a direct pipe's does only when the writer closes it too.
    pub fn close(&mut self) {
        self.outgoing = None;
    }
}

fn large_pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
    let _ = rustix::pipe::fcntl_setpipe_size(&reader, PIPE_BYTES);
    Ok((reader, writer))
}

/// Opens an end anew, so that only hardcase's own reads and writes do not block.
fn reopen(end: &OwnedFd, access: OFlags) -> io::Result<OwnedFd> {
    let path = format!("/proc/self/fd/{}", end.as_raw_fd());
    Ok(rustix::fs::open(
        path,
        access | OFlags::NONBLOCK | OFlags::CLOEXEC,
        Mode::empty(),
    )?)
}

fn bytes_in(pipe: &OwnedFd) -> u64 {
    rustix::io::ioctl_fionread(pipe).unwrap_or(0)
}
