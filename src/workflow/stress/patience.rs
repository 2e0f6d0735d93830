//! How long the reference is waited for, on inputs that no generator of the user's has sized for
//! it.
//!
//! A brute force cannot answer the largest inputs of a validator. Those still show crashes and
//! broken limits.

use crate::common::data::Data;
use crate::common::error::{CatchFault, Result};
use crate::common::parallel::lock;
use crate::jury::Solver;
use std::sync::Mutex;
use std::time::Duration;

/// From this size on, an input may be more than the reference was written for.
const LARGE_BYTES: u64 = 1000;
const MIN_TIME: Duration = Duration::from_millis(250);

pub struct Patience(Mutex<Limits>);

#[derive(Clone, Copy)]
struct Limits {
    time: Duration,
    /// It is not asked about inputs of this size again.
    too_large: u64,
}

impl Patience {
    pub fn new(time: Duration) -> Patience {
        Patience(Mutex::new(Limits {
            time,
            too_large: u64::MAX,
        }))
    }

    /// `None` if the reference is too slow, or fails on a large input.
    pub fn answer(&self, reference: &mut Solver, input: &Data) -> Result<Option<Data>> {
        let Limits { time, too_large } = *lock(&self.0);
        if input.len() >= too_large {
            return Ok(None);
        }
        let is_large = input.len() >= LARGE_BYTES;
        let answer = match reference.answer_within(input, time).catch_fault()? {
            Ok(answer) => answer,
            Err(fault) if is_large => {
                tracing::debug!("on an input of {} bytes, {}", input.len(), fault.0);
                None
            }
            Err(fault) => return Err(fault.into()),
        };
        let mut limits = lock(&self.0);
        match answer {
            None if is_large => limits.too_large = limits.too_large.min(input.len()),
            // Then it is a value that makes it slow, and that cannot be seen beforehand.
            None => limits.time = (time / 2).max(MIN_TIME.min(time)),
            Some(_) => {}
        }
        Ok(answer)
    }
}
