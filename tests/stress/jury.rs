//! Failures that are not the solution's.

use crate::fixtures::{kit, number_c, numbers};
use crate::support::{Outcome, needs};

#[track_caller]
fn blames(outcome: &Outcome, words: &[&str]) {
    let failure = outcome.failure("JE");
    assert!(
        words
            .iter()
            .all(|word| failure["message"].as_str().unwrap().contains(word)),
        "{words:?}\n{outcome}"
    );
}

#[test]
fn a_jury_program_that_crashes_or_does_not_compile_is_named() {
    let workspace = numbers(1);
    workspace
        .write(
            "crash.c",
            number_c(r#"fputs("last words\n", stderr); __builtin_trap();"#),
        )
        .write("typo.c", "int main( {");
    for (role, others) in [
        ("generator", "--reference echo.c"),
        ("reference", "--generator seed.c"),
        ("validator", "--generator seed.c --reference echo.c"),
        ("checker", "--generator seed.c --reference echo.c"),
    ] {
        for (file, words) in [("crash.c", "last words"), ("typo.c", "does not compile")] {
            let outcome = workspace.run(&format!(
                "stress echo.c {others} --{role} {file} --cases 5 --json"
            ));
            blames(&outcome, &[file, words]);
        }
    }
}

#[test]
fn an_invalid_input_is_blamed_on_the_generator_and_kept() {
    let workspace = numbers(1);
    workspace.write("refuse.c", number_c("return 1;"));
    let outcome = workspace.run("stress echo.c --generator seed.c --validator refuse.c --json -j1");
    blames(&outcome, &["the generator seed.c", ".hardcase/failures"]);
    assert!(!workspace.list(".hardcase/failures").is_empty());
}

#[test]
fn a_kit_generator_that_fails_is_named_with_its_reason() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(1);
    for (source, reason) in [
        (kit("print(1 // 0)"), "ZeroDivisionError"),
        (kit("print(c.integer(2, 1))"), "integer(2, 1)"),
        (kit("print(c.integer(1, 1e9))"), "integer(1, 1000000000.0)"),
        (kit("c.require(False)"), "`require` discarded"),
        (kit("print(1)") + "raise KeyError('too late')\n", "too late"),
    ] {
        workspace.write("gen.py", source);
        blames(
            &workspace.run("stress echo.c --generator gen.py -j1 --json"),
            &["the generator gen.py", reason],
        );
    }
}

#[test]
fn a_solution_that_does_not_compile_is_ce() {
    let workspace = numbers(1);
    workspace.write("typo.c", "int main( {");
    let outcome = workspace.run("stress typo.c --generator seed.c --json");
    outcome
        .stdout_has("typo.c")
        .never_says("hardcase_warm")
        .failure("CE");
}

#[test]
fn a_jury_program_that_crashes_in_a_thread_is_named_though_it_exits_with_0() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(1);
    workspace.write(
        "thread.py",
        "import threading\nthreading.Thread(target=lambda: 1 // 0).start()\n",
    );
    workspace.write(
        "Thread.rs",
        "fn main() { let _ = std::thread::spawn(|| panic!()).join(); }",
    );
    for (file, cause) in [
        ("thread.py", "thread.py crashed"),
        ("Thread.rs", "panicked"),
    ] {
        for role in ["generator", "reference", "validator", "checker"] {
            let generator = if role == "generator" {
                ""
            } else {
                "--generator seed.c"
            };
            let outcome = workspace.run(&format!(
                "stress echo.c {generator} --{role} {file} --cases 5 --json"
            ));
            blames(&outcome, &[role, cause]);
        }
    }
}

#[test]
fn a_validator_may_reject_by_an_assertion_but_a_missing_module_is_its_own_fault() {
    if needs("python3") {
        let workspace = numbers(1);
        let line = "stress echo.c --generator seed.c --validator v.py --json";
        blames(
            &workspace.write("v.py", "assert False").run(line),
            &["the generator seed.c"],
        );
        blames(
            &workspace.write("v.py", "import nosuch").run(line),
            &["the validator v.py crashed", "nosuch"],
        );
    }
}

#[test]
fn a_node_checker_that_throws_a_string_has_crashed() {
    if needs("node") {
        let outcome = numbers(1)
            .write("c.js", "throw 'boom';")
            .run("stress echo.c --generator seed.c --checker c.js --json");
        blames(&outcome, &["the checker c.js crashed"]);
    }
}

#[test]
fn a_generator_that_hangs_on_a_seed_after_the_failing_one_is_not_waited_for() {
    let workspace = numbers(1);
    workspace.write(
        "crash.c",
        number_c("for (volatile int i = 0; i < 50000000; i++); abort();"),
    );
    let line = "stress crash.c --seed 1 --cases 9 --shrink-time 0s -j2 --json -v --generator";
    let run_with = |statement: &str| {
        let head = "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v)";
        let generator = format!("{head} {{ {statement} puts(v[1]); }}\n");
        workspace
            .write("hang.c", generator)
            .run(&format!("{line} hang.c"))
    };
    let first = run_with("").failing_input("RE");
    let outcome = run_with(&format!("while (atol(v[1]) != {});", first.trim()));
    assert_eq!(outcome.failing_input("RE"), first);
    outcome.never_says("a warm run of hang.c did not pass");
}
