//! Building the programs of a stress run, and saying what its result depends on.

use super::findings::{Ending, Findings};
use super::journal::{Header, StressRun};
use super::plan::{Inputs, Plan};
use super::reference_timeout;
use super::space::Space;
use super::tester::{OnIdle, Tester};
use crate::common::error::{Result, usage};
use crate::common::files;
use crate::common::key::Key;
use crate::common::text::shell_words;
use crate::context::Context;
use crate::engine::supply::{self, Supply};
use crate::identity::{Aspect, Identity};
use crate::journal::Job;
use crate::jury::{Jury, Task};
use crate::search::Sources;
use crate::toolchain::{Source, Variant};

pub struct Prepared {
    pub tester: Tester,
    /// None for a replay.
    pub sources: Sources,
    /// Where the run has journals.
    pub header: Option<Header>,
}

/// Builds the programs and measures the space. `None` after a CE.
pub fn prepare(
    context: Context,
    source: &Source,
    plan: &Plan,
    findings: &mut Findings,
    on_idle: OnIdle,
) -> Result<Option<Prepared>> {
    let jury = jury_of(context, plan);
    let variant = if plan.cold {
        Variant::Plain
    } else {
        Variant::Warm
    };
    let is_exhaustive = matches!(plan.inputs, Inputs::Exhaustive);
    if plan.replays() && !plan.only_replays() && jury.validator.is_absent() {
        return Err(usage!(
            "--shrink needs a validator, to tell which smaller texts are inputs"
        ));
    }
    let supply = || {
        Supply::of(
            context,
            &plan.options,
            &jury.validator,
            variant,
            is_exhaustive,
        )
    };
    let mut supply = (!plan.replays()).then(supply).transpose()?;
    context.progress.stage("building", None);
    let builds = supply.as_ref().map(Supply::builds).unwrap_or_default();
    let mut tester = match Tester::new(context, source, jury, &builds, plan, on_idle)? {
        Ok(tester) => tester,
        Err(ruling) => {
            findings.ending = Ending::Unjudged(ruling);
            return Ok(None);
        }
    };
    findings.checks_output = tester.checks_output();
    let Some(supply) = &mut supply else {
        return Ok(Some(Prepared {
            tester,
            sources: Sources::default(),
            header: None,
        }));
    };
    let mut sources = supply.sources(context)?;
    if is_exhaustive {
        findings.space = Some(space_of(context, plan, supply, &sources)?);
    } else if sources.define_validity() {
        // The first input costs the survey, which is no part of `--time`.
        context.progress.stage("learning the validator", None);
        sources.draw(0.into())?;
        tester = tester.with_reference_timeout(reference_timeout::usual_time(context));
    }
    let header = || {
        let identity = identity_of(context, source, plan, supply)?;
        let run = describe(context, source, plan, findings);
        Ok(Header::new(Job::Stress, identity, plan.shard, run))
    };
    let header: Option<Result<Header>> = plan.journal.is_some().then(header);
    Ok(Some(Prepared {
        tester,
        sources,
        header: header.transpose()?,
    }))
}

fn jury_of(context: Context, plan: &Plan) -> Jury {
    let mut jury = Jury::of(context.problem, context.toolchain);
    if !plan.cold {
        jury.validator = jury.validator.as_variant(Variant::SteeringOff);
        jury.task.set_variant(Variant::Quick);
    }
    if plan.ignores_output && jury.task.checker().is_some() {
        jury.task = Task::Batch(None);
        jury.solver = None;
    }
    jury
}

/// Which inputs the run has.
fn identity_of_inputs(context: Context, plan: &Plan, supply: &Supply) -> Result<Identity> {
    let problem = context.problem;
    let uses_validator = plan.options.uses_validator(problem);
    let mut aspects = vec![Aspect::Validity];
    aspects.extend((!uses_validator).then_some(Aspect::Generation));
    let mut it = Identity::of_problem(context, &aspects)?;
    it.set_list("list of generator arguments", &plan.options.generator_args);
    it.set_if("--small", plan.options.small.is_some(), plan.options.small);
    if supply.borrows_arguments {
        let lists = Vec::from_iter(problem.generator_calls().map(|(_, args)| args));
        it.set("set of the tests' arguments", Key::of(&lists).to_string());
    }
    if uses_validator && plan.seed().is_some() {
        it.set(
            "set of samples",
            Key::of(&supply::samples(problem)?).to_string(),
        );
    }
    Ok(it)
}

fn identity_of(
    context: Context,
    source: &Source,
    plan: &Plan,
    supply: &Supply,
) -> Result<Identity> {
    Ok(identity_of_inputs(context, plan, supply)?
        .and(Identity::of_problem(
            context,
            &[Aspect::Answers, Aspect::Verdicts],
        )?)
        .and(Identity::of_solution(context, source)?)
        .and(Identity::of_limits(context.problem, &source.language.id)))
}

fn space_of(context: Context, plan: &Plan, supply: &Supply, sources: &Sources) -> Result<Space> {
    let builds = supply.builds().into_iter();
    let builds = builds.filter_map(|program| Some(program.build().ok()?.key));
    let inputs = identity_of_inputs(context, plan, supply)?;
    let key = Key::of(&(
        "space",
        Vec::from_iter(sources.each.iter().flat_map(|source| source.key())),
        inputs,
        Vec::from_iter(builds),
    ));
    context
        .toolchain
        .cache
        .value("spaces", key, || Space::measure(sources))
}

fn describe(context: Context, source: &Source, plan: &Plan, findings: &Findings) -> StressRun {
    let words = plan.command.iter();
    let is_utf8 = words.clone().all(|word| word.to_str().is_some());
    StressRun {
        seed: plan.seed(),
        solution: files::name(&source.path),
        command: words
            .map(|word| word.to_string_lossy().into_owned())
            .collect(),
        quoted_command: (!is_utf8).then(|| shell_words(plan.command.clone())),
        checks_output: findings.checks_output,
        ignores_output: plan.ignores_output,
        is_guessed: plan.is_guessed,
        has_validator: !plan.is_guessed && !context.problem.validators.is_empty(),
        space: findings.space,
        small: plan.options.small,
    }
}
