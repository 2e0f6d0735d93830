//! The classes that hardcase adds to a program for the JVM that is not in Java.

use super::attempts::broken_compiler;
use super::compile::Job;
use super::machine::Toolchain;
use super::tree::Tree;
use crate::common::error::Result;

impl Toolchain {
    /// Replaces the Java sources that hardcase has added to a Kotlin program by their classes.
    pub(super) fn compile_added_java(&self, tree: &mut Tree) -> Result<()> {
        let is_added = |name: &&std::path::PathBuf| {
            name.ends_with("HardcaseHook.java") || name.ends_with("hardcase/Warm.java")
        };
        for name in Vec::from_iter(tree.files.keys().filter(is_added).cloned()) {
            let source = name.to_string_lossy().into_owned();
            let alone = Tree::of(tree.files.remove_entry(&name).into_iter().collect(), source);
            let java = self.languages.by_id("java")?;
            let tool = self.tool(java)?;
            let command = ["{tool}", "-nowarn", "-d", "classes", "{source}"];
            let job = Job::new(java, &tool, &alone, command.map(str::to_owned).into());
            let built = self.cache.value("classes", job.key(), || {
                self.compile(&job)?
                    .map_err(|message| broken_compiler(java, &message))
            })?;
            let classes = built.into_iter().filter(|(path, _)| *path != name);
            tree.files.extend(classes);
        }
        Ok(())
    }
}
