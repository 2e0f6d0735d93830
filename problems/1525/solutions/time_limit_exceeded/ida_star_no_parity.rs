// IDA* with the Manhattan distance.
// Fault: there is no parity test, so on an unsolvable board it deepens for ever.
use std::io;

type Board = [usize; 9];

fn distance(a: usize, b: usize) -> usize {
    (a / 3).abs_diff(b / 3) + (a % 3).abs_diff(b % 3)
}

fn estimate(board: &Board) -> usize {
    let tiles = (0..9).filter(|&cell| board[cell] != 0);
    tiles.map(|cell| distance(cell, board[cell] - 1)).sum()
}

fn solves_within(moves: usize, board: Board, blank: usize, previous: Option<usize>) -> bool {
    match estimate(&board) {
        0 => true,
        needed if needed > moves => false,
        _ => (0..9).filter(|&cell| distance(cell, blank) == 1 && Some(cell) != previous).any(|cell| {
            let mut next = board;
            next.swap(blank, cell);
            solves_within(moves - 1, next, cell, Some(blank))
        }),
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut tiles = input.split_whitespace().map(|tile| tile.parse().unwrap());
    let board: Board = std::array::from_fn(|_| tiles.next().unwrap());
    let blank = board.iter().position(|&tile| tile == 0).unwrap();
    let mut moves = 0;
    while !solves_within(moves, board, blank, None) {
        moves += 1;
    }
    println!("{moves}");
}
