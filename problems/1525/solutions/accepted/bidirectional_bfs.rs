// Breadth-first search from the given board and from the solved one, a layer each in turn.
use std::collections::HashSet;
use std::{io, mem};

type Board = [u8; 9];

const SOLVED: Board = *b"123456780";

struct Search {
    seen: HashSet<Board>,
    frontier: Vec<Board>,
}

impl Search {
    fn new(start: Board) -> Self {
        Self { seen: HashSet::from([start]), frontier: vec![start] }
    }

    fn advance(&mut self) {
        let layer = mem::take(&mut self.frontier).into_iter();
        let reached = layer.flat_map(neighbours);
        self.frontier = reached.filter(|&board| self.seen.insert(board)).collect();
    }
}

fn neighbours(board: Board) -> impl Iterator<Item = Board> {
    let blank = board.iter().position(|&tile| tile == b'0').unwrap();
    (0..9_usize).filter(move |cell| (cell / 3).abs_diff(blank / 3) + (cell % 3).abs_diff(blank % 3) == 1).map(
        move |cell| {
            let mut next = board;
            next.swap(blank, cell);
            next
        },
    )
}

/// No move changes the parity of the number of pairs of tiles that are out of order.
fn is_solvable(board: Board) -> bool {
    let smaller_after = |cell: usize| board[cell..].iter().filter(|&&tile| tile != b'0' && tile < board[cell]).count();
    (0..9).map(smaller_after).sum::<usize>() & 1 == 0
}

fn fewest_moves(start: Board) -> i32 {
    let (mut near, mut far) = (Search::new(start), Search::new(SOLVED));
    let mut moves = 0;
    while !near.frontier.is_empty() {
        if near.frontier.iter().any(|board| far.seen.contains(board)) {
            return moves;
        }
        mem::swap(&mut near, &mut far);
        near.advance();
        moves += 1;
    }
    -1
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let tiles: Vec<u8> = input.bytes().filter(u8::is_ascii_digit).collect();
    let board = tiles.try_into().unwrap();
    println!("{}", if is_solvable(board) { fewest_moves(board) } else { -1 });
}
