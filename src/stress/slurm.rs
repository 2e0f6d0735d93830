//! Spreading a stress run's shards over a Slurm cluster.

use super::findings::Findings;
use super::journal::{self, Journal};
use super::merge::Shards;
use super::plan::Plan;
use super::prepare::prepare;
use super::run::conclude;
use crate::cluster::sbatch::Queue;
use crate::cluster::{Shard, Standing, watch};
use crate::common::error::Result;
use crate::common::key::Key;

use crate::context::Context;
use crate::engine::Store;
use crate::toolchain::Source;

use std::ffi::OsString;
use std::path::PathBuf;

pub struct Cluster {
    pub shards: u64,
    /// Where the journals go. By default that is a folder named after the run, under the working
    /// folder.
    pub folder: Option<PathBuf>,
    pub sbatch_args: Vec<String>,
    /// The arguments of a shard's command, without its shard, journal and seed.
    pub arguments: Vec<OsString>,
    /// Whether the seed was drawn just now, so that an earlier run's takes its place.
    pub has_fresh_seed: bool,
}

pub fn run(context: Context, source: &Source, plan: &Plan, cluster: &Cluster) -> Result<Findings> {
    conclude(context, plan, |findings| {
        let Some(mut header) =
            prepare(context, source, plan, findings, &|| ())?.and_then(|prepared| prepared.header)
        else {
            return Ok(());
        };
        let given_seed = header
            .run
            .seed
            .map(|seed| (!cluster.has_fresh_seed).then_some(seed));
        let name = Key::of(&(&header.identity, given_seed, cluster.shards)).to_string();
        let folder = cluster
            .folder
            .clone()
            .unwrap_or_else(|| plan.work_folder.join("slurm").join(&name[..12]));
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        let paths: Vec<PathBuf> = (1..=cluster.shards)
            .map(|number| folder.join(format!("shard-{number}.journal")))
            .collect();
        if cluster.has_fresh_seed
            && let Some((earlier, _)) = journal::read(&paths[0])?
        {
            header.run.seed = header.run.seed.and(earlier.run.seed.or(header.run.seed));
        }
        let mut arguments = cluster.arguments.clone();
        arguments.extend(header.run.seed.map(|seed| format!("--seed={seed}").into()));
        let queue = Queue::new(&folder, cluster.shards, &cluster.sbatch_args, arguments)?;
        let queued = queue.tasks()?;
        for (path, number) in paths.iter().zip(1..) {
            let mut header = header.clone();
            header.shard = Shard {
                number,
                of: cluster.shards,
            };
            // A task that an earlier command left running holds its journal.
            if queued.contains(&number) {
                journal::take_up(path, &header)?;
            } else {
                let (mut journal, record) = Journal::open(path, header)?;
                journal.append(&journal::Record {
                    cases: plan.cases,
                    ..record
                })?;
            }
        }
        context
            .progress
            .inform(&format!("journals and logs are in {}", folder.display()));
        let standing = || {
            let shards = Shards::read(&paths)?;
            Ok(Standing {
                done: (1..=cluster.shards)
                    .map(|number| shards.passed(number))
                    .collect(),
                needed: shards
                    .unsettled()
                    .iter()
                    .map(|shard| shard.number)
                    .collect(),
            })
        };
        let watched = watch(
            context.progress,
            &queue,
            &paths,
            plan.total(header.run.space),
            &standing,
        );
        let store = Store::of_failures(&plan.work_folder, &context.toolchain.cache);
        *findings = Shards::read(&paths)?.findings(&store)?;
        watched
    })
}
