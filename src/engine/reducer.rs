//! The edits by which a failing input is shrunk: the choices of its generator, and then those of
//! the validator or its text.

use super::candidate::{Candidate, Provenance};
use crate::common::error::{CatchFault, Result};
use crate::context::Progress;
use crate::search::shrink::{self, Shrinker, Step};
use crate::search::{Case, ChoiceSource, Seed, Sources, seeds};

/// How many further seeds are tried where choices cannot do all of the work.
const FURTHER_SEEDS: u64 = 2000;

/// An input that the validator's choices leave no longer than this is small enough.
const MAX_BYTES_WITHOUT_GENERATOR: u64 = 200;

/// The generator that a failing input came from.
pub struct Origin {
    pub source: Box<dyn ChoiceSource>,
    /// With its choices, if those were kept.
    pub case: Case,
    /// `None` unless it was drawn.
    pub seed: Option<Seed>,
    pub small: Option<u64>,
}

impl Origin {
    /// `None` unless a generator made it.
    pub fn of(candidate: &Candidate, sources: &Sources) -> Option<Origin> {
        let source = &sources.each[candidate.provenance.source()?];
        let (seed, small) = match candidate.provenance {
            Provenance::Drawn { seed, small, .. } => (Some(seed), small),
            Provenance::Walked { small, .. } => (None, small),
            Provenance::Steered { .. } | Provenance::Listed => (None, None),
        };
        (!source.defines_validity()).then(|| Origin {
            source: source.another(),
            case: candidate.case.clone(),
            seed,
            small,
        })
    }
}

#[derive(Default)]
pub struct Reducer {
    source: Option<Box<dyn ChoiceSource>>,
    /// The failing input with its choices.
    case: Option<Case>,
    /// Whether the source has choices, though those of the failing input are not known.
    must_fail_again: bool,
    /// Further seeds may give smaller inputs than the choices can.
    seed: Option<Seed>,
    /// It turns any valid text into choices.
    parser: Option<Box<dyn ChoiceSource>>,
    /// Whether an edited text can be validated.
    edits_text: bool,
    /// The generator, while its choices are not thought worth a build.
    spare: Option<Origin>,
}

impl Reducer {
    /// One for inputs that are validated, and so may be edited as text, or better by the choices of
    /// `parser`, which need not validate them.
    pub fn of_text(parser: Option<Box<dyn ChoiceSource>>) -> Reducer {
        Reducer {
            parser,
            edits_text: true,
            ..Reducer::default()
        }
    }

    /// Lets it use the choices of the input's generator. Where they cost a build, it turns to them
    /// only if the parser's leave much.
    pub fn add_origin(&mut self, origin: Origin, progress: &dyn Progress) -> Result<()> {
        let is_costly = origin.case.choices.is_empty() && origin.source.compiles_to_record();
        if is_costly && self.parser.is_some() {
            self.spare = Some(origin);
            return Ok(());
        }
        self.record(origin, progress)
    }

    fn record(&mut self, origin: Origin, progress: &dyn Progress) -> Result<()> {
        let Origin {
            mut source,
            mut case,
            seed,
            ..
        } = origin;
        let name = source.name();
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
            progress.note(&format!(
                "{obstacle}; trying further seeds instead of its choices"
            ));
            self.seed = seed;
        } else if seed.is_some() && !source.is_decided_by(&case)? {
            progress.note(&format!(
                "{name} also takes randomness from somewhere that hardcase cannot record; trying \
                 further seeds too"
            ));
            self.seed = seed;
        }
        self.case = (!case.choices.is_empty()).then_some(case);
        self.source = Some(source);
        Ok(())
    }

    pub fn has_edits(&self) -> bool {
        self.source.is_some() || self.edits_text
    }

    /// For when the best input is no longer one that the generator made.
    pub fn forget_source(&mut self) {
        (self.source, self.spare) = (None, None);
    }

    pub fn apply(&mut self, shrinker: &mut Shrinker, progress: &dyn Progress) -> Step<()> {
        if !self.edits_text {
            return self.edit_source(shrinker, progress);
        }
        if let Some(origin) = self.spare.take() {
            let mut is_done = false;
            shrinker.within_share(2, |shrinker| {
                self.edit_text(shrinker).map(|()| is_done = true)
            })?;
            if shrinker.best().len() > MAX_BYTES_WITHOUT_GENERATOR {
                shrinker.off_the_clock(|| self.record(origin, progress))?;
            } else if is_done {
                return Ok(());
            }
        }
        shrinker.within_share(3, |shrinker| self.edit_source(shrinker, progress))?;
        // A kit generator's own order of its inputs holds among those with the same numbers.
        if self
            .source
            .as_ref()
            .is_some_and(|source| source.orders_its_inputs())
        {
            shrinker.keep_order()?;
        }
        self.edit_text(shrinker)
    }

    fn edit_text(&mut self, shrinker: &mut Shrinker) -> Step<()> {
        shrink::by_bulk(shrinker)?;
        if let Some(parser) = &mut self.parser
            && let Some(case) = parser.parse(shrinker.best())?
            && (case.input.equals(shrinker.best())? || shrinker.holds(&case.input)?)
        {
            return shrink::by_choices(shrinker, parser, case);
        }
        shrink::by_text(shrinker)
    }

    fn edit_source(&mut self, shrinker: &mut Shrinker, progress: &dyn Progress) -> Step<()> {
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
                progress.note(&format!(
                    "{} does not give one seed one input, and no recorded run failed in time; seed \
                     it from its last argument",
                    source.name()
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
