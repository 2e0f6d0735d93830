//! `hardcase judge`: verdicts, limits, reports and batches.

use crate::support::{HARDCASE, Outcome, SUM_C, Workspace, needs};
use serde_json::Value;
use std::process::Command;

const PRINTS_3: &str = "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n";

/// Judges a C program with this body on `sum`.
fn judge(body: &str, options: &str) -> Outcome {
    let headers = ["stdio", "stdlib", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    let space = Workspace::new();
    space
        .sum_problem()
        .write("main.c", format!("{headers}int main(void) {{ {body} }}\n"));
    space.run(&format!("judge sum main.c {options}"))
}

fn column(objects: &[Value], key: &str) -> Vec<String> {
    objects
        .iter()
        .map(|object| object[key].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn json_has_the_fields_of_the_contract() {
    let report = Workspace::new()
        .sum_problem()
        .write("main.c", SUM_C)
        .run("judge sum main.c --json")
        .verdict_is("AC")
        .json();
    assert_eq!(
        (
            &report["schema"],
            &report["submission"],
            &report["language"]
        ),
        (&1.into(), &"main.c".into(), &"c".into())
    );
    assert!(
        ["namespaces", "landlock", "none"].contains(&report["isolation"].as_str().unwrap()),
        "{report}"
    );
    assert_eq!(
        (&report["time_limit_ms"], &report["memory_limit_kib"]),
        (&2000.into(), &(256 << 10).into())
    );
    let tests = report["tests"].as_array().unwrap();
    assert_eq!(column(tests, "name"), ["1", "2"]);
    assert_eq!(column(tests, "verdict"), ["AC", "AC"]);
    assert!(
        ["cpu_ms", "wall_ms", "memory_kib"]
            .iter()
            .all(|key| tests[0][key].is_u64()),
        "{report}"
    );
    assert!(
        report["message"].is_string() && tests[0]["message"].is_string(),
        "{report}"
    );
}

#[test]
fn each_broken_limit_has_its_verdict() {
    judge("for (volatile int i;; i++);", "--json --time-limit 100ms")
        .verdict_is("TLE")
        .message_has("CPU time");
    judge("pause();", "--json --time-limit 50ms -j 1")
        .verdict_is("TLE")
        .message_has("sleeps or waits");
    let hog =
        "volatile char *p = malloc(64 << 20); for (int i = 0; i < 64 << 20; i += 4096) p[i] = 1;";
    judge(hog, "--json --memory-limit 16MiB")
        .verdict_is("MLE")
        .message_has("16 MiB");
    judge(
        "static char b[1 << 16]; for (;;) write(1, b, sizeof b);",
        "--json",
    )
    .verdict_is("OLE")
    .message_has("64 MiB");
}

#[test]
fn a_bad_ending_is_a_run_time_error_even_after_the_right_output() {
    judge("puts(\"3\"); return 7;", "--json")
        .verdict_is("RE")
        .message_has("7");
    judge("abort();", "--json")
        .verdict_is("RE")
        .message_has("SIGABRT");
}

#[test]
fn a_failure_shows_the_input_the_message_and_a_diff() {
    let outcome = judge("puts(\"3\");", "");
    outcome
        .exits(1)
        .stdout_has("test 2")
        .stdout_has("-5 30")
        .stdout_has("expected `25`, found `3`");
    outcome
        .stdout_has("-    1 | 25")
        .stdout_has("+    1 | 3")
        .never_says("\x1b");
}

#[test]
fn colour_can_be_asked_for_on_a_pipe() {
    judge("puts(\"3\");", "--color always")
        .exits(1)
        .stdout_has("\x1b[");
}

#[test]
fn long_work_shows_progress_on_a_terminal_and_not_on_a_pipe() {
    if !needs("script") {
        return;
    }
    let space = Workspace::new();
    space.sum_problem().write(
        "main.c",
        format!(
            "#include <unistd.h>\n{}",
            SUM_C.replace("printf", "sleep(1); printf")
        ),
    );
    space
        .run("judge sum main.c")
        .exits(0)
        .never_says("\r")
        .never_says("\x1b");
    let mut on_terminal = Command::new("script");
    on_terminal
        .args(["-qec", "\"$PROGRAM\" judge sum main.c -j 1", "/dev/null"])
        .current_dir(space.root());
    on_terminal
        .env("PROGRAM", HARDCASE)
        .env("HARDCASE_CACHE", space.cache())
        .env("TERM", "xterm");
    Outcome::of(on_terminal.env("XDG_CONFIG_HOME", space.root()))
        .exits(0)
        .stdout_has("1/2");
}

#[test]
fn stray_bytes_and_escape_codes_in_an_output_are_shown_as_text() {
    judge(r#"puts("\033[2J\377");"#, "")
        .exits(1)
        .stdout_has("\\xff")
        .never_says("\x1b");
}

#[test]
fn many_passes_make_one_line() {
    let space = Workspace::new();
    for number in 0..100 {
        space
            .write(format!("p/{number}.in"), "1 2\n")
            .write(format!("p/{number}.out"), "3\n");
    }
    let outcome = space.write("main.c", SUM_C).run("judge p main.c");
    assert_eq!(
        outcome
            .exits(0)
            .stdout_has("100 tests")
            .stdout
            .lines()
            .count(),
        1,
        "{outcome}"
    );
}

#[test]
fn the_first_failure_in_natural_order_decides_however_many_jobs_run() {
    let space = Workspace::new();
    for (name, input, answer) in [
        ("1", "1 2", "3"),
        ("2", "1 2", "4"),
        ("10", "x", "3"),
        ("11", "1 2", "3"),
    ] {
        space
            .write(format!("p/{name}.in"), input)
            .write(format!("p/{name}.ans"), answer);
    }
    space.write("main.c", SUM_C);
    for (options, verdicts) in [
        ("-j 1", &["AC", "WA"][..]),
        ("-j 4", &["AC", "WA"]),
        ("--all-tests", &["AC", "WA", "RE", "AC"]),
    ] {
        let report = space
            .run(&format!("judge p main.c --json {options}"))
            .verdict_is("WA")
            .json();
        assert_eq!(
            column(report["tests"].as_array().unwrap(), "verdict"),
            verdicts,
            "{options}"
        );
    }
}

#[test]
fn a_folder_is_a_batch_and_the_highest_exit_code_wins() {
    let space = Workspace::new();
    space
        .sum_problem()
        .write("all/a.c", SUM_C)
        .write("all/b.c", PRINTS_3)
        .write("all/c.c", "?")
        .write("all/notes.txt", "");
    let reports = space
        .run("judge sum all --json")
        .exits(1)
        .stderr_has("notes.txt")
        .json_lines();
    assert_eq!(
        column(&reports, "submission"),
        ["all/a.c", "all/b.c", "all/c.c"]
    );
    assert_eq!(column(&reports, "verdict"), ["AC", "WA", "CE"]);
    space
        .run("judge sum missing.c all/b.c")
        .exits(2)
        .stdout_has("all/b.c");
}

#[test]
fn a_submission_can_come_on_standard_input() {
    let space = Workspace::new();
    space
        .sum_problem()
        .run_with_stdin("judge sum - --lang c --json", SUM_C)
        .verdict_is("AC");
    space
        .run_with_stdin("judge sum -", SUM_C)
        .exits(2)
        .stderr_has("--lang");
}

#[test]
fn a_wrong_call_exits_2_and_says_why() {
    let space = Workspace::new();
    space
        .sum_problem()
        .write("main.c", SUM_C)
        .write("main.txt", SUM_C);
    for (arguments, cause) in [
        ("missing.c", "cannot read missing.c"),
        ("main.txt", "cannot tell the language"),
        ("main.c --lang c++", "did you mean `cpp`?"),
        ("main.c --lang js", "did you mean `node`?"),
        ("main.c --time-limit 2", "needs a unit"),
        ("main.c -j 0", "--jobs"),
    ] {
        space
            .run(&format!("judge sum {arguments}"))
            .exits(2)
            .stdout_is("")
            .stderr_has(cause);
    }
}

#[test]
fn allowances_stretch_the_limits_only_where_a_problem_asks_for_them() {
    if !needs("python3") {
        return;
    }
    let space = Workspace::new();
    space.write("main.py", "print()\n");
    for (arguments, time_ms, memory_mib) in [
        ("1525", 5000, 96),
        ("27526", 1000, 1024),
        ("1525 --time-limit 3s", 3000, 96),
    ] {
        let report = space
            .run(&format!("judge {arguments} main.py --json"))
            .verdict_is("WA")
            .json();
        assert!(
            report["time_limit_ms"] == time_ms && report["memory_limit_kib"] == memory_mib << 10,
            "{report}"
        );
    }
}
