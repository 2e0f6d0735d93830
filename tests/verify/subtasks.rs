//! Groups with bounds of their own, and solutions with an expected score.

use crate::fixture::*;
use crate::support::Workspace;

const GROUPS: &str = "[[groups]]\nname = 'small'\npoints = 30\ntests = ['1']\nvalidator_args = ['--most', '9']\n\
    [[groups]]\nname = 'large'\npoints = 70\ntests = ['1', '2']\n";

/// `partial/a.c` passes the first group alone.
fn with_subtasks(tables: &str) -> Workspace {
    let space = sound();
    let validator = VALIDATOR.replace("b > 999", "b > (argc > 2 ? atoi(argv[2]) : 999)");
    configure(&space, &format!("{GROUPS}{tables}"))
        .write("p/validator.c", c(&validator))
        .write(
            "p/solutions/partial/a.c",
            printing("labs(a) + b").replace("<stdio.h>", "<stdio.h>\n#include <stdlib.h>"),
        );
    space
}

#[test]
fn a_test_must_be_in_a_group_and_within_its_bounds() {
    let space = with_subtasks("");
    verify(&space).status_is("tests-grouped", "ok");
    space
        .write("p/tests/1.in", "1 10\n")
        .write("p/tests/3.in", "4 4\n")
        .write("p/samples/1.in", "5 5\n");
    let outcome = verify(&space);
    outcome
        .exits(1)
        .finds(
            "tests-grouped",
            "fault",
            "test 1 is not valid in the group small",
        )
        .finds("tests-grouped", "fault", "test 3 is in no group");
    assert_eq!(
        outcome.check("tests-grouped")["findings"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn two_groups_may_each_have_a_copy_of_one_input() {
    for (large, status) in [("'2', '3'", "ok"), ("'1', '2', '3'", "fault")] {
        let space = sound();
        configure(&space, &GROUPS.replace("'1', '2'", large))
            .write("p/tests/3.in", space.read("p/tests/1.in"));
        verify(&space).status_is("tests-distinct", status);
    }
}

#[test]
fn a_solution_is_held_to_its_score_its_verdicts_and_its_groups() {
    for (keys, code) in [
        ("score = 30", 0),
        ("score = 70", 1),
        ("score = 100", 1),
        ("verdicts = ['AC', 'wa']", 0),
        ("verdicts = ['AC', 'TLE']", 1),
        ("passes = ['small']", 0),
        ("passes = []", 1),
        ("passes = ['small']\nverdicts = ['TLE']", 1),
    ] {
        let space = with_subtasks(&format!("[solutions.'partial/a.c']\n{keys}"));
        verify(&space)
            .exits(code)
            .status_is("solution-verdicts", ["ok", "fault"][code as usize]);
    }
}

#[test]
fn solutions_are_shown_by_group() {
    let outcome = with_subtasks("[solutions.'partial/a.c']\nscore = 30").run("verify p");
    let squeezed = Vec::from_iter(outcome.stdout.split_whitespace()).join(" ");
    let table = "solution small large score expected accepted/sum.c AC 30 AC 70 100/100 AC partial/a.c AC 30 WA 0 30/100 30 points";
    assert!(squeezed.contains(table), "{outcome}");
}

#[test]
fn a_wrong_table_is_named() {
    for (table, cause) in [
        (
            "[solutions.'partial/b.c']\nscore = 30",
            "there is no `partial/b.c`",
        ),
        ("[solutions.'partial/a.c']\nscore = 130", "from 0 to 100"),
        (
            "[solutions.'partial/a.c']\npasses = ['tiny']",
            "no group is called `tiny`",
        ),
        (
            "[solutions.'partial/a.c']\nverdicts = ['OK']",
            "`OK` is none of",
        ),
        ("[solutions.'partial/a.c']", "give `score`"),
    ] {
        verify(&with_subtasks(table)).exits(2).stderr_has(cause);
    }
}
