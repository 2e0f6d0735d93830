//! The shell that makes a jury program behave as a validator of a pass-fail package. `PROGRAM`
//! stands for its command.

use crate::common::error::{Result, usage};
use crate::common::text::shell_words;
use crate::problem::{Flags, Protocol};
use crate::workflow::Context;
use crate::workflow::suite::{Test, sha256_hex};
use std::collections::{BTreeSet, HashMap};

/// Turns testlib's ending into the format's.
const TESTLIB_VERDICT: &str = r#"code=$? words="$3/judgemessage.txt"
case $code:$(head -n 1 "$words") in
1[05]0:'partially correct (100)'*) exit 42 ;;
*:'partially correct ('*) exit 43 ;;
esac
grep -q -e '^Traceback' -e '^Exception in thread' "$words" && exit 1
case $code in
0) exit 42 ;;
1 | 2 | 4 | 8) exit 43 ;;
7) awk -v full="$full" '$1 == "points" && $2 + 0 > 0 && $2 + 0 >= full + 0 { ok = 1 } END { exit !ok }' "$words" && exit 42 || exit 43 ;;
esac
exit 1"#;

/// A score file is an error in a pass-fail package. Where there is a full score, less than that
/// fails.
const ICPC_VERDICT: &str = r#"code=$?
is_short() { [ "$full" != 0 ] && [ -f "$1" ] && awk -v full="$2" 'NF { exit $1 + 0 >= full + 0 }' "$1"; }
if [ $code = 42 ] && { is_short "$3/score.txt" "$full" || is_short "$3/score_multiplier.txt" 1; }; then code=43; fi
rm -f "$3/score.txt" "$3/score_multiplier.txt"
exit $code"#;

/// The package has no groups, so an input is valid if it is so with the arguments of any of them.
pub fn input_validator(choices: BTreeSet<&[String]>) -> String {
    let attempt = |args: &&[String]| {
        format!(
            "validate {}\ncase $? in 0 | 42) exit 42 ;; esac\n",
            shell_words(args.iter().map(Into::into))
        )
    };
    let setup = if choices.len() == 1 {
        r#"validate() { PROGRAM "$@"; }"#
    } else {
        r#"input=$(mktemp) || exit 1
trap 'rm -f "$input"' EXIT
cat >"$input"
validate() { PROGRAM "$@" <"$input"; }"#
    };
    format!(
        "{setup}\n{}exit 43",
        choices.iter().map(attempt).collect::<String>()
    )
}

/// For the problem's interactor, or else for its checker, which is given `args`.
pub fn output_validator(
    context: Context,
    tests: &[Test],
    protocol: Protocol,
    args: &[String],
) -> Result<String> {
    let (call, verdict) = match (protocol, &context.problem.interactor) {
        (Protocol::Icpc, _) => (r#"PROGRAM "$@""#, ICPC_VERDICT),
        (Protocol::Testlib, Some(_)) => (
            r#"PROGRAM "$1" "$3/log" "$2" 2>"$3/judgemessage.txt""#,
            TESTLIB_VERDICT,
        ),
        (Protocol::Testlib, None) => (
            r#"check() { input=$1 answer=$2 output=$3/output; shift 3; PROGRAM "$input" "$output" "$answer" "$@"; }
cat >"$3/output"
check "$@" >"$3/judgemessage.txt" 2>&1"#,
            TESTLIB_VERDICT,
        ),
    };
    Ok(format!(
        "{}{call}\n{verdict}",
        settings(context, tests, args)?
    ))
}

/// Lines that set the program's arguments, and in `full` the fewest points that pass. Judges rename
/// the tests, so one whose settings differ from the first's is known by its input's hash.
fn settings(context: Context, tests: &[Test], args: &[String]) -> Result<String> {
    let problem = context.problem;
    let line_for = |flags: &Flags| {
        let full = flags
            .scale
            .unwrap_or(problem.scale)
            .passing()
            .unwrap_or(0.0);
        let words = shell_words(args.iter().chain(&flags.checker).map(Into::into));
        format!(r#"full={full}; set -- "$1" "$2" "$3" {words}"#)
    };
    let (usual, mut arms, mut seen) = (line_for(&tests[0].flags), String::new(), HashMap::new());
    if tests.iter().all(|test| line_for(&test.flags) == usual) {
        return Ok(usual + "\n");
    }
    for test in tests {
        let hash = sha256_hex(&test.input.read(&context.toolchain.cache)?);
        let line = line_for(&test.flags);
        if let Some((other, _)) = seen
            .insert(hash.clone(), (&test.name, line.clone()))
            .filter(|(_, it)| *it != line)
        {
            let name = &test.name;
            return Err(usage!(
                "the tests {other} and {name} have one input but are checked differently, which cannot be exported"
            ));
        }
        arms.extend((line != usual).then(|| format!("{hash}*) {line} ;;\n")));
    }
    Ok(format!(
        "{usual}\ncase $(sha256sum <\"$1\") in\n{arms}esac\n"
    ))
}
