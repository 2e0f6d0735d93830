//! Answering "can I ship this problem?" with a list of named checks.

mod data;
mod lock;
mod mutations;
mod probes;
mod run;
mod solutions;
mod subject;
mod time_limit;

pub use run::verify;
