//! Holds the bundled jury programs to knowledge that does not come from them.

mod p1525;
mod p27526;

use hardcase_checkers::internal::Blame;
use hardcase_checkers::{Case, Fault};

/// Runs a checker as the kit's `main` does.
fn decide(
    check: impl Fn(&mut Case) -> Result<(), Fault>,
    input: &str,
    output: &str,
    answer: Option<&str>,
) -> Result<(), Fault> {
    let mut case = Case::new(
        input.as_bytes(),
        output.as_bytes(),
        answer.map(str::as_bytes),
    );
    check(&mut case)?;
    case.output.end()
}

/// The message of a rejection, which must be charged to `blame`.
#[track_caller]
fn rejection(outcome: Result<(), Fault>, blame: Blame) -> String {
    let fault = outcome.expect_err("it was accepted");
    assert_eq!(fault.blame(), blame, "{fault}");
    fault.to_string()
}
