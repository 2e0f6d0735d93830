//! `--csv`: a table for spreadsheets, with a line for each submission, finding or stress run.

use super::json::milliseconds;
use super::summary::{group_outcome, stress_outcome};
use super::{Kind, Report};
use crate::common::error::{Blame, Result};
use crate::common::text::{BOM, printable_name};
use crate::common::units::KIB;
use crate::workflow::check::{Check, Severity};
use crate::workflow::event::Event;
use crate::workflow::judge::Judgement;
use crate::workflow::stress::Findings;
use std::fs::File;
use std::io::Write;

const JUDGE_COLUMNS: &str = "problem submission language verdict score max_score groups passed \
    tests failed_test \
    cpu_ms memory_kib time_limit_ms memory_limit_kib message";
const VERIFY_COLUMNS: &str = "problem check submission status language verdict expected score \
    max_score groups passed \
    tests failed_test cpu_ms memory_kib time_limit_ms memory_limit_kib message advice";
const STRESS_COLUMNS: &str = "problem submission verdict complete cases distinct seed elapsed_ms \
    message input input_path replay";

/// Excel holds 32,767 UTF-16 units in a cell, and spills the rest into the next row.
const MAX_CELL_CHARS: usize = 16_000;

/// Values under the names of their columns. A table takes those that it has a column for.
type Row = Vec<(&'static str, String)>;

pub struct CsvReport {
    writer: csv::Writer<File>,
    columns: Vec<&'static str>,
    problem: String,
}

impl CsvReport {
    pub fn new(file: File, kind: Kind) -> Result<CsvReport> {
        let columns = match kind {
            Kind::Judge | Kind::Class => JUDGE_COLUMNS,
            Kind::Verify | Kind::Harden => VERIFY_COLUMNS,
            Kind::Stress => STRESS_COLUMNS,
        };
        let columns: Vec<_> = columns.split(' ').collect();
        let mut writer = writer_for(file)?;
        writer
            .write_record(&columns)
            .or_judge(|| "cannot write the table")?;
        Ok(CsvReport {
            writer,
            columns,
            problem: String::new(),
        })
    }

    fn write(&mut self, mut row: Row) -> Result<()> {
        row.push(("problem", self.problem.clone()));
        let value = |column| {
            row.iter()
                .find(|(name, _)| name == column)
                .map_or(String::new(), |(_, text)| cell(text))
        };
        self.writer
            .write_record(self.columns.iter().map(value))
            .or_judge(|| "cannot write the table")
    }
}

impl Report for CsvReport {
    fn event(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Problem { name, .. } => {
                self.problem.clone_from(name);
                Ok(())
            }
            Event::Judged(judgement) => self.write(of_judgement(judgement)),
            Event::Skipped {
                submission, reason, ..
            } => self.write(vec![
                ("submission", submission.clone()),
                ("verdict", "skipped".to_owned()),
                ("message", reason.clone()),
            ]),
            Event::Checked(check) => {
                // A problem that does not load is never announced.
                if check.is_unfinished() {
                    self.problem.clone_from(&check.summary);
                }
                of_check(check)
                    .into_iter()
                    .try_for_each(|row| self.write(row))
            }
            Event::Hardened(_) | Event::Class(_) | Event::Graded(_) => Ok(()),
            Event::Stressed {
                solution,
                findings,
                replay,
            } => self.write(of_stress(solution, findings, replay)),
        }
    }

    fn finish(&mut self) -> Result<()> {
        self.writer.flush().or_judge(|| "cannot write the table")
    }
}

pub(super) fn writer_for(mut file: File) -> Result<csv::Writer<File>> {
    // Without the mark, Excel reads the file in the system's code page.
    file.write_all(BOM).or_judge(|| "cannot write the table")?;
    Ok(csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(file))
}

fn of_judgement(judgement: &Judgement) -> Row {
    let status = if judgement.is_as_expected() {
        Severity::Ok
    } else {
        Severity::Fault
    };
    let mut row = vec![
        ("submission", judgement.submission.clone()),
        ("status", status.name().to_owned()),
        ("language", judgement.language.clone()),
        ("verdict", judgement.ruling.verdict.to_string()),
        ("passed", judgement.passed().to_string()),
        ("tests", judgement.total.to_string()),
        (
            "time_limit_ms",
            milliseconds(judgement.limits.time).to_string(),
        ),
        (
            "memory_limit_kib",
            (judgement.limits.memory / KIB).to_string(),
        ),
        ("message", judgement.ruling.message.clone()),
    ];
    row.extend(
        judgement
            .expected
            .as_ref()
            .map(|expected| ("expected", expected.to_string())),
    );
    row.extend(
        judgement
            .failures()
            .next()
            .map(|test| ("failed_test", test.name.clone())),
    );
    if let Some(score) = &judgement.score {
        let groups: Vec<_> = score
            .groups
            .iter()
            .map(|group| format!("{}: {}", group.name, group_outcome(group)))
            .collect();
        row.extend([
            ("score", score.points.to_string()),
            ("groups", groups.join(", ")),
        ]);
        row.extend(
            score
                .maximum
                .map(|maximum| ("max_score", maximum.to_string())),
        );
    }
    if !judgement.tests.is_empty() {
        let (cpu, memory) = judgement.peaks();
        row.extend([
            ("cpu_ms", milliseconds(cpu).to_string()),
            ("memory_kib", (memory / KIB).to_string()),
        ]);
    }
    row
}

/// A row for each finding, or one that says that there is none.
fn of_check(check: &Check) -> Vec<Row> {
    let row = |severity: Severity, message: &str, advice: &str| {
        let values = [
            ("check", &*check.name),
            ("status", severity.name()),
            ("message", message),
            ("advice", advice),
        ];
        values
            .map(|(column, text)| (column, text.to_owned()))
            .into()
    };
    if check.findings.is_empty() {
        return vec![row(Severity::Ok, &check.summary, "")];
    }
    check
        .findings
        .iter()
        .map(|finding| row(finding.severity, &finding.message, &finding.advice))
        .collect()
}

fn of_stress(solution: &str, findings: &Findings, replay: &str) -> Row {
    let (verdict, message) = stress_outcome(findings);
    let mut row = vec![
        ("submission", solution.to_owned()),
        (
            "verdict",
            verdict.map_or("incomplete".to_owned(), |verdict| verdict.to_string()),
        ),
        ("complete", findings.is_complete().to_string()),
        ("cases", findings.cases.to_string()),
        ("elapsed_ms", milliseconds(findings.elapsed).to_string()),
        ("message", message),
        ("replay", replay.to_owned()),
    ];
    row.extend(
        findings
            .distinct
            .map(|distinct| ("distinct", distinct.to_string())),
    );
    row.extend(findings.seed.map(|seed| ("seed", seed.to_string())));
    if let Some(found) = findings.counterexample() {
        row.extend([
            ("input", found.failure.evidence.input.clone()),
            ("input_path", found.path.display().to_string()),
        ]);
    }
    row
}

/// Text on one line, with an apostrophe wherever a spreadsheet could see the start of a formula.
/// That is also after a semicolon, at which Excel splits lines in the locales that write a decimal
/// comma.
pub(super) fn cell(text: &str) -> String {
    let mut text = printable_name(text.trim_end_matches('\n'));
    if let Some((cut, _)) = text.char_indices().nth(MAX_CELL_CHARS) {
        text.replace_range(cut.., "...");
    }
    // A negative score must stay a number.
    if text.strip_prefix('-').is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_digit()) && rest.parse::<f64>().is_ok()
    }) {
        return text;
    }
    let defused = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    text.split(';').map(defused).collect::<Vec<_>>().join(";")
}
