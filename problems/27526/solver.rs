//! The reference solver: Steinhaus-Johnson-Trotter along a snake through the grid, whose neighbours are neighbours
//! on the board. It keeps one board in memory.

use std::io::{self, Write};

fn main() {
    hardcase_checkers::solver(|input, output| {
        let (rows, columns) = (input.integer(1..=9)? as usize, input.integer(1..=9)? as usize);
        if !(2..=9).contains(&(rows * columns)) {
            return Err(input.reject("N*M must be from 2 to 9"));
        }
        Ok(write_tour(rows, columns, output)?)
    })
}

pub fn write_tour(rows: usize, columns: usize, output: &mut dyn Write) -> io::Result<()> {
    let cells = rows * columns;
    let place = |row: usize, column: usize| row * (columns + 1) + column;
    let mut text = vec![b'\n'; rows * (columns + 1)];
    let mut snake = Vec::new();
    for cell in 0..cells {
        let (row, column) = (cell / columns, cell % columns);
        text[place(row, column)] = if cell + 1 == cells { b'#' } else { b'1' + cell as u8 };
        snake.push(place(row, if row % 2 == 0 { column } else { columns - 1 - column }));
    }

    // Item k sweeps across the k items before it, one swap at a time. At the end of a sweep it turns round and lets
    // item k - 1 take a step. `offset` counts the later items that are parked at the front of the snake.
    let mut swept = vec![0; cells];
    let mut leftward = vec![true; cells];
    'boards: loop {
        output.write_all(&text)?;
        let mut offset = 0;
        for item in (1..cells).rev() {
            if swept[item] < item {
                let left = offset + if leftward[item] { item - 1 - swept[item] } else { swept[item] };
                text.swap(snake[left], snake[left + 1]);
                swept[item] += 1;
                continue 'boards;
            }
            offset += usize::from(leftward[item]);
            swept[item] = 0;
            leftward[item] = !leftward[item];
        }
        return Ok(());
    }
}
