//! Results as people and programs read them. Text from users and their programs is escaped here, and only here.

pub mod console;
pub mod doctor;
pub mod json;
pub mod stress;
pub mod terminal;

use crate::common::error::Result;
use crate::workflow::judge::Event;

/// One form in which `judge` reports. Every one is given the same events in the same order.
pub trait JudgeReport: Send {
    fn event(&mut self, event: &Event) -> Result<()>;

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}
