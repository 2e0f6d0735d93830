//! The boards that a tour has shown: a bit for each, and enough to say where one of them stood.

use super::board::{Board, Grid};

const TRIPLES: usize = 9 * 8 * 7;

pub struct History {
    /// A bit for each board, by its first three cells, its next three, and the order of the last three.
    seen: Vec<u64>,
    /// For three packed cells: six times the place of their set of tiles among all such sets, plus their order.
    triples: [u16; 1 << 12],
    /// The tiles that fill a smaller board up to nine cells.
    padding: u64,
    /// For each board, the two cells that it swapped, as `a << 4 | b`.
    steps: Vec<u8>,
    /// The boards' lines, as runs of `(gap to the line before, count)`.
    gaps: Vec<(u64, u32)>,
    last_line: u64,
}

impl History {
    pub fn new(grid: &Grid, total: usize) -> History {
        let mut triples = [0; 1 << 12];
        let sets = (0..9).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| (a, b, c))));
        let orders = sets.flat_map(|(a, b, c)| [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]]);
        for ([first, second, third], place) in orders.zip(0..) {
            triples[first | second << 4 | third << 8] = place;
        }
        History {
            seen: vec![0; (TRIPLES * TRIPLES * 6).div_ceil(64)],
            triples,
            padding: 0x8_7654_3210 ^ grid.solved().0,
            steps: Vec::with_capacity(total),
            gaps: Vec::new(),
            last_line: 0,
        }
    }

    pub fn count(&self) -> usize {
        self.steps.len()
    }

    /// Adds the board that swapping two cells gave, unless it was seen before. Its line is added apart.
    #[inline]
    pub fn add(&mut self, board: Board, (a, b): (usize, usize)) -> bool {
        let triple = |shift: u32| usize::from(self.triples[((board.0 | self.padding) >> shift) as usize % (1 << 12)]);
        let place = (triple(0) * TRIPLES + triple(12)) * 6 + triple(24) % 6;
        let (word, bit) = (&mut self.seen[place / 64], 1 << (place % 64));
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
