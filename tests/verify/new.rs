//! `hardcase new`.

use crate::fixture::Verified;
use crate::support::{Workspace, needs};

fn is_complete(options: &str, extension: &str) {
    let space = Workspace::new();
    space
        .run(&format!("new problems/p {options}"))
        .exits(0)
        .stdout_has("hardcase verify problems/p\n");
    let outcome = space.run("verify --json");
    outcome
        .is_clean()
        .status_is("tests-locked", "ok")
        .status_is("tests-strong", "ok");
    for slip in [
        "made 2^64",
        "dropped",
        "doubled",
        "a space at the end",
        "no last newline",
        "CRLF",
        "empty last line",
    ] {
        outcome.never_says(slip);
    }
    let wrong = format!("problems/p/solutions/wrong_answer/allows_empty.{extension}");
    assert_eq!(
        space
            .run(&format!("stress p {wrong} --exhaustive --json"))
            .exits(1)
            .json()["failure"]["input"],
        "1\n-1\n"
    );
}

#[test]
fn the_default_problem_is_in_rust_and_passes_verify() {
    is_complete("", "rs");
}

#[test]
fn the_cpp_problem_passes_verify() {
    if needs("g++") {
        is_complete("--lang cpp", "cpp");
    }
}

#[test]
fn the_python_problem_passes_verify() {
    if needs("python3") {
        is_complete("--lang python", "py");
    }
}

#[test]
fn nothing_is_written_over_or_among_existing_files() {
    let space = Workspace::new();
    space
        .write("p/statement.md", "mine")
        .run("new p")
        .exits(2)
        .stderr_has("not empty");
    space
        .run("new p/statement.md")
        .exits(2)
        .stderr_has("p/statement.md");
    assert_eq!(space.list("p"), ["statement.md"]);
    assert_eq!(space.read("p/statement.md"), "mine");
}

#[test]
fn a_fresh_repository_counts_as_empty() {
    let space = Workspace::new();
    let outcome = space.write(".git/HEAD", "").run("new . --json");
    for name in outcome.exits(0).json()["files"].as_array().unwrap() {
        assert!(space.path(name.as_str().unwrap()).is_file(), "{name}");
    }
    assert!(space.read("problem.toml").contains("solver.rs"));
}

#[test]
fn the_next_command_can_be_pasted_into_a_shell() {
    Workspace::new()
        .run_args(["new", "my problem"])
        .exits(0)
        .stdout_has("hardcase verify 'my problem'\n");
}

#[test]
fn an_unknown_language_is_refused_with_the_known_ones() {
    let space = Workspace::new();
    space
        .run("new p --lang java")
        .exits(2)
        .stderr_has("rust, cpp, python");
    assert!(!space.path("p").exists());
}
