//! The order of the passes: those that gain most for each run come first.

use super::deleting::{self, Grain};
use super::draft::{Draft, Item, size_of};
use super::search::Search;
use super::shrinker::{Shrinker, Step, forgiving};
use super::tape::Tape;
use super::text::Text;
use super::{exploring, lowering, reshaping, thinning};
use crate::{Case, Replayer};
use hardcase_common::data::Data;
use hardcase_common::error::Result;
use std::sync::Arc;

/// The passes whose cost grows faster than the input run only up to this many items.
const MAX_ITEMS_FOR_PAIRS: usize = 300;
const MAX_ITEMS_FOR_EXPLORING: usize = 100;

/// Shrinks `case`, which satisfies the predicate, through its choices.
pub fn by_choices<R: Replayer + Clone>(
    shrinker: &mut Shrinker,
    replayer: &R,
    case: Case,
) -> Step<()> {
    let mut replayer = replayer.clone();
    let case = thinning::by_halves(shrinker, &mut replayer, case)?;
    let items = case.choices.into_iter().map(Item::from).collect();
    let draft = Draft::new(case.input, items)?;
    run(&mut Search::new(
        shrinker,
        || Box::new(Tape::new(replayer.clone())),
        draft,
    ))
}

/// Shrinks the best input as text. The predicate must refuse what is not a valid input.
pub fn by_text(shrinker: &mut Shrinker) -> Step<()> {
    let mut reading = 0;
    while let Some(text) = Text::readings(&shrinker.best().to_vec()?).get(reading) {
        let draft = text.parse(shrinker.best().clone())?;
        run(&mut Search::new(shrinker, || Box::new(text.clone()), draft))?;
        reading += 1;
    }
    Ok(())
}

/// Keeps the smallest of `inputs` that satisfies the predicate.
pub fn by_fresh_inputs(
    shrinker: &mut Shrinker,
    inputs: impl Iterator<Item = Result<Data>>,
) -> Step<()> {
    let key = |input: &Data| -> Result<_> { Ok((size_of(input)?, input.len(), input.to_vec()?)) };
    let mut least = key(shrinker.best())?;
    for input in inputs {
        shrinker.check_time()?;
        let Some(input) = forgiving(input)? else {
            continue;
        };
        let rank = key(&input)?;
        if rank < least && shrinker.holds(&input)? {
            shrinker.offer(input, rank.0)?;
            least = rank;
        }
    }
    Ok(())
}

fn run(search: &mut Search) -> Step<()> {
    exploring::small_inputs(search, 8)?;
    loop {
        settle(search)?;
        let size = search.best.size;
        let settled = search.best.clone();
        if search.len() <= MAX_ITEMS_FOR_EXPLORING {
            explore(search)?;
        }
        if search.best.size == size {
            // Only a smaller size is worth another round of exploring.
            return if Arc::ptr_eq(&settled, &search.best) {
                Ok(())
            } else {
                settle(search)
            };
        }
    }
}

/// Repeats the local changes until none helps.
fn settle(search: &mut Search) -> Step<()> {
    for grain in [Grain(4), Grain(32)] {
        while search.len() > 8 * grain.0 && has_progress(search, |search| cut(search, grain))? {}
    }
    let round = |search: &mut Search| {
        while has_progress(search, |search| cut(search, Grain::FINEST))? {}
        let length = search.len();
        lower(search)?;
        if search.len() == length && length <= MAX_ITEMS_FOR_PAIRS {
            rearrange(search)?;
        }
        Ok(())
    };
    while has_progress(search, round)? {}
    Ok(())
}

fn cut(search: &mut Search, grain: Grain) -> Step<()> {
    lowering::reduce_raw_numbers(search)?;
    if has_progress(search, |search| deleting::counted_elements(search, grain))? {
        return Ok(());
    }
    lowering::raise_reversed_counts(search)?;
    deleting::free_elements(search, grain)?;
    lowering::zero_runs(search, grain)?;
    lowering::compress(search)
}

fn lower(search: &mut Search) -> Step<()> {
    if search.len() <= MAX_ITEMS_FOR_PAIRS {
        reshaping::promote_subtrees(search)?;
        deleting::merged_elements(search)?;
        lowering::push_values_back(search)?;
        lowering::lower_equals(search)?;
    }
    lowering::lower_each(search)
}

fn rearrange(search: &mut Search) -> Step<()> {
    reshaping::sort_values(search)?;
    reshaping::sort_elements(search)?;
    lowering::lower_kinds(search)?;
    lowering::trade_pairs(search)
}

/// Stops at the first pass that finds a smaller size.
fn explore(search: &mut Search) -> Step<()> {
    let passes: [fn(&mut Search) -> Step<()>; 5] = [
        |search| exploring::small_inputs(search, tries(search.len(), 4, 100)),
        deleting::element_pairs,
        |search| exploring::redraw_tails(search, tries(search.len(), 1, 50)),
        |search| exploring::wander(search, tries(search.len(), 4, 600)),
        exploring::simplest_inputs,
    ];
    let size = search.best.size;
    for pass in passes {
        if search.best.size == size {
            pass(search)?;
        }
    }
    Ok(())
}

/// How many tries a pass that explores is worth. A short input is seldom a local minimum only.
fn tries(items: usize, weight: u64, most: u64) -> u64 {
    let items = items as u64;
    (weight * items * items.saturating_sub(1) / 4).min(most)
}

fn has_progress(search: &mut Search, pass: impl FnOnce(&mut Search) -> Step<()>) -> Step<bool> {
    let before = search.draft.clone();
    pass(search)?;
    Ok(!Arc::ptr_eq(&before, &search.draft))
}
