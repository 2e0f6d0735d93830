//! Judging submissions on a problem's tests.

use super::Context;
use super::evidence::{self, Evidence};
use super::suite::{self, Answers, Data, Test};
use crate::common::error::{Error, Result};
use crate::common::parallel;
use crate::common::verdict::{Ruling, Verdict};
use crate::jury::{Checker, Jury, Run, Solution};
use crate::problem::scoring::{Group, Score};
use crate::problem::{Expected, Limits};
use crate::sandbox::Isolation;
use crate::toolchain::{Cache, Key, Source, Toolchain};
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// How many failures of one submission keep their evidence.
const MOST_EVIDENCE: usize = 5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Judgement {
    pub submission: String,
    pub language: String,
    /// That of the first test that failed.
    pub ruling: Ruling,
    pub isolation: Isolation,
    pub limits: Limits,
    pub tests: Vec<TestResult>,
    /// How many tests the problem has.
    pub total: usize,
    /// For a solution that comes with the problem.
    pub expected: Option<Expected>,
    /// Where the problem has points.
    pub score: Option<Score>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub ruling: Ruling,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub evidence: Option<Box<Evidence>>,
}

impl Judgement {
    pub fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| !test.ruling.is_accepted())
    }

    pub fn is_as_expected(&self) -> bool {
        let tests = self.tests.iter().map(|test| test.ruling.verdict);
        self.expected.as_ref().is_none_or(|expected| expected.is_met(self.ruling.verdict, tests))
    }

    pub fn should_pass(&self) -> bool {
        self.expected.as_ref().is_some_and(Expected::is_accepted)
    }

    /// The most CPU time and memory that any test took.
    pub fn peaks(&self) -> (Duration, u64) {
        self.tests.iter().fold((Duration::ZERO, 0), |(cpu, memory), test| (cpu.max(test.cpu), memory.max(test.memory)))
    }
}

/// A problem made ready for judging.
pub struct Court<'a> {
    context: Context<'a>,
    jury: Jury,
    /// The tests, or the JE that every submission gets for want of them.
    tests: Result<Vec<Test>, String>,
    scoring: Option<Group<usize>>,
    all_tests: bool,
    key: OnceLock<Result<Key>>,
}

impl<'a> Court<'a> {
    pub fn convene(context: Context<'a>, all_tests: bool) -> Result<Court<'a>> {
        let jury = Jury::of(context.problem, context.toolchain);
        match suite::prepare(context, &jury, Answers::ForChecker) {
            Err(Error::Judge(message)) => {
                Ok(Court { context, jury, tests: Err(message), scoring: None, all_tests, key: OnceLock::new() })
            }
            prepared => Ok(Court { all_tests, ..Court::of(context, jury, prepared?)? }),
        }
    }

    /// A court that runs all of these tests, whatever fails.
    pub fn of(context: Context<'a>, jury: Jury, tests: Vec<Test>) -> Result<Court<'a>> {
        let names: Vec<&str> = tests.iter().map(|test| test.name.as_str()).collect();
        let scoring = context.problem.scoring.as_ref().map(|groups| groups.resolve(&names)).transpose()?;
        Ok(Court { context, jury, tests: Ok(tests), scoring, all_tests: true, key: OnceLock::new() })
    }

    pub fn tests(&self) -> &[Test] {
        self.tests.as_deref().unwrap_or_default()
    }

    /// Shares the workers out among this many submissions: a set of checkers for each that is judged at a time.
    pub fn benches(&self, submissions: usize) -> Vec<Vec<Checker>> {
        let side_by_side = self.context.jobs.min(submissions).max(1);
        vec![vec![self.jury.checker.clone(); self.context.jobs / side_by_side]; side_by_side]
    }

    /// It changes with the tests, the checker, the isolation and hardcase itself.
    pub fn key(&self) -> Result<Key> {
        let toolchain = self.context.toolchain;
        let hash = |data: &Data| data.read(&toolchain.cache).map(|bytes| Key::of_bytes(&bytes));
        let compute = || {
            let tests = self.tests.as_ref().map_err(|message| Error::Judge(message.clone()))?;
            let of_test = |test: &Test| {
                Ok(Key::of(&(
                    &test.name,
                    &test.flags.checker,
                    hash(&test.input)?,
                    test.answer.as_ref().map(hash).transpose()?,
                )))
            };
            let tests = tests.iter().map(of_test).collect::<Result<Vec<_>>>()?;
            Ok(Key::of(&(
                tests,
                self.jury.checker.key()?,
                &self.scoring,
                self.all_tests,
                toolchain.host.isolation()?,
                Toolchain::own_identity(),
            )))
        };
        self.key.get_or_init(compute).clone()
    }

    fn key_for(&self, source: &Source) -> Result<Key> {
        let limits = self.context.problem.limits.for_language(&source.language.id);
        // Messages hold the file's name.
        Ok(Key::of(&(self.key()?, self.context.toolchain.key_of(source)?, source.path.file_name(), limits)))
    }

    /// What an earlier run made of this source, if nothing has changed since.
    pub fn recall(&self, source: &Source) -> Result<Option<Judgement>> {
        match self.key_for(source) {
            Err(Error::Judge(_)) => Ok(None),
            key => Ok(self.context.toolchain.cache.get_value("results", key?)),
        }
    }

    fn remember(&self, source: &Source, judgement: Judgement) -> Judgement {
        let is_jury_fault = judgement.ruling.verdict == Verdict::Je
            || judgement.failures().any(|test| test.ruling.verdict == Verdict::Je);
        if !is_jury_fault {
            // A result that cannot be stored is still a result.
            let _ =
                self.key_for(source).and_then(|key| self.context.toolchain.cache.put_value("results", key, &judgement));
        }
        judgement
    }

    pub fn judge_and_remember(&self, source: &Source, checkers: &mut [Checker]) -> Result<Judgement> {
        Ok(self.remember(source, self.judge(source, checkers, &|| {})?))
    }

    /// Judges one source, running as many tests at a time as there are `checkers`.
    pub fn judge(&self, source: &Source, checkers: &mut [Checker], step: &(dyn Fn() + Sync)) -> Result<Judgement> {
        let Context { problem, toolchain, .. } = self.context;
        let mut judgement = Judgement {
            submission: source.path.to_string_lossy().into_owned(),
            language: source.language.id.clone(),
            ruling: Ruling::ACCEPTED,
            isolation: Isolation::None,
            limits: problem.limits.for_language(&source.language.id),
            tests: Vec::new(),
            total: self.tests().len(),
            expected: None,
            score: None,
        };
        match self.run_tests(source, checkers, step, &mut judgement) {
            Err(Error::Judge(message)) => judgement.ruling = Ruling::new(Verdict::Je, message),
            ended => ended?,
        }
        judgement.isolation = toolchain.host.isolation()?;
        Ok(judgement)
    }

    fn run_tests(
        &self,
        source: &Source,
        checkers: &mut [Checker],
        step: &(dyn Fn() + Sync),
        judgement: &mut Judgement,
    ) -> Result<()> {
        let tests = self.tests.as_ref().map_err(|message| Error::Judge(message.clone()))?;
        let solution = match self.context.toolchain.build(source)? {
            Ok(program) => Solution::new(program, judgement.limits),
            Err(words) => {
                judgement.ruling = Ruling::new(Verdict::Ce, words);
                judgement.score = self.scoring.as_ref().map(|groups| Score {
                    points: 0.0,
                    groups: Vec::new(),
                    ..groups.score(&|_| None)
                });
                return Ok(());
            }
        };
        let mut lanes: Vec<_> =
            checkers.iter_mut().take(tests.len()).map(|checker| (solution.clone(), checker)).collect();
        let (window, mut failures) = (64 * lanes.len(), 0);
        // With points at stake a failure does not end the judging, but tests that can no longer score are passed over.
        let lost: Vec<AtomicBool> = tests.iter().map(|_| AtomicBool::new(false)).collect();
        let has_failed = AtomicBool::new(false);
        let is_needless = |place| {
            let is_lost = |other: usize| lost[other].load(Relaxed);
            !self.all_tests
                && has_failed.load(Relaxed)
                && self.scoring.as_ref().is_some_and(|groups| !groups.still_counts(place, &is_lost))
        };
        let run = |(solution, checker): &mut (Solution, &mut Checker), (place, test)| {
            (!is_needless(place)).then(|| run_test(&self.context.toolchain.cache, solution, checker, test)).transpose()
        };
        let mut results: Vec<Option<TestResult>> = Vec::new();
        let ran = parallel::in_order(&mut lanes, window, tests.iter().enumerate(), run, |result| {
            step();
            let place = results.len();
            results.push(result.filter(|_| !is_needless(place)));
            if let Some(result) = results[place].as_mut().filter(|result| !result.ruling.is_accepted()) {
                failures += 1;
                has_failed.store(true, Relaxed);
                lost[place].store(result.ruling.points.is_none(), Relaxed);
                result.evidence.take_if(|_| failures > MOST_EVIDENCE);
                if let Some(hint) = evidence::leftover_file(&source.bytes)
                    .filter(|_| failures == 1 && result.ruling.verdict != Verdict::Je)
                {
                    result.ruling.message = format!("{}\nhint: {hint}", result.ruling.message);
                }
            }
            Ok(if failures > 0 && !self.all_tests && self.scoring.is_none() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        });
        let ruling_of =
            |place: usize| results.get(place)?.as_ref().map(|result| (result.name.as_str(), &result.ruling));
        judgement.score = self.scoring.as_ref().filter(|_| ran.is_ok()).map(|groups| groups.score(&ruling_of));
        judgement.tests = results.into_iter().flatten().collect();
        // A jury's failure on any test would cost the contestant points.
        let spoilt =
            judgement.tests.iter().position(|test| self.scoring.is_some() && test.ruling.verdict == Verdict::Je);
        judgement.score.take_if(|_| spoilt.is_some());
        if let Some(deciding) = spoilt.or(judgement.tests.iter().position(|test| !test.ruling.is_accepted())) {
            judgement.ruling = judgement.tests[deciding].ruling.clone();
            judgement.tests.truncate(if self.all_tests { usize::MAX } else { deciding + 1 });
        }
        ran
    }
}

pub fn run_test(cache: &Cache, solution: &mut Solution, checker: &mut Checker, test: &Test) -> Result<TestResult> {
    let input = test.input.read(cache)?;
    let answer = test.answer.as_ref().map(|answer| answer.read(cache)).transpose()?;
    checker.use_flags(&test.flags);
    let (run, ruling) = trial(solution, checker, &input, answer.as_deref())?;
    let evidence =
        (!ruling.is_accepted()).then(|| Evidence::gather(solution, checker, &input, &run, answer.as_deref()).into());
    let exit = run.finished.exit;
    Ok(TestResult { name: test.name.clone(), ruling, cpu: exit.cpu, wall: exit.wall, memory: exit.memory, evidence })
}

/// Runs a solution on one input and rules on it. A checker's failure is the ruling JE.
pub fn trial(
    solution: &mut Solution,
    checker: &mut Checker,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<(Run, Ruling)> {
    let (run, ruled) = match checker {
        Checker::Interactive(interactor) => {
            interactor.judge(solution, input, answer).map(|(run, ruling)| (run, Ok(ruling)))?
        }
        _ => {
            solution.run(input).map(|run| (rule(checker, input, &run, answer), run)).map(|(ruled, run)| (run, ruled))?
        }
    };
    match ruled {
        Err(Error::Judge(message) | Error::Usage(message)) => Ok((run, Ruling::new(Verdict::Je, message))),
        ruled => Ok((run, ruled?)),
    }
}

/// The verdict on a run: its own fault if it has one, and else the checker's word.
pub fn rule(checker: &mut Checker, input: &[u8], run: &Run, answer: Option<&[u8]>) -> Result<Ruling> {
    let mut ruling = run.fault.clone().map_or_else(|| checker.check(input, &mut &run.output[..], answer), Ok)?;
    if let Some(call) = &run.finished.exit.denied {
        let note = format!("the sandbox denied its call of {call}");
        ruling.message = if ruling.message.is_empty() { note } else { format!("{}\n{note}", ruling.message) };
    }
    Ok(ruling)
}
