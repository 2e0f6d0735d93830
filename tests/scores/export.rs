//! An exported package is pass-fail, and each test of it passes exactly where it did.

use crate::fixtures::{ICPC_CHECKER, native};
use crate::polygon;
use crate::support::Workspace;
use std::process::Command;

#[track_caller]
fn keeps_verdicts(space: &Workspace, expected: &[&str]) {
    space.run("export p --out q").exits(0);
    for problem in ["p", "q"] {
        let judged = space
            .run(&format!("judge {problem} s.c --json --all-tests"))
            .json();
        let verdicts: Vec<_> = judged["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| &test["verdict"])
            .collect();
        assert_eq!(verdicts, expected, "{problem}: {judged}");
    }
}

#[test]
fn polygon_points_are_held_against_each_tests_own_worth() {
    let tests = [
        ("", 5, "points 5"),
        ("", 30, "points 6"),
        ("", 30, "points 30"),
        ("", 0, "points 0"),
    ];
    keeps_verdicts(&polygon::package("", &tests), &["AC", "WA", "AC", "WA"]);
}

#[test]
fn a_percentage_passes_only_at_100_whatever_exit_code_it_makes() {
    let tests = [
        ("1", "percent 0"),
        ("2", "percent 42"),
        ("3", "percent 50"),
        ("4", "percent 100"),
    ];
    keeps_verdicts(&native("", &tests), &["WA", "WA", "WA", "AC"]);
}

#[test]
fn an_icpc_checkers_score_decides_and_leaves_no_score_file() {
    let tests = [
        ("1", "score 10"),
        ("2", "score 9.5"),
        ("3", "score_multiplier 0.5"),
        ("4", "ok"),
        ("5", "no"),
    ];
    let space = native("", &tests);
    space.write(
        "p/problem.toml",
        "full_score = 10\n[checker]\nprogram = 'checker.c'\nprotocol = 'icpc'\n",
    );
    keeps_verdicts(
        space.write("p/checker.c", ICPC_CHECKER),
        &["AC", "WA", "WA", "AC", "WA"],
    );

    let script = "q/output_validators/checker/build && mkdir feedback && \
        echo score 10 | q/output_validators/checker/run s.c s.c feedback/";
    assert_eq!(
        Command::new("sh")
            .args(["-c", script])
            .current_dir(space.root())
            .status()
            .unwrap()
            .code(),
        Some(42)
    );
    assert!(space.list("feedback").is_empty());
}
