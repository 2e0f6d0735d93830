//! The builds that a failure will wait for, made beside the first ones.

use super::plan::Plan;
use super::sanitizing::Sanitized;
use super::screen::further_references;
use crate::context::Context;
use crate::toolchain::Source;

/// Does `work`, and meanwhile puts those builds into the cache. Whoever needs one meets its errors.
pub fn beside<T>(
    context: Context,
    source: &Source,
    plan: &Plan,
    sanitized: &Sanitized,
    work: impl FnOnce() -> T,
) -> T {
    if context.jobs < 2 || !plan.is_portfolio() || plan.cases.is_some() {
        return work();
    }
    std::thread::scope(|scope| {
        scope.spawn(|| sanitized.is_of_use().then(|| sanitized.solution()));
        scope.spawn(|| match further_references(context, source).first() {
            Some(witness) => drop(witness.program.build()),
            None => drop(sanitized.built_reference()),
        });
        work()
    })
}
