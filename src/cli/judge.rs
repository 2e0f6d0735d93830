//! `hardcase judge`.

use super::exit::ExitStatus;
use super::options::Global;
use super::options::SolutionOptions;
use super::reports::{FileOptions, Reports};
use super::watch::{self, Watched};
use crate::common::error::Result;
use crate::common::{files, interrupt};
use crate::report::Kind;
use crate::report::json::JsonReport;
use crate::report::judge::{BatchReport, SingleReport};
use crate::report::since::Earlier;
use crate::workflow::batch::{self, Options};
use crate::workflow::event::Event;
use crate::workflow::submissions::Submissions;
use crate::workflow::test_filter::TestFilter;
use std::path::{Path, PathBuf};

/// Judge source files on a problem's tests
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hardcase judge 1525 main.cpp\n  \
        hardcase judge ./my-problem submissions/ --json")]
pub struct Judge {
    /// A folder, a name under ./problems/, or a bundled id
    problem: PathBuf,
    /// Source files, or folders with one submission a file; - is standard input
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Take each folder for one program of several files
    #[arg(long)]
    as_one: bool,
    /// Go on after the first test that fails
    #[arg(long)]
    all_tests: bool,
    /// Run only the tests whose names match, such as 'sample-*'; repeat it for more
    #[arg(long = "test", value_name = "GLOB")]
    tests: Vec<String>,
    /// Reuse the results of an earlier batch wherever nothing that they depend on has changed
    #[arg(long)]
    resume: bool,
    /// Show only the verdicts that differ from those in this output of --json
    #[arg(long, value_name = "FILE")]
    since: Option<PathBuf>,
    #[command(flatten)]
    solution: SolutionOptions,
    #[command(flatten)]
    files: FileOptions,
}

impl Judge {
    pub fn run(self, global: &Global) -> Result<ExitStatus> {
        let (mut problem, toolchain) = global.open_using(
            &self.problem,
            &[&self.solution.checker.checker, &self.solution.interactor],
        )?;
        global.generate_tests(&mut problem, toolchain)?;
        let language = self.solution.apply(&mut problem, toolchain)?;
        let is_one = |path: &Path| self.as_one || problem.is_answers(path, toolchain);
        let submissions = Submissions::gather(&self.submissions, &is_one, language, toolchain)?;
        let filter = TestFilter::new(&self.tests)?;
        if self.solution.editing.must_watch() {
            let programs = self.submissions.clone();
            return watch::watch(
                toolchain,
                &Watched {
                    programs,
                    inputs: Vec::new(),
                    language,
                },
            );
        }
        global.settle_time_limit(&mut problem, toolchain)?;
        let earlier = self.since.as_deref().map(Earlier::read).transpose()?;
        let mut reports = Reports::new(&self.files, Kind::Judge, global)?;
        reports.add(
            match (global.json, submissions.is_batch || earlier.is_some()) {
                (true, _) => Box::new(JsonReport::new(Kind::Judge, earlier)),
                (false, true) => Box::new(BatchReport::new(earlier)),
                (false, false) => Box::new(SingleReport),
            },
        );
        if !self.submissions.iter().any(|path| files::is_stdin(path)) {
            interrupt::defer();
        }
        let options = Options {
            build: self.solution.editing.build_options(),
            filter,
            first: watch::last_failure(),
            all_tests: self.all_tests,
            resume: self.resume,
        };
        let mut exit = ExitStatus::Success;
        let judged = batch::judge(
            global.context(&problem, toolchain),
            &submissions,
            &options,
            &mut |event| {
                if let Event::Judged(judgement) = &event
                    && let Some(test) = judgement.failures().next()
                {
                    watch::note_failure(&test.name);
                }
                exit = exit.max(match &event {
                    Event::Judged(judgement) => judgement.ruling.verdict.into(),
                    Event::Skipped { is_error: true, .. } => ExitStatus::Usage,
                    _ => ExitStatus::Success,
                });
                reports.event(&event)
            },
        );
        reports.finish(judged).map(|()| exit)
    }
}
