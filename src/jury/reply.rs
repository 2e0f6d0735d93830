//! Reading what an external checker or interactor said, in the testlib and ICPC conventions.

use super::program::JuryProgram;
use crate::common::error::{Result, judge_error};
use crate::common::text;
use crate::common::units::MIB;
use crate::common::verdict::{Points, Ruling, Verdict};
use crate::problem::scoring::fraction;
use crate::problem::{Protocol, Scale};
use crate::sandbox::{Finished, Sandbox, Status};

const MESSAGE_LINES: usize = 30;
const PARTIAL: &str = "partially correct (";
pub const FEEDBACK: &str = "feedback";

/// How one program is understood.
#[derive(Clone, Copy)]
pub struct Convention<'a> {
    pub member: &'a JuryProgram,
    pub protocol: Protocol,
    pub scale: Scale,
}

impl Convention<'_> {
    /// Whether it ended by accepting or by giving points.
    pub fn is_content(self, finished: &Finished) -> bool {
        match (self.protocol, finished.exit.status) {
            (Protocol::Icpc, Status::Code(42)) | (Protocol::Testlib, Status::Code(0 | 7)) => true,
            (Protocol::Testlib, Status::Code(code)) => {
                percentage(code, &finished.stderr.head(MESSAGE_LINES)).is_some()
            }
            _ => false,
        }
    }

    /// AC or WA, or else the JE. `printed` is the program's standard output, where that is free for
    /// messages.
    pub fn ruling(self, finished: &Finished, sandbox: &Sandbox, printed: &[u8]) -> Result<Ruling> {
        let (member, is_package) = (self.member, matches!(self.scale, Scale::Absolute));
        let feedback = |name: &str| sandbox.take(format!("{FEEDBACK}/{name}"), MIB).ok();
        let written = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"]
            .into_iter()
            .filter_map(feedback);
        let mut said = written
            .map(|bytes| text::head(&bytes, MESSAGE_LINES, 0))
            .chain([
                finished.stderr.head(MESSAGE_LINES),
                text::head(printed, MESSAGE_LINES, 0),
            ]);
        let words = said
            .find(|words| !words.trim().is_empty())
            .unwrap_or_default();
        let Some(Status::Code(code)) =
            Some(finished.exit.status).filter(|_| finished.exit.stop.is_none())
        else {
            return Err(member.failure(finished));
        };
        let number = |text: &str| {
            let value = text
                .split_whitespace()
                .next()
                .and_then(|word| word.parse().ok())
                .filter(|value: &f64| value.is_finite());
            value.ok_or_else(|| {
                judge_error!(
                    "{member} gave a score that is not a number: {}",
                    text::shortened(text.as_bytes())
                )
            })
        };
        if let Some(percent) =
            percentage(code, &words).filter(|_| self.protocol == Protocol::Testlib)
        {
            return Ok(self.graded(self.share(f64::from(percent) / 100.0)?, &words));
        }
        match (self.protocol, code) {
            (Protocol::Testlib, 0) => member.require_success(finished).map(|()| Ruling::ACCEPTED),
            // Interpreters exit with 1 on an uncaught exception, which is also testlib's code for
            // WA.
            (Protocol::Testlib, 1 | 2) if member.program()?.has_crashed(&finished.stderr) => {
                Err(member.fault("crashed", finished))
            }
            (Protocol::Icpc, 43) if is_package && feedback("score.txt").is_some() => Err(
                judge_error!("{member} wrote score.txt for an output that it rejects"),
            ),
            (Protocol::Testlib, 1) | (Protocol::Icpc, 43) => Ok(rejection(member, "", &words)),
            (Protocol::Testlib, 2 | 4 | 8) => Ok(rejection(member, "malformed output: ", &words)),
            (Protocol::Testlib, 3) => Err(member.fault("reports a fault of the jury", finished)),
            (Protocol::Testlib, 7) if words.starts_with("points ") => {
                Ok(self.graded(self.scaled(number(&words["points ".len()..])?)?, &words))
            }
            (Protocol::Testlib, 42 | 43) => Err(judge_error!(
                "{member} exited with code {code}; is its protocol `icpc`?"
            )),
            (Protocol::Testlib, _) => Err(member.failure(finished)),
            (Protocol::Icpc, 42) => {
                let given = |name| {
                    feedback(name)
                        .map(|bytes| number(&text::lossless(&bytes)))
                        .transpose()
                };
                let points = match (given("score.txt")?, given("score_multiplier.txt")?) {
                    _ if feedback("nextpass.in").is_some() => {
                        return Err(judge_error!(
                            "{member} asks for another pass; multi-pass problems are not supported"
                        ));
                    }
                    (Some(_), Some(_)) => {
                        return Err(judge_error!(
                            "{member} wrote both score.txt and score_multiplier.txt"
                        ));
                    }
                    (Some(score), None) => Some(self.scaled(score)?),
                    (None, share) => share.map(|share| self.share(share)).transpose()?,
                };
                // In a package an accepted output may have any score.
                Ok(points.filter(|_| !is_package).map_or(
                    Ruling {
                        points,
                        ..Ruling::ACCEPTED
                    },
                    |points| self.graded(points, &words),
                ))
            }
            (Protocol::Icpc, _) => Err(judge_error!(
                "{}",
                format!(
                    "{member} exited with code {code}, and only 42 and 43 are verdicts\n{words}"
                )
                .trim_end()
            )),
        }
    }

    fn share(self, share: f64) -> Result<Points> {
        let beyond = || {
            judge_error!(
                "{} gave {share} times a test's full score; is `full_score` set?",
                self.member
            )
        };
        (0.0..=1.0)
            .contains(&share)
            .then_some(Points::Share(share))
            .ok_or_else(beyond)
    }

    fn scaled(self, value: f64) -> Result<Points> {
        match self.scale {
            Scale::Absolute | Scale::AtLeast(_) => Ok(Points::Absolute(value)),
            Scale::OutOf(full) => self.share(value / full),
        }
    }

    /// Less than a known full score is WA, and keeps its points.
    fn graded(self, points: Points, words: &str) -> Ruling {
        let earned = match (points, self.scale) {
            (Points::Share(share @ ..1.0), _) => {
                Some(format!("{}% of the", fraction(100.0 * share, None)))
            }
            (Points::Absolute(given), Scale::AtLeast(worth)) if given < worth - Scale::SLACK => {
                Some(fraction(given, Some(worth)))
            }
            (Points::Absolute(..=0.0), _) => Some("no".to_owned()),
            _ => None,
        };
        let ruling = earned.map_or(Ruling::new(Verdict::Ac, words.trim()), |earned| {
            Ruling::new(
                Verdict::Wa,
                format!("earned {earned} points: {}", words.trim()).trim_end_matches(": "),
            )
        });
        Ruling {
            points: Some(points),
            ..ruling
        }
    }
}

/// testlib's partial score. Its exit code is the number, or 50 more, so only the words tell it from
/// the other verdicts; and the words alone could be the contestant's, quoted.
fn percentage(code: i32, words: &str) -> Option<u16> {
    let percent: u16 = words
        .strip_prefix(PARTIAL)?
        .split_once(')')?
        .0
        .parse()
        .ok()?;
    [0, 50]
        .iter()
        .any(|base| (base + i32::from(percent)) % 256 == code)
        .then_some(percent)
}

fn rejection(member: &JuryProgram, prefix: &str, words: &str) -> Ruling {
    let bare = ["wrong answer ", "wrong output format "]
        .iter()
        .find_map(|known| words.strip_prefix(known));
    let words = Some(bare.unwrap_or(words).trim()).filter(|words| !words.is_empty());
    let words = words.map_or_else(|| format!("{member} rejects the output"), str::to_owned);
    Ruling::new(Verdict::Wa, format!("{prefix}{words}"))
}
