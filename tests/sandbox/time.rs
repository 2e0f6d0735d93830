//! How time is limited and measured.

use crate::lab::{Guard, Lab, assert_ruling};
use crate::process_table::running;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

#[test]
fn a_sleeping_or_stopped_submission_gets_tle() {
    for (guard, request) in [(Guard::Namespaces, "stop"), (Guard::Landlock, "sleep 60")] {
        assert_ruling(
            &Lab::new().judge(guard, &[request], "--time-limit 100ms")[0],
            "TLE",
            "sleeps or waits",
        );
    }
}

#[test]
fn a_sleeping_jury_program_is_je_and_its_children_are_killed() {
    for lab in Lab::for_each_user() {
        lab.write(
            "p/problem.toml",
            "format = 1\nsolver = \"solver.run\"\n[limits]\njury_time = \"200ms\"\n",
        );
        lab.write("p/solver.run", "linger 60").write("input", "1\n");
        for guard in Guard::ALL {
            lab.call(guard, "solve p input")
                .exits(3)
                .stderr_has("did not finish within");
            assert!(running(&lab.probe()).is_empty(), "{guard:?}");
        }
    }
}

#[test]
fn a_run_that_ends_just_over_the_limit_gets_tle() {
    for guard in Guard::ON {
        let test = &Lab::new().judge(guard, &["spin 220"], "--time-limit 200ms")[0];
        assert_ruling(test, "TLE", "of CPU time");
        assert!(test["cpu_ms"].as_u64().unwrap() >= 220, "{test}");
    }
}

#[test]
fn a_long_run_is_stopped() {
    for lab in Lab::for_each_user() {
        for guard in Guard::ALL {
            assert_ruling(
                &lab.judge(guard, &["spin 30000"], "--time-limit 50ms")[0],
                "TLE",
                "was stopped after",
            );
        }
    }
}

#[test]
fn the_time_of_all_threads_is_added_up() {
    for guard in Guard::ON {
        let tests = Lab::new().judge(guard, &["spin 80", "spin-threads 80"], "--time-limit 200ms");
        assert_ruling(&tests[0], "AC", "");
        assert_ruling(&tests[1], "TLE", "of CPU time");
    }
}

/// Only with no isolation can a program know that it has run before.
#[test]
fn a_borderline_or_wall_only_overrun_is_run_again() {
    let lab = Lab::new();
    for request in ["spin-once", "sleep-once"] {
        let mark = lab.path(request);
        let tests = lab.judge(
            Guard::Off,
            &[&format!("{request} {}", mark.display())],
            "--time-limit 400ms",
        );
        assert_ruling(&tests[0], "AC", "");
        assert!(
            mark.exists() && tests[0]["cpu_ms"].as_u64().unwrap() < 400,
            "{tests:?}"
        );
    }
}

#[test]
fn half_the_limit_is_accepted_every_time_on_a_busy_machine() {
    let lab = Lab::new();
    let is_over = AtomicBool::new(false);
    lab.ask_problem(&["spin 30"; 100]);
    let outcomes = thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let judge = || {
            Guard::ON.map(|guard| lab.call(guard, "judge asks stdin.run --json --time-limit 60ms"))
        };
        let outcomes = scope.spawn(judge).join();
        is_over.store(true, Ordering::Relaxed);
        outcomes.unwrap()
    });
    for outcome in outcomes {
        assert_eq!(
            outcome.verdict_is("AC").json()["tests"]
                .as_array()
                .unwrap()
                .len(),
            100
        );
    }
}
