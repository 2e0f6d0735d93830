//! Problems in other tools' formats, read in place and exported: each test runs the real binary.

#[path = "../support/mod.rs"]
mod support;

mod archives;
mod contests;
mod export;
mod fixtures;
mod foreign;
mod generating;
mod graders;
mod huge;
mod icpc;
mod icpc_programs;
mod icpc_rules;
mod kinds;
mod library_checker;
mod limits;
mod links;
mod plain;
mod polygon;
mod problemtools;
mod ungenerated;
