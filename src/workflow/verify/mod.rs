//! Answering "can I ship this problem?" with a list of named checks.
//!
//! A check that found no fault is remembered under a hash of all that it depends on. One that found
//! a fault is run again each time, so that a slow moment of the machine is not remembered.

mod data;
mod lock;
mod mutations;
mod probes;
mod solutions;
mod time_limit;

use super::Context;
use super::event::{Event, Sink};
use super::judge::Judge;
use super::suite::{self, Answers, Test};
use crate::common::error::{Error, Result};
use crate::common::key::Key;
use crate::jury::Jury;
use crate::toolchain::Toolchain;
use serde::{Deserialize, Serialize};
use std::time::Instant;

/// How many findings of one check are spelled out.
const MAX_FINDINGS: usize = 20;
const UNFINISHED: &str = "problem-loads";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Ok,
    /// For the author to look over. It may well be right.
    Note,
    Warning,
    /// The problem should not be shipped.
    Fault,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Finding {
    pub severity: Severity,
    pub message: String,
    /// What to do about it.
    pub advice: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    /// What was looked at.
    pub summary: String,
    pub findings: Vec<Finding>,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["ok", "note", "warning", "fault"][self as usize]
    }
}

impl Check {
    fn new(name: &str, summary: impl Into<String>) -> Check {
        Check {
            name: name.to_owned(),
            summary: summary.into(),
            findings: Vec::new(),
        }
    }

    /// What stands for the checks that an error kept from running.
    pub fn unfinished(problem: &std::path::Path, error: &Error) -> Check {
        let mut check = Check::new(UNFINISHED, problem.to_string_lossy());
        check.add(
            Severity::Fault,
            error.to_string(),
            "fix that, and verify again",
        );
        check
    }

    /// Its summary is then the problem's path.
    pub fn is_unfinished(&self) -> bool {
        self.name == UNFINISHED
    }

    fn add(&mut self, severity: Severity, message: impl Into<String>, advice: &str) {
        let message = match self
            .findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
        {
            ..MAX_FINDINGS => message.into(),
            MAX_FINDINGS => "there are more like these".to_owned(),
            _ => return,
        };
        self.findings.push(Finding {
            severity,
            message,
            advice: advice.to_owned(),
        });
    }

    pub fn severity(&self) -> Severity {
        self.findings
            .iter()
            .map(|finding| finding.severity)
            .max()
            .unwrap_or(Severity::Ok)
    }
}

/// What the checks share.
#[derive(Clone, Copy)]
struct Subject<'a> {
    context: Context<'a>,
    jury: &'a Jury,
    tests: &'a [Test],
    /// It changes with the tests, the jury's programs and hardcase itself.
    key: Key,
}

impl Subject<'_> {
    fn remembered(
        &self,
        name: &str,
        further: &impl Serialize,
        run: impl FnOnce(&mut Check) -> Result<()>,
    ) -> Result<Check> {
        let (cache, key) = (
            &self.context.toolchain.cache,
            Key::of(&(name, self.key, further)),
        );
        if let Some(check) = cache.get_value("checks", key) {
            return Ok(check);
        }
        self.context
            .progress
            .stage(&format!("checking {name}"), None);
        let mut check = Check::new(name, "");
        match run(&mut check) {
            Err(Error::Judge(message)) => check.add(Severity::Fault, message, "fix that program"),
            ran => ran?,
        }
        if check.severity() < Severity::Fault {
            cache.put_value("checks", key, &check)?;
        }
        Ok(check)
    }
}

/// With `update`, `tests.lock` is rewritten instead of compared.
pub fn verify(context: Context, update: bool, report: Sink) -> Result<()> {
    let jury = Jury::of(context.problem, context.toolchain);
    let mut builds = Check::new(
        "jury-runs",
        "the jury's programs build, and make the tests and their answers",
    );
    let inputs = suite::prepare(context, &jury, Answers::None);
    let generated_at = Instant::now();
    report(Event::problem(
        context.problem,
        inputs.as_deref().unwrap_or_default(),
    ))?;
    let prepared = inputs.and_then(|inputs| {
        let subject = Subject {
            context,
            jury: &jury,
            tests: &inputs,
            key: Key::of(&(
                jury.validator.key()?,
                context.problem.limits.jury_time,
                Toolchain::own_identity(),
            )),
        };
        let mut valid = data::validity(subject)?;
        let is_valid = valid.severity() < Severity::Fault;
        if !is_valid {
            valid.summary += "; the other checks wait until all are valid";
        }
        report(Event::Checked(valid))?;
        // Nothing that the other programs do with an invalid input means anything.
        is_valid
            .then(|| {
                suite::prepare(context, &jury, Answers::Both)
                    .and_then(|tests| Judge::of(context, jury.clone(), tests))
            })
            .transpose()
    });
    let court = match prepared {
        Ok(Some(court)) => court,
        Ok(None) => return Ok(()),
        Err(Error::Judge(message)) => {
            builds.add(
                Severity::Fault,
                message,
                "fix that program; the other checks need it",
            );
            return report(Event::Checked(builds));
        }
        Err(error) => return Err(error),
    };
    report(Event::Checked(builds))?;
    let subject = Subject {
        context,
        jury: &jury,
        tests: court.tests(),
        key: Key::of(&(court.key()?, jury.key()?, context.problem.limits.jury_time)),
    };
    // An interactive problem has no outputs.
    let of_outputs = [data::answers, probes::checker]
        .into_iter()
        .filter(|_| context.problem.interactor.is_none());
    for check in of_outputs.chain([data::duplicates, probes::validator]) {
        report(Event::Checked(check(subject)?))?;
    }
    let judged = solutions::judge_all(subject, &court, report)?;
    report(Event::Checked(solutions::verdicts(&judged)))?;
    report(Event::Checked(solutions::strength(subject, &judged)?))?;
    report(Event::Checked(time_limit::margins(subject, &judged)?))?;
    let steady = data::determinism(subject, generated_at)?;
    let is_steady = steady.severity() < Severity::Fault;
    report(Event::Checked(steady))?;
    if !is_steady {
        let mut lock = Check::new(
            "tests-locked",
            "tests.lock is neither compared nor rewritten",
        );
        lock.add(
            Severity::Note,
            "the tests differ from run to run",
            "see generators-deterministic",
        );
        return report(Event::Checked(lock));
    }
    report(Event::Checked(lock::compare(subject, update)?))
}
