//! What `stress` found, for a terminal and as JSON.

use super::terminal::{self, badge};
use super::{Report, console};
use crate::common::error::Result;
use crate::common::text::{self, printable_name};
use crate::common::units::{KIB, Size, Time, counted, grouped};
use crate::common::verdict::Verdict;
use crate::workflow::cluster::Shard;
use crate::workflow::event::Event;
use crate::workflow::stress::{Ending, Findings, Recurrence, Slowest};
use serde_json::{Value, json};

const JSON_INPUT_BYTES: usize = 64 << 10;

pub struct StressReport;

impl Report for StressReport {
    fn event(&mut self, event: &Event) -> Result<()> {
        let Event::Stressed {
            findings, replay, ..
        } = event
        else {
            return Ok(());
        };
        let caveat = if findings.counterexample().is_some() {
            ", and may hold an earlier failure"
        } else {
            ""
        };
        let gaps: String = findings
            .gaps
            .iter()
            .map(|gap| format!("\n{gap}{caveat}"))
            .collect();
        console::print(&(text(findings, replay) + &gaps))
    }
}

fn text(findings: &Findings, replay: &str) -> String {
    let seed = findings
        .seed
        .map(|seed| format!(", seed {seed}"))
        .unwrap_or_default();
    let how = format!(
        "({}{seed}, isolation: {})",
        Time(findings.elapsed),
        findings.isolation
    );
    let found = match &findings.ending {
        Ending::Counterexample(found) => found,
        Ending::Unjudged(ruling) => return terminal::ruling(ruling, ""),
        Ending::Finished | Ending::CutShort => {
            return format!(
                "{} {how}{}{}{}",
                passed(findings),
                unchecked(findings),
                earlier(findings),
                slowest(findings)
            );
        }
    };
    let failure = &found.failure;
    let mut text =
        terminal::ruling(&failure.ruling, "") + &terminal::evidence(&failure.evidence, true);
    text += &match found.index {
        Some(index) => format!("\n\nfound at case {} {how}", grouped(index + 1)),
        None => "\n\nit failed on this input in an earlier run too; to leave that out, delete the \
                 file or give --seed"
            .to_owned(),
    };
    if found.first_size > failure.input.len() {
        text += &format!(
            ", and shrunk from {} to {}",
            grouped(found.first_size),
            counted(failure.input.len(), "byte")
        );
    }
    if found.shrinking.runs > 0 && !found.shrinking.finished {
        text += "\nshrinking had not finished; --shrink-time allows more";
    }
    text.extend(flakiness(failure.recurrence).map(|remark| format!("\n{remark}")));
    text += &slowest(findings);
    text + &format!(
        "\ninput:  {}\nreplay: {}",
        printable_name(&found.path.to_string_lossy()),
        printable_name(replay)
    )
}

fn earlier(findings: &Findings) -> String {
    match findings.earlier {
        0 => String::new(),
        inputs => format!(
            "\nit no longer fails on {} of earlier runs",
            counted(inputs, "input")
        ),
    }
}

fn slowest(findings: &Findings) -> String {
    let Some(Slowest {
        cpu,
        memory,
        time_limit,
        path,
    }) = &findings.slowest
    else {
        return String::new();
    };
    let share = 100.0 * cpu.div_duration_f64(*time_limit);
    let place = path
        .as_deref()
        .map(|path| format!(", in {}", printable_name(path)));
    format!(
        "\nslowest case: {} ({share:.0}% of {}), {}{}",
        Time(*cpu),
        Time(*time_limit),
        Size(*memory),
        place.unwrap_or_default()
    )
}

fn unchecked(findings: &Findings) -> String {
    match findings.unchecked {
        0 => String::new(),
        cases => format!(
            "\n{} had no answer, being too much for the reference; only crashes and limits were \
             looked for there",
            counted(cases, "case")
        ),
    }
}

/// What to say of a failure that does not come every time.
pub fn flakiness(recurrence: Recurrence) -> Option<&'static str> {
    match recurrence {
        Recurrence::Steady => None,
        Recurrence::Flaky => {
            Some("flaky: the solution fails on this input in some runs, and passes in others")
        }
        Recurrence::Unconfirmed => {
            Some("flaky: the solution failed on this input once, and passed in every retry")
        }
    }
}

/// What a run with no failure has shown.
pub fn passed(findings: &Findings) -> String {
    let cases = grouped(findings.cases);
    let ok = badge(Verdict::Ac);
    let pass = if findings.checks_output {
        "pass"
    } else {
        "run within the limits, with outputs unchecked"
    };
    let is_part = findings.shard != Shard::WHOLE;
    let is_finished = matches!(findings.ending, Ending::Finished);
    match (findings.space, findings.distinct) {
        _ if is_part && is_finished => format!(
            "{ok} shard {} is finished: its {cases} cases {pass}",
            findings.shard
        ),
        _ if is_part => format!(
            "incomplete: the first {cases} cases of shard {} {pass}",
            findings.shard
        ),
        _ if findings.passed_over => format!(
            "incomplete: all {cases} inputs that were listed {pass}, but the generator draws again \
             in a loop, where inputs can be missed; draw without one for a proof"
        ),
        (Some(space), _) if !findings.gaps.is_empty() => {
            format!("incomplete: {cases} of {space} {pass}")
        }
        (Some(_), _) if findings.is_complete() => format!("{ok} all {cases} inputs {pass}"),
        (Some(_), _) if findings.complete_up_to().is_some() => format!(
            "{ok} all {cases} inputs within --small {} {pass}; larger ones were not tried",
            findings.small.unwrap_or_default()
        ),
        (Some(space), _) => format!("incomplete: the first {cases} of {space} {pass}"),
        _ if !is_finished => format!("incomplete: {cases} cases {pass}"),
        (None, _) if findings.seed.is_none() => {
            format!("{ok} the solution does not fail on this input")
        }
        (None, Some(distinct)) => format!(
            "{ok} {cases} random cases {pass}, {} of them distinct",
            grouped(distinct)
        ),
        (None, None) => format!("{ok} {cases} random cases {pass}"),
    }
}

pub fn json(findings: &Findings, replay: &str) -> Result<Value> {
    let failure = match &findings.ending {
        Ending::Finished | Ending::CutShort => Value::Null,
        Ending::Unjudged(ruling) => {
            json!({
                "verdict": ruling.verdict,
                "message": ruling.message,
                "flaky": false,
                "shrink": null,
                "input": null,
                "input_path": null,
                "replay": null,
            })
        }
        Ending::Counterexample(found) => {
            let failure = &found.failure;
            let evidence = &failure.evidence;
            let mut input = text::lossless(&failure.input.prefix(JSON_INPUT_BYTES as u64 + 3)?);
            input.truncate(
                (0..=JSON_INPUT_BYTES)
                    .rfind(|&at| input.is_char_boundary(at))
                    .unwrap_or(0),
            );
            json!({
                "verdict": failure.ruling.verdict,
                "message": failure.ruling.message,
                "flaky": failure.recurrence != Recurrence::Steady,
                "shrink": found.shrinking,
                "earlier": found.index.is_none(),
                "input": input,
                "input_path": found.path.to_string_lossy(),
                "replay": replay,
                "output": evidence.output,
                "transcript": evidence.is_transcript.then_some(&evidence.output),
                "answer": evidence.answer,
                "stderr": evidence.stderr,
            })
        }
    };
    Ok(json!({
        "cases": findings.cases,
        "distinct": findings.distinct,
        "seed": findings.seed,
        "complete": findings.is_complete(),
        "complete_up_to": findings.complete_up_to(),
        "unchecked": findings.unchecked,
        "isolation": findings.isolation,
        "elapsed_ms": findings.elapsed.as_millis(),
        "shard": findings.shard,
        "gaps": findings.gaps,
        "unconfirmed": findings.unconfirmed(),
        "earlier": findings.earlier,
        "slowest": findings.slowest.as_ref().map(|case| json!({
            "cpu_ms": super::json::milliseconds(case.cpu),
            "memory_kib": case.memory / KIB,
            "input_path": case.path,
        })),
        "failure": failure,
    }))
}
