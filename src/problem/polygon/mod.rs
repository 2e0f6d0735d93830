//! Polygon packages, described by `problem.xml`.

mod graders;
mod making;
mod package;
mod testset;
mod xml;

pub use package::load;
