//! Mistakes in `problem.toml`, and in the folder around it.

use crate::support::{SUM_C, Workspace};

#[track_caller]
fn refused(config: &str, place: &str, cause: &str) {
    let space = Workspace::new();
    space
        .write("p/problem.toml", config)
        .write("p/solver.c", SUM_C)
        .write("p/notes.txt", "")
        .write("main.c", SUM_C);
    space
        .run("judge p main.c")
        .exits(2)
        .stdout_is("")
        .stderr_has(&format!("p/problem.toml:{place}: "))
        .stderr_has(cause);
}

#[test]
fn a_mistyped_word_is_shown_with_the_nearest_right_one() {
    refused("format = 1\ntitel = 'x'", "2:1", "did you mean `title`?");
    refused("[limits]\nmemroy = '1GiB'", "2:1", "did you mean `memory`?");
    refused("solver = 'solvre.c'", "1:10", "did you mean `solver.c`?");
    refused(
        "[checker]\nbuiltin = 'line'",
        "2:11",
        "did you mean `lines`?",
    );
    refused(
        "[checker]\nprotocol = 'testlb'",
        "2:12",
        "unknown value `testlb`",
    );
}

#[test]
fn limits_for_an_unknown_language_load_with_a_warning() {
    for (id, hint) in [
        ("cpp20", "did you mean `cpp`?"),
        ("pyhton", "did you mean `python`?"),
        ("zig", "unknown language `zig`"),
    ] {
        Workspace::new()
            .write(
                "p/problem.toml",
                format!("[limits.languages.{id}]\ntime = '9s'"),
            )
            .write("p/tests/1.in", "1 2\n")
            .write("p/tests/1.ans", "3\n")
            .write("main.c", SUM_C)
            .run("judge p main.c --json")
            .verdict_is("AC")
            .stderr_has(&format!("[limits.languages.{id}] has no effect"))
            .stderr_has(hint);
    }
}

#[test]
fn rust_gets_boj_s_extra_memory() {
    let space = Workspace::new();
    space.write("main.rs", "fn main() {}");
    let report = space
        .run("judge 1525 main.rs --json")
        .verdict_is("WA")
        .json();
    assert_eq!(report["time_limit_ms"], 1000);
    assert_eq!(report["memory_limit_kib"], (32 + 16) << 10);
}

#[test]
fn a_key_under_the_wrong_heading_is_told_where_it_belongs() {
    refused("time = '1s'", "1:1", "`time` belongs under [limits]");
    refused(
        "[limits]\nsolver = 'solver.c'",
        "2:1",
        "`solver` belongs above the first heading",
    );
}

#[test]
fn a_value_of_the_wrong_type_is_explained_in_the_terms_of_toml() {
    refused("[tests]\nname = 'a'", "1:1", "double brackets");
    refused(
        "[[tests]]\nname = 'a'\nargs = [10]",
        "3:9",
        "expected a string in quotes, found integer `10`",
    );
    refused(
        "[[tests]]\nname = 'a'\nargs = '10 20'",
        "3:8",
        "expected a list in square brackets",
    );
    refused(
        "[[tests]]\nname = 'a'\ncount = -1",
        "3:9",
        "expected a whole number",
    );
    refused("[limits]\ntime = 1", "2:8", "needs a unit");
    refused("title = 'open", "1:14", "expected `'`");
}

#[test]
fn a_character_pasted_from_a_web_page_is_pointed_out() {
    refused("title = \u{201C}x\u{201D}", "1:9", "curly quote");
    refused("title\u{A0}= 'x'", "1:6", "U+00A0");
}

#[test]
fn settings_that_cannot_be_meant_are_refused_where_they_stand() {
    refused("format = 2\nnovelty = true", "1:10", "format 2 is unknown");
    refused(
        "solver = '../main.c'",
        "1:10",
        "outside the problem's folder",
    );
    refused("solver = 'notes.txt'", "1:10", "not a source file");
    refused("[limits]\nmemory = '0MiB'", "2:10", "more than zero");
    refused(
        "[checker]\nbuiltin = 'lines'\nprogram = 'solver.c'",
        "1:1",
        "not both",
    );
    refused("[[tests]]\nname = 'a'", "2:8", "need a `generator`");
    refused("[[tests]]\nname = '../a'", "2:8", "it names files");
    refused(
        "generator = 'solver.c'\n[[tests]]\nname = 'a'\ncount = 0",
        "4:9",
        "from 1 to",
    );
    refused(
        "generator = 'solver.c'\n[[tests]]\nname = 'a'\n[[tests]]\nname = 'a'",
        "5:8",
        "has this name",
    );
}

#[test]
fn files_that_seem_to_be_in_use_but_are_not_get_a_warning() {
    let space = Workspace::new();
    space
        .sum_problem()
        .write("main.c", SUM_C)
        .write("sum/3.ans", "")
        .write("sum/problem.toml.txt", "");
    let outcome = space.run("judge sum main.c");
    outcome
        .exits(0)
        .stderr_has("3.ans has no .in file")
        .stderr_has("must be called problem.toml");
    let outcome = space
        .write("sum/problem.toml", "")
        .write("sum/checker.c", "")
        .run("judge sum main.c");
    outcome
        .exits(2)
        .stderr_has("tests belong in samples/ or tests/")
        .stderr_has("sum/checker.c is ignored");
}
