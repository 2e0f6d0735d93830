//! `hardcase harden`.

use super::exit::ExitStatus;
use super::options::{CheckerOptions, Global};
use super::reports::{FileOptions, Reports};
use crate::common::error::Result;
use crate::common::interrupt;
use crate::common::units::Time;
use crate::problem::TestHome;
use crate::report::harden::HardenReport;
use crate::report::json::JsonReport;
use crate::report::{Kind, console};
use crate::workflow::event::Event;
use crate::workflow::harden::{self, Plan};
use crate::workflow::seeds;
use std::path::PathBuf;

/// Find the wrong programs that a problem's tests let through, and the tests that catch them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hardcase harden ./my-problem --html weak.html\n  \
    hardcase harden ./my-problem --write --time 5min"
)]
pub struct Harden {
    /// A folder, a name under ./problems/, or a bundled id
    problem: PathBuf,
    /// Add the new tests to the problem. Nothing is deleted or overwritten
    #[arg(long)]
    write: bool,
    /// The most time to take
    #[arg(long, value_name = "T", default_value = "2min")]
    time: Time,
    /// The seed of the inputs [default: a fresh one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Also write a page that works offline, with the table of which test catches what
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    checker: CheckerOptions,
}

impl Harden {
    pub fn run(self, global: &Global) -> Result<ExitStatus> {
        let (mut problem, toolchain) = global.open(&self.problem)?;
        global.generate_tests(&mut problem, toolchain)?;
        self.checker.apply(&mut problem)?;
        let plan = Plan {
            time: self.time.0,
            seed: self.seed.unwrap_or_else(seeds::fresh),
            home: self.write.then(|| TestHome::of(&problem)).transpose()?,
        };
        let mut reports = Reports::new(&FileOptions::page(self.html), Kind::Harden, global)?;
        reports.add(if global.json {
            Box::new(JsonReport::new(Kind::Harden, None))
        } else {
            Box::new(HardenReport)
        });
        console::inform(&format!("seed {}", plan.seed));
        interrupt::defer();
        global.settle_time_limit(&mut problem, toolchain)?;
        let found = harden::harden(global.context(&problem, toolchain), &plan)?;
        console::clear_bar();
        let exit = match found.leaves_a_wrong_program() {
            _ if found.was_interrupted => ExitStatus::Interrupted,
            true => ExitStatus::Rejected,
            false => ExitStatus::Success,
        };
        reports.event(&Event::problem(&problem, &[]))?;
        let reported = reports.event(&Event::Hardened(found));
        reports.finish(reported).map(|()| exit)
    }
}
