//! The names of the files that say which format a folder is in.

use super::roles;
use std::path::Path;

pub const NATIVE: &str = "problem.toml";
pub const ICPC: &str = "problem.yaml";
pub const POLYGON: &str = "problem.xml";
pub const LIBRARY_CHECKER: &str = "info.toml";
pub const DOMJUDGE: &str = "domjudge-problem.ini";

/// Where a folder has several, the first decides.
pub const ALL: [&str; 5] = [NATIVE, ICPC, POLYGON, LIBRARY_CHECKER, DOMJUDGE];

/// The one that decides the format of `folder`. A dangling link counts, so that it gets an error.
/// A folder of testcase.ac need not have its file.
pub fn first_in(folder: &Path) -> Option<&'static str> {
    ALL.into_iter()
        .find(|name| folder.join(name).symlink_metadata().is_ok())
        .or_else(|| roles::is_problem(folder).then_some(roles::METADATA))
}

/// The name that `name` is probably a misspelling of, such as `Problem.yml` or `problem.toml.txt`.
pub fn meant_by(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase().replace(".yml", ".yaml");
    ALL.into_iter().find(|known| {
        let is_near =
            name.len().abs_diff(known.len()) <= 1 && strsim::damerau_levenshtein(&name, known) <= 1;
        is_near || name.starts_with(known)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_stands_for_the_name_that_it_is_nearest_to() {
        for (name, meant) in [
            ("Problem.YAML", Some(ICPC)),
            ("problem.yml", Some(ICPC)),
            ("probelm.toml", Some(NATIVE)),
            ("problem.xml.txt", Some(POLYGON)),
            ("problem.html", None),
            ("problem.md", None),
        ] {
            assert_eq!(meant_by(name), meant, "{name}");
        }
    }
}
