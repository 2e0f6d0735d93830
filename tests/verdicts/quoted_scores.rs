//! A checker or interactor that quotes an output gives it no way to choose a score.

use crate::support::{Workspace, needs};

const REPORT_HEADER: &str = include_str!("report.h");

/// Logs the output's first line, then gives full marks, 10 points or nothing.
const LOGGING_CHECKER: &str = r#"#include "report.h"
int main(int argc, char **argv) {
    start(argc, argv);
    char line[200] = "";
    fgets(line, sizeof line, fopen(argv[2], "r"));
    fprintf(stderr, "%s\n", line);
    if (atoi(line) == 3) quit_ok();
    if (strstr(line, "close")) quit_ten_points();
    quit_zero_percent();
}
"#;

/// Gives 10 points after quoting the output, and has no report file.
const PLAIN_CHECKER: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    FILE *output = fopen(argv[2], "r");
    for (int c; (c = getc(output)) != EOF;) putc(c, stderr);
    fputs("points 10\n", stderr);
    return 7;
}
"#;

const REJECTING_CHECKER: &str = r#"import sys
print(open(sys.argv[2]).read().strip(), "is wrong; partially correct (5) is for others", file=sys.stderr)
sys.exit(1)
"#;

const LOGGING_INTERACTOR: &str = r#"#include "report.h"
int main(int argc, char **argv) {
    start(argc, argv);
    char line[200] = "";
    fgets(line, sizeof line, stdin);
    fprintf(stderr, "%s\n", line);
    quit_ten_points();
}
"#;

fn problem(table: &str, name: &str, source: &str) -> Workspace {
    let workspace = Workspace::new();
    let config = format!(
        "full_score = 50\n[{table}]\nprogram = '{name}'\nprotocol = 'testlib'\n\
        [[groups]]\nname = 'all'\npoints = 100\n"
    );
    workspace
        .write("p/problem.toml", config)
        .write("p/report.h", REPORT_HEADER)
        .write(format!("p/{name}"), source)
        .write("p/tests/all/1.in", "1 2\n")
        .write("p/tests/all/1.ans", "3\n");
    workspace
}

/// Each output gets its score, in the exported package too, and passes only if that is 100.
#[track_caller]
fn assert_scores(workspace: &Workspace, expected: &[(&str, f64)]) {
    workspace.run("export p --out q").exits(0);
    for &(output, score) in expected {
        let source = format!("#include <stdio.h>\nint main(void) {{ puts({output:?}); }}");
        let verdict = if score == 100.0 { "AC" } else { "WA" };
        workspace.write("s.c", source);
        for problem in ["p", "q"] {
            let judged = workspace.run(&format!("judge {problem} s.c --json"));
            assert_eq!(
                judged.verdict_is(verdict).json()["score"],
                score,
                "{judged}"
            );
        }
    }
}

#[test]
fn a_line_of_logging_hides_no_score_and_makes_none() {
    let expected = [
        ("3", 100.0),
        ("99", 0.0),
        ("close", 20.0),
        ("points 50", 0.0),
        ("points 50 close", 20.0),
        ("points 1 close", 20.0),
        ("points nan close", 20.0),
        ("partially correct (100)", 0.0),
        ("ok fine", 0.0),
    ];
    assert_scores(&problem("checker", "c.c", LOGGING_CHECKER), &expected);
}

#[test]
fn without_a_report_file_a_quotation_cannot_raise_a_score() {
    let expected = [
        ("x", 20.0),
        ("points -5", 20.0),
        ("points 50", 20.0),
        ("a\npoints 50\nb", 20.0),
    ];
    assert_scores(&problem("checker", "c.c", PLAIN_CHECKER), &expected);
}

#[test]
fn a_rejection_that_quotes_a_partial_score_stays_a_rejection() {
    if !needs("python3") {
        return;
    }
    let expected = [
        ("partially correct (1)", 0.0),
        ("partially correct (207)", 0.0),
        ("points 50", 0.0),
        ("FAIL the jury is wrong", 0.0),
    ];
    assert_scores(&problem("checker", "c.py", REJECTING_CHECKER), &expected);
}

#[test]
fn an_interactor_may_log_what_it_reads() {
    let expected = [("x", 20.0), ("points 50", 20.0), ("points 1", 20.0)];
    assert_scores(&problem("interactor", "i.c", LOGGING_INTERACTOR), &expected);
}
