//! Deciding whether an output is right.

use super::interactor::Interactor;
use super::program::JuryProgram;
use super::reply::{Convention, FEEDBACK};
use super::resident::{Outcome, Resident};
use super::runner::Session;
use crate::common::error::{Blame, Result, judge_error, usage};
use crate::common::key::Key;
use crate::common::units::MIB;
use crate::common::verdict::{Ruling, Verdict};
use crate::problem::{Builtin, Flags, Protocol, Scale};
use crate::sandbox::{Role, Sandbox, input_file, memory_file};
use crate::toolchain::Kit;
use hardcase_checkers::internal::Blame as Whose;
use std::io::{self, Read, Seek};

const CHUNK: u64 = 1 << 16;

#[derive(Clone)]
pub enum Checker {
    Builtin(Builtin),
    Program(Box<CheckerProgram>),
    Interactive(Box<Interactor>),
}

#[derive(Clone)]
pub struct CheckerProgram {
    member: JuryProgram,
    protocol: Option<Protocol>,
    args: Vec<String>,
    /// The present test's further arguments.
    flags: Vec<String>,
    scale: Scale,
    needs_answer: bool,
    resident: Session<Resident>,
    sandbox: Session<Sandbox>,
}

impl Checker {
    pub fn program(
        member: JuryProgram,
        protocol: Option<Protocol>,
        args: Vec<String>,
        needs_answer: bool,
        scale: Scale,
    ) -> Checker {
        let (resident, sandbox) = Default::default();
        Checker::Program(Box::new(CheckerProgram {
            member,
            protocol,
            args,
            flags: Vec::new(),
            scale,
            needs_answer,
            resident,
            sandbox,
        }))
    }

    pub fn member(&self) -> Option<&JuryProgram> {
        match self {
            Checker::Builtin(_) => None,
            Checker::Program(program) => Some(&program.member),
            Checker::Interactive(interactor) => Some(&interactor.member),
        }
    }

    pub fn use_flags(&mut self, flags: &Flags) {
        match self {
            Checker::Builtin(builtin) => *builtin = flags.comparison.unwrap_or(*builtin),
            Checker::Program(program) => {
                program.flags.clone_from(&flags.checker);
                program.scale = flags.scale.unwrap_or(program.scale);
            }
            Checker::Interactive(interactor) => interactor.use_flags(flags),
        }
    }

    /// It changes whenever a ruling could.
    pub fn key(&self) -> Result<Key> {
        Ok(match self {
            Checker::Interactive(interactor) => {
                let then = interactor.then.as_ref().map(Checker::key).transpose()?;
                Key::of(&(
                    interactor.member.program()?.key,
                    interactor.protocol,
                    interactor.scale,
                    then,
                ))
            }
            Checker::Builtin(builtin) => Key::of(&format!("{builtin:?}")),
            Checker::Program(checker) => Key::of(&(
                checker.member.program()?.key,
                checker.protocol,
                &checker.args,
                checker.needs_answer,
                checker.scale,
            )),
        })
    }

    pub fn needs_answer(&self) -> Result<bool> {
        let Checker::Program(program) = self else {
            return Ok(matches!(self, Checker::Builtin(_)));
        };
        Ok(program
            .kit()?
            .map_or(program.needs_answer, |kit| kit == Kit::ComparingChecker))
    }

    /// Gives AC or WA. A kit checker that finds the input invalid gives a usage error, and any
    /// other failure is JE.
    pub fn check(
        &mut self,
        input: &[u8],
        output: &mut dyn Read,
        answer: Option<&[u8]>,
    ) -> Result<Ruling> {
        match self {
            Checker::Builtin(Builtin(comparison)) => {
                match comparison.compare(output, answer.unwrap_or_default()) {
                    Ok(()) => Ok(Ruling::ACCEPTED),
                    Err(fault) if fault.blame() == Whose::Output => {
                        Ok(Ruling::new(Verdict::Wa, fault.to_string()))
                    }
                    Err(fault) => Err(judge_error!("cannot read the output: {fault}")),
                }
            }
            Checker::Interactive(_) => Err(usage!(
                "the problem is interactive, so there is no output to check; use judge"
            )),
            Checker::Program(program) => match program.kit()? {
                Some(kit) => program.ask(kit, input, output, answer),
                None => program.run(input, output, answer.unwrap_or_default()),
            },
        }
    }
}

impl CheckerProgram {
    fn kit(&self) -> Result<Option<Kit>> {
        self.member.kit(&[Kit::Checker, Kit::ComparingChecker])
    }

    fn ask(
        &mut self,
        kit: Kit,
        input: &[u8],
        output: &mut dyn Read,
        answer: Option<&[u8]>,
    ) -> Result<Ruling> {
        let member = &self.member;
        let outcome = self.resident.with(
            || Resident::start(member, kit, &self.args),
            |checker| {
                checker
                    .begin()
                    .put_blob(input)
                    .put_numbers(&[u64::from(answer.is_some())]);
                answer.map(|answer| checker.put_blob(answer));
                let mut chunk = Vec::with_capacity(CHUNK as usize);
                while output
                    .take(CHUNK)
                    .read_to_end(&mut chunk)
                    .or_judge(|| "cannot read the output")?
                    > 0
                {
                    checker.put_blob(&chunk);
                    // A reply before the end is a rejection, which makes the rest needless.
                    if chunk.len() < CHUNK as usize || checker.send()? {
                        break;
                    }
                    chunk.clear();
                }
                checker.put_blob(b"").send()?;
                checker.outcome()
            },
        )?;
        match outcome {
            Outcome::Fine => Ok(Ruling::ACCEPTED),
            Outcome::WrongOutput(message) => Ok(Ruling::new(Verdict::Wa, message)),
            Outcome::JuryFault(message) => Err(judge_error!("{member}: {message}")),
            Outcome::InvalidInput(message, _) => {
                Err(usage!("{member} finds the input invalid: {message}"))
            }
        }
    }

    fn run(&mut self, input: &[u8], output: &mut dyn Read, answer: &[u8]) -> Result<Ruling> {
        let (member, program) = (&self.member, self.member.program()?);
        let protocol = self.protocol.unwrap_or(Protocol::Testlib);
        self.sandbox.with(
            || program.sandbox(Role::Helper),
            |sandbox| {
                sandbox.empty_scratch()?;
                let (input, answer) =
                    (sandbox.put("input", input)?, sandbox.put("answer", answer)?);
                let (files, stdin) = match protocol {
                    Protocol::Testlib => (
                        [input, sandbox.put("output", output)?, answer],
                        input_file(b"")?,
                    ),
                    Protocol::Icpc => {
                        let mut stdin = memory_file()?;
                        io::copy(output, &mut stdin)
                            .and_then(|_| stdin.rewind())
                            .or_judge(|| "cannot read the output")?;
                        ([input, answer, sandbox.make_folder(FEEDBACK)? + "/"], stdin)
                    }
                };
                let command = program.command(
                    sandbox,
                    &[&files[..], &self.args, &self.flags].concat(),
                    member.limits,
                );
                let mut printed = Vec::new();
                let finished = sandbox.run(&command, &stdin, &mut printed, 64 * MIB)?;
                Convention {
                    member,
                    protocol,
                    scale: self.scale,
                }
                .ruling(&finished, sandbox, &printed)
            },
        )
    }
}
