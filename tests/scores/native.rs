//! `[[groups]]` and `full_score` in `problem.toml`.

use crate::fixtures::{ICPC_CHECKER, native, scores};

pub const SUBTASKS: &str = "[[groups]]\nname = 'a'\npoints = 20\n[[groups]]\nname = 'b'\npoints = 30\n\
    [[groups]]\nname = 'c'\npoints = 50\nrequires = ['a']\n";

fn subtasks(results: [&str; 5]) -> String {
    scores(&native(
        SUBTASKS,
        &Vec::from_iter(["a-1", "a-2", "b-1", "b-2", "c"].into_iter().zip(results)),
    ))
}

#[test]
fn a_subtask_scores_all_or_nothing_and_judging_goes_on() {
    assert_eq!(
        subtasks(["ok"; 5]),
        "AC 100/100, a AC 20/20, b AC 30/30, c AC 50/50"
    );
    assert_eq!(
        subtasks(["ok", "ok", "crash", "no", "ok"]),
        "RE 70/100, a AC 20/20, b RE 0/30, c AC 50/50"
    );
}

#[test]
fn a_subtask_scores_nothing_without_those_it_requires() {
    assert_eq!(
        subtasks(["ok", "no", "ok", "ok", "ok"]),
        "WA 30/100, a WA 0/20, b AC 30/30, c WA 0/50"
    );
}

#[test]
fn the_worst_partial_score_decides_a_subtask() {
    let results = ["ok", "points 1", "points 0.5", "percent 10", "percent 50"];
    assert_eq!(
        subtasks(results),
        "WA 48/100, a AC 20/20, b WA 3/30, c WA 25/50"
    );
}

#[test]
fn a_jurys_failure_voids_the_score_only_where_the_test_matters() {
    assert_eq!(subtasks(["no", "ok", "fail", "ok", "ok"]), "JE -/-");
    assert_eq!(
        subtasks(["no", "fail", "ok", "ok", "ok"]),
        "WA 30/100, a WA 0/20, b AC 30/30, c WA 0/50"
    );
}

#[test]
fn a_test_still_counts_for_a_second_group_after_its_first_is_lost() {
    let settings = "[[groups]]\nname = 'all'\npoints = 40\ntests = ['*']\n\
        [[groups]]\nname = 'each'\npoints = 60\ntests = ['[12]', '[234]']\nscoring = 'sum'\n";
    let space = native(
        settings,
        &[("1", "no"), ("2", "ok"), ("3", "points 0.5"), ("4", "ok")],
    );
    // 15 points a test: 0 + 15 + 7.5 + 15.
    assert_eq!(scores(&space), "WA 37.5/100, all WA 0/40, each WA 37.5/60");
}

#[test]
fn thirds_add_up_to_the_whole() {
    assert_eq!(
        scores(&native(
            "full_score = 7",
            &[("1", "ok"), ("2", "points 7"), ("3", "percent 100")]
        )),
        "AC 100/100"
    );
}

#[test]
fn without_groups_full_score_gives_the_mean_percentage() {
    assert_eq!(
        scores(&native(
            "full_score = 10",
            &[("1", "points 3"), ("2", "ok")]
        )),
        "WA 65/100"
    );
}

#[test]
fn more_than_the_full_score_is_je() {
    native("", &[("1", "points 3")])
        .run("judge p s.c --json")
        .verdict_is("JE")
        .message_has("`full_score`");
}

#[test]
fn a_source_that_does_not_compile_scores_nothing() {
    let space = native(SUBTASKS, &[("a", "ok"), ("b", "ok"), ("c", "ok")]);
    assert_eq!(scores(space.write("s.c", "nonsense")), "CE 0/100");
}

#[test]
fn a_problem_without_points_has_no_score() {
    assert_eq!(scores(&native("", &[("1", "ok")])), "AC -/-");
}

#[test]
fn a_faulty_group_is_refused_with_the_reason() {
    for (group, reason) in [
        ("name = 'a'\npoints = -1", "`points` must be 0 or more"),
        (
            "name = 'a'\npoints = 1\nrequires = ['z']",
            "no earlier group is called `z`",
        ),
        (
            "name = 'a'\npoints = 1\n[[groups]]\nname = 'a'\npoints = 1",
            "another group has this name",
        ),
        ("name = 'z'\npoints = 1", "the group `z` lacks tests"),
        (
            "name = 'a'\npoints = 1\ntests = ['a', 'typo*']",
            "no name matches `typo*`",
        ),
        ("name = 'a'\npoints = 1\ntests = []", "`tests` is empty"),
        (
            "name = 'a'\npoints = 1\nfull_score = 5",
            "above the first heading",
        ),
    ] {
        native(&format!("[[groups]]\n{group}"), &[("a", "ok")])
            .run("judge p s.c")
            .exits(2)
            .stderr_has(reason);
    }
}

#[test]
fn a_short_score_from_an_icpc_checker_is_wa_too() {
    let space = native(
        "",
        &[
            ("1", "score 5"),
            ("2", "score_multiplier 0.2"),
            ("3", "score 10"),
        ],
    );
    space.write(
        "p/problem.toml",
        "full_score = 10\n[checker]\nprogram = 'checker.c'\nprotocol = 'icpc'\n",
    );
    assert_eq!(
        scores(space.write("p/checker.c", ICPC_CHECKER)),
        "WA 56.666666667/100"
    );
}
