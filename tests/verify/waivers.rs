//! Checkers that trust numbers too far, and findings that the setter accepts.

use crate::fixture::*;
use crate::support::Workspace;

/// The checker reads `got` and `best`, and rejects if `condition` holds.
fn with_checker(condition: &str, tables: &str) -> Workspace {
    let checker = format!(
        r#"double got, best; char rest; FILE *output = fopen(argv[2], "r");
        fscanf(fopen(argv[3], "r"), "%lf", &best);
        return fscanf(output, "%lf %c", &got, &rest) != 1 || {condition};"#
    );
    let space = sound();
    configure(
        &space,
        &format!("[checker]\nprogram = 'checker.c'\n{tables}"),
    )
    .write("p/checker.c", c(&checker));
    space
}

const BLIND_TO_NAN: &str = "got < best - 0.5 || got > best + 0.5";

#[test]
fn a_checker_that_accepts_nan_is_a_fault() {
    verify(&with_checker(BLIND_TO_NAN, ""))
        .exits(1)
        .finds("checker-probes", "fault", "`nan`");
    verify(&with_checker("got != best", "")).is_clean();
}

#[test]
fn a_checker_that_believes_a_better_answer_is_a_fault() {
    verify(&with_checker("!(got <= best && got > -1e9)", ""))
        .exits(1)
        .finds("checker-probes", "fault", "better than the jury's");
}

#[test]
fn a_finding_is_waived_by_its_name_and_no_other_is() {
    let space = with_checker(
        BLIND_TO_NAN,
        "[waive]\n'checker-probes/nan' = 'no output is read as a real'",
    );
    verify(&space).is_clean().finds(
        "checker-probes",
        "note",
        "waived: no output is read as a real",
    );
    space.write("p/tests/3.in", "1 2\n");
    space
        .run("verify p")
        .exits(1)
        .stdout_has("[tests-distinct/3]");
}

#[test]
fn a_waiver_needs_a_reason_and_a_finding() {
    let space = sound();
    verify(configure(&space, "[waive]\ntests-distinct = ' '"))
        .exits(2)
        .stderr_has("reason");
    verify(configure(&space, "[waive]\ntest-distinct = 'why not'"))
        .exits(0)
        .finds("waivers", "warning", "tests-distinct");
    configure(&space, "[waive]\ntests-valid = 'why not'").write("p/tests/3.in", "x\n");
    verify(&space).exits(1).status_is("tests-valid", "fault");
}
