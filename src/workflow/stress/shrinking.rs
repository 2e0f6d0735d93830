//! Shrinking a failure: by the choices of its generator, then by those of the validator or as text.

use super::failure::{Failure, Recurrence, Shrinking};
use super::tester::Tester;
use crate::common::data::Data;
use crate::common::error::{CatchFault, Result};
use crate::common::interrupt;
use crate::common::key::Key;
use crate::common::parallel::lock;
use crate::common::verdict::Verdict;
use crate::jury::{Backward, Case, ChoiceSource, Seed};
use crate::workflow::context::Context;
use crate::workflow::shrink::{self, Halt, Predicate, Shrinker, Step};
use crate::workflow::{inputs, seeds};
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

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
struct Ways {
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

/// Replaces `failure` by the smallest that is found in `time`. Builds take none of that.
///
/// `tries` is how often a flaky input is run before it counts as passed.
pub fn shrink(
    context: Context,
    tester: &Tester,
    failure: &mut Failure,
    origin: Option<Origin>,
    time: Duration,
    tries: u32,
) -> Result<Shrinking> {
    let mut ways = Ways::of(context, tester, origin)?;
    context.progress.stage("shrinking", None);
    let mut session = Session {
        context,
        verdict: failure.ruling.verdict,
        recurrence: failure.recurrence,
        tries,
        deadline: Instant::now() + time,
        failures: Mutex::default(),
    };
    let mut runs = 0;
    let mut best = failure.input.clone();
    let mut finished = false;
    if session.recurrence == Recurrence::Steady {
        // Only the result of quick tries needs confirming. For a TLE, that takes long.
        let deadline = session.deadline;
        let mut hurried = tester.unconfirmed();
        if session.verdict == Verdict::Tle {
            session.deadline -= time / 2;
            hurried.cut_time_limit();
        }
        let quick = session.run(&hurried, &mut ways, best)?;
        session.deadline = deadline;
        if interrupt::check().is_ok() {
            session.failures = Mutex::default();
        }
        let confirmed = session.last_confirmed(tester, &quick.history);
        runs = quick.runs;
        finished = quick.finished && confirmed + 1 == quick.history.len();
        best = quick.history[confirmed].clone();
        if confirmed > 0 {
            ways.source = None;
        }
    }
    if !finished
        && Instant::now() < session.deadline
        && (ways.source.is_some() || ways.has_validator)
    {
        let mut full = session.run(tester, &mut ways, best)?;
        runs += full.runs;
        finished = full.finished;
        best = full.history.swap_remove(full.history.len() - 1);
    }
    if !best.equals(&failure.input)?
        && let Some(found) = lock(&session.failures).remove(&best.key()?)
    {
        *failure = Failure {
            input: best,
            ..found
        };
    }
    Ok(Shrinking { runs, finished })
}

struct Session<'a> {
    context: Context<'a>,
    verdict: Verdict,
    recurrence: Recurrence,
    tries: u32,
    deadline: Instant,
    /// The failure on each input that has had one, without its texts.
    failures: Mutex<HashMap<Key, Failure>>,
}

struct Outcome {
    /// The best input is last.
    history: Vec<Data>,
    runs: u64,
    finished: bool,
}

impl Session<'_> {
    fn still_fails(&self, tester: &mut Tester, input: &Data) -> Result<bool> {
        self.context.progress.step();
        if !tester.validator.accepts(input, &tester.flags)? {
            return Ok(false);
        }
        let found = match self.recurrence {
            Recurrence::Steady => tester.test_for_steady_failure(input)?,
            _ => tester.test_for_flaky_failure(input, self.tries, self.deadline)?,
        };
        let Some(found) = found.filter(|found| found.ruling.verdict == self.verdict) else {
            return Ok(false);
        };
        let found = Failure {
            input: Data::default(),
            rejected_output: None,
            ..found
        };
        lock(&self.failures).insert(input.key()?, found);
        Ok(true)
    }

    fn run(&self, tester: &Tester, ways: &mut Ways, first: Data) -> Result<Outcome> {
        let predicate = |_| -> Predicate {
            let mut tester = tester.clone();
            Box::new(move |input| self.still_fails(&mut tester, input))
        };
        let predicates = (0..self.context.jobs).map(predicate).collect();
        let mut shrinker = Shrinker::new(predicates, first, self.deadline)?;
        let ending = ways.follow(self.context, &mut shrinker);
        match &ending {
            Err(Halt::Failed(error)) => tracing::debug!("shrinking stopped: {error}"),
            Err(Halt::OutOfTime) => tracing::debug!("shrinking ran out of time"),
            Ok(()) => {}
        }
        Ok(Outcome {
            history: shrinker.history().to_vec(),
            runs: shrinker.runs(),
            finished: ending.is_ok(),
        })
    }

    /// The index of the last of `inputs` that fails with a cold start and the real limits. The
    /// first is known to.
    fn last_confirmed(&self, tester: &Tester, inputs: &[Data]) -> usize {
        if interrupt::check().is_err() && self.verdict != Verdict::Tle {
            return inputs.len() - 1;
        }
        let mut tester = tester.all_cold();
        let mut failing = 0;
        let mut passing = inputs.len();
        let mut next = passing - 1;
        while next > failing {
            match self.still_fails(&mut tester, &inputs[next]) {
                Ok(true) => failing = next,
                _ => passing = next,
            }
            next = if Instant::now() < self.deadline {
                failing.midpoint(passing)
            } else {
                failing
            };
        }
        failing
    }
}

impl Ways {
    fn of(context: Context, tester: &Tester, origin: Option<Origin>) -> Result<Ways> {
        let validator = &tester.validator;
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

    fn follow(&mut self, context: Context, shrinker: &mut Shrinker) -> Step<()> {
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
