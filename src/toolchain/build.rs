//! Building a source, or finding it already built.

use super::cache::CachedFile;
use super::compile::{Job, SUBMISSION_TIME};
use super::folder::SCRIPTS;
use super::kits::Crate;
use super::language::Language;
use super::locate::Tool;
use super::machine::Toolchain;
use super::profile::{BuildProfile, Variant};
use super::program::{Contents, FolderStamp, Program};
use super::recipe::Recipe;
use super::source::Source;
use super::tree::Tree;
use crate::common::error::{Error, Result, usage};
use crate::common::units::Time;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

/// Where, in the build folder, a compiler keeps what it can use again.
const PRIMED: &str = ".primed";

/// A program, or the compiler's message on why there is none.
pub type Built = Result<Arc<Program>, String>;

impl Toolchain {
    /// Builds `source`. A failure is put down to it only if its plain build fails, and the same
    /// compiler can build a program that is known to be right.
    pub fn build(&'static self, source: &Source, profile: BuildProfile) -> Result<Built> {
        let built = self.build_unchecked(source, profile)?;
        let language = source.language;
        let Err(message) = &built else {
            return Ok(built);
        };
        if profile.variant != Variant::Plain {
            tracing::debug!(
                "the {:?} build fails, so the plain one is used:\n{message}",
                profile.variant
            );
            return self.build(source, profile.plain());
        }
        if !language.hello.is_empty() {
            let hello = Source::of_text(language, "hello", &language.hello);
            if let Err(message) = self.build_unchecked(&hello, profile)? {
                return Err(broken_compiler(language, &message));
            }
        }
        Ok(built)
    }

    fn build_unchecked(&'static self, source: &Source, profile: BuildProfile) -> Result<Built> {
        let language = source.language;
        let tool = self.tool(language)?;
        if let Some(refusal) = source.refusal() {
            return Ok(Err(refusal));
        }
        let mut recipe = Recipe::new(source, source.tree(&self.includes)?, profile);
        let mut job = Job::new(language, &tool, &recipe.tree, recipe.build.clone());
        if source.is_submission() {
            job.time = SUBMISSION_TIME;
        }
        for kit in &recipe.tree.kits.crates {
            job.crates
                .push((kit.name, self.build_crate(kit, language, &tool)?));
        }
        let key = job.key();
        let name = source
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let started = Instant::now();
        let built = self.cache.folder("builds", key, || {
            tracing::debug!("building {name} ({profile:?}), since the cache has no build {key}");
            let files = self
                .compile(&job)?
                .and_then(|files| job.check_product(files));
            Ok(files.map(|files| {
                // A `run` script decides how the program inside is called, so it is never resident.
                let kit = if language.id == SCRIPTS.id {
                    None
                } else {
                    recipe.tree.kit_of(&files)
                };
                let contents = Contents::of(&files, &language.run[0], kit);
                (files, contents)
            }))
        })?;
        let (folder, contents) = match built {
            Ok(built) => built,
            Err(message) => return Ok(Err(message.replace(&recipe.tree.source, &name))),
        };
        tracing::debug!(
            "{name} is build {key}, ready in {}",
            Time(started.elapsed())
        );
        recipe.tree.files.clear();
        Ok(Ok(Arc::new(Program {
            host: &self.host,
            language,
            tool,
            name,
            key,
            owner: profile.owner,
            stamp: FolderStamp::of(&folder),
            folder,
            recipe,
            contents,
        })))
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
        let job = Job::new(language, tool, &tree, command.map(str::to_owned).into());
        let compile = || Ok(self.compile(&job)?.map(|files| (files, ())));
        match self.cache.folder("builds", job.key(), compile)? {
            Ok((folder, ())) => Ok(folder),
            Err(message) => Err(usage!(
                "{} cannot build {}:\n{message}",
                tool.path,
                kit.name
            )),
        }
    }

    fn compile(&self, job: &Job) -> Result<Result<Vec<CachedFile>, String>> {
        let mut made = job.compile(&self.host, &self.primed(job.language, job.tool)?)?;
        if let Ok(files) = &mut made {
            files.retain(|(name, _)| !name.starts_with(PRIMED));
        }
        Ok(made)
    }

    /// What building the language's primer leaves for other builds. Each gets a copy, so none can
    /// affect another.
    fn primed(&self, language: &Language, tool: &Tool) -> Result<Vec<CachedFile>> {
        if language.primer.is_empty() {
            return Ok(Vec::new());
        }
        let source = format!("main.{}", language.extensions[0]);
        let files = [(source.clone().into(), language.primer.clone().into())].into();
        let tree = Tree::of(files, source);
        let job = Job::new(language, tool, &tree, language.build.clone());
        self.cache.value("primed", job.key(), || {
            let made = job.compile(&self.host, &[])?;
            let mut files = made.map_err(|message| broken_compiler(language, &message))?;
            files.retain(|(name, _)| name.starts_with(PRIMED));
            Ok(files)
        })
    }
}

fn broken_compiler(language: &Language, message: &str) -> Error {
    let name = &language.name;
    usage!("the {name} compiler does not work: it fails on a correct program\n{message}")
}
