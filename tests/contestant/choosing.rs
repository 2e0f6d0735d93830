//! `judge --test`.

use crate::fixtures::number_c;
use crate::support::Workspace;

#[test]
fn only_the_chosen_tests_run_and_the_verdict_says_so() {
    let space = Workspace::new();
    for (name, n) in [("small-1", "1"), ("small-2", "2"), ("big-1", "9")] {
        space
            .write(format!("p/{name}.in"), n)
            .write(format!("p/{name}.ans"), n);
    }
    space.write("a.c", number_c("n %= 5;"));
    space
        .run("judge p a.c --test small-*")
        .exits(0)
        .stdout_has("only");
    let json = space
        .run("judge p a.c --test SMALL-2.in --test big* --all-tests --json")
        .verdict_is("WA")
        .json();
    assert_eq!(
        [&json["tests"][0]["name"], &json["tests"][1]["name"]],
        ["big-1", "small-2"]
    );
    assert_eq!(json["chosen_from"], 3);
    space
        .run("judge p a.c --test smal-1")
        .exits(2)
        .stderr_has("matches no test");

    space.run("judge p a.c --test small-* --resume").exits(0);
    space.run("judge p a.c --resume").exits(1);
}
