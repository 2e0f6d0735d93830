//! Choosing and building the sources of a problem's inputs.

use super::probed;
use super::reducer::{Origin, Reducer};
use crate::common::data::Data;
use crate::common::error::{CatchFault, Result, usage};
use crate::common::key::Key;
use crate::common::units::KIB;
use crate::context::Context;
use crate::jury::{Backward, Generator, JuryProgram, SpecSource, Validator, tidied};
use crate::problem::{Flags, Problem, StoredTest};
use crate::search::{ChoiceSource, Sources};
use crate::toolchain::{Steered, Variant};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

/// How many of a problem's stored inputs a validator learns from, and the largest of them.
const MAX_SAMPLES: usize = 12;
const MAX_SAMPLE_BYTES: u64 = 16 * KIB;

/// How many lists of arguments one generator is drawn with.
const MAX_ARGUMENT_LISTS: usize = 32;

#[derive(Clone, Default)]
pub struct InputOptions {
    pub generator_args: Vec<String>,
    pub from_validator: bool,
    /// Each choice takes only this many of its simplest values.
    pub small: Option<u64>,
    /// For where the inputs have to be inferred.
    pub statement: Option<PathBuf>,
}

/// The programs that inputs are to come from. Nothing is built yet.
pub struct Supply {
    generators: Vec<Generator>,
    /// Each of them with the arguments of its tests, for where it needs some.
    with_arguments: Vec<Vec<Generator>>,
    validator: Validator,
    small: Option<u64>,
    /// Whether their choices are needed from the first case on.
    are_steered: bool,
    /// Whether [`Supply::sources`] gave a generator the arguments of its tests.
    pub borrows_arguments: bool,
}

impl InputOptions {
    pub fn uses_validator(&self, problem: &Problem) -> bool {
        self.from_validator || problem.stress_generators().is_empty()
    }
}

impl Supply {
    /// Generators are started from their `variant`.
    pub fn of(
        context: Context,
        options: &InputOptions,
        validator: &Validator,
        variant: Variant,
        is_exhaustive: bool,
    ) -> Result<Supply> {
        let Context {
            problem, toolchain, ..
        } = context;
        let mut generators = Vec::new();
        let mut with_arguments = Vec::new();
        if !options.uses_validator(problem) {
            for path in &problem.stress_generators() {
                let mut program = JuryProgram::of(problem, toolchain, "generator", path);
                program.variant = variant;
                let own = problem
                    .generator_calls()
                    .filter(|(generator, args)| *generator == path && !args.is_empty());
                let mut seen = HashSet::new();
                let lists = own
                    .map(|(_, args)| args)
                    .filter(|args| options.generator_args.is_empty() && seen.insert(*args));
                with_arguments.push(
                    lists
                        .take(MAX_ARGUMENT_LISTS)
                        .map(|args| Generator::new(program.clone(), args.clone()))
                        .collect(),
                );
                generators.push(Generator::new(program, options.generator_args.clone()));
            }
        } else if validator.is_absent() && options.from_validator {
            return Err(usage!(
                "--from-validator needs a validator, and {problem} has none"
            ));
        } else if validator.is_absent() {
            return Err(usage!(
                "{problem} has no generator, and no validator to run backward"
            ));
        } else if !options.generator_args.is_empty() {
            return Err(usage!(
                "--generator-arg has no use, since the inputs come from the validator"
            ));
        }
        Ok(Supply {
            generators,
            with_arguments,
            validator: validator.clone(),
            small: options.small,
            are_steered: is_exhaustive || options.small.is_some(),
            borrows_arguments: false,
        })
    }

    /// The builds that [`Supply::sources`] needs, so that they can be made beside others.
    pub fn builds(&self) -> Vec<JuryProgram> {
        let generators = self.generators.iter().map(|generator| &generator.program);
        let mut builds: Vec<JuryProgram> = generators.clone().cloned().collect();
        if self.are_steered {
            builds.extend(generators.flat_map(|program| program.steered(Steered::Generator)));
        }
        if self.generators.is_empty() {
            builds.extend(
                self.validator
                    .programs()
                    .take(1)
                    .flat_map(|program| program.steered(Steered::Validator)),
            );
        }
        builds
    }

    pub fn sources(&mut self, context: Context) -> Result<Sources> {
        let mut each = Vec::new();
        for (bare, with_arguments) in self.generators.iter().zip(&self.with_arguments) {
            let own = with_needed_arguments(context, &mut self.validator, bare, with_arguments)?;
            let is_of_package = !context.problem.commands.is_empty() && !with_arguments.is_empty();
            self.borrows_arguments |= !own.is_empty();
            each.extend(if own.is_empty() && !is_of_package {
                vec![bare.source()?]
            } else {
                own
            });
        }
        if each.is_empty() {
            let backward = backward(context, &self.validator, &context.problem.flags)?.map_err(
                |obstacle| {
                    let lack = if context.problem.stress_generators().is_empty() {
                        "there is no generator, and "
                    } else {
                        ""
                    };
                    usage!("{lack}{obstacle}")
                },
            )?;
            let how = if self.validator.programs().next().is_some() && !backward.has_passed_over() {
                ", run backward"
            } else {
                ""
            };
            context
                .progress
                .inform(&format!("inputs come from {}{how}", backward.name()));
            each.push(backward);
        }
        let sources = Sources::new(each, self.small);
        Ok(if self.validator.is_absent() {
            sources.distrusting_blanks()
        } else {
            sources
        })
    }
}

/// If the generator makes no valid input as it is, the same with each list of arguments with which
/// it does.
fn with_needed_arguments(
    context: Context,
    validator: &mut Validator,
    bare: &Generator,
    with_arguments: &[Generator],
) -> Result<Vec<Box<dyn ChoiceSource>>> {
    let mut works = |generator: &Generator| -> Result<bool> {
        let drawn = generator.source()?.draw(1.into(), None).catch_fault()?;
        drawn.map_or(Ok(false), |case| {
            validator.accepts(&case.input, &context.problem.flags)
        })
    };
    let mut sources = Vec::new();
    // A package's generator could take a lone seed for its first argument.
    if !with_arguments.is_empty() && (!context.problem.commands.is_empty() || !works(bare)?) {
        for generator in with_arguments {
            sources.extend(works(generator)?.then(|| generator.source()).transpose()?);
        }
    }
    if !sources.is_empty() {
        context.progress.inform(&format!(
            "{} needs arguments, so it is given those of its tests in turn",
            bare.program
        ));
    }
    Ok(sources)
}

/// A validator as a source of inputs, or why it cannot be one.
pub type Reversed = Result<Box<dyn ChoiceSource>, String>;

/// One that cannot run backward is stood in for by a spec that is fitted to it.
pub fn backward(context: Context, validator: &Validator, flags: &Arc<Flags>) -> Result<Reversed> {
    Ok(match exactly_backward(context, validator, flags)? {
        Err(obstacle) if !validator.is_absent() => match probed::source(context, validator, flags)?
        {
            Ok(source) => Ok(Box::new(source)),
            Err(cause) => Err(format!("{obstacle}; and {cause}")),
        },
        reversed => reversed,
    })
}

fn exactly_backward(
    context: Context,
    validator: &Validator,
    flags: &Arc<Flags>,
) -> Result<Reversed> {
    if let Some((file, arguments)) = validator.spec(flags) {
        return Ok(Ok(Box::new(SpecSource {
            spec: file.parsed(arguments)?,
            name: file.to_string(),
            key: Key::of(&(validator.key()?, arguments)),
            filter: validator
                .is_several()
                .then(|| (validator.clone(), flags.clone())),
            is_guess: false,
        })));
    }
    let backward = Backward::of(
        validator,
        flags,
        samples(context.problem)?,
        &context.toolchain.cache,
    )?;
    Ok(backward.map(|backward| backward.another()))
}

/// The small stored inputs, for a validator to learn from.
pub fn samples(problem: &Problem) -> Result<Vec<Vec<u8>>> {
    let is_small = |size: u64| (1..=MAX_SAMPLE_BYTES).contains(&size);
    let tests = problem
        .stored_tests()
        .filter(|test| test.input.metadata().is_ok_and(|file| is_small(file.len())));
    let read = |test: &StoredTest| {
        tidied(&Data::open(&test.input)?.normalised()?)?
            .data
            .to_vec()
    };
    tests.take(MAX_SAMPLES).map(read).collect()
}

/// The edits that shrink an input of this problem. `origin` is the generator that made it.
pub fn reducer(context: Context, validator: &Validator, origin: Option<Origin>) -> Result<Reducer> {
    let mut reducer = Reducer::default();
    if !validator.is_absent() {
        let flags = &context.problem.flags;
        // Probing a validator takes long, and a generator's choices shrink as well.
        let parser = if origin.is_some() {
            exactly_backward(context, validator, flags)?
        } else {
            backward(context, validator, flags)?
        };
        reducer = Reducer::of_text(parser.ok().map(|parser| parser.unvalidated()));
    }
    if let Some(origin) = origin {
        reducer.add_origin(origin, context.progress)?;
    }
    Ok(reducer)
}
