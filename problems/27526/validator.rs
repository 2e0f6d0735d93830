//! One line `N M`, with N·M from 2 to 9.

fn main() {
    hardcase_checkers::validator(|input| {
        let rows = input.integer("N", 1..=9)?;
        input.space()?;
        let cells = rows * input.integer("M", 1..=9)?;
        if !(2..=9).contains(&cells) {
            return Err(input.reject(format!("N*M must be from 2 to 9, found {cells}")));
        }
        input.newline()
    })
}
