//! Runs of blanks and of other bytes, read from a stream in constant memory.

use std::io::{self, ErrorKind, Read};

const FULL_BUFFER: usize = 1 << 16;

pub(crate) struct Scanner<R> {
    source: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The line of the next byte, from 1.
    pub(crate) line: u64,
    /// The number of bytes before the next one on its line.
    column: u64,
}

impl<R: Read> Scanner<R> {
    pub(crate) fn new(source: R) -> Scanner<R> {
        Scanner {
            source,
            buffer: vec![0; 256],
            start: 0,
            end: 0,
            line: 1,
            column: 0,
        }
    }

    /// The position of the next byte, for a message.
    pub(crate) fn position(&self) -> String {
        format!("line {}, column {}", self.line, self.column + 1)
    }

    /// The next bytes that `belongs` accepts, up to `max` of them. They stay unread.
    #[inline]
    pub(crate) fn peek(&mut self, max: usize, belongs: impl Fn(u8) -> bool) -> io::Result<&[u8]> {
        let mut length = 0;
        loop {
            let available = (self.end - self.start).min(max);
            let unseen = &self.buffer[self.start + length..self.start + available];
            if let Some(more) = unseen.iter().position(|&byte| !belongs(byte)) {
                length += more;
                break;
            }
            length = available;
            if length == max || !self.refill()? {
                break;
            }
        }
        Ok(&self.buffer[self.start..self.start + length])
    }

    /// Passes over bytes that [`Scanner::peek`] has shown to hold no line end.
    #[inline]
    pub(crate) fn advance_in_line(&mut self, count: usize) {
        self.start += count;
        self.column += count as u64;
    }

    /// Passes over any bytes that [`Scanner::peek`] has shown.
    pub(crate) fn advance(&mut self, count: usize) {
        for _ in 0..count {
            self.step();
        }
    }

    /// Passes over all of the next bytes that `belongs` accepts.
    #[inline]
    pub(crate) fn skip(&mut self, belongs: impl Fn(u8) -> bool) -> io::Result<()> {
        while (self.start < self.end || self.refill()?) && belongs(self.buffer[self.start]) {
            self.step();
        }
        Ok(())
    }

    #[inline]
    fn step(&mut self) {
        let ends_line = self.buffer[self.start] == b'\n';
        self.line += u64::from(ends_line);
        self.column = if ends_line { 0 } else { self.column + 1 };
        self.start += 1;
    }

    #[cold]
    fn refill(&mut self) -> io::Result<bool> {
        refill(
            &mut self.source,
            &mut self.buffer,
            &mut self.start,
            &mut self.end,
        )
    }
}

/// Moves the unread bytes, from `start` to `end`, to the front of the buffer, and reads more after
/// them. Returns false at the end of the source.
pub(crate) fn refill(
    source: &mut impl Read,
    buffer: &mut Vec<u8>,
    start: &mut usize,
    end: &mut usize,
) -> io::Result<bool> {
    let was_full = *end == buffer.len();
    buffer.copy_within(*start..*end, 0);
    *end -= *start;
    *start = 0;
    // Most texts are tiny, so the buffer grows only for those that fill it.
    if was_full && (buffer.len() < FULL_BUFFER || *end > buffer.len() / 2) {
        buffer.resize((buffer.len() * 2).max(FULL_BUFFER), 0);
    }
    loop {
        match source.read(&mut buffer[*end..]) {
            Ok(count) => {
                *end += count;
                return Ok(count > 0);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
