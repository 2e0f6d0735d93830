//! The source of a generator's choices, and the buffer that it prints to.
//!
//! A choice is recorded as a *rank*: 0 is the value nearest zero, then 1, -1, 2, -2 and so on
//! within the bounds. Enumeration counts ranks up and shrinking lowers them.

use crate::random::Random;
use std::fmt;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// How many random cases in a row [`Choices::require`] may discard.
const MAX_ATTEMPTS: usize = 100_000;
/// A cap on ranks holds for this many choices, so that a loop which waits for a fresh value still
/// ends.
const CAPPED_CHOICES: u64 = 1000;

pub(crate) type Case<'a> = &'a mut dyn FnMut(&mut Choices);

/// How one run of the generator ended. The numbers are those of the resident protocol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    Made = 1,
    Discarded = 2,
    TooManyChoices = 3,
}

/// One recorded choice: its rank, and the highest rank it could have had.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub(crate) rank: u64,
    pub(crate) max_rank: u64,
}

enum Source {
    /// Random values. Ranks stay at or below `cap` (0 for none) while `capped` choices are left.
    Random {
        random: Random,
        cap: u64,
        capped: u64,
    },
    /// The given ranks, then random ones or zeros, for at most `limit` choices.
    Replay { fill: Option<Random>, limit: usize },
}

/// Answers a generator's questions and collects what it prints.
///
/// Print with `write!(c, ...)`, `writeln!(c, ...)` and [`line`](Choices::line). `println!` works
/// too, but is slower, what it prints comes before the rest, and outside hardcase
/// [`require`](Choices::require) cannot take it back.
pub struct Choices {
    /// The generator's arguments, without the seed.
    pub args: Vec<String>,
    source: Source,
    pub(crate) given: Vec<u64>,
    pub(crate) recording: bool,
    pub(crate) record: Vec<Choice>,
    pub(crate) text: Vec<u8>,
    /// Set for cases that are only counted, to save formatting them.
    pub(crate) silent: bool,
}

impl Choices {
    /// An integer from `low` to `high`, both included. It shrinks toward the value nearest 0.
    ///
    /// # Panics
    /// If `low > high`.
    #[inline]
    #[track_caller]
    pub fn integer(&mut self, low: i64, high: i64) -> i64 {
        assert!(low <= high, "integer({low}, {high}): the range is empty");
        let max_rank = high.abs_diff(low);
        let rank = match &mut self.source {
            Source::Random {
                random, capped: 0, ..
            } => {
                let value = low.wrapping_add(random.up_to(max_rank) as i64);
                if !self.recording {
                    return value;
                }
                rank_of(value, low, high)
            }
            Source::Random {
                random,
                cap,
                capped,
            } => {
                *capped -= 1;
                random.up_to(max_rank.min(*cap))
            }
            Source::Replay { limit, .. } if self.record.len() >= *limit => {
                abandon(Ending::TooManyChoices)
            }
            Source::Replay { fill, .. } => match self.given.get(self.record.len()) {
                Some(&rank) => rank.min(max_rank),
                None => fill.as_mut().map_or(0, |random| random.up_to(max_rank)),
            },
        };
        self.record_choice(rank, max_rank);
        value_at(rank, low, high)
    }

    /// Discards this case unless `condition` holds: a random run draws again, and an exhaustive one
    /// skips it.
    pub fn require(&mut self, condition: bool) {
        if !condition {
            abandon(Ending::Discarded)
        }
    }

    /// Prints `items` on one line, with a space between them.
    pub fn line<T: fmt::Display>(&mut self, items: impl IntoIterator<Item = T>) {
        let mut separator = "";
        for item in items {
            write!(self, "{separator}{item}");
            separator = " ";
        }
        writeln!(self);
    }

    /// What `write!` and `writeln!` call.
    #[inline]
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        if !self.silent {
            self.text
                .write_fmt(arguments)
                .expect("a Display implementation failed");
        }
    }

    pub(crate) fn new(args: Vec<String>) -> Choices {
        let source = Source::Replay {
            fill: None,
            limit: 0,
        };
        Choices {
            args,
            source,
            given: vec![],
            recording: false,
            record: vec![],
            text: vec![],
            silent: false,
        }
    }

    pub(crate) fn is_random(&self) -> bool {
        matches!(self.source, Source::Random { .. })
    }

    #[inline]
    pub(crate) fn record_choice(&mut self, rank: u64, max_rank: u64) {
        if self.recording {
            self.record.push(Choice { rank, max_rank });
        }
    }

    /// Makes the random case of `seed`. `discard` is called after each attempt that is thrown away.
    pub(crate) fn draw(
        &mut self,
        case: Case,
        seed: u64,
        cap: u64,
        recording: bool,
        discard: &mut dyn FnMut() -> io::Result<()>,
    ) -> io::Result<()> {
        let capped = if cap == 0 { 0 } else { CAPPED_CHOICES };
        self.source = Source::Random {
            random: Random::new(seed),
            cap,
            capped,
        };
        self.recording = recording;
        for _ in 0..MAX_ATTEMPTS {
            if self.run(case) == Ending::Made {
                return Ok(());
            }
            discard()?;
        }
        Err(io::Error::new(
            io::ErrorKind::Other,
            format!("`require` discarded {MAX_ATTEMPTS} random cases in a row"),
        ))
    }

    /// Makes the case of the ranks in `given`. Further choices are random if `fill` is a seed, and
    /// rank 0 if it is 0.
    pub(crate) fn replay(&mut self, case: Case, fill: u64, limit: usize) -> Ending {
        self.source = Source::Replay {
            fill: (fill != 0).then(|| Random::new(fill)),
            limit,
        };
        self.recording = true;
        self.run(case)
    }

    /// Sets `given` to the case after the recorded one, as an odometer would. Returns false after
    /// the last.
    pub(crate) fn advance(&mut self) -> bool {
        self.given.clear();
        let Some(last) = self
            .record
            .iter()
            .rposition(|choice| choice.rank < choice.max_rank)
        else {
            return false;
        };
        self.given
            .extend(self.record[..=last].iter().map(|choice| choice.rank));
        self.given[last] += 1;
        true
    }

    fn run(&mut self, case: Case) -> Ending {
        self.record.clear();
        self.text.clear();
        match catch_unwind(AssertUnwindSafe(|| case(self))) {
            Ok(()) => Ending::Made,
            Err(payload) => *payload
                .downcast()
                .unwrap_or_else(|panic| resume_unwind(panic)),
        }
    }
}

fn abandon(ending: Ending) -> ! {
    resume_unwind(Box::new(ending))
}

#[inline]
fn value_at(rank: u64, low: i64, high: i64) -> i64 {
    if low >= 0 {
        return low.wrapping_add(rank as i64);
    }
    if high <= 0 {
        return high.wrapping_sub(rank as i64);
    }
    // Up to this magnitude, the range holds both signs.
    let paired = low.unsigned_abs().min(high as u64);
    let magnitude;
    let is_positive;
    if rank <= 2 * paired {
        magnitude = rank / 2 + rank % 2;
        is_positive = rank % 2 == 1;
    } else {
        magnitude = rank - paired;
        is_positive = high as u64 > paired;
    }
    if is_positive {
        magnitude as i64
    } else {
        (magnitude as i64).wrapping_neg()
    }
}

fn rank_of(value: i64, low: i64, high: i64) -> u64 {
    if low >= 0 || high <= 0 {
        return value.abs_diff(0.clamp(low, high));
    }
    let magnitude = value.unsigned_abs();
    let paired = low.unsigned_abs().min(high as u64);
    if magnitude <= paired {
        2 * magnitude - u64::from(value > 0)
    } else {
        magnitude + paired
    }
}

#[cfg(test)]
mod tests {
    use super::{rank_of, value_at};

    #[test]
    fn ranks_list_a_range_outward_from_zero() {
        let listed = |low: i64, high: i64| {
            (0..=high.abs_diff(low))
                .map(|r| value_at(r, low, high))
                .collect::<Vec<_>>()
        };
        assert_eq!(listed(-2, 4), [0, 1, -1, 2, -2, 3, 4]);
        assert_eq!(listed(-3, 1), [0, 1, -1, -2, -3]);
        assert_eq!(listed(5, 7), [5, 6, 7]);
        assert_eq!(listed(-7, -5), [-5, -6, -7]);
    }

    #[test]
    fn a_value_is_found_again_from_its_rank() {
        let edges = [
            i64::MIN,
            i64::MIN + 1,
            -5,
            -1,
            0,
            1,
            3,
            i64::MAX - 1,
            i64::MAX,
        ];
        for (first, &low) in edges.iter().enumerate() {
            for (last, &high) in edges.iter().enumerate().skip(first) {
                for &value in &edges[first..=last] {
                    assert_eq!(
                        value_at(rank_of(value, low, high), low, high),
                        value,
                        "{low}..={high}"
                    );
                }
            }
        }
    }
}
