//! Full Polygon packages.

use crate::fixtures::*;
use crate::support::Workspace;

fn edited(old: &str, new: &str) -> Workspace {
    assert!(PROBLEM_XML.contains(old));
    let space = polygon();
    space.write("p/problem.xml", PROBLEM_XML.replace(old, new));
    space
}

#[test]
fn every_command_reads_a_polygon_package() {
    every_command_reads(&polygon(), "p");
}

#[test]
fn the_checker_limits_and_english_name_are_the_package_s() {
    let space = polygon();
    assert_eq!(
        test_names(space.run("judge p negated.c --json").verdict_is("AC")),
        ["01", "02"]
    );
    let written = space.run("export p --out q --json").exits(0).json();
    assert_eq!(
        (&written["time_limit_ms"], &written["memory_limit_kib"]),
        (&1500.into(), &131072.into())
    );
    assert!(space.read("q/problem.yaml").starts_with("name: \"Sum\"\n"));
}

#[test]
fn verify_runs_the_validator() {
    polygon()
        .write("p/tests/02", "-75 100\n")
        .run("verify p")
        .exits(1)
        .stdout_has("test 02");
}

#[test]
fn a_solution_must_get_the_verdict_of_its_tag() {
    for (tag, code) in [
        ("rejected", 0),
        ("do-not-run", 0),
        ("accepted", 1),
        ("time-limit-exceeded-or-accepted", 1),
    ] {
        edited("wrong-answer", tag).run("verify p").exits(code);
    }
    edited("wrong-answer", "odd")
        .run("verify p")
        .exits(0)
        .stderr_has("tagged `odd` is ignored");
}

#[test]
fn a_main_solution_that_cannot_run_here_is_skipped() {
    let space = edited("solutions/sum.c", "solutions/sum.pas");
    space
        .write("p/solutions/sum.pas", "begin end.")
        .run("verify p")
        .exits(0)
        .stdout_has("sum.pas is skipped");
    let space = edited(r#"sum.c" type="c.gcc"#, r#"sum.py" type="python.2"#);
    space
        .write("p/solutions/sum.py", "print 3")
        .run("verify p")
        .exits(0)
        .stderr_has("Python 2");
}

#[test]
fn a_package_without_its_generated_tests_says_how_to_get_them() {
    let space = polygon();
    std::fs::remove_file(space.path("p/tests/02")).unwrap();
    space
        .run("judge p sum.c")
        .exits(2)
        .stderr_has("tests/02 is missing, and cannot be made: there is no generator `gen`");
}

#[test]
fn a_feature_that_would_change_verdicts_is_refused_by_name() {
    for (old, new, name) in [
        (r#"run-count="1""#, r#"run-count="3""#, "run-count"),
        ("<assets>", "<assets><scorer/>", "scorer"),
    ] {
        edited(old, new)
            .run("judge p sum.c")
            .exits(2)
            .stderr_has(name);
    }
}

#[test]
fn a_fault_in_problem_xml_is_given_with_its_place() {
    edited(">1500<", ">1.5s<")
        .run("judge p sum.c")
        .exits(2)
        .stderr_has("problem.xml:5:")
        .stderr_has("<time-limit>");
    edited("</problem>", "")
        .run("judge p sum.c")
        .exits(2)
        .stderr_has("problem.xml");
}
