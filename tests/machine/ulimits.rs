//! Limits that hardcase inherits.

use crate::support::{Outcome, SUM_C, Workspace};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::os::unix::process::CommandExt;

const MIB: u64 = 1 << 20;

/// A right solution that first runs `statements`.
fn workspace_with(statements: &str) -> Workspace {
    let headers = "#include <stdlib.h>\n#include <time.h>\n";
    let source = SUM_C.replace("long a, b;", &format!("{statements} long a, b;"));
    let workspace = Workspace::new();
    workspace
        .sum_problem()
        .write("a.c", format!("{headers}{source}"));
    workspace
}

fn judge_under(workspace: &Workspace, resource: Resource, limit: Rlimit) -> Outcome {
    let mut command = workspace.command();
    command.args(["judge", "sum", "a.c", "--json"]);
    // SAFETY: the closure only makes a system call.
    unsafe { command.pre_exec(move || Ok(setrlimit(resource, limit)?)) };
    Outcome::of(&mut command)
}

/// A hard limit is named and nothing of that run is reused. A soft one is no obstacle.
fn assert_is_named(statements: &str, resource: Resource, value: u64, name: &str) {
    let workspace = workspace_with(statements);
    let soft = Rlimit {
        current: Some(value),
        ..getrlimit(resource)
    };
    judge_under(&workspace, resource, soft).verdict_is("AC");
    let hard = Rlimit {
        maximum: Some(value),
        ..soft
    };
    judge_under(&workspace, resource, hard)
        .verdict_is("JE")
        .message_has(name);
    workspace
        .run("judge sum a.c --json --resume")
        .verdict_is("AC");
}

#[test]
fn address_space() {
    let take_200_mib = "volatile char *p = malloc(200 << 20); p[0] = 1;";
    assert_is_named(take_200_mib, Resource::As, 200 * MIB, "ulimit -v 204800");
}

#[test]
fn cpu_time() {
    let spin = "while (clock() < 1.2 * CLOCKS_PER_SEC) for (volatile int i = 0; i < 99999; i++);";
    assert_is_named(spin, Resource::Cpu, 1, "ulimit -t 1");
}

#[test]
fn stack() {
    let use_stack =
        "volatile char big[50 << 20]; for (int i = 50 << 20; i > 0;) big[i -= 4096] = 1;";
    assert_is_named(use_stack, Resource::Stack, 8 * MIB, "ulimit -s 8192");
}

#[test]
fn a_limit_that_cannot_have_caused_a_failure_excuses_none() {
    let limit = Rlimit {
        current: Some(8 * MIB),
        maximum: Some(8 * MIB),
    };
    judge_under(&workspace_with("exit(5);"), Resource::Stack, limit).verdict_is("RE");
}
