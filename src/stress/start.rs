//! Setting a stress run up, and choosing which kind it is.

use super::costliest::Costliest;
use super::findings::Findings;
use super::journal::{Header, Journal};
use super::oracle::{Manner, StressOracle};
use super::plan::{Inputs, Plan};
use super::prepare::{Prepared, prepare};
use super::remarks::Topic;
use super::run::{Run, conclude, engine_of};
use super::sanitizing::Sanitized;
use super::screen::Screen;
use super::search::{Checkpoint, Search};
use super::tester::OnIdle;
use super::{earlier, inferred, portfolio, prebuilding};
use crate::common::error::Result;
use crate::context::Context;
use crate::engine::Store;
use crate::jury::Validator;
use crate::search::Sources;
use crate::suite::stored_cases;
use crate::toolchain::Source;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

/// Searches for an input on which the solution fails, and shrinks it.
pub fn stress(context: Context, source: &Source, plan: &Plan) -> Result<Findings> {
    if inferred::is_needed(context, plan) {
        return inferred::stress(context, plan, |context, plan| stress(context, source, plan));
    }
    let sanitized = Sanitized::new(context, source);
    let search = |findings: &mut Findings, on_idle: OnIdle| {
        let Some(Prepared {
            mut tester,
            sources,
            header,
        }) = prepare(context, source, plan, findings, on_idle)?
        else {
            return Ok(());
        };
        let stored_tests = if plan.seeks_slowest {
            Vec::new()
        } else {
            stored_cases::load(context.problem, &mut tester.validator)?
        };
        let screen = Screen::new(
            context,
            source,
            sanitized.clone(),
            &stored_tests,
            plan.is_guessed,
        );
        let remarks = tester.remarks.clone();
        let wider = |path: &PathBuf| Validator::of_spec(context.problem, path);
        let oracle = StressOracle {
            context,
            plan,
            tester,
            stored_tests: &stored_tests,
            screen: screen.clone(),
            manner: Manner::Own,
            others: Default::default(),
            wider: plan.wider_specs.iter().map(wider).collect(),
            passes: Default::default(),
            owes_retries: false,
        };
        let store = Store::of_failures(&plan.work_folder, &context.toolchain.cache);
        let kept = Store {
            folder: plan.work_folder.join("remarks"),
            ..store.clone()
        };
        let engine = engine_of(oracle, &sources, &store);
        let ended = Run {
            context,
            plan,
            engine,
            store,
            findings,
        }
        .go(source, sources, header);
        let voided = screen.voided.load(Ordering::Relaxed);
        *if plan.is_guessed {
            &mut findings.left_out
        } else {
            &mut findings.disputed
        } = voided;
        findings.remarks = remarks.kept_in(&kept)?;
        findings
            .remarks
            .retain(|remark| remark.topic != Topic::Jury || !plan.is_guessed);
        ended
    };
    let findings = prebuilding::beside(context, source, plan, &sanitized, |on_idle| {
        conclude(context, plan, |findings| search(findings, on_idle))
    })?;
    if let Some(found) = findings
        .counterexample()
        .filter(|found| found.failure.test.is_none())
    {
        earlier::remember(context, &plan.work_folder, source, &found.path);
    }
    Ok(findings)
}

impl Run<'_, '_> {
    fn go(&mut self, source: &Source, sources: Sources, header: Option<Header>) -> Result<()> {
        let Run { context, plan, .. } = *self;
        if let Inputs::File { path, .. } = &plan.inputs {
            return self.replay(path);
        } else if plan.retries_earlier && self.retry_earlier(source)? {
            return Ok(());
        } else if plan.is_portfolio() {
            return portfolio::search(self, source, sources);
        }
        let mut checkpoint = Checkpoint::default();
        if let Some((path, header)) = plan.journal.as_deref().zip(header) {
            let (journal, record) = Journal::open(path, header)?;
            checkpoint = Checkpoint {
                journal: Some(journal),
                record,
            };
        }
        self.search(Search {
            context,
            plan,
            sources,
            checkpoint,
            costliest: Costliest::default(),
        })
    }
}
