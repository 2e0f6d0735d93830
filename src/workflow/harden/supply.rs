//! New inputs: from the validator, and from the generators.

use super::bench::Bench;
use super::clock::Deadline;
use super::pool::{Pool, Probe, Recipe};
use crate::common::data::Data;
use crate::common::error::{CatchFault, Error, Result};
use crate::common::parallel;
use crate::common::units::{KIB, MIB};
use crate::jury::{self, Backward, Case, ChoiceSource, Seed, Sourced, Sources, Validator};
use crate::toolchain::Variant;
use crate::workflow::climb::Climber;
use crate::workflow::context::Context;
use crate::workflow::inputs::{self, InputOptions, Makers};
use crate::workflow::ways::Origin;
use crate::workflow::{seeds, stress};
use std::time::Duration;

/// A larger input is one of the large ones, of which there are few.
pub const MAX_SMALL_BYTES: u64 = 32 * KIB;
const MAX_LARGE: usize = 24;
/// Of all small inputs and their answers.
const MAX_POOL_BYTES: u64 = 32 * MIB;
/// The values of `--small` with which a generator is also drawn, where no validator makes small
/// inputs.
const SMALL_VALUES: [u64; 3] = [3, 8, 30];
/// The climber's steps are made so many at a time, whatever `-j` is.
const STEPS_AT_ONCE: usize = 4;

#[derive(Clone)]
pub struct Supply {
    seed: u64,
    /// The validator, if it can run backward.
    pub backward: Option<Backward>,
    generators: Vec<Box<dyn ChoiceSource>>,
    /// Those that have been giving small inputs.
    taps: Vec<Tap>,
    /// How many inputs each has been asked for.
    drawn: u64,
    bytes: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Tap {
    Validator,
    Generator { source: usize, small: Option<u64> },
}

impl Supply {
    pub fn of(context: Context, validator: &Validator, seed: u64) -> Result<Supply> {
        context.progress.stage("learning the validator", None);
        let mut obstacle = String::new();
        let mut backward = inputs::backward(context, validator)?
            .map_err(|cause| obstacle = cause)
            .ok();
        let mut taps = Vec::new();
        match backward
            .as_mut()
            .map(|backward| backward.draw(0.into(), None))
        {
            Some(Ok(_)) => taps.push(Tap::Validator),
            Some(Err(Error::Usage(cause))) => (backward, obstacle) = (None, cause),
            Some(Err(error)) => return Err(error),
            None => {}
        }
        let options = InputOptions::default();
        let mut generators = Vec::new();
        if !options.uses_validator(context.problem) {
            context.progress.stage("building the generators", None);
            let makers = Makers::of(context, &options, validator, Variant::Plain, false)?;
            jury::build_all(&makers.builds(), context.jobs)?;
            generators = makers.into_sources(context)?.each;
        }
        for (source, generator) in generators.iter_mut().enumerate() {
            let is_steered = backward.is_none() && generator.obstacle()?.is_none();
            let narrowed = SMALL_VALUES.into_iter().filter(|_| is_steered).map(Some);
            taps.extend(
                narrowed
                    .chain([None])
                    .map(|small| Tap::Generator { source, small }),
            );
        }
        match (&backward, taps.is_empty()) {
            (Some(_), _) => {}
            (None, true) => context.progress.note(&format!(
                "no input can be made, so nothing can \
                be shown wrong: there is no generator, and {obstacle}"
            )),
            (None, false) => context
                .progress
                .note(&format!("bounds are not checked: {obstacle}")),
        }
        Ok(Supply {
            seed,
            backward,
            generators,
            taps,
            drawn: 0,
            bytes: 0,
        })
    }

    /// The largest inputs that the validator or else the generators make, in each costly shape.
    /// `take` is given each as it comes, on any thread. Returns whether there was time for all.
    pub fn largest<T: Send>(
        &self,
        bench: &Bench,
        deadline: Deadline,
        take: impl Fn(&mut Option<Backward>, &Case) -> Result<T> + Sync,
        taken: &mut Vec<T>,
    ) -> Result<bool> {
        let Context {
            problem,
            jobs,
            progress,
            ..
        } = bench.context;
        let own = self
            .backward
            .as_ref()
            .map(|backward| vec![backward.another()]);
        let mut sources = Sources {
            is_validator: own.is_some(),
            each: own.unwrap_or_else(|| self.generators.clone()),
            small: None,
            borrow_arguments: false,
        };
        if sources.each.is_empty() {
            return Ok(true);
        }
        let mut climber = Climber::of(bench.context, &mut sources, self.seed)?;
        let mut workers =
            vec![(sources, bench.jury.validator.clone(), self.backward.clone()); jobs];
        progress.stage("making the largest inputs", None);
        while !climber.has_tried_all_shapes() {
            if deadline.has_passed() {
                return Ok(false);
            }
            let steps = climber.next_steps(STEPS_AT_ONCE).into_iter();
            let made = parallel::map(&mut workers, steps, |(sources, validator, reader), step| {
                let sourced = step
                    .take(sources, validator, &problem.flags)
                    .catch_fault()?
                    .ok()
                    .flatten();
                progress.step();
                sourced
                    .map(|sourced| Ok((take(reader, &sourced.case)?, sourced)))
                    .transpose()
            })?;
            for result in made {
                climber.learn(result.map(|(own, sourced): (T, Sourced)| {
                    taken.push(own);
                    // Its size stands for its cost, which leaves the clock no part in the result.
                    let cost = Duration::from_micros(sourced.case.input.len());
                    (sourced, cost)
                }));
            }
        }
        Ok(true)
    }

    /// Adds inputs to the pool until about `total` have been asked for. Returns whether there was
    /// time for that.
    pub fn fill<'a>(
        &mut self,
        benches: &mut [Bench<'a>],
        pool: &mut Pool<'a>,
        total: u64,
        deadline: Deadline,
    ) -> Result<bool> {
        let mut workers = Vec::from_iter(benches.iter_mut().map(|bench| (bench, self.clone())));
        while self.drawn < total && !self.taps.is_empty() && self.bytes < MAX_POOL_BYTES {
            if deadline.has_passed() {
                return Ok(false);
            }
            let orders =
                Vec::from_iter((self.drawn..self.drawn + 32).map(|number| self.order(number)));
            let drawn = parallel::map(
                &mut workers,
                orders.iter(),
                |(bench, supply), &(tap, seed)| supply.draw(bench, tap, seed),
            )?;
            let is_small = |input: &Option<Data>| {
                input
                    .as_ref()
                    .is_some_and(|input| input.len() <= MAX_SMALL_BYTES)
            };
            self.taps.retain(|tap| {
                let own =
                    Vec::from_iter(orders.iter().zip(&drawn).filter(|((own, _), _)| own == tap));
                own.len() < 2 || own.iter().any(|(_, input)| is_small(input))
            });
            let mut room = MAX_LARGE.saturating_sub(pool.large.len()).min(4);
            let mut fresh = Vec::new();
            for (order, input) in orders.into_iter().zip(drawn) {
                let Some(input) = input else { continue };
                let is_large = input.len() > MAX_SMALL_BYTES;
                if (!is_large || room > 0) && pool.seen.insert(input.key()?) {
                    room -= usize::from(is_large);
                    fresh.push((order, input));
                }
            }
            let probes = parallel::map(
                &mut workers,
                fresh.into_iter(),
                |(bench, _), ((tap, seed), input)| {
                    let recipe = match tap {
                        Tap::Generator { source, small } => Some(Recipe {
                            source,
                            seed,
                            small,
                        }),
                        Tap::Validator => None,
                    };
                    let probe = bench.probe(&input)?;
                    if let (None, Tap::Generator { small: None, .. }) = (&probe, tap) {
                        bench.note_if_invalid(&input)?;
                    }
                    Ok(probe.map(|probe| Probe { recipe, ..probe }))
                },
            )?;
            for probe in probes.into_iter().flatten() {
                let answer = probe.load(&workers[0].0.context.toolchain.cache)?.answer;
                let size = probe.size + answer.map_or(0, |answer| answer.len());
                let index = pool.add(probe);
                if size > 2 * MAX_SMALL_BYTES || pool.probes[index].size > MAX_SMALL_BYTES {
                    pool.large.push(index);
                } else {
                    pool.small.push(index);
                }
                self.bytes += size.min(MIB);
            }
            self.drawn += 32;
        }
        Ok(true)
    }

    /// Which tap makes the input of this number, and from which seed. The validator's inputs are
    /// the most varied, so it makes as many as all generators together.
    fn order(&self, number: u64) -> (Tap, Seed) {
        let (taps, turn) = match &self.taps[..] {
            [Tap::Validator, others @ ..] if !others.is_empty() => (
                if number.is_multiple_of(2) {
                    &self.taps[..1]
                } else {
                    others
                },
                number / 2,
            ),
            all => (all, number),
        };
        let mut index = turn / taps.len() as u64;
        let tap = taps[(turn % taps.len() as u64) as usize];
        index += u64::from(tap == Tap::Validator && jury::is_largest(index));
        (
            tap,
            Seed {
                value: seeds::of_case(self.seed, number),
                cap: stress::cap_at(index),
                index,
            },
        )
    }

    fn draw(&mut self, bench: &Bench, tap: Tap, seed: Seed) -> Result<Option<Data>> {
        let drawn = match (tap, &mut self.backward) {
            (Tap::Generator { source, small }, _) => self.generators[source].draw(seed, small),
            (Tap::Validator, Some(backward)) => backward.draw(seed, None),
            (Tap::Validator, None) => return Ok(None),
        };
        match (drawn, tap) {
            (Ok(case), _) => return Ok(Some(case.input)),
            (Err(Error::Usage(_) | Error::Judge(_)), Tap::Generator { small: Some(_), .. }) => {}
            (Err(Error::Usage(cause) | Error::Judge(cause)), _) => {
                bench.note_generator_fault(cause)
            }
            (Err(error), _) => return Err(error),
        }
        Ok(None)
    }

    /// The generator of a probe, where no validator can shrink it by its choices.
    pub fn origin_of(&self, probe: &Probe, input: &Data) -> Option<Origin> {
        let Recipe {
            source,
            seed,
            small,
        } = probe.recipe.filter(|_| self.backward.is_none())?;
        let case = Case {
            input: input.clone(),
            choices: Vec::new(),
        };
        Some(Origin {
            source: self.generators[source].another(),
            case,
            seed: Some(seed),
            small,
        })
    }
}
