//! Whether a package has all of its tests. Repositories often keep the samples and only the
//! generators of the rest.

use super::generators;
use crate::common::error::{Result, usage};
use crate::common::units::MIB;
use crate::common::{config_text, files};
use crate::problem::foreign;
use crate::problem::model::Problem;
use crate::problem::paths::{entries, file_name};
use crate::problem::yaml::{ParseError, Yaml};
use std::path::{Path, PathBuf};

const GENERATORS_YAML: &str = "generators/generators.yaml";
/// It may hold whole tests.
const MAX_GENERATORS_YAML_BYTES: u64 = 8 * MIB;

/// Sets [`Problem::missing_tests`] where tests are known to be missing, and warns where they may
/// be. A package with no tests at all is refused.
pub fn check(problem: &mut Problem) -> Result<()> {
    if problem.missing_tests.is_none() {
        problem.missing_tests = missing_tests(problem)?;
    }
    if !problem.tests.is_empty() {
        return Ok(());
    }
    let cause = match &problem.missing_tests {
        Some(cause) => format!("; {cause}"),
        None => foreign::remark(&problem.root),
    };
    Err(usage!(
        "{} has no tests under data/sample or data/secret{cause}",
        problem.root.display()
    ))
}

fn missing_tests(problem: &mut Problem) -> Result<Option<String>> {
    let root = problem.root.clone();
    let recipe = root.join(GENERATORS_YAML);
    let secret = root.join("data/secret");
    let not_generated = |cause: String, cure: &str| {
        Ok(Some(format!(
            "the tests are not generated: {cause}; {cure}"
        )))
    };
    let bt_generate = "run BAPCtools' `bt generate` in the package";
    if problem.stored_tests().any(|test| !test.is_sample) {
        return match first_ungenerated(&root, &mut problem.warnings)? {
            Some(gap) => not_generated(format!("{} lists {gap}", recipe.display()), bt_generate),
            None => Ok(None),
        };
    }
    let lack = format!("{} has no tests", secret.display());
    if recipe.exists() {
        let cause = format!("{lack}, and there is {}", recipe.display());
        return not_generated(cause, bt_generate);
    }
    if let Some(generator) = generator_in(&root) {
        let cause = format!("{lack}, and there is {}", generator.display());
        return not_generated(cause, "run the package's generators first");
    }
    if let Some(file) = files::walk(&secret).unwrap_or_default().first() {
        return Ok(Some(format!(
            "tests are missing: {lack}, only files such as {}; generate, unpack or fetch them",
            file.display()
        )));
    }
    // First, because only the first few warnings are shown.
    problem.warnings.insert(
        0,
        format!(
            "{lack}, so a verdict rests on the samples alone; the secret tests may have to be \
         generated or fetched"
        ),
    );
    Ok(None)
}

/// A file in `generators/`, or one named like a generator where those are usually kept.
fn generator_in(root: &Path) -> Option<PathBuf> {
    let is_generator = |path: &PathBuf| {
        let name = file_name(path).to_lowercase();
        let is_empty_folder = path.is_dir() && entries(path).is_empty();
        (name.starts_with("gen") || name.contains("generat")) && !is_empty_folder
    };
    let mut elsewhere = [root, &root.join("data")].map(entries).concat().into_iter();
    let first_in_generators = entries(&root.join("generators")).into_iter().next();
    first_in_generators.or_else(|| elsewhere.find(is_generator))
}

/// Describes the first tests that `generators.yaml` lists and `data/` lacks.
fn first_ungenerated(root: &Path, warnings: &mut Vec<String>) -> Result<Option<String>> {
    let path = root.join(GENERATORS_YAML);
    if !path.exists() {
        return Ok(None);
    }
    let source = config_text::read(&path, MAX_GENERATORS_YAML_BYTES)?;
    match Yaml::parse(&path, &source) {
        Ok(recipe) => Ok(generators::first_gap(&recipe, &root.join("data"))),
        Err(ParseError::PastLimit(error)) => Err(error),
        Err(ParseError::Malformed(error)) => {
            warnings.push(format!(
                "cannot tell whether all tests are generated: {error}"
            ));
            Ok(None)
        }
    }
}
