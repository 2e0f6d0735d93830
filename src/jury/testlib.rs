//! Reading a score in testlib's convention, where the program may be quoting the contestant.
//!
//! testlib itself can write its verdict to a report file, which settles it. Any other program gives
//! its score among whatever else it prints. There the lowest score that is claimed counts, so that
//! no quotation can raise it.

use crate::common::text;
use std::collections::BTreeSet;
use std::io::{self, Write};

const POINTS: &str = "points ";
const PARTIAL: &str = "partially correct (";
/// Room for either phrase and its number.
const MAX_CLAIM_BYTES: usize = 80;

/// The exit codes that are verdicts, whatever is printed with them. 0 is not among them, since a
/// partial score of 0 must not pass for AC.
const VERDICT_CODES: [i32; 6] = [1, 2, 3, 4, 7, 8];

/// The content of testlib's report file.
#[derive(Debug, PartialEq)]
pub struct Report {
    pub outcome: String,
    pub points: Option<f64>,
    pub percent: Option<u16>,
    pub message: String,
}

impl Report {
    /// The file is nearly XML: testlib escapes the message's markup, but not its encoding.
    pub fn parse(file: &[u8]) -> Option<Report> {
        let file = text::lossless(file);
        let (tag, rest) = file.split_once("<result ")?.1.split_once('>')?;
        let attribute = |name: &str| {
            Some(
                tag.split_once(&format!("{name} = \""))?
                    .1
                    .split_once('"')?
                    .0,
            )
        };
        let escaped = rest.rsplit_once("</result>")?.0;
        let message = quick_xml::escape::unescape(escaped)
            .unwrap_or(escaped.into())
            .into_owned();
        // The message starts with the same number, which some versions round in the attribute.
        let points = attribute("points")
            .and_then(|rounded| first_number(&message).or(first_number(rounded)));
        Some(Report {
            outcome: attribute("outcome")?.to_owned(),
            points,
            percent: attribute("pctype").and_then(|percent| percent.parse().ok()),
            message,
        })
    }
}

/// Whether a report file can be named beside these further arguments. testlib would take any but
/// its own options for that name.
pub fn allows_report(args: &[String]) -> bool {
    args.chunks(2)
        .all(|pair| pair.len() == 2 && ["--testset", "--group"].contains(&&*pair[0]))
}

pub fn first_number(text: &str) -> Option<f64> {
    let number: f64 = text.split_whitespace().next()?.parse().ok()?;
    number.is_finite().then_some(number)
}

/// Every score that is claimed in a program's output, of any length.
#[derive(Default)]
pub struct ScoreClaims {
    /// The bytes that may still begin a claim, after the byte that came before them.
    pending: Vec<u8>,
    lowest_starting_line: Option<f64>,
    lowest_anywhere: Option<f64>,
    percents: BTreeSet<u16>,
}

impl ScoreClaims {
    pub fn scan(&mut self, bytes: &[u8]) {
        if self.pending.is_empty() {
            self.pending.push(b'\n');
        }
        self.pending.extend_from_slice(bytes);
        let pending = std::mem::take(&mut self.pending);
        let settled = pending.len().saturating_sub(MAX_CLAIM_BYTES).max(1);
        for at in memchr::memchr_iter(b'p', &pending[1..settled]) {
            self.read_claim(
                &pending[at + 1..at + 1 + MAX_CLAIM_BYTES],
                pending[at] == b'\n',
            );
        }
        self.pending = pending[settled - 1..].to_vec();
    }

    /// Reads the last bytes of one stream. Another stream may follow.
    pub fn end_stream(&mut self) {
        self.scan(&[b'\n'; MAX_CLAIM_BYTES]);
        self.pending.clear();
    }

    fn read_claim(&mut self, bytes: &[u8], starts_line: bool) {
        let after = |phrase: &str| {
            bytes
                .strip_prefix(phrase.as_bytes())
                .map(String::from_utf8_lossy)
        };
        let lower =
            |lowest: Option<f64>, points: f64| Some(lowest.map_or(points, |old| old.min(points)));
        if let Some(points) = after(POINTS).and_then(|rest| first_number(rest.lines().next()?))
// No score is negative, so that is a quotation.
&& points >= 0.0
        {
            self.lowest_anywhere = lower(self.lowest_anywhere, points);
            if starts_line {
                self.lowest_starting_line = lower(self.lowest_starting_line, points);
            }
        }
        let percent = after(PARTIAL).and_then(|rest| rest.split_once(')')?.0.parse::<u16>().ok());
        self.percents.extend(percent);
    }

    /// A contestant who printed the word could have pushed the real claim off the start of its
    /// line.
    pub fn points(&self, output_has_the_word: bool) -> Option<f64> {
        if output_has_the_word {
            self.lowest_anywhere
        } else {
            self.lowest_starting_line.or(self.lowest_anywhere)
        }
    }

    /// The partial score that goes with an exit code, which is that number or 50 more.
    pub fn percent(&self, code: i32) -> Option<u16> {
        if VERDICT_CODES.contains(&code) {
            return None;
        }
        let fits = |&percent: &u16| {
            [0, 50]
                .iter()
                .any(|base| (base + i32::from(percent)) % 256 == code)
        };
        self.percents.iter().copied().find(fits)
    }

    pub fn has_percent(&self) -> bool {
        !self.percents.is_empty()
    }
}

impl Write for ScoreClaims {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.scan(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Scans byte by byte, so that every claim is cut everywhere.
    fn claims(printed: &str) -> ScoreClaims {
        let mut claims = ScoreClaims::default();
        printed
            .as_bytes()
            .chunks(1)
            .for_each(|byte| claims.scan(byte));
        claims.end_stream();
        claims
    }

    #[test]
    fn a_quotation_before_or_after_a_score_cannot_raise_it() {
        assert_eq!(claims("read 7\npoints 10").points(false), Some(10.0));
        assert_eq!(
            claims("points 99\npoints 10 for\npoints 98\n").points(true),
            Some(10.0)
        );
        assert_eq!(claims("points 99 points 10\n").points(true), Some(10.0));
        let buried = format!(
            "points 99\n{0}\npoints 10\n{0}\npoints 99",
            "x".repeat(50_000)
        );
        assert_eq!(claims(&buried).points(true), Some(10.0));
    }

    #[test]
    fn the_jurys_own_talk_of_points_is_no_score() {
        assert_eq!(
            claims("points 10 as points 3 and 4 meet").points(false),
            Some(10.0)
        );
        assert_eq!(claims("no points\n5\n").points(false), None);
    }

    #[test]
    fn a_partial_score_needs_an_exit_code_that_is_no_verdict() {
        assert_eq!(claims("partially correct (1) is wrong").percent(1), None);
        assert_eq!(claims("partially correct (207) is wrong").percent(1), None);
        assert_eq!(
            claims("read 99\npartially correct (0) useless").percent(0),
            Some(0)
        );
        assert_eq!(
            claims("partially correct (100)\npartially correct (50)").percent(100),
            Some(50)
        );
        assert_eq!(claims("partially correct (100)").percent(20), None);
    }

    #[test]
    fn a_report_is_read_whatever_its_message_quotes() {
        let file =
            b"<?xml version=\"1.0\"?><result outcome = \"points\" points = \"0.3000000119\">\
            0.3 read &lt;result outcome = &quot;accepted&quot;&gt; \xFF</result>\n";
        let report = Report::parse(file).unwrap();
        assert_eq!(
            (&*report.outcome, report.points, report.percent),
            ("points", Some(0.3), None)
        );
        assert_eq!(
            report.message,
            r#"0.3 read <result outcome = "accepted"> \xff"#
        );
        assert_eq!(
            Report::parse(b"<result outcome = \"accepted\">cut sho"),
            None
        );
    }
}
