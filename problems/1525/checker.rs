//! Compares the output with a breadth-first search of its own. It shares no code with the solver, and trusts no
//! answer file.

use hardcase_checkers::{Case, Fault, wrong};
use std::collections::VecDeque;
use std::fmt::Write;

/// The tiles in reading order, with 0 for the blank.
type Board = [u8; 9];
/// The fewest moves for each board, by [`rank`], or -1.
pub type Distances = Vec<i8>;

const SOLVED: Board = [1, 2, 3, 4, 5, 6, 7, 8, 0];
/// For each cell, those that share a side with it.
const NEIGHBOURS: [&[u8]; 9] =
    [&[1, 3], &[0, 2, 4], &[1, 5], &[0, 4, 6], &[1, 3, 5, 7], &[2, 4, 8], &[3, 7], &[4, 6, 8], &[5, 7]];

fn main() {
    let distances = search();
    hardcase_checkers::checker(|case| check(case, &distances))
}

pub fn check(case: &mut Case, distances: &Distances) -> Result<(), Fault> {
    let mut board = [0; 9];
    for tile in &mut board {
        *tile = case.input.integer(0..=8)? as u8;
    }
    if let Some(missing) = (0..9).find(|tile| !board.contains(tile)) {
        return Err(case.input.reject(format!("the board has no {missing}")));
    }
    let fewest = i64::from(distances[rank(board)]);

    if let Some(answer) = case.answer() {
        let given = answer.integer(i64::MIN..=i64::MAX)?;
        answer.end()?;
        if given != fewest {
            return Err(answer.reject(format!("it is {given}, and the search finds {fewest}")));
        }
    }
    let headline = match case.output.integer(i64::MIN..=i64::MAX).and_then(|found| case.output.end().map(|()| found)) {
        Ok(found) if found == fewest => return Ok(()),
        Ok(found) => format!("expected {fewest}, found {found}"),
        Err(malformed) => format!("{malformed}; the right answer is {fewest}"),
    };
    Err(wrong(format!("{headline}\n\n{}", explain(board, distances))))
}

/// Searches outward from the solved board, which reaches every board that can be solved.
pub fn search() -> Distances {
    let mut distances = vec![-1; 362_880];
    distances[rank(SOLVED)] = 0;
    let mut queue = VecDeque::from([(SOLVED, 8, 0)]);
    while let Some((mut board, blank, moves)) = queue.pop_front() {
        for &cell in NEIGHBOURS[usize::from(blank)] {
            board.swap(blank.into(), cell.into());
            let known = &mut distances[rank(board)];
            if *known < 0 {
                *known = moves + 1;
                queue.push_back((board, cell, moves + 1));
            }
            board.swap(blank.into(), cell.into());
        }
    }
    distances
}

/// The place of a board in lexicographic order.
fn rank(board: Board) -> usize {
    // Four bits for each tile: how many smaller tiles are still unused.
    let mut smaller = 0x8_7654_3210u64;
    (0..8).fold(0, |rank, cell| {
        let digit = smaller >> (4 * board[cell]) & 15;
        smaller = smaller.wrapping_sub(0x1_1111_1110 << (4 * board[cell]));
        rank * (9 - cell) + digit as usize
    })
}

/// Each tile that can slide, the way it goes, and the board after that.
fn slides(board: Board) -> impl Iterator<Item = (u8, &'static str, Board)> {
    let blank = board.iter().take_while(|&&tile| tile != 0).count();
    NEIGHBOURS[blank].iter().map(|&cell| usize::from(cell)).map(move |cell| {
        let way = match blank as isize - cell as isize {
            3 => "down",
            -3 => "up",
            1 => "right",
            _ => "left",
        };
        let mut next = board;
        next.swap(blank, cell);
        (board[cell], way, next)
    })
}

/// Draws the board and gives one shortest solution.
fn explain(mut board: Board, distances: &Distances) -> String {
    let mut text = String::new();
    for row in board.chunks(3) {
        let _ = writeln!(text, "    {} {} {}", row[0], row[1], row[2]);
    }
    let fewest = distances[rank(board)];
    if fewest < 0 {
        return text + "\nNo sequence of moves solves this board.";
    }
    let mut moves = Vec::new();
    for left in (0..fewest).rev() {
        let closer = slides(board).find(|&(_, _, next)| distances[rank(next)] == left);
        let (tile, way, next) = closer.expect("a board that is not solved has a neighbour closer to the goal");
        moves.push(format!("{tile} {way}"));
        board = next;
    }
    if moves.is_empty() {
        return text + "\nThis board is already solved.";
    }
    text + "\nOne shortest solution slides " + &moves.join(", ") + "."
}
