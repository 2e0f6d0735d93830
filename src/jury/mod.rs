//! A problem's programs, and the solution under test, as things that one can call.
//!
//! Each holds the sandbox in which its program lives. A clone shares the build but starts its own
//! sandbox, so every worker thread takes a clone.

mod checker;
mod fork_server;
mod generator;
mod interaction;
mod interactor;
mod pipe;
mod program;
mod reply;
mod resident;
mod runner;
mod solution;
mod solver;
mod transcript;
mod validator;

pub use checker::Checker;
pub use generator::{Case, Generator};
pub use program::JuryProgram;
pub use solution::{Run, Solution};
pub use solver::Solver;
pub use validator::{Admission, Validator};

use crate::common::error::Result;
use crate::common::key::Key;
use crate::common::parallel;
use crate::problem::{CheckerSpec, Flags, Problem, Protocol};
use crate::toolchain::Toolchain;
use interactor::Interactor;

/// The programs that say what is a valid input, and what is a right output.
#[derive(Clone)]
pub struct Jury {
    pub validator: Validator,
    pub solver: Option<Solver>,
    pub checker: Checker,
}

impl Jury {
    /// Builds nothing yet: each program is built when it is first needed.
    pub fn of(problem: &Problem, toolchain: &'static Toolchain) -> Jury {
        let member = |role, path| JuryProgram::of(problem, toolchain, role, path);
        let mut checker = match &problem.checker {
            CheckerSpec::Builtin(builtin) => Checker::Builtin(*builtin),
            CheckerSpec::Program {
                path,
                protocol,
                args,
                needs_answer,
            } => Checker::program(
                member("checker", path),
                *protocol,
                args.clone(),
                *needs_answer,
                problem.scale,
            ),
        };
        if let Some(spec) = &problem.interactor {
            let (member, protocol) = (member("interactor", &spec.path), spec.protocol);
            let then = Some(checker)
                .filter(|checker| protocol == Protocol::Testlib && checker.member().is_some());
            let interactor = Interactor {
                member,
                protocol,
                scale: problem.scale,
                args: Vec::new(),
                then,
                sandbox: Default::default(),
            };
            checker = Checker::Interactive(interactor.into());
        }
        let validator = Validator::new(
            problem
                .validators
                .iter()
                .map(|path| member("validator", path)),
        );
        let mut jury = Jury {
            validator,
            solver: problem
                .solver
                .as_ref()
                .map(|path| Solver::new(member("reference solver", path))),
            checker,
        };
        jury.use_flags(&problem.flags);
        jury
    }

    /// They hold until others are given.
    pub fn use_flags(&mut self, flags: &Flags) {
        self.validator.use_flags(flags);
        self.checker.use_flags(flags);
    }

    /// It changes whenever one of the programs does.
    pub fn key(&self) -> Result<Key> {
        let solver = self
            .solver
            .as_ref()
            .map(|solver| solver.member.program())
            .transpose()?;
        Ok(Key::of(&(
            self.validator.key()?,
            solver.map(|program| program.key),
            self.checker.key()?,
        )))
    }
}

/// Builds several programs side by side.
pub fn build_all<'a>(
    members: impl IntoIterator<Item = &'a JuryProgram>,
    jobs: usize,
) -> Result<()> {
    let members: Vec<&JuryProgram> = members.into_iter().collect();
    parallel::map(
        &mut vec![(); jobs.min(members.len())],
        members.into_iter(),
        |(), member| member.program().map(drop),
    )
    .map(drop)
}
