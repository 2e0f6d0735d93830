//! The runs of a compiler that one build takes: the quickest way first, and others as its failures
//! call for them.

use super::cache::CachedFile;
use super::compile::{Attempt, Job, Shortcuts, WARNINGS, collect};
use super::languages::{Language, Retry};
use super::locate::Tool;
use super::machine::Toolchain;
use super::shortcuts::is_left_over;
use super::tree::Tree;
use crate::common::error::{Error, Result, usage};
use crate::sandbox::{Status, Stop};

/// Where, in the build folder, a compiler keeps what it can use again.
const PRIMED: &str = ".primed";
/// What a compiler says when the trouble may not be the source's.
const SIGNS_OF_OTHER_TROUBLE: [&str; 6] = [
    "PCH",
    "precompiled header",
    ".gch",
    "internal compiler error",
    "collect2",
    "hardcase_prefix.h: ",
];

type Made = Result<Vec<CachedFile>, String>;

impl Toolchain {
    /// The built files, or the message of the first try.
    pub(super) fn compile(&self, job: &Job) -> Result<Made> {
        let mut made = self.compile_from(job, &self.primed(job.language, job.tool)?)?;
        if let Ok(files) = &mut made {
            files.retain(|(name, _)| !name.starts_with(PRIMED) && !is_left_over(name, job.tree));
        }
        Ok(made)
    }

    fn compile_from(&self, job: &Job, primed: &[CachedFile]) -> Result<Made> {
        if job.command.is_empty() {
            return Ok(Ok(job.tree.files.clone().into_iter().collect()));
        }
        let mut command = job.command.clone();
        let mut retries: Vec<_> = job.language.retry.iter().collect();
        let mut first_message = None;
        loop {
            let compile = |command: &[String]| self.attempt(job, command, primed);
            let by_object = self.attempt_by_object(job, &command, compile)?;
            let attempt = by_object.map_or_else(|| compile(&command), Ok)?;
            if attempt.succeeded() {
                let mut made = collect(&attempt.sandbox)?;
                let is_silent = attempt.finished.stderr.head(1).is_empty();
                if let Ok(files) = &mut made
                    && job.keeps_warnings
                    && !is_silent
                {
                    files.push((WARNINGS.into(), job.explain(&attempt).into()));
                }
                return Ok(made);
            }
            job.require_fair_chance(&attempt)?;
            let message = job.explain(&attempt);
            // A standard that cannot cure the error is passed over for the next.
            loop {
                let next = retries
                    .iter()
                    .position(|retry| attempt.calls_for(retry, &command));
                let Some(retry) = next.map(|next| retries.remove(next)) else {
                    return Ok(Err(first_message.unwrap_or(message)));
                };
                retry.apply(&mut command);
                if self.could_cure(job, retry, &message)? {
                    let Retry {
                        when, replace, add, ..
                    } = retry;
                    tracing::debug!(
                        "the build failed with `{when}`; trying it with {replace:?} {add:?}"
                    );
                    break;
                }
            }
            first_message.get_or_insert(message);
        }
    }

    /// A failure that a shortcut may have caused does not count.
    fn attempt(&self, job: &Job, command: &[String], primed: &[CachedFile]) -> Result<Attempt> {
        let mut shortcuts = self.shortcuts(job, command)?;
        let is_plain = shortcuts.is_empty();
        shortcuts.files.extend_from_slice(primed);
        let attempt = job.attempt(&self.host, command, &shortcuts);
        let stands = |attempt: &Attempt| -> Result<bool> {
            let exit = &attempt.finished.exit;
            if attempt.succeeded() || matches!(exit.stop, Some(Stop::Cpu | Stop::Wall)) {
                return Ok(true);
            }
            let is_diagnosed = exit.status == Status::Code(1)
                && attempt.mentions("error: ")
                && !(SIGNS_OF_OTHER_TROUBLE.iter()).any(|sign| attempt.mentions(sign));
            Ok(is_diagnosed
                && !(shortcuts.is_lean
                    && self.could_library_cure(job, command, &job.explain(attempt))?))
        };
        if is_plain || attempt.as_ref().map_or(Ok(false), stands)? {
            return attempt;
        }
        drop(attempt);
        tracing::debug!("the build failed with shortcuts; trying it without");
        let plain = Shortcuts {
            files: primed.to_vec(),
            ..Shortcuts::default()
        };
        job.attempt(&self.host, command, &plain)
    }

    /// What building the language's primer leaves for other builds. Each gets a copy, so none can
    /// affect another.
    fn primed(&self, language: &Language, tool: &Tool) -> Result<Vec<CachedFile>> {
        if language.primer.is_empty() {
            return Ok(Vec::new());
        }
        let tree = Tree::of_text(
            &format!("main.{}", language.extensions[0]),
            &language.primer,
        );
        let job = Job::new(language, tool, &tree, language.build.clone());
        self.cache.shared_value("primed", job.key(), || {
            let made = self.compile_from(&job, &[])?;
            let mut files = made.map_err(|message| broken_compiler(language, &message))?;
            files.retain(|(name, _)| name.starts_with(PRIMED));
            Ok(files)
        })
    }
}

pub(super) fn broken_compiler(language: &Language, message: &str) -> Error {
    let name = &language.name;
    usage!("the {name} compiler does not work: it fails on a correct program\n{message}")
}
