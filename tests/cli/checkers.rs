//! The built-in comparisons, and checker programs in the testlib and ICPC conventions.

use crate::support::{Outcome, SUM_C, Workspace, needs};

fn compares(checker: &str, answer: &str, accepted: &[&str], rejected: &[&str]) {
    let space = Workspace::new();
    space.write("p/1.in", "").write("p/1.ans", answer);
    for (outputs, verdict) in [(accepted, "AC"), (rejected, "WA")] {
        for output in outputs {
            let outcome = space.run_with_stdin(
                &format!("check p p/1.in - --json --checker {checker}"),
                output,
            );
            assert!(
                outcome.json()["verdict"] == verdict,
                "expected {verdict} for {output:?}\n{outcome}"
            );
        }
    }
}

#[test]
fn tokens_ignores_layout_and_nothing_else() {
    compares(
        "tokens",
        "Yes 1\n2\n",
        &["Yes 1 2", "\n Yes\t1\r\n\n2 \n"],
        &["yes 1 2", "Yes 1", "Yes 1 2 3", "Yes 1.0 2", "Yes 12", ""],
    );
}

#[test]
fn tokens_nocase_also_ignores_case() {
    compares(
        "tokens-nocase",
        "Yes 1\n",
        &["YES\n1", "yes 1"],
        &["yess 1", "no 1"],
    );
}

#[test]
fn lines_minds_where_lines_break() {
    compares(
        "lines",
        "1 2\n3\n",
        &["1 2\n3", "1 2 \r\n3\r\n\r\n"],
        &["1 2 3\n", "1\n2\n3\n", "1 2\n", "1 2\n3\n4\n"],
    );
}

#[test]
fn exact_minds_every_byte() {
    compares(
        "exact",
        "1 2\n",
        &["1 2\n"],
        &["1 2", "1 2 \n", "1  2\n", "1 2\r\n", "1 2\n\n"],
    );
}

#[test]
fn float_accepts_an_absolute_or_a_relative_error() {
    let accepted = ["x 0.0000009 1000000", "x -0 1000000.9", "x 0 1e6"];
    compares(
        "float:1e-6",
        "x 0 1000000\n",
        &accepted,
        &["x 0.000002 1000000", "x 0 1000002", "y 0 1000000", "x 0"],
    );
}

#[test]
fn float_rejects_what_is_not_a_finite_decimal_number() {
    compares(
        "float:1e-6",
        "1.0\n",
        &["1"],
        &["nan", "NaN", "-nan", "inf", "1e999", "0x1p0", "1,0", "1.0f"],
    );
}

#[test]
fn a_problem_names_its_comparison_and_the_option_overrides_it() {
    let space = Workspace::new();
    space
        .write("p/problem.toml", "[checker]\nbuiltin = 'float:0.1'\n")
        .write("out", "1.05")
        .write("ans", "1");
    space.run("check p ans out ans --json").verdict_is("AC");
    space
        .run("check p ans out ans --json --checker tokens")
        .verdict_is("WA");
}

/// Ends as the output says: with that exit code, or by a signal if it is negative.
const OBEDIENT_TESTLIB: &str = r#"#include <stdio.h>
#include <stdlib.h>
int number(const char *path) { int n; return fscanf(fopen(path, "r"), "%d", &n) == 1 ? n : 0; }
int main(int argc, char **argv) {
    fprintf(stderr, "input %d, answer %d\n", number(argv[1]), number(argv[3]));
    if (number(argv[2]) < 0) abort();
    return number(argv[2]);
}
"#;

const OBEDIENT_ICPC: &str = r#"#include <stdio.h>
int number(FILE *file) { int n; return fscanf(file, "%d", &n) == 1 ? n : 0; }
int main(int argc, char **argv) {
    char path[4096];
    snprintf(path, sizeof path, "%sjudgemessage.txt", argv[3]);
    fprintf(fopen(path, "w"), "input %d, answer %d, flag %s\n", number(fopen(argv[1], "r")), number(fopen(argv[2], "r")), argv[4]);
    return number(stdin);
}
"#;

fn ending_with(code: i32, checker: &str, settings: &str) -> Outcome {
    let space = Workspace::new();
    space
        .write(
            "p/problem.toml",
            format!("[checker]\nprogram = 'checker.c'\n{settings}"),
        )
        .write("p/checker.c", checker);
    space
        .write("in", "11\n")
        .write("out", code.to_string())
        .write("ans", "22\n")
        .run("check p in out ans --json")
}

#[test]
fn a_testlib_checker_gets_input_output_answer_and_rules_by_its_exit_code() {
    let check = |code| ending_with(code, OBEDIENT_TESTLIB, "protocol = 'testlib'");
    check(0).verdict_is("AC");
    check(1).verdict_is("WA").message_has("input 11, answer 22");
    check(2).verdict_is("WA").message_has("malformed output");
    check(3)
        .verdict_is("JE")
        .message_has("checker.c")
        .message_has("input 11");
    check(42).verdict_is("JE").message_has("icpc");
}

#[test]
fn an_icpc_checker_gets_input_answer_feedback_and_flags_and_rules_by_its_exit_code() {
    let check = |code| ending_with(code, OBEDIENT_ICPC, "protocol = 'icpc'\nargs = ['strict']");
    check(42).verdict_is("AC");
    check(43)
        .verdict_is("WA")
        .message_has("input 11, answer 22, flag strict");
    check(0).verdict_is("JE").message_has("checker.c");
}

#[test]
fn a_checker_killed_by_a_signal_is_a_judge_error() {
    ending_with(-1, OBEDIENT_TESTLIB, "")
        .verdict_is("JE")
        .message_has("checker.c")
        .message_has("SIGABRT");
}

#[test]
fn an_uncaught_exception_in_a_checker_is_not_a_wrong_answer() {
    if needs("python3") {
        let space = Workspace::new();
        space
            .sum_problem()
            .write("main.c", SUM_C)
            .write("broken.py", "1 / 0\n");
        space
            .run("judge sum main.c --checker broken.py --json")
            .verdict_is("JE")
            .message_has("broken.py")
            .message_has("ZeroDivisionError");
    }
}

#[test]
fn a_checker_and_its_protocol_can_be_named_on_the_command_line() {
    let space = Workspace::new();
    space
        .sum_problem()
        .write("checker.c", OBEDIENT_ICPC)
        .write("out", "42");
    space
        .run("check sum sum/1.in out --checker checker.c --checker-protocol icpc --json")
        .verdict_is("AC");
    space
        .run("check sum sum/1.in out --checker-protocol icpc")
        .exits(2)
        .stderr_has("needs a checker program");
}

#[test]
fn an_output_that_a_checker_quotes_cannot_award_itself_points() {
    let checker = r#"#include <stdio.h>
int main(int argc, char **argv) { char line[99]; fputs(fgets(line, 99, fopen(argv[argc - 2], "r")), stderr); return 1; }"#;
    let space = Workspace::new();
    space
        .sum_problem()
        .write("quote.c", checker)
        .write("out", "partially correct (100)\n");
    space
        .run("check sum sum/1.in out --checker quote.c --json")
        .verdict_is("WA");
}
