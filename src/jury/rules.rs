//! How the values at each site of a validator are drawn. The program itself evaluates the rules, so
//! that an input of any size takes one run.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// As a parameter: no limit.
pub const ANY: u64 = u64::MAX;

/// The value at index `i` of a list, within its bounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// One of the simplest, up to this rank.
    Small(u64),
    /// Any but this many of the highest.
    Uniform(u64),
    /// Within this distance of a bound: the lower, the upper, or either.
    Lowest(u64),
    Highest(u64),
    Ends(u64),
    /// One of a few that all sites share: this many, plus one.
    Few(u64),
    /// Through the range in this many steps. With 0, by steps of one, starting over at its end.
    Rising(u64),
    Falling(u64),
    /// Each value once, in a random order.
    Distinct,
    /// Value `i + 1`, so that beside `Rising(0)` it makes a path, and in later rounds chords.
    Next,
    /// One up to this far before value `i`, so that beside `Next` it makes a tree.
    Earlier(u64),
    Value(u64),
    /// Beyond the value that was read just before, by at most this much more than one.
    Above(u64),
    Below(u64),
    /// For a word: one of the likely words.
    Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub shape: Shape,
    /// If not 0, every value after this many is the simplest, as a list's terminator is.
    pub stop_after: u64,
    /// Whether reading it begins the lists of the later sites anew.
    pub is_count: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub default: Shape,
    pub of_site: BTreeMap<u32, Rule>,
}

impl From<Shape> for Rule {
    fn from(shape: Shape) -> Rule {
        Rule {
            shape,
            stop_after: 0,
            is_count: false,
        }
    }
}

impl Rules {
    pub fn all(default: Shape) -> Rules {
        Rules {
            default,
            of_site: BTreeMap::new(),
        }
    }

    pub fn at(&mut self, site: u32) -> &mut Rule {
        self.of_site.entry(site).or_insert(self.default.into())
    }

    pub fn with(&self, site: u32, shape: Shape) -> Rules {
        let mut rules = self.clone();
        rules.at(site).shape = shape;
        rules
    }

    pub fn encoded(&self) -> Vec<u64> {
        let own = self.of_site.iter().map(|(&site, &rule)| (site, rule));
        let numbers = |(site, rule): (u32, Rule)| {
            let [shape, parameter] = match rule.shape {
                Shape::Small(rank) => [0, rank],
                Shape::Uniform(margin) => [1, margin],
                Shape::Lowest(distance) => [2, distance],
                Shape::Highest(distance) => [3, distance],
                Shape::Few(others) => [4, others],
                Shape::Rising(steps) => [5, steps],
                Shape::Falling(steps) => [6, steps],
                Shape::Distinct => [7, 0],
                // Chords stay apart for half as many rounds.
                Shape::Next => [8, 64],
                Shape::Earlier(distance) => [9, distance],
                Shape::Value(value) => [10, value],
                Shape::Above(distance) => [11, distance],
                Shape::Below(distance) => [12, distance],
                Shape::Word => [13, 0],
                Shape::Ends(distance) => [14, distance],
            };
            [
                site.into(),
                shape,
                parameter,
                rule.stop_after,
                rule.is_count.into(),
            ]
        };
        [(0, self.default.into())]
            .into_iter()
            .chain(own)
            .flat_map(numbers)
            .collect()
    }
}
