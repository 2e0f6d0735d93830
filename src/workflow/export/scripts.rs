//! The shell that makes a jury program behave as a validator of a pass-fail package. `PROGRAM`
//! stands for its command.

use crate::common::error::{Result, usage};
use crate::common::text::shell_words;
use crate::jury;
use crate::problem::{Flags, Protocol};
use crate::toolchain::{CRASH_VARIABLE, Program};
use crate::workflow::Context;
use crate::workflow::suite::sha256_hex;
use crate::workflow::test::Test;
use std::collections::{BTreeSet, HashMap};

/// Turns testlib's ending into the format's, by the rules in `jury/testlib.rs`: testlib's report
/// file settles it, and without one the lowest score that the program's messages claim counts.
const TESTLIB_VERDICT: &str = r#"code=$? messages="$3/judgemessage.txt" report="$3/report"
[ ! -s "$3/crash" ] || exit 1
passes() { awk -v points="$1" -v full="$full" 'BEGIN { exit !(points + 0 > 0 && points + 0 >= full + 0) }' && exit 42 || exit 43; }
if [ -s "$report" ]; then
    sed 's/.*<result [^>]*>//; s/<\/result>//' "$report" >>"$messages"
    case $(sed 's/.*<result \([^>]*\)>.*/\1/' "$report") in
    *'"accepted"'* | *'pctype = "100"'*) exit 42 ;;
    *'"wrong-answer"'* | *'"presentation-error"'* | *'"unexpected-eof"'* | *pctype*) exit 43 ;;
    *'"points"'*) passes "$(sed 's/.*<result [^>]*points = "\([^"]*\)">\([0-9.]*\).*/\2 \1/' "$report")" ;;
    esac
    exit 1
fi
claims() { [ "$knows_partial" = true ] && grep -a -q -F "partially correct ($1)" "$messages"; }
lowest() { grep -a -o "$1points [-+0-9.eE]*[0-9]" "$messages" | awk '$2 + 0 >= 0 && (!n++ || $2 + 0 < low) { low = $2 + 0 } END { if (n) printf "%.10f", low }'; }
case $code in
1 | 2 | 4 | 8) exit 43 ;;
3) exit 1 ;;
7)
    points=$(grep -a -i -q -s points "$3/output" || lowest ^)
    points=${points:-$(lowest '')}
    [ -z "$points" ] || passes "$points"
    exit 1
    ;;
esac
for percent in $((code - 50)) $code; do
    if [ $percent -le 100 ] && claims $percent; then [ $percent = 100 ] && exit 42 || exit 43; fi
done
[ $code = 0 ] && exit 42 || exit 1"#;

/// A score file is an error in a pass-fail package. Where there is a full score, less than that
/// fails.
const ICPC_VERDICT: &str = r#"code=$?
[ ! -s "$3/crash" ] || exit 1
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
    program: &Program,
    protocol: Protocol,
    args: &[String],
) -> Result<String> {
    let contents = &program.contents;
    let is_interactor = context.problem.interactor.is_some();
    let allows_report =
        |test: &Test| is_interactor || jury::allows_report(&[args, &test.flags.checker].concat());
    let has_report = contents.writes_testlib_report && tests.iter().all(allows_report);
    let report = if has_report {
        r#" "$feedback/report" -appes"#
    } else {
        ""
    };
    let (call, verdict) = match protocol {
        Protocol::Icpc => (r#"PROGRAM "$@""#.to_owned(), ICPC_VERDICT),
        Protocol::Testlib if is_interactor => (
            format!(r#"PROGRAM "$1" "$3/log" "$2"{report} 2>"$3/judgemessage.txt""#),
            TESTLIB_VERDICT,
        ),
        Protocol::Testlib => (
            format!(
                r#"check() {{ input=$1 answer=$2; shift 3; PROGRAM "$input" "$feedback/output" "$answer"{report} "$@"; }}
cat >"$3/output"
check "$@" >"$3/judgemessage.txt" 2>&1"#
            ),
            TESTLIB_VERDICT,
        ),
    };
    let knows_partial = contents.knows_partial_scores;
    let settings = settings(context, tests, args)?;
    Ok(format!(
        r#"feedback=$3 knows_partial={knows_partial}
export {CRASH_VARIABLE}="$3/crash"
rm -f "$3/crash" "$3/report"
{settings}{call}
{verdict}"#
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
    let usual = line_for(&tests[0].flags);
    let mut arms = String::new();
    let mut seen = HashMap::new();
    if tests.iter().all(|test| line_for(&test.flags) == usual) {
        return Ok(usual + "\n");
    }
    for test in tests {
        let hash = sha256_hex(&test.input.load(&context.toolchain.cache)?)?;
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
