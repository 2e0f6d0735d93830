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
use super::sbatch::attempts::Attempts;
use super::sbatch::retry::{Backoff, Cause, MAX_OUTAGE, Progress};
use super::sbatch::{Listing, Queue};
use super::shard::Shard;
use crate::common::error::{Error, Result, judge_error};
use crate::common::key::Key;
use crate::common::units::Time;
use crate::common::{files, text};
use crate::sandbox::poll;
use crate::toolchain::Source;
use crate::workflow::Context;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A shard that ends this many times in a row without passing a case is given up.
const MAX_TRIES: u32 = 4;
/// The least and the most time between two looks at the queue.
const MIN_PAUSE: Duration = Duration::from_millis(500);
const MAX_PAUSE: Duration = Duration::from_secs(15);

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
    let started = Instant::now();
    let mut last_answer = started;
    let mut shown = Shards::read(paths)?.all_passed();
    let remaining = total.map(|total| total.saturating_sub(shown));
    context.progress.stage("stress on Slurm", remaining);
    let mut submitter = Submitter {
        context,
        queue,
        paths,
        attempts: Attempts::default(),
        backoff: None,
    };
    loop {
        // The queue is asked first: a task that has left it has written all that it will.
        match queue.list() {
            Err(error) if last_answer.elapsed() > MAX_OUTAGE => return Err(error),
            Err(_) => {}
            Ok(listing) => {
                last_answer = Instant::now();
                let shards = Shards::read(paths)?;
                let passed = shards.all_passed();
                context.progress.steps(passed.saturating_sub(shown));
                shown = passed;
                let unsettled = shards.unsettled();
                let needed: BTreeSet<u64> = unsettled.iter().map(|shard| shard.number).collect();
                if needed.is_empty() {
                    return Ok(());
                }
                queue.cancel_surplus(&listing, &needed);
                submitter.fill_queue(&listing, &needed, &shards)?;
            }
        }
        // A controller is shared, so a long run asks it less and less often.
        let pause = (started.elapsed() / 20).clamp(MIN_PAUSE, MAX_PAUSE);
        poll([], Some(pause))?;
    }
}

/// Submits the shards that have no task.
struct Submitter<'a> {
    context: Context<'a>,
    queue: &'a Queue<'a>,
    paths: &'a [PathBuf],
    attempts: Attempts,
    /// Set while `sbatch` keeps failing.
    backoff: Option<Backoff>,
}

impl Submitter<'_> {
    /// Each try follows a new listing, so a failed call that did reach the queue is not repeated.
    fn fill_queue(
        &mut self,
        listing: &Listing,
        needed: &BTreeSet<u64>,
        shards: &Shards,
    ) -> Result<()> {
        let queued = listing.shards();
        for &number in &queued {
            if needed.contains(&number) {
                self.attempts.begin(number, shards.passed(number));
            }
        }
        let absent: Vec<u64> = needed.difference(&queued).copied().collect();
        if absent.is_empty() {
            self.backoff = None;
            return Ok(());
        }
        for &number in &absent {
            self.note_absence(number, shards.passed(number))?;
        }
        let is_due = |backoff: &Backoff| backoff.is_due(Instant::now());
        if !self.backoff.as_ref().is_none_or(is_due) {
            return Ok(());
        }
        match self.queue.submit(&absent)? {
            Ok(job) => {
                self.context.progress.inform(&format!("submitted {job}"));
                self.backoff = None;
                for number in absent {
                    self.attempts.begin(number, shards.passed(number));
                }
                Ok(())
            }
            Err(message) if !queued.is_empty() => self.back_off(message, Progress::TasksQueued),
            Err(message) if self.attempts.is_empty() => {
                self.back_off(message, Progress::NothingSubmitted)
            }
            Err(message) => self.back_off(message, Progress::NoTasksLeft),
        }
    }

    fn note_absence(&mut self, number: u64, passed: u64) -> Result<()> {
        match self.attempts.end(number, passed) {
            Some(MAX_TRIES..) => {
                let log = self.paths[number as usize - 1].with_extension("log");
                return Err(given_up(number, &log));
            }
            Some(_) => self.context.progress.inform(&format!(
                "shard {number}/{} ended early; submitting it again",
                self.paths.len()
            )),
            None => {}
        }
        Ok(())
    }

    /// Sets the time of the next try, or ends the run with sbatch's `message`.
    fn back_off(&mut self, message: String, progress: Progress) -> Result<()> {
        let now = Instant::now();
        let cause = Cause::of(&message);
        let backoff = self.backoff.get_or_insert(Backoff::starting(now));
        match backoff.after(cause, progress, now) {
            Some(delay) => {
                let notice = format!("{message}\ntrying again in {}", Time(delay));
                self.context.progress.inform(&notice);
                Ok(())
            }
            None if cause == Cause::Unreachable => Err(Error::Judge(message)),
            None => Err(Error::Usage(message)),
        }
    }
}

fn given_up(number: u64, log: &Path) -> Error {
    match files::read(log) {
        Ok(logged) => judge_error!(
            "shard {number} ended {MAX_TRIES} times with no progress; {} ends:\n{}",
            log.display(),
            text::tail(&logged, 15, 0)
        ),
        Err(_) => judge_error!(
            "shard {number} ended {MAX_TRIES} times and left no log; is {} shared with the nodes?",
            files::folder_of(log).display()
        ),
    }
}
