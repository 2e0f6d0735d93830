//! The jury's programs as a package's validators: each a flat folder with `build` and `run` scripts.

use super::destination::Destination;
use crate::common::error::{Result, usage};
use crate::common::text::shell_words;
use crate::jury::Jury;
use crate::problem::{Builtin, CheckerSpec, Protocol};
use crate::toolchain::Kit;
use crate::workflow::Context;
use crate::workflow::suite::Test;
use hardcase_checkers::internal::{Comparison, Layout};
use std::path::Path;

/// The format needs an input validator, even where the problem has none.
const ANY_INPUT: &str = "import sys\n\n# The problem has no validator, so every input is valid.\nsys.exit(42)\n";
/// The format's default validator cannot compare by lines.
const BY_LINES: &str = r#"import sys


def lines(data):
    return [line.split() for line in data.rstrip().split(b"\n")]


with open(sys.argv[2], "rb") as answer:
    sys.exit(42 if lines(sys.stdin.buffer.read()) == lines(answer.read()) else 43)
"#;

/// Returns the lines of `problem.yaml` that say how outputs are validated.
pub fn write(context: Context, tests: &[Test], jury: &Jury, destination: &mut Destination) -> Result<String> {
    let problem = context.problem;
    let flags = &tests[0].flags;
    if tests.iter().any(|test| test.flags.checker != flags.checker) {
        return Err(usage!("{problem} gives its checker other flags for different tests, which cannot be exported"));
    }
    let with = |args: &[String]| shell_words(args.iter().chain(&flags.checker).map(Into::into));
    for ((path, member), number) in problem.validators.iter().zip(jury.validator.members()).zip(1..) {
        let is_kit = member.kit(&[Kit::Validator])?.is_some();
        let script =
            if is_kit { "exec PROGRAM --icpc" } else { "PROGRAM\ncase $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac" };
        put_program(context, destination, &format!("input_validators/validator{number}"), path, script)?;
    }
    if problem.validators.is_empty() {
        destination.put("input_validators/any.py", ANY_INPUT.as_bytes())?;
    }
    let testlib_verdict = "case $? in 0) exit 42 ;; 1 | 2 | 4 | 8) grep -q '^Traceback' \"$3/judgemessage.txt\" || exit 43 ;; esac\nexit 1";
    let (path, script, validation) = match (&problem.interactor, &problem.checker) {
        (Some(interactor), _) if interactor.protocol == Protocol::Icpc => {
            (&interactor.path, format!("exec PROGRAM \"$1\" \"$2\" \"$3\" {}", with(&[])), "custom interactive")
        }
        (Some(interactor), checker) => {
            let mut script = "PROGRAM \"$1\" \"$3/log\" \"$2\" 2>\"$3/judgemessage.txt\"".to_owned();
            if let CheckerSpec::Program { .. } = checker {
                return Err(usage!(
                    "{problem} has both an interactor and a checker, and a package has one program for both"
                ));
            }
            script = format!("{script}\n{testlib_verdict}");
            (&interactor.path, script, "custom interactive")
        }
        (None, CheckerSpec::Program { path, protocol, args, .. }) => {
            let is_kit = jury
                .checker
                .member()
                .map(|member| member.program())
                .transpose()?
                .is_some_and(|program| program.kit().is_some());
            let script = if is_kit || *protocol == Some(Protocol::Icpc) {
                format!("exec PROGRAM \"$1\" \"$2\" \"$3\" {}", with(args))
            } else {
                format!(
                    "cat >\"$3/output\"\nPROGRAM \"$1\" \"$3/output\" \"$2\" {} >\"$3/judgemessage.txt\" 2>&1\n{testlib_verdict}",
                    with(args)
                )
            };
            (path, script, "custom")
        }
        (None, CheckerSpec::Builtin(builtin)) => {
            let Builtin(comparison) = flags.comparison.unwrap_or(*builtin);
            if comparison.layout != Layout::Lines {
                return Ok(default_flags(comparison));
            }
            destination.put("output_validators/lines.py", BY_LINES.as_bytes())?;
            return Ok("validation: custom\n".to_owned());
        }
    };
    put_program(context, destination, "output_validators/checker", path, &script)?;
    Ok(format!("validation: {validation}\n"))
}

fn default_flags(comparison: Comparison) -> String {
    let flags = [
        (!comparison.ignore_case).then(|| "case_sensitive".to_owned()),
        matches!(comparison.layout, Layout::Exact | Layout::Icpc { same_spaces: true })
            .then(|| "space_change_sensitive".to_owned()),
        comparison
            .tolerance
            .map(|by| format!("float_absolute_tolerance {:e} float_relative_tolerance {:e}", by.absolute, by.relative)),
    ];
    let flags = flags.into_iter().flatten().collect::<Vec<_>>().join(" ");
    if flags.is_empty() { flags } else { format!("validator_flags: {flags}\n") }
}

/// `script` is the body of `run`, in which `PROGRAM` starts the program.
fn put_program(context: Context, destination: &mut Destination, folder: &str, path: &Path, script: &str) -> Result<()> {
    let source = context.problem.jury_source(path, context.toolchain)?;
    let portable = context.toolchain.portable(&source)?;
    if portable.files.keys().any(|name| name.iter().count() > 1) {
        context.progress.note(&format!("{folder} has folders inside it, which DOMjudge flattens on import"));
    }
    for (name, bytes) in &portable.files {
        destination.put(&format!("{folder}/{}", name.display()), bytes)?;
    }
    let here = "here=$(dirname \"$0\")";
    destination.put(
        &format!("{folder}/build"),
        format!("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n{}", portable.build).as_bytes(),
    )?;
    destination.put(
        &format!("{folder}/run"),
        format!("#!/bin/sh\n{here}\n{}\n", script.replacen("PROGRAM", &portable.run, 1)).as_bytes(),
    )
}
