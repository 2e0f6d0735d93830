//! Checking, solving and validating files that the user names.

use super::{Context, evidence};
use crate::common::error::{Blame, Result, usage};
use crate::common::units::MIB;
use crate::common::verdict::Ruling;
use crate::common::{files, text};
use crate::jury::{self, Admission, Checker, Jury};
use crate::problem::Builtin;
use std::io::{self, Read, Write};
use std::path::Path;

/// How much of an output is kept for the diff.
const DIFFED: u64 = 4 * MIB;

pub struct Checked {
    pub ruling: Ruling,
    pub input: String,
    pub diff: Option<String>,
}

/// Reads an input as a person may have saved it, and makes sure that it is valid.
pub fn read_input(jury: &mut Jury, path: &Path) -> Result<Vec<u8>> {
    let input = text::as_unix(files::read(path)?);
    match jury.validator.admit(&input)? {
        Admission::AsItIs => Ok(input),
        Admission::Tidied(tidied) => Ok(tidied),
        Admission::Refused(why) => Err(usage!("{} is not a valid input: {why}", files::name(path))),
    }
}

pub fn check(
    context: Context,
    input_path: &Path,
    output_path: &Path,
    answer_path: Option<&Path>,
) -> Result<Checked> {
    let mut jury = Jury::of(context.problem, context.toolchain);
    let mut output = open_output(output_path)?;
    let real_input = input_path.canonicalize().ok();
    let is_this = |test: &&crate::problem::StoredTest| {
        test.input.file_name() == input_path.file_name()
            && test.input.canonicalize().ok() == real_input
    };
    if let Some(test) = context.problem.stored_tests().find(is_this) {
        jury.use_flags(&test.flags);
    }
    context.progress.stage("building the jury", None);
    jury::build_all(
        jury.validator.members().chain(jury.checker.member()),
        context.jobs,
    )?;
    context.progress.stage("checking", None);
    let input = read_input(&mut jury, input_path)?;
    // Its processes need not live beside the checker's.
    jury.validator = Default::default();
    let answer = match (answer_path, &mut jury.solver) {
        (Some(path), _) => Some(text::as_unix(files::read(path)?)),
        _ if !jury.checker.needs_answer()? => None,
        (None, Some(solver)) => Some(solver.answer(&input)?),
        (None, None) => Some(stored_answer(context, &input)?),
    };
    let mut start = Vec::new();
    if jury.checker.member().is_none() {
        output
            .by_ref()
            .take(DIFFED)
            .read_to_end(&mut start)
            .or_usage(|| format!("cannot read {}", files::name(output_path)))?;
    }
    let ruling = jury.checker.check(
        &input,
        &mut start.as_slice().chain(output),
        answer.as_deref(),
    )?;
    let diff = match (&jury.checker, answer) {
        (Checker::Builtin(Builtin(comparison)), Some(answer)) if !ruling.is_accepted() => {
            let is_in_sight = (start.len() as u64) < DIFFED || (answer.len() as u64) < DIFFED;
            is_in_sight.then(|| evidence::diff(comparison, &start, &answer))
        }
        _ => None,
    };
    Ok(Checked {
        ruling,
        input: text::head(&input, 12, 0),
        diff,
    })
}

/// The answer of the problem's own test with this input or, failing that, of one that differs only
/// in its blanks.
fn stored_answer(context: Context, input: &[u8]) -> Result<Vec<u8>> {
    let read = |path| files::read(path).map(text::as_unix);
    let (tidied, mut alike) = (text::tidy(input), Vec::new());
    for test in context.problem.stored_tests() {
        let Some(answer) = &test.answer else { continue };
        let stored = read(&test.input)?;
        if stored == input {
            return read(answer);
        }
        alike.extend((text::tidy(&stored) == tidied).then_some(answer));
    }
    match alike[..] {
        [answer] => read(answer),
        _ => Err(usage!(
            "{} has no solver, and no test with this input: give an ANSWER file",
            context.problem
        )),
    }
}

/// The output as a stream, byte for byte unless it is UTF-16.
fn open_output(path: &Path) -> Result<Box<dyn Read>> {
    let (mut file, mut start) = (files::open(path)?, Vec::new());
    Read::by_ref(&mut file)
        .take(2)
        .read_to_end(&mut start)
        .or_usage(|| format!("cannot read {}", files::name(path)))?;
    let is_utf16 = text::utf16_of(&start).is_some();
    let whole = io::Cursor::new(start).chain(file);
    Ok(if is_utf16 {
        Box::new(encoding_rs_io::DecodeReaderBytes::new(whole))
    } else {
        Box::new(whole)
    })
}

pub fn solve(context: Context, input_path: &Path, output: &mut dyn Write) -> Result<()> {
    let mut jury = Jury::of(context.problem, context.toolchain);
    if context.problem.interactor.is_some() {
        return Err(usage!(
            "{} is interactive, so an input has no one answer; use `judge`",
            context.problem
        ));
    }
    let mut solver = jury
        .solver
        .take()
        .ok_or_else(|| usage!("{} has no solver", context.problem))?;
    context.progress.stage("building the jury", None);
    jury::build_all(
        jury.validator.members().chain([&solver.member]),
        context.jobs,
    )?;
    // No bar may be drawn over what the user types, or over the answer.
    context.progress.stage("", None);
    solver.stream(&read_input(&mut jury, input_path)?, output)
}
