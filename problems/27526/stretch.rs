//! The quick way through a right output: a board's whole text is one word, and a step is what two words differ in.
//!
//! It stops before anything that is wrong or laid out otherwise, and leaves that to be read row by row.

use super::board::{Board, Grid};
use super::history::History;

const WORD: usize = 16;

/// A board's text begins with the line end before it, and is read together with the one after it.
pub struct Layout {
    length: usize,
    mask: u128,
    /// Where each cell is in the text.
    offsets: [usize; 9],
    /// For two offsets at which cells share a side: those cells as `a << 4 | b`. Else 0.
    steps: [[u8; WORD]; WORD],
    /// A 1 in the byte at each offset.
    ones: [u128; WORD],
}

impl Layout {
    /// `None` for the two tallest grids, whose text is longer than a word.
    pub fn of(grid: &Grid) -> Option<Layout> {
        let length = grid.cells + grid.rows;
        let mask = u128::MAX >> (8 * (WORD - 1).checked_sub(length)?);
        let offsets = std::array::from_fn(|cell| 1 + cell + cell / grid.columns);
        let mut steps = [[0; WORD]; WORD];
        for b in 0..grid.cells {
            for a in (0..b).filter(|&a| grid.share_a_side(a, b)) {
                steps[offsets[a]][offsets[b]] = (a << 4 | b) as u8;
            }
        }
        Some(Layout { length, mask, offsets, steps, ones: std::array::from_fn(|offset| 1 << (8 * offset)) })
    }

    fn text_of(&self, grid: &Grid, board: Board) -> u128 {
        let mut text = [b'\n'; WORD];
        for cell in 0..grid.cells {
            text[self.offsets[cell]] = grid.symbol(board.at(cell)) as u8;
        }
        u128::from_le_bytes(text) & self.mask
    }

    /// Takes the new boards that `text` begins with, each one step from the last. Returns their length in bytes.
    pub fn follow(&self, grid: &Grid, text: &[u8], last: &mut Board, history: &mut History) -> usize {
        let (mut board, mut previous, mut taken) = (*last, self.text_of(grid, *last), 0);
        while let Some(word) = text[taken..].first_chunk() {
            let current = u128::from_le_bytes(*word) & self.mask;
            let changed = current ^ previous;
            let first = changed.trailing_zeros() as usize / 8 % WORD;
            let second = (changed | 1).ilog2() as usize / 8;
            let step = usize::from(self.steps[first][second]);
            let difference = word[first] ^ word[second];
            let is_swap = changed == (self.ones[first] | self.ones[second]) * u128::from(difference);
            let next = board.swapped(step >> 4, step & 15);
            if step == 0 || !is_swap || !history.add(next, (step >> 4, step & 15)) {
                break;
            }
            (board, previous) = (next, current);
            taken += self.length;
        }
        *last = board;
        taken
    }
}
