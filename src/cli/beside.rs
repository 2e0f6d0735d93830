//! The programs that lie beside a solution under their usual names.

use crate::common::error::{Blame, Result, usage};
use crate::common::files;
use crate::toolchain::Languages;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Role {
    pub name: &'static str,
    /// How the usual names begin.
    start: &'static str,
    /// Whole names that count where there is no usual one.
    others: &'static [&'static str],
}

pub const GENERATOR: Role = Role {
    name: "generator",
    start: "gen",
    others: &[],
};
pub const REFERENCE: Role = Role {
    name: "reference",
    start: "brute",
    others: &["naive", "bf"],
};
pub const VALIDATOR: Role = Role {
    name: "validator",
    start: "valid",
    others: &["val"],
};
pub const CHECKER: Role = Role {
    name: "checker",
    start: "check",
    others: &["chk"],
};
pub const INTERACTOR: Role = Role {
    name: "interactor",
    start: "interactor",
    others: &[],
};

/// The other sources in a solution's folder.
pub struct Beside {
    own_stem: String,
    sources: Vec<PathBuf>,
}

impl Beside {
    pub fn of(solution: &Path, languages: &Languages) -> Result<Beside> {
        let folder = files::folder_of(solution);
        let entries =
            fs::read_dir(folder).or_usage(|| format!("cannot list {}", folder.display()))?;
        let mut sources: Vec<PathBuf> = entries
            .flatten()
            .map(|entry| solution.with_file_name(entry.file_name()))
            .filter(|path| {
                path != solution && path.is_file() && languages.by_extension(path).is_some()
            })
            .collect();
        sources.sort();
        Ok(Beside {
            own_stem: stem_of(solution),
            sources,
        })
    }

    /// Those named after the solution come first: `a_gen.py` beside `a.cpp`.
    pub fn candidates(&self, role: &Role) -> Vec<&PathBuf> {
        let is_own = |stem: &str| {
            let rest = stem.strip_prefix(&self.own_stem).unwrap_or_default();
            rest.starts_with(['_', '-', '.'])
                && rest
                    .trim_start_matches(['_', '-', '.'])
                    .starts_with(role.start)
        };
        let is_usual = |stem: &str| stem.starts_with(role.start);
        let is_other = |stem: &str| role.others.contains(&stem);
        let tests: [&dyn Fn(&str) -> bool; 3] = [&is_own, &is_usual, &is_other];
        tests
            .into_iter()
            .map(|fits| Vec::from_iter(self.sources.iter().filter(|path| fits(&stem_of(path)))))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    pub fn find(&self, role: &Role) -> Result<Option<PathBuf>> {
        match self.candidates(role)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only.clone())),
            ref several => {
                let names = Vec::from_iter(several.iter().map(|path| files::name(path)));
                let name = role.name;
                Err(usage!(
                    "several files could be the {name}: {}. Name one with --{name}",
                    names.join(", ")
                ))
            }
        }
    }
}

fn stem_of(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_after_the_solution_comes_before_a_usual_one_and_that_before_a_rare_one() {
        let names = [
            "Generator.py",
            "A__gen.cpp",
            "ab_gen.py",
            "brute2.py",
            "naive.py",
            "chk.cpp",
            "valid.py",
            "validator.cpp",
        ];
        let beside = Beside {
            own_stem: "a".to_owned(),
            sources: names.map(PathBuf::from).into(),
        };
        let found = |role| {
            beside
                .find(role)
                .map(|path| path.map(|path| files::name(&path)))
        };
        assert_eq!(found(&GENERATOR).unwrap().unwrap(), "A__gen.cpp");
        assert_eq!(found(&REFERENCE).unwrap().unwrap(), "brute2.py");
        assert_eq!(found(&CHECKER).unwrap().unwrap(), "chk.cpp");
        assert_eq!(found(&INTERACTOR).unwrap(), None);
        assert!(
            found(&VALIDATOR)
                .unwrap_err()
                .to_string()
                .contains("valid.py, validator.cpp")
        );
    }
}
