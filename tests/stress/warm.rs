//! Warm starts.
//!
//! A cold run leads its process group and a forked one does not. Each program here prints the right
//! answer only when it was forked, so a run that passes cannot have fallen back to cold starts.

use crate::fixtures::numbers;
use crate::machine;
use crate::support::{Outcome, Workspace, needs};

/// Reads `n`, does what `MODE` stands for, and prints `n`, or 0 where something is amiss. It is C
/// and C++.
const C: &str = r#"#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int runs, starter;
__attribute__((constructor(101))) static void start(void) { starter = getpid(); }
static void *count(void *unused) { runs++; return unused; }
static long answer;
static void finish(void) { printf("%ld\n", answer); }
int main(int argc, char **argv) {
    long n, mode;
    if (scanf("%ld %ld", &mode, &n) != 2) return 1;
    int warm = getpgrp() != getpid();
    pthread_t thread;
    pthread_create(&thread, 0, count, 0), pthread_join(thread, 0);
    int fine = warm && runs == 1 && starter == getpid() && argc == 1 && !getenv("HARDCASE_WARM");
    fine = fine && fork() < 0 && write(3, "", 1) < 0;
    if (mode == 1 && n == 3) for (volatile int spin = 0;; spin = 1) {}
    if (mode == 2 && n == 3) for (int i = 0; i < 20000; i++) *(volatile char *)malloc(4096) = 1;
    if (mode == 3 && n == 3) for (;;) printf("%9999d", 0);
    if (mode == 4 && n == 3) abort();
    if (mode == 5 && warm && n % 2) abort();
    if (mode == 5) fine = !warm;
    if (mode == 6 && access("mark", F_OK) == 0) return printf("0\n"), 0;
    if (mode == 6 && n % 2) fine = fopen("mark", "w") != 0;
    answer = fine ? n : 0;
    atexit(finish);
}
"#;

const RUST: &str = r#"use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
static RUNS: AtomicU32 = AtomicU32::new(0);
unsafe extern "C" { fn getpgrp() -> u32; fn fork() -> i32; }
fn main() {
    let input = std::fs::read_to_string("/dev/stdin").unwrap();
    let words: Vec<u32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mode = words[0];
    let n = words[1];
    let warm = unsafe { getpgrp() } != std::process::id();
    let runs = std::thread::spawn(|| RUNS.fetch_add(1, SeqCst)).join().unwrap();
    let mut fine = warm && runs == 0 && std::env::args().count() == 1 && std::env::var("HARDCASE_WARM").is_err();
    fine &= unsafe { fork() } < 0;
    match (mode, n) {
        (1, 3) => loop { std::hint::spin_loop() },
        (2, 3) => drop(std::hint::black_box(vec![1u8; 80 << 20])),
        (3, 3) => loop { print!("{}", "0".repeat(99999)) },
        (4, 3) => panic!(),
        (5, _) if warm && n % 2 == 1 => panic!(),
        (5, _) => fine = !warm,
        (6, _) if std::fs::metadata("mark").is_ok() => fine = false,
        (6, _) if n % 2 == 1 => fine = std::fs::write("mark", "").is_ok(),
        _ => {}
    }
    print!("{}", if fine { n } else { 0 });
}
"#;

const PYTHON: &str = r#"import math, os, sys
mode, n = map(int, input().split())
warm = os.getpgrp() != os.getpid()
fine = warm and not hasattr(math, "mark") and len(sys.argv) == 1 and "HARDCASE_WARM" not in os.environ
math.mark = 1
try:
    os.fork()
    fine = False
except OSError:
    pass
while (mode, n) == (1, 3): pass
if (mode, n) == (2, 3): big = b"1" * (80 << 20)
while (mode, n) == (3, 3): print("0" * 99999)
assert (mode, n) != (4, 3)
if mode == 5:
    assert not (warm and n % 2)
    fine = not warm
if mode == 6 and os.path.exists("mark"): fine = False
elif mode == 6 and n % 2: fine = open("mark", "w")
print(n if fine else 0)
"#;

/// Runs `check` for each language and isolation. It is given a way to stress the inputs `MODE 1` to
/// `MODE 6`.
fn for_each_start(check: impl Fn(&dyn Fn(u32, &str) -> Outcome)) {
    if !needs("python3") || !needs("g++") {
        return;
    }
    let workspace = numbers(1);
    workspace.write("problem.toml", "format = 1\n[limits]\noutput = '1MiB'\n");
    workspace.write(
        "gen.py",
        crate::fixtures::kit("print(c.args[0], c.integer(1, 6))"),
    );
    workspace.write("ref.c", crate::fixtures::number_c(r#"scanf("%ld", &n);"#));
    for (name, source) in [
        ("sol.c", C),
        ("sol.cpp", C),
        ("sol.rs", RUST),
        ("sol.py", PYTHON),
    ] {
        workspace.write(name, source);
        for isolation in ["namespaces", "landlock"] {
            check(&|mode, options| {
                let line = format!(
                    ". {name} --generator gen.py --generator-arg {mode} --reference ref.c {options}"
                );
                stress(&workspace, isolation, &line)
            });
        }
    }
}

fn stress(workspace: &Workspace, isolation: &str, line: &str) -> Outcome {
    let mut command = workspace.command();
    command
        .args("stress --exhaustive --shrink-time 0s -j1 --json".split(' '))
        .args(line.split_whitespace());
    if isolation == "landlock" {
        machine::refuse(&mut command, &[libc::SYS_unshare]);
    }
    let outcome = Outcome::of(&mut command);
    assert!(outcome.json()["isolation"] == isolation, "{outcome}");
    outcome
}

#[test]
fn each_case_is_forked_with_fresh_state_and_cannot_fork() {
    for_each_start(|stress| _ = stress(0, "--time-limit 20s").proves(6));
}

#[test]
fn cold_turns_warm_starts_off() {
    for_each_start(|stress| assert_eq!(stress(0, "--cold").failing_input("WA"), "0 1\n"));
}

#[test]
fn a_warm_case_is_held_to_the_time_limit() {
    for_each_start(|stress| {
        assert_eq!(
            stress(1, "--time-limit 500ms --cases 3").failing_input("TLE"),
            "1 3\n"
        )
    });
}

#[test]
fn a_warm_case_is_held_to_the_memory_and_output_limits_and_its_crash_is_seen() {
    for_each_start(|stress| {
        for (mode, verdict) in [(2, "MLE"), (3, "OLE"), (4, "RE")] {
            let outcome = stress(mode, "--time-limit 20s --memory-limit 64MiB --cases 3");
            assert_eq!(outcome.failing_input(verdict), format!("{mode} 3\n"));
        }
    });
}

#[test]
fn a_crash_or_wrong_answer_that_happens_only_warm_is_not_reported() {
    for_each_start(|stress| _ = stress(5, "").proves(6));
}

/// Even cases pass only warm, and only if they do not see the file of the case before.
#[test]
fn a_scratch_file_does_not_reach_the_next_case() {
    for_each_start(|stress| _ = stress(6, "--time-limit 20s").proves(6));
}

#[test]
fn judge_and_a_replay_never_start_warm() {
    let workspace = numbers(1);
    workspace
        .write("sol.c", C)
        .write("p/1.in", "0 1\n")
        .write("p/1.ans", "1\n");
    workspace.write("ref.c", crate::fixtures::number_c("n = 1;"));
    workspace.run("judge p sol.c --json").verdict_is("WA");
    workspace
        .run("stress sol.c --reference ref.c --input p/1.in --json")
        .failure("WA");
}

#[test]
fn a_plain_generator_and_the_reference_start_warm_too() {
    let workspace = numbers(1);
    let source = r#"#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv) { puts(argv[argc - 1]); return getpgrp() == getpid(); }"#;
    workspace.write("gen.c", source).write(
        "ref.c",
        crate::fixtures::number_c("if (getpgrp() == getpid()) abort();"),
    );
    let line = "stress echo.c --generator gen.c --reference ref.c --cases 20 --seed 1 --json";
    assert_eq!(workspace.run(line).exits(0).json()["distinct"], 20);
    workspace.run(&format!("{line} --cold")).failure("JE");
}

/// The fork server moves a program's code and constants, unless they are too large for that.
#[test]
fn constants_of_any_size_stay_whole_and_read_only() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(3);
    for size in [64, 3 << 20, 9 << 20] {
        let body = format!(
            "static const char table[{size}] = {{1, [{size} - 1] = 2}}; volatile char *cells = (char *)table;
            if (getpgrp() == getpid() && n < 3 || cells[0] != 1 || cells[{size} - 1] != 2) n = 0;
            if (n == 3) cells[0] = 3;"
        );
        workspace.write("sol.c", crate::fixtures::number_c(&body));
        let outcome = stress(
            &workspace,
            "namespaces",
            "sol.c --generator gen.py --reference echo.c",
        );
        assert_eq!(outcome.failing_input("RE"), "3\n");
    }
}
