//! What `stress` asks of each input: does the solution fail on it?

use super::explaining::{self, Passes};
use super::failure::{Failure, Recurrence};
use super::plan::Plan;
use super::remarks::Topic;
use super::same_verdict::SameVerdict;
use super::screen::Screen;
use super::tester::{Cost, Report, Start, Tested, Tester};
use super::{recurrence, reference_timeout};
use crate::common::data::Data;
use crate::common::error::{CatchFault, JuryFault, Result};
use crate::common::verdict::Verdict;
use crate::context::Context;
use crate::engine::{Candidate, Examiner, Oracle, Origin, Provenance, Reducer, Trial, supply};
use crate::jury::Validator;
use crate::suite::stored_cases::StoredCase;
use std::path::Path;
use std::time::Instant;

#[derive(Clone)]
pub struct StressOracle<'a> {
    pub context: Context<'a>,
    pub plan: &'a Plan,
    pub tester: Tester,
    pub stored_tests: &'a [StoredCase],
    pub screen: Screen<'a>,
    pub manner: Manner,
    /// The testers of the other manners.
    pub others: [Option<Tester>; 3],
    /// Where the inputs are guessed, the wider specs.
    pub wider: Vec<Validator>,
    pub passes: Passes,
    /// Whether the failure that is being examined has not been run again yet.
    pub owes_retries: bool,
}

/// How the inputs of the present strategy are judged.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// The jury was written for these inputs. Only it has no tester among the others.
    Own = 3,
    /// A jury that fails on one is a finding, and the reference is not waited for.
    Foreign = 0,
    /// The same, but another build of the solution is run first.
    Sanitized = 1,
    Traced = 2,
}

impl StressOracle<'_> {
    /// Has the tester use the stored answer, if the candidate is a stored test.
    fn turn_to(&mut self, candidate: &Candidate) -> Result<()> {
        self.tester.stored = None;
        if matches!(candidate.provenance, Provenance::Listed) {
            for test in self.stored_tests {
                if test.case.input.equals(candidate.input())? {
                    self.tester.stored = Some(test.clone());
                    break;
                }
            }
        }
        Ok(())
    }

    fn test(&mut self, input: &Data) -> Result<Tested> {
        if matches!(self.manner, Manner::Sanitized | Manner::Traced)
            && let Some(other) = &mut self.others[self.manner as usize]
        {
            let Tested {
                case,
                report,
                failure,
            } = other.test(input, Start::Fast)?;
            let report = Report {
                cost: Cost::default(),
                ..report
            };
            let Some(failure) = failure else {
                return Ok(Tested {
                    case,
                    report,
                    failure: None,
                });
            };
            let real = self.usual_tester().test(input, Start::Fast)?;
            if real.failure.is_none() && self.manner == Manner::Sanitized {
                self.remark_on_sanitized(input, &failure, real.report.was_checked)?;
            }
            return Ok(real);
        }
        self.usual_tester().test(input, Start::Fast)
    }

    fn usual_tester(&mut self) -> &mut Tester {
        let is_foreign = self.manner != Manner::Own && self.tester.stored.is_none();
        self.others[Manner::Foreign as usize]
            .as_mut()
            .filter(|_| is_foreign)
            .unwrap_or(&mut self.tester)
    }

    fn remark_on_sanitized(
        &mut self,
        input: &Data,
        failure: &Failure,
        is_right: bool,
    ) -> Result<()> {
        let what = match failure.ruling.verdict {
            Verdict::Re if !failure.ruling.message.starts_with("stack-overflow") => {
                &failure.ruling.message
            }
            Verdict::Wa => "the output is another, as when a variable is read before it is set",
            _ => return Ok(()),
        };
        if self.screen.is_sound_on(&mut self.tester, input, failure)? {
            let output = if is_right {
                "the output is right here"
            } else {
                "it does not crash here"
            };
            self.tester.remarks.add(
                Topic::Sanitizer,
                format!("{output}, but may be wrong on a judge. With sanitizers: {what}"),
                input,
            );
        }
        Ok(())
    }

    /// Whether a failure needs the right solutions' word. A crash on the jury's own input does not.
    fn is_in_doubt(&self, failure: &Failure) -> bool {
        let is_vouched_for = self.tester.stored.is_some() || self.plan.replays();
        !is_vouched_for
            && (self.plan.is_guessed
                || self.manner != Manner::Own
                || failure.rejected_output.is_some())
    }

    /// A guessed input that upsets a right solution is likely illegal, and is left out. On any
    /// other, an answer that the right solutions do not agree on is no answer.
    fn screened(&mut self, input: &Data, mut tested: Tested) -> Result<Option<Tested>> {
        let is_guessed =
            self.plan.is_guessed && self.tester.stored.is_none() && !self.plan.replays();
        if let Some(failure) = tested.failure.as_ref().filter(|it| self.is_in_doubt(it))
            && !self.screen.trusts(&mut self.tester, input, failure)?
        {
            if is_guessed {
                return Ok(None);
            }
            (tested.failure, tested.report.was_checked) = (None, false);
        }
        Ok(Some(tested))
    }

    /// The jury may have changed since an earlier run, and is not to blame for what it cannot do
    /// with an input from there, or with one that is guessed. On a foreign input that is a finding.
    fn unless_excused<T>(&self, candidate: &Candidate, result: Result<T>) -> Result<Option<T>> {
        let is_listed = matches!(candidate.provenance, Provenance::Listed);
        let is_foreign = self.manner != Manner::Own;
        let is_doubtful = self.plan.is_guessed || is_foreign || (is_listed && !self.plan.replays());
        match result.catch_fault()? {
            Ok(value) => return Ok(Some(value)),
            Err(fault) if !is_doubtful || self.tester.stored.is_some() => return Err(fault.into()),
            Err(JuryFault(cause)) if is_foreign && !self.plan.is_guessed => self
                .tester
                .remarks
                .add(Topic::Jury, cause, candidate.input()),
            Err(_) => {}
        }
        Ok(None)
    }

    /// A guessed input is shrunk within the narrowest spec that has it.
    fn narrow_to(&mut self, input: &Data) -> Result<()> {
        for wider in &mut self.wider {
            if self.tester.validator.accepts(input, &self.tester.flags)? {
                break;
            }
            self.tester.validator = wider.clone();
        }
        Ok(())
    }
}

impl Oracle for StressOracle<'_> {
    type Report = Report;
    type Failure = Failure;

    fn objection(&mut self, input: &Data) -> Result<Option<String>> {
        self.tester.validator.objection(input, &self.tester.flags)
    }

    fn judge(&mut self, candidate: &Candidate) -> Result<Option<Trial<Report, Failure>>> {
        self.turn_to(candidate)?;
        if let Some(StoredCase { name, case, .. }) = &self.tester.stored
            && !self.plan.replays()
            && !self.tester.validator.accepts(&case.input, &case.flags)?
        {
            self.context.progress.note(&format!(
                "the validator rejects the test {name}, so it is not run"
            ));
            return Ok(None);
        }
        let tested = self.test(candidate.input());
        let tested = self.unless_excused(candidate, tested)?;
        let tested = tested.map_or(Ok(None), |tested| self.screened(candidate.input(), tested))?;
        Ok(tested.map(|tested| Trial {
            report: tested.report,
            cost: tested.report.cost.cpu,
            failure: tested.failure,
        }))
    }

    fn confirm(&mut self, candidate: &Candidate, failure: &mut Failure) -> Result<bool> {
        self.turn_to(candidate)?;
        let stands = recurrence::confirm(self.usual_tester(), candidate.input(), failure);
        let stands = self.unless_excused(candidate, stands)?.unwrap_or(false);
        if stands && failure.rejected_output.is_some() {
            self.tester
                .try_jury(self.context.problem, self.stored_tests)?;
        }
        Ok(stands)
    }

    /// A source is not to blame for what it does when it is steered, or is a guess.
    fn excuse(&mut self, provenance: Provenance, fault: JuryFault) -> Result<()> {
        let is_stored = matches!(provenance, Provenance::Listed) && self.tester.stored.is_some();
        let is_excused = self.manner != Manner::Own && !is_stored;
        if is_excused {
            Ok(())
        } else {
            Err(fault.into())
        }
    }
}

impl<'a> Examiner for StressOracle<'a> {
    type Reproducer = SameVerdict<'a>;

    fn reproducer(
        &mut self,
        first: &Candidate,
        path: Option<&Path>,
        failure: &mut Failure,
    ) -> Result<Option<SameVerdict<'a>>> {
        self.turn_to(first)?;
        self.narrow_to(first.input())?;
        if self.manner != Manner::Own && !self.tester.has_reference_timeout() {
            self.tester = self
                .tester
                .with_reference_timeout(reference_timeout::usual_time(self.context));
        }
        let verdict = failure.ruling.verdict;
        // A sample is surely legal, and what is shrunk from it is not.
        let is_certain = self.plan.is_guessed && self.tester.stored.is_some();
        let is_checkable = failure.rejected_output.is_none() || self.tester.checks_output();
        let shrinks = self.plan.shrinks(verdict) && is_checkable && !is_certain;
        let progress = self.context.progress;
        if let Some(path) = path.filter(|_| first.provenance.source().is_some()) {
            let next = if shrinks {
                "shrinking it"
            } else {
                "running it again"
            };
            progress.inform(&format!(
                "{verdict} on the input in {}; {next}",
                path.display()
            ));
        }
        progress.stage("running it again", None);
        let started = Instant::now();
        // Each retry of a TLE takes long, so they wait for the input that is shown in the end.
        self.owes_retries =
            shrinks && recurrence::stays_slow(&self.tester, first.input(), failure)?;
        let runs_to_return = match self.owes_retries {
            true => 1,
            false => recurrence::settle(&mut self.tester, first.input(), failure)?,
        };
        if !shrinks || failure.recurrence == Recurrence::Unconfirmed {
            return Ok(None);
        }
        let mut quick = match verdict {
            Verdict::Tle | Verdict::Mle
                if !self.plan.is_guessed || self.screen.has_slow_reference() =>
            {
                self.tester.without_checker()
            }
            _ => {
                let time = reference_timeout::usual_time(self.context).max(2 * started.elapsed());
                self.tester.with_reference_timeout(time)
            }
        };
        let exact = quick.all_cold();
        let is_flaky = failure.recurrence == Recurrence::Flaky;
        if verdict == Verdict::Tle && !is_flaky {
            quick.cut_time_limit();
        }
        Ok(Some(SameVerdict {
            quick,
            exact,
            screen: (self.plan.is_guessed
                || self.manner != Manner::Own
                || failure.rejected_output.is_some())
            .then(|| self.screen.clone()),
            passes: self.passes.clone(),
            blames_jury: !self.plan.is_guessed && self.manner == Manner::Own,
            verdict,
            flaky_tries: is_flaky.then_some((3 * runs_to_return).max(8)),
        }))
    }

    fn reducer(&mut self, origin: Option<Origin>) -> Result<Reducer> {
        self.context.progress.stage("preparing to shrink", None);
        supply::reducer(self.context, &self.tester.validator, origin)
    }

    fn explain(&mut self, input: &Data, failure: &mut Failure, was_shrunk: bool) -> Result<()> {
        if std::mem::take(&mut self.owes_retries) || was_shrunk {
            recurrence::settle(&mut self.tester, input, failure)?;
        }
        self.tester.add_answer(input, failure);
        if failure.ruling.verdict != Verdict::Tle
            && failure.recurrence == Recurrence::Steady
            && self.plan.shrinks(failure.ruling.verdict)
        {
            let mut tester = self
                .tester
                .with_reference_timeout(reference_timeout::usual_time(self.context));
            failure.nearest_pass = self.passes.nearest(&mut tester, input)?;
        }
        explaining::add_cause(
            &self.screen.sanitized,
            self.context.progress,
            &self.tester,
            input,
            failure,
        )
    }
}
