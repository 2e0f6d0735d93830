//! The user's own table of languages, and how compilers are found.

use crate::support::{Outcome, SUM_C, SUM_PY, Workspace, needs, which};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

const TABLE: &str = ".config/hardcase/languages.toml";

#[test]
fn a_user_can_add_a_language() {
    let space = Workspace::new();
    space.write(
        TABLE,
        "[shell]\nextensions = ['sh']\nprograms = ['sh']\nrun = ['{tool}', '{dir}/{source}']\n",
    );
    let outcome = space
        .sum_problem()
        .write("main.sh", "read a b\necho $((a + b))\n")
        .run("judge sum main.sh --json");
    assert_eq!(outcome.verdict_is("AC").json()["language"], "shell");
}

#[test]
fn overriding_one_key_keeps_the_others_and_rebuilds() {
    let space = Workspace::new();
    space
        .sum_problem()
        .write("main.c", SUM_C.replace('+', "OP"));
    for (operator, verdict) in [('+', "AC"), ('-', "WA")] {
        space.write(
            TABLE,
            format!("[c]\nbuild = ['{{tool}}', '-DOP={operator}', '{{source}}', '-o', 'main']\n"),
        );
        space.run("judge sum main.c --json").verdict_is(verdict);
    }
}

#[test]
fn each_build_starts_with_what_the_primer_left_and_not_with_what_other_builds_left() {
    let space = Workspace::new();
    let table = r#"[shell]
extensions = ["sh"]
programs = ["sh"]
build = ["{tool}", "-c", "mkdir -p .primed; cat {source} >> .primed/all; cp .primed/all all"]
run = ["{tool}", "{dir}/all"]
primer = "read a b\n"
"#;
    space.sum_problem().write(TABLE, table);
    space
        .write("a.sh", "echo $((a - b))\n")
        .run("judge sum a.sh --json")
        .verdict_is("WA");
    space
        .write("b.sh", "echo $((a + b))\n")
        .run("judge sum b.sh --json")
        .verdict_is("AC");
}

#[test]
fn a_mistake_in_the_table_is_shown_with_its_place() {
    let space = Workspace::new();
    for (table, place, cause) in [
        ("[c]\nbiuld = []", "2:1", "did you mean `build`?"),
        ("[c]\nrun = './main'", "2:7", "expected a list"),
        ("[c]\nrun = ['{sorce}']", "1:2", "did you mean `source`?"),
        ("[new]\nextensions = ['new']", "1:2", "needs `programs`"),
    ] {
        space.write("mine.toml", table);
        let outcome = Outcome::of(
            space
                .command()
                .arg("list")
                .env("HARDCASE_LANGUAGES", "mine.toml"),
        );
        outcome
            .exits(2)
            .stderr_has(&format!("mine.toml:{place}"))
            .stderr_has(cause);
    }
}

#[test]
fn a_missing_or_broken_compiler_is_not_a_compile_error() {
    let space = Workspace::new();
    space.sum_problem().write("main.c", SUM_C);
    let outcome = Outcome::of(
        space
            .command()
            .args(["judge", "sum", "main.c"])
            .env("PATH", space.root()),
    );
    outcome
        .exits(2)
        .stdout_is("")
        .stderr_has("`gcc`, which is not installed");
    space.write(TABLE, "[c]\nbuild = ['{tool}', '--no-such-flag']\n");
    space
        .run("judge sum main.c")
        .exits(2)
        .stdout_is("")
        .stderr_has("compiler does not work");
}

#[test]
fn a_shim_in_a_private_folder_is_started_only_once() {
    if !needs("python3") {
        return;
    }
    let space = Workspace::with_private_cache();
    let log = space.path("calls");
    let real = which("python3").unwrap();
    let path = std::env::var("PATH").unwrap();
    let shim = format!(
        "#!/bin/sh\necho called >> '{}'\nPATH='{path}' exec '{}' \"$@\"\n",
        log.display(),
        real.display()
    );
    space
        .sum_problem()
        .write("main.py", SUM_PY)
        .write("home/shims/python3", shim);
    for name in ["home", "home/shims/python3"] {
        fs::set_permissions(space.path(name), Permissions::from_mode(0o700)).unwrap();
    }
    for _ in 0..2 {
        let path = format!("{}:{path}", space.path("home/shims").display());
        Outcome::of(
            space
                .command()
                .args(["judge", "sum", "main.py", "--json"])
                .env("PATH", path),
        )
        .verdict_is("AC");
    }
    assert_eq!(space.read("calls"), "called\n");
}
