//! `--html`, in a browser.

use crate::browser::browse;
use crate::fixtures::*;
use crate::support::{SUM_C, Workspace, needs};
use serde_json::json;

#[test]
fn a_row_opens_to_show_the_input_the_message_and_the_diff() {
    if !needs("chromium") {
        return;
    }
    let workspace = class();
    let judged = workspace
        .run("judge sum class --html r.html --json")
        .exits(1)
        .json_lines();
    let steps = "const closed = all('.detail').length;
        click('.name', 'b.c');
        click('.cells .WA');
        return { closed, verdicts: texts('.row .badge'), cells: texts('td .cells'), marks: all('.mark').length,
            compiler: texts('.detail')[0].includes('oops'), message: texts('.failure .message'),
            panes: texts('.failure pre'), skipped: texts('.skips')[0].includes('notes.pdf') };";
    let expected = json!({
        "closed": 0, "verdicts": ["AC", "CE", "WA"], "cells": ["··", "––", "·W"], "marks": 2, "compiler": true,
        "message": [judged[2]["message"]], "panes": ["-5 30", "35", "25", "-    1 | 25\n+    1 | 35\n"], "skipped": true,
    });
    assert_eq!(browse(&workspace, steps), expected);
}

#[test]
fn names_and_output_stay_text_under_a_policy_that_loads_nothing() {
    if !needs("chromium") {
        return;
    }
    let workspace = Workspace::new();
    workspace
        .sum_problem()
        .write(format!("class/{MARKUP_NAME}"), MARKUP_C)
        .run("judge sum class --html r.html")
        .exits(1);
    let steps = "const policy = all('meta[http-equiv]')[0].content;
        return [texts('.name'), texts('.failure pre')[1], all('img, [src], [href]').length,
            all('script:not([type$=json])').length, policy.split(';')[0], policy.includes('unsafe')];";
    assert_eq!(
        browse(&workspace, steps),
        json!([
            [MARKUP_NAME_SHOWN],
            MARKUP_SHOWN,
            0,
            1,
            "default-src 'none'",
            false
        ])
    );
}

#[test]
fn a_thousand_submissions_are_paged_filtered_and_sorted() {
    if !needs("chromium") {
        return;
    }
    let workspace = Workspace::new();
    workspace.sum_problem();
    for student in 1..=1000 {
        workspace.write(
            format!("class/{student}/main.c"),
            if student % 10 == 0 { WRONG_C } else { SUM_C },
        );
    }
    // With --resume, files of one name and content share one result.
    workspace
        .run("judge sum class --resume --html r.html")
        .exits(1);
    let steps = "const seen = [];
        const look = () => seen.push([texts('[role=status]')[0], texts('.name')[0], all('.row').length, all('.mark').length]);
        look();
        click('.pager button', 'Next'); look();
        click('.mark', 'class/990/'); look();
        click('th button', 'submission'); click('th button', 'submission'); look();
        click('button[value=WA]'); look();
        enter('input', '/77'); look();
        return seen;";
    let expected = json!([
        ["1–50 of 1,000", "1/main.c", 50, 1000],
        ["51–100 of 1,000", "51/main.c", 50, 1000],
        ["951–1,000 of 1,000", "951/main.c", 50, 1000],
        ["1–50 of 1,000", "1000/main.c", 50, 1000],
        ["1–50 of 100", "1000/main.c", 50, 100],
        ["1–1 of 1", "770/main.c", 1, 1],
    ]);
    assert_eq!(browse(&workspace, steps), expected);
}

#[test]
fn one_failure_among_two_thousand_tests_shows_in_a_short_row() {
    if !needs("chromium") {
        return;
    }
    let workspace = Workspace::new();
    for test in 1..=2000 {
        let first = if test == 1234 { -1 } else { test };
        workspace
            .write(format!("sum/{test}.in"), format!("{first} 0\n"))
            .write(format!("sum/{test}.ans"), format!("{first}\n"));
    }
    workspace
        .write("wrong.c", WRONG_C)
        .run("judge sum wrong.c --html r.html")
        .exits(1);
    let steps =
        "const folded = [all('td .cells > *').length, all('.cells .WA').map((cell) => cell.title)];
        enter('select', 'tests 1,201–1,260');
        return [folded, texts('td .cells')[0]];";
    let unfolded = format!("{}W{}", "·".repeat(33), "–".repeat(26));
    assert_eq!(
        browse(&workspace, steps),
        json!([[59, ["1234: WA"]], unfolded])
    );
}

#[test]
fn verify_shows_each_check_with_its_advice_and_opens_the_unexpected() {
    if !needs("chromium") {
        return;
    }
    let workspace = problem();
    let lines = workspace
        .run("verify p nowhere --html r.html --json")
        .exits(2)
        .json_lines();
    let checks: Vec<_> = lines.iter().filter_map(|line| line.get("check")).collect();
    let page = browse(
        &workspace,
        "return [texts('.check > b'), texts('h2'), texts('[aria-expanded=true]'), texts('.advice')];",
    );
    assert_eq!(
        [&page[0], &page[1], &page[2]],
        [
            &json!(checks),
            &json!(["p Sum", "nowhere"]),
            &json!(["accepted/misfiled.c"])
        ]
    );
    for finding in lines
        .iter()
        .filter_map(|line| line["findings"].as_array())
        .flatten()
    {
        let advice = json!(format!(
            "What to do: {}",
            finding["advice"].as_str().unwrap()
        ));
        assert!(
            page[3].as_array().unwrap().contains(&advice),
            "no {advice} in {page}"
        );
    }
}

#[test]
fn stress_shows_the_counterexample_and_how_to_replay_it() {
    if !needs("chromium") || !needs("python3") {
        return;
    }
    let workspace = loose_files();
    let line = format!(
        "stress wrong.c --generator gen.py --reference right.c --seed {} --html r.html --json",
        u64::MAX
    );
    let found = workspace.run(&line).exits(1).json();
    let steps = format!(
        "return [texts('h3'), texts('pre')[0], texts('.replay pre')[1], texts('dd').includes('{}')];",
        u64::MAX
    );
    assert_eq!(
        browse(&workspace, &steps),
        json!([["WA wrong.c"], "-1 0", found["failure"]["replay"], true])
    );
}

#[test]
fn an_interrupted_run_says_so() {
    if !needs("chromium") {
        return;
    }
    let workspace = Workspace::new();
    interrupted(&workspace, "--html out/r.html");
    workspace.write("r.html", workspace.read("out/r.html"));
    assert_eq!(
        browse(&workspace, "return texts('.banner');"),
        json!(["The run was interrupted: these results are incomplete."])
    );
}
