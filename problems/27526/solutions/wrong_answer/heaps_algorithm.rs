// Heap's algorithm, which reaches every board by one swap from the board before.
// Fault: the two cells that it swaps need not share a side.
use std::io::{self, Write};

/// Appends every arrangement of the pieces at `offsets` to `tour`.
fn permute(board: &mut [u8], offsets: &[usize], tour: &mut Vec<u8>) {
    let Some((&last, others)) = offsets.split_last() else {
        tour.extend_from_slice(board);
        return;
    };
    permute(board, others, tour);
    let even = offsets.len() & 1 == 0;
    for &offset in others {
        board.swap(if even { offset } else { others[0] }, last);
        permute(board, others, tour);
    }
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
    let offsets: Vec<usize> = (0..board.len()).filter(|&at| board[at] != b'\n').collect();
    let mut tour = Vec::new();
    permute(&mut board, &offsets, &mut tour);
    io::stdout().write_all(&tour)
}
