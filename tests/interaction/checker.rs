//! A checker that reads a testlib interactor's log.

use crate::fixtures::stage;
use crate::support::Outcome;

pub const CHECKER: &str = r#"#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    char word[256];
    if (argc < 4 || fscanf(fopen(argv[2], "r"), "%255s", word) != 1) return fputs("FAIL an empty log\n", stderr), 3;
    return strcmp(word, "yes") ? fprintf(stderr, "wrong answer the log says %s\n", word), 1 : 0;
}
"#;

fn checked(protocol: &str, scene: &str) -> Outcome {
    let space = stage(
        protocol,
        "full_score = 1\n[checker]\nprogram = 'checker.c'",
        &[scene],
    );
    space
        .write("p/checker.c", CHECKER)
        .run("judge p s.c --json")
}

#[test]
fn the_checker_rules_on_the_log() {
    checked("testlib", "y hw").verdict_is("AC");
    checked("testlib", "n hw")
        .verdict_is("WA")
        .message_has("the log says no");
}

#[test]
fn the_checker_runs_only_after_two_clean_endings() {
    checked("testlib", "n j")
        .verdict_is("WA")
        .message_has("that is not yes");
    checked("testlib", "yk j").verdict_is("RE");
}

#[test]
fn a_failed_checker_is_je_on_that_test() {
    let outcome = checked("testlib", "y j");
    outcome.verdict_is("JE").message_has("an empty log");
    assert_eq!(outcome.json()["tests"][0]["verdict"], "JE");
}

#[test]
fn a_checker_that_would_never_run_is_refused() {
    checked("icpc", "y j")
        .exits(2)
        .stderr_has("only a testlib one can have a checker");
}
