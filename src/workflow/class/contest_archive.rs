//! DOMjudge's export of a contest: `submissions/ID/files.zip`, with lists that say whose each is.

use super::handed_in::Delivery;
use super::layout::Person;
use crate::common::config_text;
use crate::common::error::{Blame, Result};
use crate::common::units::MIB;
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 64 * MIB;

pub struct Stated {
    pub team: Person,
    /// The problem's id, its short name and its label.
    pub problem: Vec<String>,
}

/// By the folder of each submission.
pub struct Submissions(HashMap<PathBuf, Stated>);

impl Submissions {
    /// `None` if the delivery is no such export.
    pub fn read(delivery: &Delivery) -> Result<Option<Submissions>> {
        let is_top =
            |inner: &Path| inner.ends_with("submissions.json") && inner.iter().count() <= 2;
        let Some(index) = delivery.files.iter().find(|file| is_top(&file.inner)) else {
            return Ok(None);
        };
        let list = |name: &str| -> Result<HashMap<String, Value>> {
            let inner = index.inner.with_file_name(name);
            let Some(file) = delivery
                .files
                .iter()
                .find(|file| file.inner == inner && file.fault.is_none())
            else {
                return Ok(HashMap::new());
            };
            let items: Vec<Value> =
                serde_json::from_str(&config_text::read(&file.path, MAX_BYTES)?)
                    .or_usage(|| delivery.name_of(file))?;
            Ok(items
                .into_iter()
                .filter_map(|item| Some((text(&item, "id")?, item)))
                .collect())
        };
        let Ok(submissions) = list("submissions.json") else {
            return Ok(None);
        };
        let teams = list("teams.json")?;
        let problems = list("problems.json")?;
        let stated = |(id, submission): (String, Value)| {
            let team = text(&submission, "team_id")?;
            let problem = text(&submission, "problem_id")?;
            let name = teams
                .get(&team)
                .and_then(|team| text(team, "display_name").or(text(team, "name")));
            let others = ["short_name", "label"]
                .into_iter()
                .filter_map(|key| text(problems.get(&problem)?, key));
            let stated = Stated {
                team: Person {
                    name: name.unwrap_or(team.clone()),
                    id: Some((team, true)),
                    has_namesake: false,
                },
                problem: [problem.clone()].into_iter().chain(others).collect(),
            };
            Some((index.inner.with_file_name("submissions").join(id), stated))
        };
        let all: HashMap<_, _> = submissions.into_iter().filter_map(stated).collect();
        Ok((!all.is_empty()).then_some(Submissions(all)))
    }

    pub fn of(&self, inner: &Path) -> Option<&Stated> {
        inner.ancestors().find_map(|folder| self.0.get(folder))
    }
}

fn text(item: &Value, key: &str) -> Option<String> {
    match &item[key] {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
