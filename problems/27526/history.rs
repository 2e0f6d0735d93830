//! The boards that a tour has shown: a bit for each, and enough to say where one of them stood.

use super::board::{Board, Grid};

pub struct History {
    /// A bit for each rank.
    seen: Vec<u64>,
    /// For each board, the two cells that it swapped, as `a << 4 | b`.
    steps: Vec<u8>,
    /// The boards' lines, as runs of `(gap to the line before, count)`.
    gaps: Vec<(u64, u32)>,
    last_line: u64,
}

impl History {
    pub fn new(total: usize) -> History {
        History { seen: vec![0; total.div_ceil(64)], steps: Vec::with_capacity(total), gaps: Vec::new(), last_line: 0 }
    }

    pub fn count(&self) -> usize {
        self.steps.len()
    }

    /// Adds the board that swapping two cells gave, unless it was seen before. Its line is added apart.
    #[inline]
    pub fn add(&mut self, rank: usize, (a, b): (usize, usize)) -> bool {
        let (word, bit) = (&mut self.seen[rank / 64], 1 << (rank % 64));
        let is_new = *word & bit == 0;
        if is_new {
            *word |= bit;
            self.steps.push((a << 4 | b) as u8);
        }
        is_new
    }

    /// Notes that `count` boards start at `first_line` and every `gap` lines after it.
    pub fn add_lines(&mut self, first_line: u64, gap: u64, count: u32) {
        for (gap, count) in [(first_line - self.last_line, 1), (gap, count - 1)] {
            match self.gaps.last_mut() {
                Some(run) if run.0 == gap || count == 0 => run.1 += count,
                _ => self.gaps.push((gap, count)),
            }
            self.last_line += gap * u64::from(count);
        }
    }

    /// The number and the line of a board that was seen.
    pub fn find(&self, grid: &Grid, wanted: Board) -> (usize, u64) {
        let mut board = grid.solved();
        let is_earlier = |&&step: &&u8| {
            board = board.swapped(usize::from(step >> 4), usize::from(step & 15));
            board != wanted
        };
        let number = 1 + self.steps.iter().take_while(is_earlier).count();
        let gaps = self.gaps.iter().flat_map(|&(gap, count)| (0..count).map(move |_| gap));
        (number, gaps.take(number).sum())
    }
}
