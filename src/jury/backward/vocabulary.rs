//! The letters and words that a validator is likely to want where its patterns allow any: those
//! that its source and the problem's samples have.

use crate::common::text;
use std::collections::HashSet;

const MAX_WORD_BYTES: usize = 40;
const MAX_WORDS: usize = 300;
const NUMBERS: &str = "0 1 2 3 4 5 7 9 10 12 25 100 -1";

/// The letters on one line, and then one word on each.
pub fn of(source: &[u8], samples: &[Vec<u8>]) -> Vec<u8> {
    let mut letters = Vec::new();
    let mut words: Vec<&[u8]> = Vec::new();
    let mut rest = source;
    while let Some((&first, after)) = rest.split_first() {
        let line = after
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let skipped = match (first, after) {
            (b'/', [b'/', ..]) | (b'#', [b'i', b'n', b'c', ..]) => line.len(),
            (b'\'', [b'\\', letter @ (b'\\' | b'\''), b'\'', ..] | [letter, b'\'', ..]) => {
                letters.push(*letter);
                2 + usize::from(after[0] == b'\\')
            }
            (b'"', _) => {
                let is_end = |&at: &usize| line[at] == b'"' && !line[..at].ends_with(b"\\");
                let end = (0..line.len()).find(is_end);
                words.extend(end.map(|end| &line[..end]));
                end.map_or(0, |end| end + 1)
            }
            _ => 0,
        };
        rest = &after[skipped..];
    }
    // Messages and patterns are no part of an input.
    words.retain(|word| {
        !word.iter().any(|byte| b"%[\\".contains(byte))
            && word.split(|&byte| byte == b' ').count() < 4
    });
    words.extend(NUMBERS.split(' ').map(str::as_bytes));
    for sample in samples {
        words.extend(sample.split(|&byte| byte == b'\n'));
        words.extend(sample.split(|&byte| text::is_blank(byte)));
    }
    let mut seen = HashSet::new();
    words.retain(|&word| (1..=MAX_WORD_BYTES).contains(&word.len()) && seen.insert(word));
    words.truncate(MAX_WORDS);
    words.insert(0, &letters);
    words.join(&b'\n')
}

#[cfg(test)]
mod tests {
    #[test]
    fn literals_and_samples_give_words_but_messages_patterns_and_comments_do_not() {
        let source = r#"#include "testlib.h"
            s = inf.readToken("[a-z]+"); // "pop"
            ensuref(s == "push" || c == '#' || c == '"', "bad word %s", s);"#;
        let vocabulary = super::of(source.as_bytes(), &[b"top 7\n".to_vec()]);
        let lines: Vec<&str> = str::from_utf8(&vocabulary).unwrap().lines().collect();
        assert_eq!(lines[..3], ["#\"", "push", "0"]);
        assert_eq!(lines[lines.len() - 2..], ["top 7", "top"]);
    }
}
