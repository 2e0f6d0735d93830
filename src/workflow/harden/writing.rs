//! Naming the new tests, and adding them to the problem. Nothing that exists is changed.

use super::bench::Bench;
use super::choosing::Pick;
use super::hardening::NewTest;
use super::pool::Pool;
use crate::common::data::Data;
use crate::common::error::{Blame, Result};
use crate::common::files;
use crate::problem::{Flags, TestHome};
use crate::workflow::test::Test;
use std::collections::HashSet;
use std::io;
use std::path::Path;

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
        let stem = in_group(bench, stem, &case.input, was_interrupted)?;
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
        let paths = home.map(|home| home.paths(&name));
        if let Some([input, answer]) = &paths {
            // A test is known by its input, so that comes last.
            case.answer
                .iter()
                .try_for_each(|data| create(answer, data))?;
            if case.answer.is_none() && home.is_some_and(|home| home.needs_answer_file) {
                create(answer, &Data::default())?;
            }
            create(input, &case.input)?;
        }
        new_tests.push(NewTest {
            name,
            size: case.input.len(),
            path: paths.map(|[input, _]| input),
        });
    }
    Ok(new_tests)
}

/// In a problem with groups, a name that puts the test into the last group that it is valid for.
fn in_group(
    bench: &mut Bench,
    stem: String,
    input: &Data,
    was_interrupted: bool,
) -> Result<String> {
    let problem = bench.context.problem;
    let groups = Vec::from_iter(problem.scoring.iter().flat_map(|whole| whole.subgroups()));
    for group in groups.iter().rev() {
        let Some(name) = [stem.clone(), format!("{}-{stem}", group.name)]
            .into_iter()
            .find(|name| group.would_hold(name) && !name.contains('/'))
        else {
            continue;
        };
        let flags = Flags::for_validators(&group.validator_args, problem.validators.len());
        let is_open = group.validator_args.is_empty();
        // After Ctrl-C no program runs.
        if is_open || (!was_interrupted && bench.jury.validator.accepts(input, &flags)?) {
            return Ok(name);
        }
    }
    if !groups.is_empty() {
        bench.warn_once(
            "group",
            "no group's `tests` would take some of the new tests; add `harden-*` to one",
        );
    }
    Ok(stem)
}

fn create(path: &Path, data: &Data) -> Result<()> {
    let doing = || format!("cannot write {}", path.display());
    let mut draft = files::draft_for(path).or_usage(doing)?;
    io::copy(&mut data.reader()?, &mut draft).or_judge(doing)?;
    draft.persist_noclobber(path).map(drop).or_judge(doing)
}
