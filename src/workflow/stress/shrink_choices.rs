//! Shrinking a kit generator's case through its choices. Whatever they are changed to, the
//! generator makes a valid input of them. Fewer choices are simpler, and among as many, lower ones.

use super::shrinker::{Shrinker, Step, forgiving, halves, lower};
use crate::jury::{Case, Generator};
use std::collections::BTreeMap;
use std::time::Instant;

/// How many of the very simplest inputs are tried.
const SIMPLEST: usize = 1000;
/// How many choices are tried as the count of something.
const COUNTS: usize = 200;
const FRESH_TAILS: u64 = 30;

struct Search<'a, 'b> {
    shrinker: &'a mut Shrinker<'b>,
    generator: &'a mut Generator,
    ranks: Vec<u64>,
}

pub fn shrink(shrinker: &mut Shrinker, generator: &mut Generator, ranks: Vec<u64>) -> Step<()> {
    let mut search = Search {
        shrinker,
        generator,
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
        Ok(forgiving(self.generator.replay(ranks, fill, self.ranks.len() as u64))?.flatten())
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

    fn set(&mut self, places: &[usize], rank: u64) -> Step<bool> {
        self.adopts(|ranks| {
            for &place in places {
                ranks
                    .get_mut(place)
                    .into_iter()
                    .for_each(|slot| *slot = rank);
            }
        })
    }

    /// Lowers each count together with the elements that it governs.
    fn cut_counted(&mut self) -> Step<()> {
        for place in 0..COUNTS {
            let Some(&count) = self.ranks.get(place).filter(|&&count| count > 0) else {
                continue;
            };
            // A choice is a count if one less of it makes the generator ask for less. No solution
            // is run to learn that.
            let mut fewer = self.ranks.clone();
            fewer[place] -= 1;
            let width = self
                .replay(&fewer, 0)?
                .map_or(0, |case| fewer.len() - case.ranks.len());
            for cut in halves((count as usize).min(self.ranks.len())).filter(|_| width > 0) {
                self.cut_elements(place, cut, width)?;
            }
        }
        Ok(())
    }

    /// Removes `cut` elements of `width` choices each, wherever they stand after their count at
    /// `place`.
    fn cut_elements(&mut self, place: usize, cut: usize, width: usize) -> Step<()> {
        let mut start = place + 1;
        while start + cut * width <= self.ranks.len() && self.ranks[place] >= cut as u64 {
            let mut adopted = self.adopts(|ranks| {
                ranks[place] -= cut as u64;
                ranks.drain(start..start + cut * width);
            })?;
            // Where they are the gaps of a subset or a graph, the next gap takes them in, so that
            // the rest stay put.
            if !adopted && width == 1 && start + cut < self.ranks.len() {
                adopted = self.adopts(|ranks| {
                    ranks[place] -= cut as u64;
                    let gaps = ranks
                        .drain(start..start + cut)
                        .fold(cut as u64, u64::saturating_add);
                    ranks[start] = ranks[start].saturating_add(gaps);
                })?;
            }
            // The elements may also stand in several lists, one after another. Their count starts
            // at 0 or at 1.
            for length in [1, 0]
                .map(|least| self.ranks[place] as usize + least)
                .into_iter()
                .filter(|_| (2..=4).contains(&width))
            {
                let fits = length.saturating_mul(width - 1).saturating_add(start + cut)
                    <= self.ranks.len();
                adopted = adopted
                    || fits
                        && self.adopts(|ranks| {
                            ranks[place] -= cut as u64;
                            (0..width).rev().for_each(|list| {
                                drop(
                                    ranks.drain(start + list * length..start + list * length + cut),
                                )
                            });
                        })?;
            }
            start += if adopted { 0 } else { cut.div_ceil(2) };
        }
        Ok(())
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
        let mut place = 0;
        while let Some(&rank) = self.ranks.get(place) {
            lower(rank, |rank| self.set(&[place], rank))?;
            place += 1;
        }
        Ok(())
    }

    /// For failures that need values to stay equal.
    fn lower_equals(&mut self) -> Step<()> {
        let mut places: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
        for (place, &rank) in self.ranks.iter().enumerate() {
            places.entry(rank).or_default().push(place);
        }
        places
            .iter()
            .filter(|(_, places)| places.len() > 1)
            .try_for_each(|(&rank, places)| lower(rank, |rank| self.set(places, rank)))
    }

    /// Sorts neighbours, or lowers two together, for failures that depend on their difference.
    fn trade_neighbours(&mut self) -> Step<()> {
        let mut place = 0;
        while let Some(&[left, right]) = self.ranks.get(place..place + 2) {
            if left <= right || !self.adopts(|ranks| ranks.swap(place, place + 1))? {
                let least = left.min(right);
                lower(least, |to| {
                    self.adopts(|ranks| {
                        ranks
                            .iter_mut()
                            .skip(place)
                            .zip([left, right])
                            .for_each(|(slot, was)| *slot = was - (least - to))
                    })
                })?;
            }
            place += 1;
        }
        Ok(())
    }

    /// The simplest inputs of all, in order. Local changes can miss them.
    fn try_simplest(&mut self) -> Step<()> {
        let share = self.shrinker.share(3);
        for case in self
            .generator
            .clone()
            .walk()?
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
        for place in 0..self.ranks.len().saturating_sub(1).min(4) {
            let mut head = self.ranks[..=place].to_vec();
            let rank = head[place];
            for (step, fill) in
                (1..=rank.min(3)).flat_map(|step| (1..=FRESH_TAILS).map(move |fill| (step, fill)))
            {
                head[place] = rank - step;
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
