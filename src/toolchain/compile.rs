//! Building a source in a sandbox, or finding it already built.

use super::cache::CachedFile;
use super::folder::SCRIPTS;
use super::kits::{self, Crate};
use super::language::{Language, Retry};
use super::program::{Contents, Invocation, Program, is_static_executable};
use super::source::{IncludeScope, Source, Tree};
use super::warm::{Warm, Warmed};
use super::{Toolchain, locate::Tool};
use crate::common::error::{Blame, Result, judge_error, usage};
use crate::common::key::Key;
use crate::common::units::{GIB, MIB, Size, Time};
use crate::sandbox::{
    Finished, Isolation, Role, RunLimits, Sandbox, Stop, Stream, View, input_file,
};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use walkdir::WalkDir;

const SUBMISSION_TIME: Duration = Duration::from_secs(20);
const JURY_TIME: Duration = Duration::from_secs(120);
const MEMORY: u64 = 2 * GIB;
const SCRATCH: u64 = 512 * MIB;
/// The most that a build may leave behind.
const PRODUCT: u64 = 256 * MIB;
const MESSAGE_LINES: usize = 40;
/// Where, in the build folder, a compiler keeps what it can use again.
const PRIMED: &str = ".primed";

/// A program, or the compiler's words on why there is none.
pub type Built = Result<Arc<Program>, String>;

/// One compilation.
struct Job<'a> {
    language: &'a Language,
    tool: &'a Tool,
    tree: &'a Tree,
    command: Vec<String>,
    /// The built Rust kits to link, by crate name.
    crates: Vec<(&'static str, PathBuf)>,
    time: Duration,
}

impl Toolchain {
    /// Builds `source`. A failure is put down to it only if the same compiler can build a program
    /// that is known to be right.
    pub fn build(&'static self, source: &Source) -> Result<Built> {
        let built = self.build_unchecked(source, None)?;
        let language = source.language;
        if built.is_err()
            && !language.hello.is_empty()
            && let Err(words) =
                self.build_unchecked(&Source::of_text(language, "hello", &language.hello), None)?
        {
            return Err(usage!(
                "the {} compiler does not work: it fails on a correct program\n{words}",
                language.name
            ));
        }
        Ok(built)
    }

    /// Like [`Toolchain::build`], but the program can also be started warm, if its language allows.
    pub fn build_warm(&'static self, source: &Source) -> Result<Built> {
        match source
            .language
            .warm
            .map(|warm| self.build_unchecked(source, Some(warm)))
            .transpose()?
        {
            Some(Ok(program)) => Ok(Ok(program)),
            _ => self.build(source),
        }
    }

    fn build_unchecked(&'static self, source: &Source, warm: Option<Warm>) -> Result<Built> {
        let (language, tool) = (source.language, self.tool(source.language)?);
        if let Some(refusal) = source.refusal() {
            return Ok(Err(refusal));
        }
        let mut tree = source.tree(&self.includes)?;
        let is_submission = source.include_scope == IncludeScope::Alone;
        let named = tree.kits.crates.iter();
        let crates: Vec<_> = named
            .map(|kit| Ok((kit.name, self.build_crate(kit, language, &tool)?)))
            .collect::<Result<_>>()?;
        // A kit program is resident, which is better still.
        let warm = warm
            .filter(|_| crates.is_empty() && !tree.files.keys().any(|name| kits::is_port(name)));
        tree.files.extend(
            warm.map(Warm::file)
                .map(|(name, text)| (name.into(), text.into())),
        );
        let extra = warm
            .iter()
            .flat_map(|warm| warm.build_arguments())
            .map(|&word| word.to_owned());
        let command = language.build.iter().cloned().chain(extra).collect();
        let time = if is_submission {
            SUBMISSION_TIME
        } else {
            JURY_TIME
        };
        let job = Job {
            language,
            tool: &tool,
            tree: &tree,
            command,
            crates,
            time,
        };
        let key = job.key();
        let name = source
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let built = self.cache.folder("builds", key, || {
            let files = self
                .compile(&job)?
                .and_then(|files| job.check_product(files));
            Ok(files.map(|files| {
                let runs_itself = |(name, bytes): &CachedFile| {
                    language.run[0]
                        .strip_prefix("{dir}/")
                        .is_some_and(|run| name == Path::new(run))
                        && is_static_executable(bytes)
                };
                // A `run` script decides how the program inside is called, so that one is never
                // resident.
                let kit = tree.kit_of(&files).filter(|_| language.id != SCRIPTS.id);
                let contents = Contents {
                    kit,
                    is_static: files.iter().any(runs_itself),
                };
                (files, contents)
            }))
        })?;
        Ok(match built {
            Ok((folder, contents)) => {
                let Tree {
                    source: main_file,
                    entry,
                    has_data,
                    ..
                } = tree;
                let entry = entry.unwrap_or_default();
                Ok(Arc::new(Program {
                    toolchain: self,
                    language,
                    tool,
                    name,
                    key,
                    folder,
                    main_file,
                    entry,
                    has_data,
                    warm: warm.map(|kind| Warmed {
                        kind,
                        source: source.clone(),
                        plain: OnceLock::new(),
                    }),
                    contents,
                }))
            }
            Err(words) => Err(words.replace(&tree.source, &name)),
        })
    }

    fn build_crate(&self, kit: &Crate, language: &Language, tool: &Tool) -> Result<PathBuf> {
        let files = kit
            .source
            .iter()
            .map(|&(name, text)| (name.into(), text.into()))
            .collect();
        let tree = Tree::of(files, "lib.rs".to_owned());
        let command = [
            "{tool}",
            "--edition=2021",
            "-Copt-level=3",
            "--crate-type=rlib",
            "{source}",
            "--crate-name",
            kit.name,
        ];
        let job = Job {
            language,
            tool,
            tree: &tree,
            command: command.map(str::to_owned).into(),
            crates: vec![],
            time: JURY_TIME,
        };
        let built = self.cache.folder("builds", job.key(), || {
            Ok(self.compile(&job)?.map(|files| (files, ())))
        })?;
        built
            .map(|(folder, ())| folder)
            .map_err(|words| usage!("{} cannot build {}:\n{words}", tool.path, kit.name))
    }

    /// What building the language's primer leaves for other builds. Each gets a copy, so none can
    /// affect another.
    fn primed(&self, job: &Job) -> Result<Vec<CachedFile>> {
        let Job { language, tool, .. } = *job;
        if language.primer.is_empty() {
            return Ok(Vec::new());
        }
        let source = format!("main.{}", language.extensions[0]);
        let files = [(source.clone().into(), language.primer.clone().into())].into();
        let tree = Tree::of(files, source);
        let job = Job {
            language,
            tool,
            tree: &tree,
            command: language.build.clone(),
            crates: vec![],
            time: JURY_TIME,
        };
        self.cache.value("primed", job.key(), || {
            let broken = |words| {
                usage!(
                    "the {} compiler does not work: it fails on a correct program\n{words}",
                    language.name
                )
            };
            let files = self.compile_with(&job, &[])?.map_err(broken)?;
            Ok(files
                .into_iter()
                .filter(|(name, _)| name.starts_with(PRIMED))
                .collect())
        })
    }

    fn compile(&self, job: &Job) -> Result<Result<Vec<CachedFile>, String>> {
        let made = self.compile_with(job, &self.primed(job)?)?;
        Ok(made.map(|files| {
            files
                .into_iter()
                .filter(|(name, _)| !name.starts_with(PRIMED))
                .collect()
        }))
    }

    /// Runs the build command, then the variants that its failures call for. The words are those of
    /// the first try.
    fn compile_with(
        &self,
        job: &Job,
        primed: &[CachedFile],
    ) -> Result<Result<Vec<CachedFile>, String>> {
        if job.command.is_empty() {
            return Ok(Ok(job.tree.files.clone().into_iter().collect()));
        }
        let view = View {
            toolchain: job.tool.reads.clone(),
            folders: job.crates.clone(),
        };
        let mut sandbox = self.host.open(Role::Helper, &view, SCRATCH)?;
        for (name, bytes) in job
            .tree
            .files
            .iter()
            .chain(primed.iter().map(|(name, bytes)| (name, bytes)))
        {
            sandbox.put(Path::new("build").join(name), &bytes[..])?;
        }
        let mut command = job.command.clone();
        let mut retries: Vec<_> = job.language.retry.iter().collect();
        let mut first_words = None;
        loop {
            let (finished, stdout) = job.run(&mut sandbox, &command)?;
            if finished.exit.succeeded() {
                return collect(&sandbox);
            }
            let says = |words: &str| finished.stderr.mentions(words) || stdout.mentions(words);
            if sandbox.isolation() != Isolation::Namespaces
                && says("No space left on device")
                && is_nearly_full(&sandbox)
            {
                return Err(judge_error!(
                    "the disk that holds {} is full",
                    sandbox.scratch()
                ));
            }
            let words =
                first_words.get_or_insert_with(|| job.explain(&finished, &stdout, &sandbox));
            let applies = |retry: &&Retry| {
                let changes_something = command.iter().any(|word| retry.replace.contains_key(word));
                changes_something && says(&retry.when) && !retry.unless.as_deref().is_some_and(says)
            };
            let Some(next) = retries
                .iter()
                .position(applies)
                .filter(|_| finished.exit.stop.is_none())
            else {
                return Ok(Err(std::mem::take(words)));
            };
            let replace = &retries.remove(next).replace;
            command = command
                .iter()
                .map(|word| replace.get(word).unwrap_or(word).clone())
                .filter(|word| !word.is_empty())
                .collect();
        }
    }
}

impl Job<'_> {
    fn key(&self) -> Key {
        Key::of(&(
            self.language,
            self.tool.identity,
            &self.command,
            &self.crates,
            self.tree.key(),
        ))
    }

    fn run(&self, sandbox: &mut Sandbox, template: &[String]) -> Result<(Finished, Stream)> {
        let dir = format!("{}/build", sandbox.scratch());
        let entry = self.tree.entry.as_deref().unwrap_or_default();
        let limits = RunLimits {
            cpu: self.time,
            wall: 2 * self.time,
            memory: MEMORY,
            stack: 64 * MIB,
        };
        let invocation = Invocation {
            language: self.language,
            tool: self.tool,
            dir: &dir,
            source: &self.tree.source,
            entry,
        };
        let mut command = invocation.command(&self.tree.expanded(template), sandbox, &dir, limits);
        for (name, _) in &self.crates {
            command.argv.push(format!(
                "--extern={name}={}/lib{name}.rlib",
                sandbox.folder(name)
            ));
        }
        let (mut printed, mut stdout) = (Vec::new(), Stream::default());
        let finished = sandbox.run(&command, &input_file(b"")?, &mut printed, 16 * MIB)?;
        stdout.push(&printed);
        Ok((finished, stdout))
    }

    fn explain(&self, finished: &Finished, stdout: &Stream, sandbox: &Sandbox) -> String {
        let broken = match finished.exit.stop {
            Some(Stop::Cpu | Stop::Wall) => format!(
                "the compiler took longer than the limit of {}",
                Time(self.time)
            ),
            Some(Stop::Memory) => format!(
                "the compiler used more memory than the limit of {}",
                Size(MEMORY)
            ),
            Some(Stop::Scratch) => format!(
                "the compiler wrote more than the limit of {}",
                Size(SCRATCH)
            ),
            Some(_) => {
                "the compiler was stopped for starting too many processes or printing too much"
                    .to_owned()
            }
            None => String::new(),
        };
        let parts = [
            broken,
            finished.stderr.head(MESSAGE_LINES),
            stdout.head(MESSAGE_LINES),
        ];
        let words = parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("\n");
        let words = words.replace(&format!("{}/build/", sandbox.scratch()), "");
        if words.is_empty() {
            format!("the compiler {}", finished.exit.status)
        } else {
            words
        }
    }

    /// Some compilers are content with a source that cannot be started.
    fn check_product(&self, files: Vec<CachedFile>) -> Result<Vec<CachedFile>, String> {
        let run = self.language.run[0]
            .strip_prefix("{dir}/")
            .filter(|run| !run.contains('{'));
        let can_start = |run: &str| {
            files.iter().any(|(name, bytes)| {
                name == Path::new(run)
                    && (bytes.starts_with(b"\x7fELF") || bytes.starts_with(b"#!"))
            })
        };
        match self.tree.entry {
            None => {
                Err("no class has a method `public static void main(String[] args)`".to_owned())
            }
            Some(_) if run.is_some_and(|run| !can_start(run)) => {
                Err("the build made no program: there is no `main`".to_owned())
            }
            Some(_) => Ok(files),
        }
    }
}

/// Takes the regular files out of the build folder.
fn collect(sandbox: &Sandbox) -> Result<Result<Vec<CachedFile>, String>> {
    let (root, doing) = (
        sandbox.scratch_outside().join("build"),
        || "cannot collect what the compiler made",
    );
    let (mut files, mut room) = (Vec::new(), PRODUCT);
    for entry in WalkDir::new(&root).follow_root_links(false) {
        let entry = entry.or_judge(doing)?;
        if let Some(name) = entry
            .path()
            .strip_prefix(&root)
            .ok()
            .filter(|_| entry.file_type().is_file())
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
