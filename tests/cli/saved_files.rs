//! Files as editors and Windows save them give the same results as clean ones.

use crate::support::{SUM_C, Workspace};

/// The text as Windows tools save it, each form under a file name.
fn encodings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{crlf}");
    vec![
        ("crlf", crlf.into()),
        ("bom", format!("\u{FEFF}{text}").into()),
        (
            "utf16le",
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        (
            "utf16be",
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ),
    ]
}

/// Those, and the text as people type it.
fn forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let typed = [
        ("tabs", text.replace(' ', "\t").replace('\n', "\t\n")),
        ("trailing-spaces", text.replace('\n', "  \n")),
        ("indented", format!(" {}", text.replace('\n', "\n "))),
        ("empty-lines", format!("\n{}", text.replace('\n', "\n\n"))),
        ("no-last-newline", text.trim_end().to_owned()),
    ];
    encodings(text)
        .into_iter()
        .chain(typed.map(|(name, text)| (name, text.into())))
        .collect()
}

fn checks_alike(space: &Workspace, problem: &str, input: &str, right: &str, wrong: &str) {
    for (((name, input), (_, right)), (_, wrong)) in
        forms(input).into_iter().zip(forms(right)).zip(forms(wrong))
    {
        space
            .write(name, input)
            .write("right", right)
            .write("wrong", wrong);
        space
            .run(&format!("check {problem} {name} right --json"))
            .verdict_is("AC");
        space
            .run(&format!("check {problem} {name} right right --json"))
            .verdict_is("AC");
        space
            .run(&format!("check {problem} {name} wrong --json"))
            .verdict_is("WA");
    }
}

#[test]
fn the_1525_checker_takes_every_form() {
    checks_alike(
        &Workspace::new(),
        "1525",
        "1 0 3\n4 2 5\n7 8 6\n",
        "3\n",
        "4\n",
    );
}

#[test]
fn the_27526_checker_takes_every_form() {
    checks_alike(
        &Workspace::new(),
        "27526",
        "2 1\n",
        "1\n#\n#\n1\n",
        "1\n#\n1\n#\n",
    );
}

#[test]
fn the_default_checker_takes_every_form() {
    checks_alike(
        Workspace::new().sum_problem(),
        "sum",
        "-5 30\n",
        "25\n",
        "26\n",
    );
}

#[test]
fn solve_takes_every_form() {
    let space = Workspace::new();
    for (problem, input, answer) in [
        ("1525", "1 0 3\n4 2 5\n7 8 6\n", "3\n"),
        ("27526", "1 2\n", "1#\n#1\n"),
    ] {
        for (name, bytes) in forms(input) {
            space
                .write(name, bytes)
                .run(&format!("solve {problem} {name}"))
                .exits(0)
                .stdout_is(answer);
        }
    }
}

#[test]
fn problem_toml_is_read_in_every_form() {
    let space = Workspace::new();
    for (name, bytes) in forms("title = '퍼즐'\n[limits]\ntime = '3s'\n") {
        let problems = space
            .write("problems/p/problem.toml", bytes)
            .run("list --json")
            .exits(0)
            .json_lines();
        assert_eq!(
            (&problems[2]["title"], &problems[2]["time_limit_ms"]),
            (&"퍼즐".into(), &3000.into()),
            "{name}"
        );
    }
}

#[test]
fn a_lone_carriage_return_ends_a_line_of_an_input_or_of_problem_toml() {
    let space = Workspace::new();
    space
        .run_with_stdin("solve 1525", "1 0 3\r4 2 5\r7 8 6\r")
        .exits(0)
        .stdout_is("3\n");
    space
        .write("problems/p/problem.toml", "format = 1\rtitle = 'Mine'\r")
        .run("list")
        .exits(0)
        .stdout_has("Mine");
}

#[test]
fn stored_tests_lose_their_encoding_and_keep_their_blanks() {
    let space = Workspace::new();
    for (name, bytes) in encodings("a\t b \n\n") {
        space
            .write(format!("p/{name}.in"), &bytes)
            .write(format!("p/{name}.ans"), bytes);
    }
    let tests = space.run("gen p --out -").exits(0).json_lines();
    assert_eq!(tests.len(), 4);
    assert!(
        tests
            .iter()
            .all(|test| test["input"] == "a\t b \n\n" && test["answer"] == test["input"]),
        "{tests:?}"
    );
}

#[test]
fn a_source_builds_in_every_encoding() {
    let space = Workspace::new();
    for (name, bytes) in encodings(SUM_C) {
        space
            .sum_problem()
            .write(format!("{name}.c"), bytes)
            .run(&format!("judge sum {name}.c --json"))
            .verdict_is("AC");
    }
}
