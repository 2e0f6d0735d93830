//! The jury's programs as a package's validators: each a flat folder with `build` and `run`
//! scripts.

use super::destination::{Destination, fit_name};
use super::scripts;
use crate::common::error::{Result, usage};
use crate::common::files;
use crate::common::text::shell_words;
use crate::jury::Jury;
use crate::problem::{Builtin, CheckerSpec, Protocol};
use crate::toolchain::{BuildProfile, Kit, Owner};
use crate::workflow::Context;
use crate::workflow::test::Test;
use hardcase_checkers::internal::{Comparison, Layout};
use std::path::Path;

/// The format needs an input validator, even where the problem has none.
const ANY_INPUT: &str =
    "import sys\n\n# The problem has no validator, so every input is valid.\nsys.exit(42)\n";
/// The format's default validator cannot compare by lines.
const BY_LINES: &str = r#"import sys


def lines(data):
    return [line.split() for line in data.rstrip().split(b"\n")]


with open(sys.argv[2], "rb") as answer:
    sys.exit(42 if lines(sys.stdin.buffer.read()) == lines(answer.read()) else 43)
"#;

/// Nor can it let pass the CRs that the answers have lost.
const BY_BYTES: &str = r#"import sys

output = sys.stdin.buffer.read().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
with open(sys.argv[2], "rb") as answer:
    sys.exit(42 if output == answer.read() else 43)
"#;

fn has_normalised_answer(context: Context, tests: &[Test]) -> Result<bool> {
    for answer in tests.iter().filter_map(|test| test.answer.as_ref()) {
        if answer.load(&context.toolchain.cache)?.was_normalised {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns the lines of `problem.yaml` that say how outputs are validated.
pub fn write(
    context: Context,
    tests: &[Test],
    jury: &Jury,
    destination: &mut Destination,
) -> Result<String> {
    let problem = context.problem;
    for (index, (path, program)) in problem
        .validators
        .iter()
        .zip(jury.validator.programs())
        .enumerate()
    {
        let script = if program.kit(&[Kit::Validator])?.is_some() {
            "exec PROGRAM --icpc".to_owned()
        } else {
            scripts::input_validator(
                tests
                    .iter()
                    .map(|test| {
                        test.flags
                            .validators
                            .get(index)
                            .map_or(&[][..], |args| args)
                    })
                    .collect(),
            )
        };
        put_program(
            context,
            destination,
            &format!("input_validators/validator{}", index + 1),
            path,
            &script,
        )?;
    }
    if problem.validators.is_empty() {
        destination.put("input_validators/any.py", ANY_INPUT.as_bytes())?;
    }
    let script_for = |protocol, args| {
        let program = jury.task.programs()[0].build()?;
        let protocol = if program
            .contents
            .kit
            .and_then(|kit| kit.in_role(&[]))
            .is_some()
        {
            Protocol::Icpc
        } else {
            protocol
        };
        scripts::output_validator(context, tests, &program, protocol, args)
    };
    let (path, script, validation) = match (&problem.interactor, &problem.checker) {
        (Some(interactor), CheckerSpec::Program { .. })
            if interactor.protocol == Protocol::Testlib =>
        {
            return Err(usage!(
                "{problem} has both an interactor and a checker, and a package has one program \
                 for both"
            ));
        }
        (Some(interactor), _) => (
            &interactor.path,
            script_for(interactor.protocol, &[])?,
            "custom interactive",
        ),
        (
            None,
            CheckerSpec::Program {
                path,
                protocol,
                args,
                ..
            },
        ) => {
            let protocol = protocol.unwrap_or(Protocol::Testlib);
            (path, script_for(protocol, args)?, "custom")
        }
        (None, CheckerSpec::Builtin(builtin)) => {
            let flags = &tests[0].flags;
            if tests.iter().any(|test| test.flags.checker != flags.checker) {
                return Err(usage!(
                    "{problem} gives the default validator other flags for different tests, which \
                     cannot be exported"
                ));
            }
            let Builtin(comparison) = flags.comparison.unwrap_or(*builtin);
            let (name, script) = match comparison.layout {
                Layout::Lines => ("lines", BY_LINES),
                Layout::Exact if has_normalised_answer(context, tests)? => ("exact", BY_BYTES),
                _ => return Ok(default_flags(comparison)),
            };
            destination.put(&format!("output_validators/{name}.py"), script.as_bytes())?;
            return Ok("validation: custom\n".to_owned());
        }
    };
    put_program(
        context,
        destination,
        "output_validators/checker",
        path,
        &script,
    )?;
    Ok(format!("validation: {validation}\n"))
}

fn default_flags(comparison: Comparison) -> String {
    let flags = [
        (!comparison.ignore_case).then(|| "case_sensitive".to_owned()),
        matches!(
            comparison.layout,
            Layout::Exact | Layout::Icpc { same_spaces: true }
        )
        .then(|| "space_change_sensitive".to_owned()),
        comparison.tolerance.map(|by| {
            format!(
                "float_absolute_tolerance {:e} float_relative_tolerance {:e}",
                by.absolute, by.relative
            )
        }),
    ];
    let flags = flags.into_iter().flatten().collect::<Vec<_>>().join(" ");
    if flags.is_empty() {
        flags
    } else {
        format!("validator_flags: {flags}\n")
    }
}

/// `script` is the body of `run`, in which `PROGRAM` starts the program.
fn put_program(
    context: Context,
    destination: &mut Destination,
    folder: &str,
    path: &Path,
    script: &str,
) -> Result<()> {
    let source = context.problem.jury_source(path, context.toolchain)?;
    let portable = context.toolchain.portable(
        &source,
        BuildProfile {
            owner: Owner::Jury,
            ..BuildProfile::SUBMISSION
        },
    )?;
    // DOMjudge flattens the folder, and the format allows few names. So `build` puts such files
    // back in their places.
    let mut restore = String::new();
    for (number, (path, bytes)) in (1..).zip(&portable.files) {
        let mut name = path.to_string_lossy().into_owned();
        if fit_name(&name) != name {
            name = format!("part{number}-{}", fit_name(&name));
            let quoted = |path: &Path| shell_words([Path::new(".").join(path).into()]);
            restore += &format!(
                "mkdir -p {}\ncp {name} {}\n",
                quoted(files::folder_of(path)),
                quoted(path)
            );
        }
        destination.put(&format!("{folder}/{name}"), bytes)?;
    }
    let here = "here=$(dirname \"$0\")";
    destination.put(
        &format!("{folder}/build"),
        format!(
            "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\nhere=$PWD\n{restore}{}",
            portable.build
        )
        .as_bytes(),
    )?;
    destination.put(
        &format!("{folder}/run"),
        format!(
            "#!/bin/sh\n{here}\n{}\n",
            script.replacen("PROGRAM", &portable.run, 1)
        )
        .as_bytes(),
    )
}
