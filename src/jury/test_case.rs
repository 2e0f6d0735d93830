//! One test, ready to be run.

use crate::common::data::Data;
use crate::common::error::Error;
use crate::problem::Flags;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct TestCase {
    pub input: Data,
    pub answer: Option<Data>,
    /// What the jury's programs are told for this test.
    pub flags: Arc<Flags>,
}

/// A kit solver or checker could not read the input. Whose fault that is depends on where the input
/// came from.
pub struct InvalidInput(pub String);

impl InvalidInput {
    /// For an input that the jury itself made or let pass.
    pub fn as_jury_fault(&self) -> Error {
        Error::Judge(self.0.clone())
    }
}

impl From<InvalidInput> for Error {
    fn from(invalid: InvalidInput) -> Error {
        Error::Usage(invalid.0)
    }
}
