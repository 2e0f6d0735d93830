//! A cache that is deleted, a disk that fills, and what a killed or interrupted run leaves.

use crate::machine;
use crate::support::{Outcome, SUM_C, Workspace, needs};
use rustix::process::{Pid, Signal, kill_process};
use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

fn start(workspace: &Workspace, line: &str) -> Child {
    let mut command = workspace.command();
    command.args(line.split(' '));
    let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    piped.spawn().unwrap()
}

/// Waits until a run with `-v` has logged `cue`, and discards the rest of its log.
fn wait_for_log(child: &mut Child, cue: &str) {
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(cue)), "no `{cue}`");
    thread::spawn(|| lines.count());
}

fn finish(child: Child) -> Outcome {
    Outcome::from_output("hardcase", &child.wait_with_output().unwrap())
}

fn slow_tests(workspace: &Workspace) {
    for index in 0..10 {
        workspace.write(format!("p/tests/{index}.in"), format!("{index} 0\n"));
        workspace.write(format!("p/tests/{index}.ans"), format!("{index}\n"));
    }
    let sleepy = SUM_C.replace("long a, b;", "usleep(200000); long a, b;");
    workspace.write("p/a.c", format!("#include <unistd.h>\n{sleepy}"));
    workspace.write("p/problem.toml", "solver = 'a.c'");
}

#[test]
fn a_cache_that_is_deleted_during_a_run_is_named_and_nothing_is_stored() {
    if !needs("python3") {
        return;
    }
    let workspace = Workspace::with_private_cache();
    slow_tests(&workspace);
    workspace.write(
        "a.py",
        format!("import time\ntime.sleep(0.2)\n{}", crate::support::SUM_PY),
    );
    for name in ["a.py", "p/a.c"] {
        let mut child = start(&workspace, &format!("judge p {name} -j1 -v --json"));
        wait_for_log(&mut child, "ready in");
        fs::remove_dir_all(workspace.cache().join("v1")).unwrap();
        finish(child).verdict_is("JE").message_has("cache");
        let again = workspace.run(&format!("judge p {name} --resume --json"));
        again.verdict_is("AC");
    }
}

#[test]
fn an_interrupted_verify_does_not_claim_to_have_found_no_fault() {
    let workspace = Workspace::with_private_cache();
    slow_tests(&workspace);
    let mut child = start(&workspace, "verify p -j1 -v");
    wait_for_log(&mut child, "ready in");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let outcome = finish(child);
    let last_line = outcome.exits(130).stdout.lines().last().unwrap();
    assert!(last_line.starts_with("incomplete"), "{outcome}");
}

#[test]
fn the_draft_of_a_killed_run_is_removed_by_the_next_but_that_of_a_live_one_is_not() {
    let workspace = Workspace::new();
    slow_tests(&workspace);
    let sleeper = "#include <unistd.h>\nint main(void) { sleep(60); }";
    workspace.write("sleep.c", sleeper).write("sum.c", SUM_C);
    let drafts = || {
        let names = workspace.list("out");
        names.iter().filter(|name| name.starts_with('.')).count()
    };
    let mut child = start(
        &workspace,
        "judge p sleep.c --time-limit 60s --csv out/a.csv",
    );
    let started = Instant::now();
    while drafts() == 0 {
        assert!(started.elapsed() < Duration::from_secs(60));
        thread::sleep(Duration::from_millis(10));
    }
    workspace.run("judge p sum.c --csv out/b.csv").exits(0);
    assert_eq!(drafts(), 1);
    child.kill().unwrap();
    child.wait().unwrap();
    workspace.run("judge p sum.c --csv out/b.csv").exits(0);
    assert_eq!(workspace.list("out"), ["b.csv"]);
}

#[test]
fn a_zip_that_does_not_fit_gives_one_message_with_the_cause() {
    let workspace = Workspace::new();
    let squares = (0..50_000_u64).map(|n| format!("{}\n", n * n % 999_983));
    workspace
        .write("p/1.in", squares.collect::<String>())
        .write("p/1.ans", "1\n");
    fs::create_dir(workspace.path("out")).unwrap();
    let mut command = workspace.command();
    command.args(["export", "p", "--out", "out/p.zip"]);
    machine::small_disk(&mut command, &workspace.path("out"), "size=16k");
    let outcome = Outcome::of(&mut command);
    assert!(matches!(outcome.code, Some(2 | 3)), "{outcome}");
    outcome.stderr_has("No space left").never_says("ZipWriter");
}

#[test]
fn the_replay_command_works_for_a_name_that_is_not_utf8() {
    let workspace = Workspace::new();
    let name = OsStr::from_bytes(b"caf\xe9 1.c");
    workspace.write(name, "int main(void) { return 5; }").write(
        "gen.c",
        "#include <stdio.h>\nint main(void) { puts(\"1\"); }",
    );
    let options = ["--generator", "gen.c", "--json"].map(OsStr::new);
    let outcome = workspace.run_args([&[OsStr::new("stress"), name], &options[..]].concat());
    let json = outcome.exits(1).json();
    let replay = json["failure"]["replay"].as_str().unwrap();
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("hardcase() {{ \"$0\" \"$@\"; }}; {replay}")])
        .arg(crate::support::HARDCASE)
        .env("HARDCASE_CACHE", workspace.cache())
        .current_dir(workspace.root());
    Outcome::of(&mut shell).exits(1).stdout_has("RE");
}
