//! Test generators for hardcase that are random, exhaustive and shrinkable at once.
//!
//! A generator is a function that asks [`Choices`] for bounded integers and prints an input.
//! Answered at random it is a random generator. Answered like an odometer it lists every input.
//! With recorded answers lowered or dropped it shrinks a failure, and the result is still a valid
//! input.
//!
//! ```no_run
//! hardcase_generators::generator(|c| {
//!     let n = c.integer(1, 6);
//!     let values = c.integers(n as usize, -3, 3);
//!     writeln!(c, "{n}");
//!     c.line(values);
//! });
//! ```
//!
//! One seed gives the same bytes in every release, on every machine, and in the C++ and Python
//! ports.

#![warn(missing_docs)]

mod choices;
mod graphs;
mod random;
mod resident;
mod sequences;
#[cfg(test)]
#[path = "../tests/unit/mod.rs"]
mod tests;

pub use choices::Choices;

use std::io::Write;
use std::process::exit;

/// Runs a generator. Under hardcase it stays resident, so tables built before this call are built
/// once; `case` itself must depend on nothing but its choices and arguments.
///
/// Alone, the program takes `ARGS... SEED` and prints one input.
pub fn generator(mut case: impl FnMut(&mut Choices)) -> ! {
    let mut args: Vec<String> = std::env::args().skip(1).collect();
    let done = if std::env::var_os("HARDCASE_RESIDENT").is_some() {
        resident::serve(&mut Choices::new(args), &mut case)
    } else {
        let Some(seed) = args.pop().and_then(|seed| seed.parse().ok()) else {
            eprintln!("usage: [ARGS...] SEED, where SEED is an unsigned integer");
            exit(2)
        };
        let mut choices = Choices::new(args);
        choices
            .draw(&mut case, seed, 0, false, &mut || Ok(()))
            .and_then(|()| {
                let mut stdout = std::io::stdout().lock();
                stdout
                    .write_all(&choices.text)
                    .and_then(|()| stdout.flush())
            })
    };
    if let Err(error) = &done {
        eprintln!("{error}");
    }
    exit(i32::from(done.is_err()))
}

/// What hardcase itself shares with this crate. It changes with every release: do not use it.
#[doc(hidden)]
pub mod internal {
    /// The name and the text of the C++ header.
    pub const CPP_PORT: (&str, &str) = ("hardcase.hpp", include_str!("hardcase.hpp"));
    /// The name and the text of the Python module.
    pub const PYTHON_PORT: (&str, &str) = ("hardcase.py", include_str!("hardcase.py"));

    /// This crate's source, which hardcase builds with plain `rustc`.
    pub const SOURCE: &[(&str, &str)] = &[
        CPP_PORT,
        PYTHON_PORT,
        ("lib.rs", include_str!("lib.rs")),
        ("choices.rs", include_str!("choices.rs")),
        ("graphs.rs", include_str!("graphs.rs")),
        ("random.rs", include_str!("random.rs")),
        ("resident.rs", include_str!("resident.rs")),
        ("sequences.rs", include_str!("sequences.rs")),
    ];
}
