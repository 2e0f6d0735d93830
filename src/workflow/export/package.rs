//! The package's tests, limits and solutions.

use super::destination::{Destination, fit_name};
use super::{statement, validators};
use crate::common::error::{Error, Result, usage};
use crate::common::units::MIB;
use crate::common::verdict::Verdict::{self, *};
use crate::common::{files, parallel, text};
use crate::jury::{Jury, Task};
use crate::problem::{Expected, KnownSolution, Limits, Problem};
use crate::toolchain::{BuildProfile, Source, Toolchain};
use crate::workflow::context::Context;
use crate::workflow::judge::Judge;
use crate::workflow::suite::{self, Answers};
use crate::workflow::test::Test;
use std::path::Path;

/// The format's folders for solutions, each with the verdict that it needs and the one that it also
/// permits.
const FOLDERS: [(&str, Verdict, Verdict); 4] = [
    ("accepted", Ac, Ac),
    ("wrong_answer", Wa, Ac),
    ("time_limit_exceeded", Tle, Wa),
    ("run_time_error", Re, Wa),
];

pub struct Exported {
    pub tests: usize,
    /// They hold for every language.
    pub limits: Limits,
    pub solutions: usize,
    /// Each solution that was left out, and why.
    pub left_out: Vec<(String, String)>,
}

pub fn export(context: Context, out: &Path) -> Result<Exported> {
    if context.problem.files.has_any() {
        return Err(usage!(
            "{} has named input or output files, which an ICPC package cannot have",
            context.problem
        ));
    }
    let mut destination = Destination::create(out)?;
    let mut problem = Problem {
        scoring: None,
        ..context.problem.clone()
    };
    if context.problem.scoring.is_some() {
        context
            .progress
            .note("groups and points are not exported: the package is pass-fail");
    }
    if !out
        .file_stem()
        .unwrap_or_default()
        .as_encoded_bytes()
        .iter()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    {
        context
            .progress
            .note("Kattis wants a package's name to be of a-z and 0-9 only");
    }
    problem.limits.allowances.clear();
    let base = &mut problem.limits.base;
    base.memory = base.memory.next_multiple_of(MIB);
    base.output = base.output.next_multiple_of(MIB);
    let context = Context {
        problem: &problem,
        ..context
    };
    let jury = Jury::of(&problem, context.toolchain);
    let judge = Judge::of(
        context,
        &jury,
        suite::prepare(context, &jury, Answers::Both)?,
    )?;

    let validation = validators::write(context, judge.tests(), &jury, &mut destination)?;
    let limits = problem.limits.base;
    let name = serde_json::Value::from(problem.title.as_str());
    let memory = limits.memory / MIB;
    let output = limits.output / MIB;
    destination.put(
        "problem.yaml",
        format!("name: {name}\n{validation}limits:\n  memory: {memory}\n  output: {output}\n")
            .as_bytes(),
    )?;
    destination.put(
        ".timelimit",
        format!("{}\n", limits.time.as_secs_f64()).as_bytes(),
    )?;
    statement::write(context, &mut destination)?;

    write_tests(context, judge.tests(), &mut destination)?;

    let mut known = problem.solutions.clone();
    if !known.iter().any(|known| known.expected.is_accepted()) {
        known.extend(
            problem
                .solver
                .clone()
                .map(|path| KnownSolution::new(path, Expected::Overall(Ac))),
        );
    }
    context
        .progress
        .stage("judging the solutions", Some(known.len() as u64));
    let placed = parallel::map(
        &mut judge.workers(known.len()),
        known.iter(),
        |worker, known| {
            let placed = choose_folder(context, &judge, worker, known);
            context.progress.step();
            match placed {
                Err(Error::Usage(reason)) => Ok(Err(reason)),
                placed => placed,
            }
        },
    )?;
    let mut exported = Exported {
        tests: judge.tests().len(),
        limits,
        solutions: 0,
        left_out: Vec::new(),
    };
    if !placed
        .iter()
        .any(|placed| matches!(placed, Ok(("accepted", _))))
    {
        context
            .progress
            .note("the package has no accepted solution, and the format wants one");
    }
    for (known, placed) in known.iter().zip(placed) {
        match placed {
            Ok((folder, source)) => {
                put_solution(context.toolchain, &mut destination, folder, &source)?;
                exported.solutions += 1;
            }
            Err(reason) => exported.left_out.push((
                files::name(
                    known
                        .path
                        .strip_prefix(&problem.root)
                        .unwrap_or(&known.path),
                ),
                reason,
            )),
        }
    }
    destination.finish().map(|()| exported)
}

fn write_tests(context: Context, tests: &[Test], destination: &mut Destination) -> Result<()> {
    context
        .progress
        .stage("writing tests", Some(tests.len() as u64));
    let has_secrets = tests.iter().any(|test| !test.is_sample);
    let width = tests.len().to_string().len();
    for (number, test) in (1..).zip(tests) {
        let folder = if test.is_sample && has_secrets {
            "sample"
        } else {
            "secret"
        };
        let name = fit_name(&test.name).replace('.', "_");
        // The format runs tests in the order of their names.
        let stem = format!("data/{folder}/{number:0width$}-{name}");
        let case = test.load(&context.toolchain.cache)?;
        destination.put_data(&format!("{stem}.in"), &case.input)?;
        destination.put_data(&format!("{stem}.ans"), &case.answer.unwrap_or_default())?;
        context.progress.step();
    }
    Ok(())
}

/// The folder in which a solution keeps its verdict under the package's limits, or why there is
/// none.
fn choose_folder(
    context: Context,
    judge: &Judge,
    worker: &mut [Task],
    known: &KnownSolution,
) -> Result<Result<(&'static str, Source), String>> {
    let source = context.problem.source_of(known, context.toolchain)?;
    let fits =
        |&(_, verdict, _): &(_, Verdict, _)| known.expected.is_met(verdict, [verdict].into_iter());
    let folders: Vec<_> = FOLDERS.into_iter().filter(fits).collect();
    if folders.is_empty() {
        return Ok(Err(format!(
            "the format has no folder for {}",
            known.expected
        )));
    }
    let mut judgement_of = |source: &Source| {
        judge
            .recall(source)?
            .map_or_else(|| judge.judge_and_remember(source, worker), Ok)
    };
    // Where several verdicts are allowed, the one that it gets decides.
    let own = judgement_of(&source)?;
    let (folder, wanted, also) = *folders
        .iter()
        .find(|(_, verdict, _)| *verdict == own.ruling.verdict)
        .unwrap_or(&folders[0]);
    // Kattis runs Python with PyPy.
    let pypy = context
        .toolchain
        .languages
        .by_id("pypy")
        .ok()
        .filter(|pypy| Toolchain::is_installed(pypy));
    let mut judged = vec![(source.language, own)];
    if source.language.id == "python"
        && let Some(language) = pypy
    {
        judged.push((
            language,
            judgement_of(&Source {
                language,
                ..source.clone()
            })?,
        ));
    }
    for (language, judgement) in judged {
        let mut verdicts = judgement.failures().map(|test| test.ruling.verdict);
        let changed = Some(judgement.ruling.verdict)
            .filter(|&verdict| verdict != wanted)
            .or(verdicts.find(|&verdict| verdict != wanted && verdict != also));
        match changed {
            Some(Je) => return Err(Error::Judge(judgement.ruling.message.clone())),
            Some(verdict) => {
                return Ok(Err(format!(
                    "it would get {verdict} as {} under these limits, not {wanted}",
                    language.name
                )));
            }
            None => {}
        }
    }
    Ok(Ok((folder, source)))
}

/// A single file where that will do. Java's must be named after its class, so it gets a folder.
fn put_solution(
    toolchain: &Toolchain,
    destination: &mut Destination,
    folder: &str,
    source: &Source,
) -> Result<()> {
    let name = fit_name(
        &source
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy(),
    );
    let files = toolchain.portable(source, BuildProfile::SUBMISSION)?.files;
    if source.language.id != "java"
        && source.path.is_file()
        && let [bytes] = files.values().collect::<Vec<_>>()[..]
    {
        return destination.put_unique(
            &format!("submissions/{folder}"),
            &name,
            &[("".into(), text::as_unix(bytes.to_vec()))],
        );
    }
    destination.put_unique(
        &format!("submissions/{folder}"),
        &name.replace('.', "_"),
        &files.into_iter().collect::<Vec<_>>(),
    )
}
