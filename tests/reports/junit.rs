//! `--junit`.

use crate::fixtures::*;
use crate::support::{Workspace, needs};
use roxmltree::{Document, Node};

/// Each case of a file as `suite: name: outcome type`. The totals must agree with the cases.
fn cases(xml: &str) -> Vec<String> {
    let document = Document::parse(xml).unwrap();
    for suite in document
        .descendants()
        .filter(|node| node.tag_name().name().starts_with("testsuite"))
    {
        for (total, tag) in [
            ("tests", "testcase"),
            ("failures", "failure"),
            ("errors", "error"),
            ("skipped", "skipped"),
        ] {
            let count = suite
                .descendants()
                .filter(|node| node.has_tag_name(tag))
                .count();
            assert_eq!(
                suite.attribute(total),
                Some(&*count.to_string()),
                "{total} in {xml}"
            );
        }
    }
    let describe = |case: Node| {
        let outcome = case
            .children()
            .find(|node| ["failure", "error", "skipped"].contains(&node.tag_name().name()));
        let outcome = outcome.map_or("passed".to_owned(), |it| {
            format!(
                "{} {}",
                it.tag_name().name(),
                it.attribute("type").unwrap_or("")
            )
        });
        let [suite, name] =
            [case.parent().unwrap(), case].map(|node| node.attribute("name").unwrap());
        format!("{suite}: {name}: {}", outcome.trim_end())
    };
    document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"))
        .map(describe)
        .collect()
}

fn failure_text(xml: &str) -> String {
    let document = Document::parse(xml).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("failure"))
        .filter_map(|node| node.text())
        .collect()
}

#[test]
fn a_rejected_submission_is_a_failure_with_its_evidence() {
    let workspace = class();
    workspace.run("judge sum class --junit r.xml").exits(1);
    let xml = workspace.read("r.xml");
    assert_eq!(
        cases(&xml),
        [
            "sum: class/notes.pdf: skipped",
            "sum: class/a.c: passed",
            "sum: class/b.c: failure CE",
            "sum: class/c.c: failure WA"
        ]
    );
    for part in ["oops", "test 2", "-5 30", "1 | 25", "1 | 35"] {
        assert!(failure_text(&xml).contains(part), "no {part} in {xml}");
    }
}

#[test]
fn a_jury_fault_is_an_error_and_no_failure() {
    let workspace = class();
    workspace.write(
        "checker.c",
        "#include <stdlib.h>\nint main(void) { abort(); }\n",
    );
    workspace
        .run("judge sum class/a.c --checker checker.c --checker-protocol testlib --junit r.xml")
        .exits(3);
    assert_eq!(
        cases(&workspace.read("r.xml")),
        ["sum: class/a.c: error JE"]
    );
}

#[test]
fn names_and_output_stay_text() {
    let workspace = Workspace::new();
    workspace
        .sum_problem()
        .write(format!("class/{MARKUP_NAME}"), MARKUP_C)
        .run("judge sum class --junit r.xml")
        .exits(1);
    let xml = workspace.read("r.xml");
    assert_eq!(
        cases(&xml),
        [format!("sum: class/{MARKUP_NAME_SHOWN}: failure WA")]
    );
    assert!(failure_text(&xml).contains(MARKUP_SHOWN), "{xml}");
}

#[test]
fn under_verify_a_solution_fails_only_if_its_verdict_is_unexpected() {
    let workspace = problem();
    workspace.run("verify p nowhere --junit r.xml").exits(2);
    let cases = cases(&workspace.read("r.xml"));
    for case in [
        "p: solutions/wrong_answer/wrong.c: passed",
        "p: solutions/accepted/misfiled.c: failure WA",
        "p: jury-runs: passed",
        "nowhere: problem-loads: error fault",
    ] {
        assert!(cases.iter().any(|it| it == case), "no {case} in {cases:#?}");
    }
    assert!(
        cases.iter().any(|case| case.ends_with("failure fault")),
        "{cases:#?}"
    );
}

#[test]
fn an_exhaustive_run_passes_only_if_it_is_complete() {
    if !needs("python3") {
        return;
    }
    let workspace = loose_files();
    for (call, code, case) in [
        ("right.c", 0, "stress: right.c: passed"),
        ("right.c --cases 5", 4, "stress: right.c: error incomplete"),
        ("wrong.c", 1, "stress: wrong.c: failure WA"),
    ] {
        workspace
            .run(&format!(
                "stress {call} --generator gen.py --reference right.c --exhaustive --junit r.xml"
            ))
            .exits(code);
        assert_eq!(cases(&workspace.read("r.xml")), [case]);
    }
    assert!(failure_text(&workspace.read("r.xml")).contains("replay: "));
}

#[test]
fn an_interrupted_run_is_no_pass() {
    let workspace = Workspace::new();
    interrupted(&workspace, "--junit out/r.xml");
    assert!(
        cases(&workspace.read("out/r.xml"))
            .last()
            .unwrap()
            .ends_with("the whole run: error incomplete")
    );
}
