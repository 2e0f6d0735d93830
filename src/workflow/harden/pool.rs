//! The inputs that wrong programs are run on: the problem's tests, and then those that were made.

use crate::common::error::Result;
use crate::common::key::Key;
use crate::jury::{Seed, TestCase};
use crate::toolchain::Cache;
use crate::workflow::test::Test;
use std::collections::HashSet;
use std::time::Duration;

/// A valid input that every accepted solution passes.
#[derive(Clone)]
pub struct Probe<'a> {
    pub text: Text<'a>,
    pub size: u64,
    /// What each accepted solution took.
    pub times: Vec<Duration>,
    pub recipe: Option<Recipe>,
}

#[derive(Clone)]
pub enum Text<'a> {
    Test(&'a Test),
    Made(TestCase),
}

/// How a generator can make an input again.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub source: usize,
    pub seed: Seed,
    pub small: Option<u64>,
}

#[derive(Default)]
pub struct Pool<'a> {
    /// Everything else names a probe by its index here.
    pub probes: Vec<Probe<'a>>,
    /// How many of them are the problem's tests. Those come first.
    pub tests: usize,
    pub small: Vec<usize>,
    pub large: Vec<usize>,
    /// Every input that has been met, whether or not it became a probe.
    pub seen: HashSet<Key>,
}

impl Probe<'_> {
    pub fn load(&self, cache: &Cache) -> Result<TestCase> {
        match &self.text {
            Text::Test(test) => test.load(cache),
            Text::Made(case) => Ok(case.clone()),
        }
    }
}

impl<'a> Pool<'a> {
    pub fn add(&mut self, probe: Probe<'a>) -> usize {
        self.probes.push(probe);
        self.probes.len() - 1
    }
}
