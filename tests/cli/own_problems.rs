//! Users' problem folders, with jury programs that know nothing of the kits.

use crate::support::{SUM_C, Workspace};
use serde_json::Value;
use std::collections::BTreeSet;

/// Prints its arguments.
const ECHO: &str = r#"#include <stdio.h>
int main(int argc, char **argv) { for (int i = 1; i < argc; i++) printf("%s%c", argv[i], i + 1 < argc ? ' ' : '\n'); }
"#;
const FAILS: &str = "int main(void) { return 9; }\n";
const SMALL: &str = "[[tests]]\nname = 'small'\nargs = ['10']\ncount = 3\n";

/// The problem `p`: add the generator's argument and its seed.
pub fn generated_sum(rest_of_config: &str) -> Workspace {
    let space = Workspace::new();
    space.write(
        "p/problem.toml",
        format!("format = 1\nsolver = 'solver.c'\ngenerator = 'generator.c'\n{rest_of_config}"),
    );
    space
        .write("p/solver.c", SUM_C)
        .write("p/generator.c", ECHO)
        .write("main.c", SUM_C);
    space
}

fn suite(space: &Workspace) -> Vec<Value> {
    space.run("gen p --out -").exits(0).json_lines()
}

#[test]
fn samples_run_first_then_stored_tests_then_generated_ones() {
    let space = generated_sum(SMALL);
    space
        .write("p/samples/z.in", "1 2\n")
        .write("p/samples/z.ans", "3\n")
        .write("p/tests/unanswered.in", "2 2\n");
    let report = space.run("judge p main.c --json").verdict_is("AC").json();
    let names: Vec<_> = report["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| &test["name"])
        .collect();
    assert_eq!(
        names,
        ["sample-z", "unanswered", "small-01", "small-02", "small-03"]
    );
}

#[test]
fn a_plain_generator_gets_its_arguments_and_a_32_bit_seed_of_its_own() {
    let space = generated_sum(
        "[[tests]]\nname = 'last'\nargs = ['10']\ncount = 9\n[[tests]]\nname = 'placed'\nargs = ['{seed}', '10']\n",
    );
    let seed_of = |test: &Value| {
        let input = test["input"].as_str().unwrap().trim_end();
        let seed = if test["name"] == "placed-01" {
            input.strip_suffix(" 10")
        } else {
            input.strip_prefix("10 ")
        };
        seed.unwrap().parse::<i32>().unwrap()
    };
    assert_eq!(
        suite(&space)
            .iter()
            .map(seed_of)
            .collect::<BTreeSet<_>>()
            .len(),
        10
    );
}

#[test]
fn a_seed_depends_only_on_the_name_of_the_group_and_the_index() {
    let grown = format!(
        "[[tests]]\nname = 'new'\nargs = ['1']\n{}",
        SMALL.replace("count = 3", "count = 5")
    );
    assert_eq!(
        suite(&generated_sum(SMALL)),
        suite(&generated_sum(&grown))[1..4]
    );
}

#[test]
fn a_jury_program_that_fails_is_a_judge_error_that_names_it() {
    for program in ["generator.c", "solver.c"] {
        let space = generated_sum(SMALL);
        space
            .write(format!("p/{program}"), FAILS)
            .run("judge p main.c --json")
            .verdict_is("JE")
            .message_has(program);
    }
}

#[test]
fn a_jury_program_that_does_not_compile_is_not_charged_to_the_submission() {
    let space = generated_sum(SMALL);
    space.write("p/solver.c", "int main(void) { undeclared; }\n");
    space
        .run("judge p main.c --json")
        .verdict_is("JE")
        .message_has("solver.c")
        .message_has("undeclared");
}

#[test]
fn a_jury_program_that_hangs_is_stopped() {
    let space = generated_sum(&format!("[limits]\njury_time = '100ms'\n{SMALL}"));
    space.write(
        "p/generator.c",
        "#include <unistd.h>\nint main(void) { pause(); }\n",
    );
    space
        .run("gen p --out -")
        .exits(3)
        .stderr_has("generator.c");
}

#[test]
fn an_invalid_input_is_blamed_on_the_generator_or_the_file_that_it_came_from() {
    let space = generated_sum(&format!("validator = 'validator.c'\n{SMALL}"));
    space
        .write("p/validator.c", FAILS)
        .run("judge p main.c --json")
        .verdict_is("JE")
        .message_has("generator.c made an input");
    space
        .write("p/tests/1.in", "1 2\n")
        .run("judge p main.c")
        .exits(2)
        .stderr_has("p/tests/1.in is not a valid input");
}

#[test]
fn a_test_with_no_answer_and_no_solver_is_refused() {
    let space = Workspace::new();
    space
        .sum_problem()
        .write("sum/3.in", "0 0\n")
        .write("main.c", SUM_C);
    space
        .run("judge sum main.c")
        .exits(2)
        .stderr_has("test 3: it has no answer file");
}
