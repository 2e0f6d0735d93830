//! `hardcase validate`.

use crate::support::Workspace;

#[test]
fn every_departure_from_the_format_is_named_with_its_place() {
    let space = Workspace::new();
    for (input, place, found) in [
        (&b"2 3\r\n"[..], "line 1, column 4", "0x0D"),
        (b"\xEF\xBB\xBF2 3\n", "line 1, column 1", "byte-order mark"),
        (b"\xFF\xFE2\0 \x003\0\n\0", "line 1, column 1", "UTF-16"),
        (b"2\t3\n", "line 1, column 2", "0x09"),
        (b"2 3 \n", "line 1, column 4", "a space"),
        (b"2  3\n", "line 1, column 3", "a space"),
        (b"2 3\n\n", "line 2, column 1", "0x0A"),
        (b"2 3", "line 1, column 4", "the end of the file"),
        (b"02 3\n", "line 1, column 1", "02"),
        (b"", "line 1, column 1", "the end of the file"),
    ] {
        space
            .write("a.in", input)
            .run("validate 27526 a.in")
            .exits(1)
            .stdout_has(&format!("a.in: {place}"))
            .stdout_has(found);
    }
}

#[test]
fn each_input_of_a_folder_gets_a_line_of_json() {
    let space = Workspace::new();
    space
        .write("d/1.in", "3 3\n")
        .write("d/2.in", "1 1\n")
        .write("d/10.in", "2 5\n")
        .write("d/1.ans", "");
    let lines = space.run("validate 27526 d --json").exits(1).json_lines();
    let found: Vec<_> = lines
        .iter()
        .map(|line| (line["input"].as_str().unwrap(), line["valid"] == true))
        .collect();
    assert_eq!(
        found,
        [("d/1.in", true), ("d/2.in", false), ("d/10.in", false)]
    );
}

#[test]
fn a_missing_file_exits_2_and_the_rest_are_still_validated() {
    let space = Workspace::new();
    space
        .write("a.in", "1 9\n")
        .run("validate 27526 a.in")
        .exits(0);
    space
        .run("validate 27526 gone.in a.in")
        .exits(2)
        .stderr_has("gone.in")
        .stdout_has("1 of 2 inputs valid");
}

#[test]
fn a_plain_validator_accepts_with_0_or_42_and_its_death_is_a_judge_error() {
    let validator = r#"#include <stdio.h>
#include <signal.h>
int main(void) { int code; scanf("%d", &code); if (code < 0) raise(SIGSEGV); fputs("FAIL too odd\n", stderr); return code; }
"#;
    let space = Workspace::new();
    space
        .write("p/problem.toml", "validator = 'v.c'")
        .write("p/v.c", validator);
    space.run_with_stdin("validate p -", "0").exits(0);
    space.run_with_stdin("validate p -", "42").exits(0);
    space
        .run_with_stdin("validate p -", "3")
        .exits(1)
        .stdout_has("standard input: too odd");
    space
        .run_with_stdin("validate p -", "-1")
        .exits(3)
        .stderr_has("v.c");
}

#[test]
fn a_problem_without_a_validator_does_not_call_inputs_valid() {
    Workspace::new()
        .sum_problem()
        .run("validate sum sum/1.in")
        .exits(2)
        .stderr_has("has no validator");
}

#[test]
fn judge_refuses_a_stored_test_whose_layout_could_trip_a_right_solution() {
    let validator = r#"#include <stdio.h>
#include <string.h>
int main(void) { char text[99] = ""; return !fread(text, 1, 98, stdin) || strcmp(text, "1 2\n"); }"#;
    let space = Workspace::new();
    space
        .write("p/problem.toml", "validator = 'v.c'")
        .write("p/v.c", validator)
        .write("p/tests/1.ans", "3\n");
    space.write("sum.c", crate::support::SUM_C);
    for (input, code) in [("1 2", 0), ("1 2 \n\n", 0), ("\n1 2\n", 2), ("1\t2\n", 2)] {
        space
            .write("p/tests/1.in", input)
            .run("judge p sum.c")
            .exits(code);
    }
}
