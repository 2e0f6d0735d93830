use crate::however_cut;
use hardcase_checkers::internal::{Blame, Comparison, Layout, Tolerance};
use std::io::{self, Read};

const TOKENS: Comparison = Comparison::TOKENS;
const NO_CASE: Comparison = Comparison {
    ignore_case: true,
    ..TOKENS
};
const LINES: Comparison = Comparison {
    layout: Layout::Lines,
    ..TOKENS
};
const EXACT: Comparison = Comparison {
    layout: Layout::Exact,
    ..TOKENS
};
const FLOAT: Comparison = within(1e-6, 1e-6);

const fn within(absolute: f64, relative: f64) -> Comparison {
    Comparison {
        tolerance: Some(Tolerance { absolute, relative }),
        ..TOKENS
    }
}

fn complaint(comparison: Comparison, output: &str, answer: &str) -> Option<String> {
    let fault = however_cut(output.as_bytes(), |source| {
        comparison.compare(source, answer.as_bytes())
    })
    .err()?;
    assert_eq!(fault.blame(), Blame::Output);
    Some(fault.to_string())
}

#[track_caller]
fn sorts(comparison: Comparison, answer: &str, right: &[&str], wrong: &[&str]) {
    for output in right.iter().chain([&answer]) {
        assert_eq!(complaint(comparison, output, answer), None, "{output:?}");
    }
    for output in wrong {
        assert_ne!(complaint(comparison, output, answer), None, "{output:?}");
    }
}

#[test]
fn tokens_may_be_laid_out_in_any_way() {
    let wrong = [
        "", "1 a", "1 a 2 3", "1 A 2", "01 a 2", "1.0 a 2", "1a 2", "1 a 2\0",
    ];
    sorts(
        TOKENS,
        "1 a\n2\n",
        &["1 a 2", "\u{FEFF}\n1\ta \r\n\r\n2\n\n"],
        &wrong,
    );
    sorts(TOKENS, "", &[" \n"], &["0"]);
}

#[test]
fn ignoring_case_folds_only_ascii() {
    sorts(NO_CASE, "Yes é", &["YES é", "yes\né"], &["Yes É", "Ye é"]);
}

#[test]
fn lines_hold_each_token_to_its_line() {
    sorts(
        LINES,
        "1 2\n3\n",
        &["1  2 \r\n3", "1 2\n3\n\n\n"],
        &["1 2 3\n", "1\n2\n3\n", "\n1 2\n3\n", "1 2\n\n3\n"],
    );
}

#[test]
fn exact_forgives_nothing() {
    sorts(
        EXACT,
        "1 2\n",
        &[],
        &["", "1 2", "1 2\r\n", "1 2\n\n", "1  2\n", "\u{FEFF}1 2\n"],
    );
    sorts(EXACT, "", &[], &["\n"]);
}

#[test]
fn a_number_on_the_bound_is_right_and_one_past_it_is_wrong() {
    sorts(
        FLOAT,
        "0",
        &["0.000001", "-1e-6", "-0.0"],
        &["0.00000100001", "-0.00000100001"],
    );
    sorts(
        FLOAT,
        "0.3",
        &["0.300001", "0.299999"],
        &["0.30000100001", "0.29999899999"],
    );
    sorts(
        FLOAT,
        "-1000000",
        &["-1000001", "-999999", "-1e6"],
        &["-1000001.00001", "-999998.99999", "1000000"],
    );
}

#[test]
fn the_bound_holds_for_every_three_digit_answer() {
    for thousandths in 1..1000 {
        let spell = |offset: i64| format!("0.{:012}", thousandths * 1_000_000_000 + offset);
        sorts(
            FLOAT,
            &spell(0),
            &[&spell(1_000_000), &spell(-1_000_000)],
            &[&spell(1_000_001), &spell(-1_000_001)],
        );
    }
}

#[test]
fn each_bound_works_alone() {
    sorts(within(0.5, 0.0), "1000", &["1000.5"], &["1000.6"]);
    sorts(
        within(0.0, 0.5),
        "0.01",
        &["0.015", "0.005"],
        &["0.016", "0.02"],
    );
    sorts(within(0.0, 0.0), "0.1", &["0.10"], &["0.10000000000000002"]);
}

#[test]
fn nan_and_infinity_are_near_nothing() {
    for answer in ["0", "1e308"] {
        sorts(
            FLOAT,
            answer,
            &[],
            &["nan", "NaN", "-nan", "inf", "-inf", "1e999", "-1e308"],
        );
    }
    sorts(FLOAT, "nan", &[], &["0", "NaN"]);
    sorts(FLOAT, "inf", &[], &["1e308", "1e999", "-inf"]);
}

#[test]
fn words_among_numbers_are_compared_as_words() {
    sorts(
        FLOAT,
        "Case #1: 2",
        &["Case #1: 2.0000001"],
        &["case #1: 2", "Case #1.0: 2"],
    );
    sorts(
        Comparison {
            ignore_case: true,
            ..FLOAT
        },
        "Case 2",
        &["CASE 2.0"],
        &["Case 3"],
    );
}

#[test]
fn a_number_is_never_read_from_part_of_a_token() {
    let zeros = "0".repeat(4096);
    sorts(
        FLOAT,
        "1 0",
        &[&format!("1.{} 0", &zeros[..4000])],
        &[&format!("1.{zeros}0")],
    );
}

#[test]
fn an_endless_output_is_rejected() {
    for comparison in [TOKENS, NO_CASE, LINES, EXACT, FLOAT] {
        for start in ["", "1\n"] {
            let fault = comparison
                .compare(start.as_bytes().chain(io::repeat(b'1')), &b"1\n"[..])
                .unwrap_err();
            assert_eq!(fault.blame(), Blame::Output);
        }
    }
}

#[test]
fn a_message_gives_the_place_the_expected_and_the_found() {
    for (comparison, output, answer, expected) in [
        (
            TOKENS,
            "1\n\n3",
            "1 2",
            "line 3, token 2: expected `2`, found `3`",
        ),
        (
            TOKENS,
            "\n",
            "1 2",
            "the output is empty: expected `1` as token 1",
        ),
        (
            TOKENS,
            "1",
            "1 2",
            "the output ends early: expected `2` as token 2",
        ),
        (
            TOKENS,
            "1\n2",
            "1",
            "malformed output: line 2: expected the end, found `2`",
        ),
        (
            LINES,
            "1 2",
            "1\n2",
            "token 2 is on line 1, and belongs on line 2",
        ),
        (
            FLOAT,
            "1.5",
            "1",
            "line 1, token 1: expected `1`, found `1.5` (off by 5.00e-1)",
        ),
        (
            EXACT,
            "a\nb \nc\n",
            "a\nb\nc\n",
            r"line 2, column 2: expected `\n`, found ` \n`",
        ),
        (
            EXACT,
            "a",
            "a\n",
            r"line 1, column 2: expected `\n`, found the end",
        ),
    ] {
        assert_eq!(
            complaint(comparison, output, answer).as_deref(),
            Some(expected)
        );
    }
}

#[test]
fn a_long_token_is_shown_where_it_differs() {
    let [output, answer] = ["x", "y"].map(|last| format!("{}{last}", "0123456789".repeat(10)));
    assert_eq!(
        complaint(TOKENS, &output, &answer).unwrap(),
        "line 1, token 1: expected `0123456789y`, found `0123456789x` (from character 91)"
    );
}
