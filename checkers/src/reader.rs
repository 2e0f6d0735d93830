//! A tolerant, streaming reader of tokens and lines.

use crate::fault::{Blame, Fault, quote};
use crate::number;
use std::io::Read;
use std::ops::RangeInclusive;

const BOM: &[u8] = b"\xEF\xBB\xBF";
const LONGEST_NUMBER: usize = 4096;
const SHORT_LINE: usize = 16;

/// Reads an input, output or answer in constant memory.
///
/// It skips a leading byte-order mark, and blanks (space, tab, CR and LF) before whatever it reads.
/// A failed read is WA on the contestant's output, and the jury's fault on the input or the answer.
pub struct Reader<'a> {
    source: Box<dyn Read + 'a>,
    blame: Blame,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    line: u64,
    fresh: bool,
}

#[inline]
fn is_blank(byte: u8) -> bool {
    byte <= b' ' && matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

impl<'a> Reader<'a> {
    /// A reader of a test's input.
    pub fn of_input(source: impl Read + 'a) -> Reader<'a> {
        Reader::new(source, Blame::Input)
    }

    /// A reader of a contestant's output.
    pub fn of_output(source: impl Read + 'a) -> Reader<'a> {
        Reader::new(source, Blame::Output)
    }

    /// A reader of the jury's answer.
    pub fn of_answer(source: impl Read + 'a) -> Reader<'a> {
        Reader::new(source, Blame::Jury)
    }

    fn new(source: impl Read + 'a, blame: Blame) -> Reader<'a> {
        Reader {
            source: Box::new(source),
            blame,
            buffer: vec![0; 256],
            start: 0,
            end: 0,
            line: 1,
            fresh: true,
        }
    }

    /// The line, counted from 1, of the token or line read last.
    #[inline]
    pub fn line_number(&self) -> u64 {
        self.line
    }

    /// A fault of whoever wrote this text: WA for an output, the jury's for an input or answer.
    #[cold]
    pub fn reject(&self, message: impl Into<String>) -> Fault {
        let whose = if self.blame == Blame::Jury {
            "the jury's answer is wrong: "
        } else {
            ""
        };
        Fault::new(self.blame, format!("{whose}{}", message.into()))
    }

    /// The next token, or `None` at the end. One longer than `longest` bytes is cut to `longest +
    /// 1`, which is enough to reject it; the rest stays unread.
    #[inline]
    pub fn token(&mut self, longest: usize) -> Result<Option<&[u8]>, Fault> {
        if !self.skip_blanks()? {
            return Ok(None);
        }
        let length = self.measure(longest, is_blank)?;
        self.start += length;
        Ok(Some(&self.buffer[self.start - length..self.start]))
    }

    /// The rest of the next line that is not empty, without the blanks at its ends, or `None` at
    /// the end. One longer than `longest` bytes is cut to `longest + 1`.
    #[inline(always)]
    pub fn line(&mut self, longest: usize) -> Result<Option<&[u8]>, Fault> {
        let length = match self.enter_short_line(longest) {
            Some(length) => length,
            None if self.skip_blanks()? => self.measure_line(longest)?,
            None => return Ok(None),
        };
        self.start += length;
        Ok(Some(&self.buffer[self.start - length..self.start]))
    }

    /// The next bytes, as many as are already in memory, which may be none. They stay unread. With
    /// [`Reader::consume`], this lets a checker take a long and regular output many bytes at a time.
    #[inline]
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Passes over the first `count` bytes of [`Reader::buffered`], or all if there are fewer.
    pub fn consume(&mut self, count: usize) {
        let bytes = &self.buffered()[..count.min(self.end - self.start)];
        // Short sums in bytes are what a compiler vectorises best.
        let in_chunk = |chunk: &[u8]| {
            chunk
                .iter()
                .map(|&byte| u8::from(byte == b'\n'))
                .fold(0, u8::wrapping_add)
        };
        let line_ends: u64 = bytes
            .chunks(192)
            .map(|chunk| u64::from(in_chunk(chunk)))
            .sum();
        self.start += bytes.len();
        self.line += line_ends;
    }

    /// The next token, which must be an integer in `range`, in plain spelling: `+3`, `03`, `-0` and
    /// `3.0` are not.
    pub fn integer(&mut self, range: RangeInclusive<i64>) -> Result<i64, Fault> {
        let value = self.parse("an integer", number::integer)?;
        if !range.contains(&value) {
            let line = self.line;
            let low = range.start();
            let high = range.end();
            return Err(self.reject(format!(
                "line {line}: {value} is not between {low} and {high}"
            )));
        }
        Ok(value)
    }

    /// The next token, which must be a finite decimal number: never `nan` or `inf`.
    pub fn real(&mut self) -> Result<f64, Fault> {
        self.parse("a number", number::real)
    }

    /// Checks that only blanks are left. A checker's output is checked like this before it is
    /// accepted.
    pub fn end(&mut self) -> Result<(), Fault> {
        match self.token(64)?.map(quote) {
            None => Ok(()),
            Some(extra) => Err(self.malformed(format!(
                "line {}: expected the end, found {extra}",
                self.line
            ))),
        }
    }

    fn parse<T>(&mut self, what: &str, parse: fn(&[u8]) -> Option<T>) -> Result<T, Fault> {
        let found = match self.token(LONGEST_NUMBER)? {
            None => "the end".to_owned(),
            Some(token) => match parse(token) {
                Some(value) if token.len() <= LONGEST_NUMBER => return Ok(value),
                _ => quote(token),
            },
        };
        Err(self.malformed(format!(
            "line {}: expected {what}, found {found}",
            self.line
        )))
    }

    fn malformed(&self, message: String) -> Fault {
        self.reject(if self.blame == Blame::Output {
            format!("malformed output: {message}")
        } else {
            message
        })
    }

    /// Moves to the next byte that is not blank, and says whether there is one.
    #[inline]
    fn skip_blanks(&mut self) -> Result<bool, Fault> {
        loop {
            while self.start < self.end {
                let byte = self.buffer[self.start];
                if !is_blank(byte) {
                    return Ok(true);
                }
                self.line += u64::from(byte == b'\n');
                self.start += 1;
            }
            if !self.refill()? {
                return Ok(false);
            }
        }
    }

    /// The fast path for outputs of very many lines: if one LF is followed by a line that is short,
    /// whole in the buffer and free of blanks, moves to that line and gives its length.
    #[inline(always)]
    fn enter_short_line(&mut self, longest: usize) -> Option<usize> {
        let [b'\n', ahead @ ..] = self.buffer.get(self.start..self.end)?.get(..SHORT_LINE)? else {
            return None;
        };
        let length = ahead.iter().position(|&byte| byte <= b' ')?;
        if ahead[length] != b'\n' || length == 0 || length > longest {
            return None;
        }
        self.start += 1;
        self.line += 1;
        Some(length)
    }

    /// The length of the line that starts here, without the blanks at its end, up to `longest + 1`.
    fn measure_line(&mut self, longest: usize) -> Result<usize, Fault> {
        let mut length = self.measure(longest, |byte| byte == b'\n')?;
        if length <= longest || self.only_blanks_follow(length)? {
            while is_blank(self.buffer[self.start + length - 1]) {
                length -= 1;
            }
        }
        Ok(length)
    }

    /// Counts the bytes before the first that `ends` accepts, up to `longest + 1`, and has them all
    /// in the buffer.
    #[inline]
    fn measure(&mut self, longest: usize, ends: impl Fn(u8) -> bool) -> Result<usize, Fault> {
        let max = longest.saturating_add(1);
        let mut length = 0;
        loop {
            let available = (self.end - self.start).min(max);
            if let Some(more) = self.buffer[self.start + length..self.start + available]
                .iter()
                .position(|&b| ends(b))
            {
                return Ok(length + more);
            }
            length = available;
            if length == max || !self.refill()? {
                return Ok(length);
            }
        }
    }

    /// Whether the line is blank after its first `kept` bytes. Any amount of blanks is passed
    /// without being stored.
    #[cold]
    fn only_blanks_follow(&mut self, kept: usize) -> Result<bool, Fault> {
        loop {
            let rest = &self.buffer[self.start + kept..self.end];
            if let Some(&byte) = rest.iter().find(|&&byte| byte == b'\n' || !is_blank(byte)) {
                return Ok(byte == b'\n');
            }
            self.end = self.start + kept;
            if !self.refill()? {
                return Ok(true);
            }
        }
    }

    /// Reads more, keeping what is unread. Returns false at the end of the source.
    #[cold]
    fn refill(&mut self) -> Result<bool, Fault> {
        let more = self.read_more()?;
        if std::mem::take(&mut self.fresh) {
            while self.end < BOM.len() && self.read_more()? {}
            if self.buffer[..self.end].starts_with(BOM) {
                self.start = BOM.len();
            }
        }
        Ok(more)
    }

    fn read_more(&mut self) -> Result<bool, Fault> {
        Ok(crate::scanner::refill(
            &mut self.source,
            &mut self.buffer,
            &mut self.start,
            &mut self.end,
        )?)
    }
}
