//! Deciding whether an output is right.

use super::member::Member;
use super::resident::{Outcome, Resident};
use super::runner::Session;
use crate::common::error::{Blame, Result, judge_error, usage};
use crate::common::text;
use crate::common::units::MIB;
use crate::common::verdict::{Ruling, Verdict};
use crate::problem::{Builtin, Protocol};
use crate::sandbox::{Role, Sandbox, Status, input_file, memory_file};
use crate::toolchain::{Key, Kit};
use hardcase_checkers::internal::Blame as Whose;
use std::io::{self, Read, Seek};

const CHUNK: u64 = 1 << 16;
const MESSAGE_LINES: usize = 30;

#[derive(Clone)]
pub enum Checker {
    Builtin(Builtin),
    Program(Box<CheckerProgram>),
}

#[derive(Clone)]
pub struct CheckerProgram {
    member: Member,
    protocol: Option<Protocol>,
    args: Vec<String>,
    needs_answer: bool,
    resident: Session<Resident>,
    sandbox: Session<Sandbox>,
}

impl Checker {
    pub fn program(member: Member, protocol: Option<Protocol>, args: Vec<String>, needs_answer: bool) -> Checker {
        let (resident, sandbox) = Default::default();
        Checker::Program(Box::new(CheckerProgram { member, protocol, args, needs_answer, resident, sandbox }))
    }

    pub fn member(&self) -> Option<&Member> {
        match self {
            Checker::Builtin(_) => None,
            Checker::Program(program) => Some(&program.member),
        }
    }

    /// It changes whenever a ruling could.
    pub fn key(&self) -> Result<Key> {
        Ok(match self {
            Checker::Builtin(builtin) => Key::of(&format!("{builtin:?}")),
            Checker::Program(checker) => {
                Key::of(&(checker.member.program()?.key, checker.protocol, &checker.args, checker.needs_answer))
            }
        })
    }

    pub fn needs_answer(&self) -> Result<bool> {
        let Checker::Program(program) = self else { return Ok(true) };
        Ok(program.kit()?.map_or(program.needs_answer, |kit| kit == Kit::ComparingChecker))
    }

    /// Gives AC or WA. A kit checker that finds the input invalid gives a usage error, and any other failure is JE.
    pub fn check(&mut self, input: &[u8], output: &mut dyn Read, answer: Option<&[u8]>) -> Result<Ruling> {
        match self {
            Checker::Builtin(Builtin(comparison)) => match comparison.compare(output, answer.unwrap_or_default()) {
                Ok(()) => Ok(Ruling::ACCEPTED),
                Err(fault) if fault.blame() == Whose::Output => Ok(Ruling::new(Verdict::Wa, fault.to_string())),
                Err(fault) => Err(judge_error!("cannot read the output: {fault}")),
            },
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

    fn ask(&mut self, kit: Kit, input: &[u8], output: &mut dyn Read, answer: Option<&[u8]>) -> Result<Ruling> {
        let member = &self.member;
        let outcome = self.resident.with(
            || Resident::start(member, kit, &self.args),
            |checker| {
                checker.begin().put_blob(input).put_numbers(&[u64::from(answer.is_some())]);
                answer.map(|answer| checker.put_blob(answer));
                let mut chunk = Vec::with_capacity(CHUNK as usize);
                while output.take(CHUNK).read_to_end(&mut chunk).or_judge(|| "cannot read the output")? > 0 {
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
            Outcome::InvalidInput(message, _) => Err(usage!("{member} finds the input invalid: {message}")),
        }
    }

    fn run(&mut self, input: &[u8], output: &mut dyn Read, answer: &[u8]) -> Result<Ruling> {
        let (member, program) = (&self.member, self.member.program()?);
        let protocol = self.protocol.unwrap_or(Protocol::Testlib);
        let (finished, words) = self.sandbox.with(
            || program.sandbox(Role::Helper),
            |sandbox| {
                sandbox.empty_scratch()?;
                let (input, answer) = (sandbox.put("input", input)?, sandbox.put("answer", answer)?);
                let (files, stdin) = match protocol {
                    Protocol::Testlib => ([input, sandbox.put("output", output)?, answer], input_file(b"")?),
                    Protocol::Icpc => {
                        let mut stdin = memory_file()?;
                        io::copy(output, &mut stdin)
                            .and_then(|_| stdin.rewind())
                            .or_judge(|| "cannot read the output")?;
                        ([input, answer, sandbox.make_folder("feedback")? + "/"], stdin)
                    }
                };
                let command = program.command(sandbox, &[&files[..], &self.args].concat(), member.limits);
                let mut printed = Vec::new();
                let finished = sandbox.run(&command, &stdin, &mut printed, 64 * MIB)?;
                let feedback = ["judgemessage", "teammessage", "judgeerror"].map(|name| format!("feedback/{name}.txt"));
                let written = feedback.iter().filter_map(|name| sandbox.take(name, MIB).ok());
                let mut said = written
                    .map(|bytes| text::head(&bytes, MESSAGE_LINES, 0))
                    .chain([finished.stderr.head(MESSAGE_LINES), text::head(&printed, MESSAGE_LINES, 0)]);
                let words = said.find(|words| !words.trim().is_empty()).unwrap_or_default();
                Ok((finished, words))
            },
        )?;
        let Some(Status::Code(code)) = Some(finished.exit.status).filter(|_| finished.exit.stop.is_none()) else {
            return Err(member.failure(&finished));
        };
        match (protocol, code) {
            (Protocol::Testlib, 0) | (Protocol::Icpc, 42) => Ok(Ruling::ACCEPTED),
            // Interpreters exit with 1 on an uncaught exception, which is also testlib's code for WA.
            (Protocol::Testlib, 1 | 2) if program.has_crashed(&finished.stderr) => {
                Err(member.fault("crashed", &finished))
            }
            (Protocol::Testlib, 1) | (Protocol::Icpc, 43) => Ok(rejection("", &words)),
            (Protocol::Testlib, 2 | 4 | 8) => Ok(rejection("malformed output: ", &words)),
            (Protocol::Testlib, 3) => Err(member.fault("reports a fault of the jury", &finished)),
            (Protocol::Testlib, 42 | 43) => {
                Err(judge_error!("{member} exited with code {code}; is its protocol `icpc`?"))
            }
            (Protocol::Testlib, _) => Err(member.failure(&finished)),
            (Protocol::Icpc, _) => {
                Err(judge_error!("{member} exited with code {code}, and only 42 and 43 are verdicts\n{words}"))
            }
        }
    }
}

fn rejection(prefix: &str, words: &str) -> Ruling {
    let bare = ["wrong answer ", "wrong output format "].iter().find_map(|known| words.strip_prefix(known));
    let words = Some(bare.unwrap_or(words).trim()).filter(|words| !words.is_empty());
    Ruling::new(Verdict::Wa, format!("{prefix}{}", words.unwrap_or("the checker rejects the output")))
}
