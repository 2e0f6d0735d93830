//! The verdicts of a problem's own solutions, and the strength of its tests.

use crate::fixture::{Verified, c, configure, printing, sound, verify};

/// Right on both stored tests.
const WRONG_WHEN_LARGE: &str = "a + b + (a > 500)";

#[test]
fn a_solution_in_the_wrong_folder_is_a_fault() {
    let space = sound();
    space.write("p/solutions/accepted/off.c", printing("a + b + 1"));
    space.write("p/solutions/accepted/typo.c", printing("a +"));
    space.write("p/solutions/wrong_answer/dies.c", c("abort();"));
    let outcome = verify(&space);
    outcome.exits(1).finds(
        "solution-verdicts",
        "fault",
        "off.c should get AC, and gets WA; test 1",
    );
    outcome.finds(
        "solution-verdicts",
        "fault",
        "typo.c should get AC, and gets CE",
    );
    outcome.finds(
        "solution-verdicts",
        "fault",
        "dies.c should get WA, and gets RE",
    );
}

#[test]
fn the_matrix_shows_each_solution_on_every_test() {
    let space = sound();
    space.write(
        "p/solutions/wrong_answer/first.c",
        printing("a + b + (a == 1)"),
    );
    space.write("p/solutions/run_time_error/dies.c", c("abort();"));
    let outcome = space.run("verify p");
    let rows: Vec<Vec<_>> = outcome
        .stdout
        .lines()
        .map(|line| line.split_whitespace().take(3).collect())
        .collect();
    for row in [
        ["AC", "accepted/sum.c", ".."],
        ["WA", "wrong_answer/first.c", "W."],
        ["RE", "run_time_error/dies.c", "RR"],
    ] {
        assert!(rows.contains(&row.to_vec()), "expected {row:?}\n{outcome}");
    }
    outcome
        .exits(0)
        .stdout_has("first.c is caught by only one test, 1")
        .never_says("dies.c is caught");
}

#[test]
fn weak_tests_are_a_fault_that_the_offered_counterexample_mends() {
    let space = sound();
    let outcome = verify(space.write(
        "p/solutions/wrong_answer/large.c",
        printing(WRONG_WHEN_LARGE),
    ));
    outcome.exits(1).finds(
        "solution-verdicts",
        "fault",
        "large.c should get WA, and gets AC",
    );
    outcome.finds("tests-strong", "fault", "stress finds this counterexample");
    let check = outcome.check("tests-strong");
    let advice = check["findings"][0]["advice"].as_str().unwrap();
    let (found, folder) = advice
        .strip_prefix("copy ")
        .unwrap()
        .split_once(" into ")
        .unwrap();
    let found = space.path(found);
    std::fs::copy(&found, space.path(folder).join(found.file_name().unwrap())).unwrap();
    verify(&space).is_clean();
}

#[test]
fn weak_tests_are_a_fault_where_stress_cannot_run() {
    for (config, cause) in [
        ("", "no generator"),
        ("generator = 'generator.c'\n", "no solver"),
    ] {
        let space = sound();
        space
            .write("p/problem.toml", config)
            .write("p/tests/1.ans", "3\n")
            .write("p/tests/2.ans", "25\n");
        space.write(
            "p/solutions/wrong_answer/large.c",
            printing(WRONG_WHEN_LARGE),
        );
        verify(&space)
            .exits(1)
            .finds("tests-strong", "fault", cause)
            .status_is("tests-locked", "ok");
    }
}

#[test]
fn a_checker_that_crashes_after_a_solution_has_already_failed_is_a_fault() {
    let checker = r#"long found, expected; char more; FILE *out = fopen(argv[2], "r");
if (fscanf(out, "%ld", &found) != 1 || fscanf(out, " %c", &more) == 1) return 1;
if (found == -150) abort();
return fscanf(fopen(argv[3], "r"), "%ld", &expected) != 1 || found != expected;"#;
    let space = sound();
    configure(
        &space,
        "[checker]\nprogram = 'checker.c'\nprotocol = 'testlib'\n",
    )
    .write("p/checker.c", c(checker));
    space.write("p/solutions/wrong_answer/product.c", printing("a * b"));
    verify(&space).exits(1).finds(
        "solution-verdicts",
        "fault",
        "the jury fails on solutions/wrong_answer/product.c",
    );
}

#[test]
fn a_file_that_cannot_be_judged_and_a_lack_of_accepted_solutions_are_warnings() {
    let space = sound();
    std::fs::rename(
        space.path("p/solutions/accepted/sum.c"),
        space.path("p/solutions/accepted/sum.xyz"),
    )
    .unwrap();
    let outcome = verify(&space);
    outcome
        .exits(0)
        .finds("solution-verdicts", "warning", "sum.xyz is skipped")
        .never_says("--lang");
    outcome.finds("solution-verdicts", "warning", "no accepted solution");
}
