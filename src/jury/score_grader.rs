//! A package's own program for adding up the results in a group.

use super::program::JuryProgram;
use super::runner::Runner;
use crate::common::data::Data;
use crate::common::error::{Result, judge_error};
use crate::common::text;
use crate::common::verdict::Verdict::{self, *};
use std::fmt::Write;

/// The verdict and the points of a group whose parts have these `results`.
pub fn grade(
    program: &JuryProgram,
    args: &[String],
    results: &[(Verdict, f64)],
) -> Result<(Verdict, f64)> {
    let mut lines = String::new();
    for (verdict, points) in results {
        let word = match verdict {
            Re | Mle | Ole => "RTE".to_owned(),
            other => other.to_string(),
        };
        let _ = writeln!(lines, "{word} {points:?}");
    }
    let input = Data::from(lines.into_bytes());
    let run = program.capture(&mut Runner::default(), program.call(args, &input))?;
    program.require_success(&run.ended)?;
    let printed = run.output.prefix(1024)?;
    parse(&text::lossless(&printed)).ok_or_else(|| {
        judge_error!(
            "{program} printed `{}`, not one of AC, WA, TLE and RTE with a score",
            text::shortened(printed.trim_ascii())
        )
    })
}

fn parse(printed: &str) -> Option<(Verdict, f64)> {
    let (word, points) = printed.trim().split_once(char::is_whitespace)?;
    let verdict = match word {
        "AC" => Ac,
        "WA" => Wa,
        "TLE" => Tle,
        "RTE" => Re,
        _ => return None,
    };
    let points: f64 = points.trim().parse().ok()?;
    points.is_finite().then_some((verdict, points))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_one_verdict_and_one_number() {
        assert_eq!(parse("RTE  2.5\n"), Some((Re, 2.5)));
        for reply in ["JE 0", "AC", "AC nan", "AC 1\nAC 2", ""] {
            assert_eq!(parse(reply), None, "{reply}");
        }
    }
}
