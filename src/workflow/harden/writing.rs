//! Naming the new tests, and adding them to the problem. Nothing that exists is changed.

use super::bench::Bench;
use super::choosing::Pick;
use super::hardening::NewTest;
use super::pool::Pool;
use crate::common::data::Data;
use crate::common::error::{Blame, Result};
use crate::common::files;
use crate::jury::TestCase;
use crate::problem::{Flags, TestHome};
use crate::workflow::test::Test;
use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

const MAX_REASON_CHARS: usize = 60;

/// With `home`, the tests are written there.
pub fn name_and_write(
    bench: &mut Bench,
    tests: &[Test],
    pool: &Pool,
    picks: &[Pick],
    home: Option<&TestHome>,
    was_interrupted: bool,
) -> Result<Vec<NewTest>> {
    let mut taken: HashSet<String> = tests.iter().map(|test| test.name.clone()).collect();
    let mut new_tests = Vec::new();
    for (probe, reason) in picks {
        let case = pool.probes[*probe].load(&bench.context.toolchain.cache)?;
        let words = Vec::from_iter(
            reason
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .filter(|word| !word.is_empty()),
        );
        let stem = format!("harden-{:.MAX_REASON_CHARS$}", words.join("-"));
        let mut copies = Vec::new();
        for stem in in_groups(bench, stem, &case.input, was_interrupted)? {
            let numbered = (2..).map(|number| format!("{stem}-{number}"));
            let is_free = |name: &String| {
                let has_file = home.is_some_and(|home| {
                    home.paths(name)
                        .iter()
                        .any(|path| path.symlink_metadata().is_ok())
                });
                !has_file && taken.insert(name.clone())
            };
            let name = [stem.clone()]
                .into_iter()
                .chain(numbered)
                .find(is_free)
                .expect("the numbers never end");
            let path = home.map(|home| write(home, &name, &case)).transpose()?;
            copies.push((name, path));
        }
        let (name, path) = copies.remove(0);
        new_tests.push(NewTest {
            name,
            size: case.input.len(),
            path,
            copies,
        });
    }
    Ok(new_tests)
}

/// Returns the path of the input.
fn write(home: &TestHome, name: &str, case: &TestCase) -> Result<PathBuf> {
    let [input, answer] = home.paths(name);
    match &case.answer {
        Some(data) => create(&answer, data)?,
        None if home.needs_answer_file => create(&answer, &Data::default())?,
        None => {}
    }
    // A test is known by its input, so that comes last.
    create(&input, &case.input)?;
    Ok(input)
}

/// At least one name. In a problem with groups, they put the test into the last group that it is
/// valid for, and into each other whose own constraints it meets.
fn in_groups(
    bench: &mut Bench,
    stem: String,
    input: &Data,
    was_interrupted: bool,
) -> Result<Vec<String>> {
    let problem = bench.context.problem;
    let groups = Vec::from_iter(problem.scoring.iter().flat_map(|whole| whole.subgroups()));
    let mut names: Vec<String> = Vec::new();
    for group in groups.iter().rev() {
        let Some(name) = [stem.clone(), format!("{}-{stem}", group.name)]
            .into_iter()
            .find(|name| group.would_hold(name) && !name.contains('/'))
        else {
            continue;
        };
        let flags = Flags::for_validators(&group.validator_args, problem.validators.len());
        let belongs = match &group.validator_args[..] {
            // It may have constraints that only the statement knows.
            [] => names.is_empty(),
            // After Ctrl-C no program runs.
            _ if was_interrupted || names.iter().any(|name| group.would_hold(name)) => false,
            _ => bench.jury.validator.accepts(input, &flags)?,
        };
        names.extend(belongs.then_some(name));
    }
    if names.is_empty() {
        names.push(stem);
        if !groups.is_empty() {
            bench.warn_once(
                "group",
                "no group's `tests` would take some of the new tests; add `harden-*` to one",
            );
        }
    }
    Ok(names)
}

fn create(path: &Path, data: &Data) -> Result<()> {
    let doing = || format!("cannot write {}", path.display());
    let mut draft = files::draft_for(path).or_usage(doing)?;
    io::copy(&mut data.reader()?, &mut draft).or_judge(doing)?;
    draft.persist_noclobber(path).map(drop).or_judge(doing)
}
