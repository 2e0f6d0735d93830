//! `hardcase judge`.

use super::options::SolutionOptions;
use super::{Exit, Global};
use crate::common::error::{Error, Result};
use crate::common::interrupt;
use crate::report::json::JsonReport;
use crate::report::terminal::{BatchReport, SingleReport};
use crate::report::{JudgeReport, console};
use crate::workflow::judge::{self, Event};
use crate::workflow::submissions::Submissions;
use std::path::PathBuf;

/// Judge source files on a problem's tests
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hardcase judge 1525 main.cpp\n  hardcase judge ./my-problem submissions/ --json")]
pub struct Judge {
    /// A folder, a name under ./problems/, or a bundled id
    problem: PathBuf,
    /// Source files, or folders with one submission a file; - is standard input
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Go on after the first test that fails
    #[arg(long)]
    all_tests: bool,
    #[command(flatten)]
    solution: SolutionOptions,
}

impl Judge {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (mut problem, toolchain) = global.open(&self.problem)?;
        let language = self.solution.apply(&mut problem, toolchain)?;
        let submissions = Submissions::gather(&self.submissions, language, toolchain)?;
        let mut reports: Vec<Box<dyn JudgeReport>> = vec![match (global.json, submissions.is_batch) {
            (true, _) => Box::new(JsonReport(&problem)),
            (false, true) => Box::new(BatchReport::default()),
            (false, false) => Box::new(SingleReport),
        }];
        if !self.submissions.iter().any(|path| crate::common::files::is_stdin(path)) {
            interrupt::defer();
        }
        let mut exit = Exit::Success;
        let judged = judge::judge(global.context(&problem, toolchain), &submissions, self.all_tests, &mut |event| {
            exit = exit.max(match &event {
                Event::Judged(judgement) => judgement.ruling.verdict.into(),
                Event::Skipped { is_error: true, .. } => Exit::Usage,
                Event::Skipped { is_error: false, .. } => Exit::Success,
            });
            // The exit code covers every submission, even if nobody reads the rest of the report.
            reports.iter_mut().try_for_each(|report| exit.after(report.event(&event)).map(drop))
        });
        console::clear_bar();
        if matches!(judged, Ok(()) | Err(Error::Interrupted)) {
            reports.iter_mut().try_for_each(|report| exit.after(report.finish()).map(drop))?;
        }
        judged.map(|()| exit)
    }
}
