//! What a file in one of testcase.ac's folders is, by its name, and how to tell such a folder.

use crate::problem::foreign;
use crate::problem::paths::entries_where;
use crate::problem::yaml::Yaml;
use std::path::{Path, PathBuf};

pub const METADATA: &str = "metadata.yaml";
/// The keys that no other judge's `metadata.yaml` has.
const OWN_KEYS: [&str; 6] = [
    "timeLimitMs",
    "memoryLimitMb",
    "isSpecialJudge",
    "outputOnly",
    "externalLink",
    "codes",
];
const SOURCE_EXTENSIONS: [&str; 9] = ["cpp", "c", "py", "java", "js", "go", "kt", "rs", "cs"];
/// How far above a problem the repository's root may be.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Correct,
    Rejected,
    Generator,
    SingleGenerator,
    Validator,
    Checker,
    Input,
}

impl Role {
    /// Whether such a file gives or checks inputs.
    pub fn concerns_inputs(self) -> bool {
        matches!(
            self,
            Role::Generator | Role::SingleGenerator | Role::Validator | Role::Input
        )
    }

    pub fn of(name: &str) -> Option<Role> {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_source = SOURCE_EXTENSIONS.contains(&extension);
        Some(match stem {
            _ if name.starts_with('.') => return None,
            "validator" if extension == "cpp" => Role::Validator,
            "checker" if extension == "cpp" => Role::Checker,
            _ if is_source && stem.starts_with("correct") => Role::Correct,
            _ if is_source && (stem == "rejected" || stem.starts_with("rejected_")) => {
                Role::Rejected
            }
            _ if is_source && stem.starts_with("generator") => Role::Generator,
            _ if is_source && stem.starts_with("singlegen") => Role::SingleGenerator,
            _ if name.contains(".out") => return None,
            _ if name.starts_with("testcase") || name.contains(".in") => Role::Input,
            _ => return None,
        })
    }
}

/// The folder with testlib.h in the repository that holds `problem`.
pub fn testlib_folder(problem: &Path) -> Option<PathBuf> {
    let real = problem.canonicalize().ok()?;
    let folders = real.ancestors().skip(1).take(MAX_DEPTH);
    folders
        .map(|folder| folder.join("third_party/testlib"))
        .find(|folder| !folder.is_symlink() && folder.join("testlib.h").is_file())
}

/// Every file is optional. Without its metadata, a folder is known by its programs, and not by one
/// such name alone beside a contestant's tests.
pub fn is_problem(folder: &Path) -> bool {
    let metadata = folder.join(METADATA);
    let has_own_key = |yaml: Yaml| OWN_KEYS.iter().any(|key| yaml.get(key).is_some());
    if metadata.is_file() && Yaml::read(&metadata).is_ok_and(has_own_key) {
        return true;
    }
    // Other judges keep such programs in a subfolder of the problem.
    if foreign::is_program_folder(folder) {
        return false;
    }
    let mut roles = Vec::new();
    let others = entries_where(folder, |name, is_file| {
        roles.extend(Role::of(name));
        !is_file
    });
    let has_inputs = roles.contains(&Role::Validator) || roles.contains(&Role::Generator);
    let has_reference = roles.contains(&Role::Correct);
    let has_only_files =
        || !roles.contains(&Role::Input) && !others.iter().any(|path| path.is_dir());
    let is_part_of_another = || folder.parent().is_some_and(foreign::has_config);
    (has_inputs && has_reference)
        || (roles.contains(&Role::Validator) && has_only_files() && !is_part_of_another())
        || ((has_inputs || has_reference) && testlib_folder(folder).is_some())
}

#[cfg(test)]
mod tests {
    use super::Role::{self, *};

    #[test]
    fn a_name_gives_its_role() {
        for (name, role) in [
            ("correct.py", Some(Correct)),
            ("correct_basic.cpp", Some(Correct)),
            ("rejected.rs", Some(Rejected)),
            ("rejected_slow.cpp", Some(Rejected)),
            ("rejectedness.cpp", None),
            ("generator_tree.cpp", Some(Generator)),
            ("singlegen_1.py", Some(SingleGenerator)),
            ("singlegen_1.py.out", None),
            ("testcase_1.txt", Some(Input)),
            ("testcase_1.in.txt", Some(Input)),
            ("testcase_1.out.txt", None),
            ("sample_1.in", Some(Input)),
            ("validator.py", None),
            ("description.md", None),
        ] {
            assert_eq!(Role::of(name), role, "{name}");
        }
    }
}
