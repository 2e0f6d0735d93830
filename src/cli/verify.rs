//! `hardcase verify`.

use super::exit::ExitStatus;
use super::options::Global;
use super::reports::{FileOptions, Reports};
use crate::common::error::{Error, Result, usage};
use crate::common::interrupt;
use crate::problem;
use crate::report::json::JsonReport;
use crate::report::verify::VerifyReport;
use crate::report::{Kind, console};
use crate::workflow::check::{Check, Severity};
use crate::workflow::event::Event;
use crate::workflow::verify;
use std::path::PathBuf;

/// Check that problems are fit to ship: tests, checker, validator, solutions and time limit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hardcase verify ./my-problem\n  hardcase verify --html report.html"
)]
pub struct Verify {
    /// Folders, names under ./problems/, or bundled ids [default: this folder, or else all under
    /// ./problems/]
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
            self.problems
        };
        if names.is_empty() {
            return Err(usage!(
                "this folder is no problem, and there is none under ./problems/; name one"
            ));
        }
        let mut reports = Reports::new(&self.files, Kind::Verify, global)?;
        reports.add(if global.json {
            Box::new(JsonReport::new(Kind::Verify, None))
        } else {
            Box::<VerifyReport>::default()
        });
        interrupt::defer();
        let mut exit = ExitStatus::Success;
        let verified = names.iter().try_for_each(|name| {
            let verified = problem::find(name, toolchain).and_then(|mut problem| {
                if self.update && (problem.is_bundled || problem.archive.is_some()) {
                    return Err(usage!("--update cannot change {problem}"));
                }
                problem.warnings.iter().for_each(|warning| console::warn(warning));
                // A jury that fails here fails again under `verify`, which makes a finding of it.
                if let Err(error @ (Error::Usage(_) | Error::Interrupted)) =
                    global.settle_time_limit(&mut problem, toolchain)
                {
                    return Err(error);
                }
                verify::verify(global.context(&problem, toolchain), self.update, &mut |event| {
                    if matches!(&event, Event::Checked(check) if check.severity() == Severity::Fault) {
                        exit = exit.max(ExitStatus::Rejected);
                    }
                    reports.event(&event)
                })
            });
            // One broken problem does not stop the rest.
            if let Err(error @ (Error::Usage(_) | Error::Judge(_))) = &verified {
                console::error(error);
                exit = exit.max(ExitStatus::from(error));
                return reports.event(&Event::Checked(Check::unfinished(name, error)));
            }
            verified
        });
        reports.finish(verified).map(|()| exit)
    }
}
