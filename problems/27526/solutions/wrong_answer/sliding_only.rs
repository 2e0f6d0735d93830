// Depth-first search from the solved board that only ever slides a tile into the blank.
// Fault: beyond two cells, sliding reaches at most half the boards; and backtracking skips steps.
use std::collections::HashSet;
use std::io::{self, Write};

/// The solved board as printed, newlines included.
fn solved_board(rows: usize, columns: usize) -> Vec<u8> {
    let pieces = [&b"12345678"[..rows * columns - 1], b"#"].concat();
    let lines = pieces.chunks(columns);
    lines.flat_map(|line| [line, b"\n"].concat()).collect()
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut numbers = input.split_whitespace().map(|word| word.parse().unwrap());
    let (rows, columns) = (numbers.next().unwrap(), numbers.next().unwrap());

    let solved = solved_board(rows, columns);
    let line = columns + 1;
    let mut seen = HashSet::new();
    let mut stack = vec![solved];
    let mut tour = Vec::new();
    while let Some(board) = stack.pop() {
        if !seen.insert(board.clone()) {
            continue;
        }
        tour.extend_from_slice(&board);
        let blank = board.iter().position(|&piece| piece == b'#').unwrap();
        for (offset, &piece) in board.iter().enumerate() {
            let gap = offset.abs_diff(blank);
            if piece != b'\n' && (gap == 1 || gap == line) {
                let mut next = board.clone();
                next.swap(blank, offset);
                if !seen.contains(&next) {
                    stack.push(next);
                }
            }
        }
    }
    io::stdout().write_all(&tour)
}
