//! GCC's precompiled headers, for a source's leading includes.

use super::prefix::{Include, OWN, file_name, hides_standard_header, prefix};
use crate::common::error::Result;
use crate::toolchain::cache::CachedFile;
use crate::toolchain::compile::{Job, Shortcuts};
use crate::toolchain::machine::Toolchain;
use crate::toolchain::tree::{TESTLIB, Tree};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const PREFIX: &str = "hardcase_prefix.h";
const COMPILED: &str = "hardcase_prefix.h.gch";
/// Precompiling takes about as long as this many builds gain from it.
const COMMANDS_WITHOUT: u32 = 3;

/// The parts of a build command that bear on its headers.
#[derive(Debug, Default, PartialEq)]
pub(super) struct HeaderOptions<'a> {
    pub flags: Vec<&'a str>,
    /// What it includes before the source's first line.
    pub forced: Vec<&'a str>,
}

impl Toolchain {
    /// `lean` stands in for `bits/stdc++.h`.
    pub(super) fn precompiled_headers(
        &self,
        job: &Job,
        command: &[String],
        lean: Option<CachedFile>,
    ) -> Result<Option<Shortcuts>> {
        let tree = job.tree;
        let source = Path::new(&tree.source);
        let text = tree.main_text();
        let includes = prefix(text);
        let is_cpp = job
            .language
            .extensions
            .iter()
            .any(|extension| extension == "cpp");
        if !is_cpp || includes.is_empty() || !tree.companions.is_empty() {
            return Ok(None);
        }
        let (Some(options), Some(mut files)) =
            (header_options(command), headers_of(tree, &includes))
        else {
            return Ok(None);
        };
        let names = options
            .forced
            .iter()
            .copied()
            .chain(includes.iter().map(|include| include.header));
        let lines: String = names.map(|name| format!("#include <{name}>\n")).collect();
        // A build may have C files too.
        files.insert(
            PREFIX.into(),
            format!("#ifdef __cplusplus\n{lines}#endif\n").into(),
        );
        files.extend(lean.clone());
        let headers = Tree::of(files, PREFIX.to_owned());
        let ending = ["-I.", "-c", "-x", "c++-header", "{source}", "-o", COMPILED];
        let words = [&["{tool}"], &options.flags[..], &ending].concat();
        let making = Job::new(
            job.language,
            job.tool,
            &headers,
            words.into_iter().map(str::to_owned).collect(),
        );
        let make = || making.attempt(&self.host, &making.command, &Shortcuts::default());
        let Some(folder) = self.precompiled(
            making.key(),
            &[COMPILED, PREFIX].map(Path::new),
            COMMANDS_WITHOUT,
            make,
        )?
        else {
            return Ok(None);
        };

        let mut rest = text.to_vec();
        let mut renamed = Vec::new();
        for (include, line) in includes.iter().zip(2 + options.forced.len()..) {
            rest[include.bytes.clone()].fill(b' ');
            for mark in [':', ','] {
                let own = format!("{}:{}{mark}", tree.source, include.line);
                renamed.push((format!("{PREFIX}:{line}{mark}"), own));
            }
        }
        Ok(Some(Shortcuts {
            arguments: vec!["-include".to_owned(), format!("{{precompiled}}/{PREFIX}")],
            precompiled: Some(folder),
            is_lean: lean.is_some(),
            files: lean
                .into_iter()
                .chain([(source.to_owned(), rest)])
                .collect(),
            renamed,
            replaced: Vec::new(),
        }))
    }
}

/// `None` if the command has a word whose effect is not known.
pub(super) fn header_options(command: &[String]) -> Option<HeaderOptions<'_>> {
    let mut options = HeaderOptions::default();
    let mut words = command[1..].iter().map(String::as_str);
    while let Some(word) = words.next() {
        let begins = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
        match word {
            "-o" | "-x" => _ = words.next()?,
            "-include" => options
                .forced
                .push(words.next().filter(|name| name.starts_with(OWN))?),
            "{source}" | "-c" | "-static" | "-s" | "-no-pie" | "-I." | "-pipe" => {}
            "-D" | "-U" => return None,
            _ if begins(&["-l", "-L", "-Wl,", "-fuse-ld=", "-static-", OWN]) => {}
            _ if begins(&["-Wp,", "-fmodule"]) => return None,
            "-w" | "-pthread" => options.flags.push(word),
            _ if begins(&["-std=", "-O", "-D", "-U", "-f", "-m", "-g", "-W"]) => {
                options.flags.push(word);
            }
            _ => return None,
        }
    }
    Some(options)
}

/// The files of the tree that the leading includes read. `None` if that is not plain to see.
fn headers_of(tree: &Tree, includes: &[Include]) -> Option<BTreeMap<PathBuf, Vec<u8>>> {
    if tree.files.keys().any(|path| hides_standard_header(path)) {
        return None;
    }
    let mut has_testlib = false;
    if let Some(include) = includes.iter().find(|include| include.header == TESTLIB) {
        let source = Path::new(&tree.source);
        let is_quoted = tree.files[source][include.bytes.clone()].ends_with(b"\"");
        let is_found =
            |only: &Path| only == TESTLIB || (is_quoted && only == source.with_file_name(TESTLIB));
        has_testlib =
            matches!(Vec::from_iter(tree.testlib_headers())[..], [only] if is_found(only));
        if !has_testlib {
            return None;
        }
    }
    let is_read = |name: &str| {
        (has_testlib && name == TESTLIB) || (name.starts_with(OWN) && !name.ends_with(".c"))
    };
    let named = tree
        .files
        .iter()
        .map(|(path, text)| (file_name(path), text));
    Some(
        named
            .filter(|(name, _)| is_read(name))
            .map(|(name, text)| (name.into(), text.clone()))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_flags_that_bear_on_headers_are_kept_and_an_unknown_one_rules_them_out() {
        let words = |line: &str| Vec::from_iter(line.split(' ').map(str::to_owned));
        let command = words(
            "{tool} -std=gnu++17 -O2 -static -DA=1 -I. {source} -o main -Wl,-u,x -Wall -lm \
             -include hardcase_random.hpp -x c hardcase_warm.c",
        );
        let expected = HeaderOptions {
            flags: vec!["-std=gnu++17", "-O2", "-DA=1", "-Wall"],
            forced: vec!["hardcase_random.hpp"],
        };
        assert_eq!(header_options(&command), Some(expected));
        for unknown in [
            "-I/opt/mine",
            "-include mine.h",
            "-isystem x",
            "other.cpp",
            "-D A",
        ] {
            assert_eq!(header_options(&words(&format!("{{tool}} {unknown}"))), None);
        }
    }
}
