//! `--csv`.

use crate::fixtures::{MARKUP_C, MARKUP_NAME, MARKUP_NAME_SHOWN, class, loose_files, problem};
use crate::support::{SUM_C, Workspace, needs};

/// The rows of `r.csv`, each as the cells of these columns with `|` between them.
fn rows(workspace: &Workspace, columns: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(workspace.path("r.csv")).unwrap();
    let header = reader.headers().unwrap().clone();
    let places: Vec<_> = columns
        .split(' ')
        .map(|name| header.iter().position(|it| it == name).expect(name))
        .collect();
    let row = |record: csv::StringRecord| {
        places
            .iter()
            .map(|&at| &record[at])
            .collect::<Vec<_>>()
            .join("|")
    };
    reader
        .records()
        .map(|record| row(record.unwrap()))
        .collect()
}

#[test]
fn judge_has_a_row_for_each_file() {
    let workspace = class();
    workspace.run("judge sum class --csv r.csv").exits(1);
    assert_eq!(
        rows(
            &workspace,
            "problem submission verdict passed tests failed_test time_limit_ms"
        ),
        [
            "sum|class/notes.pdf|skipped||||",
            "sum|class/a.c|AC|2|2||2000",
            "sum|class/b.c|CE|0|2||2000",
            "sum|class/c.c|WA|1|2|2|2000"
        ]
    );
}

#[test]
fn no_cell_is_a_formula() {
    let workspace = Workspace::new();
    let names = ["=1+1.c", "+1.c", "-1.c", "@SUM(1).c", " =1.c", "a;=1.c"];
    for name in names {
        workspace.sum_problem().write(name, SUM_C);
    }
    workspace
        .run_args(
            ["judge", "sum", "--csv", "r.csv", "--"]
                .into_iter()
                .chain(names),
        )
        .exits(0);
    let mut cells = rows(&workspace, "submission");
    cells.sort();
    assert_eq!(
        cells,
        [
            "' =1.c",
            "'+1.c",
            "'-1.c",
            "'=1+1.c",
            "'@SUM(1).c",
            "a;'=1.c"
        ]
    );
}

#[test]
fn the_table_is_marked_as_utf_8_and_keeps_a_row_to_a_line() {
    let workspace = Workspace::new();
    workspace
        .sum_problem()
        .write("class/김철수, 1반.c", SUM_C)
        .write(format!("class/{MARKUP_NAME}"), MARKUP_C);
    workspace.run("judge sum class --csv r.csv").exits(1);
    assert_eq!(
        rows(&workspace, "submission"),
        [&format!("class/{MARKUP_NAME_SHOWN}"), "class/김철수, 1반.c"]
    );
    let text = workspace.read("r.csv");
    assert!(text.starts_with("\u{FEFF}problem,"));
    assert_eq!(
        text.matches(char::is_control).collect::<String>(),
        "\r\n".repeat(3)
    );
}

#[test]
fn verify_has_rows_for_solutions_and_findings_under_their_own_problem() {
    let workspace = problem();
    workspace.run("verify p nowhere --csv r.csv").exits(2);
    let table = rows(
        &workspace,
        "problem check submission status verdict expected",
    );
    for row in [
        "p||solutions/wrong_answer/wrong.c|ok|WA|WA",
        "p||solutions/accepted/misfiled.c|fault|WA|AC",
        "p|jury-runs||ok||",
        "nowhere|problem-loads||fault||",
    ] {
        assert!(table.iter().any(|it| it == row), "no {row} in {table:#?}");
    }
    assert!(
        rows(&workspace, "check advice")
            .contains(&"problem-loads|fix that, and verify again".to_owned())
    );
}

#[test]
fn stress_has_one_row_with_its_outcome() {
    if !needs("python3") {
        return;
    }
    let workspace = loose_files();
    let options = "--generator gen.py --reference right.c --exhaustive --csv r.csv";
    workspace
        .run(&format!("stress right.c {options} --cases 5"))
        .exits(4);
    assert_eq!(
        rows(&workspace, "verdict complete cases"),
        ["incomplete|false|5"]
    );
    let found = workspace
        .run(&format!("stress wrong.c {options} --json"))
        .exits(1)
        .json();
    assert_eq!(
        rows(&workspace, "verdict input replay"),
        [format!(
            "WA|'-1 0|{}",
            found["failure"]["replay"].as_str().unwrap()
        )]
    );
}
