//! What a problem is, and a loader for each kind of folder that it can come from.

pub mod archive;
mod bundled;
mod checker;
mod conditions;
mod config_names;
mod contest;
mod find;
mod foreign;
mod icpc;
mod library_checker;
mod limits;
mod links;
mod load;
mod model;
mod native;
mod overlooked;
mod paths;
mod placeholders;
mod plain;
mod polygon;
pub mod recipes;
mod requirement;
mod roles;
pub mod scoring;
mod script;
mod solutions;
mod test_files;
mod test_home;
mod testcase_ac;
mod yaml;
mod yaml_tree;

pub use checker::{Builtin, CheckerSpec, Flags, Interactor, Protocol, Scale};
pub use conditions::Conditions;
pub use find::{Location, available, find, locate, nearby};
pub use foreign::unread_warning;
pub use icpc::code_of as icpc_language_code;
pub use limits::{DerivedTime, LimitTable, Limits, Margins};
pub use load::with_generated_tests;
pub use model::{
    Batch, Example, ExampleKind, Format, MAX_TESTS, PassRule, Problem, Seeding, StoredTest,
    TestSpec, too_many_tests,
};
pub use solutions::{Expected, FOLDERS, KnownSolution};
pub use test_home::TestHome;
