//! Accepts every tour: it starts solved, takes one adjacent swap a step, and shows each board once.

mod board;

use board::{Board, Grid};
use hardcase_checkers::{Case, Fault, quote, wrong};

fn main() {
    hardcase_checkers::checker(check)
}

pub fn check(case: &mut Case) -> Result<(), Fault> {
    let (rows, columns) = (case.input.integer(1..=9)? as usize, case.input.integer(1..=9)? as usize);
    if !(2..=9).contains(&(rows * columns)) {
        return Err(case.input.reject("N*M must be from 2 to 9"));
    }
    let grid = Grid::new(rows, columns);
    let total: usize = (1..=grid.cells).product();
    // By rank, the number that a board had in the tour, or 0.
    let mut numbers = vec![0u32; total];
    let mut lines = Lines::default();
    let mut previous = grid.solved();

    for number in 1..=total {
        let Some((board, line)) = grid.read(&mut case.output, number)? else {
            return Err(wrong(format!("the output ends after {} of the {total} boards", number - 1)));
        };
        let broken = |rule: String| {
            let before = if number == 1 { "solved".to_owned() } else { format!("board {}", number - 1) };
            let drawing = grid.draw([&before, &format!("board {number}")], [previous, board]);
            Err(wrong(format!("board {number} (line {line}) {rule}{drawing}")))
        };
        if number == 1 && board != previous {
            return broken("is not the solved board, with which the tour must start".to_owned());
        }
        // A swap keeps one of each tile, so every board that gets past here has a rank.
        if board != previous && !is_step(&grid, previous, board) {
            return broken(format!("is not one step from board {}: {}", number - 1, why_not(&grid, previous, board)));
        }
        let first = std::mem::replace(&mut numbers[grid.rank(board)], number as u32) as usize;
        if first != 0 {
            return broken(format!("repeats board {first} (line {})", lines.of(first, rows)));
        }
        lines.note(number, rows, line);
        previous = board;
    }
    match case.output.line(40)?.map(quote) {
        None => Ok(()),
        Some(extra) => {
            let line = case.output.line_number();
            Err(wrong(format!("line {line} has {extra}, and nothing may follow the last of the {total} boards")))
        }
    }
}

fn is_step(grid: &Grid, from: Board, to: Board) -> bool {
    let (a, b) = from.outer_changes(to);
    from.swapped(a, b) == to && grid.share_a_side(a, b)
}

fn why_not(grid: &Grid, from: Board, to: Board) -> String {
    let (a, b) = from.outer_changes(to);
    let twice = (0..grid.cells).find(|&cell| (0..cell).any(|earlier| to.at(earlier) == to.at(cell)));
    match (twice, (a..=b).filter(|&cell| from.at(cell) != to.at(cell)).count()) {
        (Some(cell), _) => format!("it has `{}` twice", grid.symbol(to.at(cell))),
        (None, 2) => format!("cells {} and {} do not share a side", grid.name(a), grid.name(b)),
        (None, changed) => format!("{changed} cells changed, and a step swaps two"),
    }
}

/// The line of each board. Only the boards that follow empty lines are stored: the number and line of each.
#[derive(Default)]
struct Lines(Vec<(usize, u64)>);

impl Lines {
    fn note(&mut self, number: usize, rows: usize, line: u64) {
        if self.0.last().map(|&(from, start)| start + ((number - from) * rows) as u64) != Some(line) {
            self.0.push((number, line));
        }
    }

    fn of(&self, number: usize, rows: usize) -> u64 {
        let (from, start) = self.0[self.0.partition_point(|&(from, _)| from <= number) - 1];
        start + ((number - from) * rows) as u64
    }
}
