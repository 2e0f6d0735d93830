use crate::however_cut;
use hardcase_checkers::internal::Blame;
use hardcase_checkers::{Reader, quote};
use std::io::{self, Read};

/// Each item as `LINE:TEXT`.
fn items(text: &str, next: impl Fn(&mut Reader) -> Option<Vec<u8>>) -> Vec<String> {
    however_cut(text.as_bytes(), |source| {
        let mut reader = Reader::of_output(source);
        let item = || {
            next(&mut reader)
                .map(|item| format!("{}:{}", reader.line_number(), item.escape_ascii()))
        };
        std::iter::from_fn(item).collect()
    })
}

fn tokens(text: &str, longest: usize) -> Vec<String> {
    items(text, |reader| reader.token(longest).unwrap().map(Vec::from))
}

fn lines(text: &str, longest: usize) -> Vec<String> {
    items(text, |reader| reader.line(longest).unwrap().map(Vec::from))
}

#[test]
fn only_spaces_tabs_and_line_ends_part_tokens() {
    assert_eq!(
        tokens(" a\tb\r\n\n c\x0Bd\0e", 9),
        ["1:a", "1:b", r"3:c\x0bd\x00e"]
    );
}

#[test]
fn lines_are_trimmed_and_empty_ones_skipped() {
    assert_eq!(
        lines("\n a  b \t\r\n\r\n \nc\nd", 9),
        ["2:a  b", "5:c", "6:d"]
    );
}

#[test]
fn a_text_of_blanks_has_nothing_in_it() {
    for text in ["", "\n", " \t\r\n", "\u{FEFF}", "\u{FEFF}\r\n"] {
        assert_eq!(
            (tokens(text, 9), lines(text, 9)),
            (vec![], vec![]),
            "{text:?}"
        );
    }
}

#[test]
fn a_byte_order_mark_is_skipped_only_at_the_start() {
    assert_eq!(tokens("\u{FEFF}a \u{FEFF}", 9), ["1:a", r"1:\xef\xbb\xbf"]);
    assert_eq!(tokens("\u{FEFF}\u{FEFF}", 9), [r"1:\xef\xbb\xbf"]);
    assert_eq!(tokens("\u{FEFE}", 9), [r"1:\xef\xbb\xbe"]);
}

#[test]
fn an_item_that_is_too_long_is_cut_one_past_the_limit() {
    assert_eq!(tokens("abc abcdef", 3), ["1:abc", "1:abcd", "1:ef"]);
    assert_eq!(
        lines("abc\nabcdef\nab    c", 3),
        ["1:abc", "2:abcd", "2:ef", "3:ab  ", "3:c"]
    );
}

#[test]
fn an_endless_item_is_cut_too() {
    assert_eq!(
        Reader::of_output(io::repeat(b'x')).token(3),
        Ok(Some(&b"xxxx"[..]))
    );
    assert_eq!(
        Reader::of_output(io::repeat(b'x')).line(3),
        Ok(Some(&b"xxxx"[..]))
    );
}

#[test]
fn blanks_do_not_count_toward_the_length_of_a_line() {
    let blanks = " \t".repeat(70_000);
    assert_eq!(
        lines(&format!("{blanks}abc{blanks}\r\nd{blanks}"), 3),
        ["1:abc", "2:d"]
    );
}

#[test]
fn an_item_may_be_longer_than_the_buffer() {
    let long = "0123456789".repeat(20_000);
    let text = format!("a\n{long}\nb");
    let expected = ["1:a", &format!("2:{long}"), "3:b"];
    assert!(tokens(&text, usize::MAX) == expected && lines(&text, usize::MAX) == expected);
}

#[test]
fn a_line_is_the_rest_after_a_token() {
    let mut reader = Reader::of_input(&b"2 a b\n3\nc d\n"[..]);
    assert_eq!(reader.integer(0..=9), Ok(2));
    assert_eq!(reader.line(9), Ok(Some(&b"a b"[..])));
    assert_eq!(reader.integer(0..=9), Ok(3));
    assert_eq!(reader.line(9), Ok(Some(&b"c d"[..])));
    assert_eq!(reader.end(), Ok(()));
}

#[test]
fn lines_agree_with_the_standard_library_on_every_short_text() {
    for code in 0..4usize.pow(6) {
        let middle: String = (0..6)
            .map(|place| ['a', ' ', '\r', '\n'][code >> (2 * place) & 3])
            .collect();
        // The lines after it keep the buffer full enough for the fast path.
        let text = format!("x\n{middle}{}", "\nyz".repeat(6));
        let numbered = (1..)
            .zip(text.split('\n').map(str::trim))
            .filter(|(_, line)| !line.is_empty());
        let expected: Vec<_> = numbered
            .map(|(number, line)| format!("{number}:{}", line.escape_debug()))
            .collect();
        assert_eq!(lines(&text, 6), expected, "{text:?}");
    }
}

#[test]
fn the_fast_path_keeps_to_the_limit() {
    assert_eq!(
        lines("a\nbcdef\ngh\nij\nkl\nmn\n", 2)[..3],
        ["1:a", "2:bcd", "2:ef"]
    );
}

#[test]
fn a_fault_is_charged_to_whoever_wrote_the_text() {
    for (mut reader, blame, prefix) in [
        (
            Reader::of_output(&b"\nx"[..]),
            Blame::Output,
            "malformed output: ",
        ),
        (Reader::of_input(&b"\nx"[..]), Blame::Input, ""),
        (
            Reader::of_answer(&b"\nx"[..]),
            Blame::Jury,
            "the jury's answer is wrong: ",
        ),
    ] {
        let fault = reader.end().unwrap_err();
        assert_eq!(
            (fault.blame(), fault.to_string()),
            (
                blame,
                format!("{prefix}line 2: expected the end, found `x`")
            )
        );
    }
}

#[test]
fn a_failed_read_is_not_the_contestants_fault() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }
    }
    assert_eq!(
        Reader::of_output(b"123".chain(Broken))
            .integer(0..=999)
            .unwrap_err()
            .blame(),
        Blame::Jury
    );
}

#[test]
fn quoted_text_is_short_and_safe_for_a_terminal() {
    assert_eq!(
        quote("\x1B[2J\"퍼즐\"\n".as_bytes()),
        r#"`\u{1b}[2J"퍼즐"\n`"#
    );
    assert_eq!(quote(b"a\xFF"), r"`a\xff`");
    assert_eq!(quote(&[b'a'; 40]), format!("`{}`", "a".repeat(40)));
    assert_eq!(quote(&[b'a'; 41]), format!("`{}...`", "a".repeat(40)));
}

#[test]
fn quoted_text_is_cut_between_characters() {
    assert_eq!(
        quote("퍼".repeat(20).as_bytes()),
        format!("`{}...`", "퍼".repeat(13))
    );
}

#[test]
fn buffered_bytes_can_be_passed_over_and_their_lines_count() {
    let text = format!("a{}b", "\n".repeat(100_000));
    let mut reader = Reader::of_output(text.as_bytes());
    let mut last = None;
    while let Some(token) = reader.token(9).unwrap().map(Vec::from) {
        last = Some((token, reader.line_number()));
        assert!(reader.buffered().iter().all(|&byte| byte == b'\n'));
        reader.consume(usize::MAX);
        assert!(reader.buffered().is_empty());
    }
    assert_eq!(last, Some((b"b".to_vec(), 100_001)));
}
