//! Which checker a problem uses.

use crate::common::text::suggestion;
use hardcase_checkers::internal::{Comparison, Layout, Tolerance};
use serde::{Deserialize, Deserializer, Serialize};
use std::path::PathBuf;
use std::str::FromStr;

#[derive(Clone, Debug)]
pub enum CheckerSpec {
    Builtin(Builtin),
    Program {
        path: PathBuf,
        /// A kit checker needs none. For any other the default is testlib's.
        protocol: Option<Protocol>,
        args: Vec<String>,
        /// Whether the reference solver must run for it. A kit checker says so itself.
        needs_answer: bool,
    },
}

impl CheckerSpec {
    pub fn program(path: PathBuf, protocol: Option<Protocol>) -> CheckerSpec {
        CheckerSpec::Program {
            path,
            protocol,
            args: Vec::new(),
            needs_answer: true,
        }
    }
}

/// The program that a solution talks with, in an interactive problem.
#[derive(Clone)]
pub struct Interactor {
    pub path: PathBuf,
    pub protocol: Protocol,
}

/// What a score from a checker or an interactor means.
#[derive(Clone, Copy, Debug, Serialize)]
pub enum Scale {
    /// It is the test's points.
    Absolute,
    /// It is the test's points, and fewer than this many fail the test.
    AtLeast(f64),
    /// This much is all that the test is worth.
    OutOf(f64),
}

impl Scale {
    /// What a checker may lose by printing its points with few decimals.
    pub const SLACK: f64 = 1e-6;

    /// The fewest points that pass, where that is known.
    pub fn passing(self) -> Option<f64> {
        match self {
            Scale::Absolute => None,
            Scale::AtLeast(worth) => Some(worth - Scale::SLACK),
            Scale::OutOf(full) => Some(full),
        }
    }
}

/// What the jury's programs are told for one test.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// Further arguments for the checker or interactor.
    pub checker: Vec<String>,
    /// What those come to for a built-in checker.
    pub comparison: Option<Builtin>,
    /// What its score means, in place of the problem's scale.
    pub scale: Option<Scale>,
    /// The arguments of each validator.
    pub validators: Vec<Vec<String>>,
}

/// How an external checker is called.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// INPUT OUTPUT ANSWER; exit 0 accepts, and 1 or 2 rejects
    Testlib,
    /// INPUT ANSWER FEEDBACK_DIR with the output on standard input; exit 42 accepts, and 43 rejects
    Icpc,
}

/// A built-in comparison.
#[derive(Clone, Copy, Debug)]
pub struct Builtin(pub Comparison);

impl Builtin {
    pub const TOKENS: Builtin = Builtin(Comparison::TOKENS);

    /// The ICPC default validator with these flags.
    pub fn icpc(flags: &[String]) -> Result<Builtin, String> {
        let mut comparison = Comparison {
            layout: Layout::Icpc { same_spaces: false },
            ignore_case: true,
            tolerance: None,
        };
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            match flag.as_str() {
                "case_sensitive" => comparison.ignore_case = false,
                "space_change_sensitive" => comparison.layout = Layout::Icpc { same_spaces: true },
                "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                    let bound = flags
                        .next()
                        .and_then(|number| tolerance(number))
                        .ok_or(format!("`{flag}` needs a number that is not negative"))?;
                    let both = comparison.tolerance.get_or_insert(Tolerance {
                        absolute: 0.0,
                        relative: 0.0,
                    });
                    both.absolute = if flag.contains("relative") {
                        both.absolute
                    } else {
                        bound
                    };
                    both.relative = if flag.contains("absolute") {
                        both.relative
                    } else {
                        bound
                    };
                }
                _ => return Err(format!("the default output validator has no flag `{flag}`")),
            }
        }
        Ok(Builtin(comparison))
    }
}

fn tolerance(number: &str) -> Option<f64> {
    number
        .trim()
        .parse()
        .ok()
        .filter(|bound: &f64| bound.is_finite() && *bound >= 0.0)
}

impl FromStr for Builtin {
    type Err = String;

    fn from_str(name: &str) -> Result<Builtin, String> {
        const NAMES: [&str; 5] = ["tokens", "tokens-nocase", "lines", "exact", "float:1e-6"];
        let tokens = Comparison::TOKENS;
        Ok(Builtin(match (name, name.strip_prefix("float:")) {
            ("tokens", _) => tokens,
            ("tokens-nocase", _) => Comparison {
                ignore_case: true,
                ..tokens
            },
            ("lines", _) => Comparison {
                layout: Layout::Lines,
                ..tokens
            },
            ("exact", _) => Comparison {
                layout: Layout::Exact,
                ..tokens
            },
            (_, Some(number)) => {
                let bound = tolerance(number);
                let bound = bound.ok_or(format!(
                    "the tolerance in `{name}` must be a number that is not negative"
                ))?;
                Comparison {
                    tolerance: Some(Tolerance {
                        absolute: bound,
                        relative: bound,
                    }),
                    ..tokens
                }
            }
            _ => {
                return Err(format!(
                    "no built-in checker is called `{name}` ({}){}",
                    NAMES.join(", "),
                    suggestion(name, NAMES)
                ));
            }
        }))
    }
}

impl<'de> Deserialize<'de> for Builtin {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Builtin, D::Error> {
        crate::common::units::deserialize_parsed(from)
    }
}
