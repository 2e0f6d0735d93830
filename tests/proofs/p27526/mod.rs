//! The tour of all boards: the solver and the checker, against the rules as `naive` states them.

#[expect(dead_code, reason = "its `main` is not called")]
#[rustfmt::skip]
#[path = "../../../problems/27526/checker.rs"]
mod checker;
#[expect(dead_code, reason = "its `main` is not called")]
#[rustfmt::skip]
#[path = "../../../problems/27526/solver.rs"]
mod solver;

mod corruption;
mod layouts;
mod messages;
mod naive;
mod tours;

use hardcase_checkers::Fault;
use naive::Shape;

fn check(Shape(rows, columns): Shape, output: &str) -> Result<(), Fault> {
    crate::decide(checker::check, &format!("{rows} {columns}\n"), output, None)
}

fn solve(Shape(rows, columns): Shape) -> String {
    let mut output = Vec::new();
    solver::write_tour(rows, columns, &mut output).unwrap();
    String::from_utf8(output).unwrap()
}
