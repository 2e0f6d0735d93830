//! Exit codes. Users' scripts rely on them.

use crate::common::error::{Error, Result};
use crate::common::verdict::Verdict;

/// Over several results, the highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Accepted, valid, nothing found.
    Success = 0,
    /// Rejected, invalid, or a fault found.
    Rejected = 1,
    /// The call or the problem is wrong.
    Usage = 2,
    /// A jury program or hardcase itself failed.
    JudgeError = 3,
    /// No failure, but an exhaustive run or a merge did not cover all that was asked.
    Incomplete = 4,
    Interrupted = 130,
}

impl Exit {
    /// This exit, once its result has been printed. A reader that has gone does not change a verdict.
    pub fn after(self, printed: Result<()>) -> Result<Exit> {
        match printed {
            Ok(()) | Err(Error::OutputClosed) => Ok(self),
            Err(error) => Err(error),
        }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Exit {
        match verdict {
            Verdict::Ac => Exit::Success,
            Verdict::Je => Exit::JudgeError,
            _ => Exit::Rejected,
        }
    }
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Exit {
        match error {
            Error::OutputClosed => Exit::Success,
            Error::Usage(_) => Exit::Usage,
            Error::Judge(_) => Exit::JudgeError,
            Error::Interrupted => Exit::Interrupted,
        }
    }
}
