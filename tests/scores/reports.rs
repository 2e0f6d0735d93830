//! Scores in each report.

use crate::fixtures::{PARROT, native};
use crate::native::SUBTASKS;
use crate::support::Workspace;

fn half_solved() -> Workspace {
    native(SUBTASKS, &[("a", "no"), ("b", "ok"), ("c", "ok")])
}

#[test]
fn the_terminal_shows_the_score_and_why_each_group_failed() {
    half_solved()
        .run("judge p s.c")
        .exits(1)
        .stdout_has("score 30/100")
        .stdout_has("0/20")
        .stdout_has("it requires a");
}

#[test]
fn a_batch_shows_each_score_also_when_it_is_resumed() {
    let space = half_solved();
    space
        .write("all/1.c", PARROT)
        .write("all/2.c", "int main(void) { return 1; }");
    for line in ["judge p all", "judge p all --resume"] {
        space
            .run(line)
            .exits(1)
            .stdout_has("30/100")
            .stdout_has(" 0/100");
    }
}

#[test]
fn the_report_files_hold_the_score_and_the_groups() {
    let space = half_solved();
    space
        .run("judge p s.c --csv r.csv --junit r.xml --html r.html")
        .exits(1);
    for (file, part) in [
        (
            "r.csv",
            r#",WA,30,100,"a: WA 0/20, b: AC 30/30, c: WA 0/50","#,
        ),
        ("r.xml", r#"<property name="score" value="30"/>"#),
        ("r.xml", r#"<property name="group b" value="AC 30/30"/>"#),
        ("r.xml", "score 30/100"),
        (
            "r.html",
            r#""score":{"points":30.0,"maximum":100.0,"groups":[{"name":"a","#,
        ),
    ] {
        assert!(space.read(file).contains(part), "{file} lacks {part}");
    }
}
