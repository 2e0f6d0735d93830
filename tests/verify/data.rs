//! The checks of the tests, their answers and their generators.

use crate::fixture::{GROUP, Verified, c, configure, printing, sound, verify};

#[test]
fn a_sound_problem_has_no_fault_and_no_warning() {
    let space = sound();
    verify(&space).is_clean();
    space
        .run("verify p")
        .exits(0)
        .stdout_has("0 faults, 0 warnings");
}

#[test]
fn every_invalid_test_is_named_and_the_other_checks_wait() {
    let space = sound();
    space
        .write("p/tests/big.in", "1000 1\n")
        .write("p/tests/spaced.in", "1  1\n");
    let outcome = verify(&space);
    outcome
        .exits(1)
        .finds("tests-valid", "fault", "test big")
        .finds("tests-valid", "fault", "test spaced");
    outcome
        .stdout_has("the other checks wait")
        .never_says("solution-verdicts");
}

#[test]
fn an_invalid_generated_test_is_a_fault() {
    let space = sound();
    configure(&space, GROUP).write("p/generator.c", c(r#"puts("1 2 3");"#));
    verify(&space)
        .exits(1)
        .finds("tests-valid", "fault", "test random-");
}

#[test]
fn having_no_validator_is_a_warning() {
    let space = sound();
    space.write("p/problem.toml", "solver = 'solver.c'\n");
    verify(&space)
        .exits(0)
        .finds("tests-valid", "warning", "no validator");
}

#[test]
fn an_answer_file_that_the_solver_disagrees_with_is_a_fault() {
    let space = sound();
    space.write("p/tests/2.ans", "26\n");
    verify(&space).exits(1).finds(
        "answers-accepted",
        "fault",
        "test 2: the solver's output is rejected",
    );
}

#[test]
fn a_solver_that_answers_differently_each_time_is_a_fault() {
    let space = sound();
    space.write(
        "p/solver.c",
        c(r#"long r; getentropy(&r, sizeof r); printf("%ld\n", r);"#),
    );
    verify(&space).exits(1).finds(
        "answers-accepted",
        "fault",
        "another answer the second time",
    );
}

#[test]
fn an_answer_that_the_checker_rejects_is_a_fault() {
    let space = sound();
    configure(
        &space,
        "[checker]\nprogram = 'checker.c'\nprotocol = 'testlib'\n",
    )
    .write("p/checker.c", c("return 1;"));
    verify(&space).exits(1).finds(
        "answers-accepted",
        "fault",
        "test 1: its answer is rejected",
    );
}

#[test]
fn a_jury_program_that_does_not_compile_or_crashes_is_a_fault() {
    for (name, source) in [
        ("solver.c", printing("a +")),
        ("solver.c", c("abort();")),
        ("validator.c", c("no such thing")),
        ("generator.c", c("return 9;")),
    ] {
        let space = sound();
        configure(&space, GROUP).write(format!("p/{name}"), source);
        verify(&space).exits(1).finds("jury-runs", "fault", name);
    }
}

#[test]
fn a_test_may_repeat_a_sample_but_not_another_test() {
    let space = sound();
    space
        .write("p/samples/1.in", "1 2\n")
        .write("p/samples/1.ans", "3\n");
    verify(&space).is_clean();
    space.write("p/tests/3.in", "1 2\r\n");
    verify(&space).exits(1).finds(
        "tests-distinct",
        "fault",
        "tests 1 and 3 have the same input",
    );
}

#[test]
fn a_generator_that_ignores_its_seed_makes_duplicates() {
    let space = sound();
    configure(&space, GROUP).write("p/generator.c", c(r#"printf("%d 7\n", rand() % 999);"#));
    verify(&space)
        .exits(1)
        .finds("tests-distinct", "fault", "uses its seed");
}

#[test]
fn an_unseeded_generator_is_a_fault_and_is_never_locked() {
    let space = sound();
    let body =
        r#"unsigned r[2]; getentropy(r, sizeof r); printf("%u %u\n", r[0] % 999, r[1] % 999);"#;
    configure(&space, GROUP).write("p/generator.c", c(body));
    for _ in 0..2 {
        let outcome = space.run("verify p --update --json");
        outcome.exits(1).finds(
            "generators-deterministic",
            "fault",
            "generator.c made another input",
        );
    }
    assert!(!space.path("p/tests.lock").exists());
}

#[test]
fn a_generator_seeded_by_the_second_of_the_clock_is_a_fault() {
    let space = sound();
    let body = r#"srand(time(0) + atol(argv[1])); int a = rand() % 999; printf("%d %d\n", a, rand() % 999);"#;
    configure(&space, GROUP).write("p/generator.c", c(body));
    verify(&space)
        .exits(1)
        .finds("generators-deterministic", "fault", "not from the clock");
}
