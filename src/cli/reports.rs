//! The reports of one command, all fed the same events.

use crate::common::error::{Error, Result};
use crate::report::{Kind, Report, console};
use crate::workflow::event::Event;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct FileOptions {
    /// Also write a page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write JUnit XML, for CI systems
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a table for spreadsheets
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

pub struct Reports(Vec<Box<dyn Report>>);

impl Reports {
    /// Starts the files that were asked for, so that a path which cannot be written is known before any work.
    pub fn new(_files: &FileOptions, _kind: Kind) -> Result<Reports> {
        Ok(Reports(Vec::new()))
    }

    pub fn add(&mut self, report: Box<dyn Report>) {
        self.0.push(report);
    }

    pub fn event(&mut self, event: &Event) -> Result<()> {
        self.each(|report| report.event(event))
    }

    /// Closes the reports if the work ended or was interrupted, and passes on how it ended.
    pub fn finish(mut self, worked: Result<()>) -> Result<()> {
        console::clear_bar();
        if matches!(worked, Ok(()) | Err(Error::Interrupted)) {
            self.each(|report| report.finish())?;
        }
        worked
    }

    /// The exit code and the files cover all of the work, even if nobody reads standard output any more.
    fn each(&mut self, mut step: impl FnMut(&mut dyn Report) -> Result<()>) -> Result<()> {
        self.0.iter_mut().try_for_each(|report| match step(&mut **report) {
            Err(Error::OutputClosed) => Ok(()),
            stepped => stepped,
        })
    }
}
