//! `--json`: one object a line. Fields may be added, never changed.

use super::{JudgeReport, console};
use crate::common::error::{Blame, Result};
use crate::common::units::KIB;
use crate::problem::Problem;
use crate::workflow::judge::{Event, Judgement};
use serde_json::{Value, json};
use std::time::Duration;

/// The object for `fields`, with the schema and the problem, if any, put first.
pub fn line(problem: Option<&Problem>, fields: Value) -> Result<String> {
    let mut object = json!({ "schema": 1 });
    if let Some(problem) = problem {
        object["problem"] = problem.name.clone().into();
        object["problem_source"] = problem.origin().into();
    }
    if let (Value::Object(object), Value::Object(fields)) = (&mut object, fields) {
        object.extend(fields);
    }
    serde_json::to_string(&object).or_judge(|| "cannot encode a result")
}

pub fn print(problem: Option<&Problem>, fields: Value) -> Result<()> {
    console::print_raw(&line(problem, fields)?)
}

fn milliseconds(time: Duration) -> u64 {
    (time.as_micros() as u64 + 500) / 1000
}

pub fn of_judgement(judgement: &Judgement) -> Value {
    let tests = judgement.tests.iter().map(|test| {
        json!({
            "name": test.name,
            "verdict": test.ruling.verdict,
            "cpu_ms": milliseconds(test.cpu),
            "wall_ms": milliseconds(test.wall),
            "memory_kib": test.memory / KIB,
            "message": test.ruling.message,
        })
    });
    json!({
        "submission": judgement.submission,
        "language": judgement.language,
        "verdict": judgement.ruling.verdict,
        "message": judgement.ruling.message,
        "isolation": judgement.isolation,
        "time_limit_ms": milliseconds(judgement.limits.time),
        "memory_limit_kib": judgement.limits.memory / KIB,
        "tests": tests.collect::<Vec<_>>(),
    })
}

pub struct JsonReport<'a>(pub &'a Problem);

impl JudgeReport for JsonReport<'_> {
    fn event(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Judged(judgement) => print(Some(self.0), of_judgement(judgement)),
            Event::Skipped { submission, reason, .. } => {
                console::warn(&format!("skipped {submission}: {reason}"));
                Ok(())
            }
        }
    }
}
