//! The reference solver: one search from the solved board, then a look-up for each input.

mod table;

use table::{Table, index_of};

fn main() {
    let table = Table::build();
    hardcase_checkers::solver(|input, output| {
        let mut board = [0; 9];
        for cell in 0..9 {
            board[cell] = input.integer(0..=8)? as u8;
            if board[..cell].contains(&board[cell]) {
                return Err(input.reject(format!("{} is on the board twice", board[cell])));
            }
        }
        Ok(writeln!(output, "{}", table.distance(index_of(&board)).map_or(-1, i32::from))?)
    })
}
