//! The kit, through its public API.

mod comparisons;
mod numbers;
mod reader;
mod source;
mod strict;

use std::io::{self, Read};

/// Gives `size` bytes at a time, and is interrupted before each piece, as a pipe may be.
struct Trickle<'a> {
    bytes: &'a [u8],
    size: usize,
    interrupted: bool,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.interrupted = !self.interrupted;
        if self.interrupted {
            return Err(io::ErrorKind::Interrupted.into());
        }
        (&mut self.bytes).take(self.size as u64).read(buffer)
    }
}

/// What `read` makes of `bytes`, which must not depend on the pieces in which they arrive.
#[track_caller]
fn however_cut<T: PartialEq + std::fmt::Debug>(bytes: &[u8], read: impl Fn(Trickle) -> T) -> T {
    let in_pieces = |size| {
        read(Trickle {
            bytes,
            size,
            interrupted: false,
        })
    };
    let whole = in_pieces(usize::MAX);
    for size in [1, 2, 23] {
        assert_eq!(in_pieces(size), whole, "in pieces of {size}");
    }
    whole
}
