//! Results for a person at a terminal: one line for a success, and detail for a failure.

use super::{JudgeReport, console};
use crate::common::error::Result;
use crate::common::text::{printable, printable_name};
use crate::common::units::{Size, Time, counted, grouped};
use crate::common::verdict::{Ruling, Verdict};
use crate::sandbox::Isolation;
use crate::workflow::evidence::Evidence;
use crate::workflow::judge::{Event, Judgement};
use crate::workflow::single::Checked;
use anstyle::{AnsiColor, Style};
use std::collections::BTreeMap;

const DIM: Style = Style::new().dimmed();

pub fn badge(verdict: Verdict) -> String {
    let colour = match verdict {
        Verdict::Ac => AnsiColor::Green,
        Verdict::Wa | Verdict::Re => AnsiColor::Red,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => AnsiColor::Yellow,
        Verdict::Ce | Verdict::Je => AnsiColor::Magenta,
    };
    let style = colour.on_default().bold();
    format!("{style}{verdict:3}{style:#}")
}

/// Untrusted text, set in so that no line of it can pass for one of hardcase's own.
pub fn indented(text: &str, by: usize) -> String {
    let lines = text.trim_end_matches('\n').split('\n');
    lines
        .map(|line| if line.is_empty() { "\n".to_owned() } else { format!("\n{:by$}{}", "", printable(line)) })
        .collect()
}

/// The verdict, `subject` and the first line of the message, then the rest of the message.
pub fn ruling(ruling: &Ruling, subject: &str) -> String {
    let (first, rest) = ruling.message.split_once('\n').unwrap_or((&ruling.message, ""));
    let parts = [printable_name(subject), printable(first).into_owned()];
    let headline = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("  ");
    let rest = if rest.is_empty() { String::new() } else { indented(rest, 4) };
    format!("{} {headline}{rest}", badge(ruling.verdict))
}

pub fn section(title: &str, text: &str) -> String {
    format!("\n\n  {DIM}{title}{DIM:#}{}", indented(if text.is_empty() { "(empty)" } else { text }, 4))
}

fn diff_section(diff: &str) -> String {
    let coloured = printable(diff)
        .lines()
        .map(|line| {
            let style = match line.chars().next() {
                Some('-') => AnsiColor::Green.on_default(),
                Some('+') => AnsiColor::Red.on_default(),
                _ => Style::new(),
            };
            format!("\n    {style}{line}{style:#}")
        })
        .collect::<String>();
    format!("\n\n  {DIM}first difference (- answer, + output){DIM:#}{coloured}")
}

/// With `in_full`, the output and the answer are shown even where a diff says more.
pub fn evidence(evidence: &Evidence, in_full: bool) -> String {
    let mut text = section("input", &evidence.input);
    if in_full || (evidence.diff.is_none() && !evidence.output.is_empty()) {
        text += &section("output", &evidence.output);
    }
    text.extend(evidence.answer.as_ref().filter(|_| in_full).map(|answer| section("answer", answer)));
    text.extend(evidence.diff.as_deref().map(diff_section));
    if !evidence.stderr.is_empty() {
        text += &section("standard error", &evidence.stderr);
    }
    text
}

pub fn checked(checked: &Checked) -> String {
    if checked.ruling.is_accepted() {
        return format!("{} accepted", badge(Verdict::Ac));
    }
    ruling(&checked.ruling, "")
        + &section("input", &checked.input)
        + &checked.diff.as_deref().map(diff_section).unwrap_or_default()
}

/// Lines up rows in columns. The last column is not padded. Cells must already be safe to show.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |cell: &str| unicode_width::UnicodeWidthStr::width(&*anstream::adapter::strip_str(cell).to_string());
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column| {
        rows.iter().filter_map(|row: &Vec<String>| row.get(column)).map(|cell: &String| width(cell)).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..columns).map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, wanted)| format!("{cell}{:1$}", "", wanted - width(cell) + 2));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn heading(titles: &[&str]) -> Vec<String> {
    titles.iter().map(|title| format!("{DIM}{title}{DIM:#}")).collect()
}

/// Reports a lone submission in full.
pub struct SingleReport;

impl JudgeReport for SingleReport {
    fn event(&mut self, event: &Event) -> Result<()> {
        let Event::Judged(judgement) = event else { return Ok(()) };
        let mut text = String::new();
        for test in judgement.failures() {
            text += &ruling(&test.ruling, &format!("test {}", test.name));
            text += &test.evidence.as_ref().map_or("\n".to_owned(), |shown| evidence(shown, false) + "\n\n");
        }
        if judgement.failures().next().is_none() && !judgement.ruling.is_accepted() {
            text = indented(&judgement.ruling.message, 4)[1..].to_owned() + "\n\n";
        }
        console::print(&(text + &summary(judgement)))
    }
}

fn summary(judgement: &Judgement) -> String {
    let (cpu, memory) = judgement.peaks();
    let passed = grouped((judgement.tests.len() - judgement.failures().count()) as u64);
    let outcome = match judgement.ruling.verdict {
        Verdict::Ce => "does not compile".to_owned(),
        Verdict::Je => "the jury failed, which is no fault of the submission".to_owned(),
        _ => {
            let (time_limit, memory_limit) = (Time(judgement.limits.time), Size(judgement.limits.memory));
            let tests = counted(judgement.total, "test");
            format!("passed {passed} of {tests}, {} of {time_limit}, {} of {memory_limit}", Time(cpu), Size(memory))
        }
    };
    let (name, language) = (printable_name(&judgement.submission), printable_name(&judgement.language));
    format!(
        "{} {name}  {outcome} {DIM}({language}, isolation: {}){DIM:#}",
        badge(judgement.ruling.verdict),
        judgement.isolation
    )
}

/// Reports a batch as one table at the end.
#[derive(Default)]
pub struct BatchReport {
    rows: Vec<Vec<String>>,
    skipped: Vec<String>,
    counts: BTreeMap<Verdict, u64>,
    isolation: Option<Isolation>,
}

impl JudgeReport for BatchReport {
    fn event(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Skipped { submission, reason, .. } => {
                self.skipped.push(format!("skipped {}: {}", printable_name(submission), printable_name(reason)));
            }
            Event::Judged(judgement) => {
                *self.counts.entry(judgement.ruling.verdict).or_default() += 1;
                self.isolation = Some(judgement.isolation);
                let (cpu, memory) = judgement.peaks();
                let ran = |text: String| if judgement.tests.is_empty() { "-".to_owned() } else { text };
                let message = &judgement.ruling.message;
                let is_telling =
                    |line: &&str| judgement.ruling.verdict != Verdict::Ce || line.to_lowercase().contains("error");
                let line = message.lines().find(is_telling).or(message.lines().next()).unwrap_or_default();
                let test = judgement.failures().next().map(|test| format!("test {}: ", test.name)).unwrap_or_default();
                self.rows.push(vec![
                    badge(judgement.ruling.verdict),
                    printable_name(&judgement.submission),
                    printable_name(&judgement.language),
                    ran(Time(cpu).to_string()),
                    ran(Size(memory).to_string()),
                    printable_name(&(test + line).chars().take(120).collect::<String>()),
                ]);
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let mut lines = Vec::new();
        if !self.rows.is_empty() {
            self.rows.insert(0, heading(&["", "submission", "language", "time", "memory", "message"]));
            lines.extend([table(&self.rows), String::new()]);
        }
        lines.append(&mut self.skipped);
        if let Some(isolation) = self.isolation {
            let counts: Vec<String> =
                self.counts.iter().map(|(verdict, count)| format!("{} {verdict}", grouped(*count))).collect();
            let judged = counted(self.counts.values().sum::<u64>(), "submission");
            lines.push(format!("{judged}: {} {DIM}(isolation: {isolation}){DIM:#}", counts.join(", ")));
        }
        if lines.is_empty() { Ok(()) } else { console::print(&lines.join("\n")) }
    }
}
