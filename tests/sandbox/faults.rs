//! Signals, launchers that die and disks that fill.

use crate::lab::{Guard, Lab, Role};
use crate::machine;
use crate::process_table::{Background, Process, eventually, running};
use crate::support::{Outcome, SUM_C};
use rustix::process::{Signal, kill_process_group};
use std::os::unix::process::CommandExt;

fn assert_leaves_nothing(signal: Signal, code: Option<i32>) {
    for lab in Lab::for_each_user() {
        for guard in Guard::ALL {
            for role in Role::ALL {
                let (request, count) = if role == Role::Submission {
                    ("sleep 60", 1)
                } else {
                    ("linger 60", 2)
                };
                let call = Background::start(lab.asking(guard, role, request).process_group(0));
                let family = call.family_with(count, &lab.probe());
                // To the whole group, as a terminal sends it.
                kill_process_group(call.pid(), signal).unwrap();
                let outcome = call.finish();
                assert_eq!(outcome.code, code, "{outcome}");
                outcome.never_says("\"verdict\"");
                let is_clear =
                    || !family.iter().any(Process::is_alive) && running(&lab.probe()).is_empty();
                eventually(&format!("all has ended: {guard:?} {role:?}"), || {
                    is_clear().then_some(())
                });
                assert_eq!(lab.list("tmp"), [""; 0], "{guard:?} {role:?}");
                assert!(lab.can(guard, role, "spin 0"));
            }
        }
    }
}

#[test]
fn ctrl_c_leaves_no_process_and_a_usable_cache() {
    assert_leaves_nothing(Signal::INT, Some(130));
}

#[test]
fn sigterm_leaves_no_process_and_a_usable_cache() {
    assert_leaves_nothing(Signal::TERM, Some(130));
}

#[test]
fn sigkill_leaves_no_process_and_a_usable_cache() {
    assert_leaves_nothing(Signal::KILL, None);
}

#[test]
fn a_build_that_is_killed_at_any_moment_can_be_repeated() {
    let lab = Lab::new();
    lab.sum_problem().write("a.c", SUM_C);
    for milliseconds in [5, 20, 50, 100, 200] {
        lab.forget_builds();
        let call = Background::start(&mut lab.plain("judge sum a.c"));
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        drop(call);
        lab.call(Guard::Namespaces, "judge sum a.c --json")
            .verdict_is("AC");
    }
}

/// Kills the launcher of a running probe, if there is one, and returns that probe.
fn kill_launcher(lab: &Lab, call: &Background) -> Option<Process> {
    let family = call.family();
    let probe = family.iter().find(|process| process.runs(&lab.probe()))?;
    family
        .iter()
        .find(|process| process.id == probe.parent)?
        .kill();
    Some(probe.clone())
}

#[test]
fn a_run_whose_launcher_is_killed_is_tried_again() {
    for guard in Guard::ALL {
        let lab = Lab::new();
        lab.ask_problem(&["sleep 60"]);
        let call =
            Background::start(&mut lab.hardcase(guard, "judge asks stdin.run --time-limit 30s"));
        let first = eventually("the probe runs", || kill_launcher(&lab, &call));
        eventually("the probe has died with its launcher", || {
            (!first.is_alive()).then_some(())
        });
        let family = call.family_with(1, &lab.probe());
        assert!(family.iter().all(|process| process.id != first.id));
    }
}

#[test]
fn launchers_that_keep_dying_are_je() {
    for lab in Lab::for_each_user() {
        for guard in Guard::ALL {
            for role in Role::ALL {
                let mut call = Background::start(&mut lab.asking(guard, role, "sleep 60"));
                eventually("hardcase gives up", || {
                    kill_launcher(&lab, &call);
                    call.has_ended().then_some(())
                });
                call.finish().exits(3);
                assert!(running(&lab.probe()).is_empty(), "{guard:?} {role:?}");
                assert_eq!(lab.list("tmp"), [""; 0], "{guard:?} {role:?}");
            }
        }
    }
}

fn on_small_disk(lab: &Lab, guard: Guard, folder: &str, options: &str, line: &str) -> Outcome {
    std::fs::create_dir_all(lab.path(folder)).unwrap();
    let mut command = lab.plain(line);
    machine::small_disk(&mut command, &lab.path(folder), options);
    guard.apply(&mut command);
    Outcome::of(&mut command)
}

/// Wherever in a build the space runs out, the submission is not to blame.
fn assert_full_disk_is_je(guard: Guard, folder: &str) {
    let lab = Lab::new();
    lab.sum_problem().write("a.c", SUM_C);
    let judge = |options| {
        lab.forget_builds();
        on_small_disk(&lab, guard, folder, options, "judge sum a.c --json")
    };
    judge("size=4k").exits(3);
    judge("nr_inodes=2").exits(3);
    for options in [
        "size=12k",
        "size=200k",
        "size=32m,nr_inodes=4",
        "size=32m,nr_inodes=6",
        "size=32m,nr_inodes=8",
    ] {
        let outcome = judge(options);
        assert!(matches!(outcome.code, Some(0 | 3)), "{options}\n{outcome}");
    }
    judge("size=32m").verdict_is("AC");
}

#[test]
fn a_full_cache_is_je() {
    assert_full_disk_is_je(Guard::Namespaces, "cache");
}

#[test]
fn a_full_temporary_folder_is_je_for_a_build() {
    assert_full_disk_is_je(Guard::Landlock, "tmp");
}

#[test]
fn a_full_temporary_folder_is_je_for_a_run() {
    let lab = Lab::new();
    lab.ask_problem(&["fill 4"]);
    let judge =
        |guard, options| on_small_disk(&lab, guard, "tmp", options, "judge asks stdin.run --json");
    for guard in [Guard::Landlock, Guard::Off] {
        judge(guard, "size=8m").verdict_is("AC");
        judge(guard, "size=1m")
            .verdict_is("JE")
            .message_has("is full");
        judge(guard, "nr_inodes=2").verdict_is("JE");
        judge(guard, "nr_inodes=1").exits(3);
    }
    judge(Guard::Namespaces, "size=1m").verdict_is("AC");
}
