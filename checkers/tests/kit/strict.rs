use hardcase_checkers::internal::{Blame, place};
use hardcase_checkers::{Fault, Strict};

fn complaint<T: std::fmt::Debug>(outcome: Result<T, Fault>) -> String {
    let fault = outcome.unwrap_err();
    assert_eq!(fault.blame(), Blame::Input);
    fault.to_string()
}

#[test]
fn a_clean_input_is_read_to_its_end() -> Result<(), Fault> {
    let mut input = Strict::new(b"1 -2 3\n\nabba 0.25\n");
    assert_eq!(input.integers("a", 3, -2..=3)?, [1, -2, 3]);
    assert_eq!(input.integers("b", 0, 0..=0)?, []);
    assert_eq!(input.word("s", 1..=4, "ab")?, b"abba");
    input.space()?;
    assert_eq!(input.real("x", 0.0..=1.0, 2..=2)?, 0.25);
    assert!(!input.at_end());
    input.newline()?;
    assert!(input.at_end());
    Ok(())
}

#[test]
fn the_offending_byte_is_named() {
    let cases: [(&[u8], &str); 12] = [
        (b"", "expected a, found the end of the file"),
        (
            b"\xEF\xBB\xBF1 2\n",
            "expected a, found a byte-order mark (0xEF 0xBB 0xBF)",
        ),
        (
            b"\xFF\xFE1\0",
            "expected a, found a UTF-16 byte-order mark (0xFF 0xFE)",
        ),
        (
            b"\xFE\xFF\x001",
            "expected a, found a UTF-16 byte-order mark (0xFE 0xFF)",
        ),
        (b"\n1 2\n", "expected a, found the end of the line (0x0A)"),
        (b"1  2\n", "expected a, found a space (0x20)"),
        (b"1\t2\n", "expected a space, found a tab (0x09)"),
        (b"1\xC2\xA02\n", "expected a space, found byte 0xC2"),
        (
            b"1 2 \n",
            "expected the end of the line, found a space (0x20)",
        ),
        (
            b"1 2\r\n",
            "expected the end of the line, found a carriage return (0x0D)",
        ),
        (b"1 2\0", "expected the end of the line, found byte 0x00"),
        (
            b"1 2",
            "expected the end of the line, found the end of the file",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(
            complaint(Strict::new(text).integers("a", 2, 0..=9)),
            expected
        );
    }
}

#[test]
fn a_bad_value_is_shown_with_its_rule() {
    assert_eq!(
        complaint(Strict::new(b"10").integer("N", 1..=9)),
        "N must be an integer from 1 to 9, found `10`"
    );
    assert_eq!(
        complaint(Strict::new(b"0.5").real("p", 0.0..=1.0, 2..=3)),
        "p must be a number from 0 to 1 with 2 to 3 decimals, found `0.5`"
    );
    assert_eq!(
        complaint(Strict::new(b"aba").word("s", 1..=2, "ab")),
        "s must be 1 to 2 characters long, found `aba`"
    );
    assert_eq!(
        complaint(Strict::new(b"abc").word("s", 1..=9, "ab")),
        "expected a character of s (one of `ab`), found `c` (0x63)"
    );
}

#[test]
fn places_count_from_one() {
    for (offset, line, column) in [(0, 1, 1), (2, 1, 3), (3, 2, 1), (5, 3, 2), (99, 3, 2)] {
        assert_eq!(
            place(b"ab\n\nc", offset),
            format!("line {line}, column {column}")
        );
    }
}
