//! Validators run backward and forward.

use crate::programs::{VALIDATOR, array_c, with_testlib};
use crate::support::needs;

fn values_of(input: &str) -> Vec<u64> {
    let words = input.split_whitespace().skip(1);
    words.map(|word| word.parse().unwrap()).collect()
}

#[test]
fn a_testlib_validator_gives_small_inputs_first_and_then_the_largest_in_each_shape() {
    if !needs("g++") {
        return;
    }
    let workspace = with_testlib();
    let inputs = workspace.inputs("--validator bounds.cpp --random 100 --seed 1");
    assert_eq!(inputs[0], "1\n1\n");
    assert_eq!(
        inputs[..60],
        workspace.inputs("--validator bounds.cpp --random 60 --seed 1 -j1")
    );
    let arrays = inputs.iter().map(|input| values_of(input));
    let largest: Vec<Vec<u64>> = arrays.filter(|values| values.len() == 60_000).collect();
    let has = |shape: fn(&[u64]) -> bool| largest.iter().any(|values| shape(values));
    assert!(has(|values| values.iter().all(|&value| value == 100_000)));
    assert!(has(|values| values.is_sorted_by(|a, b| a < b)));
    assert!(has(|values| values.is_sorted_by(|a, b| a > b)));
}

#[test]
fn a_brute_force_that_cannot_answer_the_largest_inputs_is_spared_them_and_that_is_said() {
    if !needs("g++") {
        return;
    }
    let workspace = with_testlib();
    workspace
        .write("sol.c", array_c(""))
        .write("brute.c", array_c("if (n > 1000) abort();"));
    let line = "stress sol.c --validator bounds.cpp --reference brute.c --cases 61 --seed 1";
    workspace
        .run(line)
        .exits(0)
        .stdout_has("2 cases had no answer");
    workspace.write("sol.c", array_c("if (n > 1000) abort();"));
    let outcome = workspace.run(&format!("{line} --shrink-time 0s --json"));
    assert!(outcome.failing_input("RE").starts_with("60000\n"));
}

#[test]
fn a_large_failing_input_is_reduced_to_the_three_numbers_that_matter() {
    if !needs("g++") {
        return;
    }
    let workspace = with_testlib();
    let values: Vec<String> = (0..50_000u64)
        .map(|at| (1 + at * 7919 % 50_000).to_string())
        .collect();
    workspace.write("big.in", format!("50000\n{}\n", values.join(" ")));
    let count = "int seen = 0; while (n--) \
        seen |= (v[n] == 17) | 2 * (v[n] == 4000) | 4 * (v[n] == 31415);";
    workspace.write(
        "sol.c",
        array_c(&format!("{count} if (seen == 7) abort();")),
    );
    let line = "stress sol.c --input big.in --shrink --shrink-time 300s --json";
    let outcome = workspace.run(&format!("{line} --validator bounds.cpp"));
    assert_eq!(outcome.failing_input("RE"), "3\n17 4000 31415\n");
    assert!(workspace.read("big.in").starts_with("50000\n"));
    workspace
        .run(line)
        .exits(2)
        .stderr_has("--shrink needs a validator");
}

#[test]
fn the_condition_that_stops_every_input_is_named() {
    if !needs("g++") {
        return;
    }
    let workspace = with_testlib();
    let condition =
        r#"ensuref(values[0] * 3 == 100, "a third of 100 is no %d", values[0]); inf.readEof();"#;
    workspace.write(
        "none.cpp",
        crate::programs::VALIDATOR.replace("inf.readEof();", condition),
    );
    let outcome = workspace.run("stress echo.c --validator none.cpp");
    outcome
        .exits(2)
        .stderr_has("no valid input")
        .stderr_has("a third of 100 is no");
}

#[test]
fn a_validator_with_its_own_reader_cannot_run_backward_and_that_is_said() {
    let outcome = with_testlib().run("stress echo.c --validator echo.c");
    outcome.exits(2).stderr_has("cannot run backward");
}

#[test]
fn a_kit_validator_alone_gives_every_input_of_a_bundled_problem() {
    let workspace = with_testlib();
    let mut inputs = [" --from-validator", ""]
        .map(|source| workspace.inputs(&format!("27526 --exhaustive{source}")));
    inputs.iter_mut().for_each(|inputs| inputs.sort());
    assert_eq!((inputs[0].len(), &inputs[0]), (22, &inputs[1]));
}

#[test]
fn one_build_of_a_validator_both_checks_inputs_and_shrinks_them() {
    if !needs("g++") {
        return;
    }
    let workspace = with_testlib();
    let printing = |text: &str| format!("#include <stdio.h>\nint main() {{ printf(\"{text}\"); }}");
    let settings = "inf.maxTokenLength *= 2; if (inf.strict == true) inf.readEof";
    let validator = VALIDATOR.replace("inf.readEof", settings);
    workspace
        .write(
            "own.cpp",
            format!("{validator}// {}\n", workspace.path("").display()),
        )
        .write("sol.c", array_c("if (n > 1) abort();"))
        .write("valid.c", printing("3\\n7 8 9\\n"))
        .write("invalid.c", printing("3\\n7 8 100001\\n"));
    let line = "stress sol.c --validator own.cpp --seed 1 --json -v --generator";
    let outcome = workspace.run(&format!("{line} valid.c"));
    assert_eq!(outcome.failing_input("RE"), "2\n1 1\n");
    assert_eq!(
        outcome.stderr.matches("building own.cpp").count(),
        1,
        "{outcome}"
    );
    let outcome = workspace.run(&format!("{line} invalid.c"));
    assert!(
        outcome.failure("JE")["message"]
            .to_string()
            .contains("out of range")
    );
}
