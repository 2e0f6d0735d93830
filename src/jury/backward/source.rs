//! The validator's programs: the one that runs backward, and the real ones that pass its inputs.

use super::draw::Drawer;
use super::fields::reading_of;
use super::fit::Fit;
use super::run::{Runs, RunsBackward};
use super::survey::{Survey, survey};
use super::{largest, vocabulary};
use crate::common::data::Data;
use crate::common::error::{CatchFault, Result, judge_error, usage};
use crate::common::key::Key;
use crate::common::parallel::lock;
use crate::jury::call::Call;
use crate::jury::program::JuryProgram;
use crate::jury::resident::Resident;
use crate::jury::runner::Runner;
use crate::jury::session::Session;
use crate::jury::steering::{Ending, Mode, Request, Trace};
use crate::jury::validator::{Validator, arguments};
use crate::problem::Flags;
use crate::sandbox::{Role, RunLimits, Status};
use crate::search::Reading;
use crate::search::choice::{Case, Replay, Replayed, Replayer, Seed, ranks_of};
use crate::search::odometer::Odometer;
use crate::search::source::{Cases, ChoiceSource, WalkStart, strided};
use crate::toolchain::{Cache, Kit, Steered, Toolchain, Variant, has_wrappers_for};
use hardcase_checkers::internal::STEERED;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

/// A validator that takes longer than this over a small input is taken to be in an endless loop.
const SMALL_INPUT_TIME: Duration = Duration::from_secs(3);
const SMALL_INPUT_CHOICES: u64 = 50_000;

#[derive(Clone)]
pub struct Backward {
    programs: Programs,
    shared: Arc<Shared>,
}

#[derive(Clone)]
struct Programs {
    steered: JuryProgram,
    args: Vec<String>,
    vocabulary: Arc<[u8]>,
    runner: Runner,
    resident: Session<Resident>,
    real: Validator,
    flags: Arc<Flags>,
    /// Whether a run that gives no verdict is a fault, and not a dead end.
    is_strict: bool,
}

struct Shared {
    cache: &'static Cache,
    samples: Vec<Vec<u8>>,
    survey: OnceLock<Result<Survey>>,
    largest: Mutex<HashMap<usize, Vec<u64>>>,
}

impl Backward {
    /// Takes the first of the validator's programs that can run backward. The inner error says why
    /// none can. `samples` are inputs to learn from.
    pub fn of(
        validator: &Validator,
        flags: &Arc<Flags>,
        samples: Vec<Vec<u8>>,
        cache: &'static Cache,
    ) -> Result<Result<Backward, String>> {
        let mut obstacle = "there is no validator".to_owned();
        for (index, program) in validator.numbered_programs() {
            if let Some(own) = obstacle_of(program)? {
                obstacle = own;
                continue;
            }
            let programs = Programs {
                steered: program.clone(),
                args: arguments(flags, index).to_vec(),
                vocabulary: vocabulary::of(&program.source()?.bytes, &samples).into(),
                runner: Runner::default(),
                resident: Session::default(),
                real: validator.clone(),
                flags: flags.clone(),
                is_strict: false,
            };
            let shared = Shared {
                cache,
                samples,
                survey: OnceLock::new(),
                largest: Mutex::default(),
            };
            return Ok(Ok(Backward {
                programs,
                shared: shared.into(),
            }));
        }
        Ok(Err(obstacle))
    }

    /// It changes whenever the input of a seed could.
    fn key(&self, small: Option<u64>) -> Result<Key> {
        let Programs {
            real,
            args,
            steered,
            ..
        } = &self.programs;
        // A survey names sites by their addresses.
        let steered = steered.build_as(Variant::Steered(Steered::Validator))?;
        Ok(Key::of(&(
            real.key()?,
            steered.key_of_files(),
            args,
            &self.shared.samples,
            small,
            Toolchain::own_identity(),
        )))
    }

    fn draw_as(&mut self, seed: Seed, small: Option<u64>, lists_choices: bool) -> Result<Case> {
        let shared = self.shared.clone();
        let survey = shared.survey.get_or_init(|| self.learn(small));
        let survey = survey.as_ref().map_err(Clone::clone)?;
        let this = self.clone();
        let mut largest = |validator: &mut dyn RunsBackward, fit: &Fit, layout| {
            let mut known = lock(&shared.largest);
            if let Some(sizes) = known.get(&layout) {
                return Ok(sizes.clone());
            }
            let key = Key::of(&(this.key(small)?, layout));
            let sizes = shared.cache.value("surveys", key, || {
                largest::largest(validator, &survey.sites, fit, layout)
            })?;
            Ok(known.entry(layout).or_insert(sizes).clone())
        };
        let runs = Runs {
            small,
            lists_choices,
            ..Runs::new(&mut self.programs, 0)
        };
        let trace = Drawer {
            runs,
            survey,
            largest: &mut largest,
        }
        .draw(seed)?;
        if !trace.is_made() {
            return Err(judge_error!(
                "{} now rejects an input that it had passed: {}",
                self.name(),
                trace.message
            ));
        }
        Ok(trace.into_case())
    }

    fn learn(&mut self, small: Option<u64>) -> Result<Survey> {
        let key = self.key(small)?;
        let Backward { programs, shared } = self;
        shared.cache.value("surveys", key, || {
            let mut samples = Vec::new();
            for sample in &shared.samples {
                samples.extend(programs.parse(sample)?.map(|case| case.choices));
            }
            let within = small
                .map(|values| format!(" with --small {values}"))
                .unwrap_or_default();
            survey(programs, samples, small)?.map_err(|condition| {
                usage!(
                    "running {} backward found no valid input{within}. This condition stopped it: \
                     {condition}\nGive it a sample to learn from, in a problem's folder, or use a \
                     generator",
                    programs.steered
                )
            })
        })
    }
}

fn obstacle_of(program: &JuryProgram) -> Result<Option<String>> {
    if program.kit(&[Kit::Validator])?.is_some() {
        return Ok(None);
    }
    let is_steered = has_wrappers_for(program.build()?.language, Steered::Validator)
        && program
            .build_as(Variant::Steered(Steered::Validator))?
            .is_steered();
    Ok((!is_steered).then(|| {
        format!(
            "{program} cannot run backward: only one that reads through testlib's `inf` or the \
             kit's \
             `Strict` can (-v shows any error of its build)"
        )
    }))
}

impl Programs {
    fn parse(&mut self, input: &[u8]) -> Result<Option<Case>> {
        let request = Request {
            mode: Mode::Parse(input),
            ..Request::of(Replay::of(&[]))
        };
        let parsed = self.run(request)?;
        if !parsed.is_made() {
            return Ok(None);
        }
        let made = self.run(Request::of(Replay::of(&ranks_of(&parsed.choices))))?;
        Ok(made.is_made().then(|| made.into_case()))
    }

    /// The steered program's own verdict.
    fn run_steered(&mut self, request: Request) -> Result<Trace> {
        let program = &self.steered;
        let bytes = Request {
            vocabulary: &self.vocabulary,
            ..request
        }
        .encoded();
        if let Some(kit) = program.kit(&[Kit::Validator])? {
            let start = || {
                Resident::start(
                    program,
                    kit,
                    &[&self.args[..], &[STEERED.to_owned()]].concat(),
                )
            };
            return self.resident.with(start, |validator| {
                validator.begin().put_blob(&bytes).send()?;
                let reply = validator.blob()?.to_vec()?;
                Ok(Trace::split(&reply).ok_or_else(|| validator.garbled())?.0)
            });
        }
        let input = bytes.into();
        let mut call: Call = program.call(&self.args, &input);
        if request.replay.max_choices <= SMALL_INPUT_CHOICES {
            call.limits = RunLimits {
                cpu: SMALL_INPUT_TIME,
                ..call.limits
            };
        }
        let built = program.build_as(Variant::Steered(Steered::Validator))?;
        let run = self.runner.capture_once(&built, Role::Helper, call)?;
        let finished = &run.ended.finished;
        let Some((mut trace, _)) = Trace::split(&run.output.to_vec()?) else {
            return Err(program.failure(finished));
        };
        let said = finished.stderr.head(3);
        let is_refused = trace.is_made() && !matches!(finished.exit.status, Status::Code(0 | 42));
        if is_refused || (trace.ending == Ending::Discarded && !said.is_empty()) {
            trace.ending = Ending::Discarded;
            trace.message =
                built.with_own_name(said.strip_prefix("FAIL ").unwrap_or(&said).trim_end());
        }
        Ok(trace)
    }

    fn run_both(&mut self, request: Request) -> Result<Trace> {
        let mut trace = self.run_steered(request)?;
        if trace.is_made()
            && let Some(objection) = self.real.objection(&trace.text, &self.flags)?
        {
            trace.ending = Ending::Discarded;
            trace.message = objection;
        }
        Ok(trace)
    }
}

impl RunsBackward for Programs {
    fn run(&mut self, request: Request) -> Result<Trace> {
        match self.run_both(request).catch_fault()? {
            Ok(trace) => Ok(trace),
            Err(fault) if self.is_strict => Err(fault.into()),
            Err(fault) => Ok(Trace {
                message: fault.0,
                ..Trace::default()
            }),
        }
    }
}

impl Replayer for Backward {
    fn replay(&mut self, replay: Replay) -> Result<Replayed> {
        Ok(self.programs.run(Request::of(replay))?.into_replayed())
    }
}

impl ChoiceSource for Backward {
    fn name(&self) -> String {
        self.programs.steered.to_string()
    }

    fn key(&self) -> Result<Key> {
        Ok(self.programs.steered.build()?.key)
    }

    fn defines_validity(&self) -> bool {
        true
    }

    fn parse(&mut self, input: &Data) -> Result<Option<Case>> {
        self.programs.parse(&input.to_vec()?)
    }

    fn read(&mut self, input: &Data) -> Result<Option<Reading>> {
        let input = input.to_vec()?;
        let request = Request {
            mode: Mode::Measure(&input),
            ..Request::of(Replay::of(&[]))
        };
        let trace = self.programs.run_steered(request).catch_fault()?.ok();
        Ok(trace.filter(Trace::is_made).map(reading_of))
    }

    fn another(&self) -> Box<dyn ChoiceSource> {
        Box::new(self.clone())
    }

    fn unvalidated(&self) -> Box<dyn ChoiceSource> {
        let mut backward = self.clone();
        backward.programs.real = Validator::default();
        Box::new(backward)
    }

    fn obstacle(&mut self) -> Result<Option<String>> {
        Ok(None)
    }

    fn draw(&mut self, seed: Seed, small: Option<u64>) -> Result<Case> {
        self.draw_as(seed, small, false)
    }

    fn record(&mut self, seed: Seed, small: Option<u64>) -> Result<Case> {
        self.draw_as(seed, small, true)
    }

    fn is_largest(&self, index: u64) -> bool {
        super::draw::is_largest(index)
    }

    fn walk(&self, start: WalkStart) -> Result<Cases> {
        let mut walker = self.clone();
        walker.programs.is_strict = true;
        let all = Odometer::new(walker, self.name(), start.ranks, start.small);
        Ok(Box::new(strided(all, start.skip, start.stride)))
    }
}
