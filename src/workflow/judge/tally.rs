//! Adding up one submission's results, in test order, to a verdict and a score.

use super::{Judgement, TestResult};
use crate::common::verdict::Verdict;
use crate::problem::scoring::{self, Group};
use crate::workflow::evidence;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// How many failures of one submission keep their evidence.
const MAX_EVIDENCE: usize = 5;

/// Which tests still matter. With points at stake a failure does not end the judging, but tests
/// that can no longer score are passed over. It learns of failures in test order, so workers that
/// ask early only run a test in vain.
pub struct SkipPolicy<'a> {
    scoring: Option<&'a Group<usize>>,
    all_tests: bool,
    has_failed: AtomicBool,
    lost: Vec<AtomicBool>,
}

impl<'a> SkipPolicy<'a> {
    pub fn new(scoring: Option<&'a Group<usize>>, all_tests: bool, tests: usize) -> SkipPolicy<'a> {
        SkipPolicy {
            scoring,
            all_tests,
            has_failed: false.into(),
            lost: (0..tests).map(|_| false.into()).collect(),
        }
    }

    pub fn is_wanted(&self, place: usize) -> bool {
        self.all_tests || self.matters(place)
    }

    /// Whether this test could change the verdict or the score.
    fn matters(&self, place: usize) -> bool {
        let is_lost = |other: usize| self.lost[other].load(Relaxed);
        !self.has_failed.load(Relaxed)
            || self
                .scoring
                .is_some_and(|groups| groups.still_counts(place, &is_lost))
    }
}

pub struct Tally<'a> {
    skip_policy: &'a SkipPolicy<'a>,
    source: &'a [u8],
    /// `None` for a test that was passed over.
    results: Vec<Option<TestResult>>,
    failures: usize,
    /// The test that gives the verdict.
    deciding: Option<usize>,
    /// Whether the jury failed on a test that matters, which must not cost the contestant points.
    has_jury_fault: bool,
}

impl<'a> Tally<'a> {
    pub fn new(skip_policy: &'a SkipPolicy<'a>, source: &'a [u8]) -> Tally<'a> {
        Tally {
            skip_policy,
            source,
            results: Vec::new(),
            failures: 0,
            deciding: None,
            has_jury_fault: false,
        }
    }

    /// Takes the next test's result, and says whether to go on.
    pub fn add(&mut self, mut result: Option<TestResult>) -> ControlFlow<()> {
        let (skip_policy, place) = (self.skip_policy, self.results.len());
        result.take_if(|_| !skip_policy.is_wanted(place));
        if let Some(result) = &mut result {
            skip_policy
                .scoring
                .inspect(|groups| groups.review(place, &mut result.ruling));
            if !result.ruling.is_accepted() {
                self.add_failure(place, result);
            }
        }
        self.results.push(result);
        let is_decided =
            self.has_jury_fault || (self.failures > 0 && skip_policy.scoring.is_none());
        if is_decided && !skip_policy.all_tests {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn add_failure(&mut self, place: usize, result: &mut TestResult) {
        let is_jury_fault = result.ruling.verdict == Verdict::Je;
        let spoils = is_jury_fault && !self.has_jury_fault && self.skip_policy.matters(place);
        if spoils || self.deciding.is_none() {
            self.deciding = Some(place);
        }
        self.has_jury_fault |= spoils;
        self.failures += 1;
        self.skip_policy.has_failed.store(true, Relaxed);
        self.skip_policy.lost[place].store(scoring::is_lost(&result.ruling), Relaxed);
        result
            .evidence
            .take_if(|_| self.failures > MAX_EVIDENCE && !spoils);
        if self.failures == 1
            && !is_jury_fault
            && let Some(hint) = evidence::leftover_file(self.source)
        {
            result.ruling.message = format!("{}\nhint: {hint}", result.ruling.message);
        }
    }

    /// There is a score only if the judging `has_finished`.
    pub fn conclude(mut self, has_finished: bool, judgement: &mut Judgement) {
        let ruling_of = |place: usize| {
            self.results
                .get(place)?
                .as_ref()
                .map(|test| (test.name.as_str(), &test.ruling))
        };
        let scoring = self
            .skip_policy
            .scoring
            .filter(|_| has_finished && !self.has_jury_fault);
        judgement.score = scoring.map(|groups| groups.score(&ruling_of));
        if let Some((_, ruling)) = self.deciding.and_then(ruling_of) {
            judgement.ruling = ruling.clone();
        }
        if let Some(deciding) = self.deciding.filter(|_| !self.skip_policy.all_tests) {
            self.results.truncate(deciding + 1);
        }
        judgement.tests = self.results.into_iter().flatten().collect();
    }
}
