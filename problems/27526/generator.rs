//! Chooses the number of cells, then a shape with that many: 22 inputs in all, fewest cells first.

fn main() {
    hardcase_generators::generator(|c| {
        let cells = c.integer(2, 9);
        let heights: Vec<i64> = (1..=cells).filter(|rows| cells % rows == 0).collect();
        let rows = *c.pick(&heights);
        c.line([rows, cells / rows]);
    })
}
