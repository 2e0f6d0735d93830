//! What the commands do. A workflow hands over results and reports its progress; it never prints.

pub mod batch;
pub mod derived_limit;
pub mod doctor;
pub mod event;
pub mod evidence;
pub mod export;
pub mod generate;
pub mod judge;
pub mod seeds;
pub mod single;
pub mod stress;
pub mod submissions;
pub mod suite;
pub mod test_writer;
pub mod verify;

use crate::problem::Problem;
use crate::toolchain::Toolchain;

/// Told how long work is getting on.
pub trait Progress: Sync {
    /// A new stage begins, of `total` steps if that is known.
    fn stage(&self, what: &str, total: Option<u64>);
    fn steps(&self, count: u64);
    fn step(&self) {
        self.steps(1);
    }
    /// Something that the user may want to know, though it is no result.
    fn inform(&self, message: &str);
    /// A warning.
    fn note(&self, message: &str);
}

/// What every workflow works with.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub problem: &'a Problem,
    pub toolchain: &'static Toolchain,
    pub jobs: usize,
    pub progress: &'a dyn Progress,
}
