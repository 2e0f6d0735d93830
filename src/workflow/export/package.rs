//! The package as a whole, and its `problem.yaml`.

use super::data::{self, DataWriter};
use super::destination::Destination;
use super::solutions::Placer;
use super::statement;
use super::subtasks::{self, Subtask};
use super::validators::{self, Validation};
use super::version::Version;
use crate::common::error::{Result, usage};
use crate::common::key::Key;
use crate::common::units::{KIB, MIB, Time};
use crate::jury::Jury;
use crate::problem::{self, CheckerSpec, Limits, PassRule, Problem, Scale};
use crate::workflow::context::Context;
use crate::workflow::judge::Judge;
use crate::workflow::suite::{self, Answers};
use crate::workflow::test::Test;
use std::path::Path;
use std::time::Duration;

/// A shorter time is mostly noise, and no base for a multiplier.
const LEAST_MEASURED: Duration = Duration::from_millis(50);

pub struct Exported {
    pub tests: usize,
    /// They hold for every language.
    pub limits: Limits,
    pub solutions: usize,
    /// Each solution that was left out, and why.
    pub left_out: Vec<(String, String)>,
}

pub fn export(context: Context, version: Version, out: &Path) -> Result<Exported> {
    if let Some(what) = obstacle(context.problem, version) {
        return Err(usage!("{} has {what}", context.problem));
    }
    let mut destination = Destination::create(out)?;
    let short_name = out.file_stem().unwrap_or_default().as_encoded_bytes();
    if !short_name
        .iter()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    {
        context
            .progress
            .note("Kattis wants a package's name to be of a-z and 0-9 only");
    }
    let mut problem = context.problem.clone();
    problem.limits.allowances.clear();
    let base = &mut problem.limits.base;
    base.memory = base.memory.next_multiple_of(MIB);
    base.output = base.output.next_multiple_of(MIB);
    let jury = Jury::of(&problem, context.toolchain);
    let tests = suite::prepare(context, &jury, Answers::Both)?;
    let subtasks = subtasks_of(context, &tests)?;
    problem.scoring.take_if(|_| subtasks.is_none());
    let context = Context {
        problem: &problem,
        ..context
    };
    let judge = Judge::of(context, &jury, tests)?;
    let tests = judge.tests();

    let validation = validators::write(context, version, tests, &jury, &mut destination)?;
    let gives_points = subtasks.is_some() && validation == Validation::Program;
    let flags = match &validation {
        Validation::Default(flags) if version == Version::Current => &flags[..],
        _ => &[],
    };
    DataWriter {
        context,
        version,
        tests,
        destination: &mut destination,
        flags,
        gives_points,
    }
    .write(subtasks.as_deref())?;
    statement::write(context, version.statement_folder(), &mut destination)?;

    let limits = problem.limits.base;
    let mut rounded = problem.clone();
    rounded.limits.base.time = Duration::from_secs(limits.time.as_secs_f64().ceil() as u64);
    let lenient = (version == Version::Legacy && rounded.limits.base != limits).then(|| {
        let context = Context {
            problem: &rounded,
            ..context
        };
        Judge::of(
            context,
            &jury,
            suite::prepare(context, &jury, Answers::Both)?,
        )
    });
    let lenient = lenient.transpose()?;
    let placer = Placer {
        judge: &judge,
        lenient: lenient.as_ref(),
        version,
        has_unscored_group: subtasks
            .iter()
            .flatten()
            .any(|subtask| subtask.worth == 0.0),
    };
    let written = placer.write(context, &mut destination)?;
    if written.slowest.is_none() {
        context
            .progress
            .note("the package has no accepted solution, and the format wants one");
    }
    let mut config = match version {
        Version::Legacy => {
            legacy_config(&problem, &validation) + &legacy_time(context, written.slowest)
        }
        Version::Current => current_config(&problem, tests),
    };
    config += &format!(
        "  memory: {}\n  output: {}\n",
        limits.memory / MIB,
        limits.output / MIB
    );
    config.extend(
        problem
            .conditions
            .max_bytes
            .map(|bytes| format!("  code: {}\n", bytes.div_ceil(KIB))),
    );
    destination.put("problem.yaml", config.as_bytes())?;
    if version == Version::Legacy {
        destination.put(
            ".timelimit",
            format!("{}\n", limits.time.as_secs_f64()).as_bytes(),
        )?;
    }
    destination.finish()?;
    Ok(Exported {
        tests: tests.len(),
        limits,
        solutions: written.count,
        left_out: written.left_out,
    })
}

/// What the problem has that cannot be exported.
fn obstacle(problem: &Problem, version: Version) -> Option<&'static str> {
    let mut flags = problem.stored_tests().map(|test| &test.flags);
    Some(match problem.passes {
        _ if problem.files.has_any() => {
            "named input or output files, which an ICPC package cannot have"
        }
        Some(PassRule::OnRequest(_)) if version == Version::Legacy => {
            "several passes, which need --format 2025-09"
        }
        Some(PassRule::Twice | PassRule::InteractionThenBatch) => {
            "Polygon's two runs, which hardcase cannot export"
        }
        _ if flags.any(|flags| !flags.args.is_empty() || flags.files.is_some()) => {
            "arguments or files for a test, which hardcase cannot export"
        }
        _ if problem.conditions.takes_answers => {
            "answers for submissions, which hardcase cannot export"
        }
        _ => return None,
    })
}

/// `None` for a package that is pass-fail.
fn subtasks_of(context: Context, tests: &[Test]) -> Result<Option<Vec<Subtask>>> {
    let problem = context.problem;
    let Some(whole) = &problem.scoring else {
        return Ok(None);
    };
    let whole = whole.resolve(&Vec::from_iter(tests.iter().map(|test| test.name.as_str())))?;
    let has_program =
        problem.interactor.is_some() || matches!(problem.checker, CheckerSpec::Program { .. });
    let is_absolute =
        |test: &Test| matches!(test.flags.scale.unwrap_or(problem.scale), Scale::Absolute);
    let is_bounded = whole.is_bounded && whole.no_score().maximum.is_some();
    let cause = match subtasks::flatten(
        &whole,
        has_program && !is_bounded && tests.iter().all(is_absolute),
    ) {
        Ok(subtasks) if !subtasks.is_empty() => {
            return Ok(Some(data::with_the_rest(subtasks, tests)));
        }
        Ok(_) => "no test earns any".to_owned(),
        Err(cause) => cause,
    };
    context.progress.note(&format!(
        "groups and points are not exported, and the package is pass-fail: {cause}"
    ));
    Ok(None)
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn languages_line(problem: &Problem) -> String {
    let Some(ids) = &problem.conditions.languages else {
        return String::new();
    };
    let mut codes = Vec::from_iter(ids.iter().map(|id| problem::icpc_language_code(id)));
    codes.dedup();
    format!("languages: {}\n", serde_json::json!(codes))
}

/// Like [`current_config`], it ends inside `limits`.
fn legacy_config(problem: &Problem, validation: &Validation) -> String {
    let is_scored = problem.scoring.is_some();
    let mut config = format!("name: {}\n", quoted(&problem.title));
    config.extend(is_scored.then_some("type: scoring\n"));
    match validation {
        Validation::Default(flags) if flags.is_empty() => {}
        Validation::Default(flags) => config += &format!("validator_flags: {}\n", flags.join(" ")),
        _ => {
            config += "validation: custom";
            config.extend(problem.interactor.as_ref().map(|_| " interactive"));
            config.extend((is_scored && *validation == Validation::Program).then_some(" score"));
            config += "\n";
        }
    }
    config + "limits:\n"
}

/// problemtools does not read `.timelimit`. It multiplies the slowest accepted solution's time, and
/// rounds up to whole seconds.
fn legacy_time(context: Context, slowest: Option<Duration>) -> String {
    let limit = context.problem.limits.base.time;
    let seconds = limit.as_secs_f64().ceil();
    let multiplier = match slowest.filter(|&time| time >= LEAST_MEASURED) {
        Some(time) => ((seconds - 0.5) / time.as_secs_f64()).max(1.0),
        None => 1.0,
    };
    let derived = (slowest.unwrap_or_default().as_secs_f64() * multiplier)
        .ceil()
        .max(1.0);
    if derived != limit.as_secs_f64() {
        context.progress.note(&format!(
            "problemtools derives a time limit, and will take {derived} s for {}; DOMjudge \
             reads .timelimit, and --format 2025-09 states the limit",
            Time(limit)
        ));
    }
    format!("  time_multiplier: {multiplier:.2}\n  time_safety_margin: 1.1\n")
}

fn current_config(problem: &Problem, tests: &[Test]) -> String {
    let names = Vec::from_iter(tests.iter().map(|test| &test.name));
    let hex = Key::of(&(&problem.name, &problem.title, names)).to_string();
    let uuid = format!(
        "{}-{}-8{}-a{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[13..16],
        &hex[17..20],
        &hex[20..]
    );
    let mut kinds = vec![if problem.scoring.is_some() {
        "scoring"
    } else {
        "pass-fail"
    }];
    kinds.extend(problem.interactor.as_ref().map(|_| "interactive"));
    kinds.extend(problem.passes.map(|_| "multi-pass"));
    let time = problem.limits.base.time;
    let mut config = format!(
        "problem_format_version: 2025-09\ntype: [{}]\nname: {}\nuuid: {uuid}\n{}limits:\n  \
         time_limit: {}\n",
        kinds.join(", "),
        quoted(&problem.title),
        languages_line(problem),
        time.as_secs_f64()
    );
    if time.subsec_nanos() != 0 {
        config += &format!("  time_resolution: {}\n", time.as_secs_f64());
    }
    if let Some(PassRule::OnRequest(most)) = problem.passes {
        config += &format!("  validation_passes: {most}\n");
    }
    config
}
