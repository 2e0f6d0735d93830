//! Output that is endless, or not text.

use crate::lab::{Guard, Lab, assert_ruling};

#[test]
fn endless_output_is_ole() {
    for guard in Guard::ALL {
        let test = &Lab::new().judge(guard, &["flood 100000"], "--time-limit 10s")[0];
        assert_ruling(test, "OLE", "limit of 64");
    }
}

#[test]
fn a_flood_on_standard_error_is_ignored_and_shown_in_part() {
    let lab = Lab::new();
    assert_ruling(
        &lab.judge(Guard::Namespaces, &["flood-errors 100"], "--time-limit 10s")[0],
        "AC",
        "",
    );
    lab.write("asks/0.ans", "other\n");
    let outcome = lab.call(Guard::Namespaces, "judge asks stdin.run --time-limit 10s");
    assert!(
        outcome
            .exits(1)
            .stdout_has("bytes before this")
            .stdout
            .len()
            < 20_000,
        "{outcome}"
    );
}

#[test]
fn endless_standard_error_meets_the_time_limit() {
    let test = &Lab::new().judge(
        Guard::Namespaces,
        &["flood-errors 100000"],
        "--time-limit 100ms",
    )[0];
    assert_ruling(test, "TLE", "");
}

#[test]
fn a_compiler_that_prints_without_end_is_stopped() {
    let lab = Lab::new();
    lab.sum_problem().write("noisy.build", "flood 100000");
    for guard in Guard::ON {
        let outcome = lab.call(guard, "judge sum noisy.build --json");
        assert!(
            outcome
                .verdict_is("CE")
                .message_has("printing too much")
                .stdout
                .len()
                < 20_000,
            "{outcome}"
        );
    }
}

#[test]
fn stray_bytes_and_escape_codes_never_reach_the_terminal() {
    let lab = Lab::new();
    lab.ask_problem(&["garble"]);
    lab.call(Guard::Namespaces, "judge asks stdin.run")
        .exits(1)
        .stdout_has("[2J")
        .never_says("\x1b");
    lab.call(Guard::Namespaces, "judge asks stdin.run --color always")
        .exits(1)
        .never_says("\x1b[2J");
    lab.call(Guard::Namespaces, "judge asks stdin.run --json")
        .verdict_is("WA")
        .never_says("\x1b");
}
