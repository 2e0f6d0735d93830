//! `hardcase cache`, and the cache's own limit.

use crate::support::{Outcome, SUM_C, Workspace};
use serde_json::Value;
use std::io::Write;
use std::process::Stdio;

fn with_builds(names: &[&str]) -> Workspace {
    let space = Workspace::with_private_cache();
    space.sum_problem();
    for name in names {
        space.write(format!("{name}.c"), format!("// {name}\n{SUM_C}"));
        assert!(has_to_build(&space, name));
    }
    space
}

fn has_to_build(space: &Workspace, name: &str) -> bool {
    let judged = space.run(&format!("judge sum {name}.c -v"));
    judged
        .exits(0)
        .stderr
        .contains(&format!("building {name}.c"))
}

fn amount(survey: &Value, kind: &str, field: &str) -> u64 {
    let mut kinds = survey["kinds"].as_array().unwrap().iter();
    kinds
        .find(|row| row["kind"] == kind)
        .map_or(0, |row| row[field].as_u64().unwrap())
}

#[test]
fn what_was_used_longest_ago_goes_first() {
    let space = with_builds(&["a", "b", "c"]);
    assert!(!has_to_build(&space, "a"));
    let before = space.run("cache --json").exits(0).json();
    assert_eq!(amount(&before, "builds", "entries"), 3);
    let size = amount(&before, "builds", "bytes") * 5 / 6;
    let after = space.run(&format!("cache --prune {size}B --json")).json();
    assert!(after["bytes"].as_u64().unwrap() <= size);
    assert_eq!(
        ["a", "c", "b"].map(|name| has_to_build(&space, name)),
        [false, false, true]
    );
    space
        .run("cache")
        .stdout_has("builds")
        .stdout_has("past 10 GiB");
}

#[test]
fn ledgers_and_failures_are_never_pruned() {
    let space = with_builds(&["a"]);
    space.write(
        "gen.c",
        "#include <stdio.h>\nint main(void) { puts(\"1 2\"); }\n",
    );
    space
        .write("crash.c", "int main(void) { return 1; }\n")
        .write(".hardcase", "no folder");
    space
        .run("gen --generator gen.c --reference a.c --random 1 --out made")
        .exits(0);
    let found = space
        .run("stress crash.c --generator gen.c --shrink-time 0s --json")
        .exits(1)
        .json();
    let survey = space.run("cache --prune 0 --json").exits(0).json();
    let kinds = survey["kinds"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(kinds.map(|row| &row["kind"])),
        ["ledgers", "failures"]
    );
    assert_eq!(
        space.read(found["failure"]["input_path"].as_str().unwrap()),
        "1 2\n"
    );
}

#[test]
fn what_a_running_hardcase_needs_is_kept() {
    let space = with_builds(&["a"]);
    let generator = "#include <stdio.h>\nint main(void) { printf(\"%200d 2\\n\", 1); }\n";
    space
        .write(
            "p/problem.toml",
            "solver = 'sum.c'\ngenerator = 'gen.c'\n[[tests]]\nname = 't'\n",
        )
        .write("p/sum.c", SUM_C)
        .write("p/gen.c", generator);
    // It waits for its second submission, once the tests are made.
    rustix::fs::mkfifoat(rustix::fs::CWD, space.path("late.c"), 0o600.into()).unwrap();
    let mut command = space.command();
    command.args("judge p a.c late.c -j1 --json".split(' '));
    let judge = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut late = std::fs::File::create(space.path("late.c")).unwrap();

    let survey = space.run("cache --prune 0 --json").exits(0).json();
    late.write_all(SUM_C.as_bytes()).unwrap();
    drop(late);
    Outcome::from_output("judge", &judge.wait_with_output().unwrap()).exits(0);
    assert_eq!(amount(&survey, "tests", "entries"), 1);
    assert!(survey["in_use_bytes"].as_u64() > Some(0) && survey["pruned_bytes"].as_u64() > Some(0));
    assert_eq!(space.run("cache --prune 0 --json").json()["bytes"], 0);
}

#[test]
fn pruning_all_the_time_changes_no_verdict() {
    let space = with_builds(&[]);
    space
        .write(
            "gen.c",
            "#include <stdio.h>\nint main(void) { puts(\"1 2\"); }\n",
        )
        .write("a.c", SUM_C);
    std::thread::scope(|scope| {
        let runs = scope.spawn(|| {
            for line in [
                "judge sum a.c",
                "stress a.c --generator gen.c --reference a.c --cases 50",
            ]
            .repeat(3)
            {
                space.run(line).exits(0);
            }
        });
        while !runs.is_finished() {
            space.run("cache --prune 0").exits(0);
        }
    });
}

#[test]
fn it_prunes_itself_past_its_limit() {
    let space = with_builds(&["a", "b", "c"]);
    let with_limit = |limit: &str| {
        Outcome::of(
            space
                .command()
                .arg("list")
                .env("HARDCASE_CACHE_LIMIT", limit),
        )
    };
    let builds = || amount(&space.run("cache --json").json(), "builds", "entries");
    with_limit("1GiB").exits(0);
    assert_eq!(builds(), 3);
    with_limit("100KiB").exits(0);
    assert_eq!(builds(), 0);
    with_limit("lots")
        .exits(2)
        .stderr_has("HARDCASE_CACHE_LIMIT");
}
