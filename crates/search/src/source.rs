//! Where inputs come from: a kit generator, an ordinary generator, or a validator run backward.

use super::choice::{Case, Replay, Replayed, Replayer, Seed};
use super::reading::Reading;
use hardcase_common::data::Data;
use hardcase_common::error::Result;
use hardcase_common::key::Key;
use std::time::{Duration, Instant};

/// Begins at the case of `ranks`, passes over `skip` inputs, and then gives every `stride`th.
#[derive(Clone)]
pub struct WalkStart {
    pub ranks: Vec<u64>,
    pub skip: u64,
    pub stride: u64,
    /// Each choice takes only this many of its simplest values.
    pub small: Option<u64>,
}

impl Default for WalkStart {
    fn default() -> WalkStart {
        WalkStart {
            ranks: Vec::new(),
            skip: 0,
            stride: 1,
            small: None,
        }
    }
}

/// The steps of a walk. One that gave no input is `None`, so that a long run of those can be
/// stopped. It ends after its first error.
pub type Cases = Box<dyn Iterator<Item = Result<Option<Case>>> + Send>;

pub trait ChoiceSource: Replayer + Sync {
    /// What messages call it.
    fn name(&self) -> String;

    /// It changes whenever its inputs could.
    fn key(&self) -> Result<Key>;

    /// Whether it is itself the judge of what is valid, so that its inputs need no validation.
    fn defines_validity(&self) -> bool {
        false
    }

    /// The choices that make `input`, if it can tell them from the text.
    fn parse(&mut self, _input: &Data) -> Result<Option<Case>> {
        Ok(None)
    }

    /// The values of `input` with their names and bounds, if it can tell them from the text.
    fn read(&mut self, _input: &Data) -> Result<Option<Reading>> {
        Ok(None)
    }

    /// The same source, with processes of its own.
    fn another(&self) -> Box<dyn ChoiceSource>;

    /// Another one, for a caller that validates each input that it uses. It may skip that itself.
    fn unvalidated(&self) -> Box<dyn ChoiceSource> {
        self.another()
    }

    /// Why its choices cannot be seen and steered, if they cannot. It can then only draw.
    fn obstacle(&mut self) -> Result<Option<String>>;

    /// The random input of `seed`. Its choices may be left out, since they take longer.
    fn draw(&mut self, seed: Seed, small: Option<u64>) -> Result<Case>;

    /// The same input with its choices, if the program gives one seed one input.
    fn record(&mut self, seed: Seed, small: Option<u64>) -> Result<Case>;

    /// Whether its choices take another run of a compiler.
    fn compiles_to_record(&self) -> bool {
        false
    }

    /// Whether the case at this place in a run is as large as it can make one.
    fn is_largest(&self, _index: u64) -> bool {
        false
    }

    /// Whether nothing but the choices of `case` has had a part in its text.
    fn is_decided_by(&mut self, _case: &Case) -> Result<bool> {
        Ok(true)
    }

    /// Whether its author has said which of two inputs is the simpler.
    fn orders_its_inputs(&self) -> bool {
        false
    }

    /// Whether a walk may lack inputs, as when it has passed over draws that seemed thrown away.
    fn has_passed_over(&self) -> bool {
        false
    }

    /// Its inputs in odometer order, simplest first.
    fn walk(&self, start: WalkStart) -> Result<Cases>;

    /// Counts inputs for about this long. The count is `Ok` if that was all of them.
    fn count_for(&self, timeout: Duration, small: Option<u64>) -> Result<Result<u64, u64>> {
        count_steps(
            self.walk(WalkStart {
                small,
                ..WalkStart::default()
            })?,
            timeout,
        )
    }
}

pub fn count_steps(steps: Cases, timeout: Duration) -> Result<Result<u64, u64>> {
    let mut count = 0;
    // The first step also starts the program, so it is not timed.
    let mut started = None;
    for step in steps {
        count += u64::from(step?.is_some());
        if started.get_or_insert_with(Instant::now).elapsed() >= timeout {
            return Ok(Err(count));
        }
    }
    Ok(Ok(count))
}

/// Of `steps`, passes over `skip` inputs and then leaves every `stride`th. The others become empty
/// steps.
pub fn strided<T>(
    steps: impl Iterator<Item = Result<Option<T>>>,
    mut skip: u64,
    stride: u64,
) -> impl Iterator<Item = Result<Option<T>>> {
    let mut is_taken = move || {
        let is_taken = skip == 0;
        skip = skip.checked_sub(1).unwrap_or(stride - 1);
        is_taken
    };
    steps.map(move |step| Ok(step?.filter(|_| is_taken())))
}

impl Clone for Box<dyn ChoiceSource> {
    fn clone(&self) -> Self {
        self.another()
    }
}

impl Replayer for Box<dyn ChoiceSource> {
    fn replay(&mut self, replay: Replay) -> Result<Replayed> {
        (**self).replay(replay)
    }
}
