//! The standard comparisons of an output with the one right answer.

use crate::fault::{Fault, quote, wrong};
use crate::number;
use crate::reader::Reader;
use crate::strict::place;
use std::io::{BufRead, BufReader, ErrorKind, Read};

/// How much of the layout of tokens counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// None of it.
    Free,
    /// Each token must stand on the same line as in the answer.
    Lines,
    /// Every byte.
    Exact,
    /// As in the ICPC default validator, where VT and FF are blanks too and a byte-order mark is
    /// not.
    Icpc {
        /// Whether every run of blanks must be the answer's.
        same_spaces: bool,
    },
}

/// How far a number may lie from the answer's. Meeting either bound is enough.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// The bound on the difference.
    pub absolute: f64,
    /// The bound on the difference, as a share of the answer.
    pub relative: f64,
}

/// One way of comparing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// How much of the layout counts.
    pub layout: Layout,
    /// Whether ASCII letters match in either case.
    pub ignore_case: bool,
    /// Where the answer's token is a number, the output's may differ by this much.
    pub tolerance: Option<Tolerance>,
}

/// How much longer than the answer's token a number may be spelled.
const SPARE_DIGITS: usize = 4096;

impl Comparison {
    /// The same tokens, however they are laid out.
    pub const TOKENS: Comparison = Comparison {
        layout: Layout::Free,
        ignore_case: false,
        tolerance: None,
    };

    /// Compares a streamed output with the answer.
    pub fn compare(&self, output: impl Read, answer: &[u8]) -> Result<(), Fault> {
        if self.layout == Layout::Exact {
            return compare_bytes(output, answer);
        }
        if let Layout::Icpc { same_spaces } = self.layout {
            return self.compare_as_icpc(output, answer, same_spaces);
        }
        let (mut output, mut answer) = (Reader::of_output(output), Reader::of_answer(answer));
        let mut count = 0u64;
        while let Some(expected) = answer.token(usize::MAX)? {
            count += 1;
            let longest = expected.len() + SPARE_DIGITS;
            let Some(found) = output.token(longest)? else {
                let what = if count == 1 { "is empty" } else { "ends early" };
                return Err(wrong(format!(
                    "the output {what}: expected {} as token {count}",
                    quote(expected)
                )));
            };
            if found.len() > longest || !self.matches(found, expected) {
                let difference = self.describe(found, expected);
                return Err(wrong(format!(
                    "line {}, token {count}: {difference}",
                    output.line_number()
                )));
            }
            if self.layout == Layout::Lines && output.line_number() != answer.line_number() {
                let (found, expected) = (output.line_number(), answer.line_number());
                return Err(wrong(format!(
                    "token {count} is on line {found}, and belongs on line {expected}"
                )));
            }
        }
        output.end()
    }

    fn compare_as_icpc(
        &self,
        mut output: impl Read,
        mut answer: &[u8],
        same_spaces: bool,
    ) -> Result<(), Fault> {
        let mut whole = Vec::new();
        output.read_to_end(&mut whole)?;
        let mut rest = &whole[..];
        loop {
            let ((found_gap, found), (expected_gap, expected)) =
                (icpc_token(&mut rest), icpc_token(&mut answer));
            let difference = match (found, expected) {
                ([], [_, ..]) => format!("the output ends early: expected {}", quote(expected)),
                ([_, ..], []) => format!("expected the end, found {}", quote(found)),
                _ if !self.matches(found, expected) => self.describe(found, expected),
                _ if same_spaces && found_gap != expected_gap => {
                    format!(
                        "expected the blanks {}, found {}",
                        quote(expected_gap),
                        quote(found_gap)
                    )
                }
                ([], []) => return Ok(()),
                _ => continue,
            };
            return Err(wrong(format!(
                "{}: {difference}",
                place(&whole, whole.len() - rest.len() - found.len())
            )));
        }
    }

    fn matches(&self, found: &[u8], expected: &[u8]) -> bool {
        if found == expected {
            return true;
        }
        if let Some((tolerance, expected)) = self
            .tolerance
            .and_then(|t| Some((t, number::real(expected)?)))
        {
            let bound = tolerance.absolute.max(tolerance.relative * expected.abs());
            // A decimal that lies exactly on the bound may be parsed to just beyond it.
            let rounding = (2.0 * f64::EPSILON * expected.abs().max(bound)).min(bound * 1e-3);
            return number::real(found)
                .is_some_and(|found| (found - expected).abs() <= bound + rounding);
        }
        self.ignore_case && found.eq_ignore_ascii_case(expected)
    }

    fn describe(&self, found: &[u8], expected: &[u8]) -> String {
        let same = found
            .iter()
            .zip(expected)
            .take_while(|(a, b)| a == b)
            .count();
        let (skipped, detail) = match (self.tolerance, number::real(found), number::real(expected))
        {
            (Some(_), Some(found), Some(expected)) => {
                (0, format!(" (off by {:.2e})", (found - expected).abs()))
            }
            _ if same > 30 => (same - 10, format!(" (from character {})", same - 9)),
            _ => (0, String::new()),
        };
        format!(
            "expected {}, found {}{detail}",
            quote(&expected[skipped..]),
            quote(&found[skipped..])
        )
    }
}

/// Takes a run of blanks and the token after it, which is empty at the end.
fn icpc_token<'a>(text: &mut &'a [u8]) -> (&'a [u8], &'a [u8]) {
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t'..=b'\r');
    let (gap, rest) = text.split_at(text.iter().take_while(is_blank).count());
    let (token, rest) = rest.split_at(rest.iter().take_while(|byte| !is_blank(byte)).count());
    *text = rest;
    (gap, token)
}

fn compare_bytes(output: impl Read, answer: &[u8]) -> Result<(), Fault> {
    let mut output = BufReader::new(output);
    let mut at = 0;
    loop {
        let chunk = match output.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            chunk => chunk?,
        };
        let same = chunk
            .iter()
            .zip(&answer[at..])
            .take_while(|(a, b)| a == b)
            .count();
        if same == 0 {
            break;
        }
        at += same;
        output.consume(same);
    }
    // Read afresh, so that the message does not depend on where a chunk ended.
    let mut found = Vec::new();
    output.take(64).read_until(b'\n', &mut found)?;
    if found.is_empty() && at == answer.len() {
        return Ok(());
    }
    let show = |rest: &[u8]| {
        rest.split_inclusive(|&byte| byte == b'\n')
            .next()
            .map_or("the end".to_owned(), quote)
    };
    Err(wrong(format!(
        "{}: expected {}, found {}",
        place(answer, at),
        show(&answer[at..]),
        show(&found)
    )))
}
