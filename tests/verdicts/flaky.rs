//! A failure that `stress` saw once is a finding.

use crate::support::{Workspace, needs};
use serde_json::Value;

const GENERATOR: &str = "#include <stdio.h>\nint main(int n, char **args) { puts(args[n - 1]); }";
const ECHO: &str =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) > 0;) putchar(c); }";

/// Echoes its input, and adds a line if `is_wrong`.
fn echo_unless(is_wrong: &str) -> String {
    format!(
        r#"#include <fcntl.h>
#include <stdio.h>
#include <sys/random.h>
static int one_in(unsigned n) {{ unsigned r; getrandom(&r, sizeof r, 0); return r % n == 0; }}
int main(void) {{ for (int c; (c = getchar()) > 0;) putchar(c); if ({is_wrong}) puts("0"); }}"#
    )
}

fn stress(workspace: &Workspace, arguments: &str) -> Value {
    workspace.write("gen.c", GENERATOR).write("echo.c", ECHO);
    let line = "stress --generator gen.c --reference echo.c --cases 20000 --shrink-time 1s --json";
    let outcome = workspace.run(&format!("{line} {arguments}"));
    let json = outcome.exits(1).json();
    assert_eq!(json["failure"]["verdict"], "WA", "{outcome}");
    json
}

#[test]
fn a_failure_that_comes_back_now_and_then_is_flaky() {
    let workspace = Workspace::new();
    let json = stress(workspace.write("s.c", echo_unless("one_in(20)")), "s.c");
    assert_eq!(json["failure"]["flaky"], true, "{json}");
    assert_eq!(json["unconfirmed"], 0, "{json}");
}

#[test]
fn so_is_a_rare_small_excess_of_memory() {
    let workspace = Workspace::new();
    let fill = "({ static volatile char big[38 << 20]; for (int i = 0; i < 38 << 20; i += 512) big[i] = 1; 0; })";
    workspace
        .write("s.c", echo_unless(&format!("one_in(50) && {fill}")))
        .write("gen.c", GENERATOR);
    let line =
        "stress s.c --generator gen.c --cases 1000 --memory-limit 32MiB --shrink-time 0s --json";
    let json = workspace.run(line).exits(1).json();
    assert_eq!(json["failure"]["verdict"], "MLE", "{json}");
    assert_eq!(json["failure"]["flaky"], true, "{json}");
}

#[test]
fn so_it_is_in_python() {
    if !needs("python3") {
        return;
    }
    let workspace = Workspace::new();
    let source = "import random\nprint(int(input()) + (random.random() < 0.01))";
    let json = stress(workspace.write("s.py", source), "s.py");
    assert_eq!(json["failure"]["flaky"], true, "{json}");
}

/// Only with no isolation can a program know that it has run before.
#[test]
fn a_failure_that_never_comes_back_is_reported_and_unconfirmed() {
    let workspace = Workspace::new();
    let mark = workspace.path("mark");
    let is_first_run = format!("open({mark:?}, O_CREAT | O_EXCL, 0600) >= 0");
    workspace.write("s.c", echo_unless(&is_first_run));
    let arguments = "s.c --no-sandbox --seed 1 --journal run.journal";
    // The second run has only the journal to go by.
    for _ in 0..2 {
        let json = stress(&workspace, arguments);
        assert_eq!(json["failure"]["flaky"], true, "{json}");
        assert_eq!(json["unconfirmed"], 1, "{json}");
    }
}

#[test]
fn a_steady_failure_is_not_flaky() {
    let workspace = Workspace::new();
    let json = stress(workspace.write("s.c", echo_unless("1")), "s.c");
    assert_eq!(json["failure"]["flaky"], false, "{json}");
    assert_eq!(json["unconfirmed"], 0, "{json}");
}
