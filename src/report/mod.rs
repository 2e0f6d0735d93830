//! Results as people and programs read them. Text from users and their programs is escaped here,
//! and only here.

pub mod cache;
pub mod class;
pub mod console;
pub mod csv;
pub mod doctor;
mod format;
pub mod harden;
pub mod html;
pub mod json;
pub mod judge;
pub mod junit;
pub mod live;
pub mod log;
pub mod since;
pub mod stress;
mod summary;
pub mod terminal;
pub mod verify;
mod verify_summary;

pub use format::{Kind, Report};
