//! `--journal`: going on after an interruption, and refusing what is of another run.

use crate::fixtures::{ECHO_C, kit, number_c, numbers};
use crate::gated::{GATED, Running, assert_resumed, gated, open_gate, wait_for_record};
use crate::support::{Workspace, needs};
use rustix::process::Signal;
use std::fs;

const ECHO: &str = "stress sol.c --generator gen.py --reference echo.c --journal j --json";

fn echoing(most: u64) -> Workspace {
    let workspace = numbers(most);
    workspace.write("sol.c", ECHO_C);
    workspace
}

fn run_to_gate(workspace: &Workspace) -> Running {
    let running =
        Running::start(
            workspace
                .command()
                .args(GATED.split(' '))
                .args(["--journal", "j", "-j1"]),
        );
    wait_for_record(workspace, "j", 20);
    running
}

#[test]
fn the_same_command_goes_on_after_any_signal() {
    if !needs("python3") {
        return;
    }
    for (signal, code) in [
        (Signal::INT, Some(130)),
        (Signal::TERM, Some(130)),
        (Signal::KILL, None),
    ] {
        let workspace = gated("");
        assert_eq!(run_to_gate(&workspace).stop(signal).code, code);
        open_gate(&workspace);
        workspace
            .run(&format!("{GATED} --journal j"))
            .proves(60)
            .stderr_has("the journal has");
        assert_resumed(&workspace);
    }
}

#[test]
fn a_journal_has_one_writer_at_a_time() {
    if needs("python3") {
        let workspace = gated("");
        let running = run_to_gate(&workspace);
        workspace
            .run(&format!("{GATED} --journal j"))
            .exits(2)
            .stderr_has("another hardcase is writing");
        open_gate(&workspace);
        running.finish().proves(60);
    }
}

#[test]
fn a_last_record_torn_at_any_byte_skips_no_input() {
    if !needs("python3") {
        return;
    }
    let workspace = echoing(30);
    workspace.write("sol.c", number_c("if (n == 11) abort();"));
    let stopped_after = |cases: u64| {
        workspace
            .run(&format!("{ECHO} --exhaustive --cases {cases}"))
            .exits(4);
        workspace.read("j")
    };
    let earlier = stopped_after(4);
    let later = stopped_after(10);
    let last = later.lines().last().unwrap();
    for length in 0..last.len() {
        workspace.write("j", format!("{earlier}{}", &last[..length]));
        assert_eq!(
            workspace.run("merge j --json").exits(4).json()["cases"],
            4,
            "torn after {length} bytes"
        );
    }
    let resumed = workspace.run(&format!("{ECHO} --exhaustive --shrink-time 0s"));
    assert!(
        resumed.failing_input("RE") == "11\n" && resumed.json()["cases"] == 11,
        "{resumed}"
    );
}

#[test]
fn a_journal_of_another_run_is_refused_by_what_differs_and_left_as_it_is() {
    if !needs("python3") {
        return;
    }
    let workspace = echoing(30);
    workspace
        .run(&format!("{ECHO} --cases 5 --seed 1"))
        .exits(0);
    let journal = workspace.read("j");
    let is_refused = |options: &str, what: &str| {
        workspace
            .run(&format!("{ECHO} {options}"))
            .exits(2)
            .stderr_has(&format!("with another {what};"));
        assert_eq!(workspace.read("j"), journal);
    };
    is_refused("--seed 2", "seed (1, not 2)");
    is_refused("--exhaustive", "kind of run (exhaustive or random)");
    is_refused("--checker exact", "checker");
    is_refused("--time-limit 3s", "time limit");
    is_refused("--memory-limit 64MiB", "memory limit");
    is_refused("--generator-arg x", "list of generator arguments");
    is_refused("--cases 5 --shard 2/2", "shard (1/1, not 2/2)");
    for (file, what) in [
        ("sol.c", "solution"),
        ("gen.py", "generator"),
        ("echo.c", "reference"),
    ] {
        let original = workspace.read(file);
        workspace.write(file, format!("{original}\n"));
        is_refused("", what);
        workspace.write(file, original);
    }
}

#[test]
fn a_changed_header_makes_it_another_solution() {
    if needs("python3") {
        let workspace = echoing(9);
        workspace
            .write("sol.c", "#include \"body.h\"\n")
            .write("body.h", ECHO_C);
        workspace.run(&format!("{ECHO} --exhaustive")).proves(9);
        workspace.write("body.h", number_c("n++;"));
        workspace
            .run(&format!("{ECHO} --exhaustive"))
            .exits(2)
            .stderr_has("another solution");
    }
}

#[test]
fn a_random_run_keeps_its_seed_and_finds_what_an_unbroken_one_does() {
    if !needs("python3") {
        return;
    }
    let workspace = echoing(1000);
    workspace.write("sol.c", number_c("if (n > 900) abort();"));
    let unbroken = workspace
        .run("stress sol.c --generator gen.py --reference echo.c --seed 5 --shrink-time 0s --json");
    workspace
        .run(&format!("{ECHO} --seed 5 --cases 3"))
        .exits(0);
    let resumed = workspace.run(&format!("{ECHO} --cases 1000 --shrink-time 0s"));
    assert_eq!(resumed.failing_input("RE"), unbroken.failing_input("RE"));
    assert!(
        resumed.json()["seed"] == 5 && resumed.json()["cases"] == unbroken.json()["cases"],
        "{resumed}"
    );
}

#[test]
fn a_failure_is_remembered_with_its_bytes() {
    if needs("python3") {
        let workspace = echoing(1);
        workspace
            .write("gen.py", kit("print('é' * c.integer(1, 3))"))
            .write("sol.c", number_c(""));
        let first = workspace.run(&format!("{ECHO} --exhaustive")).failure("WA");
        fs::remove_file(first["input_path"].as_str().unwrap()).unwrap();
        assert_eq!(
            workspace.run(&format!("{ECHO} --exhaustive")).failure("WA"),
            first
        );
        assert_eq!(workspace.read(first["input_path"].as_str().unwrap()), "é\n");
    }
}

#[test]
fn a_file_that_is_no_journal_is_refused_and_kept() {
    if !needs("python3") {
        return;
    }
    let workspace = echoing(9);
    let files = [
        ("my notes\n", "is not a journal"),
        (
            "{\"hardcase_journal\":99}\n",
            "journal format 99 is unknown",
        ),
        ("{\"hardcase_journal\":1}\n", "the journal is damaged"),
    ];
    for (text, why) in files {
        workspace
            .write("j", text)
            .run(&format!("{ECHO} --exhaustive"))
            .exits(2)
            .stderr_has(why);
        workspace.run("merge j").exits(2).stderr_has(why);
        assert_eq!(workspace.read("j"), text);
    }
}

/// The files were written by the first release, and never change.
#[test]
fn journals_of_format_1_are_taken_up_and_merged() {
    let workspace = Workspace::new();
    for entry in fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/cluster/format-1"
    ))
    .unwrap()
    {
        let path = entry.unwrap().path();
        workspace.write(path.file_name().unwrap(), fs::read(&path).unwrap());
    }
    let merge = "merge failed.journal unfinished.journal --json";
    let partial = workspace.run(merge);
    assert!(
        partial.failing_input("RE") == "17\n"
            && partial.json()["gaps"].as_array().unwrap().len() == 1
    );
    if needs("g++") {
        let line = "stress fails.c --generator numbers.cpp --exhaustive --shard 2/2 --journal unfinished.journal --json";
        workspace
            .run(line)
            .stderr_has("the journal has 3 cases")
            .failure("RE");
        assert_eq!(workspace.run(merge).failing_input("RE"), "12\n");
    }
}
