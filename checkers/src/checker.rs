//! The `main` of a checker.

use crate::fault::{Blame, Fault, jury_fault};
use crate::reader::Reader;
use crate::wire::Wire;
use std::fs::{self, File};
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::exit;

/// What a checker judges.
pub struct Case<'a> {
    /// The test's input.
    pub input: Reader<'a>,
    /// The contestant's output.
    pub output: Reader<'a>,
    answer: Option<Reader<'a>>,
}

impl<'a> Case<'a> {
    /// A case made by hand, for testing a checker.
    pub fn new(
        input: impl Read + 'a,
        output: impl Read + 'a,
        answer: Option<&'a [u8]>,
    ) -> Case<'a> {
        Case {
            input: Reader::of_input(input),
            output: Reader::of_output(output),
            answer: answer.map(Reader::of_answer),
        }
    }

    /// The jury's answer, where the test has one.
    pub fn answer(&mut self) -> Option<&mut Reader<'a>> {
        self.answer.as_mut()
    }
}

/// Runs a checker that needs no answer, so that hardcase need not run the reference solver for it.
///
/// `Ok` accepts, provided that only blanks are left in the output.
///
/// Alone, the program takes `INPUT OUTPUT [ANSWER]` and exits 0, 1 or 3 as testlib does. Where the
/// third argument is a folder it takes `INPUT ANSWER FEEDBACK_DIR` with the output on standard
/// input, and exits 42 or 43.
pub fn checker(mut check: impl FnMut(&mut Case) -> Result<(), Fault>) -> ! {
    run("hardcase-kit/1 checker\n", &mut check)
}

/// Runs a checker that also reads the jury's answer, its second argument. Otherwise it is like
/// [`checker`].
pub fn comparing_checker(mut check: impl FnMut(&mut Case, &mut Reader) -> Result<(), Fault>) -> ! {
    run("hardcase-kit/1 comparing checker\n", &mut |case| {
        let mut answer = case
            .answer
            .take()
            .ok_or_else(|| jury_fault("this checker needs the jury's answer"))?;
        check(case, &mut answer)
    })
}

type Check<'a> = &'a mut dyn FnMut(&mut Case) -> Result<(), Fault>;

fn run(marker: &str, check: Check) -> ! {
    Wire::serve_if_resident(marker, |wire| {
        let input = wire.blob()?;
        let answer = if wire.number()? == 1 {
            Some(wire.blob()?)
        } else {
            None
        };
        let mut output = wire.stream();
        let outcome = decide(check, Case::new(&input[..], &mut output, answer.as_deref()));
        // The verdict goes first, so that hardcase can stop sending a long output that is already
        // wrong.
        output.wire.send_outcome(&outcome)?;
        io::copy(&mut output, &mut io::sink()).map(drop)
    });
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    match &arguments[..] {
        [input, answer, feedback, ..] if feedback.is_dir() => exit_as_icpc(
            decide_files(check, input, io::stdin().lock(), Some(answer)),
            feedback,
        ),
        [input, output, rest @ ..] => exit_as_testlib(
            open(output).and_then(|output| decide_files(check, input, output, rest.first())),
        ),
        _ => exit_as_testlib(Err(jury_fault(
            "usage: INPUT OUTPUT [ANSWER], or INPUT ANSWER FEEDBACK_DIR < OUTPUT",
        ))),
    }
}

fn decide(check: Check, mut case: Case) -> Result<(), Fault> {
    check(&mut case)?;
    case.output.end()
}

fn decide_files(
    check: Check,
    input: &Path,
    output: impl Read,
    answer: Option<&PathBuf>,
) -> Result<(), Fault> {
    let answer = answer
        .map(|path| fs::read(path).map_err(|error| unreadable(path, &error)))
        .transpose()?;
    let case = Case::new(open(input)?, output, answer.as_deref());
    catch_unwind(AssertUnwindSafe(|| decide(check, case)))
        .unwrap_or_else(|_| Err(jury_fault("the checker panicked")))
}

fn open(path: &Path) -> Result<File, Fault> {
    File::open(path).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &io::Error) -> Fault {
    jury_fault(format!("cannot read {}: {error}", path.display()))
}

fn exit_as_testlib(outcome: Result<(), Fault>) -> ! {
    let (code, message) = match outcome {
        Ok(()) => (0, "ok accepted".to_owned()),
        Err(fault) if fault.blame() == Blame::Output => (1, format!("wrong answer {fault}")),
        Err(fault) => (3, format!("FAIL {fault}")),
    };
    eprintln!("{message}");
    exit(code)
}

fn exit_as_icpc(outcome: Result<(), Fault>, feedback: &Path) -> ! {
    let Err(fault) = outcome else { exit(42) };
    if fs::write(feedback.join("judgemessage.txt"), format!("{fault}\n")).is_err() {
        eprintln!("{fault}");
    }
    exit(if fault.blame() == Blame::Output {
        43
    } else {
        3
    })
}
