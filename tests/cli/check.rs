//! `hardcase check`.

use crate::support::Workspace;

const BOARD: &str = "1 0 3\n4 2 5\n7 8 6\n";

#[test]
fn a_wrong_1525_count_is_shown_with_the_board_and_a_shortest_solution() {
    let space = Workspace::new();
    space.write("in", BOARD);
    space
        .run_with_stdin("check 1525 in -", "3\n")
        .exits(0)
        .stdout_has("AC");
    let outcome = space.run_with_stdin("check 1525 in -", "4\n");
    outcome
        .exits(1)
        .stdout_has("expected 3, found 4")
        .stdout_has("4 2 5")
        .stdout_has("2 up, 5 left, 6 up");
}

#[test]
fn a_1525_count_must_be_one_plainly_spelled_integer() {
    let space = Workspace::new();
    for output in [&b"03"[..], b"+3", b"3.0", b"3 3", b"", b"\xFF"] {
        space
            .write("in", BOARD)
            .write("out", output)
            .run("check 1525 in out --json")
            .verdict_is("WA");
    }
}

#[test]
fn an_answer_that_disagrees_with_the_search_is_a_judge_error() {
    let space = Workspace::new();
    space
        .write("in", BOARD)
        .write("out", "3\n")
        .write("ans", "4\n");
    space
        .run("check 1525 in out ans --json")
        .verdict_is("JE")
        .message_has("the jury's answer is wrong");
}

#[test]
fn both_tours_of_one_row_are_accepted() {
    let space = Workspace::new();
    for tour in [
        "12#\n21#\n2#1\n#21\n#12\n1#2\n",
        "12#\n1#2\n#12\n#21\n2#1\n21#\n",
    ] {
        space
            .write("in", "1 3\n")
            .write("out", tour)
            .run("check 27526 in out --json")
            .verdict_is("AC");
    }
}

#[test]
fn a_wrong_tour_is_told_the_board_its_line_and_the_rule() {
    let space = Workspace::new();
    for (input, tour, message) in [
        ("1 3\n", "21#\n", "solved"),
        (
            "1 3\n",
            "12#\n21#\n12#\n",
            "board 3 (line 3) repeats board 1 (line 1)",
        ),
        ("1 3\n", "12#\n21#\n", "ends after 2 of the 6 boards"),
        ("1 2\n", "1#\n#1\n1#\n", "nothing may follow"),
        (
            "2 2\n",
            "12\n3#\n13\n2#\n",
            "board 2 (line 3) is not one step from board 1: cells (1,2) and (2,1)",
        ),
        ("1 2\n", "1 #\n# 1\n", "line 1"),
        ("2 1\n", "1#\n#1\n", "line 1"),
    ] {
        space.write("in", input).write("out", tour);
        space
            .run("check 27526 in out --json")
            .verdict_is("WA")
            .message_has(message);
    }
}

#[test]
fn a_call_that_cannot_be_checked_exits_2_and_says_why() {
    let space = Workspace::new();
    space.sum_problem().write("in", BOARD).write("out", "3\n");
    for (call, cause) in [
        ("check 1525 out out", "out is not a valid input"),
        ("check 1525 in missing", "cannot read missing"),
        ("check 1525 in sum", "sum is a folder"),
        ("check 1525 - -", "only one of"),
        ("check sum in out", "give an ANSWER file"),
        (
            "check sum in out out --checker token",
            "did you mean `tokens`?",
        ),
        ("check sum in out out --checker float:-1", "tolerance"),
        ("solve sum in", "has no solver"),
    ] {
        space.run(call).exits(2).stdout_is("").stderr_has(cause);
    }
}

#[test]
fn a_stored_test_supplies_the_answer_and_the_difference_is_shown() {
    let space = Workspace::new();
    let outcome = space
        .sum_problem()
        .run_with_stdin("check sum sum/2.in -", "26\n");
    outcome
        .exits(1)
        .stdout_has("-5 30")
        .stdout_has("-    1 | 25")
        .stdout_has("+    1 | 26");
}

#[test]
fn tests_that_differ_only_in_blanks_keep_their_own_answers() {
    let space = Workspace::new();
    space
        .write("p/1.in", "a b\n")
        .write("p/1.ans", "1\n")
        .write("p/2.in", "a  b\n")
        .write("p/2.ans", "2\n");
    space
        .write("out", "2\n")
        .run("check p p/2.in out --json")
        .verdict_is("AC");
    space
        .run_with_stdin("check p - out", "a   b\n")
        .exits(2)
        .stderr_has("give an ANSWER file");
}
