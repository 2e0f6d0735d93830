//! A class as the scoreboard's script reads it.

use super::records;
use crate::common::text::{printable, printable_name};
use crate::common::units::KIB;
use crate::report::summary;
use crate::workflow::gradebook::{Attempt, Cell, Outline, Row};
use serde_json::{Value, json};

pub fn outline(outline: &Outline) -> Value {
    let problems = outline.problems.iter().map(|problem| {
        let [name, title] = [&problem.name, &problem.title].map(|text| printable_name(text));
        json!({ "name": name, "title": title })
    });
    json!({
        "title": printable_name(&outline.title),
        "problems": Vec::from_iter(problems),
        "remarks": Vec::from_iter(summary::remarks(outline).iter().map(|remark| printable(remark))),
    })
}

/// What the table shows. The rest is parsed only when a cell is opened.
pub fn row(row: &Row) -> Value {
    let brief = |cell: &Cell| {
        let best = &cell.attempts[cell.best()?];
        Some(
            json!({ "points": best.points(), "verdict": verdict(best), "attempts": cell.attempts.len() }),
        )
    };
    json!({
        "name": printable_name(&row.contestant.name),
        "is_unlisted": row.contestant.is_unlisted,
        "total": row.total(),
        "cells": Vec::from_iter(row.cells.iter().map(brief)),
    })
}

fn verdict(attempt: &Attempt) -> String {
    attempt
        .outcome
        .as_ref()
        .map_or("skipped".to_owned(), |judgement| {
            judgement.ruling.verdict.to_string()
        })
}

pub fn cell(cell: &Cell) -> Value {
    let best = cell.best();
    let shown = |(index, attempt): (usize, &Attempt)| {
        let mut shown = json!({
            "name": printable_name(&attempt.name),
            "verdict": verdict(attempt),
            "counts": best == Some(index),
            "source": printable(&attempt.source),
        });
        let judgement = match &attempt.outcome {
            Ok(judgement) => judgement,
            Err(reason) => {
                shown["message"] = printable(reason).into();
                return shown;
            }
        };
        let failure = judgement.listed_tests().iter().find(|test| {
            test.ruling.verdict == judgement.ruling.verdict && !test.ruling.is_accepted()
        });
        let (cpu, memory) = judgement.peaks();
        shown["message"] = printable(&judgement.ruling.message).into();
        shown["score"] = json!(judgement.score.as_ref().map(records::score));
        shown["test"] = json!(failure.map(|test| printable_name(&test.name)));
        shown["evidence"] = json!(
            failure
                .and_then(|test| test.evidence.as_deref())
                .map(records::evidence)
        );
        if !judgement.tests.is_empty() {
            shown["cpu"] = records::milliseconds(cpu).into();
            shown["memory"] = (memory / KIB).into();
        }
        shown
    };
    cell.attempts.iter().enumerate().map(shown).collect()
}
