//! What a failure shows of the dialogue.

use crate::fixtures::{play, stage};

fn transcript(scene: &str) -> Vec<String> {
    play("icpc", scene).json()["tests"][0]["transcript"]
        .as_str()
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_transcript_has_both_sides_in_order() {
    assert_eq!(transcript("yhn jyj"), ["< yhn", "> yes", "< yes", "> no"]);
}

#[test]
fn a_longer_transcript_keeps_its_ends_and_counts_the_rest() {
    let lines = transcript("ln lj");
    assert_eq!(lines[..3], ["< ln", "< 39", "> 39"]);
    assert_eq!(lines[15], "... (53 lines more)");
    assert_eq!(lines[28..], ["> 0", "< stop", "> no"]);
}

#[test]
fn the_lines_of_a_flood_are_counted() {
    let lines = transcript("fn eR");
    assert_eq!(
        [&lines[15], &lines[30]],
        ["... (99,972 lines more)", "> no"]
    );
}

#[test]
fn a_very_long_dialogue_shows_its_opening_and_says_so() {
    let lines = transcript("ln Lj");
    assert_eq!(
        [&lines[1], &lines[15]],
        ["< 999", "... (the rest was too long to record)"]
    );
}

#[test]
fn the_terminal_and_the_report_files_show_the_transcript() {
    let space = stage("testlib", "", &["yhn jyj"]);
    let outcome = space.run("judge p s.c --junit r.xml --html r.html");
    outcome
        .exits(1)
        .stdout_has("transcript (> solution, < interactor)")
        .stdout_has("> no");
    let junit = space.read("r.xml");
    let page = space.read("r.html");
    assert!(
        junit.contains("transcript") && junit.contains("&gt; no"),
        "{junit}"
    );
    assert!(page.contains(r#""is_transcript":true"#) && page.contains(" yhn"));
}
