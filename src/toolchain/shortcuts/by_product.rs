//! What one run of a build's compiler makes for all later builds.

use crate::common::error::Result;
use crate::toolchain::compile::{Job, Shortcuts};
use crate::toolchain::machine::Toolchain;
use crate::toolchain::tree::Tree;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::Path;

/// A run of the compiler, and the file that is taken from it.
pub(super) struct ByProduct<'a> {
    /// Its folder in the cache.
    pub kind: &'a str,
    pub tree: Tree,
    pub command: &'a [&'a str],
    pub file: &'a str,
    pub max_bytes: u64,
}

impl Toolchain {
    /// What `read` makes of that file, which is kept in the cache. `None` if the run fails.
    pub(super) fn by_product<T: Serialize + DeserializeOwned>(
        &self,
        job: &Job,
        wanted: ByProduct,
        read: impl FnOnce(Vec<u8>) -> T,
    ) -> Result<Option<T>> {
        let command = wanted.command.iter().map(|&word| word.to_owned());
        let making = Job::new(job.language, job.tool, &wanted.tree, command.collect());
        self.cache.shared_value(wanted.kind, making.key(), || {
            let attempt = making.attempt(&self.host, &making.command, &Shortcuts::default())?;
            let path = Path::new("build").join(wanted.file);
            let made = attempt.sandbox.take(path, wanted.max_bytes).ok();
            Ok(made.filter(|_| attempt.succeeded()).map(read))
        })
    }
}
