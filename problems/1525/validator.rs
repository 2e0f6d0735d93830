//! Three lines of three numbers, a permutation of 0..8.

fn main() {
    hardcase_checkers::validator(|input| {
        let mut seen = [false; 9];
        for cell in 0..9 {
            let tile = input.integer("a tile", 0..=8)?;
            if std::mem::replace(&mut seen[tile as usize], true) {
                return Err(input.reject(format!("{tile} is on the board twice")));
            }
            if cell % 3 == 2 { input.newline()? } else { input.space()? }
        }
        Ok(())
    })
}
