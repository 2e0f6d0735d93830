//! Folders of test files, with no configuration.

use super::model::{Problem, TestSpec};
use super::paths::dangles;
use super::{foreign, overlooked, test_files};
use crate::common::error::{Result, usage};
use crate::common::files;
use std::path::Path;

/// `package` is a problem inside the folder, whose tests are not the folder's.
pub fn load(root: &Path, package: Option<&Path>) -> Result<Problem> {
    let mut problem = Problem::empty(root.to_owned());
    let mut paths = files::walk(root)?;
    if let Some(package) = package {
        paths.retain(|path| !path.starts_with(package));
        problem.warnings.push(overlooked::package(package));
    }
    let mut tests = test_files::in_other_layout(root, &paths);
    if tests.is_empty() {
        tests = test_files::in_usual_layout(root, &paths, &mut problem.warnings);
    }
    let misnamed = overlooked::misnamed_config(root);
    if tests.is_empty() {
        return Err(usage!(
            "{} is not a problem: it has no problem.toml and no NAME.in files{}{}",
            root.display(),
            foreign::remark(root),
            misnamed.map(|hint| format!("; {hint}")).unwrap_or_default()
        ));
    }
    problem.warnings.extend(misnamed);
    // A link with no extension may have led to a folder of tests.
    for link in paths
        .iter()
        .filter(|path| path.extension().is_none() && dangles(path))
    {
        problem.warnings.push(format!(
            "{} is a link that leads to nothing, and is ignored",
            link.display()
        ));
    }
    problem.unread = foreign::files_in(root, tests.iter().map(|test| test.input.as_path()));
    problem.tests = tests.into_iter().map(TestSpec::Stored).collect();
    Ok(problem)
}
