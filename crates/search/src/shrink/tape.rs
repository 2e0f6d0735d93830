//! The choices of a generator or a validator as a medium. Whatever they are changed to, the program
//! makes a valid input of them, or none.

use super::draft::{Draft, Item};
use super::list::{self, List};
use super::medium::{Candidate, Medium};
use super::tape_lists;
use crate::{ChoiceKind, Replay, Replayed, Replayer};
use hardcase_common::error::Result;
use std::collections::HashMap;

/// How many choices of one site must prove to be no counts before the others are believed not to
/// be.
const PROBES_PER_SITE: u32 = 2;
/// The passes ask for the same lists again and again. Probes are kept up to this many choices in all.
const MAX_KEPT_CHOICES: usize = 100_000;

pub struct Tape<R> {
    replayer: R,
    /// For each site that has been probed, how often in vain; `None` once it has held a count.
    misses: HashMap<u32, Option<u32>>,
    probes: HashMap<Vec<u64>, Replayed>,
    kept_choices: usize,
}

impl<R: Replayer> Tape<R> {
    pub fn new(replayer: R) -> Tape<R> {
        Tape {
            replayer,
            misses: HashMap::new(),
            probes: HashMap::new(),
            kept_choices: 0,
        }
    }

    /// The choices that the program asks for when it is given `items`.
    fn probe(&mut self, items: &[Item]) -> Result<Replayed> {
        let ranks: Vec<u64> = items.iter().map(|item| item.rank).collect();
        if let Some(known) = self.probes.get(&ranks) {
            return Ok(known.clone());
        }
        let probed = self.replayer.replay(Replay {
            max_choices: items.len() as u64 + 1,
            ..Replay::of(&ranks)
        })?;
        self.kept_choices += ranks.len();
        if self.kept_choices > MAX_KEPT_CHOICES {
            (self.probes, self.kept_choices) = Default::default();
        } else {
            self.probes.insert(ranks, probed.clone());
        }
        Ok(probed)
    }

    /// Whether one less at `position` changes what the program asks for.
    fn is_count(&mut self, draft: &Draft, position: usize) -> Result<bool> {
        let probed = self.probe(&draft.changed(&[position], |rank| rank - 1))?;
        let asked = probed.choices();
        let mut pairs = asked.iter().zip(&draft.items).skip(position + 1);
        let is_cut_short = matches!(probed, Replayed::Discarded(_))
            && !tape_lists::has_read_all(&probed, draft.items.len());
        Ok((asked.len() != draft.items.len() && !is_cut_short)
            || pairs.any(|(new, old)| new.site != old.site || new.max < old.max))
    }
}

impl<R: Replayer> Medium for Tape<R> {
    fn make(&mut self, candidate: &Candidate, max_items: usize) -> Result<Option<Draft>> {
        let ranks: Vec<u64> = candidate.items.iter().map(|item| item.rank).collect();
        let replayed = self.replayer.replay(Replay {
            ranks: &ranks,
            fill: candidate.fill,
            small: candidate.small,
            max_choices: max_items as u64,
        })?;
        let Some(case) = replayed.made() else {
            return Ok(None);
        };
        let items = case.choices.into_iter().map(Item::from).collect();
        Draft::new(case.input, items).map(Some)
    }

    fn can_draw(&self) -> bool {
        true
    }

    fn counts(&mut self, draft: &Draft) -> Result<Vec<usize>> {
        let mut counts = Vec::new();
        for (position, item) in draft.items.iter().enumerate() {
            if item.rank == 0 || matches!(item.kind, ChoiceKind::Letter | ChoiceKind::More) {
                continue;
            }
            let is_count = match self.misses.get(&item.site).copied().unwrap_or(Some(0)) {
                None => true,
                Some(PROBES_PER_SITE..) => false,
                Some(misses) => {
                    let is_count = self.is_count(draft, position)?;
                    self.misses
                        .insert(item.site, (!is_count).then_some(misses + 1));
                    is_count
                }
            };
            if is_count {
                counts.push(position);
            }
        }
        Ok(counts)
    }

    fn lists(&mut self, draft: &Draft, count: usize) -> Result<Vec<List>> {
        tape_lists::governed_by(&draft.items, count, &mut |items| self.probe(items))
    }

    fn free_lists(&mut self, draft: &Draft) -> Vec<List> {
        let mut sites = draft.grouped(|item| item.site);
        sites.retain(|starts| starts.len() > 1);
        let between = |starts: &Vec<usize>| List::free(list::spans(starts, draft.items.len()));
        sites.iter().map(between).collect()
    }
}
