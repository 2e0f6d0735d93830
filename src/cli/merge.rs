//! `hardcase merge`.

use super::exit::ExitStatus;
use super::options::Global;
use super::reports::{FileOptions, Reports};
use super::stress::{exit_of, replay_command};
use crate::common::error::Result;
use crate::report::Kind;
use crate::report::json::JsonReport;
use crate::report::stress::StressReport;
use crate::toolchain::Cache;
use crate::workflow::event::Event;
use crate::workflow::stress::Shards;
use std::path::PathBuf;

/// Combine the journals of a run's shards into the result that one machine would have given
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hardcase merge shard-*.journal")]
pub struct Merge {
    /// Files that `stress --journal` wrote
    #[arg(required = true, value_name = "JOURNAL")]
    journals: Vec<PathBuf>,
    #[command(flatten)]
    files: FileOptions,
}

impl Merge {
    pub fn run(self, global: &Global) -> Result<ExitStatus> {
        let shards = Shards::read(&self.journals)?;
        let findings = shards.findings(&Cache::open()?)?;
        let mut reports = Reports::new(&self.files, Kind::Stress, global)?;
        reports.add(if global.json {
            Box::new(JsonReport::new(Kind::Stress, None))
        } else {
            Box::new(StressReport)
        });
        let exit = exit_of(&findings);
        let replay = replay_command(&shards.header.command_for_shell(), &findings);
        let reported = reports.event(&Event::Stressed {
            solution: shards.header.solution,
            findings,
            replay,
        });
        reports.finish(reported).map(|()| exit)
    }
}
