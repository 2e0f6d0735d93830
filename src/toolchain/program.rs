//! A built program, and the command that starts it in a sandbox.

use super::language::{Language, fill};
use super::warm::{Warm, Warmed};
use super::{Kit, Toolchain, locate::Tool};
use crate::common::error::{Error, Result};
use crate::common::key::Key;
use crate::common::units::{GIB, KIB, MIB};
use crate::sandbox::{Command, Role, RunLimits, Sandbox, Stream, View};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The name of the built folder inside a sandbox.
const FOLDER: &str = "program";
const SOLUTION_SCRATCH: u64 = 64 * MIB;
/// Room for the input, output and answer that a checker is given.
const JURY_SCRATCH: u64 = 4 * GIB;

pub struct Program {
    pub(super) toolchain: &'static Toolchain,
    pub language: &'static Language,
    pub(super) tool: Arc<Tool>,
    /// The name of its source file.
    pub name: String,
    /// It changes with the source, whatever that includes, the flags and the compiler.
    pub key: Key,
    pub(super) folder: PathBuf,
    pub(super) main_file: String,
    pub(super) entry: String,
    pub(super) has_data: bool,
    pub(super) warm: Option<Warmed>,
    pub(super) contents: Contents,
}

/// What was learnt from the built files.
#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub kit: Option<Kit>,
    /// Whether it is one executable that needs no other file.
    pub is_static: bool,
}

impl Program {
    pub fn kit(&self) -> Option<Kit> {
        self.contents.kit
    }

    /// Opens a sandbox in which this program can run.
    pub fn sandbox(&self, role: Role) -> Result<Sandbox> {
        let needs_nothing =
            self.contents.is_static && (role != Role::Helper || self.kit().is_some());
        let toolchain = if needs_nothing {
            Vec::new()
        } else {
            self.tool.reads.clone()
        };
        let view = View {
            toolchain,
            folders: vec![(FOLDER, self.folder.clone())],
        };
        self.toolchain.host.open(
            role,
            &view,
            if role == Role::Helper {
                JURY_SCRATCH
            } else {
                SOLUTION_SCRATCH
            },
        )
    }

    /// It starts in its scratch folder or, if it came with data files, beside those.
    pub fn command(&self, sandbox: &Sandbox, arguments: &[String], limits: RunLimits) -> Command {
        let dir = sandbox.folder(FOLDER);
        let beside = Path::new(&dir).join(&self.main_file).with_file_name("");
        let cwd = if self.has_data {
            &beside.to_string_lossy()
        } else {
            sandbox.scratch()
        };
        let invocation = Invocation {
            language: self.language,
            tool: &self.tool,
            dir: &dir,
            source: &self.main_file,
            entry: &self.entry,
        };
        let mut command = invocation.command(&self.language.run, sandbox, cwd, limits);
        command.argv.extend_from_slice(arguments);
        command
    }

    pub fn is_warm(&self) -> bool {
        self.warm.is_some()
    }

    /// The program exactly as `judge` would build it.
    pub fn plain(&self) -> Result<&Program> {
        let Some(Warmed { source, plain, .. }) = &self.warm else {
            return Ok(self);
        };
        plain
            .get_or_init(|| self.toolchain.build(source)?.map_err(Error::Judge))
            .as_deref()
            .map_err(Error::clone)
    }

    /// The command that starts it as a fork server.
    pub fn warm_command(
        &self,
        sandbox: &Sandbox,
        arguments: &[String],
        limits: RunLimits,
    ) -> Command {
        let mut command = self.command(sandbox, arguments, limits);
        if let Some(Warmed {
            kind: warm @ Warm::Python,
            ..
        }) = self.warm
        {
            let script = command.argv.len() - arguments.len() - 1;
            command.argv.insert(
                script,
                format!("{}/{}", sandbox.folder(FOLDER), warm.file().0),
            );
        }
        command.env.push("HARDCASE_WARM=1".to_owned());
        command
    }

    /// Whether the runtime's report of an uncaught exception is in `stderr`.
    pub fn has_crashed(&self, stderr: &Stream) -> bool {
        self.language
            .crash
            .iter()
            .any(|words| stderr.mentions(words))
    }

    /// Puts the source's own name where a message has that of the private copy.
    pub fn with_own_name(&self, message: &str) -> String {
        let copies = [format!("/{FOLDER}/"), format!("{}/", self.folder.display())]
            .map(|folder| folder + &self.main_file);
        message
            .replace(&copies[1], &self.name)
            .replace(&copies[0], &self.name)
    }
}

/// What the placeholders of a language's commands stand for.
pub(super) struct Invocation<'a> {
    pub language: &'a Language,
    pub tool: &'a Tool,
    pub dir: &'a str,
    pub source: &'a str,
    pub entry: &'a str,
}

impl Invocation<'_> {
    pub fn command(
        &self,
        template: &[String],
        sandbox: &Sandbox,
        cwd: &str,
        limits: RunLimits,
    ) -> Command {
        let memory_mib = limits.memory / MIB;
        // A runtime needs about 32 MiB beside its heap. With this heap it collects garbage before
        // it meets the limit.
        let heap_mib = memory_mib.saturating_sub(32).max(memory_mib / 2).max(16);
        let stack = rustix::process::getrlimit(rustix::process::Resource::Stack)
            .maximum
            .unwrap_or(u64::MAX)
            .min(limits.stack);
        let value_of = |name: &str| {
            Some(match name {
                "tool" => self.tool.path.clone(),
                "home" => self.tool.home.clone(),
                "source" => self.source.to_owned(),
                "entry" => self.entry.to_owned(),
                "dir" => self.dir.to_owned(),
                "scratch" => sandbox.scratch().to_owned(),
                "memory_mib" => memory_mib.to_string(),
                "heap_mib" => heap_mib.to_string(),
                "young_mib" => (heap_mib / 8).min(64).to_string(),
                // A little under the real stack, and no more than the JVM takes.
                "stack_kib" => (stack.clamp(MIB, GIB) / 16 * 15 / KIB).to_string(),
                _ => return None,
            })
        };
        let mut argv: Vec<String> = template.iter().map(|word| fill(word, value_of)).collect();
        if !argv[0].contains('/') {
            let found = self
                .tool
                .search_path
                .split(':')
                .map(|folder| Path::new(folder).join(&argv[0]))
                .find(|path| path.is_file());
            argv[0] = found.map_or(argv[0].clone(), |path| path.to_string_lossy().into_owned());
        }
        let scratch = sandbox.scratch();
        let basics = [
            ("PATH", &*self.tool.search_path),
            ("HOME", scratch),
            ("TMPDIR", scratch),
            ("LANG", "C.UTF-8"),
        ];
        let basics = basics
            .into_iter()
            .filter(|(name, _)| !self.language.env.contains_key(*name));
        let own = self
            .language
            .env
            .iter()
            .map(|(name, value)| format!("{name}={}", fill(value, value_of)));
        let env = basics
            .map(|(name, value)| format!("{name}={value}"))
            .chain(own)
            .collect();
        Command {
            argv,
            env,
            cwd: cwd.to_owned(),
            limits,
        }
    }
}

/// Whether `bytes` is a 64-bit ELF file that names no dynamic loader.
pub(super) fn is_static_executable(bytes: &[u8]) -> bool {
    const LOADER: usize = 3;
    let number = |at: usize, width: usize| {
        Some(
            bytes
                .get(at..at.checked_add(width)?)?
                .iter()
                .rev()
                .fold(0, |number, &byte| number << 8 | usize::from(byte)),
        )
    };
    let is_static = || {
        let (table, size, count) = (number(32, 8)?, number(54, 2)?, number(56, 2)?);
        Some((0..count).all(|index| {
            number(table.saturating_add(index * size), 4).is_some_and(|kind| kind != LOADER)
        }))
    };
    bytes.starts_with(b"\x7fELF\x02\x01") && is_static() == Some(true)
}
