//! Building the hooks and servers that a program's own build does not compile.

use super::attempts::broken_compiler;
use super::compile::Job;
use super::machine::Toolchain;
use super::recipe::Recipe;
use super::tree::Tree;
use crate::common::error::Result;
use std::path::Path;

impl Toolchain {
    /// Puts what they compile to in the recipe's tree.
    pub(super) fn build_added_files(&self, recipe: &mut Recipe) -> Result<()> {
        for added in std::mem::take(&mut recipe.built_apart) {
            let tree = Tree::of_text(added.name, &added.text);
            let language = self.languages.by_id(added.compiler.language)?;
            let tool = self.tool(language)?;
            let job = Job::new(language, &tool, &tree, added.command());
            let built = self.cache.shared_value("added", job.key(), || {
                self.compile(&job)?
                    .map_err(|message| broken_compiler(language, &message))
            })?;
            let made = built.into_iter();
            let made = made.filter(|(path, _)| path != Path::new(added.name));
            recipe.tree.files.extend(made);
        }
        Ok(())
    }
}
