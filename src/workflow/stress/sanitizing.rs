//! Finding the line of a crash in C or C++, by one sanitized run.

use super::failure::{Failure, Recurrence};
use super::tester::Tester;
use crate::common::error::{Error, Result};
use crate::common::verdict::Verdict;
use crate::jury::Solution;
use crate::toolchain::Variant;
use crate::workflow::context::Context;

/// Adds what the sanitizers find to the message of an RE or a flaky failure. The verdict stays.
pub fn add_diagnosis(context: Context, tester: &Tester, failure: &mut Failure) -> Result<()> {
    let source = tester.source();
    let is_obscure =
        failure.ruling.verdict == Verdict::Re || failure.recurrence != Recurrence::Steady;
    if !is_obscure || !source.is_c_or_cpp() || tester.is_sanitized()? {
        return Ok(());
    }
    let mut source = source.clone();
    source.options.sanitize = true;
    context.progress.stage("running it sanitized", None);
    let diagnose = || {
        let built = Solution::of(context.problem, context.toolchain, &source, Variant::Plain)?;
        let outcome = tester.run_unchecked(&mut built.map_err(Error::Usage)?, &failure.input)?;
        Ok(outcome.run.and_then(|run| run.ended.report.diagnosis))
    };
    match diagnose() {
        Ok(Some(diagnosis)) => failure
            .ruling
            .add_note(&format!("with --sanitize: {diagnosis}")),
        Ok(None) => {}
        Err(Error::Usage(cause) | Error::Judge(cause)) => {
            let cause = cause.lines().next().unwrap_or_default();
            context
                .progress
                .note(&format!("cannot look for the line: {cause}"));
        }
        Err(error) => return Err(error),
    }
    Ok(())
}
