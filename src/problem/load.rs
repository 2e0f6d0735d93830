//! From one problem's folder to a [`Problem`], through the loader of its format.

use super::model::{Format, Problem, StoredTest};
use super::{
    config_names, icpc, library_checker, links, native, paths, placeholders, plain, polygon, roles,
    testcase_ac,
};
use crate::common::error::Result;
use crate::common::files;
use crate::toolchain::Toolchain;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_WARNINGS: usize = 20;

/// `package` is a problem inside a plain folder, which is left out of it.
pub fn folder(root: &Path, package: Option<&Path>, toolchain: &Toolchain) -> Result<Problem> {
    toolchain.host.keep_private(root);
    let mut problem = match config_names::first_in(root) {
        Some(config) => configured(root, config, None, toolchain)?,
        None => {
            tracing::debug!("{} has no configuration: a plain folder", root.display());
            plain::load(root, package)?
        }
    };
    if problem.missing_tests.is_none() {
        problem.missing_tests = placeholders::among_tests(&problem);
    }
    limit_warnings(&mut problem.warnings);
    tracing::debug!(
        "loaded {}: {} stored tests, {} solutions, {:?}, {:?}",
        root.display(),
        problem.stored_tests().count(),
        problem.solutions.len(),
        problem.limits.base,
        problem.checker
    );
    Ok(problem)
}

/// Gives a package the tests that its recipes have made in the folder `generated`, and returns any
/// new warnings.
pub fn with_generated_tests(
    problem: &mut Problem,
    generated: &Path,
    toolchain: &Toolchain,
) -> Result<Vec<String>> {
    let config = config_names::first_in(&problem.root).unwrap_or(config_names::ICPC);
    let mut whole = configured(&problem.root, config, Some(generated), toolchain)?;
    problem.missing_tests = placeholders::among_tests(&whole).or(whole.missing_tests);
    problem.recipes = None;
    problem.tests = whole.tests;
    problem.examples = whole.examples;
    problem.scoring = whole.scoring;
    problem.score_grader = whole.score_grader;
    problem.solver = whole.solver;
    let real =
        |warning: &String| warning.replace(&*generated.to_string_lossy(), "the generated data");
    whole
        .warnings
        .retain(|warning| warning.contains(&*generated.to_string_lossy()));
    limit_warnings(&mut whole.warnings);
    Ok(whole.warnings.iter().map(real).collect())
}

fn configured(
    root: &Path,
    config: &str,
    generated: Option<&Path>,
    toolchain: &Toolchain,
) -> Result<Problem> {
    tracing::debug!("{config} decides the format of {}", root.display());
    let linked = links::refuse_escapes(root, root)?;
    let mut problem = match config {
        config_names::NATIVE => native::load(root, &toolchain.languages),
        config_names::POLYGON => polygon::load(root, generated, &toolchain.languages),
        config_names::LIBRARY_CHECKER => library_checker::load(root),
        roles::METADATA => testcase_ac::load(root),
        _ => icpc::load(root, generated, &toolchain.languages),
    }?;
    Arc::make_mut(&mut problem.extras).linked = linked;
    if problem.format == Format::LibraryChecker {
        problem.limits.margins.are_binding = false;
    }
    if !problem.conditions.graders.is_empty() {
        name_modules(&mut problem);
    }
    links::refuse_hidden_escapes(&problem)?;
    if matches!(problem.format, Format::Package | Format::TestcaseAc) {
        problem.solver = solver_that_runs(&problem, toolchain);
        tracing::debug!("the package's solver is {:?}", problem.solver);
    }
    if problem.format == Format::TestcaseAc && problem.solver.is_none() {
        testcase_ac::drop_unanswered_tests(&mut problem);
    }
    if problem.lacks_checker {
        problem.warnings.push(format!(
            "{} says that several outputs can be right, but has no checker.cpp",
            root.display()
        ));
    }
    Ok(problem)
}

/// A driver may import a solution by the problem's name, or by that of a solution that it comes
/// with.
fn name_modules(problem: &mut Problem) {
    let accepted = problem
        .solutions
        .iter()
        .filter(|known| known.expected.is_accepted());
    let paths = accepted.map(|known| &known.path).chain(&problem.solver);
    let stems = paths.map(|path| paths::file_stem(path));
    Arc::make_mut(&mut problem.conditions.graders).modules =
        stems.chain([problem.name.clone()]).collect();
}

/// Drops repeated warnings, and replaces all but the first few by their number.
fn limit_warnings(warnings: &mut Vec<String>) {
    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    if warnings.len() > MAX_WARNINGS + 1 {
        let more = warnings.len() - MAX_WARNINGS;
        warnings.truncate(MAX_WARNINGS);
        warnings.push(format!("{more} more warnings are not shown"));
    }
}

/// The solver that a package prefers, or else any accepted solution, in a language that is
/// installed. There is none where an input alone does not decide the output.
fn solver_that_runs(problem: &Problem, toolchain: &Toolchain) -> Option<PathBuf> {
    let has_more_input =
        |test: &StoredTest| !test.flags.args.is_empty() || test.flags.files.is_some();
    if !problem.has_one_output() || problem.stored_tests().any(has_more_input) {
        return None;
    }
    let accepted = problem
        .solutions
        .iter()
        .filter(|known| known.expected.is_accepted() && known.entry.is_none())
        .map(|known| &known.path);
    let is_installed = |path: &PathBuf| {
        let language = toolchain.languages.by_extension(path);
        language.is_some_and(|language| {
            Toolchain::is_installed(language) && !problem.conditions.graders.forks(language)
        })
    };
    let runs =
        |path: &&PathBuf| files::walk(path).is_ok_and(|sources| sources.iter().any(is_installed));
    problem.solver.iter().chain(accepted).find(runs).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warnings_are_shown_once_and_counted_past_the_limit() {
        let mut warnings: Vec<String> = (0..100).map(|n| (n / 2).to_string()).collect();
        limit_warnings(&mut warnings);
        assert_eq!(warnings[19..], ["19", "30 more warnings are not shown"]);
    }
}
