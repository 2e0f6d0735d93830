//! Finding rules by which inputs of some size pass with no repair: that these values must differ,
//! or that these pairs make a tree. They then serve at any size.

use super::run::{Runs, progress};
use crate::common::error::Result;
use crate::jury::rules::{ANY, Rules, Shape};
use crate::jury::steering::{Ending, Trace};
use serde::{Deserialize, Serialize};

/// The value of each count while rules are fitted. It is too large for luck to pass a condition.
const SIZES: [u64; 2] = [24, 7];
/// The steps of `Rising` and `Falling` while rules are fitted: more than any list has elements.
const STEPS: u64 = 50;
const MAX_CHOICES: u64 = 40_000;
const BUDGET: u64 = 3000;
/// How many of the sites that were read last are tried in other shapes.
const MAX_SUSPECTS: usize = 8;
/// How many cases come before the terminator of an input that has one.
pub const CASES: u64 = 3;

/// The shapes in which values break solutions. The first few are drawn at the largest size first.
pub const THEMES: [Shape; 12] = [
    Shape::Uniform(0),
    Shape::Highest(0),
    Shape::Rising(STEPS),
    Shape::Few(0),
    Shape::Falling(STEPS),
    Shape::Lowest(0),
    Shape::Few(2),
    Shape::Ends(0),
    Shape::Distinct,
    Shape::Small(3),
    Shape::Highest(3),
    Shape::Small(12),
];
/// The shapes that meet a condition on one site, the most varied first.
const CURES: [Shape; 13] = [
    Shape::Distinct,
    Shape::Above(ANY),
    Shape::Below(ANY),
    Shape::Rising(STEPS),
    Shape::Falling(STEPS),
    Shape::Small(9),
    Shape::Above(3),
    Shape::Small(1),
    Shape::Rising(0),
    Shape::Next,
    Shape::Earlier(ANY),
    Shape::Lowest(0),
    Shape::Highest(0),
];
/// Those that meet a condition on two sites in a row: an interval, a tree, or a simple graph.
const PAIR_CURES: [[Shape; 2]; 4] = [
    [Shape::Uniform(1), Shape::Above(ANY)],
    [Shape::Rising(0), Shape::Next],
    [Shape::Next, Shape::Rising(0)],
    [Shape::Distinct, Shape::Distinct],
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Site {
    pub id: u32,
    /// The highest rank that it was seen to have.
    pub max: u64,
    pub is_count: bool,
    /// Whether it says that the input goes on.
    pub is_more: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Fit {
    /// They pass at `size`.
    pub rules: Rules,
    pub size: u64,
    /// For each site that is no count, the shapes that passed in place of its own.
    pub shapes: Vec<(u32, Vec<Shape>)>,
}

impl Site {
    /// Whether the size of an input depends on it.
    pub fn is_size(&self) -> bool {
        self.is_count || self.is_more
    }
}

pub fn fit(runs: &mut Runs, sites: &[Site]) -> Result<Option<Fit>> {
    runs.max_choices = runs.max_choices.max(MAX_CHOICES);
    for size in SIZES {
        let end = runs.spent + BUDGET;
        for rules in layouts(sites, size) {
            if let Some(rules) = cured(runs, sites, rules, end)? {
                let shapes = shapes_that_pass(runs, sites, &rules)?;
                return Ok(Some(Fit {
                    rules,
                    size,
                    shapes,
                }));
            }
        }
    }
    Ok(None)
}

/// Rules with random values, and counts of about `size` in several proportions.
fn layouts(sites: &[Site], size: u64) -> Vec<Rules> {
    let mut even = Rules::all(Shape::Uniform(0));
    for site in sites.iter().filter(|site| site.is_size()) {
        let rule = even.at(site.id);
        rule.shape = Shape::Value(size);
        rule.is_count = site.is_count;
        rule.stop_after = if site.is_more { size } else { 0 };
    }
    let counts = sites.iter().filter(|site| site.is_count).take(4);
    let uneven = [size - 1, 2 * size, size / 4, 1]
        .into_iter()
        .flat_map(|value| {
            let with_value = |site: &Site| even.with(site.id, Shape::Value(value));
            counts.clone().map(with_value).collect::<Vec<_>>()
        });
    [even.clone()].into_iter().chain(uneven).collect()
}

/// Changes shapes, always by the change that gets furthest, until an input passes.
fn cured(runs: &mut Runs, sites: &[Site], mut rules: Rules, end: u64) -> Result<Option<Rules>> {
    if runs.spent >= end {
        return Ok(None);
    }
    let mut trace = twice(runs, &rules)?;
    while !trace.is_made() {
        let mut best = None;
        for candidate in cures(sites, &rules, &trace) {
            if trace.is_made() || runs.spent >= end {
                break;
            }
            let next = twice(runs, &candidate)?;
            if progress(&next) > progress(&trace) {
                trace = next;
                best = Some(candidate);
            }
        }
        let Some(best) = best else {
            return Ok(None);
        };
        rules = best;
    }
    Ok(Some(rules))
}

/// A run that passes is made again with other random values, to rule out luck.
fn twice(runs: &mut Runs, rules: &Rules) -> Result<Trace> {
    let trace = runs.run(rules, &[], 1)?;
    if trace.is_made() {
        runs.run(rules, &[], 2)
    } else {
        Ok(trace)
    }
}

fn cures(sites: &[Site], rules: &Rules, trace: &Trace) -> Vec<Rules> {
    let mut suspects: Vec<usize> = Vec::new();
    for choice in trace.choices.iter().rev() {
        let index = sites.iter().position(|site| site.id == choice.site);
        suspects.extend(index.filter(|index| !suspects.contains(index)));
    }
    suspects.truncate(MAX_SUSPECTS);
    let mut cures = Vec::new();
    for &first in suspects
        .iter()
        .filter(|_| trace.ending == Ending::Unfinished)
    {
        // The input ends at a line of zeros.
        let mut ended = rules.clone();
        for site in sites.iter().skip(first).take(4) {
            ended.at(site.id).stop_after = CASES;
            cures.push(ended.clone());
        }
    }
    suspects.retain(|&index| !sites[index].is_size());
    for &index in &suspects {
        let site = &sites[index];
        let shapes: &[Shape] = if site.max == 0 {
            &[Shape::Word]
        } else {
            &CURES
        };
        cures.extend(shapes.iter().map(|&shape| rules.with(site.id, shape)));
    }
    for &index in &suspects {
        if let Some(next) = sites.get(index + 1).filter(|next| !next.is_size()) {
            let with_pair =
                |[one, other]: [Shape; 2]| rules.with(sites[index].id, one).with(next.id, other);
            cures.extend(PAIR_CURES.map(with_pair));
        }
    }
    let all_in = |shape| {
        suspects
            .iter()
            .fold(rules.clone(), |rules, &at| rules.with(sites[at].id, shape))
    };
    cures.extend(
        [
            Shape::Small(9),
            Shape::Distinct,
            Shape::Few(0),
            Shape::Small(0),
        ]
        .map(all_in),
    );
    cures
}

fn shapes_that_pass(
    runs: &mut Runs,
    sites: &[Site],
    rules: &Rules,
) -> Result<Vec<(u32, Vec<Shape>)>> {
    let values: Vec<&Site> = sites
        .iter()
        .filter(|site| !site.is_size() && site.max > 0)
        .collect();
    let own = |site: &Site| {
        rules
            .of_site
            .get(&site.id)
            .map_or(rules.default, |rule| rule.shape)
    };
    let mut shapes: Vec<(u32, Vec<Shape>)> = values
        .iter()
        .map(|site| (site.id, vec![own(site)]))
        .collect();
    let end = runs.spent + BUDGET;
    // Trees, from random ones to nearly paths.
    for shape in THEMES
        .into_iter()
        .chain([Shape::Earlier(ANY), Shape::Earlier(2)])
    {
        let is_theme = THEMES.contains(&shape);
        let all = values
            .iter()
            .fold(rules.clone(), |all, site| all.with(site.id, shape));
        let do_all_pass = is_theme && runs.run(&all, &[], 3)?.is_made();
        for (site, (_, passing)) in values.iter().zip(&mut shapes) {
            let is_tried = runs.spent < end
                && (is_theme || matches!(own(site), Shape::Earlier(_) | Shape::Rising(0)));
            if shape != own(site)
                && (do_all_pass
                    || (is_tried && twice(runs, &rules.with(site.id, shape))?.is_made()))
            {
                passing.push(shape);
            }
        }
    }
    Ok(shapes)
}

impl Fit {
    /// Its rules with `shape` at each site where that passes.
    pub fn themed(&self, shape: Shape) -> Rules {
        let mut rules = self.rules.clone();
        // For the parents in a tree, that is what random means.
        let tree = (shape == Shape::Uniform(0)).then_some(Shape::Earlier(ANY));
        for (site, shapes) in &self.shapes {
            if let Some(shape) = [shape]
                .into_iter()
                .chain(tree)
                .find(|shape| shapes.contains(shape))
            {
                rules.at(*site).shape = shape;
            }
        }
        rules
    }

    /// Its rules with distinct values for random ones, which at a large size would repeat.
    pub fn cautious(&self) -> Rules {
        let is_random =
            |shapes: &[Shape]| shapes[0] == Shape::Uniform(0) && shapes.contains(&Shape::Distinct);
        let open = self.shapes.iter().filter(|(_, shapes)| is_random(shapes));
        open.fold(self.rules.clone(), |rules, (site, _)| {
            rules.with(*site, Shape::Distinct)
        })
    }

    /// The value of each site that decides the size, in the proportions that passed.
    pub fn sizes_at(&self, sites: &[Site], size: u64) -> Vec<u64> {
        let scaled = |site: &Site| match self.rules.of_site.get(&site.id).map(|rule| rule.shape) {
            Some(Shape::Value(1)) => 1,
            Some(Shape::Value(value)) if value + 1 == self.size => size - 1,
            Some(Shape::Value(value)) => (value.saturating_mul(size) / self.size).max(1),
            _ => size,
        };
        sites
            .iter()
            .filter(|site| site.is_size())
            .map(scaled)
            .collect()
    }
}

/// `rules`, with these values at the sites that decide the size.
pub fn sized(mut rules: Rules, sites: &[Site], sizes: &[u64]) -> Rules {
    let mut longest = 1;
    for (site, &size) in sites.iter().filter(|site| site.is_size()).zip(sizes) {
        let rule = rules.at(site.id);
        rule.shape = Shape::Value(size);
        if site.is_more {
            rule.stop_after = size;
        }
        longest = longest.max(if site.is_more {
            size
        } else {
            size.min(site.max.saturating_add(1).max(STEPS))
        });
    }
    for rule in rules.of_site.values_mut() {
        if let Shape::Rising(steps @ STEPS) | Shape::Falling(steps @ STEPS) = &mut rule.shape {
            *steps = longest + 1;
        }
    }
    rules
}
