//! Results as people and programs read them. Text from users and their programs is escaped here,
//! and only here.

pub mod console;
pub mod csv;
pub mod doctor;
pub mod html;
pub mod json;
pub mod judge;
pub mod junit;
pub mod since;
pub mod stress;
mod summary;
pub mod terminal;
pub mod verify;

use crate::common::error::Result;
use crate::workflow::event::Event;

/// The command whose results a report holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Judge,
    Verify,
    Stress,
}

/// One form in which results are reported. Every one is given the same events in the same order.
pub trait Report: Send {
    fn event(&mut self, event: &Event) -> Result<()>;

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}
