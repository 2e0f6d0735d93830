//! The `#include` lines with which a C++ source begins.
//!
//! Only what comes before all else can be compiled beforehand: a macro or a pragma above a header
//! changes its meaning.

use crate::toolchain::languages::cpp_standard::{ALL_OF_THE_LIBRARY, is_standard_header};
use crate::toolchain::tree::{TESTLIB, Tree};
use std::ops::Range;
use std::path::Path;

/// Precompiling is of use up to the last of these.
const SLOW_HEADERS: [&str; 3] = [TESTLIB, ALL_OF_THE_LIBRARY, "iostream"];
/// How the names of hardcase's own additions to a build begin.
pub const OWN: &str = "hardcase_";
#[derive(Debug, PartialEq)]
pub struct Include<'a> {
    pub header: &'a str,
    /// Counted from 1.
    pub line: usize,
    /// Where the directive stands in the source.
    pub bytes: Range<usize>,
}

pub fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// Whether a file of a build could be read in place of one of the standard library's.
pub fn hides_standard_header(path: &Path) -> bool {
    path.ends_with("stdc++.h") || path.starts_with("bits") || is_standard_header(&file_name(path))
}

/// Whether it is one of hardcase's own additions to a build.
pub fn is_added(path: &Path) -> bool {
    file_name(path).starts_with(OWN)
}

/// The program's own files: neither testlib nor what hardcase adds.
pub fn own_texts(tree: &Tree) -> impl Iterator<Item = &[u8]> {
    let own = (tree.files.iter()).filter(|(name, _)| !name.ends_with(TESTLIB) && !is_added(name));
    own.map(|(_, text)| &text[..])
}

/// The leading includes, up to the last one that is slow to compile.
pub fn prefix(source: &[u8]) -> Vec<Include<'_>> {
    let mut includes = Vec::new();
    let mut rest = source;
    while let Some(start) = past_comments(rest)
        && let Some((header, after)) = directive(start)
        && (header == TESTLIB || is_standard_header(header))
    {
        let bytes = source.len() - start.len()..source.len() - after.len();
        let line = 1 + memchr::memchr_iter(b'\n', &source[..bytes.start]).count();
        includes.push(Include {
            header,
            line,
            bytes,
        });
        rest = after;
        if includes.len() > 100 {
            break;
        }
    }
    let is_slow = |include: &Include| SLOW_HEADERS.contains(&include.header);
    includes.truncate(
        includes
            .iter()
            .rposition(is_slow)
            .map_or(0, |last| last + 1),
    );
    includes
}

/// `None` at a comment whose end depends on the joining of lines.
fn past_comments(mut text: &[u8]) -> Option<&[u8]> {
    loop {
        text = text.trim_ascii_start();
        let length = match text {
            [b'/', b'/', ..] => memchr::memchr2(b'\n', b'\r', text)?,
            [b'/', b'*', rest @ ..] => memchr::memmem::find(rest, b"*/")? + 4,
            _ => return Some(text),
        };
        let (comment, rest) = text.split_at(length);
        let mut lines = comment
            .split(|byte| b"\r\n".contains(byte))
            .map(<[u8]>::trim_ascii_end);
        let is_joined = |line: &[u8]| match comment[1] {
            b'/' => line.ends_with(b"\\") || line.ends_with(b"??/"),
            _ => line.ends_with(b"*\\") || line.ends_with(b"*??/"),
        };
        if lines.any(is_joined) {
            return None;
        }
        text = rest;
    }
}

/// The header of an `#include` that has its line to itself, and what follows its name.
fn directive(text: &[u8]) -> Option<(&str, &[u8])> {
    let text = past_spaces(text.strip_prefix(b"#")?).strip_prefix(b"include")?;
    let (close, text) = match past_spaces(text) {
        [b'<', rest @ ..] => (b'>', rest),
        [b'"', rest @ ..] => (b'"', rest),
        _ => return None,
    };
    let (name, after) = text.split_at(memchr::memchr(close, text)?);
    let after = &after[1..];
    let ends_line = matches!(past_spaces(after), [b'\n' | b'\r', ..] | [b'/', b'/', ..]);
    (ends_line && !name.is_empty()).then_some((str::from_utf8(name).ok()?, after))
}

fn past_spaces(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| b" \t".contains(byte)).count()..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(source: &str) -> String {
        let found = prefix(source.as_bytes());
        Vec::from_iter(found.iter().map(|include| include.header)).join(" ")
    }

    #[test]
    fn a_file_is_known_by_its_name_in_any_folder() {
        assert!(hides_standard_header(Path::new("lib/vector")));
        assert!(is_added(Path::new("lib/hardcase_real_testlib.h")));
        assert!(!is_added(Path::new("hardcase_mine/main.cpp")));
    }

    #[test]
    fn it_ends_with_the_last_slow_header() {
        let source = "/* a\r\n b */\n# include<cstdio> // c\r\n\n#include \"testlib.h\"\n\
                      #include <bits/stdc++.h>\n#include <vector>\n";
        assert_eq!(headers(source), "cstdio testlib.h bits/stdc++.h");
        let second = &prefix(source.as_bytes())[1];
        assert_eq!(
            (second.line, &source[second.bytes.clone()]),
            (5, "#include \"testlib.h\"")
        );
        assert_eq!(headers("#include <cstdio>\n"), "");
    }

    #[test]
    fn whatever_could_change_a_header_ends_it() {
        for before in [
            "#define _GLIBCXX_DEBUG\n",
            "#pragma GCC optimize(\"O3\")\n",
            "#if 0\n",
            "int n;\n",
            "#include \"mine.h\"\n",
            "#include <ext/rope>\n",
            "// joined \\\n",
            "// joined \\ \r\n",
            "/* ends early *\\\n/ #define int long /* */\n",
            "/* never ends\n",
            "#include <cstdio> junk\n",
        ] {
            assert_eq!(
                headers(&format!("{before}#include <bits/stdc++.h>\n")),
                "",
                "{before}"
            );
        }
    }
}
