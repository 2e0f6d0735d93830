//! Ctrl-C.

use crate::fixtures::{number_c, numbers};
use crate::support::{Outcome, Workspace, needs};
use rustix::process::{Pid, Signal, kill_process_group};
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

/// Interrupts a run once it has said `cue` on standard error. `meanwhile` is given that line first.
fn interrupt_at(
    workspace: &Workspace,
    line: &str,
    cue: &str,
    meanwhile: impl FnOnce(&str),
) -> Outcome {
    let mut command = workspace.command();
    command
        .args(line.split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .process_group(0);
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    meanwhile(&lines.find(|line| line.contains(cue)).expect(cue));
    kill_process_group(Pid::from_child(&child), Signal::INT).unwrap();
    Outcome::from_output(line, &child.wait_with_output().unwrap())
}

#[test]
fn an_interrupted_run_says_how_far_it_got() {
    if !needs("python3") {
        return;
    }
    let line = "stress echo.c --generator gen.py --exhaustive --cases 1000000000 --json";
    let json = interrupt_at(&numbers(1_000_000_000), line, "at this rate", |_| {})
        .exits(130)
        .json();
    assert!(
        json["complete"] == false && json["failure"].is_null() && json["cases"].as_u64() > Some(0),
        "{json}"
    );
}

#[test]
fn an_interrupt_while_shrinking_loses_nothing() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(1_000_000_000);
    // Shrinking tries 1000 small inputs, which pass slowly. Only those that the search meets first
    // are quick.
    workspace.write(
        "sol.c",
        number_c("if (n > 1000000) abort(); if (n > 600 && n < 1000) sleep(1);"),
    );
    let line = "stress sol.c --generator gen.py --seed 1 --shrink-time 600s --json";
    let outcome = interrupt_at(&workspace, line, "shrinking it", |said| {
        let kept = workspace.list(".hardcase/failures");
        assert!(
            kept.len() == 1 && said.contains(&kept[0]),
            "{said}: {kept:?}"
        );
    });
    let failure = &outcome.exits(130).json()["failure"];
    assert_eq!(failure["verdict"], "RE");
    let input = workspace.read(failure["input_path"].as_str().unwrap());
    assert!(
        failure["input"] == input && input.trim().parse::<u64>().unwrap() > 1_000_000,
        "{outcome}"
    );
}
