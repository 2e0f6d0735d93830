// Plain changes along a snake that runs down and up the columns, starting from the solved board.
// Its steps use vertical edges that the usual snake through the rows never does.
use std::io::{self, Write};

/// The left index of each adjacent swap in a walk through every order of `count` items.
fn plain_changes(count: usize) -> Vec<usize> {
    if count == 1 {
        return Vec::new();
    }
    // The last item sweeps from end to end, and the others make one swap between sweeps.
    let mut swaps: Vec<usize> = (0..count - 1).rev().collect();
    for (sweep, left) in plain_changes(count - 1).into_iter().enumerate() {
        if sweep & 1 == 0 {
            swaps.push(left + 1);
            swaps.extend(0..count - 1);
        } else {
            swaps.push(left);
            swaps.extend((0..count - 1).rev());
        }
    }
    swaps
}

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

    let mut board = solved_board(rows, columns);
    let mut path = Vec::new();
    for column in 0..columns {
        let mut offsets: Vec<usize> = (0..rows).map(|row| row * (columns + 1) + column).collect();
        if column % 2 == 1 {
            offsets.reverse();
        }
        path.extend(offsets);
    }

    let mut tour = board.clone();
    for left in plain_changes(path.len()) {
        board.swap(path[left], path[left + 1]);
        tour.extend_from_slice(&board);
    }
    io::stdout().write_all(&tour)
}
