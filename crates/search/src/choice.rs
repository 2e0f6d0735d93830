//! One choice, the case that a sequence of them makes, and the request to replay one.

use hardcase_common::data::Data;
use hardcase_common::error::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    /// Its distance from the simplest value.
    pub rank: u64,
    /// The highest rank that it could have had.
    pub max: u64,
    /// The place in the program that asked for it. A kit generator does not tell, so there choices
    /// of one range count as one site.
    pub site: u32,
    pub kind: ChoiceKind,
}

/// The numbers are those of the steering protocol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChoiceKind {
    Bounded = 0,
    /// An engine's raw number, which the program cuts to a range that hardcase cannot see.
    Raw = 1,
    /// A fraction from 0 to 1.
    Real = 2,
    /// Whether a validator's input goes on.
    More = 3,
    /// One character of a word.
    Letter = 4,
    /// One from a range that hardcase has narrowed, such as the digits of a real number.
    Narrowed = 5,
}

/// An input, with the choices that made it where they were recorded.
#[derive(Clone, Default)]
pub struct Case {
    pub input: Data,
    pub choices: Vec<Choice>,
}

/// What a random input is made from.
#[derive(Clone, Copy)]
pub struct Seed {
    /// It fits 31 bits.
    pub value: u64,
    /// If not 0, the highest rank of a kit generator's choices, which makes a small input.
    pub cap: u64,
    /// The case's place in its run, from 0.
    pub index: u64,
}

/// Which case a source is to make.
#[derive(Clone, Copy)]
pub struct Replay<'a> {
    /// The first choices. A rank that is too high stands for the highest.
    pub ranks: &'a [u64],
    /// Further choices are random from this seed, or the simplest if it is 0.
    pub fill: u64,
    /// Each choice takes only this many of its simplest values.
    pub small: Option<u64>,
    pub max_choices: u64,
}

#[derive(Clone)]
pub enum Replayed {
    Made(Case),
    /// The program gave the case up after these choices.
    Discarded(Vec<Choice>),
    /// It asked for more than `max_choices`.
    Unfinished(Vec<Choice>),
}

impl Choice {
    /// Its highest rank under `--small`.
    pub fn max_within(&self, small: Option<u64>) -> u64 {
        small.map_or(self.max, |values| self.max.min(values - 1))
    }
}

pub fn ranks_of(choices: &[Choice]) -> Vec<u64> {
    choices.iter().map(|choice| choice.rank).collect()
}

impl From<u64> for Seed {
    fn from(value: u64) -> Seed {
        Seed {
            value,
            cap: 0,
            index: 0,
        }
    }
}

impl<'a> Replay<'a> {
    /// The most choices that one case may take, unless its size is known.
    pub const MAX_CHOICES: u64 = 1 << 22;

    pub fn of(ranks: &'a [u64]) -> Replay<'a> {
        Replay {
            ranks,
            fill: 0,
            small: None,
            max_choices: Replay::MAX_CHOICES,
        }
    }
}

impl Replayed {
    pub fn made(self) -> Option<Case> {
        match self {
            Replayed::Made(case) => Some(case),
            _ => None,
        }
    }

    pub fn choices(&self) -> &[Choice] {
        match self {
            Replayed::Made(case) => &case.choices,
            Replayed::Discarded(choices) | Replayed::Unfinished(choices) => choices,
        }
    }
}

/// Whatever turns choices into an input.
pub trait Replayer: Send {
    fn replay(&mut self, replay: Replay) -> Result<Replayed>;
}

/// The ranks of the case after this one, as an odometer counts, or `None` after the last.
pub fn next_ranks(choices: &[Choice], small: Option<u64>) -> Option<Vec<u64>> {
    let last = choices
        .iter()
        .rposition(|choice| choice.rank < choice.max_within(small))?;
    let mut ranks = ranks_of(&choices[..=last]);
    ranks[last] += 1;
    Some(ranks)
}
