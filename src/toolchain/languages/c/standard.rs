//! What a C++ source takes from the standard and its library.

use super::imports;
use crate::toolchain::syntax::{Code, Token};
use std::path::Path;

pub const ALL_OF_THE_LIBRARY: &str = "bits/stdc++.h";
#[rustfmt::skip]
const C_HEADERS: [&str; 12] = [
    "assert.h", "ctype.h", "errno.h", "float.h", "inttypes.h", "limits.h", "math.h", "stdint.h",
    "stdio.h", "stdlib.h", "string.h", "time.h",
];
/// With one of these, a source may read differently in a later standard.
#[rustfmt::skip]
const SIGNS_OF_NEW_SYNTAX: [&str; 20] = [
    "<=>", "__cplusplus", "__has_cpp_attribute", "__VA_OPT__", "concept", "requires", "consteval",
    "constinit", "co_await", "co_yield", "co_return", "char8_t", "explicit", "using enum", "likely",
    "unlikely", "auto(", "auto{", "(this", "elifdef",
];
/// What ordinary programs use of C++20. Beside testlib, `format` means something else before that.
#[rustfmt::skip]
const SIGNS_OF_NEW_LIBRARY: [&str; 7] = [
    "format", "ranges::", "views::", ".contains(", "starts_with", "ends_with", "popcount",
];

/// Whether a name has the form of one of the standard library's.
pub fn is_standard_header(name: &str) -> bool {
    name == ALL_OF_THE_LIBRARY
        || C_HEADERS.contains(&name)
        || name
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
}

/// New syntax, or a header of the machine's that is not the standard library's.
pub fn may_depend_on_standard(text: &[u8]) -> bool {
    let code = Code::of_cpp(text);
    let tests_feature = |token| matches!(token, Token::Word(word) if word.starts_with(b"__cpp_"));
    let is_foreign = |name: &Path| {
        let name = name.to_string_lossy();
        name.contains('/') && !name.starts_with("ext/") && !is_standard_header(&name)
    };
    let scan = imports::scan(text);
    code.has_any(&SIGNS_OF_NEW_SYNTAX)
        || code.tokens().any(tests_feature)
        || scan
            .imports
            .iter()
            .flat_map(|import| &import.paths)
            .any(|name| is_foreign(name))
}

/// Whether it is likely to need more than C++17, or could mean something else under it.
pub fn may_need_later_standard(text: &[u8]) -> bool {
    may_depend_on_standard(text) || Code::of_cpp(text).has_any(&SIGNS_OF_NEW_LIBRARY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_source_with_no_sign_of_a_later_standard_does_without_it() {
        assert!(!may_need_later_standard(
            b"#include <set>\nint contains; // format"
        ));
        for text in [
            "s.contains(1)",
            "format(\"{}\", 1)",
            "#if __cplusplus",
            "a <=> b",
        ] {
            assert!(may_need_later_standard(text.as_bytes()), "{text}");
        }
    }
}
