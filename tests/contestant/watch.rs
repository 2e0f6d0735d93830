//! `--watch`.

use crate::fixtures::{number_c, numbers};
use crate::running::Running;
use crate::support::Workspace;
use std::fs;

#[test]
fn each_way_of_saving_runs_it_again() {
    let space = Workspace::new();
    let source = |code| "#include \"by.h\"\n".to_owned() + &number_c(code);
    space
        .write("a.c", source("n += BY;"))
        .write("by.h", "#define BY 1\n")
        .write("1.in", "700\n");
    let running = Running::start(space.command(), "run a.c 1.in --watch");
    running.until("701");
    space.write("by.h", "#define BY 2\n");
    running.until("702");
    space.write("a.c.new", source("n -= BY;"));
    fs::rename(space.path("a.c.new"), space.path("a.c")).unwrap();
    running.until("698");
    fs::rename(space.path("a.c"), space.path("a.c~")).unwrap();
    space.write("a.c", "not C");
    running.until("CE");
    space.write("a.c", source("n *= BY;"));
    running.until("1400");
}

#[test]
fn a_save_cancels_the_run_in_progress() {
    let space = numbers(3);
    space.write("a.c", number_c(""));
    let running = Running::start(
        space.command(),
        "stress a.c -g gen.py -r echo.c --time 1h --watch",
    );
    running.until("seed");
    space.write("a.c", number_c("n++;"));
    running.until("cancelled");
    running.until("WA");
}

#[test]
fn the_test_that_failed_last_runs_first() {
    let space = Workspace::new();
    for n in ["1", "2", "3"] {
        space
            .write(format!("p/{n}.in"), n)
            .write(format!("p/{n}.ans"), n);
    }
    space.write("a.c", number_c("n += n == 3;"));
    let running = Running::start(space.command(), "judge p a.c --watch --json");
    running.until("watching");
    space.write("a.c", number_c("n++;"));
    let shown = running.until("watching");
    assert!(shown.contains(r#""tests":[{"name":"3""#), "{shown}");
}
