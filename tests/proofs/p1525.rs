//! The 8-puzzle: the solver's table and the checker's search.

#[expect(dead_code, reason = "its `main` is not called")]
#[rustfmt::skip]
#[path = "../../problems/1525/checker.rs"]
mod checker;
#[rustfmt::skip]
#[path = "../../problems/1525/table.rs"]
mod table;

use crate::{decide, rejection};
use hardcase_checkers::Fault;
use hardcase_checkers::internal::Blame;
use std::sync::LazyLock;
use table::{BOARDS, Board, FARTHEST, Table, board_at, index_of};

/// The published number of boards at each distance.
const COUNTS: [usize; 32] = [
    1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
    16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
];
const SOLVED: Board = [1, 2, 3, 4, 5, 6, 7, 8, 0];
const THREE_MOVES: &str = "1 0 3\n4 2 5\n7 8 6\n";
const UNSOLVABLE: &str = "3 6 0\n8 1 2\n7 4 5\n";

static TABLE: LazyLock<Table> = LazyLock::new(Table::build);
static DISTANCES: LazyLock<checker::Distances> = LazyLock::new(checker::search);

fn check(input: &str, output: &str, answer: Option<&str>) -> Result<(), Fault> {
    decide(
        |case| checker::check(case, &DISTANCES),
        input,
        output,
        answer,
    )
}

fn input_of(board: Board) -> String {
    board
        .iter()
        .flat_map(|&tile| [char::from(b'0' + tile), ' '])
        .collect()
}

fn boards_at(moves: u8) -> impl Iterator<Item = Board> {
    (0..BOARDS)
        .filter(move |&index| TABLE.distance(index) == Some(moves))
        .map(board_at)
}

#[test]
fn the_indices_name_every_board_once() {
    assert_eq!(BOARDS, 362_880);
    for index in 0..BOARDS {
        let board = board_at(index);
        assert!((0..9).all(|tile| board.contains(&tile)), "{board:?}");
        assert_eq!(index_of(&board), index);
    }
}

#[test]
fn both_searches_find_the_published_counts() {
    assert_eq!(
        (0..=FARTHEST)
            .map(|moves| boards_at(moves).count())
            .collect::<Vec<_>>(),
        COUNTS
    );
    let found = |moves| {
        DISTANCES
            .iter()
            .filter(|&&distance| distance == moves)
            .count()
    };
    assert_eq!((0..32).map(found).collect::<Vec<_>>(), COUNTS);
    assert_eq!(found(-1), 181_440);
}

#[test]
fn the_farthest_boards_are_the_published_two() {
    assert_eq!(
        boards_at(31).collect::<Vec<_>>(),
        [[6, 4, 7, 8, 5, 0, 3, 2, 1], [8, 6, 7, 2, 5, 4, 3, 0, 1]]
    );
}

#[test]
fn a_board_can_be_solved_just_when_its_inversions_are_even() {
    for index in 0..BOARDS {
        let board = board_at(index);
        let smaller_after = |cell: usize| {
            board[cell..]
                .iter()
                .filter(|tile| (1..board[cell]).contains(tile))
                .count()
        };
        let inversions: usize = (0..9).map(smaller_after).sum();
        assert_eq!(
            TABLE.distance(index).is_some(),
            inversions.is_multiple_of(2),
            "{board:?}"
        );
    }
}

#[test]
fn solver_and_checker_agree_on_every_board() {
    for index in 0..BOARDS {
        let input = input_of(board_at(index));
        let moves = TABLE.distance(index).map_or(-1, i32::from);
        assert_eq!(check(&input, &moves.to_string(), None), Ok(()), "{input}");
    }
}

#[test]
fn each_sample_has_one_right_answer() {
    for (input, right) in [(THREE_MOVES, 3), (UNSOLVABLE, -1)] {
        let accepted: Vec<_> = (-300..300)
            .filter(|moves| check(input, &moves.to_string(), None).is_ok())
            .collect();
        assert_eq!(accepted, [right]);
    }
}

#[test]
fn the_output_is_one_integer_in_plain_spelling() {
    for output in ["3", "\u{FEFF}3\r\n", "\n\t3 \n\n"] {
        assert_eq!(
            check(
                "\u{FEFF}1\t0 3 \r\n\r\n4 2 5\r\n7 8 6",
                output,
                Some(output)
            ),
            Ok(()),
            "{output:?}"
        );
    }
    for output in [
        "03",
        "+3",
        "3.0",
        "3 3",
        "3\n\nx",
        "3\0",
        "",
        "three",
        "18446744073709551619",
    ] {
        let message = rejection(check(THREE_MOVES, output, None), Blame::Output);
        assert!(
            message.starts_with("malformed output: ") && message.contains("the right answer is 3"),
            "{message}"
        );
    }
}

#[test]
fn an_answer_that_the_search_refutes_is_the_jurys_fault() {
    for output in ["3", "5"] {
        let message = rejection(check(THREE_MOVES, output, Some("5")), Blame::Jury);
        assert_eq!(
            message,
            "the jury's answer is wrong: it is 5, and the search finds 3"
        );
    }
    for answer in ["", "3 3", "x"] {
        assert!(rejection(check(THREE_MOVES, "3", Some(answer)), Blame::Jury).contains("expected"));
    }
}

#[test]
fn an_input_that_is_no_board_is_refused() {
    for (input, expected) in [
        ("1 1 3 4 2 5 7 8 6", "the board has no 0"),
        ("1 9 3 4 2 5 7 8 6", "line 1: 9 is not between 0 and 8"),
        ("1 0 3", "line 1: expected an integer, found the end"),
    ] {
        assert_eq!(rejection(check(input, "3", None), Blame::Input), expected);
    }
}

#[test]
fn a_wrong_answer_is_shown_the_board_and_the_way() {
    let message = |input: &str| rejection(check(input, "5", None), Blame::Output);
    assert_eq!(
        message(THREE_MOVES),
        "expected 3, found 5\n\n    1 0 3\n    4 2 5\n    7 8 6\n\nOne shortest solution slides 2 up, 5 left, 6 up."
    );
    assert!(message(UNSOLVABLE).ends_with("    7 4 5\n\nNo sequence of moves solves this board."));
    assert!(message(&input_of(SOLVED)).ends_with("\n\nThis board is already solved."));
}

#[test]
fn the_moves_shown_solve_the_board_in_the_fewest() {
    for fewest in 1..=FARTHEST {
        for mut board in boards_at(fewest).take(20) {
            let message = rejection(check(&input_of(board), "-1", None), Blame::Output);
            let moves: Vec<_> = message
                .split_once("slides ")
                .unwrap()
                .1
                .trim_end_matches('.')
                .split(", ")
                .collect();
            for (tile, way) in moves.iter().map(|slide| slide.split_once(' ').unwrap()) {
                let [from, to] = [tile.parse().unwrap(), 0]
                    .map(|tile| board.iter().position(|&t| t == tile).unwrap());
                let step = (
                    (to / 3) as i32 - (from / 3) as i32,
                    (to % 3) as i32 - (from % 3) as i32,
                );
                let ways = [
                    ("up", (-1, 0)),
                    ("down", (1, 0)),
                    ("left", (0, -1)),
                    ("right", (0, 1)),
                ];
                assert!(ways.contains(&(way, step)), "{message}");
                board.swap(from, to);
            }
            assert_eq!((board, moves.len()), (SOLVED, fewest.into()), "{message}");
        }
    }
}
