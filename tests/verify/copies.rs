//! `new --from`, and the figures of an exported statement.

use crate::fixture::*;
use crate::support::{SUM_C, Workspace};

#[test]
fn a_copy_of_a_scored_package_gives_the_same_verdicts_and_points() {
    let space = Workspace::new();
    for (name, text) in [
        (
            "problem.yaml",
            "name: Sum\ntype: scoring\nvalidator_flags: float_absolute_tolerance 0.5",
        ),
        (".timelimit", "1.5"),
        (
            "data/secret/a/testdata.yaml",
            "grader_flags: min\naccept_score: 40",
        ),
        ("data/secret/a/1.in", "1 2\n"),
        ("data/secret/a/1.ans", "3.25\n"),
        (
            "data/secret/b/testdata.yaml",
            "grader_flags: min\naccept_score: 60",
        ),
        ("data/secret/b/1.in", "-5 30\n"),
        ("data/secret/b/1.ans", "25\n"),
        (
            "input_validators/v/v.c",
            &c(&VALIDATOR
                .replace("return (", "return 42 + ((")
                .replace("plain);", "plain));")),
        ),
        ("submissions/accepted/sum.c", SUM_C),
        ("submissions/partially_accepted/three.c", &printing("3L")),
    ] {
        space.write(format!("icpc/{name}"), text);
    }
    space
        .run("new p --from icpc")
        .exits(0)
        .never_says("warning");
    verify(&space).exits(0).status_is("solution-verdicts", "ok");
    let result = space
        .run("judge p icpc/submissions/partially_accepted/three.c --json")
        .json();
    assert_eq!([&result["score"], &result["max_score"]], [40.0, 100.0]);
    assert_eq!(result["time_limit_ms"], 1500);
    space
        .run("new p --from icpc")
        .exits(2)
        .stderr_has("not empty");
}

#[test]
fn a_copy_of_a_bundled_problem_or_a_plain_folder_can_be_edited_and_judged() {
    let space = Workspace::new();
    space
        .sum_problem()
        .write("a.c", SUM_C)
        .run("new p --from sum")
        .exits(0);
    space.run("judge p a.c --json").verdict_is("AC");
    space.run("new tour --from 27526").exits(0);
    assert_eq!(
        space.read("tour/problem.toml"),
        include_str!("../../problems/27526/problem.toml")
    );
    assert!(
        !space
            .path("tour/checker.rs")
            .metadata()
            .unwrap()
            .permissions()
            .readonly()
    );
}

#[test]
fn export_carries_the_figures_of_a_statement_and_names_those_that_it_cannot() {
    let space = sound();
    space
        .write(
            "p/statement.md",
            "![a tree](img/my%20tree.png)\n\n![gone](gone.png) ![secret](../key.png)",
        )
        .write("p/img/my tree.png", "picture")
        .write("key.png", "private");
    space
        .run("export p --out x")
        .exits(0)
        .stderr_has("gone.png is left out")
        .stderr_has("key.png is left out");
    assert_eq!(
        space.list("x/problem_statement"),
        ["my_tree.png", "problem.en.tex"]
    );
    assert!(
        space
            .read("x/problem_statement/problem.en.tex")
            .contains("{my_tree.png}")
    );
}
