//! A generator program as a source of inputs: by seed from any, and by choices from a kit
//! generator.

use super::choice_source::{Case, Cases, ChoiceSource, Seed, WalkStart};
use super::program::JuryProgram;
use super::resident::Resident;
use super::runner::Runner;
use super::session::Session;
use crate::common::data::Data;
use crate::common::error::{Result, usage};
use crate::toolchain::Kit;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

// The requests of the resident protocol, and the endings of a case.
const DRAW: u64 = 1;
const REPLAY: u64 = 2;
const WALK: u64 = 3;
const MADE: u64 = 1;
const DISCARDED: u64 = 2;
const TOO_MANY_CHOICES: u64 = 3;

/// The most choices that one enumerated case may take.
const MAX_CHOICES: u64 = 1 << 20;
/// The most cases that one request walks over.
const MAX_STEPS: u64 = 4096;

#[derive(Clone)]
pub struct Generator {
    pub program: JuryProgram,
    args: Vec<String>,
    resident: Session<Resident>,
    runner: Runner,
}

impl Generator {
    pub fn new(program: JuryProgram, args: Vec<String>) -> Generator {
        Generator {
            program,
            args,
            resident: Session::default(),
            runner: Runner::default(),
        }
    }

    /// Counts inputs for about this long. The count is `Ok` if that was all of them.
    pub fn count_for(&self, timeout: Duration) -> Result<Result<u64, u64>> {
        let mut walk = self.start_walk(WalkStart {
            skip: u64::MAX,
            ..WalkStart::default()
        })?;
        let mut count = 0;
        // The first request also starts the program, so it is not timed.
        let mut started = None;
        while let Some(ranks) = walk.next.take() {
            if started.is_some_and(|started: Instant| started.elapsed() >= timeout) {
                return Ok(Err(count));
            }
            count += walk.advance(ranks)?;
            started.get_or_insert_with(Instant::now);
        }
        Ok(Ok(count))
    }

    fn start_walk(
        &self,
        WalkStart {
            ranks,
            skip,
            stride,
        }: WalkStart,
    ) -> Result<Walk> {
        if !self.has_choices()? {
            let program = &self.program;
            return Err(usage!(
                "{program} is a plain seeded program; only a kit generator can list all of its \
                 inputs"
            ));
        }
        Ok(Walk {
            generator: self.clone(),
            next: Some(ranks),
            skip,
            stride,
            steps: 16,
            ready: VecDeque::new(),
        })
    }

    fn run_with_seed(&mut self, seed: u64) -> Result<Data> {
        let seed = seed.to_string();
        let mut args: Vec<String> = self
            .args
            .iter()
            .map(|arg| arg.replace("{seed}", &seed))
            .collect();
        if args == self.args {
            args.push(seed);
        }
        let no_input = Data::default();
        let run = self
            .program
            .capture(&mut self.runner, self.program.call(&args, &no_input))?;
        let succeeded = self.program.require_success(&run.ended);
        succeeded.map_err(|error| {
            error.about(format_args!("with the arguments `{}`", args.join(" ")))
        })?;
        run.output.normalised()
    }

    fn draw_from_kit(&mut self, seed: Seed, is_recorded: bool) -> Result<Case> {
        self.ask(
            &[DRAW, seed.value, seed.cap, is_recorded.into()],
            |generator| match generator.number()? {
                MADE => read_case(generator),
                _ => Err(generator.garbled()),
            },
        )
    }

    fn ask<R>(
        &mut self,
        request: &[u64],
        read: impl FnOnce(&mut Resident) -> Result<R>,
    ) -> Result<R> {
        let start = || {
            let args: Vec<String> = self
                .args
                .iter()
                .filter(|arg| *arg != "{seed}")
                .cloned()
                .collect();
            Resident::start(&self.program, Kit::Generator, &args)
        };
        self.resident.with(start, |generator| {
            generator.begin().put_numbers(request).send()?;
            read(generator)
        })
    }
}

impl ChoiceSource for Generator {
    fn has_choices(&self) -> Result<bool> {
        Ok(self.program.kit(&[Kit::Generator])?.is_some())
    }

    fn draw(&mut self, seed: Seed) -> Result<Data> {
        if self.has_choices()? {
            Ok(self.draw_from_kit(seed, false)?.input)
        } else {
            self.run_with_seed(seed.value)
        }
    }

    fn record(&mut self, seed: Seed) -> Result<Case> {
        self.draw_from_kit(seed, true)
    }

    fn replay(&mut self, ranks: &[u64], fill: u64, max_choices: u64) -> Result<Option<Case>> {
        let request = [&[REPLAY, fill, max_choices, ranks.len() as u64], ranks].concat();
        self.ask(&request, |generator| match generator.number()? {
            MADE => read_case(generator).map(Some),
            DISCARDED | TOO_MANY_CHOICES => read_case(generator).map(|_| None),
            _ => Err(generator.garbled()),
        })
    }

    fn walk(&self, start: WalkStart) -> Result<Cases> {
        Ok(Box::new(self.start_walk(start)?))
    }
}

fn read_case(generator: &mut Resident) -> Result<Case> {
    // Each choice's rank, then its highest rank.
    let record = generator.numbers()?;
    let highest_ranks = record.iter().skip(1).step_by(2);
    Ok(Case {
        breadth: highest_ranks
            .map(|&highest| (highest as f64 + 1.0).log10())
            .sum(),
        ranks: record.into_iter().step_by(2).collect(),
        input: generator.blob()?.normalised()?,
    })
}

/// The inputs of a kit generator in odometer order.
struct Walk {
    generator: Generator,
    /// The choices from which to go on.
    next: Option<Vec<u64>>,
    skip: u64,
    stride: u64,
    /// It grows, so that a slow generator gives its first inputs soon.
    steps: u64,
    ready: VecDeque<Case>,
}

impl Walk {
    /// Takes some more steps from `ranks`, and says how many inputs they passed.
    fn advance(&mut self, ranks: Vec<u64>) -> Result<u64> {
        let header = [
            WALK,
            self.steps,
            self.skip,
            self.stride,
            MAX_CHOICES,
            ranks.len() as u64,
        ];
        let made = self
            .generator
            .ask(&[&header, &ranks[..]].concat(), |generator| {
                loop {
                    match generator.number()? {
                        MADE => self.ready.push_back(read_case(generator)?),
                        0 => break,
                        TOO_MANY_CHOICES => {
                            return Err(generator.give_up(
                                "never stops choosing when each choice is the simplest; \
                             call `require` instead of drawing again",
                            ));
                        }
                        _ => return Err(generator.garbled()),
                    }
                }
                let made = generator.number()?;
                let has_more = generator.number()? == 1;
                self.next = has_more.then_some(generator.numbers()?);
                Ok(made)
            })?;
        self.steps = MAX_STEPS.min(2 * self.steps);
        self.skip = match self.skip.checked_sub(made) {
            Some(left) => left,
            None => self.stride - 1 - (made - self.skip - 1) % self.stride,
        };
        Ok(made)
    }
}

impl Iterator for Walk {
    type Item = Result<Case>;

    fn next(&mut self) -> Option<Result<Case>> {
        while self.ready.is_empty() {
            let ranks = self.next.take()?;
            if let Err(error) = self.advance(ranks) {
                self.ready.clear();
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
