//! Shrinking an input as text. Most guesses are not valid inputs, and the validator throws those
//! out.

use super::shrinker::{Shrinker, Step, halves, lower};
use crate::common::text;

/// How many of the numbers at the top of an input are tried as counts.
const COUNTS: usize = 6;

/// Lines of tokens.
type Lines = Vec<Vec<Vec<u8>>>;
/// A line, and a token in it.
type Position = (usize, usize);

struct Search<'a, 'b> {
    shrinker: &'a mut Shrinker<'b>,
    lines: Lines,
}

pub fn shrink(shrinker: &mut Shrinker) -> Step<()> {
    let tokens = |line: &[u8]| {
        line.split(|&byte| text::is_blank(byte))
            .filter(|token| !token.is_empty())
            .map(<[u8]>::to_vec)
            .collect()
    };
    let lines = shrinker
        .best
        .to_vec()?
        .split_inclusive(|&byte| byte == b'\n')
        .map(tokens)
        .collect();
    let mut search = Search { shrinker, lines };
    loop {
        let before = search.lines.clone();
        search.cut_lines()?;
        search.cut_tokens()?;
        search.simplify_tokens()?;
        if search.lines == before {
            return Ok(());
        }
    }
}

fn number(token: &[u8]) -> Option<i64> {
    str::from_utf8(token)
        .ok()?
        .parse()
        .ok()
        .filter(|number: &i64| number.to_string().as_bytes() == token)
}

impl Search<'_, '_> {
    fn adopts(&mut self, lines: Lines) -> Step<bool> {
        let input: Vec<u8> = lines
            .iter()
            .flat_map(|line| [line.join(&b' '), vec![b'\n']].concat())
            .collect();
        let adopted = lines != self.lines && self.shrinker.adopts(&input.into())?;
        if adopted {
            self.lines = lines;
        }
        Ok(adopted)
    }

    /// Tries `lines`, from which something at `from` was cut: with a count before it lowered by one
    /// of `amounts`, or with none.
    fn adopts_cut(&mut self, lines: Lines, from: Position, amounts: &[usize]) -> Step<bool> {
        let positions =
            |line: usize| (0..lines.get(line).map_or(0, Vec::len)).map(move |token| (line, token));
        let nearby = (from.0.saturating_sub(1)..=from.0).flat_map(|line| positions(line).take(3));
        let mut counts: Vec<Position> = (0..=from.0)
            .flat_map(positions)
            .take(COUNTS)
            .chain(nearby)
            .filter(|&position| position < from)
            .collect();
        counts.sort_unstable();
        counts.dedup();
        for ((line, token), &amount) in counts
            .into_iter()
            .flat_map(|position| amounts.iter().map(move |amount| (position, amount)))
        {
            if let Some(count) = number(&lines[line][token]).filter(|&count| count >= amount as i64)
            {
                let mut fixed = lines.clone();
                fixed[line][token] = (count - amount as i64).to_string().into_bytes();
                if self.adopts(fixed)? {
                    return Ok(true);
                }
            }
        }
        self.adopts(lines)
    }

    fn cut_lines(&mut self) -> Step<()> {
        for size in halves(self.lines.len() / 2).chain([2, 1]) {
            // From the end, where the lines are that a count governs; small cuts are tried at every
            // offset.
            let mut end = self.lines.len();
            while end >= size {
                let mut lines = self.lines.clone();
                lines.drain(end - size..end);
                // A count may be of lines, or of cases that take several lines each.
                let amounts = if size == 2 || size == 3 {
                    &[size, 1][..]
                } else {
                    &[size]
                };
                let adopted = self.adopts_cut(lines, (end - size, 0), amounts)?;
                end -= if adopted || size > 3 { size } else { 1 };
            }
        }
        Ok(())
    }

    /// Cuts tokens from one line, or from it and all later lines that are as long: columns of a
    /// table.
    fn cut_tokens(&mut self) -> Step<()> {
        for line in 0..self.lines.len() {
            for size in halves(self.lines[line].len().div_ceil(2)) {
                let mut start = 0;
                while start + size <= self.lines[line].len() {
                    let length = self.lines[line].len();
                    let mut alone = self.lines.clone();
                    let mut all = self.lines.clone();
                    alone[line].drain(start..start + size);
                    all[line..]
                        .iter_mut()
                        .filter(|row| row.len() == length)
                        .for_each(|row| drop(row.drain(start..start + size)));
                    let differ = all != alone;
                    if !(self.adopts_cut(alone, (line, start), &[size])?
                        || (differ && self.adopts_cut(all, (line, start), &[size])?))
                    {
                        start += size;
                    }
                }
            }
        }
        Ok(())
    }

    /// Brings numbers toward zero, and cuts characters from words.
    fn simplify_tokens(&mut self) -> Step<()> {
        let positions: Vec<Position> = self
            .lines
            .iter()
            .enumerate()
            .flat_map(|(line, tokens)| (0..tokens.len()).map(move |token| (line, token)))
            .collect();
        for (line, token) in positions {
            if let Some(value) = number(&self.lines[line][token]) {
                lower(value.unsigned_abs(), |size| {
                    let mut lines = self.lines.clone();
                    lines[line][token] = (value.signum() * size as i64).to_string().into_bytes();
                    self.adopts(lines)
                })?;
            }
            // Digits may be a word too, such as a binary string; a short number is done with.
            let word = &self.lines[line][token];
            for size in halves(if word.len() <= 2 && number(word).is_some() {
                0
            } else {
                word.len() / 2
            }) {
                let mut start = 0;
                while start + size <= self.lines[line][token].len()
                    && size < self.lines[line][token].len()
                {
                    let mut lines = self.lines.clone();
                    lines[line][token].drain(start..start + size);
                    if !self.adopts_cut(lines, (line, token), &[size])? {
                        start += size;
                    }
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
    use std::time::{Duration, Instant};

    #[test]
    fn a_count_is_lowered_with_the_numbers_that_it_counts() {
        let mut is_valid_with_a_large_number = |input: &Data| {
            let text = String::from_utf8(input.to_vec()?).unwrap();
            let numbers: Vec<usize> = text
                .split_whitespace()
                .map(|token| token.parse().unwrap())
                .collect();
            let is_valid =
                text.lines().count() == 2 && numbers.first() == Some(&(numbers.len().max(1) - 1));
            Ok(is_valid && numbers[1..].iter().any(|&number| number > 40))
        };
        let deadline = Instant::now() + Duration::from_secs(600);
        let input = "6\n3 17 95 8 62 4\n".into();
        let mut shrinker = Shrinker::new(&mut is_valid_with_a_large_number, input, deadline);
        assert!(shrink(&mut shrinker).is_ok());
        assert_eq!(shrinker.best.in_memory(), Some(&b"1\n41\n"[..]));
    }
}
