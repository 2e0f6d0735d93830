//! Shrinking a kit generator's case through its choices. Whatever they are changed to, the
//! generator makes a valid input of them. Fewer choices are simpler, and among as many, lower ones.

use super::shrinker::{Shrinker, Step, forgiving, halves, lower};
use crate::jury::{Case, ChoiceSource, WalkStart};
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Instant;

/// How many of the very simplest inputs are tried.
const SIMPLEST: usize = 1000;
/// How many choices are tried as the count of something.
const COUNTS: usize = 200;
const FRESH_TAILS: u64 = 30;

struct Search<'a, 'b> {
    shrinker: &'a mut Shrinker<'b>,
    source: &'a mut dyn ChoiceSource,
    ranks: Vec<u64>,
}

pub fn shrink(shrinker: &mut Shrinker, source: &mut dyn ChoiceSource, ranks: Vec<u64>) -> Step<()> {
    let mut search = Search {
        shrinker,
        source,
        ranks,
    };
    search.settle()?;
    search.try_simplest()?;
    loop {
        let before = search.ranks.clone();
        search.redraw_tails()?;
        search.settle()?;
        if search.ranks == before {
            return Ok(());
        }
    }
}

impl Search<'_, '_> {
    /// Repeats the local changes until none helps.
    fn settle(&mut self) -> Step<()> {
        loop {
            let before = self.ranks.clone();
            self.cut_counted()?;
            self.cut_and_zero_spans()?;
            self.lower_each()?;
            self.lower_equals()?;
            self.trade_neighbours()?;
            if self.ranks == before {
                return Ok(());
            }
        }
    }

    fn replay(&mut self, ranks: &[u64], fill: u64) -> Step<Option<Case>> {
        self.shrinker.check_time()?;
        Ok(forgiving(self.source.replay(ranks, fill, self.ranks.len() as u64))?.flatten())
    }

    fn adopts_case(&mut self, case: Case) -> Step<bool> {
        let adopted = (case.ranks.len(), &case.ranks) < (self.ranks.len(), &self.ranks)
            && self.shrinker.adopts(&case.input)?;
        if adopted {
            self.ranks = case.ranks;
        }
        Ok(adopted)
    }

    fn adopts(&mut self, change: impl FnOnce(&mut Vec<u64>)) -> Step<bool> {
        let mut ranks = self.ranks.clone();
        change(&mut ranks);
        match if ranks == self.ranks {
            None
        } else {
            self.replay(&ranks, 0)?
        } {
            Some(case) => self.adopts_case(case),
            None => Ok(false),
        }
    }

    fn set(&mut self, indices: &[usize], rank: u64) -> Step<bool> {
        self.adopts(|ranks| {
            for &index in indices {
                ranks
                    .get_mut(index)
                    .into_iter()
                    .for_each(|slot| *slot = rank);
            }
        })
    }

    /// Lowers each count together with the elements that it governs.
    fn cut_counted(&mut self) -> Step<()> {
        for index in 0..COUNTS {
            let Some(&count) = self.ranks.get(index).filter(|&&count| count > 0) else {
                continue;
            };
            // A choice is a count if one less of it makes the generator ask for less. No solution
            // is run to learn that.
            let mut fewer = self.ranks.clone();
            fewer[index] -= 1;
            let width = self
                .replay(&fewer, 0)?
                .map_or(0, |case| fewer.len() - case.ranks.len());
            if width == 0 {
                continue;
            }
            for cut in halves((count as usize).min(self.ranks.len())) {
                self.cut_elements(index, cut, width)?;
            }
        }
        Ok(())
    }

    /// Removes `cut` elements of `width` choices each, wherever they stand after their count at
    /// `index`.
    fn cut_elements(&mut self, index: usize, cut: usize, width: usize) -> Step<()> {
        let mut start = index + 1;
        while start + cut * width <= self.ranks.len() && self.ranks[index] >= cut as u64 {
            let mut adopted = self.adopts(|ranks| {
                ranks[index] -= cut as u64;
                ranks.drain(start..start + cut * width);
            })?;
            // Where they are the gaps of a subset or a graph, the next gap takes them in, so that
            // the rest stay put.
            if !adopted && width == 1 && start + cut < self.ranks.len() {
                adopted = self.adopts(|ranks| {
                    ranks[index] -= cut as u64;
                    let gaps = ranks
                        .drain(start..start + cut)
                        .fold(cut as u64, u64::saturating_add);
                    ranks[start] = ranks[start].saturating_add(gaps);
                })?;
            }
            if !adopted && (2..=4).contains(&width) {
                adopted = self.cut_parallel_lists(index, start..start + cut, width)?;
            }
            start += if adopted { 0 } else { cut.div_ceil(2) };
        }
        Ok(())
    }

    /// Removes the same elements from each of `lists` lists that stand one after another.
    fn cut_parallel_lists(
        &mut self,
        index: usize,
        first: Range<usize>,
        lists: usize,
    ) -> Step<bool> {
        // Their count starts at 1 or at 0.
        for length in [1, 0].map(|least| self.ranks[index] as usize + least) {
            let fits =
                length.saturating_mul(lists - 1).saturating_add(first.end) <= self.ranks.len();
            let cut = |ranks: &mut Vec<u64>| {
                ranks[index] -= first.len() as u64;
                for list in (0..lists).rev() {
                    ranks.drain(first.start + list * length..first.end + list * length);
                }
            };
            if fits && self.adopts(cut)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn cut_and_zero_spans(&mut self) -> Step<()> {
        for size in halves(self.ranks.len()) {
            let mut start = 0;
            while start + size <= self.ranks.len() {
                let span = start..start + size;
                if !self.adopts(|ranks| drop(ranks.drain(span.clone())))? {
                    self.adopts(|ranks| ranks[span].fill(0))?;
                    start += size;
                }
            }
        }
        Ok(())
    }

    fn lower_each(&mut self) -> Step<()> {
        let mut index = 0;
        while let Some(&rank) = self.ranks.get(index) {
            lower(rank, |rank| self.set(&[index], rank))?;
            index += 1;
        }
        Ok(())
    }

    /// For failures that need values to stay equal.
    fn lower_equals(&mut self) -> Step<()> {
        let mut indices: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
        for (index, &rank) in self.ranks.iter().enumerate() {
            indices.entry(rank).or_default().push(index);
        }
        indices
            .iter()
            .filter(|(_, indices)| indices.len() > 1)
            .try_for_each(|(&rank, indices)| lower(rank, |rank| self.set(indices, rank)))
    }

    /// Sorts neighbours, or lowers two together, for failures that depend on their difference.
    fn trade_neighbours(&mut self) -> Step<()> {
        let mut index = 0;
        while let Some(&[left, right]) = self.ranks.get(index..index + 2) {
            if left <= right || !self.adopts(|ranks| ranks.swap(index, index + 1))? {
                let least = left.min(right);
                lower(least, |to| {
                    self.adopts(|ranks| {
                        ranks
                            .iter_mut()
                            .skip(index)
                            .zip([left, right])
                            .for_each(|(slot, was)| *slot = was - (least - to))
                    })
                })?;
            }
            index += 1;
        }
        Ok(())
    }

    /// The simplest inputs of all, in order. Local changes can miss them.
    fn try_simplest(&mut self) -> Step<()> {
        let share = self.shrinker.share(3);
        for case in self
            .source
            .walk(WalkStart::default())?
            .take(SIMPLEST)
            .take_while(|_| Instant::now() < share)
        {
            let Some(case) = forgiving(case)?.filter(|case| case.ranks < self.ranks) else {
                break;
            };
            if self.adopts_case(case)? {
                break;
            }
        }
        Ok(())
    }

    /// Lowers an early choice and draws all later ones anew, for where their meaning depends on it.
    fn redraw_tails(&mut self) -> Step<()> {
        for index in 0..self.ranks.len().saturating_sub(1).min(4) {
            let mut head = self.ranks[..=index].to_vec();
            let rank = head[index];
            for (step, fill) in
                (1..=rank.min(3)).flat_map(|step| (1..=FRESH_TAILS).map(move |fill| (step, fill)))
            {
                head[index] = rank - step;
                if let Some(case) = self.replay(&head, fill)?
                    && self.adopts_case(case)?
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::data::Data;
    use crate::common::error::Result;
    use crate::jury::{Cases, Seed};
    use std::time::Duration;

    /// A list of 1 to 50 numbers from 0 to 999, one byte pair each.
    struct Lists;

    fn case_of(ranks: &[u64]) -> Case {
        let rank = |index: usize, max: u64| ranks.get(index).map_or(0, |&rank| rank.min(max));
        let length = rank(0, 49);
        let values = (0..=length as usize).map(|index| rank(index + 1, 999));
        let input: Vec<u8> = values
            .clone()
            .flat_map(|value| (value as u16).to_le_bytes())
            .collect();
        Case {
            input: input.into(),
            ranks: [length].into_iter().chain(values).collect(),
            breadth: 0.0,
        }
    }

    impl ChoiceSource for Lists {
        fn has_choices(&self) -> Result<bool> {
            Ok(true)
        }

        fn draw(&mut self, seed: Seed) -> Result<Data> {
            Ok(self.record(seed)?.input)
        }

        fn record(&mut self, seed: Seed) -> Result<Case> {
            Ok(case_of(
                &(1..=51)
                    .map(|index| (seed.value + index).pow(3) % 997)
                    .collect::<Vec<_>>(),
            ))
        }

        fn replay(&mut self, ranks: &[u64], _fill: u64, max_choices: u64) -> Result<Option<Case>> {
            Ok(Some(case_of(ranks)).filter(|case| case.ranks.len() as u64 <= max_choices))
        }

        fn walk(&self, _start: WalkStart) -> Result<Cases> {
            Ok(Box::new((0..1000).map(|value| Ok(case_of(&[0, value])))))
        }
    }

    fn shrunk(seed: u64, holds: fn(&[u16]) -> bool) -> Vec<u16> {
        let values = |input: &Data| -> Vec<u16> {
            input
                .in_memory()
                .unwrap()
                .as_chunks()
                .0
                .iter()
                .map(|&pair| u16::from_le_bytes(pair))
                .collect()
        };
        let case = Lists.record(seed.into()).unwrap();
        assert!(holds(&values(&case.input)));
        let mut predicate = |input: &Data| Ok(holds(&values(input)));
        let deadline = Instant::now() + Duration::from_secs(600);
        let mut shrinker = Shrinker::new(&mut predicate, case.input, deadline);
        assert!(shrink(&mut shrinker, &mut Lists, case.ranks).is_ok());
        values(&shrinker.best)
    }

    #[test]
    fn a_list_shrinks_to_the_least_that_satisfies_the_predicate() {
        for seed in 10..20 {
            assert_eq!(shrunk(seed, |values| !values.is_sorted()), [1, 0]);
            assert_eq!(
                shrunk(seed, |values| values.iter().any(|&value| value >= 700)),
                [700]
            );
            assert_eq!(shrunk(seed, |values| values.len() >= 3), [0, 0, 0]);
        }
    }
}
