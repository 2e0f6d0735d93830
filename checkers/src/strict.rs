//! A reader for validators, which skips nothing.

use crate::fault::{Blame, Fault, quote};
use crate::number;
use std::ops::RangeInclusive;

/// Reads a test input byte by byte: every space and line end must be asked for. A fault names the
/// offending byte.
pub struct Strict<'a> {
    bytes: &'a [u8],
    at: usize,
    last_token: usize,
}

impl<'a> Strict<'a> {
    /// A reader at the start of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Strict<'a> {
        Strict {
            bytes,
            at: 0,
            last_token: 0,
        }
    }

    /// Reads an integer in `range`, in plain spelling. `name` is what the statement calls it.
    pub fn integer(&mut self, name: &str, range: RangeInclusive<i64>) -> Result<i64, Fault> {
        let token = self.token(name)?;
        match number::integer(token) {
            Some(value) if range.contains(&value) => Ok(value),
            _ => Err(self.not(
                name,
                &format!("an integer from {} to {}", range.start(), range.end()),
                token,
            )),
        }
    }

    /// Reads `count` integers in `range`, with one space between them, and the end of their line.
    pub fn integers(
        &mut self,
        name: &str,
        count: usize,
        range: RangeInclusive<i64>,
    ) -> Result<Vec<i64>, Fault> {
        let mut values = Vec::new();
        for index in 0..count {
            if index > 0 {
                self.space()?;
            }
            values.push(self.integer(name, range.clone())?);
        }
        self.newline().map(|()| values)
    }

    /// Reads a decimal in `range` with a number of digits after the point in `decimals`, and no
    /// exponent.
    pub fn real(
        &mut self,
        name: &str,
        range: RangeInclusive<f64>,
        decimals: RangeInclusive<usize>,
    ) -> Result<f64, Fault> {
        let token = self.token(name)?;
        match number::plain_real(token) {
            Some((value, digits)) if range.contains(&value) && decimals.contains(&digits) => {
                Ok(value)
            }
            _ => {
                let low = range.start();
                let high = range.end();
                let min = decimals.start();
                let max = decimals.end();
                Err(self.not(
                    name,
                    &format!("a number from {low} to {high} with {min} to {max} decimals"),
                    token,
                ))
            }
        }
    }

    /// Reads a word of ASCII characters from `alphabet`, with a length in `length`.
    pub fn word(
        &mut self,
        name: &str,
        length: RangeInclusive<usize>,
        alphabet: &str,
    ) -> Result<&'a [u8], Fault> {
        let token = self.token(name)?;
        if let Some(stray) = token
            .iter()
            .position(|byte| !alphabet.as_bytes().contains(byte))
        {
            self.at = self.last_token + stray;
            return Err(self.expected(&format!("a character of {name} (one of `{alphabet}`)")));
        }
        if !length.contains(&token.len()) {
            return Err(self.not(
                name,
                &format!("{} to {} characters long", length.start(), length.end()),
                token,
            ));
        }
        Ok(token)
    }

    /// Reads one space.
    pub fn space(&mut self) -> Result<(), Fault> {
        self.byte(b' ', "a space")
    }

    /// Reads one LF.
    pub fn newline(&mut self) -> Result<(), Fault> {
        self.byte(b'\n', "the end of the line")
    }

    /// Whether everything has been read. A validator's input is checked for this before it is
    /// accepted.
    pub fn at_end(&self) -> bool {
        self.at == self.bytes.len()
    }

    /// A fault that points at the token read last, for rules that ranges cannot state.
    pub fn reject(&self, message: impl Into<String>) -> Fault {
        Fault::new(Blame::Input, message.into()).at(self.last_token)
    }

    pub(crate) fn end(&self) -> Result<(), Fault> {
        if self.at_end() {
            Ok(())
        } else {
            Err(self.expected("the end of the file"))
        }
    }

    fn token(&mut self, name: &str) -> Result<&'a [u8], Fault> {
        let rest = &self.bytes[self.at..];
        let length = rest
            .iter()
            .position(|byte| !byte.is_ascii_graphic())
            .unwrap_or(rest.len());
        if length == 0 {
            return Err(self.expected(name));
        }
        self.last_token = self.at;
        self.at += length;
        Ok(&rest[..length])
    }

    fn byte(&mut self, wanted: u8, what: &str) -> Result<(), Fault> {
        if self.bytes.get(self.at) != Some(&wanted) {
            return Err(self.expected(what));
        }
        self.at += 1;
        Ok(())
    }

    fn not(&self, name: &str, rule: &str, token: &[u8]) -> Fault {
        self.reject(format!("{name} must be {rule}, found {}", quote(token)))
    }

    fn expected(&self, what: &str) -> Fault {
        let found = match self.bytes[self.at..] {
            [] => "the end of the file".to_owned(),
            [0xEF, 0xBB, 0xBF, ..] => "a byte-order mark (0xEF 0xBB 0xBF)".to_owned(),
            [first @ 0xFF, second @ 0xFE, ..] | [first @ 0xFE, second @ 0xFF, ..] => {
                format!("a UTF-16 byte-order mark (0x{first:02X} 0x{second:02X})")
            }
            [b' ', ..] => "a space (0x20)".to_owned(),
            [b'\t', ..] => "a tab (0x09)".to_owned(),
            [b'\r', ..] => "a carriage return (0x0D)".to_owned(),
            [b'\n', ..] => "the end of the line (0x0A)".to_owned(),
            [byte, ..] if byte.is_ascii_graphic() => format!("`{}` (0x{byte:02X})", byte as char),
            [byte, ..] => format!("byte 0x{byte:02X}"),
        };
        Fault::new(Blame::Input, format!("expected {what}, found {found}")).at(self.at)
    }
}

/// Names the position of the byte at `offset`.
pub fn place(bytes: &[u8], offset: usize) -> String {
    let before = &bytes[..offset.min(bytes.len())];
    let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
    let column = before
        .iter()
        .rev()
        .take_while(|&&byte| byte != b'\n')
        .count()
        + 1;
    format!("line {line}, column {column}")
}
