//! What a journal must agree on with the run that takes it up.

use super::journal::{Header, LimitsInForce};
use super::plan::Plan;
use super::space::Space;
use crate::common::error::Result;
use crate::common::files;
use crate::common::key::Key;
use crate::common::text::shell_words;
use crate::problem::{Builtin, CheckerSpec};
use crate::toolchain::Source;
use crate::workflow::context::Context;
use crate::workflow::inputs;
use hardcase_checkers::internal::Layout;
use std::path::PathBuf;

pub fn header(
    context: Context,
    source: &Source,
    plan: &Plan,
    checks_output: bool,
    borrows_arguments: bool,
    space: Option<Space>,
) -> Result<Header> {
    let Context {
        problem, toolchain, ..
    } = context;
    let of_programs = |paths: &mut dyn Iterator<Item = &PathBuf>| {
        let hashes =
            paths.map(|path| toolchain.content_hash(&problem.jury_source(path, toolchain)?));
        hashes
            .collect::<Result<Vec<_>>>()
            .map(|hashes| hashes.join(" "))
    };
    let checker = match &problem.checker {
        CheckerSpec::Builtin(builtin) => describe(problem.flags.comparison.unwrap_or(*builtin)),
        CheckerSpec::Program {
            path,
            protocol,
            args,
            ..
        } => serde_json::json!([
            of_programs(&mut [path].into_iter())?,
            protocol,
            args,
            problem.flags.checker
        ])
        .to_string(),
    };
    let limits = problem.limits.for_language_in_format_1(&source.language.id);
    let in_force = problem.limits.for_language(&source.language.id);
    let uses_validator = plan.options.uses_validator(problem);
    let subject = [
        ("solution", toolchain.content_hash(source)?),
        (
            "generator",
            of_programs(
                &mut problem
                    .stress_generators()
                    .iter()
                    .filter(|_| !uses_validator),
            )?,
        ),
        (
            "list of generator arguments",
            serde_json::json!(plan.options.generator_args).to_string(),
        ),
        ("reference", of_programs(&mut problem.solver.iter())?),
        ("validator", of_programs(&mut problem.validators.iter())?),
        (
            "interactor",
            of_programs(&mut problem.interactor.iter().map(|interactor| &interactor.path))?,
        ),
        ("checker", checker),
        ("time limit", limits.time.as_micros().to_string()),
        ("memory limit", limits.memory.to_string()),
        ("output limit", limits.output.to_string()),
    ];
    // These are left out where they do not apply, so that earlier journals still agree.
    let mut subject = Vec::from(subject);
    subject.extend(
        plan.options
            .small
            .map(|values| ("--small", values.to_string())),
    );
    let additions = [
        ("set of build options", source.options.arguments()),
        ("pair of named files", problem.files.arguments()),
    ];
    for (name, words) in additions.into_iter().filter(|(_, words)| !words.is_empty()) {
        subject.push((name, serde_json::json!(words).to_string()));
    }
    if borrows_arguments {
        let lists = Vec::from_iter(problem.generator_calls().map(|(_, args)| args));
        subject.push(("set of the tests' arguments", Key::of(&lists).to_string()));
    }
    if uses_validator && plan.seed().is_some() {
        subject.push((
            "set of samples",
            Key::of(&inputs::samples(problem)?).to_string(),
        ));
    }
    Ok(Header {
        hardcase_journal: Header::FORMAT,
        subject: subject
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value))
            .collect(),
        limits: Some(LimitsInForce {
            time_us: in_force.time.as_micros() as u64,
            memory: in_force.memory,
        }),
        seed: plan.seed(),
        shard: plan.shard,
        solution: files::name(&source.path),
        command: plan
            .command
            .iter()
            .map(|word| word.to_string_lossy().into_owned())
            .collect(),
        quoted_command: plan
            .command
            .iter()
            .any(|word| word.to_str().is_none())
            .then(|| shell_words(plan.command.clone())),
        checks_output,
        space,
        small: plan.options.small,
    })
}

fn describe(Builtin(comparison): Builtin) -> String {
    let layout = match comparison.layout {
        Layout::Free => "tokens",
        Layout::Lines => "lines",
        Layout::Exact => "exact",
        Layout::Icpc { same_spaces: false } => "icpc",
        Layout::Icpc { same_spaces: true } => "icpc-spaces",
    };
    let tolerance = comparison
        .tolerance
        .map(|by| format!(" {:e} {:e}", by.absolute, by.relative))
        .unwrap_or_default();
    format!(
        "{layout}{}{tolerance}",
        if comparison.ignore_case {
            "-nocase"
        } else {
            ""
        }
    )
}
