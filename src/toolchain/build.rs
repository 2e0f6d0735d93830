//! Building a source, or finding it already built.

use super::attempts::broken_compiler;
use super::cache::CachedFolder;
use super::compile::{Job, SUBMISSION_TIME};
use super::folder::SCRIPTS;
use super::kits::Crate;
use super::languages::Language;
use super::locate::Tool;
use super::machine::Toolchain;
use super::options::BuildOptions;
use super::profile::{BuildProfile, Owner};
use super::program::{Contents, FolderStamp, Program};
use super::recipe::Recipe;
use super::source::Source;
use super::tree::Tree;
use crate::common::error::{Result, usage};
use crate::common::parallel::lock;
use crate::common::units::Time;
use std::sync::Arc;
use std::time::{Duration, Instant};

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
        if let Some(simpler) = profile.simpler() {
            let (from, to) = (profile.variant, simpler.variant);
            tracing::debug!("the {from:?} build fails, so the {to:?} one is used:\n{message}");
            return self.build(source, simpler);
        }
        if !language.hello.is_empty() {
            let hello = Source::of_text(language, "hello", &language.hello);
            if let Err(message) = self.build_unchecked(&hello, profile)? {
                return Err(broken_compiler(language, &message));
            }
            self.require_working_options(hello, &source.options, profile)?;
        }
        let hint = language.hint(|phrase| message.contains(phrase));
        Ok(hint.map_or(built.clone(), |hint| Err(format!("{message}\n{hint}"))))
    }

    /// Options with which a correct program does not build are no fault of the source.
    fn require_working_options(
        &'static self,
        mut hello: Source,
        options: &BuildOptions,
        profile: BuildProfile,
    ) -> Result<()> {
        let name = &hello.language.name;
        hello.options.sanitize = options.sanitize;
        if hello.is_sanitized()
            && let Err(message) = self.build_unchecked(&hello, profile)?
        {
            return Err(usage!(
                "the {name} compiler cannot build with --sanitize. Install its sanitizer \
                 runtimes: libasan and libubsan for GCC, libclang-rt-dev for Clang\n{message}"
            ));
        }
        hello.options.flags.clone_from(&options.flags);
        if !options.flags.is_empty()
            && let Err(message) = self.build_unchecked(&hello, profile)?
        {
            return Err(usage!(
                "the {name} compiler fails on a correct program with these flags; give each \
                 word a --flag of its own\n{message}"
            ));
        }
        Ok(())
    }

    fn build_unchecked(&'static self, source: &Source, profile: BuildProfile) -> Result<Built> {
        let language = source.language;
        let tool = self.tool(language)?;
        if let Some(refusal) = source.refusal() {
            return Ok(Err(refusal));
        }
        let mut recipe = Recipe::new(source, source.tree(&self.includes)?, profile);
        self.build_added_files(&mut recipe)?;
        let mut job = Job::new(language, &tool, &recipe.tree, recipe.build.clone());
        job.keeps_warnings = !source.options.flags.is_empty();
        job.is_for_jury = profile.owner != Owner::Contestant;
        job.gives_verdict = !job.is_for_jury && !source.is_instrumented;
        if source.is_submission() {
            let own = language.build_seconds.map(u64::from);
            job.time = own.map_or(SUBMISSION_TIME, Duration::from_secs);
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
            if let Some(message) = lock(&self.failed_builds).get(&(key, job.time)) {
                return Ok(Err(message.clone()));
            }
            tracing::debug!("building {name} ({profile:?}), since the cache has no build {key}");
            let files = self
                .compile(&job)?
                .and_then(|files| job.check_product(files));
            if let Err(message) = &files {
                lock(&self.failed_builds).insert((key, job.time), message.clone());
            }
            Ok(files.map(|files| {
                // A `run` script decides how the program inside is called, so it is never resident.
                let kit = if language.id == SCRIPTS.id {
                    None
                } else {
                    recipe.tree.kit_of(&files)
                };
                let contents = Contents::of(&files, language, kit);
                (files, contents)
            }))
        })?;
        let (folder, contents) = match built {
            Ok(built) => built,
            Err(message) => return Ok(Err(message.replace(recipe.tree.own_copy(), &name))),
        };
        tracing::debug!(
            "{name} is build {key}, ready in {}",
            Time(started.elapsed())
        );
        drop(job);
        recipe
            .tree
            .files
            .values_mut()
            .for_each(|bytes| *bytes = Vec::new());
        Ok(Ok(Arc::new(Program {
            host: &self.host,
            language,
            class_data: self.class_data_for_runs(language, &tool)?,
            tool,
            name,
            key,
            owner: profile.owner,
            stamp: FolderStamp::of(&folder.path),
            folder,
            recipe,
            contents,
        })))
    }

    fn build_crate(&self, kit: &Crate, language: &Language, tool: &Tool) -> Result<CachedFolder> {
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
}
