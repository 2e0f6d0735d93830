//! Checkers, validators and reference solvers for hardcase problems.
//!
//! A program calls one of [`checker`], [`comparing_checker`], [`validator`] or [`solver`] from
//! `main`. Under hardcase it stays resident and serves many cases, so tables built before that call
//! are built once. The same binary also works alone, in the testlib and ICPC conventions.
//!
//! ```no_run
//! use hardcase_checkers::{checker, wrong};
//!
//! // Any proper divisor of n is right.
//! checker(|case| {
//!     let n = case.input.integer(4..=1_000_000_000)?;
//!     let d = case.output.integer(2..=n - 1)?;
//!     if n % d != 0 {
//!         return Err(wrong(format!("{d} does not divide {n}")));
//!     }
//!     Ok(())
//! });
//! ```

#![warn(missing_docs)]

mod backward;
mod checker;
mod compare;
mod fault;
mod number;
mod reader;
mod scanner;
mod shapes;
mod solver;
mod steering;
mod strict;
mod validator;
mod wire;

pub use checker::{Case, checker, comparing_checker};
pub use fault::{Fault, jury_fault, quote, wrong};
pub use reader::Reader;
pub use solver::solver;
pub use strict::Strict;
pub use validator::validator;

/// What hardcase itself shares with this crate. It changes with every release: do not use it.
#[doc(hidden)]
pub mod internal {
    pub use crate::compare::{Comparison, Layout, Tolerance};
    pub use crate::fault::Blame;
    pub use crate::strict::place;
    pub use crate::validator::{STEERED, steer};

    /// This crate's source, which hardcase builds with plain `rustc`.
    pub const SOURCE: &[(&str, &str)] = &[
        ("lib.rs", include_str!("lib.rs")),
        ("backward.rs", include_str!("backward.rs")),
        ("checker.rs", include_str!("checker.rs")),
        ("compare.rs", include_str!("compare.rs")),
        ("fault.rs", include_str!("fault.rs")),
        ("number.rs", include_str!("number.rs")),
        ("reader.rs", include_str!("reader.rs")),
        ("scanner.rs", include_str!("scanner.rs")),
        ("shapes.rs", include_str!("shapes.rs")),
        ("solver.rs", include_str!("solver.rs")),
        ("steering.rs", include_str!("steering.rs")),
        ("strict.rs", include_str!("strict.rs")),
        ("validator.rs", include_str!("validator.rs")),
        ("wire.rs", include_str!("wire.rs")),
    ];
}
