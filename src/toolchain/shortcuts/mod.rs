//! Ways to the same program in less time. None is part of a build's key, and a build that fails
//! with one is made again without.

mod by_product;
mod class_data;
mod headers;
mod lean;
mod linker;
mod objects;
mod precompiled;
mod prefix;
mod standards;

use super::compile::{Job, Shortcuts};
use super::languages::cpp_standard::ALL_OF_THE_LIBRARY;
use super::machine::Toolchain;
use super::tree::Tree;
use crate::common::error::Result;
use lean::Lean;
use prefix::{is_added, own_texts};
use std::path::Path;

/// A program with one of these may define something for the libraries to call.
const SIGNS_OF_EXPORTS: [&str; 11] = [
    "operator new",
    "operator delete",
    "extern \"C\"",
    "asm",
    "__asm",
    "__asm__",
    "malloc",
    "calloc",
    "realloc",
    "free",
    "__attribute__",
];

impl Toolchain {
    pub(super) fn shortcuts(&self, job: &Job, command: &[String]) -> Result<Shortcuts> {
        if command[0] != "{tool}" {
            return Ok(Shortcuts::default());
        }
        if !job.tool.is_gcc() {
            return self.class_data_for_builds(job);
        }
        // Most of testlib is unused, and this lets the compiler drop that before optimising it.
        let whole_program =
            is_closed_testlib_program(job, command).then(|| "-fwhole-program".to_owned());
        let with_flags = [command, whole_program.as_slice()].concat();
        let lean = self.lean(job, command)?;
        let common = lean.as_ref().and_then(Lean::common_header);
        let precompiled = self.precompiled_headers(job, &with_flags, common)?;
        let mut shortcuts = precompiled.unwrap_or_else(|| Shortcuts {
            is_lean: lean.is_some(),
            files: lean.iter().map(Lean::header).collect(),
            ..Shortcuts::default()
        });
        shortcuts.arguments.extend(whole_program);
        self.quicken_link(job, command, &mut shortcuts)?;
        Ok(shortcuts)
    }
}

/// Whether a file in the folder of a finished build was only there for a shortcut.
pub(super) fn is_left_over(name: &Path, tree: &Tree) -> bool {
    let is_object = is_added(name) && name.extension().is_some_and(|kind| kind == "o");
    (is_object || name == Path::new(ALL_OF_THE_LIBRARY)) && !tree.files.contains_key(name)
}

fn is_closed_testlib_program(job: &Job, command: &[String]) -> bool {
    let tree = job.tree;
    let code = job.language.code(own_texts(tree));
    job.is_for_jury
        && tree.companions.is_empty()
        && tree.testlib_headers().next().is_some()
        && !command.iter().any(|word| word == "-O0")
        && !code.has_any(&SIGNS_OF_EXPORTS)
}
