//! Small things that every layer needs.

pub mod config;
pub mod config_text;
pub mod data;
pub mod draft;
pub mod error;
pub mod expectation;
pub mod files;
pub mod interrupt;
pub mod key;
pub mod named_files;
pub mod parallel;
pub mod text;
pub mod units;
pub mod verdict;
