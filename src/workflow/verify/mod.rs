//! Answering "can I ship this problem?" with a list of named checks.

mod data;
mod examples;
mod groups;
mod lock;
mod mutations;
mod optimum;
mod probes;
mod run;
mod solutions;
mod subject;
mod time_limit;
mod waivers;

pub use run::verify;
