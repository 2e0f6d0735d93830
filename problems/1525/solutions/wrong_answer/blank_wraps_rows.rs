// Breadth-first search on the board as a flat array, moving the blank by one cell or by three.
// Fault: the blank wraps between the end of a row and the start of the next.
use std::collections::{HashSet, VecDeque};
use std::io;

type Board = [u8; 9];

const SOLVED: Board = *b"123456780";

fn fewest_moves(start: Board) -> i32 {
    let mut seen = HashSet::from([start]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((board, moves)) = queue.pop_front() {
        if board == SOLVED {
            return moves;
        }
        let blank = board.iter().position(|&tile| tile == b'0').unwrap();
        for cell in (0..9).filter(|&cell| matches!(blank.abs_diff(cell), 1 | 3)) {
            let mut next = board;
            next.swap(blank, cell);
            if seen.insert(next) {
                queue.push_back((next, moves + 1));
            }
        }
    }
    -1
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let tiles: Vec<u8> = input.bytes().filter(u8::is_ascii_digit).collect();
    println!("{}", fewest_moves(tiles.try_into().unwrap()));
}
