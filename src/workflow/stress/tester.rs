//! Trying the solution on one input.

use super::{Inputs, Plan};
use crate::common::error::{Error, Result};
use crate::common::parallel;
use crate::common::verdict::{Ruling, Verdict};
use crate::jury::{Generator, Jury, JuryProgram, Solution, Solver};
use crate::toolchain::Source;
use crate::workflow::evidence::Evidence;
use crate::workflow::{Context, judge};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub ruling: Ruling,
    pub input: Vec<u8>,
    pub evidence: Evidence,
}

#[derive(Clone)]
pub struct Tester {
    pub jury: Jury,
    solution: Solution,
    /// The solution and the reference again, started warm.
    warm: Option<(Solution, Option<Solver>)>,
    needs_answer: bool,
}

impl Tester {
    /// Builds all the programs side by side. The inner error is a CE.
    pub fn new(
        context: Context,
        source: &Source,
        generator: Option<&Generator>,
        plan: &Plan,
    ) -> Result<Result<Tester, Ruling>> {
        let Context {
            problem,
            toolchain,
            jobs,
            ..
        } = context;
        let jury = Jury::of(problem, toolchain);
        let is_warm =
            !plan.cold && problem.interactor.is_none() && !matches!(plan.inputs, Inputs::File(_));
        let mut warm_solver = jury.solver.clone();
        warm_solver
            .iter_mut()
            .filter(|_| is_warm)
            .for_each(Solver::warm_up);
        // Only a checker program can turn out to need no reference.
        let reference = warm_solver
            .as_ref()
            .map(|solver| &solver.member)
            .filter(|_| jury.checker.member().is_none());
        let members = jury
            .validator
            .members()
            .chain(jury.checker.member())
            .chain(reference)
            .chain(generator.map(|generator| &generator.member));
        let build = |(): &mut (), member: Option<&JuryProgram>| match member {
            Some(member) => member.program().map(|_| None),
            None if is_warm => toolchain.build_warm(source).map(Some),
            None => toolchain.build(source).map(Some),
        };
        let built = parallel::map(
            &mut vec![(); jobs],
            [None].into_iter().chain(members.map(Some)),
            build,
        )?;
        let program = match built
            .into_iter()
            .flatten()
            .next()
            .expect("the solution is among the builds")
        {
            Ok(program) => program,
            Err(words) => return Ok(Err(Ruling::new(Verdict::Ce, words))),
        };
        let solution = Solution::new(program, problem.limits.for_language(&source.language.id));
        let mut warm = is_warm.then(|| (solution.clone(), warm_solver));
        warm.iter_mut().for_each(|(solution, _)| solution.warm_up());
        Ok(Ok(Tester {
            needs_answer: jury.checker.needs_answer()?,
            jury,
            solution,
            warm,
        }))
    }

    pub fn checks_output(&self) -> bool {
        !self.needs_answer || self.jury.solver.is_some()
    }

    /// A failure that comes back was seen with every program started cold.
    pub fn test(&mut self, input: &[u8]) -> Result<Option<Failure>> {
        let checks_output = self.checks_output();
        let Jury {
            solver, checker, ..
        } = &mut self.jury;
        let mut attempt = |solution: &mut Solution, solver: &mut Option<Solver>| {
            let answer = solver
                .as_mut()
                .filter(|_| self.needs_answer)
                .map(|solver| solver.answer(input))
                .transpose()?;
            let (run, ruling) = match checks_output {
                true => judge::trial(solution, checker, input, answer.as_deref())?,
                false => solution
                    .run(input)
                    .map(|run| (run.fault.clone(), run))
                    .map(|(fault, run)| (run, fault.unwrap_or(Ruling::ACCEPTED)))?,
            };
            if ruling.verdict == Verdict::Je {
                return Err(Error::Judge(ruling.message));
            }
            let evidence = || Evidence::gather(solution, checker, input, &run, answer.as_deref());
            Ok((!ruling.is_accepted()).then(|| {
                (
                    Failure {
                        evidence: evidence(),
                        ruling,
                        input: input.to_vec(),
                    },
                    run.fault.is_some(),
                )
            }))
        };
        let outcome = match &mut self.warm {
            // A run with a fault of its own has been repeated cold already.
            Some((warm_solution, warm_solver)) => match attempt(warm_solution, warm_solver) {
                Ok(Some((_, false))) | Err(Error::Judge(_)) => attempt(&mut self.solution, solver),
                settled => settled,
            },
            None => attempt(&mut self.solution, solver),
        };
        outcome.map(|failure| failure.map(|(failure, _)| failure))
    }

    /// Adds the reference's answer to a failure that was found without it, where there is a
    /// reference that works.
    pub fn add_answer(&mut self, failure: &mut Failure) {
        if let Some(solver) = self
            .jury
            .solver
            .as_mut()
            .filter(|_| failure.evidence.answer.is_none())
        {
            failure.evidence.answer = solver
                .answer(&failure.input)
                .ok()
                .map(|answer| Evidence::excerpt(&answer));
        }
    }
}
