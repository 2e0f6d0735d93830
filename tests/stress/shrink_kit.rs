//! Shrinking through a kit generator's choices.

use crate::fixtures::{kit, number_c, numbers};
use crate::support::{Workspace, needs};

/// What is left of a failure of a C program that reads `k` numbers into `v`, and crashes if `check`
/// says so.
fn shrunk(generator: &str, check: &str) -> String {
    let workspace = Workspace::new();
    let read = r#"static long v[9999]; int k = 1; v[0] = n; while (scanf("%ld", v + k) == 1) k++;"#;
    workspace
        .write("gen.py", kit(generator))
        .write("sol.c", number_c(&format!("{read} {check}")));
    workspace
        .run("stress sol.c --generator gen.py --seed 1 --cases 9999 --shrink-time 300s --json")
        .failing_input("RE")
}

#[test]
fn a_maximum_subarray_that_forgets_negative_arrays_ends_at_minus_one() {
    if !needs("python3") {
        return;
    }
    let workspace = Workspace::new();
    let kadane = |start: &str| {
        let step =
            r#"scanf("%ld", &x); sum = (sum > 0 ? sum : 0) + x; if (sum > best) best = sum;"#;
        number_c(&format!(
            "long best = {start}, sum = 0, x; while (n--) {{ {step} }} n = best;"
        ))
    };
    workspace
        .write("sol.c", kadane("0"))
        .write("ref.c", kadane("-9999"));
    let generator = "n = c.integer(1, 200)\nprint(n)";
    let values = "high = c.pick([1000, -1])\nc.line(c.integers(n, -1000, high))";
    workspace.write("gen.py", kit(&format!("{generator}\n{values}")));
    for options in ["--seed 1", "--seed 2", "--seed 3"] {
        let line = format!(
            "stress sol.c --generator gen.py --reference ref.c --shrink-time 300s --json {options}"
        );
        assert_eq!(workspace.run(&line).failing_input("WA"), "1\n-1\n");
    }
}

#[test]
fn marking_cells_instead_of_boards_ends_at_the_least_distance_on_which_it_is_wrong() {
    if !needs("g++") {
        return;
    }
    let workspace = Workspace::new();
    workspace.write(
        "sol.cpp",
        include_str!("../../problems/1525/solutions/wrong_answer/marks_cells.cpp"),
    );
    let distance = |options: &str| {
        let board = workspace
            .run(&format!("stress 1525 sol.cpp --json {options}"))
            .failing_input("WA");
        workspace
            .run_with_stdin("solve 1525 -", board)
            .exits(0)
            .stdout
            .clone()
    };
    // An exhaustive run takes the boards in order of distance.
    let least = distance("--exhaustive --shrink-time 0s");
    for seed in 1..=3 {
        assert_eq!(
            distance(&format!("--seed {seed} --shrink-time 300s")),
            least
        );
    }
}

#[test]
fn a_count_falls_together_with_its_pairs() {
    if !needs("python3") {
        return;
    }
    let generator =
        "n = c.integer(1, 60)\nprint(n)\nfor _ in range(n):\n    c.line(c.integers(2, 0, 999))";
    let check = "for (int i = 3; i < k; i += 2) if (v[i] >= 900 && v[i + 1] >= 800) abort();";
    assert_eq!(shrunk(generator, check), "2\n0 0\n900 800\n");
}

#[test]
fn a_count_falls_together_with_its_parallel_lists() {
    if !needs("python3") {
        return;
    }
    let generator = "n = c.integer(1, 60)\nprint(n)\nc.line(c.integers(n, 0, 999))\nc.line(c.integers(n, 0, 999))";
    let check = "for (int i = 1; i <= n; i++) if (v[i] >= 900 && v[i + n] >= 800) abort();";
    assert_eq!(shrunk(generator, check), "1\n900\n800\n");
}

#[test]
fn equal_values_fall_together() {
    if !needs("python3") {
        return;
    }
    let generator = "n = c.integer(1, 60)\nprint(n)\nc.line(c.integers(n, 0, 999))";
    let check = "for (int i = 1; i < k; i++) for (int j = 1; j < i; j++) if (v[i] == v[j] && v[i] >= 500) abort();";
    assert_eq!(shrunk(generator, check), "2\n500 500\n");
}

#[test]
fn a_subset_loses_members_without_moving_the_others() {
    if !needs("python3") {
        return;
    }
    let generator = "n = c.integer(1, 60)\nprint(n)\nc.line(c.subset(n, 1, 1000))";
    let check = "int seen = 0; for (int i = 1; i < k; i++) seen += v[i] == 400 || v[i] == 777; if (seen == 2) abort();";
    assert_eq!(shrunk(generator, check), "2\n400 777\n");
}

const HAS_DEGREE_SIX: &str =
    "int degree[99] = {0}; for (int i = 2; i < k; i++) if (++degree[v[i]] == 6) abort();";

#[test]
fn a_tree_ends_at_the_smallest_with_the_fault() {
    if !needs("python3") {
        return;
    }
    let input = shrunk(
        "n = c.integer(1, 60)\nprint(n, n - 1)\nfor e in c.tree(n):\n    c.line(e)",
        HAS_DEGREE_SIX,
    );
    assert_eq!(input, "7 6\n1 2\n1 3\n1 4\n1 5\n1 6\n1 7\n");
}

#[test]
fn a_graph_ends_at_the_smallest_with_the_fault() {
    if !needs("python3") {
        return;
    }
    for (least, method) in [("0", "graph"), ("n - 1", "connected_graph")] {
        let sizes = format!(
            "n = c.integer(1, 30)\nm = c.integer({least}, min(60, n * (n - 1) // 2))\nprint(n, m)"
        );
        let input = shrunk(
            &format!("{sizes}\nfor e in c.{method}(n, m):\n    c.line(e)"),
            HAS_DEGREE_SIX,
        );
        assert!(input.starts_with("7 6\n"), "{method}: {input}");
    }
}

#[test]
fn a_string_ends_at_the_part_that_matters() {
    if !needs("python3") {
        return;
    }
    let workspace = Workspace::new();
    workspace.write(
        "gen.py",
        kit("print(c.string(c.integer(1, 200), 'abcdef'))"),
    );
    workspace.write("sol.py", "assert 'face' not in input()\n");
    let outcome = workspace
        .run("stress sol.py --generator gen.py --seed 1 --cases 9999 --shrink-time 300s --json");
    assert_eq!(outcome.failing_input("RE"), "face\n");
}

#[test]
fn shrinking_keeps_the_verdict_and_outlives_a_reference_that_crashes() {
    if !needs("python3") {
        return;
    }
    let workspace = numbers(1);
    workspace.write(
        "gen.py",
        kit("print(c.integer(0, 99999) if c.integer(0, 10**9) > 10**8 else -1)"),
    );
    workspace.write(
        "sol.c",
        number_c("if (n >= 0 && n < 20) abort(); if (n >= 30) n++;"),
    );
    workspace.write("ref.c", number_c("if (n >= 20 && n < 30) abort();"));
    let line =
        "stress sol.c --generator gen.py --reference ref.c --seed 2 --shrink-time 300s --json";
    assert_eq!(workspace.run(line).failing_input("WA"), "30\n");
}
