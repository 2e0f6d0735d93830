//! A reader for validators, which skips nothing.

use crate::backward::site;
use crate::fault::{Blame, Fault, quote};
use crate::number;
use crate::steering::Steering;
use std::ops::RangeInclusive;

/// Reads a test input byte by byte: every space and line end must be asked for. A fault names the
/// offending byte.
pub struct Strict<'a> {
    bytes: &'a [u8],
    at: usize,
    last_token: usize,
    /// Set while hardcase runs the validator backward, or has it turn an input into choices.
    steering: Option<&'a Steering>,
}

impl<'a> Strict<'a> {
    /// A reader at the start of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Strict<'a> {
        Strict {
            bytes,
            at: 0,
            last_token: 0,
            steering: None,
        }
    }

    pub(crate) fn steered_by(steering: &'a Steering) -> Strict<'a> {
        Strict {
            steering: Some(steering),
            ..Strict::new(steering.input.as_deref().unwrap_or_default())
        }
    }

    /// Reads an integer in `range`, in plain spelling. `name` is what the statement calls it.
    #[track_caller]
    pub fn integer(&mut self, name: &str, range: RangeInclusive<i64>) -> Result<i64, Fault> {
        let Some(steering) = self.steering else {
            return self.read_integer(name, &range);
        };
        steering.label('i', name);
        let known = self.known(|input| input.read_integer(name, &range))?;
        steering
            .integer(&range, site(), known)
            .ok_or_else(|| self.no_choice(name))
    }

    fn read_integer(&mut self, name: &str, range: &RangeInclusive<i64>) -> Result<i64, Fault> {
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
    #[track_caller]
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
    #[track_caller]
    pub fn real(
        &mut self,
        name: &str,
        range: RangeInclusive<f64>,
        decimals: RangeInclusive<usize>,
    ) -> Result<f64, Fault> {
        let Some(steering) = self.steering else {
            return self
                .read_real(name, &range, &decimals)
                .map(|(value, _)| value);
        };
        steering.label('r', name);
        let known = self.known(|input| input.read_real(name, &range, &decimals))?;
        steering
            .real(&range, &decimals, site(), known)
            .ok_or_else(|| self.no_choice(name))
    }

    fn read_real(
        &mut self,
        name: &str,
        range: &RangeInclusive<f64>,
        decimals: &RangeInclusive<usize>,
    ) -> Result<(f64, usize), Fault> {
        let token = self.token(name)?;
        match number::plain_real(token) {
            Some((value, digits)) if range.contains(&value) && decimals.contains(&digits) => {
                Ok((value, digits))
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
    #[track_caller]
    pub fn word(
        &mut self,
        name: &str,
        length: RangeInclusive<usize>,
        alphabet: &str,
    ) -> Result<&'a [u8], Fault> {
        let Some(steering) = self.steering else {
            return self.read_word(name, &length, alphabet);
        };
        steering.label('w', name);
        let known = self.known(|input| input.read_word(name, &length, alphabet))?;
        steering
            .word(&length, alphabet, site(), known)
            .ok_or_else(|| self.no_choice(name))
    }

    fn read_word(
        &mut self,
        name: &str,
        length: &RangeInclusive<usize>,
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
    #[track_caller]
    pub fn at_end(&self) -> bool {
        let is_at_end = self.at == self.bytes.len();
        match self.steering {
            Some(steering) => {
                steering.is_at_end(site(), steering.input.is_some().then_some(is_at_end))
            }
            None => is_at_end,
        }
    }

    /// A fault that points at the token read last, for rules that ranges cannot state.
    pub fn reject(&self, message: impl Into<String>) -> Fault {
        Fault::new(Blame::Input, message.into()).at(self.last_token)
    }

    pub(crate) fn end(&self) -> Result<(), Fault> {
        let goes_on = |steering: &Steering| steering.tape().is_at_end == Some(false);
        if self.at < self.bytes.len() || self.steering.is_some_and(goes_on) {
            return Err(self.expected("the end of the file"));
        }
        Ok(())
    }

    /// What `read` finds, unless the validator runs backward and so has no input.
    fn known<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        let is_backward = self
            .steering
            .is_some_and(|steering| steering.input.is_none());
        (!is_backward).then(|| read(self)).transpose()
    }

    fn no_choice(&self, name: &str) -> Fault {
        self.reject(format!("there is no value that {name} could have"))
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
        let Some(steering) = self.steering else {
            return self.read_byte(wanted, what);
        };
        self.known(|input| input.read_byte(wanted, what))?;
        steering
            .tape()
            .print(&[wanted])
            .ok_or_else(|| self.expected(what))
    }

    fn read_byte(&mut self, wanted: u8, what: &str) -> Result<(), Fault> {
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
