//! The values of a validator as choices. Given an input, they are the choices that would make it.

use crate::steering::{Kind, Steering};
use std::ops::RangeInclusive;
use std::panic::Location;

/// No word of unbounded length is longer.
const MAX_LENGTH: usize = 1_000_000;
const MAX_DECIMALS: usize = 15;

#[track_caller]
pub(crate) fn site() -> u32 {
    let caller = Location::caller();
    (caller.file().len() as u32) << 26 ^ caller.line() << 10 ^ caller.column() << 2
}

impl Steering {
    pub(crate) fn integer(
        &self,
        range: &RangeInclusive<i64>,
        site: u32,
        known: Option<i64>,
    ) -> Option<i64> {
        let mut tape = self.tape();
        let bounds = [*range.start(), *range.end()].map(i128::from);
        let value = tape.choose(bounds, site, Kind::Bounded, known.map(i128::from))?;
        tape.print(value.to_string().as_bytes())?;
        Some(value as i64)
    }

    /// `known` has the number of its decimals.
    pub(crate) fn real(
        &self,
        range: &RangeInclusive<f64>,
        decimals: &RangeInclusive<usize>,
        site: u32,
        known: Option<(f64, usize)>,
    ) -> Option<f64> {
        let mut tape = self.tape();
        let fewest = *decimals.start();
        let counts =
            [fewest, fewest.max(MAX_DECIMALS.min(*decimals.end()))].map(|count| count as i128);
        let known_count = known.map(|(_, count)| count as i128);
        let count = tape.choose(counts, site, Kind::Narrowed, known_count)? as usize;
        let scale = 10f64.powi(count as i32);
        let bounds = [
            (range.start() * scale).ceil(),
            (range.end() * scale).floor(),
        ];
        let bounds = bounds.map(|bound| bound.clamp(-9e15, 9e15) as i128);
        let known_digits = known.map(|(value, _)| (value * scale).round() as i128);
        let value = tape.choose(bounds, site + 1, Kind::Bounded, known_digits)? as f64 / scale;
        tape.print(format!("{value:.count$}").as_bytes())?;
        Some(value)
    }

    pub(crate) fn word(
        &self,
        length: &RangeInclusive<usize>,
        alphabet: &str,
        site: u32,
        known: Option<&[u8]>,
    ) -> Option<&[u8]> {
        let mut tape = self.tape();
        let mut letters: Vec<u8> = alphabet.bytes().filter(u8::is_ascii_graphic).collect();
        let mut is_seen = [false; 128];
        letters.retain(|&letter| !std::mem::replace(&mut is_seen[usize::from(letter)], true));
        let likely = tape.word_pick(site).and_then(|pick| {
            let fits = |word: &&Vec<u8>| {
                length.contains(&word.len()) && word.iter().all(|byte| letters.contains(byte))
            };
            let words: Vec<&Vec<u8>> = tape.likely_words.iter().filter(fits).collect();
            Some(words[pick.checked_rem(words.len() as u64)? as usize].clone())
        });
        let known = known.or(likely.as_deref());
        // This choice has one value. It marks where the word begins.
        let kind = if *length.end() > MAX_LENGTH {
            Kind::Narrowed
        } else {
            Kind::Bounded
        };
        tape.choose([0, 0], site, kind, None)?;
        let lengths =
            [1.max(*length.start()), MAX_LENGTH.min(*length.end())].map(|length| length as i128);
        let length = tape.choose(
            lengths,
            site + 1,
            Kind::Bounded,
            known.map(|word| word.len() as i128),
        )?;
        let mut word = Vec::new();
        for index in 0..length as usize {
            let place = known.and_then(|known| {
                letters
                    .iter()
                    .position(|letter| Some(letter) == known.get(index))
            });
            let places = [0, letters.len() as i128 - 1];
            word.push(
                letters[tape.choose(places, site + 2, Kind::Letter, place.map(|at| at as i128))?
                    as usize],
            );
        }
        tape.print(&word)?;
        drop(tape);
        Some(self.lend(word))
    }

    pub(crate) fn is_at_end(&self, site: u32, known: Option<bool>) -> bool {
        let mut tape = self.tape();
        if tape.is_at_end.is_none() {
            let more = tape.choose(
                [0, 1],
                site,
                Kind::More,
                known.map(|is_at_end| (!is_at_end).into()),
            );
            tape.is_at_end = Some(more != Some(1));
        }
        tape.is_at_end == Some(true)
    }
}
