//! `stress SOLUTION`: the programs beside it, and the inputs on which it failed before.

use crate::fixtures::{ECHO_C, number_c, numbers};
use crate::support::Workspace;

fn folder(bug: &str) -> Workspace {
    let space = numbers(50);
    space.write("brute.c", ECHO_C).write("sol.c", number_c(bug));
    space
}

#[test]
fn the_usual_names_are_taken_and_said() {
    let space = folder("n += n > 20;");
    space
        .write("Validator.py", "assert 1 <= int(input()) <= 50\n")
        .write("gen.txt", "notes");
    let outcome = space.run("stress sol.c --json");
    assert_eq!(outcome.failing_input("WA"), "21\n");
    outcome.stderr_has("generator gen.py, the validator Validator.py, the reference brute.c");
}

#[test]
fn two_candidates_or_none_are_an_error() {
    let space = folder("");
    space.write("brute2.c", ECHO_C).write("alone/sol.c", ECHO_C);
    space
        .run("stress sol.c")
        .exits(2)
        .stderr_has("brute.c, brute2.c")
        .stderr_has("--reference");
    space.run("stress sol.c -r brute2.c --cases 3").exits(0);
    space.run("stress alone/sol.c").exits(2).stderr_has("gen*");
}

#[test]
fn an_interactor_needs_no_problem_folder() {
    let space = folder("n += n == 7;");
    let interactor = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(int(input()) != n)\n";
    space.write("ask.py", interactor);
    let named = "stress sol.c -g gen.py --interactor ask.py --exhaustive --json";
    assert_eq!(space.run(named).failing_input("WA"), "7\n");
    space.write("interactor.py", interactor);
    let failure = space.run("stress sol.c --exhaustive --json").failure("WA");
    assert!(
        failure["transcript"].as_str().unwrap().contains("> 8"),
        "{failure}"
    );
}

#[test]
fn an_input_that_failed_before_runs_first_and_is_not_counted() {
    let space = folder("n += n > 40;");
    assert_eq!(space.run("stress sol.c --json").failing_input("WA"), "41\n");
    space.write("sol.c", number_c("n += n == 41;"));
    let again = space.run("stress sol.c --cases 1 --json");
    assert_eq!(again.failing_input("WA"), "41\n");
    assert_eq!(again.json()["cases"], 0);
    space.run("stress sol.c --cases 1 --seed 1").exits(0);
    space.write("other.c", space.read("sol.c"));
    space.run("stress other.c --cases 1").exits(0);

    space.write("sol.c", number_c(""));
    let json = space.run("stress sol.c --cases 2 --json").exits(0).json();
    assert_eq!([&json["cases"], &json["earlier"]], [2, 1]);
}

#[test]
fn the_inputs_of_another_problem_under_the_same_file_name_are_left_out() {
    let space = folder("n += n > 40;");
    space.run("stress sol.c").exits(1);
    space
        .write("gen.py", "print(1)\n")
        .write("brute.c", number_c(""));
    space.run("stress sol.c --cases 1").exits(0);
}
