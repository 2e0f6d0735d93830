//! A board packed into one word, and how to read and draw it.

use hardcase_checkers::{Fault, Reader, quote, wrong};

/// Four bits a cell, in reading order from the low end. Tile k is k - 1, and the blank is the highest value.
#[derive(Clone, Copy, PartialEq)]
pub struct Board(pub u64);

/// The shape of the grid, and what each byte of a row stands for in it.
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    pub cells: usize,
    starts_row: [bool; 9],
    values: [u64; 256],
}

const LARGEST_ROW: u64 = 0x8_8888_8888;
/// The value of a byte that is no symbol. In any cell, it makes the packed row larger than [`LARGEST_ROW`].
const NO_TILE: u64 = u64::MAX;

impl Board {
    pub fn at(self, cell: usize) -> usize {
        (self.0 >> (4 * cell) & 15) as usize
    }

    /// The first and the last cell in which two different boards differ.
    pub fn outer_changes(self, other: Board) -> (usize, usize) {
        let changed = self.0 ^ other.0;
        (changed.trailing_zeros() as usize / 4, changed.ilog2() as usize / 4)
    }

    pub fn swapped(self, a: usize, b: usize) -> Board {
        let difference = (self.at(a) ^ self.at(b)) as u64;
        Board(self.0 ^ difference << (4 * a) ^ difference << (4 * b))
    }
}

impl Grid {
    pub fn new(rows: usize, columns: usize) -> Grid {
        let cells = rows * columns;
        let mut grid = Grid { rows, columns, cells, starts_row: [false; 9], values: [NO_TILE; 256] };
        for row in 0..rows {
            grid.starts_row[row * columns] = true;
        }
        for cell in 0..cells {
            grid.values[grid.symbol(cell) as usize] = cell as u64;
        }
        grid
    }

    pub fn solved(&self) -> Board {
        Board(0x8_7654_3210 & ((1 << (4 * self.cells)) - 1))
    }

    pub fn symbol(&self, value: usize) -> char {
        if value + 1 == self.cells { '#' } else { (b'1' + value as u8) as char }
    }

    pub fn share_a_side(&self, first: usize, later: usize) -> bool {
        later - first == self.columns || (later - first == 1 && !self.starts_row[later])
    }

    /// `(row,column)`, counted from 1.
    pub fn name(&self, cell: usize) -> String {
        format!("({},{})", cell / self.columns + 1, cell % self.columns + 1)
    }

    /// Reads board `number` and the line on which it starts, or `None` at the end of the output.
    #[inline]
    pub fn read(&self, output: &mut Reader, number: usize) -> Result<Option<(Board, u64)>, Fault> {
        let (mut board, mut first_line) = (0, 0);
        for row in 0..self.rows {
            let Some(text) = output.line(40)? else {
                let cut_short = || wrong(format!("board {number} (line {first_line}) ends after {row} of its rows"));
                return if row == 0 { Ok(None) } else { Err(cut_short()) };
            };
            let packed = text.iter().rfold(0, |packed, &byte| packed << 4 | self.values[usize::from(byte)]);
            if text.len() != self.columns || packed > LARGEST_ROW {
                let fault = self.row_fault(text);
                return Err(wrong(format!("board {number} (line {}) is malformed: {fault}", output.line_number())));
            }
            board |= packed << (4 * self.columns * row);
            if row == 0 {
                first_line = output.line_number();
            }
        }
        Ok(Some((Board(board), first_line)))
    }

    #[cold]
    fn row_fault(&self, text: &[u8]) -> String {
        let symbols: String = (0..self.cells).map(|value| self.symbol(value)).collect();
        let plural = if self.columns == 1 { "" } else { "s" };
        format!("a row is {} character{plural} out of `{symbols}`, with no spaces; found {}", self.columns, quote(text))
    }

    /// Draws two boards side by side, with brackets around the cells in which they differ.
    pub fn draw(&self, titles: [&str; 2], boards: [Board; 2]) -> String {
        let width = (3 * self.columns).max(titles[0].len()) + 4;
        let mut text = format!("\n\n    {:width$}{}", titles[0], titles[1]);
        for row in 0..self.rows {
            let [left, right] = boards.map(|board| {
                let cell = |cell| match self.symbol(board.at(cell)) {
                    symbol if boards[0].at(cell) == boards[1].at(cell) => format!(" {symbol} "),
                    symbol => format!("[{symbol}]"),
                };
                (row * self.columns..(row + 1) * self.columns).map(cell).collect::<String>()
            });
            text += &format!("\n    {left:width$}{}", right.trim_end());
        }
        text
    }
}
