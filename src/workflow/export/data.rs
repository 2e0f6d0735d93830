//! The package's `data/`: its tests, and for a scored problem their groups.
//!
//! An output validator cannot know what a test is worth, so each group tells it in a first flag:
//! `score=W` to write `score.txt`, `share=W` to write `score_multiplier.txt`, or `whole=W` for W or
//! nothing. With no such flag, anything short of full marks is rejected.

use super::destination::{Destination, fit_name};
use super::subtasks::Subtask;
use super::version::Version;
use crate::common::error::{Result, usage};
use crate::problem::scoring::Fold;
use crate::workflow::Context;
use crate::workflow::test::Test;
use std::collections::BTreeSet;

pub struct DataWriter<'a> {
    pub context: Context<'a>,
    pub version: Version,
    pub tests: &'a [Test],
    pub destination: &'a mut Destination,
    /// Those of the default validator, in 2025-09.
    pub flags: &'a [String],
    /// Whether the output validator is a program that may give points.
    pub gives_points: bool,
}

/// The tests that only must pass.
fn unscored(name: &str, tests: Vec<usize>) -> Subtask {
    Subtask {
        name: name.to_owned(),
        tests,
        fold: Fold::Whole,
        worth: 0.0,
        points: Some(0.0),
        stops: false,
        required: BTreeSet::new(),
    }
}

/// `subtasks`, after one for the secret tests that are in none.
pub fn with_the_rest(mut subtasks: Vec<Subtask>, tests: &[Test]) -> Vec<Subtask> {
    let grouped: BTreeSet<usize> = subtasks
        .iter()
        .flat_map(|subtask| subtask.tests.clone())
        .collect();
    let rest = Vec::from_iter(
        (0..tests.len()).filter(|index| !tests[*index].is_sample && !grouped.contains(index)),
    );
    if !rest.is_empty() {
        subtasks.insert(0, unscored("unscored", rest));
    }
    subtasks
}

impl DataWriter<'_> {
    pub fn write(&mut self, subtasks: Option<&[Subtask]>) -> Result<()> {
        self.context.progress.stage("writing tests", None);
        let (samples, secrets): (Vec<usize>, _) =
            (0..self.tests.len()).partition(|&index| self.tests[index].is_sample);
        let Some(subtasks) = subtasks else {
            let folders = if secrets.is_empty() {
                vec![("secret", samples)]
            } else {
                vec![("sample", samples), ("secret", secrets)]
            };
            for (folder, tests) in folders.into_iter().filter(|(_, tests)| !tests.is_empty()) {
                self.put_settings(folder, self.arguments(None))?;
                self.put_tests(folder, &tests)?;
            }
            return Ok(());
        };
        let total = subtasks.iter().map(|subtask| subtask.points).sum();
        let width = subtasks.len().to_string().len();
        let folders = (1..).zip(subtasks).map(|(number, subtask)| {
            let name = if subtask.name.is_empty() {
                "all"
            } else {
                &subtask.name
            };
            (
                format!("secret/{number:0width$}-{}", plain_name(name)),
                subtask,
            )
        });
        let folders = Vec::from_iter(folders);
        if self.version == Version::Legacy {
            self.put_legacy(&folders, samples, total)
        } else {
            self.put_current(&folders, samples, total)
        }
    }

    fn put_legacy(
        &mut self,
        subtasks: &[(String, &Subtask)],
        samples: Vec<usize>,
        total: Option<f64>,
    ) -> Result<()> {
        let all = range(total);
        self.put_settings(
            ".",
            format!("on_reject: continue\ngrader_flags: ignore_sample\n{all}"),
        )?;
        self.put_settings(
            "secret",
            format!("on_reject: continue\ngrader_flags: first_error accept_if_any_accepted\n{all}"),
        )?;
        self.put_legacy_group("sample", &unscored("", samples))?;
        for (folder, subtask) in subtasks {
            if subtask.required.is_empty() {
                self.put_legacy_group(folder, subtask)?;
                continue;
            }
            // The format has no dependencies, but a group can end at its first failing part.
            self.put_settings(
                folder,
                format!(
                    "on_reject: break\ngrader_flags: first_error\n{}",
                    range(subtask.points)
                ),
            )?;
            self.put_legacy_group(
                &format!("{folder}/1-required"),
                &unscored("", Vec::from_iter(subtask.required.clone())),
            )?;
            self.put_legacy_group(&format!("{folder}/2-own"), subtask)?;
        }
        Ok(())
    }

    fn put_legacy_group(&mut self, folder: &str, subtask: &Subtask) -> Result<()> {
        if subtask.tests.is_empty() {
            return Ok(());
        }
        let (on_reject, flags) = match subtask.fold {
            Fold::Sum if subtask.stops => ("break", "sum accept_if_any_accepted"),
            Fold::Sum => ("continue", "sum accept_if_any_accepted"),
            Fold::Min if self.gives_points => ("continue", "min"),
            _ => ("break", "min"),
        };
        let worth = if subtask.worth.is_finite() {
            subtask.worth
        } else {
            1.0
        };
        let mut settings = format!(
            "on_reject: {on_reject}\ngrader_flags: first_error {flags}\naccept_score: {worth}\n{}",
            range(subtask.points)
        );
        if self.gives_points {
            let mode = if subtask.fold == Fold::Whole {
                "whole"
            } else {
                "score"
            };
            settings += &format!("output_validator_flags: {mode}={worth}\n");
        }
        self.put_settings(folder, settings)?;
        self.put_tests(folder, &subtask.tests)
    }

    fn put_current(
        &mut self,
        subtasks: &[(String, &Subtask)],
        samples: Vec<usize>,
        total: Option<f64>,
    ) -> Result<()> {
        if !samples.is_empty() {
            self.put_settings("sample", self.arguments(None))?;
            self.put_tests("sample", &samples)?;
        }
        self.put_settings("secret", max_score(total)? + &self.arguments(None))?;
        // Only a pass-fail group may be required.
        let mut gates: Vec<(String, &Subtask)> = Vec::new();
        for (folder, subtask) in subtasks {
            let is_required = |gate: &&(String, &Subtask)| {
                gate.1
                    .tests
                    .iter()
                    .all(|test| subtask.required.contains(test))
            };
            let usable = Vec::from_iter(gates.iter().filter(is_required));
            let mut required = Vec::from_iter(usable.iter().map(|(name, _)| name.clone()));
            let mut uncovered = subtask.required.clone();
            uncovered.retain(|test| !usable.iter().any(|(_, gate)| gate.tests.contains(test)));
            if !uncovered.is_empty() {
                // It sorts just before the group that requires it.
                let gate = folder.replacen('-', "--required-by-", 1);
                self.put_current_group(&gate, &unscored("", Vec::from_iter(uncovered)), &[])?;
                required.push(gate);
            }
            if self.put_current_group(folder, subtask, &required)? && subtask.required.is_empty() {
                gates.push((folder.clone(), subtask));
            }
        }
        Ok(())
    }

    /// Returns whether it is a pass-fail group.
    fn put_current_group(
        &mut self,
        folder: &str,
        subtask: &Subtask,
        required: &[String],
    ) -> Result<bool> {
        let aggregation = match subtask.fold {
            _ if subtask.stops => {
                return Err(usage!(
                    "2025-09 has no sum that ends at a failure, as in `{}`; export it as legacy",
                    subtask.name
                ));
            }
            Fold::Sum => "sum",
            Fold::Min if self.gives_points => "min",
            _ => "pass-fail",
        };
        let is_pass_fail = aggregation == "pass-fail";
        let mut settings = format!(
            "{}score_aggregation: {aggregation}\n",
            max_score(subtask.points)?
        );
        if !required.is_empty() {
            settings += &format!("require_pass: {}\n", serde_json::json!(required));
        }
        let shares = if subtask.fold == Fold::Sum {
            subtask.tests.len()
        } else {
            1
        };
        let flag = match subtask.points {
            Some(points) => format!("share={}", points / shares as f64),
            None => "score=1".to_owned(),
        };
        settings += &self.arguments((self.gives_points && !is_pass_fail).then_some(flag));
        self.put_settings(folder, settings)?;
        self.put_tests(folder, &subtask.tests)
            .map(|()| is_pass_fail)
    }

    fn arguments(&self, first: Option<String>) -> String {
        let all = Vec::from_iter(first.iter().chain(self.flags));
        if all.is_empty() {
            String::new()
        } else {
            format!("output_validator_args: {}\n", serde_json::json!(all))
        }
    }

    fn put_settings(&mut self, folder: &str, text: String) -> Result<()> {
        let name = format!("data/{folder}/{}", self.version.group_file()).replace("/./", "/");
        if text.is_empty() {
            Ok(())
        } else {
            self.destination.put(&name, text.as_bytes())
        }
    }

    fn put_tests(&mut self, folder: &str, indices: &[usize]) -> Result<()> {
        let width = self.tests.len().to_string().len();
        for &index in indices {
            let test = &self.tests[index];
            // The format runs tests in the order of their names.
            let stem = format!(
                "data/{folder}/{:0width$}-{}",
                index + 1,
                plain_name(&test.name)
            );
            let case = test.load(&self.context.toolchain.cache)?;
            self.destination
                .put_data(&format!("{stem}.in"), &case.input)?;
            self.destination
                .put_data(&format!("{stem}.ans"), &case.answer.unwrap_or_default())?;
            self.context.progress.step();
        }
        Ok(())
    }
}

fn plain_name(name: &str) -> String {
    fit_name(name).replace('.', "_")
}

fn range(points: Option<f64>) -> String {
    points.map_or("range: -inf inf\n".to_owned(), |points| {
        format!("range: 0 {points}\n")
    })
}

fn max_score(points: Option<f64>) -> Result<String> {
    match points {
        None => Ok("max_score: unbounded\n".to_owned()),
        Some(points) if (points - points.round()).abs() < 1e-6 => {
            Ok(format!("max_score: {}\n", points.round()))
        }
        Some(points) => Err(usage!(
            "in 2025-09 a group's points are whole, and not {points}; export it as legacy"
        )),
    }
}
