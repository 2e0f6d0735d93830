//! Which problems `verify` takes, its one exit code, and its JSON.

use crate::fixture::{Verified, printing, sound, sound_in, verify};
use crate::support::{Outcome, Workspace};

fn shelf() -> Workspace {
    ["problems/a", "problems/b", "problems/c"]
        .into_iter()
        .fold(Workspace::new(), sound_in)
}

/// The problem of each line for this check.
fn problems_with(outcome: &Outcome, check: &str) -> Vec<String> {
    let lines = outcome
        .json_lines()
        .into_iter()
        .filter(|line| line["check"] == check);
    lines
        .map(|line| line["problem"].as_str().unwrap_or_default().to_owned())
        .collect()
}

#[test]
fn with_no_argument_it_takes_this_folder_or_else_all_under_problems() {
    let space = shelf();
    assert_eq!(
        problems_with(space.run("verify --json").exits(0), "tests-locked"),
        ["a", "b", "c"]
    );
    let inside = Outcome::of(
        space
            .command()
            .args(["verify", "--json"])
            .current_dir(space.path("problems/b")),
    );
    assert_eq!(problems_with(inside.exits(0), "tests-locked"), ["b"]);
    Workspace::new()
        .run("verify")
        .exits(2)
        .stderr_has("name one");
}

#[test]
fn a_fault_in_one_problem_fails_the_call_and_the_rest_are_checked() {
    let space = shelf();
    let outcome = space
        .write("problems/a/tests/3.in", "1 2\n")
        .run("verify --json");
    assert_eq!(
        problems_with(outcome.exits(1), "tests-locked"),
        ["a", "b", "c"]
    );
    space.run("verify b c").exits(0);
}

#[test]
fn a_problem_that_does_not_load_exits_2_under_its_own_name_and_the_rest_are_checked() {
    let space = shelf();
    let outcome = space
        .write("problems/b/problem.toml", "solvr = 'solver.c'\n")
        .run("verify --json");
    outcome
        .exits(2)
        .stderr_has("solvr")
        .finds("problem-loads", "fault", "solvr");
    assert_eq!(problems_with(&outcome, "problem-loads"), ["problems/b"]);
    assert_eq!(problems_with(&outcome, "tests-locked"), ["a", "c"]);
    space
        .run("verify")
        .exits(2)
        .stdout_has("checks of problems/b")
        .stdout_has("1 fault, 0 warnings");
}

#[test]
fn json_has_a_line_for_each_check_and_each_solution() {
    let outcome = verify(sound().write("p/solutions/wrong_answer/product.c", printing("a * b")));
    let lines = outcome.is_clean().json_lines();
    assert!(
        lines
            .iter()
            .all(|line| line["schema"] == 1 && line["problem"] == "p"),
        "{outcome}"
    );
    let names: Vec<_> = lines
        .iter()
        .map(|line| {
            line["check"]
                .as_str()
                .or(line["submission"].as_str())
                .unwrap()
        })
        .collect();
    let expected = "tests-valid jury-runs answers-accepted checker-probes tests-distinct validator-probes \
        solutions/accepted/sum.c solutions/wrong_answer/product.c \
        solution-verdicts tests-strong time-limit generators-deterministic tests-locked";
    assert_eq!(names.join(" "), expected);
    let wrong = lines.iter().find(|line| line["verdict"] == "WA").unwrap();
    assert!(
        wrong["expected"] == "WA"
            && wrong["as_expected"] == true
            && wrong["tests"][1]["verdict"] == "WA"
    );
}

#[test]
fn file_names_stay_text_on_the_terminal() {
    let space = sound();
    space
        .write("p/solutions/accepted/\x1b[2Jx.c", printing("a * b"))
        .write("p/tests/\x1b[2J.in", "1 2\n");
    space
        .run("verify p --color always")
        .exits(1)
        .stdout_has("x.c should get AC")
        .never_says("\x1b[2J");
}
