//! The suites, limits and solvers of the two bundled problems.

use crate::support::Workspace;
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn numbers(text: &Value) -> Vec<i32> {
    text.as_str()
        .unwrap()
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect()
}

#[test]
fn list_gives_both_problems_with_their_limits() {
    let space = Workspace::new();
    space
        .run("list")
        .exits(0)
        .stdout_has("1525")
        .stdout_has("32 MiB")
        .stdout_has("Sliding Puzzle Master");
    let fields = ["schema", "problem", "time_limit_ms", "memory_limit_kib"];
    let rows: Vec<_> = space
        .run("list --json")
        .exits(0)
        .json_lines()
        .iter()
        .map(|row| json!(fields.map(|key| &row[key])))
        .collect();
    assert_eq!(
        rows,
        [
            json!([1, "1525", 1000, 32 << 10]),
            json!([1, "27526", 1000, 1024 << 10])
        ]
    );
}

#[test]
fn the_1525_suite_has_every_distance_both_farthest_boards_and_every_blank() {
    let tests = Workspace::new()
        .run("gen 1525 --out -")
        .exits(0)
        .json_lines();
    assert!((50..=70).contains(&tests.len()), "{} tests", tests.len());
    assert_eq!(
        [&tests[0]["name"], &tests[1]["name"]],
        ["sample-1", "sample-2"]
    );
    let cases: Vec<_> = tests
        .iter()
        .map(|test| (numbers(&test["input"]), numbers(&test["answer"])[0]))
        .collect();
    assert_eq!(
        cases.iter().map(|case| case.1).collect::<BTreeSet<_>>(),
        (-1..=31).collect()
    );
    for board in [[8, 6, 7, 2, 5, 4, 3, 0, 1], [6, 4, 7, 8, 5, 0, 3, 2, 1]] {
        assert!(cases.contains(&(board.to_vec(), 31)), "{board:?}");
    }
    let blanks = cases
        .iter()
        .map(|(board, moves)| (board.iter().position(|&tile| tile == 0), *moves >= 0));
    assert_eq!(blanks.collect::<BTreeSet<_>>().len(), 18);
}

#[test]
fn the_27526_suite_is_all_22_shapes_with_full_tours() {
    let space = Workspace::new();
    assert_eq!(
        space.run("gen 27526 --out data --json").exits(0).json()["tests"],
        24
    );
    let mut shapes = BTreeSet::new();
    for name in (1..=22).map(|number| format!("data/shape-{number:02}")) {
        let shape = numbers(&space.read(format!("{name}.in")).into());
        let rows = shape[0];
        let columns = shape[1];
        let size = (1..=rows * columns).product::<i32>() * rows * (columns + 1);
        assert_eq!(
            space.read(format!("{name}.ans")).len(),
            size as usize,
            "{name}"
        );
        shapes.insert((rows, columns));
    }
    let grid = (1..=9).flat_map(|rows| (1..=9).map(move |columns| (rows, columns)));
    assert_eq!(
        shapes,
        grid.filter(|(rows, columns)| (2..=9).contains(&(rows * columns)))
            .collect()
    );
}

#[test]
fn solve_answers_the_samples_from_a_file_or_standard_input() {
    let space = Workspace::new();
    space
        .write("in", "1 0 3\n4 2 5\n7 8 6\n")
        .run("solve 1525 in")
        .exits(0)
        .stdout_is("3\n");
    assert_eq!(
        space.run("solve 1525 in --json").exits(0).json()["answer"],
        "3\n"
    );
    space
        .run_with_stdin("solve 1525", "3 6 0\n8 1 2\n7 4 5\n")
        .exits(0)
        .stdout_is("-1\n");
    space
        .run_with_stdin("solve 27526 -", "2 1\n")
        .exits(0)
        .stdout_is("1\n#\n#\n1\n");
}

#[test]
fn solve_refuses_an_invalid_input_and_names_the_place() {
    let space = Workspace::new();
    space.write("in", "1 0 3\n4 2 5\n7 8 8\n");
    space
        .run("solve 1525 in")
        .exits(2)
        .stdout_is("")
        .stderr_has("in is not a valid input: line 3, column 5");
    space
        .run_with_stdin("solve 27526", "1 1\n")
        .exits(2)
        .stderr_has("standard input is not a valid input");
}
