//! What is shown with a failure. Each part is short, whatever the program printed.

use crate::common::text;
use crate::jury::{Checker, Run, Solution};
use crate::problem::Builtin;
use hardcase_checkers::internal::{Comparison, Layout};
use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};
use std::time::Duration;

const LINES: usize = 12;
const LINES_BEFORE: usize = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub input: String,
    pub output: String,
    pub answer: Option<String>,
    /// The first difference, where there is one right answer.
    pub diff: Option<String>,
    pub stderr: String,
    /// Whether `output` is the transcript of a dialogue.
    pub is_transcript: bool,
}

impl Evidence {
    pub fn excerpt(bytes: &[u8]) -> String {
        text::head(bytes, LINES, 0)
    }

    pub fn gather(
        solution: &Solution,
        checker: &Checker,
        input: &[u8],
        run: &Run,
        answer: Option<&[u8]>,
    ) -> Evidence {
        let diff = match (checker, answer, &run.fault) {
            (Checker::Builtin(Builtin(comparison)), Some(answer), None) => {
                Some(diff(comparison, &run.output, answer))
            }
            _ => None,
        };
        Evidence {
            input: Evidence::excerpt(input),
            output: run
                .transcript
                .clone()
                .unwrap_or_else(|| Evidence::excerpt(&run.output)),
            is_transcript: run.transcript.is_some(),
            answer: answer.map(Evidence::excerpt),
            diff,
            stderr: solution
                .program
                .with_own_name(&run.finished.stderr.tail(LINES)),
        }
    }
}

/// A few lines from the first on which the output and the answer disagree: `-` for the answer's,
/// `+` for the output's.
pub fn diff(comparison: &Comparison, output: &[u8], answer: &[u8]) -> String {
    let lines = |bytes| <[u8]>::split_inclusive(bytes, |&byte| byte == b'\n');
    let agree = |found: &[u8], expected: &[u8]| {
        found == expected || comparison.compare(found, expected).is_ok()
    };
    let first = lines(output)
        .zip(lines(answer))
        .take_while(|(found, expected)| agree(found, expected))
        .count();
    let start = first.saturating_sub(LINES_BEFORE);
    let [found, expected] =
        [output, answer].map(|bytes| lines(bytes).skip(start).take(4 * LINES).collect::<Vec<_>>());
    let show = |line: &[u8]| match (comparison.layout, line.strip_suffix(b"\n")) {
        (Layout::Exact, Some(line)) => text::shortened(line) + "$",
        (Layout::Exact, None) => text::shortened(line),
        _ => text::shortened(line.trim_ascii_end()),
    };
    // A line that the checker lets pass is no difference, however it is spelled.
    let as_judged = |(at, &line): (usize, &&[u8])| match expected.get(at) {
        Some(right) if agree(line, right) => show(right),
        Some(right) if show(right) == show(line) => show(line) + " (differs further on)",
        _ => show(line),
    };
    let new: Vec<String> = found.iter().enumerate().map(as_judged).collect();
    let old: Vec<String> = expected.iter().map(|line| show(line)).collect();
    let [old, new] = [&old, &new].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let changes = TextDiff::configure()
        .timeout(Duration::from_millis(50))
        .diff_slices(&old, &new);
    let (mut shown, mut run) = (Vec::new(), (ChangeTag::Equal, 0));
    for change in changes.iter_all_changes() {
        run = (
            change.tag(),
            if run.0 == change.tag() { run.1 + 1 } else { 1 },
        );
        let number = start + 1 + change.new_index().or(change.old_index()).unwrap_or(0);
        match run {
            _ if shown.len() > LINES => break,
            (ChangeTag::Equal, length) if length > LINES_BEFORE => break,
            (tag, ..=4) => shown.push(format!("{tag} {number:>4} | {}", change.value())),
            (tag, 5) => shown.push(format!("{tag}  ...")),
            _ => {}
        }
    }
    shown.join("\n")
}

/// A hint for a source that still opens a file of its own, as when `freopen` is left in from
/// testing at home.
pub fn leftover_file(source: &[u8]) -> Option<String> {
    let source = String::from_utf8_lossy(source);
    let opens_files = |line: &&str| {
        let code = line.trim_start();
        !code.starts_with("//")
            && !code.starts_with('#')
            && ["open", "File", "fstream"]
                .iter()
                .any(|word| code.contains(word))
    };
    let is_file = |name: &&str| {
        [".txt", ".in", ".out", ".inp"]
            .iter()
            .any(|ending| name.ends_with(ending))
    };
    let mut quoted = source
        .lines()
        .filter(opens_files)
        .flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
    let name = quoted
        .find(is_file)
        .filter(|_| !source.contains("ONLINE_JUDGE"))?;
    Some(format!(
        "the source opens `{}`, but a solution must use standard input and output",
        text::shortened(name.as_bytes())
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diff_starts_near_the_first_line_that_the_checker_minds() {
        let shown = diff(
            &Comparison::TOKENS,
            b"1 \r\n2\n3\n4\n9\n6\n7\n8\n",
            b"1\n2\n3\n4\n5\n6\n7\n8\n",
        );
        assert_eq!(
            shown,
            "     3 | 3\n     4 | 4\n-    5 | 5\n+    5 | 9\n     6 | 6\n     7 | 7"
        );
    }
}
