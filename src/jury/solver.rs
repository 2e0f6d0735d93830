//! Getting the jury's answer to an input.

use super::program::{JuryProgram, MAX_TEXT_BYTES};
use super::resident::{Outcome, Resident};
use super::runner::{Call, Runner, Session};
use crate::common::error::{Error, Result, judge_error, usage};
use crate::common::text;
use crate::sandbox::Role;
use crate::toolchain::Kit;
use std::io::Write;

#[derive(Clone)]
pub struct Solver {
    pub member: JuryProgram,
    resident: Session<Resident>,
    runner: Runner,
}

impl Solver {
    pub fn new(member: JuryProgram) -> Solver {
        Solver {
            member,
            resident: Session::default(),
            runner: Runner::default(),
        }
    }

    /// See [`Runner::warm_up`].
    pub fn warm_up(&mut self) {
        self.member.is_warm = true;
        self.runner.warm_up();
    }

    pub fn answer(&mut self, input: &[u8]) -> Result<Vec<u8>> {
        if self.member.kit(&[Kit::Solver])?.is_some() {
            let mut answer = Vec::new();
            return self.stream(input, &mut answer).map(|()| answer);
        }
        let (finished, answer) = self.runner.capture(
            &*self.member.program()?,
            Role::Helper,
            call(&self.member, input),
        )?;
        self.member
            .require_success(&finished)
            .map(|()| text::as_unix(answer))
    }

    /// Writes the answer as it comes, holding none of it.
    pub fn stream(&mut self, input: &[u8], output: &mut dyn Write) -> Result<()> {
        let member = &self.member;
        let Some(kit) = member.kit(&[Kit::Solver])? else {
            let finished = self.runner.stream(
                &*member.program()?,
                Role::Helper,
                call(member, input),
                output,
            )?;
            return member.require_success(&finished);
        };
        let ask = |solver: &mut Resident| {
            solver
                .begin()
                .put_blob(input)
                .send()
                .and_then(|_| receive(member, solver, output))
        };
        self.resident
            .with(|| Resident::start(member, kit, &[]), ask)
    }

    /// A kit solver gets all of the inputs in one go.
    pub fn answers(&mut self, inputs: &[&[u8]]) -> Result<Vec<Vec<u8>>> {
        let Some(kit) = self.member.kit(&[Kit::Solver])? else {
            return inputs.iter().map(|input| self.answer(input)).collect();
        };
        let ask = |solver: &mut Resident| {
            inputs
                .iter()
                .fold(solver.begin(), |solver, input| solver.put_blob(input))
                .send()?;
            let mut answers = vec![Vec::new(); inputs.len()];
            answers
                .iter_mut()
                .try_for_each(|answer| receive(&self.member, solver.begin(), answer))
                .map(|()| answers)
        };
        self.resident
            .with(|| Resident::start(&self.member, kit, &[]), ask)
    }
}

fn receive(member: &JuryProgram, solver: &mut Resident, output: &mut dyn Write) -> Result<()> {
    let mut total = 0;
    while let chunk @ [_, ..] = solver.blob()? {
        total += chunk.len() as u64;
        output.write_all(chunk).map_err(Error::from_stdout)?;
        if total > MAX_TEXT_BYTES {
            return Err(solver.give_up("printed more than it may"));
        }
    }
    match solver.outcome()? {
        Outcome::Fine => Ok(()),
        Outcome::InvalidInput(message, _) => {
            Err(usage!("{member} finds the input invalid: {message}"))
        }
        Outcome::WrongOutput(message) | Outcome::JuryFault(message) => {
            Err(judge_error!("{member}: {message}"))
        }
    }
}

fn call<'a>(member: &JuryProgram, input: &'a [u8]) -> Call<'a> {
    Call {
        args: &[],
        input,
        limits: member.limits,
        max_output: MAX_TEXT_BYTES,
    }
}
