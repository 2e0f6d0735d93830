//! The jury's programs as a package's validators: each a flat folder with `build` and `run` scripts.

use super::destination::Destination;
use super::fit_name;
use crate::common::error::{Result, usage};
use crate::common::files;
use crate::common::text::shell_words;
use crate::jury::Jury;
use crate::problem::{Builtin, CheckerSpec, Protocol, Scale};
use crate::toolchain::Kit;
use crate::workflow::Context;
use crate::workflow::suite::Test;
use hardcase_checkers::internal::{Comparison, Layout};
use std::collections::BTreeSet;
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
    for (index, (path, member)) in problem.validators.iter().zip(jury.validator.members()).enumerate() {
        let script = if member.kit(&[Kit::Validator])?.is_some() {
            "exec PROGRAM --icpc".to_owned()
        } else {
            input_script(
                tests.iter().map(|test| test.flags.validators.get(index).map_or(&[][..], |args| args)).collect(),
            )
        };
        put_program(context, destination, &format!("input_validators/validator{}", index + 1), path, &script)?;
    }
    if problem.validators.is_empty() {
        destination.put("input_validators/any.py", ANY_INPUT.as_bytes())?;
    }
    let testlib_verdict = testlib_verdict(problem.scale);
    let (path, script, validation) = match (&problem.interactor, &problem.checker) {
        (Some(interactor), _) if interactor.protocol == Protocol::Icpc => {
            (&interactor.path, format!("exec PROGRAM \"$1\" \"$2\" \"$3\" {}", with(&[])), "custom interactive")
        }
        (Some(interactor), checker) => {
            if let CheckerSpec::Program { .. } = checker {
                return Err(usage!(
                    "{problem} has both an interactor and a checker, and a package has one program for both"
                ));
            }
            let script = format!("PROGRAM \"$1\" \"$3/log\" \"$2\" 2>\"$3/judgemessage.txt\"\n{testlib_verdict}");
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

/// The package has no groups, so an input is valid if it is so with the arguments of any of them.
fn input_script(choices: BTreeSet<&[String]>) -> String {
    let attempt = |args: &&[String]| {
        format!("validate {}\ncase $? in 0 | 42) exit 42 ;; esac\n", shell_words(args.iter().map(Into::into)))
    };
    let setup = if choices.len() == 1 {
        r#"validate() { PROGRAM "$@"; }"#
    } else {
        r#"input=$(mktemp) || exit 1
trap 'rm -f "$input"' EXIT
cat >"$input"
validate() { PROGRAM "$@" <"$input"; }"#
    };
    format!("{setup}\n{}exit 43", choices.iter().map(attempt).collect::<String>())
}

/// Turns testlib's exit code into the format's. Points pass or fail as they do under hardcase.
fn testlib_verdict(scale: Scale) -> String {
    let is_enough = match scale {
        Scale::Absolute => "> 0".to_owned(),
        Scale::OutOf(full) => format!(">= {full}"),
    };
    format!(
        r#"case $? in
0) exit 42 ;;
1 | 2 | 4 | 8) grep -q '^Traceback' "$3/judgemessage.txt" || exit 43 ;;
7) awk '$1 == "points" && $2 + 0 {is_enough} {{ ok = 1 }} END {{ exit !ok }}' "$3/judgemessage.txt" && exit 42 || exit 43 ;;
esac
exit 1"#
    )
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
    // DOMjudge flattens the folder, and the format allows few names. So `build` puts such files back in their places.
    let mut restore = String::new();
    for (number, (path, bytes)) in (1..).zip(&portable.files) {
        let mut name = path.to_string_lossy().into_owned();
        if fit_name(&name) != name {
            name = format!("part{number}-{}", fit_name(&name));
            let quoted = |path: &Path| shell_words([Path::new(".").join(path).into()]);
            restore += &format!("mkdir -p {}\ncp {name} {}\n", quoted(files::folder_of(path)), quoted(path));
        }
        destination.put(&format!("{folder}/{name}"), bytes)?;
    }
    let here = "here=$(dirname \"$0\")";
    destination.put(
        &format!("{folder}/build"),
        format!("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\nhere=$PWD\n{restore}{}", portable.build).as_bytes(),
    )?;
    destination.put(
        &format!("{folder}/run"),
        format!("#!/bin/sh\n{here}\n{}\n", script.replacen("PROGRAM", &portable.run, 1)).as_bytes(),
    )
}
