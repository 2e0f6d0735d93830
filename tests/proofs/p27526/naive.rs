//! The rules, written for plainness. A board is its characters in reading order.

use std::collections::HashSet;

pub type Board = Vec<u8>;

/// Rows and columns.
#[derive(Clone, Copy, Debug)]
pub struct Shape(pub usize, pub usize);

impl Shape {
    pub fn up_to(cells: usize) -> Vec<Shape> {
        let all = (1..=9).flat_map(|rows| (1..=9).map(move |columns| Shape(rows, columns)));
        all.filter(|shape| (2..=cells).contains(&shape.cells()))
            .collect()
    }

    pub fn cells(self) -> usize {
        self.0 * self.1
    }

    pub fn total(self) -> usize {
        (1..=self.cells()).product()
    }

    pub fn solved(self) -> Board {
        [&b"12345678"[..self.cells() - 1], b"#"].concat()
    }

    pub fn share_a_side(self, a: usize, b: usize) -> bool {
        (a / self.1).abs_diff(b / self.1) + (a % self.1).abs_diff(b % self.1) == 1
    }

    pub fn is_step(self, from: &[u8], to: &[u8]) -> bool {
        match (0..self.cells())
            .filter(|&cell| from[cell] != to[cell])
            .collect::<Vec<_>>()[..]
        {
            [a, b] => from[a] == to[b] && from[b] == to[a] && self.share_a_side(a, b),
            _ => false,
        }
    }

    pub fn print(self, boards: &[Board]) -> String {
        let rows = boards.iter().flat_map(|board| board.chunks(self.1));
        rows.flat_map(|row| row.iter().chain(b"\n"))
            .map(|&byte| char::from(byte))
            .collect()
    }

    /// The boards of an output, or `None` if it is malformed.
    pub fn parse(self, output: &str) -> Option<Vec<Board>> {
        let lines = output
            .strip_prefix('\u{FEFF}')
            .unwrap_or(output)
            .split('\n');
        let rows: Vec<_> = lines
            .map(|line| line.trim_matches([' ', '\t', '\r']))
            .filter(|row| !row.is_empty())
            .collect();
        let well_formed =
            rows.len().is_multiple_of(self.0) && rows.iter().all(|row| row.len() == self.1);
        well_formed.then(|| {
            rows.chunks(self.0)
                .map(|board| board.concat().into_bytes())
                .collect()
        })
    }

    /// How many boards at the start break no rule.
    pub fn lawful_boards(self, boards: &[Board]) -> usize {
        let mut seen = HashSet::new();
        let is_lawful = |&index: &usize| match index {
            0 => boards[0] == self.solved(),
            _ => self.is_step(&boards[index - 1], &boards[index]),
        };
        (0..boards.len())
            .take_while(|index| is_lawful(index) && seen.insert(&boards[*index]))
            .count()
    }

    pub fn accepts(self, output: &str) -> bool {
        self.parse(output)
            .is_some_and(|boards| [boards.len(), self.lawful_boards(&boards)] == [self.total(); 2])
    }
}
