use hardcase_checkers::{Reader, Strict};

fn integer(text: &str) -> Option<i64> {
    let tolerant = Reader::of_output(text.as_bytes())
        .integer(i64::MIN..=i64::MAX)
        .ok();
    assert_eq!(
        Strict::new(text.as_bytes())
            .integer("n", i64::MIN..=i64::MAX)
            .ok(),
        tolerant,
        "{text}"
    );
    tolerant
}

fn real(text: &str) -> Option<f64> {
    Reader::of_output(text.as_bytes()).real().ok()
}

#[test]
fn an_integer_has_one_spelling() {
    for value in [0, 7, -7, 100, i64::MAX, i64::MIN] {
        assert_eq!(integer(&value.to_string()), Some(value));
    }
    for text in [
        "", "-", "+3", "03", "00", "-0", "-03", "--3", "3.0", "3.", "1e3", "0x3", "1_0", "3a", "３",
    ] {
        assert_eq!(integer(text), None, "{text}");
    }
}

#[test]
fn an_integer_does_not_wrap() {
    for text in [
        "9223372036854775808",
        "-9223372036854775809",
        "18446744073709551619",
    ] {
        assert_eq!(integer(text), None, "{text}");
    }
}

#[test]
fn a_range_includes_both_bounds() {
    let mut reader = Reader::of_output(&b"-1 5\n6 -2"[..]);
    let mut next = || reader.integer(-1..=5).map_err(|fault| fault.to_string());
    assert_eq!((next(), next()), (Ok(-1), Ok(5)));
    assert_eq!(next().unwrap_err(), "line 2: 6 is not between -1 and 5");
    assert_eq!(next().unwrap_err(), "line 2: -2 is not between -1 and 5");
    assert_eq!(
        next().unwrap_err(),
        "malformed output: line 2: expected an integer, found the end"
    );
}

#[test]
fn a_real_in_an_output_is_any_finite_decimal() {
    for text in ["0.5", ".5", "+0.5", "00.50", "5e-1", "5.E-1", "0.05e+1"] {
        assert_eq!(real(text), Some(0.5), "{text}");
    }
    for text in [
        "", ".", "-", "e5", "1e", "1.2.3", "1,5", "0x1p3", "1f", "nan", "-nan", "inf", "Infinity",
        "1e999",
    ] {
        assert_eq!(real(text), None, "{text}");
    }
}

#[test]
fn a_real_is_never_read_from_part_of_a_token() {
    assert_eq!(real(&format!("1.{}", "0".repeat(4000))), Some(1.0));
    assert_eq!(real(&format!("1.{}e9", "0".repeat(5000))), None);
}

#[test]
fn a_real_in_an_input_is_spelled_plainly() {
    let plain = |text: &str| {
        Strict::new(text.as_bytes())
            .real("x", -10.0..=10.0, 0..=2)
            .ok()
    };
    for (text, value) in [
        ("0", 0.0),
        ("0.00", 0.0),
        ("-0.5", -0.5),
        ("10.00", 10.0),
        ("-10", -10.0),
    ] {
        assert_eq!(plain(text), Some(value), "{text}");
    }
    for text in [
        "+1", ".5", "5.", "01.5", "-0", "-0.0", "1e0", "1.0e0", "-", "nan", "0.125", "10.01",
    ] {
        assert_eq!(plain(text), None, "{text}");
    }
}
