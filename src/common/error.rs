//! The ways in which a command can fail to reach a verdict.

use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The call or the problem is wrong.
    #[error("{0}")]
    Usage(String),
    /// A jury program or hardcase itself failed: JE.
    #[error("{0}")]
    Judge(String),
    #[error("interrupted")]
    Interrupted,
    /// Whoever read standard output has gone, as `head` does.
    #[error("standard output was closed")]
    OutputClosed,
}

impl Error {
    /// Puts `subject` before the message.
    pub fn about(self, subject: impl Display) -> Error {
        match self {
            Error::Usage(message) => Error::Usage(format!("{subject}: {message}")),
            Error::Judge(message) => Error::Judge(format!("{subject}: {message}")),
            other => other,
        }
    }

    /// The error for a failed write to standard output.
    pub fn from_stdout(error: std::io::Error) -> Error {
        match error.kind() {
            std::io::ErrorKind::BrokenPipe => Error::OutputClosed,
            _ => Error::Judge(format!("cannot write to standard output: {error}")),
        }
    }
}

/// Says what was being done when a foreign error came up, and whose fault that is.
pub trait Blame<T> {
    fn or_usage<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T>;
    fn or_judge<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T>;
}

impl<T, E: Display> Blame<T> for Result<T, E> {
    fn or_usage<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|cause| Error::Usage(format!("{}: {cause}", doing())))
    }

    fn or_judge<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|cause| Error::Judge(format!("{}: {cause}", doing())))
    }
}

/// Makes an [`Error::Usage`] as `format!` makes a string.
macro_rules! usage {
    ($($message:tt)*) => { $crate::common::error::Error::Usage(format!($($message)*)) };
}

/// Makes an [`Error::Judge`] as `format!` makes a string.
macro_rules! judge_error {
    ($($message:tt)*) => { $crate::common::error::Error::Judge(format!($($message)*)) };
}

pub(crate) use {judge_error, usage};
