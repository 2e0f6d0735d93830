//! What a solution and an interactor said to each other.

use crate::common::text;
use std::collections::VecDeque;

const TRANSCRIPT_LINES: usize = 15;

/// The first and the last lines that were said: `>` by the solution, `<` by the interactor.
#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<(usize, Vec<u8>)>,
    left_out: u64,
    is_mid_line: bool,
}

impl Transcript {
    pub fn add(&mut self, side: usize, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.is_mid_line || self.lines.back().is_none_or(|(speaker, _)| *speaker != side) {
                self.lines.push_back((side, Vec::new()));
            }
            self.is_mid_line = !piece.ends_with(b"\n");
            if let Some((_, line)) = self.lines.back_mut().filter(|(_, line)| line.len() < 1 << 16) {
                line.extend_from_slice(piece.strip_suffix(b"\n").unwrap_or(piece));
            }
            if self.lines.len() > 2 * TRANSCRIPT_LINES {
                self.lines.remove(TRANSCRIPT_LINES);
                self.left_out += 1;
            }
        }
    }

    pub fn shown(&self, is_whole: bool) -> String {
        let mut lines: Vec<String> =
            self.lines.iter().map(|(side, line)| format!("{} {}", [">", "<"][*side], text::shortened(line))).collect();
        if !is_whole {
            lines.truncate(TRANSCRIPT_LINES);
            lines.push("... (the rest was too long to record)".to_owned());
        } else if self.left_out > 0 {
            lines.insert(TRANSCRIPT_LINES, format!("... ({} lines more)", self.left_out));
        }
        lines.join("\n")
    }
}
