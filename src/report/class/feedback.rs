//! `--feedback`: a page for each contestant that is safe to hand back.
//!
//! Whatever a program or a checker says on a hidden test could hold that test, and so could an exit
//! code, an amount of memory or the test's name. So of a hidden test only its place, its verdict
//! and a rounded time are ever read here.

use crate::common::error::{Blame, Result};
use crate::common::files;
use crate::common::text::{printable, printable_name};
use crate::common::units::Time;
use crate::common::verdict::Verdict;
use crate::problem::scoring::fraction;
use crate::report::summary::{NOT_GRADED, mark};
use crate::report::{Report, html};
use crate::workflow::event::Event;
use crate::workflow::gradebook::{Attempt, Outline, Row, Task};
use crate::workflow::judge::{Judgement, TestResult};
use quick_xml::escape::escape;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_NAME_CHARS: usize = 50;

pub struct FeedbackReport {
    folder: PathBuf,
    outline: Option<Arc<Outline>>,
    /// In lower case, since the pages may be copied to where case does not count.
    taken: HashSet<String>,
}

impl FeedbackReport {
    pub fn new(folder: &Path) -> Result<FeedbackReport> {
        files::draft_for(&folder.join("page"))
            .or_usage(|| format!("--feedback: cannot write in {}", folder.display()))?;
        Ok(FeedbackReport {
            folder: folder.to_owned(),
            outline: None,
            taken: HashSet::new(),
        })
    }

    fn file_name(&mut self, contestant: &str) -> String {
        let fit = |c: char| {
            if c.is_alphanumeric() || " _-.()".contains(c) {
                c
            } else {
                '_'
            }
        };
        let mut stem: String = contestant.chars().map(fit).take(MAX_NAME_CHARS).collect();
        if stem.starts_with(['.', '-']) || stem.is_empty() {
            stem.insert(0, '_');
        }
        let mut names = [format!("{stem}.html")]
            .into_iter()
            .chain((2..).map(|number| format!("{stem}-{number}.html")));
        names
            .find(|name| self.taken.insert(name.to_lowercase()))
            .expect("the numbers never end")
    }
}

impl Report for FeedbackReport {
    fn event(&mut self, event: &Event) -> Result<()> {
        match (event, self.outline.clone()) {
            (Event::Class(outline), _) => self.outline = Some(outline.clone()),
            (Event::Graded(row), Some(outline)) => {
                let name = self.file_name(&row.contestant.name);
                files::write_atomically(&self.folder.join(name), page(&outline, row).as_bytes())?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn name(text: &str) -> String {
    escape(printable_name(text)).into_owned()
}

fn badge(verdict: Verdict) -> String {
    format!(r#"<span class="badge {verdict}">{verdict}</span>"#)
}

fn pane(title: &str, text: &str) -> String {
    // A newline just after the tag is dropped.
    format!(
        "<figure><figcaption>{title}</figcaption><pre>\n{}</pre></figure>",
        escape(printable(text))
    )
}

fn page(outline: &Outline, row: &Row) -> String {
    let mut body = String::new();
    for (problem, cell) in outline.problems.iter().zip(&row.cells) {
        let title = if problem.title == problem.name {
            ""
        } else {
            &problem.title
        };
        body += &format!(
            r#"<section><h3>{} <span class="dim">{}</span> · {}</h3>"#,
            name(&problem.name),
            name(title),
            mark(cell.points())
        );
        if cell.attempts.is_empty() {
            body += r#"<p class="dim">No file was found for this problem.</p>"#;
        }
        let best = cell.best().filter(|_| cell.attempts.len() > 1);
        for (index, attempt) in cell.attempts.iter().enumerate() {
            body += &of_attempt(problem, attempt, best == Some(index));
        }
        body += "</section>\n";
    }
    format!(
        include_str!("feedback.html"),
        title = name(&outline.title),
        contestant = name(&row.contestant.name),
        total = mark(row.total()),
        style = html::STYLE,
        style_hash = html::hash(html::STYLE),
        body = body,
    )
}

fn of_attempt(problem: &Task, attempt: &Attempt, counts: bool) -> String {
    let file = name(attempt.name.rsplit('/').next().unwrap_or_default());
    let Some(judgement) = attempt
        .outcome
        .as_ref()
        .ok()
        .filter(|_| attempt.points().is_some())
    else {
        return format!(
            "<h4>{file}</h4><p>This is {NOT_GRADED}, since it could not be judged. Ask about \
             it.</p>"
        );
    };
    let counts = if counts {
        r#" <span class="dim">· this one counts</span>"#
    } else {
        ""
    };
    let mut text = format!(
        r#"<div class="failure"><h4>{} {file}{counts}</h4>"#,
        badge(judgement.ruling.verdict)
    );
    if judgement.ruling.verdict == Verdict::Ce {
        text += &pane("the compiler's words", &judgement.ruling.message);
    }
    let groups = judgement.score.iter().flat_map(|score| &score.groups);
    let groups = groups.map(|group| {
        [
            name(&group.name),
            badge(group.verdict),
            fraction(group.points, group.maximum),
        ]
    });
    text += &table(["group", "verdict", "points"], groups);
    text += &of_tests(problem, judgement);
    text + "</div>"
}

fn of_tests(problem: &Task, judgement: &Judgement) -> String {
    let is_sample = |test: &&TestResult| problem.samples.contains(&test.name);
    let mut hidden = 0;
    let line = |test: &TestResult| {
        hidden += usize::from(!is_sample(&test));
        let label = if is_sample(&test) {
            name(&test.name)
        } else {
            format!("hidden test {hidden}")
        };
        [
            label,
            badge(test.ruling.verdict),
            format!("{:.2} s", test.cpu.as_secs_f64()),
        ]
    };
    let limit = format!("time, of {}", Time(judgement.limits.time));
    let mut text = table(
        ["test", "verdict", &limit],
        judgement.tests.iter().map(line),
    );
    for test in judgement
        .failures()
        .filter(is_sample)
        .filter(|test| test.ruling.verdict != Verdict::Je)
    {
        text += &format!(
            r#"<h4>{}</h4>{}<div class="panes">"#,
            name(&test.name),
            pane("message", &test.ruling.message)
        );
        if let Some(evidence) = &test.evidence {
            text += &pane("input", &evidence.input);
            text += &pane(
                if evidence.is_transcript {
                    "transcript"
                } else {
                    "output"
                },
                &evidence.output,
            );
            text.extend(
                evidence
                    .answer
                    .as_ref()
                    .map(|answer| pane("answer", answer)),
            );
            text.extend(
                evidence
                    .diff
                    .as_ref()
                    .map(|diff| pane("first difference (- answer, + output)", diff)),
            );
            text.extend(
                (!evidence.stderr.is_empty()).then(|| pane("standard error", &evidence.stderr)),
            );
        }
        text += "</div>";
    }
    text
}

/// Nothing, if there are no rows. The cells are markup.
fn table(titles: [&str; 3], rows: impl Iterator<Item = [String; 3]>) -> String {
    let rows: String = rows
        .map(|cells| format!("<tr><td>{}</td></tr>", cells.join("</td><td>")))
        .collect();
    if rows.is_empty() {
        return rows;
    }
    format!(
        "<table><tr><th>{}</th></tr>{rows}</table>",
        titles.join("</th><th>")
    )
}
