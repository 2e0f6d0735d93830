//! Forgiving the blanks in an input that a person typed.

use crate::common::data::{Data, Spool};
use crate::common::error::Result;
use crate::common::text::is_blank;
use std::ops::ControlFlow;

pub struct Tidied {
    /// The same tokens on the same lines, with single spaces, no empty lines and a last newline.
    pub data: Data,
    /// Whether nothing changed but blanks at the ends of lines and at the end of the text.
    pub only_ends_changed: bool,
}

/// A CR ends a line too.
pub fn tidied(input: &Data) -> Result<Tidied> {
    let mut spool = Spool::default();
    let mut only_ends_changed = true;
    let mut has_token = false;
    let mut gap = Gap::default();
    input.for_each_chunk(|chunk| {
        for run in chunk.chunk_by(|&a, &b| is_blank(a) == is_blank(b)) {
            if is_blank(run[0]) {
                run.iter().for_each(|&blank| gap.add(blank));
                continue;
            }
            let gap = std::mem::take(&mut gap);
            if gap.length > 0 {
                only_ends_changed &= has_token && gap.is_tidy_but_for_its_start();
                if has_token {
                    spool.push(if gap.breaks_line { b"\n" } else { b" " })?;
                }
            }
            has_token = true;
            spool.push(run)?;
        }
        Ok(())
    })?;
    if has_token {
        spool.push(b"\n")?;
    }
    Ok(Tidied {
        data: spool.finish()?,
        only_ends_changed,
    })
}

/// The blanks between two tokens.
#[derive(Default)]
struct Gap {
    length: u64,
    newlines: u64,
    breaks_line: bool,
    last: u8,
}

impl Gap {
    fn add(&mut self, blank: u8) {
        self.length += 1;
        self.newlines += u64::from(blank == b'\n');
        self.breaks_line |= matches!(blank, b'\n' | b'\r');
        self.last = blank;
    }

    fn is_tidy_but_for_its_start(&self) -> bool {
        (self.last == b' ' && self.length == 1) || (self.last == b'\n' && self.newlines == 1)
    }
}

/// Where the byte at `offset` of the tidied text stood in the original.
pub fn original_offset(original: &Data, tidied: &Data, offset: u64) -> Result<u64> {
    let mut solid_before = 0;
    let mut is_on_blank = false;
    for_each_byte(tidied, |at, byte| {
        if at == offset {
            is_on_blank = is_blank(byte);
            return ControlFlow::Break(());
        }
        solid_before += u64::from(!is_blank(byte));
        ControlFlow::Continue(())
    })?;
    let mut solid_seen = 0;
    for_each_byte(original, |_, byte| {
        if solid_seen == solid_before && (is_on_blank || !is_blank(byte)) {
            return ControlFlow::Break(());
        }
        solid_seen += u64::from(!is_blank(byte));
        ControlFlow::Continue(())
    })
}

/// The line and column of the byte at `offset`, for a message.
pub fn position(data: &Data, offset: u64) -> Result<String> {
    let mut line = 1u64;
    let mut line_start = 0;
    let end = for_each_byte(data, |at, byte| {
        if at == offset {
            return ControlFlow::Break(());
        }
        if byte == b'\n' {
            line += 1;
            line_start = at + 1;
        }
        ControlFlow::Continue(())
    })?;
    Ok(format!("line {line}, column {}", end - line_start + 1))
}

/// Returns the offset at which `visit` broke off, or else the length.
fn for_each_byte(data: &Data, mut visit: impl FnMut(u64, u8) -> ControlFlow<()>) -> Result<u64> {
    let mut offset = 0;
    for byte in std::io::Read::bytes(data.reader()?) {
        if visit(offset, byte.map_err(crate::common::data::unreadable)?).is_break() {
            break;
        }
        offset += 1;
    }
    Ok(offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_are_tidied_and_changes_within_lines_are_told_apart() {
        for (typed, tidy, only_ends_changed) in [
            ("1 2\n3\n", "1 2\n3\n", true),
            ("1 2 \t\n3", "1 2\n3\n", true),
            ("1\n\n \n", "1\n", true),
            ("1  2\n", "1 2\n", false),
            ("1\t2\n", "1 2\n", false),
            (" 1\n", "1\n", false),
            ("1\n\n2\n", "1\n2\n", false),
            ("1\n 2\n", "1\n2\n", false),
            ("1\r2\r", "1\n2\n", false),
            (" \n", "", true),
        ] {
            let result = tidied(&typed.into()).unwrap();
            assert_eq!(result.data.to_vec().unwrap(), tidy.as_bytes(), "{typed:?}");
            assert_eq!(result.only_ends_changed, only_ends_changed, "{typed:?}");
        }
    }

    #[test]
    fn a_position_in_the_tidied_text_is_traced_back() {
        let typed = Data::from("\n 10   20 \n\n30");
        let tidy = tidied(&typed).unwrap().data;
        let traced =
            |offset| position(&typed, original_offset(&typed, &tidy, offset).unwrap()).unwrap();
        assert_eq!(traced(0), "line 2, column 2");
        assert_eq!(traced(3), "line 2, column 7");
        assert_eq!(traced(5), "line 2, column 9");
        assert_eq!(traced(9), "line 4, column 3");
    }
}
