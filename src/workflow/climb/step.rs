//! One input that the climber asks for, and how a source makes it.

use crate::common::error::{CatchFault, Result};
use crate::jury::{Replay, Seed, Sourced, Sources, Validator};
use crate::problem::Flags;
use crate::workflow::suite;

/// The most choices of one input.
const MAX_CHOICES: u64 = 3_000_000;

pub enum Step {
    Draw(Seed),
    /// Choices past `ranks` are random, from `fill`.
    Replay {
        source: usize,
        ranks: Vec<u64>,
        fill: u64,
    },
}

impl Step {
    /// `None` if it gives no valid input. A generator is at fault only for what it draws itself.
    pub fn take(
        self,
        sources: &mut Sources,
        validator: &mut Validator,
        flags: &Flags,
    ) -> Result<Option<Sourced>> {
        let is_validator = sources.is_validator;
        match self {
            Step::Draw(seed) => {
                let sourced = sources.record_or_draw(seed)?;
                if !is_validator {
                    let generator = sources.each[sourced.source].program();
                    suite::require_valid(validator, Some(generator), &sourced.case.input, flags)?;
                }
                Ok(Some(sourced))
            }
            Step::Replay {
                source,
                ranks,
                fill,
            } => {
                let replay = Replay {
                    fill,
                    max_choices: MAX_CHOICES,
                    ..Replay::of(&ranks)
                };
                let replayed = sources.each[source].replay(replay).catch_fault()?;
                match replayed.ok().and_then(|replayed| replayed.made()) {
                    Some(case) if is_validator || validator.accepts(&case.input, flags)? => {
                        Ok(Some(Sourced { source, case }))
                    }
                    _ => Ok(None),
                }
            }
        }
    }
}
