//! Placing a problem's programs, each with the files that it needs.

use super::contents::Contents;
use crate::common::error::{Error, Result};
use crate::common::files;
use crate::common::verdict::Verdict::{self, *};
use crate::problem::{Expected, FOLDERS, KnownSolution};
use crate::workflow::context::Context;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// Where the headers of solutions go.
pub const HEADERS: &str = "include";

/// Returns what `problem.toml` calls it.
pub fn add_jury_program(context: Context, contents: &mut Contents, path: &Path) -> Result<String> {
    let Context {
        problem, toolchain, ..
    } = context;
    let files = toolchain.files_of(&problem.jury_source(path, toolchain)?)?;
    let own = path.strip_prefix(&problem.root).unwrap_or(path);
    let mut folder = if path.is_dir() {
        own.to_owned()
    } else {
        PathBuf::new()
    };
    if !contents.has_room(&folder, &files) {
        folder = Path::new("programs").join(own.with_extension(""));
    }
    let name = if path.is_dir() {
        folder.clone()
    } else {
        folder.join(&files[0].0)
    };
    contents.add(&folder, files);
    Ok(files::name(&name))
}

/// Returns the `[solutions]` table.
pub fn add_solutions(context: Context, contents: &mut Contents) -> Result<Table> {
    let Context {
        problem,
        toolchain,
        progress,
        ..
    } = context;
    let mut tables = Table::new();
    for known in &problem.solutions {
        let source = match problem.source_of(known, toolchain) {
            Err(Error::Usage(cause)) => {
                progress.note(&format!("left out: {cause}"));
                continue;
            }
            source => source?,
        };
        if toolchain
            .languages
            .by_extension(&known.path)
            .is_some_and(|usual| usual.id != source.language.id)
        {
            progress.note(&format!(
                "{} is no longer run as {}",
                known.path.display(),
                source.language.name
            ));
        }
        let verdicts = verdicts_of(&known.expected);
        let folder = FOLDERS
            .iter()
            .find(|(_, verdict)| verdicts == [*verdict])
            .map(|(folder, _)| *folder);
        let name = free_name(contents, folder.unwrap_or("other"), known);
        let place = Path::new("solutions").join(&name);
        let mut files = toolchain.files_of(&source)?;
        if known.path.is_dir() {
            contents.add(&place, files);
        } else {
            let (_, main) = files.remove(0);
            contents.add(Path::new(""), vec![(place, main)]);
            contents.add(Path::new(HEADERS), files);
        }
        if folder.is_none() || known.path.is_dir() {
            let names = Vec::from_iter(verdicts.iter().map(Verdict::to_string));
            tables.insert(
                files::name(&name),
                Table::from_iter([("verdicts".to_owned(), Value::from(names))]).into(),
            );
        }
    }
    Ok(tables)
}

/// Those that it may get as a whole.
fn verdicts_of(expected: &Expected) -> Vec<Verdict> {
    let all = [Ac, Wa, Tle, Mle, Ole, Re];
    let may_get = |&verdict: &Verdict| match verdict {
        Ac => !expected.must_fail(),
        _ => all
            .iter()
            .any(|&later| expected.is_met(verdict, [verdict, later].into_iter())),
    };
    all.into_iter().filter(may_get).collect()
}

fn free_name(contents: &Contents, folder: &str, known: &KnownSolution) -> PathBuf {
    let own = known.path.file_name().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(|number| format!("{number}_{own}"));
    let mut names = [own.to_string()]
        .into_iter()
        .chain(numbered)
        .map(|name| Path::new(folder).join(name));
    let is_free = |name: &PathBuf| {
        !contents
            .0
            .keys()
            .any(|path| path.starts_with(Path::new("solutions").join(name)))
    };
    names.find(is_free).expect("the numbers never end")
}
