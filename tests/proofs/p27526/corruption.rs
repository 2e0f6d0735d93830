//! The checker and the naive rules agree on tours that have been tampered with.

use super::naive::{Board, Shape};
use super::{check, solve};
use hardcase_checkers::internal::Blame;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

#[derive(Clone, Copy, Debug)]
enum Edit {
    Drop,
    Repeat,
    Exchange,
    SwapCells,
    Truncate,
    /// Steps back to an earlier neighbour and walks the rest backward, which makes another right
    /// tour.
    Reroute,
}

const EDITS: &[Edit] = &[
    Edit::Drop,
    Edit::Repeat,
    Edit::Exchange,
    Edit::SwapCells,
    Edit::Truncate,
    Edit::Reroute,
];
const SCRAPS: &[&str] = &[
    "", " ", "\t", "\r", "\n", "\r\n", " \n\n", "\u{FEFF}", "\0", "\x0C", "#", "0", "1", "9",
];

fn apply(shape: Shape, boards: &mut Vec<Board>, edit: Edit, first: Index, second: Index) {
    if boards.is_empty() {
        return;
    }
    let a = first.index(boards.len());
    let b = second.index(boards.len());
    match edit {
        Edit::Drop => drop(boards.remove(a)),
        Edit::Repeat => boards.insert(second.index(boards.len() + 1), boards[a].clone()),
        Edit::Exchange => boards.swap(a, b),
        Edit::SwapCells => boards[a].swap(a % shape.cells(), second.index(shape.cells())),
        Edit::Truncate => boards.truncate(a),
        Edit::Reroute => {
            let last = &boards[boards.len() - 1];
            let pivots: Vec<_> = (0..boards.len())
                .filter(|&index| shape.is_step(&boards[index], last))
                .collect();
            if !pivots.is_empty() {
                boards[first.get(&pivots) + 1..].reverse();
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(27526),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn both_stop_at_the_same_board(
        shape in select(Shape::up_to(6)),
        edits in vec((select(EDITS), any::<Index>(), any::<Index>()), 1..4),
    ) {
        let mut boards = shape.parse(&solve(shape)).unwrap();
        for (edit, first, second) in edits {
            apply(shape, &mut boards, edit, first, second);
        }
        let output = shape.print(&boards);
        let lawful = shape.lawful_boards(&boards);
        let outcome = check(shape, &output);
        prop_assert_eq!(outcome.is_ok(), shape.accepts(&output));
        if let Err(fault) = outcome {
            let line = lawful * shape.0 + 1;
            let expected = if lawful == shape.total() {
                format!("line {line} has ")
            } else if lawful == boards.len() {
                format!("the output ends after {lawful} of ")
            } else {
                format!("board {} (line {line}) ", lawful + 1)
            };
            prop_assert!(fault.blame() == Blame::Output && fault.to_string().starts_with(&expected), "{}", fault);
        }
    }

    #[test]
    fn both_forgive_the_same_stray_bytes(
        shape in select(Shape::up_to(6)),
        splices in vec((any::<Index>(), 0..2usize, select(SCRAPS)), 1..3),
    ) {
        let mut output: Vec<char> = solve(shape).chars().collect();
        for (place, removed, scrap) in splices {
            let start = place.index(output.len() + 1);
            output.splice(start..output.len().min(start + removed), scrap.chars());
        }
        let output = String::from_iter(output);
        let expected = if shape.accepts(&output) { Ok(()) } else { Err(Blame::Output) };
        prop_assert_eq!(check(shape, &output).map_err(|fault| fault.blame()), expected);
    }

    #[test]
    fn rerouted_tours_are_accepted(shape in select(Shape::up_to(6)), turns in vec(any::<Index>(), 1..8)) {
        let mut boards = shape.parse(&solve(shape)).unwrap();
        for turn in turns {
            apply(shape, &mut boards, Edit::Reroute, turn, turn);
        }
        prop_assert_eq!(check(shape, &shape.print(&boards)), Ok(()));
    }
}
