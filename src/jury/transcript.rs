//! What a solution and an interactor said to each other.

use crate::common::text;
use crate::common::units::counted;
use std::collections::VecDeque;

const TRANSCRIPT_LINES: usize = 15;

/// The first and the last lines that were said: `>` by the solution, `<` by the interactor.
#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<(usize, Vec<u8>)>,
    left_out: u64,
    is_mid_line: bool,
    turns: usize,
}

impl Transcript {
    pub fn add(&mut self, side: usize, bytes: &[u8]) {
        self.turns += usize::from(
            !bytes.is_empty()
                && self
                    .lines
                    .back()
                    .is_none_or(|(speaker, _)| *speaker != side),
        );
        // The middle of a flood is only counted, or recording it would hold the speaker up.
        let is_break = |byte: &u8| *byte == b'\n';
        let start = bytes
            .split_inclusive(is_break)
            .take(TRANSCRIPT_LINES + 1)
            .map(<[u8]>::len)
            .sum();
        let (first, rest) = bytes.split_at(start);
        let end: usize = rest
            .split_inclusive(is_break)
            .rev()
            .take(TRANSCRIPT_LINES)
            .map(<[u8]>::len)
            .sum();
        let (middle, last) = rest.split_at(rest.len() - end);
        self.left_out += middle.iter().filter(|byte| is_break(byte)).count() as u64;
        for piece in first
            .split_inclusive(is_break)
            .chain(last.split_inclusive(is_break))
        {
            if !self.is_mid_line
                || self
                    .lines
                    .back()
                    .is_none_or(|(speaker, _)| *speaker != side)
            {
                self.lines.push_back((side, Vec::new()));
            }
            self.is_mid_line = !piece.ends_with(b"\n");
            if let Some((_, line)) = self
                .lines
                .back_mut()
                .filter(|(_, line)| line.len() < 1 << 16)
            {
                line.extend_from_slice(piece.strip_suffix(b"\n").unwrap_or(piece));
            }
            if self.lines.len() > 2 * TRANSCRIPT_LINES {
                self.lines.remove(TRANSCRIPT_LINES);
                self.left_out += 1;
            }
        }
    }

    /// The number of turns so far. Unlike a count of reads, it does not depend
    /// on timing.
    pub fn turns(&self) -> usize {
        self.turns
    }

    pub fn whole(&self) -> String {
        let mut lines: Vec<String> = self.shown().collect();
        if self.left_out > 0 {
            lines.insert(
                TRANSCRIPT_LINES,
                format!("... ({} more)", counted(self.left_out, "line")),
            );
        }
        lines.join("\n")
    }

    /// For an interaction whose end was not recorded.
    pub fn opening(&self) -> String {
        self.shown()
            .take(TRANSCRIPT_LINES)
            .map(|line| line + "\n")
            .collect::<String>()
            + "... (the rest was too long to record)"
    }

    fn shown(&self) -> impl Iterator<Item = String> {
        self.lines
            .iter()
            .map(|(side, line)| format!("{} {}", [">", "<"][*side], text::shortened(line)))
    }
}
