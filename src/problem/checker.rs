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
}

impl FromStr for Builtin {
    type Err = String;

    fn from_str(name: &str) -> Result<Builtin, String> {
        const NAMES: [&str; 5] = ["tokens", "tokens-nocase", "lines", "exact", "float:1e-6"];
        let tokens = Comparison::TOKENS;
        Ok(Builtin(match (name, name.strip_prefix("float:")) {
            ("tokens", _) => tokens,
            ("tokens-nocase", _) => Comparison { ignore_case: true, ..tokens },
            ("lines", _) => Comparison { layout: Layout::Lines, ..tokens },
            ("exact", _) => Comparison { layout: Layout::Exact, ..tokens },
            (_, Some(number)) => {
                let bound = number.trim().parse().ok().filter(|bound: &f64| bound.is_finite() && *bound >= 0.0);
                let bound = bound.ok_or(format!("the tolerance in `{name}` must be a number that is not negative"))?;
                Comparison { tolerance: Some(Tolerance { absolute: bound, relative: bound }), ..tokens }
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
