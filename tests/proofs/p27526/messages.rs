//! What the checker forgives, and what it says when it does not.

use super::naive::Shape;
use super::{check, solve};
use crate::rejection;
use hardcase_checkers::internal::Blame;

fn message(shape: Shape, output: &str) -> String {
    rejection(check(shape, output), Blame::Output)
}

fn headline(shape: Shape, output: &str) -> String {
    message(shape, output).lines().next().unwrap().to_owned()
}

#[test]
fn a_tour_may_be_saved_untidily() {
    let tour = solve(Shape(2, 3));
    for output in [
        format!("\u{FEFF}{tour}"),
        format!("\n\n{tour} \n\n"),
        tour.trim_end().to_owned(),
        tour.replace('\n', "\r\n"),
        tour.replace('\n', " \t\n\t "),
        tour.replace('\n', "\n\n"),
        tour.replace('\n', &format!("{:100}\n", "")),
    ] {
        assert_eq!(check(Shape(2, 3), &output), Ok(()), "{:?}", &output[..20]);
    }
}

#[test]
fn a_row_is_a_line_of_its_own_with_only_tiles_in_it() {
    for row in ["1 2", "12 3#", "123#", r"12\r3#", "1", "10", "14", "19"] {
        assert_eq!(
            message(
                Shape(2, 2),
                &format!("12\n3#\n{}\n3#\n", row.replace(r"\r", "\r"))
            ),
            format!(
                "board 2 (line 3) is malformed: a row is 2 characters out of `123#`, with no spaces; found `{row}`"
            )
        );
    }
}

#[test]
fn a_stray_character_is_caught_in_every_cell_of_the_widest_row() {
    for cell in 0..9 {
        let mut board = Shape(1, 9).solved();
        board[cell] = b'9';
        assert!(
            message(Shape(1, 9), &Shape(1, 9).print(&[board])).contains("is malformed"),
            "{cell}"
        );
    }
}

#[test]
fn a_wrong_step_is_drawn() {
    let expected = "\
board 2 (line 3) is not one step from board 1: cells (1,3) and (2,1) do not share a side

    board 1      board 2
     1  2 [3]     1  2 [4]
    [4] 5  #     [3] 5  #";
    assert_eq!(message(Shape(2, 3), "123\n45#\n124\n35#\n"), expected);
}

#[test]
fn each_broken_rule_is_named() {
    for (output, expected) in [
        ("", "the output ends after 0 of the 24 boards"),
        ("12\n3#\n", "the output ends after 1 of the 24 boards"),
        ("12\n3#\n21\n", "board 2 (line 3) ends after 1 of its rows"),
        (
            "21\n3#\n",
            "board 1 (line 1) is not the solved board, with which the tour must start",
        ),
        (
            "12\n3#\n11\n3#\n",
            "board 2 (line 3) is not one step from board 1: it has `1` twice",
        ),
        (
            "12\n3#\n23\n1#\n",
            "board 2 (line 3) is not one step from board 1: 3 cells changed, and a step swaps two",
        ),
        (
            "12\n3#\n12\n3#\n",
            "board 2 (line 3) repeats board 1 (line 1)",
        ),
    ] {
        assert_eq!(headline(Shape(2, 2), output), expected);
    }
}

#[test]
fn a_repeat_says_where_the_board_first_stood_despite_empty_lines() {
    let start = "\n12#\n\n\n21#\n2#1\n";
    assert_eq!(
        headline(Shape(1, 3), &format!("{start}21#")),
        "board 4 (line 7) repeats board 2 (line 5)"
    );
    assert_eq!(
        headline(Shape(1, 3), &format!("{start}\n#21\n2#1")),
        "board 5 (line 9) repeats board 3 (line 6)"
    );
}

#[test]
fn nothing_may_follow_the_last_board() {
    assert_eq!(
        message(Shape(1, 2), "1#\n#1\n\n1#\n"),
        "line 4 has `1#`, and nothing may follow the last of the 2 boards"
    );
}

#[test]
fn a_shape_outside_the_limits_is_not_the_contestants_fault() {
    for shape in [Shape(1, 1), Shape(2, 5)] {
        assert_eq!(
            rejection(check(shape, "#\n"), Blame::Input),
            "N*M must be from 2 to 9"
        );
    }
}
