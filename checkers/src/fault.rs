//! Why a case was rejected, and whose fault that is.

use std::fmt::{self, Write};
use std::io;

/// Whose fault a [`Fault`] is. The numbers are those of the resident protocol, where 0 means
/// success.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The contestant's output is wrong.
    Output = 1,
    /// The jury's answer or program is wrong.
    Jury = 2,
    /// The test input is invalid.
    Input = 3,
}

/// A rejection, with a message for people.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

/// Boxed, so that a `Result` on a checker's hot path stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    blame: Blame,
    message: String,
    offset: Option<usize>,
}

/// The contestant's output is wrong: WA.
pub fn wrong(message: impl Into<String>) -> Fault {
    Fault::new(Blame::Output, message.into())
}

/// The jury's own data or program is wrong: JE, which is never charged to the contestant.
pub fn jury_fault(message: impl Into<String>) -> Fault {
    Fault::new(Blame::Jury, message.into())
}

impl Fault {
    #[cold]
    pub(crate) fn new(blame: Blame, message: String) -> Fault {
        Fault(Box::new(Details {
            blame,
            message,
            offset: None,
        }))
    }

    pub(crate) fn at(mut self, offset: usize) -> Fault {
        self.0.offset = Some(offset);
        self
    }

    pub(crate) fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    #[doc(hidden)]
    pub fn blame(&self) -> Blame {
        self.0.blame
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Fault {}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        jury_fault(error.to_string())
    }
}

/// Renders untrusted bytes for a message: in backticks, cut after 40 bytes, with anything
/// unprintable escaped.
pub fn quote(bytes: &[u8]) -> String {
    const SHOWN: usize = 40;
    let mut shown = &bytes[..bytes.len().min(SHOWN)];
    match std::str::from_utf8(shown) {
        // The cut fell inside a character.
        Err(error) if bytes.len() > SHOWN && error.error_len().is_none() => {
            shown = &shown[..error.valid_up_to()]
        }
        _ => {}
    }
    let mut text = String::from("`");
    match std::str::from_utf8(shown) {
        Ok(valid) => {
            for c in valid.chars() {
                match c {
                    '"' | '\'' | '\\' => text.push(c),
                    _ => text.extend(c.escape_debug()),
                }
            }
        }
        Err(_) => {
            let _ = write!(text, "{}", shown.escape_ascii());
        }
    }
    text + if bytes.len() > SHOWN { "...`" } else { "`" }
}
