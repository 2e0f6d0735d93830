//! Making test data: the suite, random inputs, or every input.

use super::suite::{self, Answers};
use super::{Context, seeds};
use crate::common::error::{Result, usage};
use crate::common::parallel;
use crate::jury::{self, Generator, Jury, Member};
use crate::problem::Problem;
use std::ops::ControlFlow;
use std::path::{self, Path, PathBuf};

#[derive(Clone, Copy)]
pub enum Selection {
    Suite,
    Random { count: u64, seed: u64 },
    Exhaustive,
}

pub struct MadeTest {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

/// The problem's main generator.
pub fn generator_of(context: Context, args: &[String]) -> Result<Generator> {
    let Context { problem, toolchain, .. } = context;
    let path = problem.generator.as_ref().ok_or_else(|| usage!("{problem} has no generator"))?;
    Ok(Generator::new(Member::of(problem, toolchain, "generator", path), args.to_vec()))
}

/// A suite that is written among the problem's stored tests would be read back, and the problem would have each twice.
pub fn refuse_own_folder(problem: &Problem, out: &Path) -> Result<()> {
    let Ok((root, whole)) = problem.root.canonicalize().and_then(|root| Ok((root, path::absolute(out)?))) else {
        return Ok(());
    };
    let real = whole.ancestors().find_map(|part| Some(part.canonicalize().ok()?.join(whole.strip_prefix(part).ok()?)));
    let is_own = |real: PathBuf| ["samples", "tests"].iter().any(|folder| real.starts_with(root.join(folder)));
    if real.is_some_and(is_own) {
        return Err(usage!(
            "{} is among the problem's own tests, so it would have each twice; choose another --out",
            out.display()
        ));
    }
    Ok(())
}

/// Hands each test to `write`, in order. `args` go to the generator.
pub fn generate(
    context: Context,
    selection: Selection,
    args: &[String],
    write: &mut (dyn FnMut(MadeTest) -> Result<()> + Send),
) -> Result<()> {
    let Context { problem, toolchain, jobs, progress } = context;
    let jury = Jury::of(problem, toolchain);
    let mut deliver = |test| {
        progress.step();
        write(test).map(ControlFlow::Continue)
    };
    if let Selection::Suite = selection {
        let (tests, cache) = (suite::prepare(context, &jury, Answers::All)?, &toolchain.cache);
        progress.stage("writing tests", Some(tests.len() as u64));
        let read = |(): &mut (), test: suite::Test| {
            let answer = test.answer.map(|answer| answer.read(cache)).transpose()?;
            Ok(MadeTest { name: test.name, input: test.input.read(cache)?, answer })
        };
        return parallel::in_order(&mut [()], 1, tests.into_iter(), read, deliver);
    }

    let generator = generator_of(context, args)?;
    progress.stage("building the jury", None);
    let solver = jury.solver.as_ref().map(|solver| &solver.member);
    jury::build_all(jury.validator.members().chain(solver).chain([&generator.member]), jobs)?;
    let complete = |jury: &mut Jury, name: String, input: Result<Vec<u8>>| {
        let answered = input.and_then(|input| {
            suite::require_valid(jury, Some(&generator.member), &input)?;
            Ok((jury.solver.as_mut().map(|solver| solver.answer(&input)).transpose()?, input))
        });
        let (answer, input) = answered.map_err(|error| error.about(format_args!("test {name}")))?;
        Ok(MadeTest { name, input, answer })
    };
    let window = 8 * jobs;
    if let Selection::Random { count, seed } = selection {
        progress.stage("generating", Some(count));
        let make = |(jury, generator): &mut (Jury, Generator), index: u64| {
            complete(jury, format!("random-{:06}", index + 1), generator.seeded(seeds::of_case(seed, index)))
        };
        return parallel::in_order(&mut vec![(jury.clone(), generator.clone()); jobs], window, 0..count, make, deliver);
    }
    progress.stage("generating", None);
    let inputs = generator.clone().walk()?.map(|case| case.map(|case| case.input)).zip(1u64..);
    let make = |jury: &mut Jury, (input, number)| complete(jury, format!("all-{number:06}"), input);
    parallel::in_order(&mut vec![jury.clone(); jobs], window, inputs, make, &mut deliver)
}
