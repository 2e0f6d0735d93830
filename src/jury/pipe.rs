//! The way from one side of an interaction to the other: a pipe between them, or two with hardcase
//! relaying.

use rustix::fs::{Mode, OFlags};
use rustix::pipe::PipeFlags;
use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

const PIPE_BYTES: usize = 1 << 20;

pub struct Pipe {
    is_relayed: bool,
    /// What the speaker writes, as hardcase reads it: all along when relaying, and else once the
    /// listener has gone.
    heard: OwnedFd,
    /// hardcase's opening of the listener's input. Closing it ends that input, once the speaker has
    /// gone too.
    told: Option<OwnedFd>,
    pending: VecDeque<u8>,
    /// Keeps the listener's input from breaking.
    listener_end: OwnedFd,
    has_listener: bool,
    /// How many bytes hardcase has read.
    pub total: u64,
}

impl Pipe {
    /// Returns the speaker's end too.
    pub fn new(is_relayed: bool) -> io::Result<(Pipe, OwnedFd)> {
        let pipe = || {
            let (reader, writer) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
            let _ = rustix::pipe::fcntl_setpipe_size(&reader, PIPE_BYTES);
            Ok::<_, io::Error>((reader, writer))
        };
        // Opened anew, so that only hardcase's own reads and writes do not block.
        let reopen = |end: &OwnedFd, access| {
            let path = format!("/proc/self/fd/{}", end.as_raw_fd());
            rustix::fs::open(
                path,
                access | OFlags::NONBLOCK | OFlags::CLOEXEC,
                Mode::empty(),
            )
        };
        let (spoken, speaker_end) = pipe()?;
        let (listener_end, told) = if is_relayed {
            pipe()?
        } else {
            (spoken.try_clone()?, speaker_end.try_clone()?)
        };
        // A read-write opening never reports an end, which `poll` would do without pause. But it
        // would also keep a direct listener from reading one.
        let heard = reopen(
            &spoken,
            if is_relayed {
                OFlags::RDWR
            } else {
                OFlags::RDONLY
            },
        )?;
        let (told, pending) = (Some(reopen(&told, OFlags::WRONLY)?), VecDeque::new());
        Ok((
            Pipe {
                is_relayed,
                heard,
                told,
                pending,
                listener_end,
                has_listener: true,
                total: 0,
            },
            speaker_end,
        ))
    }

    pub fn listener_end(&self) -> BorrowedFd<'_> {
        self.listener_end.as_fd()
    }

    /// What to await for reading, while hardcase reads.
    pub fn source(&self) -> Option<BorrowedFd<'_>> {
        (!self.has_listener || (self.is_relayed && self.pending.len() < PIPE_BYTES))
            .then(|| self.heard.as_fd())
    }

    /// What to await for writing, while something is left to pass on.
    pub fn sink(&self) -> Option<BorrowedFd<'_>> {
        self.told
            .as_ref()
            .filter(|_| !self.pending.is_empty())
            .map(AsFd::as_fd)
    }

    /// Passes on what it can without waiting, and returns what was newly heard.
    pub fn pump(&mut self) -> Vec<u8> {
        let mut said = Vec::with_capacity(1 << 16);
        if let Some(source) = self.source() {
            let _ = rustix::io::read(source, rustix::buffer::spare_capacity(&mut said));
        }
        self.total += said.len() as u64;
        if self.has_listener {
            self.pending.extend(&said);
        }
        while let Some(Ok(written @ 1..)) = self
            .sink()
            .map(|sink| rustix::io::write(sink, self.pending.as_slices().0))
        {
            self.pending.drain(..written);
        }
        said
    }

    /// From now on what the speaker says is read and dropped.
    pub fn lose_listener(&mut self) {
        self.has_listener = false;
        self.pending.clear();
    }

    /// Whether all that was said is in the listener's input.
    pub fn is_delivered(&self) -> bool {
        !self.is_relayed || (self.pending.is_empty() && is_empty(&self.heard))
    }

    /// Whether the listener has also read it.
    pub fn is_consumed(&self) -> bool {
        self.is_delivered() && is_empty(&self.listener_end)
    }

    pub fn is_open(&self) -> bool {
        self.told.is_some()
    }

    /// Ends the input of the listener, whose speaker has gone.
    pub fn close(&mut self) {
        self.told = None;
    }
}

fn is_empty(pipe: &OwnedFd) -> bool {
    rustix::io::ioctl_fionread(pipe).unwrap_or(0) == 0
}
