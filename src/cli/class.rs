//! `hardcase judge` on a whole class, and `hardcase merge` on its journals.

use super::exit::ExitStatus;
use super::long_runs::without_slurm;
use super::options::Global;
use super::reports::{FileOptions, Reports};
use crate::common::error::{Result, usage};
use crate::common::text::printable_name;
use crate::common::units::counted;
use crate::report::class::{ClassReport, FeedbackReport};
use crate::report::json::JsonReport;
use crate::report::{Kind, console};
use crate::workflow::class::slurm::{self, Cluster};
use crate::workflow::class::{Class, Part, Plan, journal};
use crate::workflow::cluster::{MAX_SHARDS, Shard, sbatch};
use crate::workflow::event::{Event, Sink};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The options that a task on a cluster is not given. All but the last take a value.
const NOT_FOR_TASKS: [&str; 10] = [
    "--slurm",
    "--sbatch-arg",
    "--journal",
    "--feedback",
    "--csv",
    "--html",
    "--junit",
    "--jobs",
    "-j",
    "--json",
];

#[derive(clap::Args)]
#[command(next_help_heading = "A whole class")]
pub struct ClassOptions {
    /// A CSV file that lists the contestants
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Write a page for each contestant, with nothing of the hidden tests
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Note each result in this file, and go on from there if it exists. With --slurm, a folder for
    /// the journals
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Judge only part I of N, counted from 1, into the journal
    #[arg(long, value_name = "I/N", requires = "journal")]
    shard: Option<Shard>,
    /// Run N shards as a Slurm job array, and merge them. The working folder must be shared with
    /// the nodes
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_SHARDS))]
    slurm: Option<u64>,
    /// An option for sbatch, such as --partition=short; repeat it for more
    #[arg(
        long,
        value_name = "ARG",
        requires = "slurm",
        allow_hyphen_values = true
    )]
    sbatch_arg: Vec<String>,
}

impl ClassOptions {
    pub fn is_used(&self) -> bool {
        self.roster.is_some()
            || self.feedback.is_some()
            || self.journal.is_some()
            || self.slurm.is_some()
    }

    pub fn run(&self, plan: &Plan, files: &FileOptions, global: &Global) -> Result<ExitStatus> {
        let roster = self
            .roster
            .as_ref()
            .and_then(|path| path.canonicalize().ok());
        if let Some(path) = files
            .paths()
            .find(|path| roster.is_some() && path.canonicalize().ok() == roster)
        {
            return Err(usage!(
                "{} is the roster; give the report a file of its own",
                path.display()
            ));
        }
        if let (Some(shard), Some(journal)) =
            (self.shard.filter(|shard| shard.of > 1), &self.journal)
        {
            if files.paths().chain(&self.feedback).next().is_some() {
                return Err(usage!(
                    "a shard has only some results; ask `merge` for the reports"
                ));
            }
            let count = Class::with(plan, |class| class.judge_into(&Part { shard, journal }))?;
            console::clear_bar();
            console::inform(&format!(
                "shard {shard}: {} in {}",
                counted(count, "result"),
                printable_name(&journal.to_string_lossy())
            ));
            return Ok(ExitStatus::Success);
        }
        let command = task_command(std::env::args_os());
        if let Some(shards) = self.slurm.filter(|_| !sbatch::is_installed()) {
            return Err(without_slurm(&command, shards));
        }
        report(files, self.feedback.as_deref(), global, |sink| {
            let journals = Class::with(plan, |class| match (self.slurm, &self.journal) {
                (Some(shards), folder) => {
                    let arguments = command[1..].to_vec();
                    slurm::run(
                        class,
                        Cluster {
                            shards,
                            folder: folder.as_deref(),
                            sbatch_args: &self.sbatch_arg,
                            arguments,
                        },
                    )
                }
                (None, Some(journal)) => class
                    .judge_into(&Part {
                        shard: Shard::WHOLE,
                        journal,
                    })
                    .map(|_| vec![journal.clone()]),
                (None, None) => class.judge(sink).map(|()| Vec::new()),
            })?;
            if journals.is_empty() {
                Ok(0)
            } else {
                journal::merge(&journals, sink)
            }
        })
    }
}

/// `work` returns how many attempts have no result.
pub fn report(
    files: &FileOptions,
    feedback: Option<&Path>,
    global: &Global,
    work: impl FnOnce(Sink) -> Result<usize>,
) -> Result<ExitStatus> {
    let mut reports = Reports::new(files, Kind::Class, global)?;
    if let Some(folder) = feedback {
        reports.add(Box::new(FeedbackReport::new(folder)?));
    }
    reports.add(if global.json {
        Box::new(JsonReport::new(Kind::Class, None))
    } else {
        Box::<ClassReport>::default()
    });
    let mut exit = ExitStatus::Success;
    let worked = work(&mut |event| {
        exit = exit.max(exit_of(&event));
        reports.event(&event)
    });
    if let Ok(missing @ 1..) = worked {
        console::warn(&format!(
            "incomplete: no journal has the result of {}",
            counted(missing, "submission")
        ));
        exit = ExitStatus::Incomplete;
    }
    reports.finish(worked.map(drop)).map(|()| exit)
}

fn exit_of(event: &Event) -> ExitStatus {
    match event {
        Event::Class(outline)
            if outline.unplaced.iter().any(|file| file.is_error)
                || outline
                    .problems
                    .iter()
                    .any(|problem| problem.fault.is_some()) =>
        {
            ExitStatus::Usage
        }
        Event::Graded(row) => {
            let outcomes = row.attempts().map(|(_, attempt)| attempt.outcome.as_ref());
            let exits = outcomes.map(|outcome| {
                outcome.map_or(ExitStatus::Usage, |judgement| {
                    judgement.ruling.verdict.into()
                })
            });
            exits.max().unwrap_or(ExitStatus::Success)
        }
        _ => ExitStatus::Success,
    }
}

/// This command as a shard runs it, but for its part and its journal.
fn task_command(mut words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut command = Vec::new();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let name = text.split('=').next().unwrap_or_default();
        if text == "--" {
            // The options that a task adds would be taken for files after it.
            command.extend(words.by_ref().map(|path| Path::new(".").join(path).into()));
        } else if NOT_FOR_TASKS.contains(&&*text) && text != "--json" {
            words.next();
        } else if !NOT_FOR_TASKS.contains(&name) && !text.starts_with("-j") {
            command.push(word);
        }
    }
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_keeps_only_what_bears_on_its_results() {
        let line = "hardcase -j2 judge --json w --csv g.csv --slurm=4 --roster r --sbatch-arg --x \
                    --resume -- -in";
        let command = task_command(line.split(' ').map(OsString::from));
        assert_eq!(
            command.join(" ".as_ref()),
            "hardcase judge w --roster r --resume ./-in"
        );
    }
}
