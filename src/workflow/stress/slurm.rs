//! Spreading a run's shards over a Slurm cluster, as one job array.
//!
//! The journals in a shared folder are the only state. Slurm is asked which shards are in its
//! queue, and any other that still has work to do is submitted again, so a task that was killed is
//! no different from one never started.

use super::findings::Findings;
use super::journal::{self, Header, Journal};
use super::merge::Shards;
use super::plan::Plan;
use super::run::{conclude, prepare};
use super::sbatch::Queue;
use super::shard::Shard;
use crate::common::error::{Error, Result, judge_error};
use crate::common::key::Key;
use crate::common::{files, text};
use crate::sandbox::poll;
use crate::toolchain::Source;
use crate::workflow::Context;
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A shard that ends this many times in a row without passing a case is given up.
const MAX_TRIES: u32 = 4;
/// How long the controller may fail to answer.
const OUTAGE: Duration = Duration::from_secs(300);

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
            prepare(context, source, plan, findings)?.and_then(|prepared| prepared.header)
        else {
            return Ok(());
        };
        let given_seed = header
            .seed
            .map(|seed| (!cluster.has_fresh_seed).then_some(seed));
        let name = Key::of(&(&header.subject, given_seed, cluster.shards)).to_string();
        let folder = cluster
            .folder
            .clone()
            .unwrap_or_else(|| Path::new(".hardcase/slurm").join(&name[..12]));
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        let paths: Vec<PathBuf> = (1..=cluster.shards)
            .map(|number| folder.join(format!("shard-{number}.journal")))
            .collect();
        if cluster.has_fresh_seed
            && let Some((earlier, _)) = journal::read(&paths[0])?
        {
            header.seed = header.seed.and(earlier.seed.or(header.seed));
        }
        let mut arguments = cluster.arguments.clone();
        arguments.extend(header.seed.map(|seed| format!("--seed={seed}").into()));
        let queue = Queue::new(&folder, cluster.shards, &cluster.sbatch_args, arguments)?;
        let queued = queue.tasks()?;
        for (path, number) in paths.iter().zip(1..) {
            let header = Header {
                shard: Shard {
                    number,
                    of: cluster.shards,
                },
                ..header.clone()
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
        let watched = watch(context, &queue, &paths, plan.total(header.space));
        if let Err(error) = queue.cancel_all() {
            context.progress.note(&error.to_string());
        }
        *findings = Shards::read(&paths)?.findings(&context.toolchain.cache)?;
        watched
    })
}

/// Keeps each shard in the queue for as long as the result depends on it.
fn watch(context: Context, queue: &Queue, paths: &[PathBuf], total: Option<u64>) -> Result<()> {
    let (started, mut answered) = (Instant::now(), Instant::now());
    // For each shard, the cases that it had passed when it was last submitted, and the tries that
    // ended there.
    let mut tries: HashMap<u64, (u64, u32)> = HashMap::new();
    let mut shown = Shards::read(paths)?.all_passed();
    context.progress.stage(
        "stress on Slurm",
        total.map(|total| total.saturating_sub(shown)),
    );
    loop {
        // The queue is asked first: a task that has left it has written all that it will.
        match queue.tasks() {
            Err(error) if answered.elapsed() > OUTAGE => return Err(error),
            Err(_) => {}
            Ok(queued) => {
                answered = Instant::now();
                let shards = Shards::read(paths)?;
                context.progress.steps(
                    shards
                        .all_passed()
                        .saturating_sub(std::mem::replace(&mut shown, shards.all_passed())),
                );
                let needed: BTreeSet<u64> = shards
                    .unsettled()
                    .iter()
                    .map(|shard| shard.number)
                    .collect();
                if needed.is_empty() {
                    return Ok(());
                }
                queue.cancel(&queued.difference(&needed).copied().collect::<Vec<_>>());
                let absent: Vec<u64> = needed.difference(&queued).copied().collect();
                for &number in &absent {
                    let passed = shards.passed(number);
                    let earlier = tries.get(&number).copied();
                    let count = earlier
                        .filter(|&(then, _)| then == passed)
                        .map_or(0, |(_, count)| count)
                        + 1;
                    if count > MAX_TRIES {
                        return Err(given_up(
                            number,
                            &paths[number as usize - 1].with_extension("log"),
                        ));
                    }
                    if earlier.is_some() {
                        context.progress.inform(&format!(
                            "shard {number}/{} ended early; submitting it again",
                            paths.len()
                        ));
                    }
                    tries.insert(number, (passed, count));
                }
                if !absent.is_empty() {
                    context
                        .progress
                        .inform(&format!("submitted job {}", queue.submit(&absent)?));
                }
            }
        }
        // A controller is shared, so a long run asks it less and less often.
        poll(
            [],
            Some(
                (started.elapsed() / 20).clamp(Duration::from_millis(500), Duration::from_secs(15)),
            ),
        )?;
    }
}

fn given_up(number: u64, log: &Path) -> Error {
    match files::read(log) {
        Ok(said) => judge_error!(
            "shard {number} ended {MAX_TRIES} times with no progress; {} ends:\n{}",
            log.display(),
            text::tail(&said, 15, 0)
        ),
        Err(_) => judge_error!(
            "shard {number} ended {MAX_TRIES} times and left no log; is {} shared with the nodes?",
            files::folder_of(log).display()
        ),
    }
}
