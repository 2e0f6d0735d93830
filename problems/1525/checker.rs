//! Compares the output with a breadth-first search of its own. It shares no code with the solver, and trusts no
//! answer file.

use hardcase_checkers::{Case, Fault, wrong};
use std::collections::HashMap;
use std::collections::VecDeque;
use std::fmt::Write;

/// The tiles in reading order, with 0 for the blank.
type Board = [u8; 9];
pub type Distances = HashMap<u64, i8>;

const SOLVED: Board = [1, 2, 3, 4, 5, 6, 7, 8, 0];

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
    let fewest = distances.get(&key(board)).map_or(-1, |&moves| i64::from(moves));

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

/// The distance of every board that can be solved.
pub fn search() -> Distances {
    let mut distances = HashMap::with_capacity(181_440);
    distances.insert(key(SOLVED), 0);
    let mut queue = VecDeque::from([(SOLVED, 0)]);
    while let Some((board, moves)) = queue.pop_front() {
        for (_, _, next) in slides(board) {
            distances.entry(key(next)).or_insert_with(|| {
                queue.push_back((next, moves + 1));
                moves + 1
            });
        }
    }
    distances
}

/// The first eight cells, which settle the ninth.
fn key([a, b, c, d, e, f, g, h, _]: Board) -> u64 {
    u64::from_le_bytes([a, b, c, d, e, f, g, h])
}

/// Each tile that can slide, the way it goes, and the board after that.
fn slides(board: Board) -> impl Iterator<Item = (u8, &'static str, Board)> {
    let blank = board.iter().take_while(|&&tile| tile != 0).count();
    let (row, column) = (blank / 3, blank % 3);
    let above = (row > 0).then(|| (blank - 3, "down"));
    let below = (row < 2).then(|| (blank + 3, "up"));
    let before = (column > 0).then(|| (blank - 1, "right"));
    let after = (column < 2).then(|| (blank + 1, "left"));
    [above, below, before, after].into_iter().flatten().map(move |(cell, way)| {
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
    let Some(&fewest) = distances.get(&key(board)) else { return text + "\nNo sequence of moves solves this board." };
    let mut moves = Vec::new();
    for left in (0..fewest).rev() {
        let closer = slides(board).find(|&(_, _, next)| distances[&key(next)] == left);
        let (tile, way, next) = closer.expect("a board that is not solved has a neighbour closer to the goal");
        moves.push(format!("{tile} {way}"));
        board = next;
    }
    if moves.is_empty() {
        return text + "\nThis board is already solved.";
    }
    text + "\nOne shortest solution slides " + &moves.join(", ") + "."
}
