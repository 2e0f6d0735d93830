//! `--exhaustive`, and when a run may call itself complete.

use crate::fixtures::{kit, number_c, numbers};
use crate::support::{Workspace, needs};

const ECHO: &str = "stress echo.c --generator gen.py --reference echo.c --exhaustive";

#[test]
fn every_input_is_run_once() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(1);
    workspace.write(
        "gen.py",
        kit("n = c.integer(1, 4)\nprint(n, *c.integers(n, -3, 3))"),
    );
    let json = workspace.run(&format!("{ECHO} --json")).proves(2800).json();
    assert!(
        json["distinct"] == 2800 && json["seed"].is_null() && json["schema"] == 1,
        "{json}"
    );
    workspace
        .run(ECHO)
        .exits(0)
        .stdout_has("all 2,800 inputs pass")
        .never_says("repeats");
}

#[test]
fn discarded_cases_are_not_counted() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(1);
    workspace.write(
        "gen.py",
        kit("n = c.integer(1, 99)\nprint(n)\nc.require(n % 10 == 0)"),
    );
    workspace.run(&format!("{ECHO} --json")).proves(9);
}

#[test]
fn a_generator_with_no_inputs_proves_nothing() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(1);
    workspace.write("gen.py", kit("c.require(c.integer(1, 3) > 5)"));
    workspace
        .run(ECHO)
        .exits(3)
        .stdout_has("gen.py has no inputs");
}

#[test]
fn a_run_is_complete_only_if_its_cases_reach_the_last_input() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(50);
    workspace
        .run(&format!("{ECHO} --cases 49"))
        .exits(4)
        .stdout_has("the first 49 of 50 inputs");
    let json = workspace
        .run(&format!("{ECHO} --cases 49 --json"))
        .exits(4)
        .json();
    assert!(
        json["complete"] == false && json["cases"] == 49 && json["failure"].is_null(),
        "{json}"
    );
    workspace
        .run(&format!("{ECHO} --cases 50 --json"))
        .proves(50);
    workspace
        .run(&format!("{ECHO} --cases 51 --json"))
        .proves(50);
}

#[test]
fn a_space_too_large_is_estimated_and_running_out_of_time_is_incomplete() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(1);
    workspace.write("gen.py", kit("c.line(c.integers(30, 0, 9))"));
    let outcome = workspace.run(&format!("{ECHO} --time 200ms"));
    outcome
        .exits(4)
        .stderr_has("about 10^30 inputs: too many to finish")
        .stdout_has("incomplete");
}

#[test]
fn the_last_input_is_not_missed() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(300);
    workspace.write("sol.c", number_c("if (n == 300) n++;"));
    let outcome =
        workspace.run("stress sol.c --generator gen.py --reference echo.c --exhaustive --json");
    assert_eq!(outcome.failing_input("WA"), "300\n");
    assert_eq!(outcome.json()["cases"], 300);
}

#[test]
fn a_generator_that_prints_its_seed_cannot_be_exhausted() {
    numbers(1)
        .run("stress echo.c --generator seed.c --exhaustive")
        .exits(2)
        .stderr_has("its inputs cannot be listed");
}

#[test]
fn a_generator_that_draws_again_for_ever_is_told_to_use_require() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(1);
    workspace.write(
        "gen.py",
        kit("while c.integer(0, 1) == 0:\n    pass\nprint(1)"),
    );
    workspace.run(ECHO).exits(3).stdout_has("`require`");
}

/// Iterative deepening, which is quick on the first boards. It is wrong on one board, three moves
/// from the goal.
const ONE_BOARD_C: &str = r#"#include <stdio.h>
#include <string.h>
char b[10];
int solves(int at, int left) {
    if (!left) return !strcmp(b, "123456780");
    int next[] = {at - 3, at + 3, at % 3 ? at - 1 : -1, at % 3 < 2 ? at + 1 : -1}, found = 0;
    for (int i = 0; i < 4 && !found; i++) {
        int to = next[i];
        if (to < 0 || to > 8) continue;
        b[at] = b[to], b[to] = '0';
        found = solves(to, left - 1);
        b[to] = b[at], b[at] = '0';
    }
    return found;
}
int main(void) {
    for (int i = 0; i < 9; i++) scanf(" %c", b + i);
    int moves = 0;
    while (moves < 9 && !solves(strchr(b, '0') - b, moves)) moves++;
    printf("%d\n", moves + !strcmp(b, "123046758"));
}
"#;

#[test]
fn a_solution_that_is_wrong_on_one_board_is_caught() {
    let workspace = Workspace::new();
    workspace.write("sol.c", ONE_BOARD_C);
    let outcome = workspace.run("stress 1525 sol.c --exhaustive --json");
    assert_eq!(outcome.failing_input("WA"), "1 2 3\n0 4 6\n7 5 8\n");
}

#[test]
fn the_reference_is_not_run_for_a_checker_that_needs_no_answer() {
    let workspace = Workspace::new();
    workspace
        .write("sol.c", ONE_BOARD_C)
        .write("crash.c", number_c("abort();"));
    let outcome = workspace.run("stress 1525 sol.c --reference crash.c --exhaustive --cases 7");
    outcome.exits(4).stdout_has("the first 7 of");
}
