//! The sanitized builds of the solution and the reference, each made when it is first needed.

use crate::common::error::Result;
use crate::context::Context;
use crate::jury::Solution;
use crate::toolchain::{Source, Variant};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// With the reason why there is none.
type Build = Result<Solution, String>;

#[derive(Clone)]
pub struct Sanitized<'a> {
    context: Context<'a>,
    source: &'a Source,
    solution: Arc<OnceLock<Build>>,
    has_begun_solution: Arc<AtomicBool>,
    reference: Arc<OnceLock<Option<Solution>>>,
}

fn built(context: Context, source: &Source) -> Build {
    let mut source = source.clone();
    source.options.sanitize = true;
    source.is_instrumented = true;
    let built = Solution::of(context.problem, context.toolchain, &source, Variant::Plain);
    let cause = |text: String| text.lines().next().unwrap_or_default().to_owned();
    built
        .map_err(|error| error.to_string())
        .flatten()
        .map_err(cause)
}

impl<'a> Sanitized<'a> {
    pub fn new(context: Context<'a>, source: &'a Source) -> Sanitized<'a> {
        Sanitized {
            context,
            source,
            solution: Arc::default(),
            has_begun_solution: Arc::default(),
            reference: Arc::default(),
        }
    }

    /// Whether sanitizers can tell more of the solution than its own build does.
    pub fn is_of_use(&self) -> bool {
        self.source.is_c_or_cpp() && !self.source.is_sanitized()
    }

    pub fn solution(&self) -> Build {
        self.has_begun_solution.store(true, Relaxed);
        self.solution
            .get_or_init(|| built(self.context, self.source))
            .clone()
    }

    /// `None` unless it is in C or C++, and `is_sound` holds of it. A failure is about to be
    /// explained, so the solution is built beside it.
    pub fn reference(&self, is_sound: impl FnOnce(&mut Solution) -> bool) -> Option<Solution> {
        let build = || {
            let mut reference = std::thread::scope(|scope| {
                let is_due = self.is_of_use() && !self.has_begun_solution.load(Relaxed);
                if self.context.jobs > 1 && is_due {
                    scope.spawn(|| self.solution());
                }
                self.built_reference()
            })?;
            is_sound(&mut reference).then_some(reference)
        };
        self.reference.get_or_init(build).clone()
    }

    /// The reference, before it is known to be sound.
    pub fn built_reference(&self) -> Option<Solution> {
        let Context {
            problem, toolchain, ..
        } = self.context;
        let source = problem.jury_source(problem.solver.as_ref()?, toolchain);
        built(self.context, &source.ok().filter(Source::is_c_or_cpp)?).ok()
    }
}
