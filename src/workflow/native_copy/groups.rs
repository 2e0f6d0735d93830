//! A tree of scoring groups as `[[groups]]` tables, which are a flat list.

use crate::common::error::Result;
use crate::problem::scoring::{Fold, Group};
use crate::problem::{CheckerSpec, StoredTest};
use crate::workflow::context::Context;
use toml::{Table, Value};

/// `tests` has each stored test with its new name.
pub fn tables(context: Context, tests: &[(&StoredTest, String)]) -> Result<Vec<Table>> {
    let Context {
        problem, progress, ..
    } = context;
    let Some(whole) = &problem.scoring else {
        return Ok(Vec::new());
    };
    let whole = whole.resolve(&Vec::from_iter(
        tests.iter().map(|(test, _)| test.name.as_str()),
    ))?;
    let maximum = |group: &Group<usize>| group.no_score().maximum;
    let short = |name: &str| name.strip_prefix("secret/").unwrap_or(name).to_owned();
    let mut tables: Vec<Table> = Vec::new();
    let mut total = 0.0;
    let mut is_exact = true;
    for group in [&whole]
        .into_iter()
        .chain(whole.subgroups())
        .filter(|group| group.tests().next().is_some())
    {
        let worths = Vec::from_iter(group.tests().map(|(_, worth)| worth));
        let points = match group.subgroups().is_empty() {
            true => maximum(group).unwrap_or(worths.len() as f64),
            false => worths.iter().sum(),
        };
        total += points;
        let is_shared =
            matches!(group.fold, Fold::Sum | Fold::Mean) && worths.len() > 1 && points > 0.0;
        let is_even = worths.iter().all(|&worth| worth == worths[0]) && !group.stops_at_failure;
        is_exact &= group.grader_args.is_none()
            && group.fold != Fold::Max
            && group.rejected == 0.0
            && (!is_shared || is_even);
        let is_earlier = |name: &String| {
            tables
                .iter()
                .any(|table| table["name"].as_str() == Some(name))
        };
        let (requires, later): (Vec<_>, Vec<_>) = group
            .requires
            .iter()
            .map(|name| short(name))
            .partition(is_earlier);
        is_exact &= later.is_empty();
        let members = Vec::from_iter(group.tests().map(|(&test, _)| &tests[test]));
        let mut table = Table::new();
        let mut set = |key: &str, value: Value| table.insert(key.to_owned(), value);
        set(
            "name",
            if group.name.is_empty() {
                "other".to_owned()
            } else {
                short(&group.name)
            }
            .into(),
        );
        set("points", points.into());
        set(
            "tests",
            Vec::from_iter(members.iter().map(|(_, name)| globset::escape(name))).into(),
        );
        if is_shared {
            set("scoring", "sum".into());
        }
        if !requires.is_empty() {
            set("requires", requires.into());
        }
        if let Some(args) = members[0]
            .0
            .flags
            .validators
            .first()
            .filter(|args| Some(*args) != problem.flags.validators.first() && !args.is_empty())
        {
            set("validator_args", args.clone().into());
        }
        tables.push(table);
    }
    if !is_exact || maximum(&whole).is_none_or(|maximum| (maximum - total).abs() > 1e-6) {
        progress.note("[[groups]] cannot say just how the original adds up points; look them over");
    }
    if matches!(problem.checker, CheckerSpec::Program { .. }) || problem.interactor.is_some() {
        progress.note(
            "if the checker awards points, set `full_score` to the number that means \
                       all of a test's",
        );
    }
    Ok(tables)
}
