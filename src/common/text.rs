//! Bytes as people save them, and bytes made safe to show.

use super::units::counted;
use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;
use std::ffi::OsString;
use std::fmt::Write;

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// The kind of UTF-16 that a byte-order mark at the start announces.
pub fn utf16_of(bytes: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .filter(|&encoding| encoding != UTF_8)
}

/// Drops a byte-order mark, and turns UTF-16 into UTF-8.
pub fn without_bom(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some(encoding) = utf16_of(&bytes) {
        return encoding
            .decode_with_bom_removal(&bytes)
            .0
            .into_owned()
            .into_bytes();
    }
    if bytes.starts_with(BOM) {
        bytes.drain(..BOM.len());
    }
    bytes
}

/// Undoes what Windows tools do to a text: a byte-order mark, UTF-16 and CRLF.
pub fn as_unix(bytes: Vec<u8>) -> Vec<u8> {
    let bytes = without_bom(bytes);
    if memchr::memchr(b'\r', &bytes).is_none() {
        return bytes;
    }
    let ends_line = |at: usize| bytes[at] == b'\r' && bytes.get(at + 1) == Some(&b'\n');
    (0..bytes.len())
        .filter(|&at| !ends_line(at))
        .map(|at| bytes[at])
        .collect()
}

/// Text that is not UTF-8 is taken for CP949, which Korean Windows saves. What fits neither becomes
/// U+FFFD.
pub fn as_utf8(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let korean = encoding_rs::EUC_KR
            .decode_without_bom_handling_and_without_replacement(error.as_bytes());
        korean
            .unwrap_or_else(|| String::from_utf8_lossy(error.as_bytes()))
            .into_owned()
    })
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// The same tokens on the same lines, with single spaces, no empty lines and a last newline. A CR
/// ends a line too.
pub fn tidy(bytes: &[u8]) -> Vec<u8> {
    let mut tidied = Vec::with_capacity(bytes.len() + 1);
    for line in bytes.split(|byte| matches!(byte, b'\n' | b'\r')) {
        let tokens: Vec<&[u8]> = line
            .split(|&byte| is_blank(byte))
            .filter(|token| !token.is_empty())
            .collect();
        if !tokens.is_empty() {
            tidied.extend(tokens.join(&b' '));
            tidied.push(b'\n');
        }
    }
    tidied
}

/// Escapes whatever could move a terminal's cursor or reorder a line. Newlines and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unsafe_to_show = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
    };
    if !text.contains(unsafe_to_show) {
        return Cow::Borrowed(text);
    }
    text.chars()
        .map(|c| {
            if unsafe_to_show(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

/// Like [`printable`], for a name that must stay on one line.
pub fn printable_name(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// Bytes as text, with those that are not UTF-8 written as `\xFF`.
pub fn lossless(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        let _ = write!(text, "{}", chunk.invalid().escape_ascii());
    }
    text
}

const EXCERPT_WIDTH: usize = 200;

/// One line, cut to a readable width.
pub fn shortened(line: &[u8]) -> String {
    if line.len() <= EXCERPT_WIDTH {
        return lossless(line);
    }
    let cut = (EXCERPT_WIDTH - 3..=EXCERPT_WIDTH)
        .rfind(|&at| line[at] & 0xC0 != 0x80)
        .unwrap_or(EXCERPT_WIDTH);
    format!(
        "{}... ({} more)",
        lossless(&line[..cut]),
        counted(line.len() - cut, "byte")
    )
}

/// The first `lines` lines, and how much was left out. `dropped` bytes are already missing from the
/// end.
pub fn head(bytes: &[u8], lines: usize, dropped: u64) -> String {
    let kept: Vec<&[u8]> = bytes
        .split_inclusive(|&byte| byte == b'\n')
        .take(lines)
        .collect();
    let left_out =
        (bytes.len() - kept.iter().map(|line| line.len()).sum::<usize>()) as u64 + dropped;
    let mut shown: Vec<String> = kept
        .iter()
        .map(|line| shortened(without_newline(line)))
        .collect();
    if left_out > 0 {
        shown.push(format!("... ({} more)", counted(left_out, "byte")));
    }
    shown.join("\n")
}

/// The last `lines` lines, and how much was left out. `dropped` bytes are already missing from the
/// start.
pub fn tail(bytes: &[u8], lines: usize, dropped: u64) -> String {
    let kept: Vec<&[u8]> = bytes
        .split_inclusive(|&byte| byte == b'\n')
        .rev()
        .take(lines)
        .collect();
    let left_out =
        (bytes.len() - kept.iter().map(|line| line.len()).sum::<usize>()) as u64 + dropped;
    let note = (left_out > 0).then(|| format!("... ({} before this)", counted(left_out, "byte")));
    let shown = kept
        .iter()
        .rev()
        .map(|line| shortened(without_newline(line)));
    note.into_iter().chain(shown).collect::<Vec<_>>().join("\n")
}

fn without_newline(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n")
        .or(line.strip_suffix(b"\n"))
        .unwrap_or(line)
}

/// `; did you mean ...?` with the candidate nearest to a mistyped word, or nothing if none is near.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let scored = candidates.into_iter().map(|candidate| {
        (
            strsim::jaro_winkler(&word.to_lowercase(), candidate),
            candidate,
        )
    });
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, nearest)) if score > 0.75 => format!("; did you mean `{nearest}`?"),
        _ => String::new(),
    }
}

/// A command line that a POSIX shell reads back as exactly these words.
pub fn shell_words(words: impl IntoIterator<Item = OsString>) -> String {
    let quoted = |word: OsString| {
        let word = word.to_string_lossy().into_owned();
        let is_plain = !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || "_-./=:,+@".contains(c));
        if is_plain {
            word
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    };
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_encodings_are_undone_and_nothing_else() {
        assert_eq!(
            as_unix(b"\xEF\xBB\xBF1 \r\n\r2\xFF".to_vec()),
            b"1 \n\r2\xFF"
        );
        assert_eq!(as_unix(b"\xFF\xFE1\0\r\0\n\0".to_vec()), b"1\n");
        assert_eq!(as_unix(b"\xFE\xFF\x001\0\r\0\n".to_vec()), b"1\n");
    }

    #[test]
    fn escape_codes_and_stray_bytes_are_shown_as_text() {
        assert_eq!(
            printable(&lossless(b"\x1b[2J\xFF\xED\x95\x9C\r\n")),
            "\\u{1b}[2J\\xff한\\r\n"
        );
    }

    #[test]
    fn an_excerpt_says_how_much_is_left_out() {
        assert_eq!(head(b"a\nb\nc\n", 1, 10), "a\n... (14 bytes more)");
        assert_eq!(tail(b"a\nb\nc", 2, 0), "... (2 bytes before this)\nb\nc");
        assert!(shortened("한".repeat(100).as_bytes()).ends_with("한... (102 bytes more)"));
    }
}
