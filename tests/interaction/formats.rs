//! Interactive packages.

use crate::checker::CHECKER;
use crate::fixtures::{interactor, solution};
use crate::support::Workspace;

const SCENES: [&str; 5] = ["y jw", "nk j", "yk j", "k j", "y jk"];
const VERDICTS: [&str; 5] = ["AC", "WA", "RE", "RE", "JE"];

fn verdicts(space: &Workspace) -> Vec<serde_json::Value> {
    let judged = space
        .write("s.c", solution())
        .run("judge p s.c --json --all-tests")
        .json();
    judged["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["verdict"].clone())
        .collect()
}

#[test]
fn the_output_validator_of_an_interactive_icpc_package_is_its_interactor() {
    for (settings, folder) in [
        ("validation: custom interactive\n", "output_validators/talk"),
        (
            "problem_format_version: 2025-09\ntype: interactive\n",
            "output_validator",
        ),
    ] {
        let space = Workspace::new();
        space
            .write("p/problem.yaml", settings)
            .write("p/.timelimit", "1\n");
        space.write(format!("p/{folder}/talk.c"), interactor("icpc"));
        for (number, scene) in SCENES.iter().enumerate() {
            space
                .write(format!("p/data/secret/{number}.in"), scene)
                .write(format!("p/data/secret/{number}.ans"), "");
        }
        assert_eq!(verdicts(&space), VERDICTS, "{settings}");
    }
}

#[test]
fn a_polygon_package_runs_its_interactor_and_then_its_checker() {
    let settings = r#"<problem><judging><testset name="tests">
        <time-limit>1000</time-limit><memory-limit>67108864</memory-limit><test-count>6</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        </testset></judging><assets>
        <checker><source path="files/check.c"/></checker><interactor><source path="files/talk.c"/></interactor>
        </assets></problem>"#;
    let space = Workspace::new();
    space
        .write("p/problem.xml", settings)
        .write("p/files/check.c", CHECKER)
        .write("p/files/talk.c", interactor("testlib"));
    for (number, scene) in (1..).zip(SCENES.iter().chain(&["n hw"])) {
        space
            .write(format!("p/tests/{number:02}"), scene)
            .write(format!("p/tests/{number:02}.a"), "");
    }
    assert_eq!(verdicts(&space), [&VERDICTS[..], &["WA"]].concat());
}
