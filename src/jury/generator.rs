//! Getting inputs from a generator: by seed from any, and by choices from a kit generator.

use super::program::{JuryProgram, MAX_TEXT_BYTES};
use super::resident::Resident;
use super::runner::{Call, Runner, Session};
use crate::common::error::{Result, usage};
use crate::common::text;
use crate::sandbox::Role;
use crate::toolchain::Kit;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const DRAW: u64 = 1;
const REPLAY: u64 = 2;
const WALK: u64 = 3;
const MADE: u64 = 1;
const DISCARDED: u64 = 2;
const TOO_MANY_CHOICES: u64 = 3;
/// The most choices that one enumerated case may take.
const DEEPEST: u64 = 1 << 20;
/// The most cases that one request walks over.
const STEPS: u64 = 4096;

#[derive(Clone)]
pub struct Generator {
    pub member: JuryProgram,
    args: Vec<String>,
    resident: Session<Resident>,
    runner: Runner,
}

/// An input of a kit generator, with the choices that made it where they were recorded.
#[derive(Clone, Default)]
pub struct Case {
    pub input: Vec<u8>,
    /// Each choice, as its distance from the simplest value.
    pub ranks: Vec<u64>,
    /// The product of the choices' ranges, as a power of ten.
    pub breadth: f64,
}

impl Generator {
    pub fn new(member: JuryProgram, args: Vec<String>) -> Generator {
        Generator {
            member,
            args,
            resident: Session::default(),
            runner: Runner::default(),
        }
    }

    /// See [`Runner::warm_up`].
    pub fn warm_up(&mut self) {
        self.member.is_warm = true;
        self.runner.warm_up();
    }

    pub fn is_kit(&self) -> Result<bool> {
        Ok(self.member.kit(&[Kit::Generator])?.is_some())
    }

    /// The input of `seed`, which must fit 31 bits.
    pub fn seeded(&mut self, seed: u64) -> Result<Vec<u8>> {
        if self.is_kit()? {
            return Ok(self.draw(seed, 0, false)?.input);
        }
        let mut args: Vec<String> = self
            .args
            .iter()
            .map(|arg| arg.replace("{seed}", &seed.to_string()))
            .collect();
        if args == self.args {
            args.push(seed.to_string());
        }
        let call = Call {
            args: &args,
            input: b"",
            limits: self.member.limits,
            max_output: MAX_TEXT_BYTES,
        };
        let (finished, input) =
            self.runner
                .capture(&*self.member.program()?, Role::Helper, call)?;
        let succeeded = self.member.require_success(&finished);
        succeeded.map_err(|error| {
            error.about(format_args!("with the arguments `{}`", args.join(" ")))
        })?;
        Ok(text::as_unix(input))
    }

    /// A kit generator's random case. A `cap` other than 0 keeps its ranks at or below that.
    pub fn draw(&mut self, seed: u64, cap: u64, recording: bool) -> Result<Case> {
        self.ask(
            &[DRAW, seed, cap, u64::from(recording)],
            |generator| match generator.number()? {
                MADE => read_case(generator),
                _ => Err(generator.garbled()),
            },
        )
    }

    /// A kit generator's case for these ranks, or `None` if it discards the case or makes more than
    /// `most` choices. Further choices are random if `fill` is a seed, and the simplest if it is 0.
    pub fn replay(&mut self, ranks: &[u64], fill: u64, most: u64) -> Result<Option<Case>> {
        self.ask(
            &[&[REPLAY, fill, most, ranks.len() as u64], ranks].concat(),
            |generator| match generator.number()? {
                MADE => read_case(generator).map(Some),
                DISCARDED | TOO_MANY_CHOICES => read_case(generator).map(|_| None),
                _ => Err(generator.garbled()),
            },
        )
    }

    /// Every input of a kit generator, in order.
    pub fn walk(self) -> Result<Walk> {
        if !self.is_kit()? {
            let member = &self.member;
            return Err(usage!(
                "{member} is a plain seeded program; only a kit generator can list all of its inputs"
            ));
        }
        Ok(Walk {
            generator: self,
            next: Some(Vec::new()),
            skip: 0,
            stride: 1,
            steps: 16,
            ready: VecDeque::new(),
        })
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
            Resident::start(&self.member, Kit::Generator, &args)
        };
        self.resident.with(start, |generator| {
            generator
                .begin()
                .put_numbers(request)
                .send()
                .and_then(|_| read(generator))
        })
    }
}

fn read_case(generator: &mut Resident) -> Result<Case> {
    let record = generator.numbers()?;
    let breadth = record
        .iter()
        .skip(1)
        .step_by(2)
        .map(|&most| (most as f64 + 1.0).log10())
        .sum();
    Ok(Case {
        ranks: record.into_iter().step_by(2).collect(),
        breadth,
        input: text::as_unix(generator.blob()?.to_vec()),
    })
}

/// The inputs of a kit generator in odometer order. It ends after its first error.
pub struct Walk {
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
    /// Begins at the case of `ranks`, passes over `skip` inputs, and then gives every `stride`th.
    pub fn striding(self, ranks: Vec<u64>, skip: u64, stride: u64) -> Walk {
        Walk {
            next: Some(ranks),
            skip,
            stride,
            ..self
        }
    }

    /// Counts inputs for about this long, and says whether that was all of them.
    pub fn count_for(mut self, timeout: Duration) -> Result<(u64, bool)> {
        let (mut count, mut started) = (0, None);
        self.skip = u64::MAX;
        while let Some(ranks) = self
            .next
            .take_if(|_| started.is_none_or(|started: Instant| started.elapsed() < timeout))
        {
            count += self.advance(ranks)?;
            started.get_or_insert_with(Instant::now);
        }
        Ok((count, self.next.is_none()))
    }

    /// Takes some more steps from `ranks`, and says how many inputs they passed.
    fn advance(&mut self, ranks: Vec<u64>) -> Result<u64> {
        let request = [
            &[
                WALK,
                self.steps,
                self.skip,
                self.stride,
                DEEPEST,
                ranks.len() as u64,
            ],
            &ranks[..],
        ]
        .concat();
        let (made, next) = self.generator.ask(&request, |generator| {
            loop {
                match generator.number()? {
                    MADE => self.ready.push_back(read_case(generator)?),
                    TOO_MANY_CHOICES => {
                        let what = "never stops choosing when each choice is the simplest; call `require` instead of drawing again";
                        return Err(generator.give_up(what));
                    }
                    0 => {
                        let (made, more, next) = (generator.number()?, generator.number()? == 1, generator.numbers()?);
                        return Ok((made, more.then_some(next)));
                    }
                    _ => return Err(generator.garbled()),
                }
            }
        })?;
        (self.next, self.steps) = (next, STEPS.min(2 * self.steps));
        self.skip = self
            .skip
            .checked_sub(made)
            .unwrap_or_else(|| self.stride - 1 - (made - self.skip - 1) % self.stride);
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
