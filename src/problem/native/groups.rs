//! From `[[groups]]` tables to scoring groups.

use super::schema::{GroupTable, Scoring};
use crate::common::config::ConfigFile;
use crate::common::error::Result;
use crate::problem::paths::MAX_PATH_BYTES;
use crate::problem::scoring::{Fold, Group, Part, TestSelector};
use std::collections::HashSet;
use toml::Spanned;

/// The score of a problem with `full_score` and no groups: out of 100.
pub fn mean_of_all_tests() -> Group {
    let all = TestSelector::Matching(vec!["*".to_owned()]);
    Group::new("", Fold::Mean, vec![Part::Tests(all, 100.0)])
}

pub fn load(file: &ConfigFile, tables: Vec<GroupTable>) -> Result<Group> {
    let mut earlier = HashSet::new();
    let mut parts = Vec::new();
    for table in tables {
        check(file, &table, &earlier)?;
        let name = table.name.into_inner();
        let patterns = match table.tests {
            Some(patterns) => without_spans(patterns),
            None => vec![default_pattern(&name)],
        };
        let tests = Part::Tests(TestSelector::Matching(patterns), table.points.into_inner());
        let fold = match table.scoring {
            Scoring::Min => Fold::Min,
            Scoring::Sum => Fold::Mean,
        };
        earlier.insert(name.clone());
        parts.push(Part::Group(Group {
            requires: without_spans(table.requires),
            validator_args: table.validator_args,
            ..Group::new(name, fold, vec![tests])
        }));
    }
    Ok(Group::new("", Fold::Sum, parts))
}

fn check(file: &ConfigFile, table: &GroupTable, earlier: &HashSet<String>) -> Result<()> {
    let refuse = |span, cause: &str| Err(file.error(Some(span), cause));
    if earlier.contains(table.name.as_ref()) {
        return refuse(table.name.span(), "another group has this name");
    }
    for other in &table.requires {
        if !earlier.contains(other.as_ref()) {
            return refuse(
                other.span(),
                &format!("no earlier group is called `{other}`"),
            );
        }
    }
    if !(0.0..1e15).contains(table.points.as_ref()) {
        return refuse(table.points.span(), "`points` must be 0 or more");
    }
    if table.tests.as_ref().is_some_and(Vec::is_empty) {
        return refuse(table.name.span(), "this group's `tests` is empty");
    }
    for text in table.tests.iter().flatten().chain([&table.name]) {
        if text.as_ref().len() > MAX_PATH_BYTES {
            let cause = format!("this is longer than the limit of {MAX_PATH_BYTES} bytes");
            return refuse(text.span(), &cause);
        }
    }
    for pattern in table.tests.iter().flatten() {
        if let Err(error) = globset::Glob::new(pattern.as_ref()) {
            return refuse(pattern.span(), &error.to_string());
        }
    }
    Ok(())
}

/// The pattern for the tests `NAME`, `NAME-*` and `NAME/*`.
fn default_pattern(name: &str) -> String {
    let stem = globset::escape(name).replace(',', "[,]");
    format!("{{{stem},{stem}-*,{stem}/*}}")
}

fn without_spans(texts: Vec<Spanned<String>>) -> Vec<String> {
    texts.into_iter().map(Spanned::into_inner).collect()
}
