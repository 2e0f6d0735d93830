//! An input as a sequence of bounded choices.
//!
//! Answer them at random and you generate; like an odometer and you enumerate; lower or drop them
//! and you shrink, to an input that is still valid.

use crate::common::data::Data;
use crate::common::error::Result;

/// An input, with the choices that made it where they were recorded.
#[derive(Clone, Default)]
pub struct Case {
    pub input: Data,
    /// Each choice, as its distance from the simplest value.
    pub ranks: Vec<u64>,
    /// The product of the choices' ranges, as a power of ten.
    pub breadth: f64,
}

/// What a random input is made from.
#[derive(Clone, Copy)]
pub struct Seed {
    /// It fits 31 bits.
    pub value: u64,
    /// If not 0, the highest rank of any choice, which makes a small input.
    pub cap: u64,
}

impl From<u64> for Seed {
    fn from(value: u64) -> Seed {
        Seed { value, cap: 0 }
    }
}

/// Begins at the case of `ranks`, passes over `skip` inputs, and then gives every `stride`th.
pub struct WalkStart {
    pub ranks: Vec<u64>,
    pub skip: u64,
    pub stride: u64,
}

impl Default for WalkStart {
    fn default() -> WalkStart {
        WalkStart {
            ranks: Vec::new(),
            skip: 0,
            stride: 1,
        }
    }
}

/// It ends after its first error.
pub type Cases = Box<dyn Iterator<Item = Result<Case>> + Send>;

pub trait ChoiceSource {
    /// Whether its choices can be seen and steered. If not, it can only draw.
    fn has_choices(&self) -> Result<bool>;

    /// The random input of `seed`.
    fn draw(&mut self, seed: Seed) -> Result<Data>;

    /// The same input, with its choices. That takes longer.
    fn record(&mut self, seed: Seed) -> Result<Case>;

    /// The case of these ranks, or `None` if it is discarded or takes more than `max_choices`.
    /// Choices past the end of `ranks` are random from the seed `fill`, or the simplest if it is 0.
    fn replay(&mut self, ranks: &[u64], fill: u64, max_choices: u64) -> Result<Option<Case>>;

    /// Its inputs in odometer order, simplest first.
    fn walk(&self, start: WalkStart) -> Result<Cases>;
}
