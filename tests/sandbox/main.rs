//! What the sandbox stops, how it measures, and what happens when it fails, all seen through the
//! real binary.
//!
//! The machine must allow both user namespaces and Landlock. Run as root, the tests also try an
//! ordinary user.

#[path = "../support/mod.rs"]
mod support;

mod lab;
mod machine;
mod process_table;

mod builds;
mod calls;
mod doctor;
mod fallback;
mod faults;
mod files;
mod languages;
mod memory;
mod network;
mod output;
mod processes;
mod time;
