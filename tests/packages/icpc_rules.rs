//! Clauses of the ICPC format, as its own tools read them.

use crate::fixtures::*;
use crate::support::{SUM_C, SUM_PY, needs};

#[test]
fn only_exit_code_42_means_valid() {
    let space = icpc("");
    space
        .write("p/input_validators/range.c", validator(42, 0))
        .write("bad.in", "1 100\n");
    space
        .run("validate p bad.in")
        .exits(1)
        .stdout_has("only exit code 42");
    space.run("validate p p/data/secret/1.in").exits(0);
}

#[test]
fn validation_data_is_tried() {
    let space = icpc(MODERN);
    space.write("p/data/invalid_input/high.in", "1 100\n");
    for (folder, output) in [("invalid_output", "4"), ("valid_output", " 3")] {
        space
            .write(format!("p/data/{folder}/a.in"), "1 2\n")
            .write(format!("p/data/{folder}/a.ans"), "3\n")
            .write(format!("p/data/{folder}/a.out"), output);
    }
    space.run("verify p").exits(0).stdout_has("3 cases");
    space
        .write("p/data/invalid_input/high.in", "1 2\n")
        .write("p/data/invalid_output/a.out", "3")
        .write("p/data/valid_output/a.out", "4");
    let outcome = space.run("verify p");
    outcome
        .exits(1)
        .stdout_has("this invalid input")
        .stdout_has("this invalid output")
        .stdout_has("this valid output");
}

#[test]
fn stated_limits_on_code_languages_and_output_hold() {
    let space = icpc(&format!(
        "{MODERN}languages: [c]\nlimits: {{code: 1, output: 1, compilation_time: 9}}"
    ));
    space
        .write("long.c", SUM_C.to_owned() + &" ".repeat(1024))
        .write("sum.rs", "fn main() {}");
    space.write(
        "loud.c",
        SUM_C.replace(
            "long a, b;",
            r#"long a, b; fprintf(stderr, "%2000000d", 1);"#,
        ),
    );
    space
        .run("judge p sum.c --json")
        .verdict_is("AC")
        .stderr_has("`compilation_time` is ignored");
    space
        .run("judge p long.c --json")
        .verdict_is("CE")
        .message_has("1 KiB");
    space
        .run("judge p sum.rs --json")
        .verdict_is("CE")
        .message_has("languages: c");
    space.run("judge p loud.c --json").verdict_is("OLE");
}

#[test]
fn python_runs_under_pypy_where_the_format_or_the_package_says() {
    if !needs("pypy3") || !needs("python3") {
        return;
    }
    let space = icpc("");
    space.write("sum.py", SUM_PY);
    assert_eq!(
        space.run("judge p sum.py --json").json()["language"],
        "pypy"
    );
    assert_eq!(
        space.run("judge p sum.py --lang python --json").json()["language"],
        "python"
    );
    let space = polygon();
    space.write(
        "p/problem.xml",
        PROBLEM_XML.replace(r#"sum.c" type="c.gcc"#, r#"sum.py" type="python.pypy3-64"#),
    );
    space
        .write("p/solutions/sum.py", SUM_PY)
        .run("verify p --json")
        .exits(0)
        .stdout_has(r#""language":"pypy""#);
}

#[test]
fn words_and_constants_reach_a_validator_as_they_are_written() {
    let space = icpc(&format!("{MODERN}constants: {{k: {{value: 1e9, tex: y}}}}"));
    let echo = c(r#"fprintf(stderr, "%s %s {{k.value}} {{k.tex}}", argv[4], argv[5]); return 43;"#);
    space.write("p/output_validator/v.c", echo).write(
        "p/data/sample/test_group.yaml",
        "output_validator_args: [n, 007]",
    );
    space.run("judge p sum.c --json").message_has("n 007 1e9 y");
}

#[test]
fn a_name_that_the_format_forbids_is_ignored_with_a_warning() {
    let space = icpc(MODERN);
    space
        .write("p/data/secret/1 (copy).in", "x")
        .write("p/data/secret/-old/1.in", "x");
    space
        .run("judge p sum.c --json")
        .verdict_is("AC")
        .stderr_has("1 (copy).in is ignored")
        .stderr_has("-old is ignored");
}

#[test]
fn domjudges_comments_tags_and_folders_are_read() {
    let space = icpc("");
    std::fs::remove_file(space.path("p/.timelimit")).unwrap();
    space
        .write("p/domjudge-problem.ini", "timelimit = 3 ; seconds\n")
        .write("p/submissions/no_output/quiet.c", c(""));
    let tagged = |tag| format!("// @EXPECTED_RESULTS@: {tag}\n{}", wrong());
    space.write("p/submissions/mixed/a.c", tagged("CORRECT, WRONG-ANSWER"));
    space
        .run("verify p")
        .exits(0)
        .stdout_has("3 solutions")
        .stdout_has("of its 3 s");
    space
        .write("p/submissions/mixed/a.c", tagged("TIMELIMIT"))
        .run("verify p")
        .exits(1)
        .stdout_has("should get TLE");
}

#[test]
fn submissions_yaml_holds_for_groups_messages_and_languages() {
    let space = icpc(MODERN);
    space
        .write("p/output_validator/v.c", icpc_checker())
        .write("p/submissions/rejected/abs.txt", wrong());
    let verify = |rules: &str| {
        space
            .write(
                "p/submissions/submissions.yaml",
                format!("rejected/abs.txt: {{language: c, {rules}}}"),
            )
            .run("verify p")
    };
    verify("message: far off, sample: {permitted: [AC]}, 'secret/{ 1 ,2}': {required: [WA]}")
        .exits(0)
        .stdout_has("2 solutions");
    verify("secret: {permitted: [AC]}")
        .exits(1)
        .stdout_has("test secret/1 gets WA, and not AC");
    verify("message: near")
        .exits(1)
        .stdout_has("no test gets the message `near`");
}

#[test]
fn the_packages_own_margins_count_and_a_repeated_test_is_no_fault() {
    let slow = SUM_C
        .replace(
            "long a, b;",
            "long a, b; while (clock() < CLOCKS_PER_SEC * 0.22);",
        )
        .replace("<stdio.h>", "<stdio.h>\n#include <time.h>");
    let config = |factor| {
        format!(
            "{MODERN}limits: {{time_limit: 0.4, time_multipliers: {{ac_to_time_limit: {factor}}}}}"
        )
    };
    let space = icpc(&config(1.1));
    space
        .write("p/submissions/accepted/sum.c", slow)
        .write("p/data/secret/2.in", "-5 30\n")
        .write("p/data/secret/2.ans", "25\n");
    space
        .run("verify p")
        .exits(0)
        .stdout_has("have the same input");
    space
        .write("p/problem.yaml", config(3.0))
        .run("verify p")
        .exits(1)
        .stdout_has("too tight");
}

#[test]
fn a_secret_answer_need_not_be_an_output() {
    let space = icpc(MODERN);
    let checker = c(
        r#"long a, b, got; char rest; fscanf(fopen(argv[1], "r"), "%ld %ld", &a, &b);
        return scanf("%ld %c", &got, &rest) == 1 && got == a + b ? 42 : 43;"#,
    );
    space
        .write("p/output_validator/v.c", checker)
        .write("p/data/secret/1.ans", "");
    space
        .run("verify p")
        .exits(0)
        .stdout_has("1.ans is rejected");
    space
        .write("p/data/sample/1.ans", "")
        .run("verify p")
        .exits(1);
}
