//! A linker that is faster than GCC's usual one.

use crate::common::error::Result;
use crate::common::key::Key;
use crate::toolchain::compile::{Job, Shortcuts};
use crate::toolchain::locate::stamp;
use crate::toolchain::machine::Toolchain;
use crate::toolchain::tree::Tree;
use std::path::Path;

const FASTEST_FIRST: [&str; 3] = ["mold", "gold", "lld"];

impl Toolchain {
    /// The option for the first that is installed, and links a program that runs.
    pub(super) fn faster_linker(&self, job: &Job, command: &[String]) -> Result<Option<String>> {
        // A warm build lays out its segments with options that not every linker has.
        let is_particular = |word: &String| {
            word.starts_with("-fuse-ld") || word.starts_with("-fsanitize") || word.contains(",-z,")
        };
        let language = job.language;
        if command.iter().any(is_particular) || language.hello.is_empty() {
            return Ok(None);
        }
        let tree = Tree::of_text(&format!("main.{}", language.extensions[0]), &language.hello);
        for name in FASTEST_FIRST {
            let mut folders = job.tool.search_path.split(':').map(Path::new);
            let Some(stamp) = folders.find_map(|folder| stamp(&folder.join(format!("ld.{name}"))))
            else {
                continue;
            };
            let option = format!("-fuse-ld={name}");
            let command = [&language.build[..], std::slice::from_ref(&option)].concat();
            let probe = Job::new(language, job.tool, &tree, command);
            let works = self
                .cache
                .value("linkers", Key::of(&(probe.key(), stamp)), || {
                    let built = probe.attempt(&self.host, &probe.command, &Shortcuts::default())?;
                    Ok(built.succeeded()
                        && probe.run(built.sandbox, &language.run)?.mentions("hello"))
                })?;
            if works {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }
}
