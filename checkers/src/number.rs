//! The grammar of numbers. `str::parse` alone would take `+5`, `007`, `inf` and `nan`.

/// Parses `0`, or an optional `-`, a digit 1-9 and more digits.
pub(crate) fn integer(token: &[u8]) -> Option<i64> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let plain =
        token == b"0" || (matches!(digits.first(), Some(b'1'..=b'9')) && all_digits(digits));
    plain
        .then(|| std::str::from_utf8(token).ok()?.parse().ok())
        .flatten()
}

/// Parses a finite decimal: an optional sign, `12`, `12.`, `.5` or `1.5`, and an optional exponent.
pub(crate) fn real(token: &[u8]) -> Option<f64> {
    if !token
        .iter()
        .all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte))
    {
        return None;
    }
    std::str::from_utf8(token)
        .ok()?
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

/// Parses a real as test inputs spell it (no `+`, exponent, spare zero or negative zero) and counts
/// its decimals.
pub(crate) fn plain_real(token: &[u8]) -> Option<(f64, usize)> {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let mut parts = unsigned.splitn(2, |&byte| byte == b'.');
    let whole = parts.next()?;
    let decimals = parts.next();
    let spelled_well = all_digits(whole)
        && (whole.len() == 1 || whole[0] != b'0')
        && decimals.map_or(true, all_digits);
    let value = real(token).filter(|&value| spelled_well && (value != 0.0 || token[0] != b'-'))?;
    Some((value, decimals.map_or(0, <[u8]>::len)))
}

fn all_digits(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.iter().all(u8::is_ascii_digit)
}
