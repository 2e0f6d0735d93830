//! `stress`, `verify` and `check` on a guessing game.

use crate::support::Workspace;

const INTERACTOR: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int secret, guess;
    if (argc < 2 || fscanf(fopen(argv[1], "r"), "%d", &secret) != 1) return 3;
    for (int left = 4; left-- && scanf("%d", &guess) == 1;) {
        printf("%d\n", (secret > guess) - (secret < guess));
        fflush(stdout);
        if (guess == secret) return 0;
    }
    return fputs("wrong answer the number was not found\n", stderr), 1;
}
"#;

const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) { printf("%lu\n", strtoul(argv[argc - 1], 0, 10) % 15 + 1); }
"#;

fn bisection(highest: u32) -> String {
    format!(
        r#"#include <stdio.h>
int main(void) {{
    for (int low = 1, high = {highest}, sign = 1; sign;) {{
        int guess = (low + high) / 2;
        printf("%d\n", guess);
        fflush(stdout);
        if (scanf("%d", &sign) != 1) return 1;
        if (sign > 0) low = guess + 1; else high = guess - 1;
    }}
}}
"#
    )
}

fn game() -> Workspace {
    let settings = "solver = 'solver.c'\ngenerator = 'generator.c'\n[interactor]\nprogram = 'interactor.c'\n\
        [[tests]]\nname = 'random'\ncount = 2\n";
    let space = Workspace::new();
    space
        .write("p/problem.toml", settings)
        .write("p/interactor.c", INTERACTOR)
        .write("p/generator.c", GENERATOR);
    space
        .write("p/solver.c", bisection(15))
        .write("p/solutions/wrong_answer/short.c", bisection(14));
    space.write("p/samples/1.in", "15\n");
    space
}

#[test]
fn stress_finds_nothing_against_a_right_solution() {
    let outcome = game().run("stress p p/solver.c --cases 40 --seed 1 --json");
    assert_eq!(outcome.exits(0).json()["cases"], 40);
}

#[test]
fn stress_finds_the_losing_game_and_shows_it() {
    let outcome =
        game().run("stress p p/solutions/wrong_answer/short.c --cases 500 --seed 1 --json");
    let failure = &outcome.exits(1).json()["failure"];
    assert_eq!([&failure["verdict"], &failure["input"]], ["WA", "15\n"]);
    assert!(
        failure["transcript"]
            .as_str()
            .unwrap()
            .starts_with("> 7\n< 1\n> 11\n"),
        "{outcome}"
    );
}

#[test]
fn each_submission_of_a_batch_runs_its_own_program() {
    let space = game();
    space
        .write("all/1.c", bisection(15))
        .write("all/2.c", "int main(void) { return 1; }");
    space
        .write("all/3.c", bisection(14))
        .write("all/4.c", bisection(15) + "\n");
    for jobs in [1, 2] {
        let lines = space
            .run(&format!("judge p all --json -j {jobs}"))
            .json_lines();
        assert_eq!(
            lines
                .iter()
                .map(|line| &line["verdict"])
                .collect::<Vec<_>>(),
            ["AC", "RE", "WA", "AC"]
        );
    }
}

#[test]
fn solve_says_that_the_problem_is_interactive() {
    game()
        .run_with_stdin("solve p", "1\n")
        .exits(2)
        .stderr_has("is interactive");
}

#[test]
fn verify_judges_the_solver_and_the_solutions_against_the_interactor() {
    let space = game();
    space
        .run("verify p")
        .exits(0)
        .stdout_has("solver.c")
        .stdout_has("short.c");
    space
        .write("p/solver.c", bisection(14))
        .run("verify p")
        .exits(1)
        .stdout_has("the number was not found");
}

#[test]
fn check_says_that_there_is_no_output_to_check() {
    game()
        .write("out", "15\n")
        .run("check p p/samples/1.in out")
        .exits(2)
        .stderr_has("interactive");
}
