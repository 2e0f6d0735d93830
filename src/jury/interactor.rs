//! Judging a solution that talks with an interactor.

use super::checker::Checker;
use super::dialogue::{self, Dialogue, Rules};
use super::member::{LARGEST_TEXT, Member};
use super::reply::{Convention, FEEDBACK};
use super::runner::Session;
use super::solution::{Run, Solution};
use crate::common::error::{Error, Result};
use crate::common::verdict::{Ruling, Verdict};
use crate::problem::{Protocol, Scale};
use crate::sandbox::{Exit, Limits, Role, Sandbox, Status, Stop};

#[derive(Clone)]
pub struct Interactor {
    pub member: Member,
    pub protocol: Protocol,
    pub scale: Scale,
    pub args: Vec<String>,
    /// A testlib problem may have a checker too, which reads the interactor's log.
    pub then: Option<Checker>,
    pub sandboxes: Session<[Sandbox; 2]>,
}

impl Interactor {
    /// The first of these that holds gives the verdict: the interactor failed (JE); it rejected before the solution
    /// ended (WA); the solution broke a limit or crashed; the interactor's word.
    pub fn judge(&mut self, solution: &Solution, input: &[u8], answer: Option<&[u8]>) -> Result<(Run, Ruling)> {
        let (run, mut ruling) = Solution::settled(|| self.converse(solution, input, answer.unwrap_or_default()))?;
        if let Some(checker) = self.then.as_mut().filter(|_| ruling.is_accepted()) {
            ruling = checker.check(input, &mut &run.output[..], answer)?;
        }
        Ok((run, ruling))
    }

    fn converse(&mut self, solution: &Solution, input: &[u8], answer: &[u8]) -> Result<(Run, Ruling)> {
        let (member, protocol) = (&self.member, self.protocol);
        let (contestant, program) = (solution.program.plain()?, member.program()?);
        let start = || Ok([contestant.sandbox(Role::Solution)?, program.sandbox(Role::Helper)?]);
        self.sandboxes.with(start, |[theirs, ours]| {
            ours.empty_scratch()?;
            let (input, answer) = (ours.put("input", input)?, ours.put("answer", answer)?);
            let files = match protocol {
                Protocol::Testlib => [input, format!("{}/log", ours.scratch()), answer],
                Protocol::Icpc => [input, answer, ours.make_folder(FEEDBACK)? + "/"],
            };
            // The interactor waits for the solution, whose wall limit ends a deadlock.
            let limits = Limits { cpu: member.limits.cpu, ..member.limits.for_ever() };
            let commands = [
                contestant.command(theirs, &[], solution.run_limits()),
                program.command(ours, &[&files[..], &self.args].concat(), limits),
            ];
            let content: &[i32] = if protocol == Protocol::Icpc { &[42] } else { &[0, 7] };
            let is_content = |exit: &Exit| matches!(exit.status, Status::Code(code) if content.contains(&code));
            let is_clean = |exit: &Exit| {
                exit.succeeded() && exit.cpu <= solution.limits.time && exit.memory <= solution.limits.memory
            };
            let rules = Rules {
                is_clean: &is_clean,
                most_output: solution.limits.output,
                patience: member.limits.wall,
                is_content: &is_content,
            };
            let Dialogue { sides: [finished, mut jury], interactor_was_first, transcript } =
                dialogue::hold([theirs, ours], [&commands[0], &commands[1]], rules)?;

            jury.exit.stop = jury.exit.stop.map(|stop| if stop == Stop::Asked { Stop::Wall } else { stop });
            let word = match (Convention { member, protocol, scale: self.scale }).ruling(&jury, ours, b"") {
                Err(Error::Judge(message)) => Ruling::new(Verdict::Je, message),
                word => word?,
            };
            let stands = word.verdict == Verdict::Je || (interactor_was_first && !is_content(&jury.exit));
            let mut fault = solution.fault_of(&finished).filter(|_| !stands);
            if let Some(fault) = fault.as_mut().filter(|_| finished.exit.stop == Some(Stop::Wall)) {
                fault.message += "\nhint: both sides may be waiting to read; flush the output after each line";
            }
            let (ruling, output) = (fault.clone().unwrap_or(word), ours.take("log", LARGEST_TEXT).unwrap_or_default());
            Ok((Run { finished, output, fault, transcript: Some(transcript) }, ruling))
        })
    }
}
