//! `tests.lock` and `--update`.

use crate::fixture::{GROUP, Verified, configure, printing, sound, verify};
use crate::support::Workspace;

fn locked() -> Workspace {
    let space = sound();
    configure(&space, GROUP)
        .run("verify p --update --json")
        .exits(0)
        .finds("tests-locked", "note", "added: random-");
    space
}

#[test]
fn a_missing_lock_is_a_warning_and_only_update_writes_it() {
    let space = sound();
    verify(configure(&space, GROUP))
        .exits(0)
        .finds("tests-locked", "warning", "--update");
    assert!(!space.path("p/tests.lock").exists());
    verify(&locked()).is_clean().status_is("tests-locked", "ok");
}

#[test]
fn each_kind_of_change_is_a_fault_until_update_lists_it() {
    let generator = sound().read("p/generator.c");
    let config = |group: &str| configure(&sound(), group).read("p/problem.toml");
    let difference = printing("a - b");
    for (edits, change) in [
        (
            vec![("generator.c", generator.replace("997", "991"))],
            "input changed: random-01, random-02, random-03",
        ),
        (
            vec![
                ("solver.c", difference.clone()),
                ("solutions/accepted/sum.c", difference),
            ],
            "answer changed: random-01",
        ),
        (
            vec![("problem.toml", config(&GROUP.replace('3', "4")))],
            "added: random-04",
        ),
        (
            vec![("problem.toml", config(&GROUP.replace('3', "2")))],
            "removed: random-03",
        ),
        (
            vec![("problem.toml", config(""))],
            "removed: random-01, random-02, random-03",
        ),
    ] {
        let space = locked();
        let before = space.read("p/tests.lock");
        for (name, text) in edits {
            space.write(format!("p/{name}"), text);
        }
        verify(&space)
            .exits(1)
            .finds("tests-locked", "fault", change);
        assert_eq!(space.read("p/tests.lock"), before);
        space
            .run("verify p --update --json")
            .exits(0)
            .finds("tests-locked", "note", change);
        verify(&space).is_clean().status_is("tests-locked", "ok");
    }
}

#[test]
fn update_mends_a_damaged_lock() {
    let space = locked();
    let whole = space.read("p/tests.lock");
    verify(space.write("p/tests.lock", "<<<<<<< HEAD\n"))
        .exits(1)
        .finds("tests-locked", "fault", "tests.lock");
    space.run("verify p --update").exits(0);
    assert_eq!(space.read("p/tests.lock"), whole);
}

#[test]
fn a_lock_of_a_newer_format_is_left_alone() {
    let space = locked();
    let newer = "format = 2\ntests = ['laid out otherwise']\n";
    space
        .write("p/tests.lock", newer)
        .run("verify p --update")
        .exits(2)
        .stderr_has("format 2");
    assert_eq!(space.read("p/tests.lock"), newer);
}

#[test]
fn update_refuses_an_embedded_problem() {
    Workspace::new()
        .run("verify 27526 --update")
        .exits(2)
        .stderr_has("--update cannot change");
}
