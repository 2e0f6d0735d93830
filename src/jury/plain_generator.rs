//! An ordinary generator, which prints an input for a seed.
//!
//! Random inputs come from the program as it is. Its choices come from a second build, in which the
//! calls of its random library are recorded and steered.

use super::choice::{Case, Replay, Replayed, Replayer, Seed, ranks_of};
use super::choice_source::{Cases, ChoiceSource, WalkStart, strided};
use super::odometer::{Odometer, require_countable};
use super::program::JuryProgram;
use super::runner::Runner;
use super::steering::{Ending, Mode, Request, Trace};
use crate::common::data::Data;
use crate::common::error::{CatchFault, Error, Result, judge_error, usage};
use crate::sandbox::Role;
use crate::toolchain::{Steered, Variant, has_wrappers_for};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// After this long, a generator that ignores its seed is recorded as it draws. An earlier failure
/// is common enough to be found again.
const UNRECORDED_TIME: Duration = Duration::from_secs(10);
/// How many random cases are replayed under other seeds before a walk begins.
const PROBES: u64 = 12;
/// Each case of a walk is replayed under another seed, and the first few under several.
const CLOSELY_CHECKED_CASES: u64 = 32;
const CLOSE_CHECKS: u64 = 8;
/// How many random cases under `--small` may fail to end in a row, and when one counts as that.
const MAX_SMALL_ATTEMPTS: u64 = 100;
const MAX_SMALL_CHOICES: u64 = 200_000;

#[derive(Clone)]
pub struct PlainGenerator {
    program: JuryProgram,
    args: Vec<String>,
    is_seeded: bool,
    runner: Runner,
    steered_runner: Runner,
    /// The seed that replays are given: that of the last recording.
    seed: u64,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    first_draw: OnceLock<Instant>,
    records_as_it_draws: OnceLock<bool>,
    listable: OnceLock<Result<()>>,
    passed_over: Arc<AtomicBool>,
}

impl PlainGenerator {
    pub fn new(program: JuryProgram, args: Vec<String>, is_seeded: bool) -> PlainGenerator {
        PlainGenerator {
            program,
            args,
            is_seeded,
            runner: Runner::default(),
            steered_runner: Runner::default(),
            seed: 1,
            shared: Arc::default(),
        }
    }

    fn arguments(&self, seed: u64) -> Vec<String> {
        let seed = seed.to_string();
        let mut args: Vec<String> = self
            .args
            .iter()
            .map(|arg| arg.replace("{seed}", &seed))
            .collect();
        if args == self.args && self.is_seeded {
            args.push(seed);
        }
        args
    }

    fn run_plain(&mut self, seed: u64) -> Result<Data> {
        let args = self.arguments(seed);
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

    /// The trace's text is what the program printed.
    fn run_steered(&mut self, seed: u64, request: Request) -> Result<Trace> {
        let program = &self.program;
        let built = program.build_as(Variant::Steered(Steered::Generator))?;
        let args = self.arguments(seed);
        let request = request.encoded().into();
        let run = self.steered_runner.capture_once(
            &built,
            Role::Helper,
            program.call(&args, &request),
        )?;
        program.require_success(&run.ended)?;
        match Trace::split(&run.output.to_vec()?) {
            None => Err(judge_error!(
                "{program} ends without running its exit handlers"
            )),
            Some((trace, _)) if trace.ending == Ending::Discarded => {
                Err(program.fault(&format!("failed: {}", trace.message), &run.ended.finished))
            }
            Some((trace, printed)) => Ok(Trace {
                text: Data::from(printed).normalised()?,
                ..trace
            }),
        }
    }

    fn draw_small(&mut self, seed: Seed, values: u64) -> Result<Case> {
        if let Some(obstacle) = self.obstacle()? {
            return Err(usage!(
                "--small needs a generator whose choices can be steered, but {obstacle}"
            ));
        }
        self.seed = seed.value;
        for attempt in 0..MAX_SMALL_ATTEMPTS {
            let replay = Replay {
                ranks: &[],
                fill: seed.value + 1 + (attempt << 31),
                small: Some(values),
                max_choices: MAX_SMALL_CHOICES,
            };
            match self.replay(replay)?.made() {
                Some(case) if case.choices.is_empty() => {
                    return Err(self.unrecorded("--small cannot steer it"));
                }
                Some(case) => return Ok(case),
                None => {}
            }
        }
        Err(judge_error!(
            "{} never stops choosing with --small {values}",
            self.program
        ))
    }

    fn unrecorded(&self, consequence: &str) -> Error {
        usage!(
            "{} takes randomness from somewhere that hardcase cannot record, such as its seed, the \
             clock or another library, so {consequence}",
            self.program
        )
    }

    /// Whether the choices of `case` give its text under `checks` other seeds and clocks.
    fn is_faithful(&mut self, case: &Case, checks: u64) -> Result<bool> {
        let ranks = ranks_of(&case.choices);
        let first_seed = case.input.key()?.short() >> 33;
        for check in 0..checks {
            let seed = (first_seed + check * 0x2345_6789) & 0x7FFF_FFFF;
            let replay = Replay {
                max_choices: ranks.len() as u64 + 1,
                ..Replay::of(&ranks)
            };
            let again = self.run_steered(
                seed,
                Request {
                    clock_shift: seed,
                    ..Request::of(replay)
                },
            )?;
            if ranks_of(&again.choices) != ranks || !again.text.equals(&case.input)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn require_faithful(&mut self, case: &Case, checks: u64) -> Result<()> {
        if self.is_faithful(case, checks)? {
            return Ok(());
        }
        Err(self.unrecorded("its inputs cannot be listed"))
    }

    /// Makes sure that the steered build is the same generator, and that its choices can be listed.
    fn require_listable(&mut self, small: Option<u64>) -> Result<()> {
        if let Some(obstacle) = self.obstacle()? {
            return Err(usage!(
                "--exhaustive needs a generator whose choices can be steered, but {obstacle}"
            ));
        }
        let started = Instant::now();
        for seed in (1..=PROBES).take_while(|&seed| seed <= 2 || started.elapsed().as_secs() < 2) {
            let plain = self.run_plain(seed)?;
            let case = match self.record(seed.into(), None).catch_fault()? {
                Ok(case) => case,
                Err(fault) => return Err(usage!("its choices cannot be recorded: {}", fault.0)),
            };
            require_countable(&self.program.to_string(), &case.choices, small)?;
            self.require_faithful(&case, 1)?;
            if !case.input.equals(&plain)? && self.is_repeatable(seed, &plain)? {
                return Err(usage!(
                    "{} prints another input when it is recorded, so its inputs cannot be listed",
                    self.program
                ));
            }
        }
        Ok(())
    }

    /// Whether `seed` still gives `input`, in another second of the clock too.
    fn is_repeatable(&mut self, seed: u64, input: &Data) -> Result<bool> {
        for pause in [0, 0, 0, 0, 1050, 0, 1050] {
            std::thread::sleep(Duration::from_millis(pause));
            if !self.run_plain(seed)?.equals(input)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn records_as_it_draws(&mut self, seed: Seed) -> bool {
        let shared = self.shared.clone();
        // A suite's tests have no place in a run.
        if seed.index == 0
            || shared.first_draw.get_or_init(Instant::now).elapsed() < UNRECORDED_TIME
        {
            return false;
        }
        let mut decide = || -> Result<bool> {
            let first = self.run_plain(seed.value)?;
            Ok(!self.run_plain(seed.value)?.equals(&first)?
                && self.obstacle()?.is_none()
                && self.record(seed, None).is_ok())
        };
        *shared
            .records_as_it_draws
            .get_or_init(|| decide().unwrap_or(false))
    }
}

impl Replayer for PlainGenerator {
    fn replay(&mut self, replay: Replay) -> Result<Replayed> {
        Ok(self
            .run_steered(self.seed, Request::of(replay))?
            .into_replayed())
    }
}

impl ChoiceSource for PlainGenerator {
    fn program(&self) -> &JuryProgram {
        &self.program
    }

    fn another(&self) -> Box<dyn ChoiceSource> {
        Box::new(self.clone())
    }

    fn obstacle(&mut self) -> Result<Option<String>> {
        let program = &self.program;
        let language = program.build()?.language;
        Ok(if !has_wrappers_for(language, Steered::Generator) {
            Some(format!(
                "{program} is in {}, and only C, C++ and Python generators are recorded",
                language.name
            ))
        } else if !program
            .build_as(Variant::Steered(Steered::Generator))?
            .is_steered()
        {
            Some(format!(
                "{program} does not compile with its random library wrapped (-v shows why)"
            ))
        } else {
            None
        })
    }

    fn draw(&mut self, seed: Seed, small: Option<u64>) -> Result<Case> {
        if small.is_some() || self.records_as_it_draws(seed) {
            return self.record(seed, small);
        }
        Ok(Case {
            input: self.run_plain(seed.value)?,
            choices: Vec::new(),
        })
    }

    fn record(&mut self, seed: Seed, small: Option<u64>) -> Result<Case> {
        if let Some(values) = small {
            return self.draw_small(seed, values);
        }
        self.seed = seed.value;
        let request = Request {
            mode: Mode::Record,
            ..Request::of(Replay {
                max_choices: 4 * Replay::MAX_CHOICES,
                ..Replay::of(&[])
            })
        };
        let trace = self.run_steered(seed.value, request)?;
        if !trace.is_made() {
            return Err(judge_error!(
                "{} makes too many choices to record",
                self.program
            ));
        }
        Ok(trace.into_case())
    }

    fn is_decided_by(&mut self, case: &Case) -> Result<bool> {
        Ok(self.is_faithful(case, 2).catch_fault()?.unwrap_or(false))
    }

    fn has_passed_over(&self) -> bool {
        self.shared.passed_over.load(Relaxed)
    }

    fn walk(&self, start: WalkStart) -> Result<Cases> {
        let listable = || self.clone().require_listable(start.small);
        self.shared.listable.get_or_init(listable).clone()?;
        let mut checker = self.clone();
        let all = Odometer::new(
            self.clone(),
            self.program.to_string(),
            start.ranks,
            start.small,
        );
        let mut checked = 0;
        let confirmed = move |step: Result<Option<Case>>| {
            if let Ok(Some(case)) = &step {
                checked += 1;
                checker.require_faithful(
                    case,
                    if checked <= CLOSELY_CHECKED_CASES {
                        CLOSE_CHECKS
                    } else {
                        1
                    },
                )?;
            }
            step
        };
        let steps = strided(
            all.past_rounds_thrown_away(self.shared.passed_over.clone()),
            start.skip,
            start.stride,
        );
        Ok(Box::new(steps.map(confirmed)))
    }
}
