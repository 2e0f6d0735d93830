//! What is shown with a failure. Each part is short, whatever the program printed.

use super::diff::diff;
use crate::common::data::{Data, unreadable};
use crate::common::error::Result;
use crate::common::text;
use crate::jury::{Checker, Run, Task, TestCase};
use serde::{Deserialize, Serialize};

const LINES: usize = 12;
/// A text within both of these is shown whole.
const SMALL_BYTES: usize = 1000;
const SMALL_LINES: usize = 60;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub input: String,
    pub output: String,
    pub answer: Option<String>,
    /// The first difference, where there is one right answer.
    pub diff: Option<String>,
    pub stderr: String,
    /// Whether `output` is the transcript of an interaction.
    pub is_transcript: bool,
}

impl Evidence {
    pub fn excerpt(data: &Data) -> Result<String> {
        match data
            .in_memory()
            .filter(|bytes| bytes.len() <= SMALL_BYTES)
            .map(text::lossless)
        {
            Some(text) if text.lines().count() <= SMALL_LINES => {
                Ok(Vec::from_iter(text.lines()).join("\n"))
            }
            _ => data.excerpt(LINES),
        }
    }

    pub fn gather(task: &Task, case: &TestCase, run: &Run) -> Result<Evidence> {
        let mut evidence = Evidence {
            input: Evidence::excerpt(&case.input)?,
            output: run
                .transcript
                .clone()
                .map_or_else(|| Evidence::excerpt(&run.output), Ok)?,
            is_transcript: run.transcript.is_some(),
            answer: case.answer.as_ref().map(Evidence::excerpt).transpose()?,
            diff: None,
            stderr: run
                .program
                .with_own_name(&run.ended.finished.stderr.tail(LINES)),
        };
        if run.fault.is_none()
            && let Some(comparison) = task
                .checker()
                .and_then(|checker| checker.comparison(&case.flags))
            && let Some(answer) = &case.answer
        {
            let output = Checker::as_compared(case, &run.output)?;
            let shown = diff(&comparison, &mut output.reader()?, &mut answer.reader()?);
            evidence.diff = Some(shown.map_err(unreadable)?);
        }
        Ok(evidence)
    }
}

/// A hint for a source that still opens a file of its own, as when `freopen` is left in from
/// testing at home.
pub fn leftover_file(source: &[u8]) -> Option<String> {
    let source = String::from_utf8_lossy(source);
    if source.contains("ONLINE_JUDGE") {
        return None;
    }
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
    let name = quoted.find(is_file)?;
    Some(format!(
        "the source opens `{}`, but a solution must use standard input and output; if the \
         problem has files, name them with --input-file and --output-file",
        text::shortened(name.as_bytes())
    ))
}

#[cfg(test)]
mod tests {
    use super::leftover_file;

    #[test]
    fn only_a_file_that_is_really_opened_gets_a_hint() {
        let opening = r#"freopen("input.txt", "r", stdin);"#;
        assert!(
            leftover_file(opening.as_bytes())
                .unwrap()
                .contains("`input.txt`")
        );
        assert_eq!(leftover_file(format!("// {opening}").as_bytes()), None);
        assert_eq!(
            leftover_file(format!("#ifndef ONLINE_JUDGE\n{opening}\n#endif").as_bytes()),
            None
        );
    }
}
