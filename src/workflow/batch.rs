//! `judge` on what the command line names: one file, or a class's worth.

use super::Context;
use super::event::{Event, Sink};
use super::judge::{Judge, Judgement};
use super::submissions::Submissions;
use crate::common::error::{Error, Result};
use crate::common::units::counted;
use crate::common::{files, parallel};
use crate::toolchain::{IncludeScope, Source};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub struct Options {
    pub all_tests: bool,
    /// Whether to reuse the results of an earlier batch, where nothing that they depend on has
    /// changed.
    pub resume: bool,
}

/// Judges every submission, and reports them in order.
pub fn judge(
    context: Context,
    submissions: &Submissions,
    options: Options,
    report: Sink,
) -> Result<()> {
    let Context {
        toolchain,
        jobs,
        progress,
        ..
    } = context;
    let read = |path: &Path| {
        let source = Source::read(
            toolchain,
            path,
            submissions.language_of(path, toolchain),
            IncludeScope::Alone,
        )?;
        toolchain.tool(source.language).map(|_| source)
    };
    // A mistake in the call should not have to wait for the jury to be built.
    let lone = (!submissions.is_batch)
        .then(|| read(&submissions.sources[0]))
        .transpose()?;
    let court = Judge::prepare(context, options.all_tests)?;
    report(Event::problem(context.problem, court.tests()))?;
    let judge = |source: &Source, worker: &mut Vec<_>| match if options.resume {
        court.recall(source)?
    } else {
        None
    } {
        Some(earlier) => Ok((
            Judgement {
                submission: files::spelt(&source.path),
                ..earlier
            },
            true,
        )),
        None => court
            .judge_and_remember(source, worker)
            .map(|judgement| (judgement, false)),
    };
    if let Some(source) = lone {
        progress.stage(
            &format!("judging {}", files::name(&source.path)),
            Some(court.tests().len() as u64),
        );
        let worker = &mut court.workers(1)[0];
        return report(Event::Judged(if options.resume {
            judge(&source, worker)?.0
        } else {
            court.judge(&source, worker, &|| progress.step())?
        }));
    }

    for (path, reason) in &submissions.skipped {
        report(Event::Skipped {
            submission: files::name(path),
            reason: (*reason).to_owned(),
            is_error: false,
        })?;
    }
    progress.stage("judging", Some(submissions.sources.len() as u64));
    let work = |worker: &mut Vec<_>, path: &PathBuf| {
        let judged = read(path).and_then(|source| judge(&source, worker));
        progress.step();
        match judged {
            Err(Error::Usage(reason)) => Ok((
                Event::Skipped {
                    submission: files::name(path),
                    reason,
                    is_error: true,
                },
                false,
            )),
            judged => judged.map(|(judgement, is_reused)| (Event::Judged(judgement), is_reused)),
        }
    };
    let mut reused = 0u64;
    parallel::in_order(
        &mut court.workers(submissions.sources.len()),
        32 * jobs,
        submissions.sources.iter(),
        work,
        |(event, is_reused)| {
            reused += u64::from(is_reused);
            report(event).map(ControlFlow::Continue)
        },
    )?;
    if options.resume {
        progress.inform(&format!(
            "reused {} of earlier runs",
            counted(reused, "result")
        ));
    }
    Ok(())
}
