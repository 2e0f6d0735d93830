//! How a failing input is shrunk: by the choices of its generator, then by those of the validator
//! or as text.

use super::context::Context;
use super::shrink::{self, Shrinker, Step};
use super::{inputs, seeds};
use crate::common::error::{CatchFault, Result};
use crate::jury::{Backward, Case, ChoiceSource, Seed, Validator};

/// How many further seeds are tried where choices cannot do all of the work.
const FURTHER_SEEDS: u64 = 2000;

/// The generator that a failing input came from.
pub struct Origin {
    pub source: Box<dyn ChoiceSource>,
    /// With its choices, if those were kept.
    pub case: Case,
    /// `None` in an exhaustive run.
    pub seed: Option<Seed>,
    pub small: Option<u64>,
}

/// The ways in which one failure can be shrunk.
#[derive(Default)]
pub struct Ways {
    source: Option<Box<dyn ChoiceSource>>,
    /// The failing input with its choices.
    case: Option<Case>,
    /// Whether the source has choices, though those of the failing input are not known.
    must_fail_again: bool,
    /// Further seeds may give smaller inputs than the choices can.
    seed: Option<Seed>,
    backward: Option<Backward>,
    has_validator: bool,
}

impl Ways {
    pub fn of(context: Context, validator: &Validator, origin: Option<Origin>) -> Result<Ways> {
        let mut ways = Ways {
            has_validator: !validator.is_absent(),
            ..Ways::default()
        };
        let generator = origin.as_ref().map(|origin| origin.source.program());
        inputs::build_steered(context, generator, validator)?;
        ways.backward = inputs::backward(context, validator)?.ok();
        if let Some(origin) = origin {
            ways.add_source(context, origin)?;
        }
        Ok(ways)
    }

    fn add_source(&mut self, context: Context, origin: Origin) -> Result<()> {
        let Origin {
            mut source,
            mut case,
            seed,
            ..
        } = origin;
        let name = source.program().to_string();
        let mut obstacle = source.obstacle()?;
        if let (None, Some(seed), true) = (&obstacle, seed, case.choices.is_empty()) {
            match source.record(seed, origin.small).catch_fault()? {
                Err(fault) => {
                    obstacle = Some(format!("its choices cannot be recorded: {}", fault.0))
                }
                Ok(recorded) if recorded.choices.is_empty() => {
                    obstacle = Some(format!(
                        "{name} takes its randomness from somewhere that hardcase cannot record"
                    ));
                }
                Ok(recorded) => {
                    self.must_fail_again = !recorded.input.equals(&case.input)?;
                    case = recorded;
                }
            }
        }
        if let Some(obstacle) = obstacle {
            context.progress.note(&format!(
                "{obstacle}; trying further seeds instead of its choices"
            ));
            self.seed = seed;
        } else if seed.is_some() && !source.is_decided_by(&case)? {
            context.progress.note(&format!(
                "{name} also takes randomness from somewhere that hardcase cannot record; trying \
                 further seeds too"
            ));
            self.seed = seed;
        }
        self.case = (!case.choices.is_empty()).then_some(case);
        self.source = Some(source);
        Ok(())
    }

    pub fn has_any(&self) -> bool {
        self.source.is_some() || self.has_validator
    }

    /// For when the best input is no longer one that the generator made.
    pub fn forget_source(&mut self) {
        self.source = None;
    }

    pub fn follow(&mut self, context: Context, shrinker: &mut Shrinker) -> Step<()> {
        if !self.has_validator {
            return self.follow_source(context, shrinker);
        }
        shrinker.within_share(3, |shrinker| self.follow_source(context, shrinker))?;
        // A kit generator's own order of its inputs holds among those with the same numbers.
        if self
            .source
            .as_ref()
            .is_some_and(|source| source.orders_its_inputs())
        {
            shrinker.keep_order()?;
        }
        if let Some(backward) = &mut self.backward
            && let Some(case) = backward.parse(shrinker.best())?
            && (case.input.equals(shrinker.best())? || shrinker.holds(&case.input)?)
        {
            return shrink::by_choices(shrinker, backward, case);
        }
        shrink::by_text(shrinker)
    }

    fn follow_source(&mut self, context: Context, shrinker: &mut Shrinker) -> Step<()> {
        let Some(source) = &mut self.source else {
            return Ok(());
        };
        let mut case = self.case.clone();
        if self.must_fail_again && case.is_some() {
            case = None;
            shrinker.within_share(2, |shrinker| {
                for seed in further_seeds(0.into(), u64::MAX) {
                    let recorded = source.record(seed, None)?;
                    if shrinker.holds(&recorded.input)? {
                        case = Some(recorded);
                        break;
                    }
                }
                Ok(())
            })?;
            if case.is_none() {
                context.progress.note(&format!(
                    "{} does not give one seed one input, and no recorded run failed in time; seed \
                     it from its last argument",
                    source.program()
                ));
            }
        }
        let by_choices = |shrinker: &mut Shrinker| {
            case.map_or(Ok(()), |case| shrink::by_choices(shrinker, source, case))
        };
        let Some(seed) = self.seed else {
            return by_choices(shrinker);
        };
        shrinker.within_share(2, by_choices)?;
        let draw = |seed| Ok(source.draw(seed, None)?.input);
        shrink::by_fresh_inputs(shrinker, further_seeds(seed, FURTHER_SEEDS).map(draw))
    }
}

fn further_seeds(after: Seed, count: u64) -> impl Iterator<Item = Seed> {
    (0..count).map(move |step| seeds::of_case(after.value, step).into())
}
