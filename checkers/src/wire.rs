//! The resident side of hardcase's protocol, which `docs/internals.md` describes.

use crate::fault::Fault;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::FromRawFd;

/// The socket on which hardcase sends requests.
pub(crate) struct Wire {
    socket: BufReader<File>,
}

impl Wire {
    /// Answers requests until hardcase closes the socket, then exits. Returns at once if the
    /// program runs alone.
    ///
    /// `marker` is the greeting, and being in the binary is how hardcase tells a kit program from a
    /// plain one.
    pub(crate) fn serve_if_resident(
        marker: &str,
        mut answer: impl FnMut(&mut Wire) -> io::Result<()>,
    ) {
        if std::env::var_os("HARDCASE_RESIDENT").is_none() {
            return;
        }
        // SAFETY: hardcase sets the variable only where it has opened descriptor 3, and nothing
        // else owns that.
        let socket = unsafe { File::from_raw_fd(3) };
        let mut wire = Wire {
            socket: BufReader::new(socket),
        };
        let served = wire
            .send_blob(std::hint::black_box(marker).as_bytes())
            .and_then(|()| {
                while !wire.socket.fill_buf()?.is_empty() {
                    answer(&mut wire)?;
                }
                Ok(())
            });
        std::process::exit(if served.is_ok() { 0 } else { 3 })
    }

    pub(crate) fn number(&mut self) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.socket.read_exact(&mut bytes)?;
        Ok(u64::from_le_bytes(bytes))
    }

    pub(crate) fn blob(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.number()? as usize];
        self.socket.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// A stream that arrives as blobs and ends with an empty one.
    pub(crate) fn stream(&mut self) -> Stream<'_> {
        Stream {
            wire: self,
            left: 0,
            ended: false,
        }
    }

    pub(crate) fn send_blob(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.socket
            .get_mut()
            .write_all(&[&(bytes.len() as u64).to_le_bytes(), bytes].concat())
    }

    /// Sends the status, the offending byte's offset plus one (or 0), and the message.
    pub(crate) fn send_outcome(&mut self, outcome: &Result<(), Fault>) -> io::Result<()> {
        let (status, offset, message) = match outcome {
            Ok(()) => (0, 0, String::new()),
            Err(fault) => (
                fault.blame() as u64,
                fault.offset().map_or(0, |at| at as u64 + 1),
                fault.to_string(),
            ),
        };
        let head = [status, offset, message.len() as u64]
            .map(u64::to_le_bytes)
            .concat();
        self.socket
            .get_mut()
            .write_all(&[&head, message.as_bytes()].concat())
    }
}

pub(crate) struct Stream<'a> {
    pub(crate) wire: &'a mut Wire,
    left: u64,
    ended: bool,
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left == 0 && !self.ended {
            self.left = self.wire.number()?;
            self.ended = self.left == 0;
        }
        if self.ended || buffer.is_empty() {
            return Ok(0);
        }
        let count = (&mut self.wire.socket).take(self.left).read(buffer)?;
        self.left -= count as u64;
        if count == 0 {
            Err(io::ErrorKind::UnexpectedEof.into())
        } else {
            Ok(count)
        }
    }
}
