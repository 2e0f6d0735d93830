//! The JVM's class-data sharing, for the classes that javac and solutions load beyond those in the
//! JDK's own archive. A JVM that cannot use an archive passes over it.

use crate::common::error::Result;
use crate::common::key::Key;
use crate::toolchain::cache::CachedFolder;
use crate::toolchain::compile::{Job, Shortcuts};
use crate::toolchain::languages::Language;
use crate::toolchain::languages::Runtime;
use crate::toolchain::locate::Tool;
use crate::toolchain::machine::Toolchain;
use crate::toolchain::program::CLASS_ARCHIVE;
use crate::toolchain::tree::Tree;
use std::path::Path;

const COMPILE: &str = "{home}/bin/javac -J-XX:DumpLoadedClassList=javac.list -d classes {source}";
const RUN: &str = "{home}/bin/java -XX:DumpLoadedClassList=java.list -cp classes Typical";
/// Only this collector puts objects in the archive too.
const DUMP: &str = "{home}/bin/java -XX:+UseG1GC -Xmx128m -XX:-UsePerfData -Xshare:dump";

impl Toolchain {
    pub(super) fn class_data_for_builds(&self, job: &Job) -> Result<Shortcuts> {
        if !job.tool.path.ends_with("/javac") {
            return Ok(Shortcuts::default());
        }
        let folder = self.class_data(job.language, job.tool, &[COMPILE], "javac.list")?;
        let option = format!("-J-XX:SharedArchiveFile={{precompiled}}/{CLASS_ARCHIVE}");
        Ok(Shortcuts {
            arguments: folder.iter().map(|_| option.clone()).collect(),
            precompiled: folder,
            ..Shortcuts::default()
        })
    }

    pub(in crate::toolchain) fn class_data_for_runs(
        &self,
        language: &Language,
        tool: &Tool,
    ) -> Result<Option<CachedFolder>> {
        if language.run[0] != "{home}/bin/java" {
            return Ok(None);
        }
        self.class_data(language, tool, &[COMPILE, RUN], "java.list")
    }

    /// An archive of the classes in the `list` that these commands leave.
    fn class_data(
        &self,
        language: &Language,
        tool: &Tool,
        commands: &[&str],
        list: &str,
    ) -> Result<Option<CachedFolder>> {
        let words = language.build.iter().chain(&language.run);
        let has_own_say = words
            .into_iter()
            .any(|word| word.contains("Xshare") || word.contains("SharedArchive"));
        if language.runtime != Some(Runtime::Jvm) || has_own_say {
            return Ok(None);
        }
        let dump =
            format!("{DUMP} -XX:SharedClassListFile={list} -XX:SharedArchiveFile={CLASS_ARCHIVE}");
        let split = |line: &str| Vec::from_iter(line.split(' ').map(str::to_owned));
        let tree = Tree::of_text("Typical.java", include_str!("Typical.java"));
        let job = Job::new(language, tool, &tree, split(commands[0]));
        let key = Key::of(&(job.key(), commands, &dump));
        self.precompiled(key, &[Path::new(CLASS_ARCHIVE)], 1, || {
            let mut attempt = job.attempt(&self.host, &job.command, &Shortcuts::default())?;
            for line in commands[1..].iter().chain([&dump.as_str()]) {
                if attempt.succeeded() {
                    attempt = job.run(attempt.sandbox, &split(line))?;
                }
            }
            Ok(attempt)
        })
    }
}
