//! One run of GCC's compiler for both the warm and the plain build of a source. They differ only in
//! what is linked.

use super::headers::header_options;
use crate::common::error::Result;
use crate::common::key::Key;
use crate::common::units::MIB;
use crate::toolchain::compile::{Attempt, Job, Shortcuts};
use crate::toolchain::languages::FORK_SERVER;
use crate::toolchain::machine::Toolchain;
use std::path::Path;

const OBJECT: &str = "hardcase_main.o";
const MAX_OBJECT_BYTES: u64 = 16 * MIB;

impl Toolchain {
    /// Builds by way of an object file, which a warm build makes with `compile` and any later build
    /// finds. `None` if the command has to be run as it is.
    pub(in crate::toolchain) fn attempt_by_object(
        &self,
        job: &Job,
        command: &[String],
        compile: impl FnOnce(&[String]) -> Result<Attempt>,
    ) -> Result<Option<Attempt>> {
        let is_simple = command[0] == "{tool}"
            && job.tool.is_gcc()
            && job.tree.companions.is_empty()
            && job.tree.testlib_headers().next().is_none()
            && !job.keeps_warnings;
        let options = header_options(command).filter(|it| is_simple && it.forced.is_empty());
        let Some(options) = options else {
            return Ok(None);
        };
        let mut words = [
            &["{tool}"],
            &options.flags[..],
            &["-c", "{source}", "-o", OBJECT],
        ]
        .concat();
        words.extend(
            command
                .iter()
                .map(String::as_str)
                .filter(|&word| word == "-I."),
        );
        let files = job.tree.files.iter();
        let files = files.filter(|(name, _)| *name != Path::new(FORK_SERVER.name));
        let files =
            Vec::from_iter(files.map(|(name, text)| (name.as_os_str(), Key::of_bytes(text))));
        let identity = (job.tool.identity, &job.language.env, job.gives_verdict);
        let key = Key::of(&(identity, &words, &job.tree.source, files));

        let mut object: Option<Vec<u8>> = self.cache.get_value("objects", key);
        if object.is_none() && command.iter().any(|word| word == FORK_SERVER.name) {
            let compiled = compile(&Vec::from_iter(words.into_iter().map(str::to_owned)))?;
            if !compiled.succeeded() {
                return Ok(Some(compiled));
            }
            let made = Path::new("build").join(OBJECT);
            object = compiled.sandbox.take(made, MAX_OBJECT_BYTES).ok();
            if let Some(object) = &object {
                self.cache.put_value("objects", key, object)?;
            }
        }
        let Some(object) = object else {
            return Ok(None);
        };
        let in_place = |word: &String| word.replace("{source}", OBJECT);
        let mut shortcuts = Shortcuts::default();
        shortcuts.files.push((OBJECT.into(), object));
        self.quicken_link(job, command, &mut shortcuts)?;
        let linking = Vec::from_iter(command.iter().map(in_place));
        let linked = job.attempt(&self.host, &linking, &shortcuts)?;
        Ok(linked.succeeded().then_some(linked))
    }
}
