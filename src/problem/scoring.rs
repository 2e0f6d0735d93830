//! Groups of tests with points, and the score that a submission's results add up to.

use super::Scale;
use crate::common::error::{Blame, Result, usage};
use crate::common::verdict::{Points, Ruling, Verdict};
use globset::Glob;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};

/// A group of tests or of further groups. `T` names tests: by [`TestSelector`] in a problem, and by
/// index in its suite.
#[derive(Clone, Debug, Serialize)]
pub struct Group<T = TestSelector> {
    pub name: String,
    pub parts: Vec<Part<T>>,
    pub fold: Fold,
    /// The groups, all of whose tests must be accepted for this one to score.
    pub requires: Vec<String>,
    /// Whether the parts after the first that fails are left out.
    pub stops_at_failure: bool,
    /// What a rejected test scores.
    pub rejected: f64,
    /// The most that it can score, where its parts do not say.
    pub maximum: Option<f64>,
    /// Whether a checker's score must lie within the test's worth, here and in the groups inside.
    pub is_bounded: bool,
}

#[derive(Clone, Debug, Serialize)]
pub enum Part<T = TestSelector> {
    /// With what an accepted test scores.
    Tests(T, f64),
    Group(Group<T>),
}

#[derive(Clone, Debug, Serialize)]
pub enum TestSelector {
    Named(String),
    /// All that match one of these patterns.
    Matching(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Fold {
    Sum,
    /// The sum if every part is accepted, and else nothing.
    Whole,
    Mean,
    Min,
    Max,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Score {
    pub points: f64,
    /// `None` where there is no bound.
    pub maximum: Option<f64>,
    pub groups: Vec<GroupScore>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    pub points: f64,
    pub maximum: Option<f64>,
    /// That of its first failing test, or of a group that it requires.
    pub verdict: Verdict,
    /// Why it failed.
    pub message: String,
}

impl<T> Group<T> {
    pub fn new(name: impl Into<String>, fold: Fold, parts: Vec<Part<T>>) -> Group<T> {
        Group {
            name: name.into(),
            parts,
            fold,
            requires: Vec::new(),
            stops_at_failure: false,
            rejected: 0.0,
            maximum: None,
            is_bounded: false,
        }
    }
}

impl Group {
    /// The same groups over the indices of these tests.
    pub fn resolve(&self, tests: &[&str]) -> Result<Group<usize>> {
        self.resolve_with(tests, &tests.iter().copied().zip(0..).collect())
    }

    fn resolve_with(&self, tests: &[&str], places: &HashMap<&str, usize>) -> Result<Group<usize>> {
        let mut parts = Vec::new();
        for part in &self.parts {
            match part {
                Part::Group(group) => parts.push(Part::Group(group.resolve_with(tests, places)?)),
                Part::Tests(TestSelector::Named(name), worth) => {
                    parts.extend(places.get(&**name).map(|&place| Part::Tests(place, *worth)))
                }
                Part::Tests(TestSelector::Matching(patterns), worth) => {
                    let mut matching = BTreeSet::new();
                    for pattern in patterns {
                        let glob = Glob::new(pattern)
                            .or_usage(|| format!("the group `{}`", self.name))?
                            .compile_matcher();
                        let own: Vec<usize> = (0..tests.len())
                            .filter(|&place| glob.is_match(tests[place]))
                            .collect();
                        if own.is_empty() {
                            return Err(usage!(
                                "the group `{}` lacks tests: no name matches `{pattern}`",
                                self.name
                            ));
                        }
                        matching.extend(own);
                    }
                    parts.extend(matching.into_iter().map(|place| Part::Tests(place, *worth)));
                }
            }
        }
        let Group {
            fold,
            stops_at_failure,
            rejected,
            maximum,
            is_bounded,
            ..
        } = *self;
        Ok(Group {
            name: self.name.clone(),
            parts,
            fold,
            requires: self.requires.clone(),
            stops_at_failure,
            rejected,
            maximum,
            is_bounded,
        })
    }
}

/// A test's name and ruling, or `None` if it was not run.
pub type Results<'a> = &'a dyn Fn(usize) -> Option<(&'a str, &'a Ruling)>;

impl Group<usize> {
    pub fn score(&self, results: Results) -> Score {
        // A group may require a later one, so failures are passed along until no more groups fail.
        let mut failed = Vec::new();
        loop {
            let mut groups = Vec::new();
            let whole = self.evaluate(results, &failed, &mut groups);
            let failing: Vec<_> = groups
                .iter()
                .filter(|group| group.verdict != Verdict::Ac)
                .cloned()
                .collect();
            if failing.len() == failed.len() {
                return Score {
                    points: whole.points,
                    maximum: whole.maximum,
                    groups,
                };
            }
            failed = failing;
        }
    }

    /// `done` gains this group's own groups, at any depth.
    fn evaluate(
        &self,
        results: Results,
        failed: &[GroupScore],
        done: &mut Vec<GroupScore>,
    ) -> GroupScore {
        let (mut earned, mut maxima, mut failure, mut is_decided) =
            (Vec::new(), Vec::new(), None, false);
        for part in &self.parts {
            let score = match part {
                Part::Tests(place, worth) => {
                    // A test that need not be run has no say when it is.
                    let result = results(*place).filter(|_| !is_decided);
                    is_decided |= self.ends_at_first_loss()
                        && result.is_some_and(|(_, ruling)| is_lost(ruling));
                    self.of_test(result, *worth)
                }
                Part::Group(group) => {
                    let score = group.evaluate(results, failed, done);
                    done.push(score.clone());
                    score
                }
            };
            maxima.push(score.maximum.unwrap_or(f64::INFINITY));
            if failure.is_none() || !self.stops_at_failure {
                earned.push(score.points);
            }
            failure = failure
                .or((score.verdict != Verdict::Ac).then_some((score.verdict, score.message)));
        }
        let unmet = failed
            .iter()
            .find(|other| self.requires.contains(&other.name));
        // Samples earn nothing, whatever a checker awards.
        let is_forfeit = unmet.is_some()
            || (self.fold == Fold::Whole && failure.is_some())
            || self.maximum == Some(0.0);
        let unmet = unmet.map(|other| (other.verdict, format!("it requires {}", other.name)));
        let (verdict, message) = unmet.or(failure).unwrap_or((Verdict::Ac, String::new()));
        let maximum = self
            .maximum
            .or(Some(self.fold.apply(&maxima)))
            .filter(|maximum| maximum.is_finite());
        GroupScore {
            name: self.name.clone(),
            points: if is_forfeit {
                0.0
            } else {
                self.fold.apply(&earned)
            },
            maximum,
            verdict,
            message,
        }
    }

    fn of_test(&self, result: Option<(&str, &Ruling)>, worth: f64) -> GroupScore {
        let (name, verdict) =
            result.map_or(("", Verdict::Wa), |(name, ruling)| (name, ruling.verdict));
        let (points, maximum) = match result.and_then(|(_, ruling)| ruling.points) {
            Some(Points::Share(share)) => (share * worth, Some(worth)),
            Some(Points::Absolute(points)) => {
                (points, Some(worth).filter(|&worth| points <= worth))
            }
            None if verdict == Verdict::Ac && worth.is_finite() => (worth, Some(worth)),
            None => (self.rejected, Some(worth)),
        };
        GroupScore {
            name: String::new(),
            points,
            maximum,
            verdict,
            message: format!("test {name}"),
        }
    }

    /// Whether one lost test makes the group's later tests needless.
    fn ends_at_first_loss(&self) -> bool {
        self.stops_at_failure
            || self.fold == Fold::Whole
            || (self.fold == Fold::Min && self.rejected == 0.0)
    }

    /// Whether the result of test `place` could still change the score, given those that are known
    /// to be lost.
    pub fn still_counts(&self, place: usize, is_lost: &dyn Fn(usize) -> bool) -> bool {
        let mut is_decided = false;
        self.parts.iter().any(|part| match part {
            Part::Group(group) => group.still_counts(place, is_lost),
            Part::Tests(own, _) => {
                is_decided |= *own < place && self.ends_at_first_loss() && is_lost(*own);
                *own == place && !is_decided
            }
        })
    }

    /// Holds what a checker said of test `place` against what the test is worth.
    pub fn review(&self, place: usize, ruling: &mut Ruling) {
        let Some(worth) = self
            .worth_of(place)
            .filter(|_| self.is_bounded && ruling.is_accepted())
        else {
            return;
        };
        let what = match ruling.points {
            Some(Points::Absolute(points)) if !(0.0..=worth + Scale::SLACK).contains(&points) => {
                format!(
                    "the impossible score {}",
                    fraction(points, Some(worth).filter(|worth| worth.is_finite()))
                )
            }
            None | Some(Points::Share(_)) if worth.is_infinite() => {
                "no score.txt, which an unbounded score needs".to_owned()
            }
            _ => return,
        };
        *ruling = Ruling::new(Verdict::Je, format!("the output validator gave {what}"));
    }

    /// `None` for a test whose points count for nothing.
    fn worth_of(&self, place: usize) -> Option<f64> {
        self.parts
            .iter()
            .filter(|_| self.maximum != Some(0.0))
            .find_map(|part| match part {
                Part::Group(group) => group.worth_of(place),
                Part::Tests(own, worth) => (*own == place).then_some(*worth),
            })
    }
}

/// Whether a test failed with no points at all.
pub fn is_lost(ruling: &Ruling) -> bool {
    !ruling.is_accepted() && ruling.points.is_none()
}

impl Fold {
    /// Rounded, so that three thirds of 100 are 100.
    fn apply(self, values: &[f64]) -> f64 {
        let values = values.iter().copied();
        let folded = match self {
            Fold::Sum | Fold::Whole => values.fold(0.0, |sum, value| sum + value),
            Fold::Mean => {
                values.clone().fold(0.0, |sum, value| sum + value) / values.len().max(1) as f64
            }
            Fold::Min => values.reduce(f64::min).unwrap_or(0.0),
            Fold::Max => values.reduce(f64::max).unwrap_or(0.0),
        };
        (folded * 1e9).round() / 1e9
    }
}

/// `30/100`, or `30` with no bound.
pub fn fraction(points: f64, maximum: Option<f64>) -> String {
    let short = |value: f64| (value * 1e4).round() / 1e4;
    maximum.map_or_else(
        || short(points).to_string(),
        |maximum| format!("{}/{}", short(points), short(maximum)),
    )
}
