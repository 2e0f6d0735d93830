//! `--junit`: a suite for each problem, and a case for each submission, check or stress run.
//!
//! A *failure* is a result that is not the one wanted. An *error* is the lack of a result: a JE, a
//! file that could not be judged, a run that did not cover what was asked.

use super::summary::{group_outcome, plain, points, stress_outcome};
use super::{Kind, Report, terminal};
use crate::common::error::{Blame, Result};
use crate::common::interrupt;
use crate::common::text::{printable, printable_name};
use crate::common::verdict::Verdict;
use crate::workflow::check::{Check, Severity};
use crate::workflow::event::Event;
use crate::workflow::judge::Judgement;
use crate::workflow::stress::Findings;
use quick_xml::Writer;
use quick_xml::escape::escape;
use quick_xml::events::BytesText;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::os::unix::fs::FileExt;
use std::time::Duration;

/// How many failing tests of one submission are spelled out.
const MAX_FAILURES: usize = 20;
/// Totals are known only at the end, so an opening tag is written with this much blank space for
/// them.
const TOTALS_WIDTH: usize = 112;

#[derive(Clone, Copy, Default, PartialEq)]
enum Outcome {
    #[default]
    Passed,
    Failure,
    Error,
    Skipped,
}

#[derive(Default)]
struct Case {
    name: String,
    outcome: Outcome,
    /// The `type` of a failure or an error.
    label: String,
    message: String,
    detail: String,
    time: Duration,
    properties: Vec<(String, String)>,
}

/// An open `testsuites` or `testsuite` element.
struct Totals {
    offset: u64,
    /// By outcome.
    counts: [u64; 4],
    time: Duration,
}

impl Totals {
    fn open(file: &mut BufWriter<File>, tag: &str, name: &str) -> io::Result<Totals> {
        write!(file, "<{tag} name=\"{}\"", escape(printable_name(name)))?;
        let offset = file.stream_position()?;
        writeln!(file, "{:TOTALS_WIDTH$}>", "")?;
        Ok(Totals {
            offset,
            counts: [0; 4],
            time: Duration::ZERO,
        })
    }

    fn close(&self, file: &mut BufWriter<File>, tag: &str) -> io::Result<()> {
        writeln!(file, "</{tag}>")?;
        file.flush()?;
        let ([_, failures, errors, skipped], tests) =
            (self.counts, self.counts.iter().sum::<u64>());
        let time = seconds(self.time);
        let totals = format!(
            r#" tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{time}""#
        );
        file.get_ref().write_all_at(totals.as_bytes(), self.offset)
    }
}

pub struct JunitReport {
    file: BufWriter<File>,
    kind: Kind,
    all: Totals,
    /// The open suite, and its name.
    suite: Option<(Totals, String)>,
}

impl JunitReport {
    pub fn new(file: File, kind: Kind) -> Result<JunitReport> {
        let mut file = BufWriter::new(file);
        let all = writeln!(file, r#"<?xml version="1.0" encoding="UTF-8"?>"#)
            .and_then(|()| Totals::open(&mut file, "testsuites", "hardcase"))
            .or_judge(|| "cannot write the XML")?;
        Ok(JunitReport {
            file,
            kind,
            all,
            suite: None,
        })
    }

    fn close_suite(&mut self) -> io::Result<()> {
        self.suite.take().map_or(Ok(()), |(totals, _)| {
            totals.close(&mut self.file, "testsuite")
        })
    }

    fn open_suite(&mut self, name: &str) -> io::Result<()> {
        self.close_suite()?;
        self.suite = Some((
            Totals::open(&mut self.file, "testsuite", name)?,
            printable_name(name),
        ));
        Ok(())
    }

    fn add(&mut self, case: Case) -> io::Result<()> {
        let Some((suite, class)) = &mut self.suite else {
            self.open_suite(if self.kind == Kind::Stress {
                "stress"
            } else {
                "hardcase"
            })?;
            return self.add(case);
        };
        for totals in [suite, &mut self.all] {
            totals.counts[case.outcome as usize] += 1;
            totals.time += case.time;
        }
        case.write(&mut Writer::new(&mut self.file), class)?;
        writeln!(self.file)
    }

    fn end(&mut self) -> io::Result<()> {
        if self.kind != Kind::Stress && interrupt::check().is_err() {
            self.add(Case::new(
                "the whole run",
                Outcome::Error,
                "incomplete",
                "the run was interrupted",
            ))?;
        }
        self.close_suite()?;
        self.all.close(&mut self.file, "testsuites")
    }
}

impl Report for JunitReport {
    fn event(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Problem { name, .. } => self.open_suite(name),
            Event::Judged(judgement) => self.add(of_judgement(judgement)),
            Event::Skipped {
                submission,
                reason,
                is_error,
            } => {
                let outcome = if *is_error {
                    Outcome::Error
                } else {
                    Outcome::Skipped
                };
                self.add(Case::new(submission, outcome, "unjudged", reason))
            }
            // A problem that does not load is never announced.
            Event::Checked(check) if check.is_unfinished() => {
                self.open_suite(&check.summary).and_then(|()| {
                    self.add(Case {
                        outcome: Outcome::Error,
                        ..of_check(check)
                    })
                })
            }
            Event::Checked(check) => self.add(of_check(check)),
            Event::Class(outline) => outline.unplaced.iter().try_for_each(|file| {
                let outcome = if file.is_error {
                    Outcome::Error
                } else {
                    Outcome::Skipped
                };
                self.add(Case::new(&file.name, outcome, "unjudged", &file.reason))
            }),
            Event::Graded(row) => self.open_suite(&row.contestant.name).and_then(|()| {
                row.attempts().try_for_each(|(_, attempt)| {
                    self.add(match &attempt.outcome {
                        Ok(judgement) => of_judgement(judgement),
                        Err(reason) => Case::new(&attempt.name, Outcome::Error, "unjudged", reason),
                    })
                })
            }),
            Event::Hardened(_) => Ok(()),
            Event::Stressed {
                solution,
                findings,
                replay,
            } => self.add(of_stress(solution, findings, replay)),
        }
        .or_judge(|| "cannot write the XML")
    }

    fn finish(&mut self) -> Result<()> {
        self.end().or_judge(|| "cannot write the XML")
    }
}

impl Case {
    fn new(name: &str, outcome: Outcome, label: &str, message: &str) -> Case {
        Case {
            name: name.to_owned(),
            outcome,
            label: label.to_owned(),
            message: message.to_owned(),
            ..Case::default()
        }
    }

    /// XML 1.0 has no way to write most control characters, so all text is made printable first.
    fn write(&self, xml: &mut Writer<impl Write>, class: &str) -> io::Result<()> {
        let name = printable_name(&self.name);
        let time = seconds(self.time);
        let detail = printable(&self.detail);
        let message = printable_name(self.message.lines().next().unwrap_or_default());
        let case = xml.create_element("testcase").with_attributes([
            ("name", &*name),
            ("classname", class),
            ("time", &time),
        ]);
        case.write_inner_content(|xml| {
            if !self.properties.is_empty() {
                xml.create_element("properties")
                    .write_inner_content(|xml| {
                        self.properties.iter().try_for_each(|(name, value)| {
                            let attributes = [
                                ("name", &*printable_name(name)),
                                ("value", &*printable_name(value)),
                            ];
                            xml.create_element("property")
                                .with_attributes(attributes)
                                .write_empty()
                                .map(drop)
                        })
                    })?;
            }
            let message = ("message", &*message);
            let label = ("type", &*self.label);
            let element = match self.outcome {
                Outcome::Passed if detail.is_empty() => return Ok(()),
                Outcome::Passed => xml.create_element("system-out"),
                Outcome::Failure => xml
                    .create_element("failure")
                    .with_attributes([label, message]),
                Outcome::Error => xml
                    .create_element("error")
                    .with_attributes([label, message]),
                Outcome::Skipped => xml.create_element("skipped").with_attribute(message),
            };
            element
                .write_text_content(BytesText::new(&detail))
                .map(drop)
        })
        .map(drop)
    }
}

fn of_judgement(judgement: &Judgement) -> Case {
    let ruling = &judgement.ruling;
    let is_wanted = if judgement.expected.is_some() {
        judgement.is_as_expected()
    } else {
        ruling.is_accepted()
    };
    let (outcome, label) = match (judgement.has_jury_fault(), is_wanted) {
        (true, _) => (Outcome::Error, Verdict::Je),
        (false, true) => (Outcome::Passed, ruling.verdict),
        (false, false) => (Outcome::Failure, ruling.verdict),
    };
    let mut message = judgement
        .expected
        .as_ref()
        .map(|wanted| format!("expected {wanted}, got "))
        .unwrap_or_default();
    message += &ruling.verdict.to_string();
    message.extend(
        judgement
            .failures()
            .next()
            .map(|test| format!(" on test {}", test.name)),
    );
    message.extend(
        ruling
            .message
            .lines()
            .next()
            .map(|line| format!(": {line}")),
    );

    let failures = judgement.failures().take(MAX_FAILURES).map(|test| {
        let evidence = test
            .evidence
            .as_ref()
            .map(|evidence| terminal::evidence(evidence, false));
        plain(
            &(terminal::ruling(&test.ruling, &format!("test {}", test.name))
                + &evidence.unwrap_or_default()),
        )
    });
    let mut detail = failures.collect::<Vec<_>>().join("\n\n");
    match judgement.failures().count() {
        0 => detail.clone_from(&ruling.message),
        1..=MAX_FAILURES => {}
        count => detail += &format!("\n\nand {} more", count - MAX_FAILURES),
    }
    let mut properties = vec![
        ("language".to_owned(), judgement.language.clone()),
        ("verdict".to_owned(), ruling.verdict.to_string()),
    ];
    if let Some(score) = &judgement.score {
        properties.push(("score".to_owned(), score.points.to_string()));
        properties.extend(
            score
                .maximum
                .map(|maximum| ("max_score".to_owned(), maximum.to_string())),
        );
        properties.extend(
            score
                .groups
                .iter()
                .map(|group| (format!("group {}", group.name), group_outcome(group))),
        );
        // Few CI systems show properties.
        detail = format!("score {}\n\n{detail}", points(score.points, score.maximum));
    }
    let time = judgement.tests.iter().map(|test| test.wall).sum();
    Case {
        detail,
        time,
        properties,
        ..Case::new(&judgement.submission, outcome, &label.to_string(), &message)
    }
}

fn of_check(check: &Check) -> Case {
    let fault = check
        .findings
        .iter()
        .find(|finding| finding.severity == Severity::Fault);
    let findings = check
        .findings
        .iter()
        .map(|it| format!("{}: {}\n-> {}", it.severity.name(), it.message, it.advice));
    let detail = [check.summary.clone()]
        .into_iter()
        .chain(findings)
        .collect::<Vec<_>>()
        .join("\n\n");
    let (outcome, message) = fault.map_or((Outcome::Passed, ""), |fault| {
        (Outcome::Failure, &fault.message)
    });
    Case {
        detail,
        ..Case::new(&check.name, outcome, "fault", message)
    }
}

fn of_stress(solution: &str, findings: &Findings, replay: &str) -> Case {
    let (verdict, message) = stress_outcome(findings);
    let outcome = match verdict {
        Some(Verdict::Ac) => Outcome::Passed,
        Some(Verdict::Je) | None => Outcome::Error,
        Some(_) => Outcome::Failure,
    };
    let mut detail = message.clone();
    if let Some(found) = findings.counterexample() {
        detail += &plain(&terminal::evidence(&found.failure.evidence, true));
        detail += &format!("\n\ninput:  {}\nreplay: {replay}", found.path.display());
    }
    let mut properties = vec![
        ("cases".to_owned(), findings.cases.to_string()),
        ("complete".to_owned(), findings.is_complete().to_string()),
    ];
    properties.extend(
        findings
            .seed
            .map(|seed| ("seed".to_owned(), seed.to_string())),
    );
    let label = verdict.map_or("incomplete".to_owned(), |verdict| verdict.to_string());
    Case {
        detail,
        time: findings.elapsed,
        properties,
        ..Case::new(solution, outcome, &label, &message)
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
