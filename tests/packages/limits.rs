//! Where an ICPC package's limits come from.

use crate::fixtures::*;
use crate::support::Workspace;

fn without_timelimit(config: &str) -> Workspace {
    let space = icpc(config);
    std::fs::remove_file(space.path("p/.timelimit")).unwrap();
    space
}

/// The limit in seconds, as `export` writes it.
#[track_caller]
fn time_limit(space: &Workspace) -> f64 {
    space.run("export p --out q").exits(0);
    space.read("q/.timelimit").trim().parse().unwrap()
}

/// It spends a tenth of a second, and then prints this.
fn slow(expression: &str) -> String {
    format!(
        "#include <time.h>\n{}",
        printing(expression).replace("long a, b;", "long a, b; while (clock() < 100000);")
    )
}

#[test]
fn a_stated_time_limit_is_used() {
    assert_eq!(time_limit(icpc("").write("p/.timelimit", "2.5\r\n")), 2.5);
    assert_eq!(
        time_limit(without_timelimit("").write("p/domjudge-problem.ini", "timelimit = '3'\n")),
        3.0
    );
    assert_eq!(
        time_limit(&without_timelimit(&format!(
            "{MODERN}limits:\n  time_limit: 1.5\n"
        ))),
        1.5
    );
}

#[test]
fn a_limit_that_is_no_number_is_refused() {
    icpc("")
        .write("p/.timelimit", "soon")
        .run("judge p sum.c")
        .exits(2)
        .stderr_has(".timelimit");
    icpc("limits: {memory: -1}")
        .run("judge p sum.c")
        .exits(2)
        .stderr_has("`memory`");
}

#[test]
fn a_legacy_limit_is_the_slowest_accepted_time_multiplied_and_rounded_up() {
    let space = without_timelimit("limits: {time_multiplier: 45}");
    let limit = time_limit(space.write("p/submissions/accepted/slow.c", slow("a + b")));
    assert!(limit >= 5.0 && limit.fract() == 0.0, "{limit}");
    space
        .run("judge p sum.c")
        .exits(0)
        .stderr_has(&format!("time limit {limit}"));
}

#[test]
fn a_2025_09_limit_counts_wrong_solutions_and_follows_the_resolution() {
    let limits = "limits:\n  time_resolution: 7\n  time_multipliers: {ac_to_time_limit: 100}\n";
    let space = without_timelimit(&format!("{MODERN}{limits}"));
    let limit = time_limit(space.write("p/submissions/wrong_answer/slow.c", slow("a - b")));
    assert!(limit >= 14.0 && limit % 7.0 == 0.0, "{limit}");
}

#[test]
fn with_nothing_to_time_the_user_must_give_a_limit() {
    let space = without_timelimit("");
    std::fs::remove_dir_all(space.path("p/submissions")).unwrap();
    space
        .run("judge p sum.c")
        .exits(2)
        .stderr_has("--time-limit");
    space
        .run("judge p sum.c --time-limit 2s --json")
        .verdict_is("AC");
}

#[test]
fn the_memory_and_output_limits_are_the_package_s() {
    let space = icpc("limits: {memory: 16, output: 1}");
    space.write(
        "big.c",
        c("volatile char *p = malloc(1 << 26); for (int i = 0; i < 1 << 26; i += 4096) p[i] = 1;"),
    );
    space.run("judge p big.c --json").verdict_is("MLE");
    space
        .write("loud.c", c(r#"printf("%2000000d", 3);"#))
        .run("judge p loud.c --json")
        .verdict_is("OLE");
}

#[test]
fn a_solution_can_be_kept_out_of_the_time_limit() {
    let space = without_timelimit(&format!(
        "{MODERN}limits:\n  time_multipliers: {{ac_to_time_limit: 25}}\n"
    ));
    space.write(
        "p/submissions/submissions.yaml",
        "accepted/slow.c: {use_for_time_limit: false}",
    );
    assert_eq!(
        time_limit(space.write("p/submissions/accepted/slow.c", slow("a + b"))),
        1.0
    );
}
