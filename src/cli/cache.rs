//! `hardcase cache`.

use super::exit::ExitStatus;
use super::options::Global;
use crate::common::error::Result;
use crate::common::units::Size;
use crate::report::cache::Survey;
use crate::report::{console, json};
use crate::toolchain;

/// Show the size of the cache by kind, or prune it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hardcase cache\n  hardcase cache --prune 500MiB")]
pub struct Cache {
    /// Drop the least recently used entries until the rest fit in this size; 0 drops all that can
    /// be made again
    #[arg(long, value_name = "SIZE", value_parser = Size::or_zero)]
    prune: Option<Size>,
}

impl Cache {
    pub fn run(self, global: &Global) -> Result<ExitStatus> {
        let cache = toolchain::Cache::open()?;
        let survey = Survey {
            folder: cache.root(),
            limit: toolchain::Cache::limit()?,
            pruned: self.prune.map(|Size(size)| cache.prune(size)).transpose()?,
            amounts: cache.amounts(),
        };
        ExitStatus::Success.after(match global.json {
            true => json::print(None, survey.json()),
            false => console::print(&survey.text()),
        })
    }
}
