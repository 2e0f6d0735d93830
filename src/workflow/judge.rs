//! Judging submissions on a problem's tests.

use super::Context;
use super::evidence::{self, Evidence};
use super::submissions::Submissions;
use super::suite::{self, Answers, Test};
use crate::common::error::{Error, Result};
use crate::common::verdict::{Ruling, Verdict};
use crate::common::{files, parallel};
use crate::jury::{Checker, Jury, Run, Solution};
use crate::problem::Limits;
use crate::sandbox::Isolation;
use crate::toolchain::{Source, Surroundings};
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

/// How many failures of one submission keep their evidence.
const MOST_EVIDENCE: usize = 5;

pub enum Event {
    Judged(Judgement),
    /// A file that was passed over, which is an error if it was meant to be judged.
    Skipped {
        submission: String,
        reason: String,
        is_error: bool,
    },
}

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

    /// The most CPU time and memory that any test took.
    pub fn peaks(&self) -> (Duration, u64) {
        self.tests.iter().fold((Duration::ZERO, 0), |(cpu, memory), test| (cpu.max(test.cpu), memory.max(test.memory)))
    }
}

/// A problem made ready for judging.
pub struct Court<'a> {
    context: Context<'a>,
    pub jury: Jury,
    /// The tests, or the JE that every submission gets for want of them.
    pub tests: Result<Vec<Test>, String>,
    all_tests: bool,
}

impl<'a> Court<'a> {
    pub fn convene(context: Context<'a>, all_tests: bool) -> Result<Court<'a>> {
        let jury = Jury::of(context.problem, context.toolchain);
        let tests = match suite::prepare(context, &jury, Answers::ForChecker) {
            Err(Error::Judge(message)) => Err(message),
            prepared => Ok(prepared?),
        };
        Ok(Court { context, jury, tests, all_tests })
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
            total: self.tests.as_ref().map_or(0, Vec::len),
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
                return Ok(());
            }
        };
        let mut lanes: Vec<_> =
            checkers.iter_mut().take(tests.len()).map(|checker| (solution.clone(), checker)).collect();
        let (window, mut failures) = (64 * lanes.len(), 0);
        let run = |(solution, checker): &mut (Solution, &mut Checker), test| self.run_test(solution, checker, test);
        parallel::in_order(&mut lanes, window, tests.iter(), run, |mut result| {
            step();
            if !result.ruling.is_accepted() {
                failures += 1;
                result.evidence.take_if(|_| failures > MOST_EVIDENCE);
                if failures == 1 {
                    if let Some(hint) =
                        evidence::leftover_file(&source.bytes).filter(|_| result.ruling.verdict != Verdict::Je)
                    {
                        result.ruling.message = format!("{}\nhint: {hint}", result.ruling.message);
                    }
                    judgement.ruling = result.ruling.clone();
                }
            }
            judgement.tests.push(result);
            Ok(if failures > 0 && !self.all_tests { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })
    }

    fn run_test(&self, solution: &mut Solution, checker: &mut Checker, test: &Test) -> Result<TestResult> {
        let cache = &self.context.toolchain.cache;
        let input = test.input.read(cache)?;
        let answer = test.answer.as_ref().map(|answer| answer.read(cache)).transpose()?;
        let run = solution.run(&input)?;
        let ruling = match rule(checker, &input, &run, answer.as_deref()) {
            Err(Error::Judge(message) | Error::Usage(message)) => Ruling::new(Verdict::Je, message),
            ruled => ruled?,
        };
        let evidence = (!ruling.is_accepted())
            .then(|| Evidence::gather(solution, checker, &input, &run, answer.as_deref()).into());
        let exit = run.finished.exit;
        Ok(TestResult {
            name: test.name.clone(),
            ruling,
            cpu: exit.cpu,
            wall: exit.wall,
            memory: exit.memory,
            evidence,
        })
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

/// Judges every submission, and reports them in order.
pub fn judge(
    context: Context,
    submissions: &Submissions,
    all_tests: bool,
    report: &mut (dyn FnMut(Event) -> Result<()> + Send),
) -> Result<()> {
    let Context { toolchain, jobs, progress, .. } = context;
    let read = |path: &Path| {
        let source = Source::read(toolchain, path, submissions.language_of(path, toolchain), Surroundings::Alone)?;
        toolchain.tool(source.language).map(|_| source)
    };
    if !submissions.is_batch {
        // A mistake in the call should not have to wait for the jury to be built.
        let source = read(&submissions.sources[0])?;
        let court = Court::convene(context, all_tests)?;
        progress.stage(
            &format!("judging {}", files::name(&source.path)),
            court.tests.as_ref().ok().map(|tests| tests.len() as u64),
        );
        return report(Event::Judged(
            court.judge(&source, &mut vec![court.jury.checker.clone(); jobs], &|| progress.step())?,
        ));
    }
    let court = Court::convene(context, all_tests)?;
    for (path, reason) in &submissions.skipped {
        report(Event::Skipped { submission: files::name(path), reason: (*reason).to_owned(), is_error: false })?;
    }
    let count = submissions.sources.len();
    progress.stage("judging", Some(count as u64));
    let side_by_side = jobs.min(count).max(1);
    let mut workers = vec![vec![court.jury.checker.clone(); jobs / side_by_side]; side_by_side];
    let work = |checkers: &mut Vec<Checker>, path: &std::path::PathBuf| {
        let judged = read(path).and_then(|source| court.judge(&source, checkers, &|| {}));
        progress.step();
        match judged {
            Err(Error::Usage(reason)) => Ok(Event::Skipped { submission: files::name(path), reason, is_error: true }),
            judged => judged.map(Event::Judged),
        }
    };
    parallel::in_order(&mut workers, 32 * jobs, submissions.sources.iter(), work, |event| {
        report(event).map(ControlFlow::Continue)
    })
}
