//! Full Polygon packages, described by `problem.xml`.

mod package;
mod testset;
mod xml;

pub use package::load;
