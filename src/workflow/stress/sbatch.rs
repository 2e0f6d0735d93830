//! Slurm's commands, for the tasks of one run. No shell reads a path or an option on the way.

use crate::common::error::{Blame, Result, judge_error, usage};
use crate::common::key::Key;
use crate::common::{files, text};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The script is the same for every run. Whatever varies reaches it as an argument.
const SCRIPT: &str = r#"#!/bin/sh
# One shard of `hardcase stress --slurm`. Arguments: FOLDER SHARDS HARDCASE ARGS...
stem="$1/shard-$SLURM_ARRAY_TASK_ID" shard="$SLURM_ARRAY_TASK_ID/$2"
shift 2
exec "$@" --jobs="${SLURM_CPUS_PER_TASK:-1}" --shard="$shard" --journal="$stem.journal" >>"$stem.log" 2>&1
"#;

pub struct Queue<'a> {
    /// The jobs' name, which follows from the folder: so tasks of an earlier command are found too.
    name: String,
    script: PathBuf,
    options: &'a [String],
    arguments: Vec<OsString>,
}

pub fn is_installed() -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join("sbatch").is_file())
}

impl<'a> Queue<'a> {
    pub fn new(
        folder: &Path,
        shards: u64,
        options: &'a [String],
        arguments: Vec<OsString>,
    ) -> Result<Queue<'a>> {
        let script = folder.join("task.sh");
        files::write_atomically(&script, SCRIPT.as_bytes())?;
        let program = std::env::current_exe().or_judge(|| "cannot find hardcase's own binary")?;
        let arguments = [folder.into(), shards.to_string().into(), program.into()]
            .into_iter()
            .chain(arguments)
            .collect();
        let name = format!(
            "hardcase-{:.12}",
            Key::of(&folder.canonicalize().unwrap_or_default().as_os_str()).to_string()
        );
        Ok(Queue {
            name,
            script,
            options,
            arguments,
        })
    }

    /// Returns the job's id.
    pub fn submit(&self, shards: &[u64]) -> Result<String> {
        let runs = shards
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| format!("{}-{}", run[0], run[run.len() - 1]));
        let mut sbatch = Command::new("sbatch");
        // Of two equal options the later wins. The user's may redirect the output, but not change
        // the rest.
        let mut here = OsString::from("--chdir=");
        here.push(std::env::current_dir().or_usage(|| "cannot find the working folder")?);
        sbatch
            .arg("--output=/dev/null")
            .args(self.options)
            .arg(here);
        sbatch.args([
            "--parsable".to_owned(),
            format!("--job-name={}", self.name),
            format!("--array={}", runs.collect::<Vec<_>>().join(",")),
        ]);
        let printed = call(sbatch.arg(&self.script).args(&self.arguments))
            .map_err(|cause| usage!("{cause}"))?;
        Ok(printed
            .trim()
            .split(';')
            .next()
            .unwrap_or_default()
            .to_owned())
    }

    /// Each task that waits or runs: its shard, and its id.
    fn listed(&self) -> Result<Vec<(u64, String)>> {
        let mut squeue = Command::new("squeue");
        // The user's own defaults could hide tasks.
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_"))
        {
            squeue.env_remove(name);
        }
        let printed = call(squeue.args([
            "--noheader",
            "--all",
            "--array",
            "--me",
            "--format=%F %K",
            "--name",
            &self.name,
        ]))?;
        let task = |line: &str| {
            line.trim()
                .split_once(' ')
                .and_then(|(job, number)| Some((number.parse().ok()?, format!("{job}_{number}"))))
        };
        Ok(printed.lines().filter_map(task).collect())
    }

    pub fn tasks(&self) -> Result<BTreeSet<u64>> {
        Ok(self
            .listed()?
            .into_iter()
            .map(|(number, _)| number)
            .collect())
    }

    /// A task that this misses is cancelled in the next round.
    pub fn cancel(&self, shards: &[u64]) {
        let listed = if shards.is_empty() {
            Vec::new()
        } else {
            self.listed().unwrap_or_default()
        };
        let ids: Vec<String> = listed
            .into_iter()
            .filter(|(number, _)| shards.binary_search(number).is_ok())
            .map(|(_, id)| id)
            .collect();
        if !ids.is_empty() {
            let _ = call(Command::new("scancel").args(ids));
        }
    }

    pub fn cancel_all(&self) -> Result<()> {
        let user = rustix::process::getuid().as_raw().to_string();
        let cancelled = call(Command::new("scancel").args(["--user", &user, "--name", &self.name]));
        cancelled.map(drop).map_err(|error| {
            error.about(format_args!(
                "the jobs called {} may still be running",
                self.name
            ))
        })
    }
}

/// The command has its own process group, so that Ctrl-C cannot cut a submission or a cancellation
/// short.
fn call(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command
        .stdin(Stdio::null())
        .process_group(0)
        .output()
        .or_judge(|| format!("cannot run {name}"))?;
    match output.status.success() {
        true => Ok(text::lossless(&output.stdout)),
        false => Err(judge_error!(
            "{name} failed:\n{}",
            text::tail(&output.stderr, 10, 0)
        )),
    }
}
