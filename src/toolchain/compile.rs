//! One run of a compiler, in a sandbox.

use super::cache::{CachedFile, CachedFolder};
use super::invocation::Invocation;
use super::languages::{Language, Retry};
use super::locate::Tool;
use super::tree::Tree;
use crate::common::data::Data;
use crate::common::error::{Blame, Result, judge_error};
use crate::common::key::Key;
use crate::common::units::{GIB, MIB, Size, Time};
use crate::sandbox::{
    Finished, Host, InheritedLimits, Isolation, Role, RunLimits, Sandbox, Sinks, Stop, Stream, View,
};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;
use walkdir::WalkDir;

pub const SUBMISSION_TIME: Duration = Duration::from_secs(20);
const JURY_TIME: Duration = Duration::from_secs(120);
const MEMORY: u64 = 2 * GIB;
const SCRATCH: u64 = 512 * MIB;
/// The most that a build may leave behind.
const PRODUCT: u64 = 256 * MIB;
const MESSAGE_LINES: usize = 40;

/// The name under which a sandbox shows a folder of precompiled files.
pub const PRECOMPILED: &str = "precompiled";

pub const WARNINGS: &str = ".hardcase-warnings";

pub struct Job<'a> {
    pub language: &'a Language,
    pub tool: &'a Tool,
    pub tree: &'a Tree,
    pub command: Vec<String>,
    /// The built Rust kits to link, by crate name.
    pub crates: Vec<(&'static str, CachedFolder)>,
    pub time: Duration,
    /// Whether it builds a program of the jury.
    pub is_for_jury: bool,
    /// Whether its failure would be a contestant's CE.
    pub gives_verdict: bool,
    /// Whether what the compiler says of a build that succeeds is kept, in [`WARNINGS`].
    pub keeps_warnings: bool,
}

/// What is added to a run of the compiler, for the same program to come of it sooner.
#[derive(Default)]
pub struct Shortcuts {
    /// They go before the command's own. `{precompiled}` stands for the folder.
    pub arguments: Vec<String>,
    /// Runs of the command's words, each with what stands in for it.
    pub replaced: Vec<(Vec<&'static str>, Vec<&'static str>)>,
    pub precompiled: Option<CachedFolder>,
    /// Files beside the tree's, or in their place.
    pub files: Vec<CachedFile>,
    /// Each text that the compiler's messages would not have otherwise, and what stands for it.
    pub renamed: Vec<(String, String)>,
    /// Whether they leave a part of the standard library out.
    pub is_lean: bool,
}

impl Shortcuts {
    pub fn replace(&mut self, words: &[&'static str], others: &[&'static str]) {
        self.replaced.push((words.to_vec(), others.to_vec()));
    }

    pub fn is_empty(&self) -> bool {
        self.arguments.is_empty() && self.replaced.is_empty() && self.files.is_empty()
    }
}

pub struct Attempt {
    pub sandbox: Sandbox,
    pub finished: Finished,
    stdout: Stream,
    renamed: Vec<(String, String)>,
}

impl Attempt {
    pub fn succeeded(&self) -> bool {
        self.finished.exit.succeeded()
    }

    pub fn mentions(&self, phrase: &str) -> bool {
        self.finished.stderr.mentions(phrase) || self.stdout.mentions(phrase)
    }

    pub fn calls_for(&self, retry: &Retry, command: &[String]) -> bool {
        self.finished.exit.stop.is_none()
            && retry.changes(command)
            && self.mentions(&retry.when)
            && !retry
                .unless
                .as_deref()
                .is_some_and(|phrase| self.mentions(phrase))
    }
}

impl<'a> Job<'a> {
    pub fn new(
        language: &'a Language,
        tool: &'a Tool,
        tree: &'a Tree,
        command: Vec<String>,
    ) -> Job<'a> {
        Job {
            language,
            tool,
            tree,
            command,
            crates: Vec::new(),
            time: JURY_TIME,
            is_for_jury: false,
            gives_verdict: true,
            keeps_warnings: false,
        }
    }

    pub fn key(&self) -> Key {
        Key::of(&(
            self.language,
            self.tool.identity,
            &self.command,
            Vec::from_iter(self.crates.iter().map(|(name, kit)| (name, &kit.path))),
            self.tree.key(),
        ))
    }

    /// Runs `command`, which is the job's own or a variant of that.
    pub fn attempt(
        &self,
        host: &Host,
        command: &[String],
        shortcuts: &Shortcuts,
    ) -> Result<Attempt> {
        let crates = self.crates.iter().map(|(name, folder)| (*name, folder));
        let folders = crates.chain(
            shortcuts
                .precompiled
                .iter()
                .map(|folder| (PRECOMPILED, folder)),
        );
        let view = View {
            toolchain: self.tool.reads.clone(),
            folders: folders
                .map(|(name, folder)| (name, folder.path.clone()))
                .collect(),
        };
        let sandbox = host.open(Role::Helper, &view, SCRATCH)?;
        let added = shortcuts.files.iter().map(|(name, bytes)| (name, bytes));
        let files: BTreeMap<_, _> = self.tree.files.iter().chain(added).collect();
        for (name, bytes) in files {
            sandbox.put(Path::new("build").join(name), &bytes[..])?;
        }
        let folder = sandbox.folder(PRECOMPILED);
        let filled = |text: &String| text.replace("{precompiled}", &folder);
        let mut command = command.to_vec();
        for (words, others) in &shortcuts.replaced {
            if let Some(at) = command.windows(words.len()).position(|run| run == words) {
                command.splice(at..at + words.len(), others.iter().map(|&word| word.into()));
            }
        }
        command.splice(1..1, shortcuts.arguments.iter().map(filled));
        let renamed = shortcuts.renamed.iter();
        Ok(Attempt {
            renamed: renamed
                .map(|(from, to)| (filled(from), to.clone()))
                .collect(),
            ..self.run(sandbox, &command)?
        })
    }

    fn limits(&self) -> RunLimits {
        RunLimits {
            cpu: self.time,
            wall: 2 * self.time,
            memory: MEMORY,
            stack: 64 * MIB,
        }
    }

    /// Runs a command on what the build folder of `sandbox` holds.
    pub fn run(&self, mut sandbox: Sandbox, template: &[String]) -> Result<Attempt> {
        let dir = format!("{}/build", sandbox.scratch());
        let invocation = Invocation {
            language: self.language,
            tool: self.tool,
            tree: self.tree,
            dir: &dir,
            environment: None,
        };
        let mut command =
            invocation.command(&self.tree.expanded(template), &sandbox, &dir, self.limits());
        for (name, _) in &self.crates {
            let folder = sandbox.folder(name);
            command
                .argv
                .push(format!("--extern={name}={folder}/lib{name}.rlib"));
        }
        tracing::debug!("compiling: {}", command.argv.join(" "));
        let mut printed = Vec::new();
        let finished = sandbox.run(
            command,
            &Data::default(),
            Sinks::new(&mut printed, 16 * MIB),
        )?;
        let mut stdout = Stream::default();
        stdout.push(&printed);
        Ok(Attempt {
            sandbox,
            finished,
            stdout,
            renamed: Vec::new(),
        })
    }

    /// A failed build is an error, and no CE, where the machine may be what made it fail.
    pub fn require_fair_chance(&self, attempt: &Attempt) -> Result<()> {
        let sandbox = &attempt.sandbox;
        let exit = &attempt.finished.exit;
        if exit.stop == Some(Stop::Starved) {
            return Err(judge_error!(
                "the machine is too busy: the compiler {}",
                exit.starvation()
            ));
        }
        if let Some(limits) = InheritedLimits::get().suspects_in_build(exit, self.limits()) {
            let message = self.explain(attempt);
            return Err(judge_error!(
                "the build failed, and the inherited {limits} may be why:\n{message}"
            ));
        }
        if exit.was_killed_from_outside() {
            return Err(judge_error!(
                "the compiler {} from outside hardcase",
                exit.status
            ));
        }
        let is_on_disk = sandbox.isolation() != Isolation::Namespaces;
        if is_on_disk && attempt.mentions("No space left on device") && is_nearly_full(sandbox) {
            return Err(judge_error!(
                "the disk that holds {} is full",
                sandbox.scratch()
            ));
        }
        Ok(())
    }

    pub fn explain(&self, attempt: &Attempt) -> String {
        let Attempt {
            sandbox,
            finished,
            stdout,
            renamed,
        } = attempt;
        let overrun = finished.exit.stop.map(|stop| match stop {
            Stop::Cpu | Stop::Wall => format!("took longer than the limit of {}", Time(self.time)),
            Stop::Memory => format!("used more memory than the limit of {}", Size(MEMORY)),
            Stop::Scratch => format!("wrote more than the limit of {}", Size(SCRATCH)),
            _ => "was stopped for starting too many processes or printing too much".to_owned(),
        });
        let mut parts = vec![
            overrun
                .map(|what| format!("the compiler {what}"))
                .unwrap_or_default(),
            finished.stderr.head(MESSAGE_LINES),
            stdout.head(MESSAGE_LINES),
        ];
        parts.retain(|part| !part.is_empty());
        if parts.is_empty() {
            return format!("the compiler {}", finished.exit.status);
        }
        let message = parts
            .join("\n")
            .replace(&format!("{}/build/", sandbox.scratch()), "");
        renamed
            .iter()
            .fold(message, |message, (from, to)| message.replace(from, to))
    }

    /// Some compilers are content with a source that cannot be started.
    pub fn check_product(&self, files: Vec<CachedFile>) -> Result<Vec<CachedFile>, String> {
        let run = self.language.run[0]
            .strip_prefix("{dir}/")
            .filter(|run| !run.contains('{'));
        let can_start = |run: &str| {
            files.iter().any(|(name, bytes)| {
                name == Path::new(run)
                    && (bytes.starts_with(b"\x7fELF") || bytes.starts_with(b"#!"))
            })
        };
        match self.language.entry_point() {
            Some(point) if self.tree.entry.is_none() => Err(point.missing.to_owned()),
            _ if run.is_some_and(|run| !can_start(run)) => {
                Err("the build made no program: there is no `main`".to_owned())
            }
            _ => Ok(files),
        }
    }
}

/// Takes the regular files out of the build folder.
pub fn collect(sandbox: &Sandbox) -> Result<Result<Vec<CachedFile>, String>> {
    let root = sandbox.scratch_outside().join("build");
    let doing = || "cannot collect what the compiler made";
    let mut files = Vec::new();
    let mut room = PRODUCT;
    for entry in WalkDir::new(&root).follow_root_links(false) {
        let entry = entry.or_judge(doing)?;
        if entry.file_type().is_file()
            && let Ok(name) = entry.path().strip_prefix(&root)
        {
            let Some(left) = room.checked_sub(entry.metadata().or_judge(doing)?.len()) else {
                return Ok(Err(format!(
                    "the built program is larger than the limit of {}",
                    Size(PRODUCT)
                )));
            };
            files.push((
                name.to_owned(),
                sandbox
                    .take(Path::new("build").join(name), room)
                    .or_judge(doing)?,
            ));
            room = left;
        }
    }
    Ok(Ok(files))
}

fn is_nearly_full(sandbox: &Sandbox) -> bool {
    rustix::fs::statvfs(sandbox.scratch_outside()).is_ok_and(|space| {
        space.f_bavail * space.f_frsize < SCRATCH || (space.f_files > 0 && space.f_favail < 16)
    })
}
