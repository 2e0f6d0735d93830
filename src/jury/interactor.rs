//! Judging a solution that talks with an interactor.

use super::checker::Checker;
use super::interaction::{self, Interaction, Rules};
use super::program::{JuryProgram, MAX_TEXT_BYTES};
use super::reply::{Convention, FEEDBACK};
use super::runner::Session;
use super::solution::{Run, Solution};
use crate::common::error::{Error, Result};
use crate::common::verdict::{Ruling, Verdict};
use crate::problem::{Flags, Protocol, Scale};
use crate::sandbox::{Role, RunLimits, Sandbox, Stop};
use std::time::Duration;

/// What a testlib interactor writes for the checker.
const LOG: &str = "log";
const FLUSH_HINT: &str =
    "hint: both sides may be waiting to read; flush the output after each line";
const END_HINT: &str =
    "hint: the solution had failed before; an interactor must reject an input that ends early";

#[derive(Clone)]
pub struct Interactor {
    pub member: JuryProgram,
    pub protocol: Protocol,
    pub scale: Scale,
    pub args: Vec<String>,
    /// A testlib problem may have a checker too, which reads the interactor's log.
    pub then: Option<Checker>,
    pub sandbox: Session<Sandbox>,
}

impl Interactor {
    /// A testlib interactor takes no flags, so those go to the checker after it.
    pub fn use_flags(&mut self, flags: &Flags) {
        self.scale = flags.scale.unwrap_or(self.scale);
        if self.protocol == Protocol::Icpc {
            self.args.clone_from(&flags.checker);
        }
        self.then
            .iter_mut()
            .for_each(|checker| checker.use_flags(flags));
    }
    /// The first of these that holds gives the verdict: the interactor failed (JE); it rejected
    /// before the solution ended (WA); the solution broke a limit or crashed; the interactor's
    /// word.
    pub fn judge(
        &mut self,
        solution: &mut Solution,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<(Run, Ruling)> {
        let (run, mut ruling) =
            Solution::settled(|| self.converse(solution, input, answer.unwrap_or_default()))?;
        if let Some(checker) = self.then.as_mut().filter(|_| ruling.is_accepted()) {
            ruling = match checker.check(input, &mut &run.output[..], answer) {
                Err(Error::Judge(message) | Error::Usage(message)) => {
                    Ruling::new(Verdict::Je, message)
                }
                // The interactor's points stand if the checker only agrees.
                Ok(checked) if checked.is_accepted() && checked.points.is_none() => ruling,
                checked => checked?,
            };
        }
        Ok((run, ruling))
    }

    /// The interactor's work must not use up the solution's wall limit. Where it may have, they
    /// start again with more.
    fn converse(
        &mut self,
        solution: &mut Solution,
        input: &[u8],
        answer: &[u8],
    ) -> Result<(Run, Ruling)> {
        let mut grace = Duration::ZERO;
        loop {
            let (run, ruling, work) = self.converse_once(solution, input, answer, grace)?;
            let exit = &run.finished.exit;
            let was_waiting = exit.stop == Some(Stop::Wall) && exit.cpu <= solution.limits.time;
            if !was_waiting
                || ruling.verdict == Verdict::Je
                || work <= grace + solution.limits.wall() / 10
            {
                return Ok((run, ruling));
            }
            grace = 2 * work;
        }
    }

    /// `grace` is added to the solution's wall limit. The interactor's CPU time comes with the
    /// result.
    fn converse_once(
        &mut self,
        solution: &mut Solution,
        input: &[u8],
        answer: &[u8],
        grace: Duration,
    ) -> Result<(Run, Ruling, Duration)> {
        // A clone has the limits and not the sandbox, which is lent out below.
        let (solution, owner) = (solution.clone(), solution);
        let (member, protocol) = (&self.member, self.protocol);
        let convention = Convention {
            member,
            protocol,
            scale: self.scale,
        };
        let (contestant, program) = (solution.program.plain()?, member.program()?);
        let prepare = |[theirs, ours]: [&Sandbox; 2]| {
            ours.empty_scratch()?;
            let (input, answer) = (ours.put("input", input)?, ours.put("answer", answer)?);
            let files = match protocol {
                Protocol::Testlib => [input, format!("{}/{LOG}", ours.scratch()), answer],
                Protocol::Icpc => [input, answer, ours.make_folder(FEEDBACK)? + "/"],
            };
            // The interactor waits for the solution, whose wall limit ends a deadlock.
            let limits = RunLimits {
                cpu: member.limits.cpu,
                ..member.limits.for_ever()
            };
            Ok([
                contestant.command(
                    theirs,
                    &[],
                    RunLimits {
                        wall: solution.limits.wall() + grace,
                        ..solution.run_limits()
                    },
                ),
                program.command(ours, &[&files[..], &self.args].concat(), limits),
            ])
        };
        let rules = Rules {
            max_output: solution.limits.output,
            timeout: member.limits.wall,
            is_clean: &|finished| solution.fault_of(finished).is_none(),
            is_content: &|finished| convention.is_content(finished),
        };
        let talk = |theirs: &mut Sandbox, ours: &mut Sandbox| {
            let Interaction {
                solution: finished,
                interactor: mut jury,
                interactor_was_first,
                transcript,
            } = interaction::hold([theirs, ours], prepare, rules)?;
            jury.exit.stop = jury.exit.stop.map(|stop| {
                if stop == Stop::Asked {
                    Stop::Wall
                } else {
                    stop
                }
            });
            let word = match convention.ruling(&jury, ours, b"") {
                Err(Error::Judge(message))
                    if !interactor_was_first && !finished.exit.succeeded() =>
                {
                    Ruling::new(Verdict::Je, format!("{message}\n{END_HINT}"))
                }
                Err(Error::Judge(message)) => Ruling::new(Verdict::Je, message),
                word => word?,
            };
            let stands = word.verdict == Verdict::Je
                || (interactor_was_first && !convention.is_content(&jury));
            let mut fault = solution.fault_of(&finished).filter(|_| !stands);
            let is_deadlock = finished.exit.stop == Some(Stop::Wall) && !interactor_was_first;
            if let Some(fault) = fault
                .as_mut()
                .filter(|_| is_deadlock && finished.exit.cpu <= solution.limits.time)
            {
                fault.message = format!("{}\n{FLUSH_HINT}", fault.message);
            }
            let (ruling, output) = (
                fault.clone().unwrap_or(word),
                ours.take(LOG, MAX_TEXT_BYTES).unwrap_or_default(),
            );
            Ok((
                Run {
                    finished,
                    output,
                    fault,
                    transcript: Some(transcript),
                },
                ruling,
                jury.exit.cpu,
            ))
        };
        self.sandbox.with(
            || program.sandbox(Role::Helper),
            |ours| owner.in_sandbox(|theirs| talk(theirs, ours)),
        )
    }
}
