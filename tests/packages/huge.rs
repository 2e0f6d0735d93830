//! Configuration files that are too large, too deep or endless.

use crate::fixtures::*;
use crate::support::{Outcome, SUM_C, Workspace};
use std::fs::{self, File};
use std::process::Command;

const LANGUAGES: &str = ".config/hardcase/languages.toml";

fn native() -> Workspace {
    space_with(&[
        ("p/problem.toml", ""),
        ("p/gen.c", SUM_C),
        ("p/tests/1.in", "1 2\n"),
        ("p/tests/1.ans", "3\n"),
    ])
}

fn icpc_without_timelimit() -> Workspace {
    let space = icpc("");
    fs::remove_file(space.path("p/.timelimit")).unwrap();
    space
}

fn library_checker_in_p() -> Workspace {
    space_with(&[("p/info.toml", "timelimit = 2")])
}

/// Each kind of configuration file, in a workspace whose problem `p` reads it.
fn every_file() -> Vec<(Workspace, &'static str)> {
    vec![
        (native(), "p/problem.toml"),
        (native(), "p/tests.lock"),
        (native(), LANGUAGES),
        (icpc(""), "p/problem.yaml"),
        (icpc(""), "p/.timelimit"),
        (icpc(""), "p/data/secret/testdata.yaml"),
        (icpc(MODERN), "p/data/secret/1.yaml"),
        (icpc(""), "p/submissions/submissions.yaml"),
        (icpc(""), "p/generators/generators.yaml"),
        (icpc_without_timelimit(), "p/domjudge-problem.ini"),
        (polygon(), "p/problem.xml"),
        (library_checker_in_p(), "p/info.toml"),
        (library_checker_in_p(), "p/hash.json"),
    ]
}

#[track_caller]
fn says_little(outcome: &Outcome) {
    assert!(outcome.stderr.len() < 5000, "{outcome}");
}

#[track_caller]
fn is_refused(space: &Workspace, file: &str, cause: &str) {
    let outcome = space.run("verify p");
    says_little(outcome.exits(2).stderr_has(file).stderr_has(cause));
}

#[test]
fn every_file_has_a_limit_on_its_size() {
    for (space, file) in every_file() {
        space.write(file, "");
        let sparse = File::create(space.path(file)).unwrap();
        sparse.set_len(1 << 30).unwrap();
        is_refused(&space, file, "is larger than the limit of");
    }
}

#[test]
fn a_pipe_is_refused_without_waiting_for_it() {
    for (space, file) in every_file() {
        space.write(file, "");
        fs::remove_file(space.path(file)).unwrap();
        Outcome::of(Command::new("mkfifo").arg(space.path(file))).exits(0);
        is_refused(&space, file, "not a regular file");
    }
}

#[test]
fn a_key_at_the_end_of_a_long_file_holds_or_the_file_is_refused() {
    let padded = |lines| {
        format!(
            "{}validator_flags: case_sensitive",
            "# padding\n".repeat(lines)
        )
    };
    let space = icpc(&padded(100_000));
    space
        .write("p/data/sample/1.ans", "yes\n")
        .write("p/data/secret/1.ans", "yes\n")
        .write("loud.c", c(r#"puts("YES");"#));
    space.run("judge p loud.c --json").verdict_is("WA");
    space.write("p/problem.yaml", padded(110_000));
    is_refused(&space, "p/problem.yaml", "limit of 1 MiB");
}

#[test]
fn every_format_has_a_limit_on_nesting() {
    let lists = format!("a = {}", "[".repeat(50_000));
    let keys = format!("[{}a]", "a.".repeat(20_000));
    let blocks = format!("a:\n  {}x", "- ".repeat(100_000));
    let flow = format!("a: {}", "[".repeat(100_000));
    for (space, file, text) in [
        (native(), "p/problem.toml", &lists),
        (native(), "p/tests.lock", &lists),
        (native(), LANGUAGES, &keys),
        (library_checker_in_p(), "p/info.toml", &keys),
        (icpc(""), "p/problem.yaml", &blocks),
        (icpc(""), "p/problem.yaml", &flow),
        (icpc(""), "p/generators/generators.yaml", &flow),
        (polygon(), "p/problem.xml", &"<a>".repeat(100_000)),
    ] {
        is_refused(space.write(file, text), file, "limit of 64 levels");
    }
    let space = library_checker_in_p();
    space.write("p/hash.json", r#"{"a":"#.repeat(100_000));
    is_refused(&space, "p/hash.json", "expected a string");
}

#[test]
fn a_small_file_cannot_multiply_itself() {
    let mut aliases = "k0: &k0 [x, x]\n".to_owned();
    for level in 1..40 {
        aliases += &format!("k{level}: &k{level} [*k{0}, *k{0}]\n", level - 1);
    }
    is_refused(&icpc(&aliases), "p/problem.yaml", "aliases expanded");

    let space = icpc(&format!("{MODERN}constants: {{c: {}}}", "x".repeat(1000)));
    let settings = "p/data/secret/test_group.yaml";
    space.write(settings, format!("hint: a{}", "{{c}}".repeat(100_000)));
    is_refused(&space, settings, "with its constants filled in");

    let entities = r#"<!DOCTYPE p [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><p>&b;</p>"#;
    is_refused(
        polygon().write("p/problem.xml", entities),
        "p/problem.xml",
        "DTD",
    );
}

#[test]
fn the_number_of_tests_is_limited_over_all_tables() {
    let cause = "more than the limit of 500,000";
    let tables = |count: &str| -> String {
        let table = |n| format!("[[tests]]\nname = 't{n}.in'\n{count} = 60000\n");
        (0..9).map(table).collect()
    };
    let space = native();
    space.write(
        "p/problem.toml",
        format!("generator = 'gen.c'\n{}", tables("count")),
    );
    is_refused(&space, "p/problem.toml:27", cause);
    let space = library_checker_in_p();
    space.write(
        "p/info.toml",
        format!("timelimit = 2\n{}", tables("number")),
    );
    is_refused(&space, "p/info.toml", cause);
    let xml = PROBLEM_XML.replace("count>2<", "count>1000000000000<");
    is_refused(
        polygon().write("p/problem.xml", xml),
        "p/problem.xml",
        cause,
    );
}

#[test]
fn a_huge_key_or_value_is_quoted_in_part() {
    let huge = "x".repeat(400_000);
    for (space, file, text) in [
        (native(), "p/problem.toml", format!("{huge} = 1")),
        (native(), "p/problem.toml", format!("solver = '{huge}'")),
        (native(), LANGUAGES, format!("[{huge}]")),
        (
            icpc(""),
            "p/problem.yaml",
            format!("limits: {{memory: {huge}}}"),
        ),
        (icpc(""), "p/problem.yaml", format!("a: *{huge}")),
        (polygon(), "p/problem.xml", format!("<{huge}></a>")),
        (library_checker_in_p(), "p/hash.json", format!("\"{huge}\"")),
    ] {
        is_refused(space.write(file, text), file, "");
    }
    let outcome = icpc(&format!("? {huge}\n: 1")).run("judge p sum.c");
    says_little(outcome.exits(0).stderr_has("the unknown key `xxx"));
}

#[test]
fn thousands_of_warnings_are_counted() {
    let keys: String = (0..5000).map(|n| format!("key{n}: 1\n")).collect();
    let outcome = icpc(&keys).run("judge p sum.c");
    says_little(outcome.exits(0).stderr_has("4980 more warnings"));
}

#[test]
fn the_lock_of_a_large_suite_is_read_to_its_end() {
    let hash = "0".repeat(32);
    let entry = |n| format!("\"t-{n}\" = {{ input = \"{hash}\", answer = \"{hash}\" }}\n");
    let entries: String = (0..120_000).map(entry).collect();
    native()
        .write("p/tests.lock", format!("format = 1\n\n[tests]\n{entries}"))
        .run("verify p")
        .exits(1)
        .stdout_has("and 119900 more");
}
