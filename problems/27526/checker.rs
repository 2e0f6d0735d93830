//! Accepts every tour: it starts solved, takes one adjacent swap a step, and shows each board once.

mod board;
mod history;
mod stretch;

use board::{Board, Grid};
use hardcase_checkers::{Case, Fault, quote, wrong};
use history::History;
use stretch::Layout;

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
    let mut history = History::new(&grid, total);
    let layout = Layout::of(&grid);
    let mut previous = grid.solved();

    while history.count() < total {
        let number = history.count() + 1;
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
        // A swap keeps one of each tile, so every board that gets past here has a place in the history.
        if board != previous && !is_step(&grid, previous, board) {
            return broken(format!("is not one step from board {}: {}", number - 1, why_not(&grid, previous, board)));
        }
        let step = if board == previous { (0, 0) } else { previous.outer_changes(board) };
        if !history.add(board, step) {
            let (earlier, line) = history.find(&grid, board);
            return broken(format!("repeats board {earlier} (line {line})"));
        }
        history.add_lines(line, 0, 1);
        previous = board;
        if let (Some(layout), [b'\n', b'#'..=b'9', ..]) = (&layout, case.output.buffered()) {
            let first_line = case.output.line_number() + 1;
            let taken = layout.follow(&grid, case.output.buffered(), &mut previous, &mut history);
            if taken > 0 {
                case.output.consume(taken);
                history.add_lines(first_line, grid.rows as u64, (history.count() - number) as u32);
            }
        }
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
