//! Ways of spoiling a text that is right.

use crate::common::text;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use std::ops::Range;

const HUGE: usize = 16 << 20;
pub const TRUNCATED: &str = "truncated to its first half";

/// A spoilt text, and what was done to it.
pub struct Mutant {
    pub what: String,
    pub bytes: Vec<u8>,
    /// Junk is never right. Anything else is a near miss, which may be.
    pub is_junk: bool,
}

impl Mutant {
    /// As in "an output that is empty" and "an input with token 2 dropped".
    pub fn described_as(&self, noun: &str) -> String {
        format!(
            "an {noun} {} {}",
            if self.is_junk { "that is" } else { "with" },
            self.what
        )
    }
}

/// The ranges of the runs of bytes between those that `separates` accepts.
fn pieces(bytes: &[u8], separates: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut start = 0;
    let ranges = bytes.split(|&byte| separates(byte)).map(|piece| {
        start += piece.len() + 1;
        start - piece.len() - 1..start - 1
    });
    ranges.filter(|range| !range.is_empty()).collect()
}

/// With `huge`, texts of 16 MiB are among them.
pub fn junk(right: &[u8], huge: bool) -> Vec<Mutant> {
    let tokens = pieces(right, text::is_blank);
    let mut binary = vec![0; 256];
    Xoshiro256PlusPlus::seed_from_u64(0).fill_bytes(&mut binary[2..]);
    let mut texts = vec![
        ("binary", binary),
        (
            "extended by a line of junk",
            [right, b"\njunk 987654321 ?!\n"].concat(),
        ),
    ];
    if !tokens.is_empty() {
        texts.push(("empty", Vec::new()));
    }
    if tokens.len() > 1 {
        texts.push((
            TRUNCATED,
            [&right[..tokens[tokens.len() / 2 - 1].end], b"\n"].concat(),
        ));
    }
    if huge {
        texts.push((
            "huge (one token of 16 MiB)",
            [vec![b'9'; HUGE], b"x\n".to_vec()].concat(),
        ));
        texts.push((
            "huge (16 MiB of short lines)",
            b"-7 junk\n".repeat(HUGE / 8),
        ));
    }
    texts
        .into_iter()
        .map(|(what, bytes)| Mutant {
            what: what.to_owned(),
            bytes,
            is_junk: true,
        })
        .collect()
}

/// The first, a middle and the last token and line: changed, dropped, doubled and swapped with the
/// next.
pub fn near_misses(right: &[u8]) -> Vec<Mutant> {
    let mut mutants: Vec<Mutant> = Vec::new();
    for (unit, gap, parts) in [
        ("token", b" ", pieces(right, text::is_blank)),
        ("line", b"\n", pieces(right, |byte| byte == b'\n')),
    ] {
        let places = if parts.is_empty() {
            vec![]
        } else {
            vec![0, parts.len() / 2, parts.len() - 1]
        };
        for place in places {
            let (range, part) = (parts[place].clone(), &right[parts[place].clone()]);
            let with = |range: Range<usize>, new: &[u8]| {
                [&right[..range.start], new, &right[range.end..]].concat()
            };
            let mut changes = vec![
                ("changed", with(range.clone(), &changed(part))),
                (
                    "dropped",
                    with(
                        range.start..range.end + usize::from(right[range.end..].starts_with(gap)),
                        b"",
                    ),
                ),
                ("doubled", with(range.clone(), &[part, gap, part].concat())),
            ];
            if let Some(next) = parts.get(place + 1) {
                let swapped = [&right[next.clone()], &right[range.end..next.start], part].concat();
                changes.push((
                    "swapped with the next",
                    with(range.start..next.end, &swapped),
                ));
            }
            if unit == "token" {
                changes.push((
                    "made -1000000000000",
                    with(range.clone(), b"-1000000000000"),
                ));
                changes.push(("made 2^64", with(range.clone(), b"18446744073709551616")));
            }
            for (change, bytes) in changes {
                if bytes != right && mutants.iter().all(|known| known.bytes != bytes) {
                    mutants.push(Mutant {
                        what: format!("{unit} {} {change}", place + 1),
                        bytes,
                        is_junk: false,
                    });
                }
            }
        }
    }
    mutants
}

/// Slips of spacing, which only a validator should mind.
pub fn untidy(right: &[u8]) -> Vec<Mutant> {
    let Some(body) = right.strip_suffix(b"\n") else {
        return Vec::new();
    };
    let endings = [
        ("no last newline", ""),
        ("a space at the end", " \n"),
        ("CRLF at the end", "\r\n"),
        ("an empty last line", "\n\n"),
    ];
    endings
        .map(|(what, ending)| Mutant {
            what: what.to_owned(),
            bytes: [body, ending.as_bytes()].concat(),
            is_junk: false,
        })
        .into()
}

/// The text with its first digit or, if it has none, its first byte replaced by another of the
/// kind.
fn changed(part: &[u8]) -> Vec<u8> {
    let (mut bytes, at) = (
        part.to_vec(),
        part.iter().position(u8::is_ascii_digit).unwrap_or(0),
    );
    bytes[at] = match bytes[at] {
        b'9' => b'8',
        digit @ b'0'..=b'8' => digit + 1,
        b'x' | b'X' => b'y',
        _ => b'x',
    };
    bytes
}
