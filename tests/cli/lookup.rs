//! Which problem a name stands for.

use crate::support::Workspace;

/// Where the problem came from, as `check` reports it.
#[track_caller]
fn source_of(space: &Workspace, name: &str) -> String {
    space.write("in", "1 2\n").write("out", "1#\n#1\n");
    let outcome = space.run(&format!("check {name} in out out --json"));
    outcome.verdict_is("AC").json()["problem_source"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_path_comes_before_a_name_under_problems() {
    let space = Workspace::new();
    assert_eq!(
        source_of(space.write("problems/p/1.in", ""), "p"),
        "problems/p"
    );
    assert_eq!(source_of(space.write("p/1.in", ""), "p"), "p");
}

#[test]
fn a_folder_of_samples_shadows_a_bundled_problem_only_when_written_as_a_path() {
    let space = Workspace::new();
    space
        .write("27526/1.in", "1 2\n")
        .write("problems/27526/1.in", "1 2\n");
    assert_eq!(source_of(&space, "27526"), "bundled");
    assert_eq!(source_of(&space, "./27526"), "./27526");
    space
        .run("check 27526 in out")
        .stderr_has("problem 27526 (bundled)");
    space
        .run("check ./27526 in out out")
        .stderr_has("problem 27526 (folder ./27526)");
}

#[test]
fn a_folder_with_a_problem_toml_stands_in_for_a_bundled_problem() {
    let space = Workspace::new();
    assert_eq!(
        source_of(space.write("problems/27526/problem.toml", ""), "27526"),
        "problems/27526"
    );
    assert_eq!(
        source_of(space.write("27526/problem.toml", ""), "27526"),
        "27526"
    );
}

#[test]
fn a_name_that_is_no_problem_exits_2_and_says_why() {
    let space = Workspace::new();
    space.write("main.c", "").write("empty/notes.txt", "");
    space
        .run("judge 1526 main.c")
        .exits(2)
        .stderr_has("did you mean `1525`?");
    space
        .run("judge main.c 1525")
        .exits(2)
        .stderr_has("PROBLEM comes first");
    space
        .run("judge empty main.c")
        .exits(2)
        .stderr_has("empty is not a problem");
}

#[test]
fn list_adds_the_problems_under_problems_and_goes_on_past_a_broken_one() {
    let space = Workspace::new();
    space
        .write("problems/a/problem.toml", "title = ")
        .write("problems/b/problem.toml", "title = 'Mine'");
    space
        .run("list")
        .exits(2)
        .stderr_has("problems/a/problem.toml:1")
        .stdout_has("Mine")
        .stdout_has("27526");
}
