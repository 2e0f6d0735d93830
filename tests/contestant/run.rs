//! `hardcase run`, and the options for building that it shares.

use crate::fixtures::{number_c, numbers};
use crate::running::Running;
use crate::support::{HARDCASE, Outcome, SUM_C, Workspace, needs};
use std::process::Command;

#[test]
fn standard_output_is_the_programs_and_the_rest_goes_to_standard_error() {
    let space = Workspace::new();
    space.write("a.c", number_c(r#"fputs("a remark", stderr);"#));
    space.write("1.in", "1\n").write("2.in", "\u{feff}2\r\n");
    space
        .run("run a.c 1.in 2.in")
        .exits(0)
        .stdout_is("1\n2\n")
        .stderr_has("a remark")
        .stderr_has("exited with code 0")
        .stderr_has("iB");
    space
        .run_with_stdin("run a.c", "7")
        .exits(0)
        .stdout_is("7\n");
    let json = space.run("run a.c 2.in --json").verdict_is("AC").json();
    assert_eq!([&json["output"], &json["stderr"]], ["2\n", "a remark"]);
    space.run("run a.c 3.in").exits(2).stderr_has("3.in");
}

#[test]
fn any_other_ending_is_exit_1() {
    let space = Workspace::new();
    space.write(
        "a.c",
        number_c("if (n == 1) return 3; for (volatile int i = n; i == 2;);"),
    );
    space
        .run_with_stdin("run a.c", "1")
        .exits(1)
        .stderr_has("code 3");
    space
        .run_with_stdin("run a.c --time-limit 100ms", "2")
        .exits(1)
        .stderr_has("TLE");
    space.write("b.c", "int main( {");
    space
        .run("run b.c")
        .exits(1)
        .stdout_is("")
        .stderr_has("b.c:1");
}

#[test]
fn a_pipe_is_answered_line_by_line() {
    let space = Workspace::new();
    let echo = r#"do printf("got %ld\n", n), fflush(stdout), fprintf(stderr, "saw %ld\n", n);
        while (scanf("%ld", &n) == 1);"#;
    space.write("a.c", number_c(echo));
    let mut running = Running::start(space.command(), "run a.c");
    running.send("1\n");
    running.until("got 1");
    running.send("2\n");
    running.until("saw 2");
    running.child.stdin.take();
    running.until("exited with code 0");
    assert!(running.child.wait().unwrap().success());
}

#[test]
fn on_a_terminal_a_line_comes_unflushed_and_controls_stay_text() {
    if !needs("script") {
        return;
    }
    let space = Workspace::new();
    space.write(
        "a.c",
        number_c(r#"printf("\033[2Jgot %ld\n", n); scanf("%ld", &n);"#),
    );
    let mut script = Command::new("script");
    script.args(["-qec", &format!("{HARDCASE} run a.c"), "/dev/null"]);
    script
        .current_dir(space.root())
        .env("HARDCASE_CACHE", space.cache());
    let mut running = Running::start(script, "");
    running.until("Ctrl-D");
    running.send("41\n");
    let shown = running.until("got 41");
    assert!(shown.contains(r"\u{1b}[2Jgot 41"), "{shown}");
    running.send("42\n");
    running.until("exited with code 0");
}

#[test]
fn definitions_flags_and_a_personal_header_reach_each_command() {
    let space = numbers(3);
    let header = "#ifdef LOCAL\n#include \"debug.h\"\n#else\n#define SHIFT 1\n#endif\n";
    space
        .write("a.c", header.to_owned() + &number_c("n += SHIFT;"))
        .write("mine/debug.h", "#define SHIFT BY\n");
    space.write("p/1.in", "5\n").write("p/1.ans", "5\n");
    for call in [
        "judge p a.c",
        "stress a.c -g seed.c -r echo.c --cases 3 --seed 1 --shrink-time 0s",
    ] {
        space.run(call).exits(1).stdout_has("WA");
        space
            .run(&format!("{call} -D LOCAL --flag -DBY=0 --include mine"))
            .exits(0);
    }
    space
        .run("run a.c p/1.in -DLOCAL -D BY=10 --include mine")
        .stdout_is("15\n");
    space.run("run a.c -D 1x").exits(2).stderr_has("letters");
}

#[test]
fn the_replay_command_keeps_the_options() {
    let space = numbers(3);
    space.write("a.c", number_c("\n#ifdef BUG\nn++;\n#endif\n"));
    let failure = space
        .run("stress a.c -g gen.py -r echo.c -D BUG --json")
        .failure("WA");
    let mut shell = Command::new("sh");
    shell.args(["-c", failure["replay"].as_str().unwrap()]);
    Outcome::of(
        shell
            .current_dir(space.root())
            .env("HARDCASE_CACHE", space.cache()),
    )
    .exits(1);
}

#[test]
fn a_flag_that_the_compiler_does_not_know_is_named() {
    let space = Workspace::new();
    space.write("a.c", SUM_C);
    let outcome = space.run("run a.c --flag=-fno-such-thing");
    assert_ne!(outcome.code, Some(0));
    outcome.stderr_has("-fno-such-thing");
}
