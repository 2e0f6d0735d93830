//! `hardcase verify`.

use super::exit::ExitStatus;
use super::options::{Global, warn_about};
use super::reports::{FileOptions, Reports};
use crate::common::error::{Error, Result, usage};
use crate::common::interrupt;
use crate::problem::{self, Location};
use crate::report::json::JsonReport;
use crate::report::verify::VerifyReport;
use crate::report::{Kind, console};
use crate::toolchain::Toolchain;
use crate::workflow::check::{Check, Severity};
use crate::workflow::event::Event;
use crate::workflow::verify;
use std::path::{Path, PathBuf};

/// Check that problems are fit to ship: tests, checker, validator, solutions and time limit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hardcase verify ./my-problem\n  hardcase verify --html report.html"
)]
pub struct Verify {
    /// Problems, or folders of problems [default: this folder, or else all under ./problems/]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Rewrite tests.lock, and list what changed
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    files: FileOptions,
}

impl Verify {
    pub fn run(self, global: &Global) -> Result<ExitStatus> {
        let toolchain = global.toolchain()?;
        let names = if self.problems.is_empty() {
            problem::nearby()
        } else {
            self.problems.clone()
        };
        if names.is_empty() {
            return Err(usage!(
                "this folder is no problem, and there is none in it or under ./problems/; name one"
            ));
        }
        let mut reports = Reports::new(&self.files, Kind::Verify, global)?;
        reports.add(if global.json {
            Box::new(JsonReport::new(Kind::Verify, None))
        } else {
            Box::<VerifyReport>::default()
        });
        interrupt::defer();
        let mut run = Run {
            global,
            toolchain,
            update: self.update,
            reports,
            exit: ExitStatus::Success,
        };
        let verified = names.iter().try_for_each(|name| run.verify_all_in(name));
        run.reports.finish(verified).map(|()| run.exit)
    }
}

struct Run<'a> {
    global: &'a Global,
    toolchain: &'static Toolchain,
    update: bool,
    reports: Reports,
    /// The highest so far.
    exit: ExitStatus,
}

impl Run<'_> {
    fn verify_all_in(&mut self, name: &Path) -> Result<()> {
        let found = match problem::locate(name, self.toolchain) {
            Ok(found) => found,
            Err(error) => return self.report_unfinished(name, error),
        };
        if let Some(warning) = &found.warning {
            console::warn(warning);
        }
        for location in &found.problems {
            if let Err(error) = self.verify(location) {
                let is_alone = found.problems.len() == 1;
                self.report_unfinished(if is_alone { name } else { &location.name }, error)?;
            }
        }
        Ok(())
    }

    fn verify(&mut self, location: &Location) -> Result<()> {
        let mut problem = location.load(self.toolchain)?;
        if self.update && (problem.is_bundled || problem.archive.is_some()) {
            return Err(usage!("--update cannot change {problem}"));
        }
        warn_about(&problem, &[]);
        self.global.generate_tests(&mut problem, self.toolchain)?;
        problem.require_all_tests()?;
        // A jury that fails here fails again under `verify`, which makes a finding of it.
        if let Err(error @ (Error::Usage(_) | Error::Interrupted)) =
            self.global.settle_time_limit(&mut problem, self.toolchain)
        {
            return Err(error);
        }
        let context = self.global.context(&problem, self.toolchain);
        verify::verify(context, self.update, &mut |event| {
            if matches!(&event, Event::Checked(check) if check.severity() == Severity::Fault) {
                self.exit = self.exit.max(ExitStatus::Rejected);
            }
            self.reports.event(&event)
        })
    }

    /// One broken problem does not stop the rest; an interrupt or a closed output does.
    fn report_unfinished(&mut self, name: &Path, error: Error) -> Result<()> {
        if !matches!(error, Error::Usage(_) | Error::Judge(_)) {
            return Err(error);
        }
        console::error(&error);
        self.exit = self.exit.max(ExitStatus::from(&error));
        let check = Check::unfinished(name, &error);
        self.reports.event(&Event::Checked(check))
    }
}
