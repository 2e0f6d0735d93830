//! The programs that lie beside a solution under their usual names.

use super::options::SolutionOptions;
use super::programs::ProgramOptions;
use crate::common::error::{Blame, Result, usage};
use crate::common::files;
use crate::report::console;
use crate::toolchain::Languages;
use std::fs;
use std::path::{Path, PathBuf};

struct Role {
    name: &'static str,
    /// How the usual names begin.
    start: &'static str,
    /// Whole names that count where there is no usual one.
    others: &'static [&'static str],
}

const GENERATOR: Role = Role {
    name: "generator",
    start: "gen",
    others: &[],
};
const REFERENCE: Role = Role {
    name: "reference",
    start: "brute",
    others: &["naive", "bf"],
};
const VALIDATOR: Role = Role {
    name: "validator",
    start: "valid",
    others: &["val"],
};
const CHECKER: Role = Role {
    name: "checker",
    start: "check",
    others: &["chk"],
};
const INTERACTOR: Role = Role {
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

    /// Gives each role that has no file the one that is here, and says what it took.
    pub fn fill(
        &self,
        programs: &mut ProgramOptions,
        solution: &mut SolutionOptions,
        checks_outputs: bool,
    ) -> Result<Vec<String>> {
        let mut taken = Vec::new();
        let mut take = |role: &Role, slot: &mut Option<PathBuf>| -> Result<()> {
            if slot.is_none() {
                *slot = self.find(role)?;
                let described = |path: &PathBuf| format!("{} {}", role.name, files::name(path));
                taken.extend(slot.iter().map(described));
            }
            Ok(())
        };
        if !programs.from_validator {
            take(&GENERATOR, &mut programs.generator)?;
        }
        take(&VALIDATOR, &mut programs.validator)?;
        take(&INTERACTOR, &mut solution.interactor)?;
        if checks_outputs {
            take(&CHECKER, &mut solution.checker.checker)?;
        }
        if checks_outputs && solution.interactor.is_none() {
            take(&REFERENCE, &mut programs.reference)?;
        }
        Ok(taken)
    }

    /// Warns if outputs go unchecked, though a brute force is here.
    pub fn point_out_reference(&self, programs: &ProgramOptions, solution: &SolutionOptions) {
        let judges = [
            &programs.reference,
            &solution.checker.checker,
            &solution.interactor,
        ];
        if judges.iter().all(|path| path.is_none())
            && let [brute, ..] = self.candidates(&REFERENCE)[..]
        {
            let name = files::name(brute);
            console::warn(&format!(
                "outputs are not checked; to use {name}, add -r {name}"
            ));
        }
    }

    /// Those named after the solution come first: `a_gen.py` beside `a.cpp`.
    fn candidates(&self, role: &Role) -> Vec<&PathBuf> {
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

    fn find(&self, role: &Role) -> Result<Option<PathBuf>> {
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
