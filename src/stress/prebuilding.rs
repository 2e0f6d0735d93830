//! The builds that a failure will wait for, made beside the first ones.

use super::plan::Plan;
use super::sanitizing::Sanitized;
use super::screen::further_references;
use super::tester::OnIdle;
use crate::context::Context;
use crate::toolchain::Source;
use std::sync::mpsc;

/// Does `work`, and meanwhile puts those builds into the cache. Whoever needs one meets its errors.
pub fn beside<T>(
    context: Context,
    source: &Source,
    plan: &Plan,
    sanitized: &Sanitized,
    work: impl FnOnce(OnIdle) -> T,
) -> T {
    if context.jobs < 2 || !plan.is_portfolio() || plan.cases.is_some() {
        return work(&|| ());
    }
    std::thread::scope(|scope| {
        scope.spawn(|| match further_references(context, source).first() {
            Some(witness) => drop(witness.program.build()),
            None => drop(sanitized.built_reference()),
        });
        // This one is needed last, to explain the shrunk input.
        let (idle, wait) = mpsc::channel();
        scope.spawn(move || {
            if sanitized.is_of_use() && wait.recv().is_ok() {
                let _ = sanitized.solution();
            }
        });
        work(&move || _ = idle.send(()))
    })
}
