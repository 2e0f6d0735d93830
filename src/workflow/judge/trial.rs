//! One solution on one test.

use super::TestResult;
use crate::common::error::{Error, Result};
use crate::common::verdict::{Ruling, Verdict};
use crate::jury::{Checker, Run, Solution};
use crate::toolchain::Cache;
use crate::workflow::evidence::Evidence;
use crate::workflow::suite::Test;

pub fn run_test(
    cache: &Cache,
    solution: &mut Solution,
    checker: &mut Checker,
    test: &Test,
) -> Result<TestResult> {
    let input = test.input.read(cache)?;
    let answer = test
        .answer
        .as_ref()
        .map(|answer| answer.read(cache))
        .transpose()?;
    checker.use_flags(&test.flags);
    let (run, ruling) = trial(solution, checker, &input, answer.as_deref())?;
    let evidence = (!ruling.is_accepted())
        .then(|| Evidence::gather(solution, checker, &input, &run, answer.as_deref()).into());
    let exit = run.finished.exit;
    Ok(TestResult {
        name: test.name.clone(),
        ruling,
        cpu: exit.cpu,
        wall: exit.wall,
        memory: exit.memory,
        evidence,
    })
}

/// Runs a solution on one input and rules on it. A checker's failure is the ruling JE.
pub fn trial(
    solution: &mut Solution,
    checker: &mut Checker,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<(Run, Ruling)> {
    if let Checker::Interactive(interactor) = checker {
        let (run, ruling) = interactor.judge(solution, input, answer)?;
        let ruling = with_denial(ruling, &run);
        return Ok((run, ruling));
    }
    let run = solution.run(input)?;
    match rule(checker, input, &run, answer) {
        Err(Error::Judge(message) | Error::Usage(message)) => {
            Ok((run, Ruling::new(Verdict::Je, message)))
        }
        ruled => Ok((run, ruled?)),
    }
}

/// The verdict on a run: its own fault if it has one, and else the checker's word.
pub fn rule(
    checker: &mut Checker,
    input: &[u8],
    run: &Run,
    answer: Option<&[u8]>,
) -> Result<Ruling> {
    let ruling = run
        .fault
        .clone()
        .map_or_else(|| checker.check(input, &mut &run.output[..], answer), Ok)?;
    Ok(with_denial(ruling, run))
}

fn with_denial(mut ruling: Ruling, run: &Run) -> Ruling {
    if let Some(call) = &run.finished.exit.denied {
        let note = format!("the sandbox denied its call of {call}");
        ruling.message = if ruling.message.is_empty() {
            note
        } else {
            format!("{}\n{note}", ruling.message)
        };
    }
    ruling
}
