//! Picks, lists, permutations, samples and strings. An exhaustive run lists each possible result
//! once.

use crate::choices::Choices;
use std::collections::HashMap;

impl Choices {
    /// `count` integers from `low` to `high`.
    #[track_caller]
    pub fn integers(&mut self, count: usize, low: i64, high: i64) -> Vec<i64> {
        (0..count).map(|_| self.integer(low, high)).collect()
    }

    /// One of `items`. It shrinks toward the first.
    #[track_caller]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        assert!(!items.is_empty(), "pick: there is nothing to pick from");
        &items[self.integer(0, items.len() as i64 - 1) as usize]
    }

    /// Puts `items` in any order. It shrinks toward the order that they had.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            let offset = self.integer(0, (items.len() - index) as i64);
            items.swap(index - 1, index - 1 + offset as usize);
        }
    }

    /// The numbers 1 to `n` in any order.
    pub fn permutation(&mut self, n: usize) -> Vec<i64> {
        let mut items: Vec<i64> = (1..=n as i64).collect();
        self.shuffle(&mut items);
        items
    }

    /// `count` different integers from `low` to `high`, in any order. They shrink toward `low`,
    /// `low + 1`, ...
    #[track_caller]
    pub fn distinct(&mut self, count: usize, low: i64, high: i64) -> Vec<i64> {
        let last = last_offset("distinct", count, low, high);
        // The start of a shuffle of the whole range, storing only the positions that changed.
        let mut moved = HashMap::new();
        (0..count as i64)
            .map(|index| {
                let other = index + self.integer(0, last - index);
                let here = moved.remove(&index).unwrap_or(index);
                if other == index {
                    low + here
                } else {
                    low + moved.insert(other, here).unwrap_or(other)
                }
            })
            .collect()
    }

    /// `count` different integers from `low` to `high`, ascending. They shrink toward `low`,
    /// `low + 1`, ...
    #[track_caller]
    pub fn subset(&mut self, count: usize, low: i64, high: i64) -> Vec<i64> {
        let last = last_offset("subset", count, low, high);
        self.ascending(count, last, |c| c.distinct(count, 0, last))
            .into_iter()
            .map(|offset| low + offset)
            .collect()
    }

    /// `length` characters from `alphabet`. They shrink toward its first.
    #[track_caller]
    pub fn string(&mut self, length: usize, alphabet: &str) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        (0..length).map(|_| *self.pick(&letters)).collect()
    }

    /// `count` ascending numbers from 0 to `last`, whose choices are the gaps between them.
    ///
    /// Random gaps would crowd the numbers at the top, so a random case takes them from `sample`
    /// instead, and records the gaps that would have given them.
    pub(crate) fn ascending(
        &mut self,
        count: usize,
        last: i64,
        sample: impl FnOnce(&mut Self) -> Vec<i64>,
    ) -> Vec<i64> {
        let sampled = self.is_random().then(|| {
            let recording = std::mem::replace(&mut self.recording, false);
            let mut values = sample(self);
            self.recording = recording;
            values.sort_unstable();
            values
        });
        let mut previous = -1;
        (0..count)
            .map(|index| {
                let widest = last - (count - index) as i64 - previous;
                previous = match &sampled {
                    Some(values) => {
                        self.record_choice((values[index] - previous - 1) as u64, widest as u64);
                        values[index]
                    }
                    None => previous + 1 + self.integer(0, widest),
                };
                previous
            })
            .collect()
    }
}

#[track_caller]
fn last_offset(name: &str, count: usize, low: i64, high: i64) -> i64 {
    match high.checked_sub(low) {
        Some(last) if count == 0 || count as i64 - 1 <= last => last,
        Some(_) => panic!("{name}({count}, {low}, {high}): the range has too few values"),
        None => panic!("{name}({count}, {low}, {high}): the range is wider than 2^63"),
    }
}
