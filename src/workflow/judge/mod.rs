//! Judging submissions on a problem's tests.

mod judgement;
mod tally;
mod trial;

pub use judgement::{Judgement, TestResult};
pub use trial::{rule, run_test, trial};

use super::Context;
use super::suite::{self, Answers, Data, Test};
use crate::common::error::{Error, Result};
use crate::common::key::Key;
use crate::common::verdict::{Ruling, Verdict};
use crate::common::{files, parallel};
use crate::jury::{Checker, Jury, Solution};
use crate::problem::scoring::{Group, Score};
use crate::sandbox::Isolation;
use crate::toolchain::{Source, Toolchain};
use std::sync::OnceLock;
use tally::{SkipPolicy, Tally};

/// A problem made ready for judging.
pub struct Judge<'a> {
    context: Context<'a>,
    jury: Jury,
    /// The tests, or the JE that every submission gets for want of them.
    tests: Result<Vec<Test>, String>,
    scoring: Option<Group<usize>>,
    all_tests: bool,
    key: OnceLock<Result<Key>>,
}

impl<'a> Judge<'a> {
    pub fn prepare(context: Context<'a>, all_tests: bool) -> Result<Judge<'a>> {
        let jury = Jury::of(context.problem, context.toolchain);
        match suite::prepare(context, &jury, Answers::ForChecker) {
            Err(Error::Judge(message)) => Ok(Judge {
                context,
                jury,
                tests: Err(message),
                scoring: None,
                all_tests,
                key: OnceLock::new(),
            }),
            prepared => Ok(Judge {
                all_tests,
                ..Judge::of(context, jury, prepared?)?
            }),
        }
    }

    /// A court that runs all of these tests, whatever fails.
    pub fn of(context: Context<'a>, jury: Jury, tests: Vec<Test>) -> Result<Judge<'a>> {
        let names: Vec<&str> = tests.iter().map(|test| test.name.as_str()).collect();
        let scoring = context
            .problem
            .scoring
            .as_ref()
            .map(|groups| groups.resolve(&names))
            .transpose()?;
        Ok(Judge {
            context,
            jury,
            tests: Ok(tests),
            scoring,
            all_tests: true,
            key: OnceLock::new(),
        })
    }

    pub fn tests(&self) -> &[Test] {
        self.tests.as_deref().unwrap_or_default()
    }

    /// Shares the workers out among this many submissions: a set of checkers for each that is
    /// judged at a time.
    pub fn workers(&self, submissions: usize) -> Vec<Vec<Checker>> {
        let side_by_side = self.context.jobs.min(submissions).max(1);
        vec![vec![self.jury.checker.clone(); self.context.jobs / side_by_side]; side_by_side]
    }

    /// It changes with the tests, the checker, the isolation and hardcase itself.
    pub fn key(&self) -> Result<Key> {
        let toolchain = self.context.toolchain;
        let hash = |data: &Data| {
            data.read(&toolchain.cache)
                .map(|bytes| Key::of_bytes(&bytes))
        };
        let compute = || {
            let tests = self
                .tests
                .as_ref()
                .map_err(|message| Error::Judge(message.clone()))?;
            let of_test = |test: &Test| {
                Ok(Key::of(&(
                    &test.name,
                    &test.flags.checker,
                    test.flags.scale,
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
        let limits = self
            .context
            .problem
            .limits
            .for_language(&source.language.id);
        // Messages hold the file's name.
        Ok(Key::of(&(
            self.key()?,
            self.context.toolchain.key_of(source)?,
            source.path.file_name(),
            limits,
        )))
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
            || judgement
                .failures()
                .any(|test| test.ruling.verdict == Verdict::Je);
        if !is_jury_fault {
            // A result that cannot be stored is still a result.
            let _ = self.key_for(source).and_then(|key| {
                self.context
                    .toolchain
                    .cache
                    .put_value("results", key, &judgement)
            });
        }
        judgement
    }

    pub fn judge_and_remember(
        &self,
        source: &Source,
        checkers: &mut [Checker],
    ) -> Result<Judgement> {
        Ok(self.remember(source, self.judge(source, checkers, &|| {})?))
    }

    /// Judges one source, running as many tests at a time as there are `checkers`.
    pub fn judge(
        &self,
        source: &Source,
        checkers: &mut [Checker],
        step: &(dyn Fn() + Sync),
    ) -> Result<Judgement> {
        let Context {
            problem, toolchain, ..
        } = self.context;
        let mut judgement = Judgement {
            submission: files::spelt(&source.path),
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
        let tests = self
            .tests
            .as_ref()
            .map_err(|message| Error::Judge(message.clone()))?;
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
        let mut lanes: Vec<_> = checkers
            .iter_mut()
            .take(tests.len())
            .map(|checker| (solution.clone(), checker))
            .collect();
        let skip_policy = SkipPolicy::new(self.scoring.as_ref(), self.all_tests, tests.len());
        let run = |(solution, checker): &mut (Solution, &mut Checker), (place, test)| {
            skip_policy
                .is_wanted(place)
                .then(|| run_test(&self.context.toolchain.cache, solution, checker, test))
                .transpose()
        };
        let (window, mut tally) = (64 * lanes.len(), Tally::new(&skip_policy, &source.bytes));
        let ran = parallel::in_order(
            &mut lanes,
            window,
            tests.iter().enumerate(),
            run,
            |result| {
                step();
                Ok(tally.add(result))
            },
        );
        tally.conclude(ran.is_ok(), judgement);
        ran
    }
}
