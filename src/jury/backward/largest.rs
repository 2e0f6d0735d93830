//! Learning how large the counts can be together, where a sum or a product of them is bounded.

use super::fit::{Fit, Site, sized};
use super::run::{Runs, RunsBackward};
use crate::common::error::Result;
use crate::jury::rules::Shape;

/// The most values and letters that an input is given.
pub const MAX_CHOICES: u64 = 2_200_000;
/// Above any count that fits that.
const UNBOUNDED: u64 = 1 << 40;
/// How many counts take their turn at being the first to grow.
const MAX_LEADERS: usize = 3;

/// How many different answers [`largest`] has.
pub fn layout_count(sites: &[Site]) -> usize {
    match sites.iter().filter(|site| site.is_size()).count() {
        0 | 1 => 1,
        sizes => 1 + sizes.min(MAX_LEADERS),
    }
}

/// The value of each site that decides the size. In layout 0 they grow together, and in each other
/// layout one of them grows first: the last, then the one before it.
pub fn largest(
    validator: &mut dyn RunsBackward,
    sites: &[Site],
    fit: &Fit,
    layout: usize,
) -> Result<Vec<u64>> {
    let mut runs = Runs::new(validator, MAX_CHOICES);
    runs.lists_choices = false;
    let mut variants = vec![fit.cautious()];
    // A sum of the values may be bounded too.
    if fit.shapes.iter().any(|(_, shapes)| {
        shapes.contains(&Shape::Lowest(0)) && !shapes.contains(&Shape::Highest(0))
    }) {
        variants.push(fit.themed(Shape::Lowest(0)));
    }
    let mut passes = |sizes: &[u64]| -> Result<bool> {
        for rules in &variants {
            if runs
                .run(&sized(rules.clone(), sites, sizes), &[], 1)?
                .is_made()
            {
                return Ok(true);
            }
        }
        Ok(false)
    };
    let mut sizes = fit.sizes_at(sites, fit.size);
    let count = sizes.len();
    if layout == 0 {
        let all = vec![UNBOUNDED; count];
        if passes(&all)? {
            return Ok(all);
        }
        grow(&mut sizes, &mut passes, |_, value| {
            fit.sizes_at(sites, value)
        })?;
        return Ok(sizes);
    }
    let leader = count - layout;
    for other in (0..count).filter(|&other| other != leader) {
        let least = with(&sizes, other, 1);
        if passes(&least)? {
            sizes = least;
        }
    }
    let others = (0..count)
        .rev()
        .filter(|&other| other != leader)
        .take(MAX_LEADERS);
    for site in [leader].into_iter().chain(others) {
        let most = with(&sizes, site, UNBOUNDED);
        if passes(&most)? {
            sizes = most;
        } else {
            grow(&mut sizes, &mut passes, |sizes, value| {
                with(sizes, site, value)
            })?;
        }
    }
    Ok(sizes)
}

fn with(sizes: &[u64], index: usize, value: u64) -> Vec<u64> {
    let mut sizes = sizes.to_vec();
    sizes[index] = value;
    sizes
}

/// Climbs through the round numbers, as bounds are, until one does not pass.
fn grow(
    sizes: &mut Vec<u64>,
    passes: &mut dyn FnMut(&[u64]) -> Result<bool>,
    at: impl Fn(&[u64], u64) -> Vec<u64>,
) -> Result<()> {
    let round = (0..7).flat_map(|power| [2, 3, 5, 10].map(|digits| digits * 10u64.pow(power)));
    for value in round {
        let larger = at(sizes, value);
        if larger > *sizes {
            if !passes(&larger)? {
                break;
            }
            *sizes = larger;
        }
    }
    Ok(())
}

/// Whether each count is at the most that its own bounds allow.
pub fn is_unbounded(sizes: &[u64]) -> bool {
    sizes.iter().all(|&size| size == UNBOUNDED)
}
