//! Running a program that is built with sanitizers, and reading what stopped it.
//!
//! What is read here goes into a message, and never decides a verdict.

use crate::common::text;
use crate::common::units::MIB;
use crate::sandbox::Sandbox;
use std::collections::BTreeMap;
use std::fs;

/// A sanitizer adds its process id to this.
const LOG: &str = ".hardcase-sanitizer";
const MAX_CALLERS: usize = 3;
/// Leaks are no fault in a contest, and looking for them takes a `fork`.
const OPTIONS: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:handle_abort=1:handle_sigill=1:detect_stack_use_after_return=0:\
         quarantine_size_mb=64",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];

/// Whether this command builds with the sanitizers of GCC or Clang.
pub fn is_in(build: &[String]) -> bool {
    build.iter().any(|word| word.starts_with("-fsanitize="))
}

/// The options in a language's `own` variables come last, and so hold.
pub fn environment(own: &BTreeMap<String, String>) -> impl Iterator<Item = (String, String)> {
    OPTIONS.into_iter().map(|(name, options)| {
        let own = own.get(name).map_or("", String::as_str);
        let value = format!("{options}:log_path={{scratch}}/{LOG}:{own}");
        (name.to_owned(), value)
    })
}

/// The report that the last run in `sandbox` left.
pub fn log(sandbox: &Sandbox) -> Option<String> {
    let entries = fs::read_dir(sandbox.scratch_outside()).ok()?.flatten();
    let name = entries
        .map(|entry| entry.file_name())
        .find(|name| name.as_encoded_bytes().starts_with(LOG.as_bytes()))?;
    Some(text::lossless(&sandbox.take(name, MIB).ok()?))
}

/// The kind of error in `report`, and where it is among the program's `own` files.
pub fn diagnosis(report: &str, own: &[&str]) -> Option<String> {
    let lines: Vec<&str> = report.lines().collect();
    let (start, kind) = (0..lines.len()).find_map(|at| Some((at, kind_at(&lines, at)?)))?;
    let is_about_memory = |line: &&str| line.contains(" is located ");
    let mut stack: Vec<String> = lines[start..]
        .iter()
        .take_while(|line| !is_about_memory(line) && !line.starts_with("SUMMARY"))
        .filter_map(|line| place_in(line, own))
        .collect();
    stack.dedup();
    let mut message = match stack.first() {
        Some(place) => format!("{kind} at {place}"),
        None => kind,
    };
    for caller in stack.iter().skip(1).take(MAX_CALLERS) {
        message += &format!("\ncalled from {caller}");
    }
    message.extend(origins(&lines[start..], own));
    Some(message)
}

/// What went wrong, if the line `at` begins a report.
fn kind_at(lines: &[&str], at: usize) -> Option<String> {
    let line = lines[at];
    let short = |kind: &str| Some(text::shortened(kind.trim().as_bytes()));
    if let Some((_, kind)) = line.split_once(": runtime error: ") {
        return short(kind);
    }
    if let Some((_, rest)) = line.split_once("ERROR: AddressSanitizer: ") {
        let ends = [" on ", " (", ": "].iter().filter_map(|end| rest.find(end));
        return short(&match &rest[..ends.min().unwrap_or(rest.len())] {
            "ABRT" => cause_of_abort(&lines[..at]),
            "SEGV" => "invalid memory access (SEGV)".to_owned(),
            kind => kind.to_owned() + &access_in(&lines[at..]).unwrap_or_default(),
        });
    }
    if line.starts_with("thread '") && line.contains(" panicked at ") {
        return short(lines.get(at + 1)?);
    }
    short(
        line.strip_prefix("Exception in thread \"")?
            .split_once("\" ")?
            .1,
    )
}

/// ` (read of 4 bytes)`.
fn access_in(lines: &[&str]) -> Option<String> {
    let (verb, rest) = lines.get(1)?.split_once(" of size ")?;
    let size = rest.split(' ').next()?;
    Some(format!(" ({} of {size} bytes)", verb.to_lowercase()))
}

fn cause_of_abort(before: &[&str]) -> String {
    let cause = before.iter().rev().find_map(|line| {
        if let Some((_, thrown)) = line.split_once("after throwing an instance of ") {
            return Some(format!("uncaught exception {thrown}"));
        }
        let (_, condition) = line.rsplit_once("Assertion ")?;
        Some(format!("assertion {}", condition.trim_end_matches('.')))
    });
    cause.unwrap_or_else(|| "abort".to_owned())
}

/// Where the memory of a bad access was allocated and freed.
fn origins(lines: &[&str], own: &[&str]) -> Vec<String> {
    let origin = |at: usize| {
        let (verb, _) = lines[at].split_once(" by thread ")?;
        let stack = lines[at + 1..].iter().take_while(|line| !line.is_empty());
        let place = stack.filter_map(|line| place_in(line, own)).next()?;
        let verb = verb.trim_start_matches("previously ");
        Some(format!("\nthe memory was {verb} at {place}"))
    };
    (0..lines.len()).filter_map(origin).collect()
}

/// The first `file:line` in `line` whose file is among `own`.
fn place_in(line: &str, own: &[&str]) -> Option<String> {
    own.iter().find_map(|file| {
        line.match_indices(&format!("{file}:"))
            .find_map(|(at, found)| {
                let before = line[..at].trim_end_matches("./");
                let is_whole = before.is_empty()
                    || before.ends_with([' ', '('])
                    || before.ends_with("/build/");
                let number = line[at + found.len()..]
                    .split(|c: char| !c.is_ascii_digit())
                    .next()?;
                (is_whole && !number.is_empty()).then(|| format!("{file}:{number}"))
            })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(report: &str) -> String {
        diagnosis(report, &["main.cpp", "lib/tree.h", "main.rs", "Main.java"]).unwrap()
    }

    #[test]
    fn a_bad_access_is_placed_in_the_own_files_and_not_in_the_library() {
        let report = "==2==ERROR: AddressSanitizer: heap-use-after-free on address 0x6 at pc 0x4
WRITE of size 8 at 0x6 thread T0
    #0 0x4 in std::copy /usr/include/c++/12/domain.cpp:431
    #1 0x4 in Tree::add(int) /scratch/build/lib/tree.h:9
    #2 0x4 in main ./main.cpp:12

0x6 is located 0 bytes inside of 8-byte region
freed by thread T0 here:
    #0 0x7 in operator delete ../../src/asan_new_delete.cpp:164
    #1 0x4 in main main.cpp:7

previously allocated by thread T0 here:
    #1 0x4 in main main.cpp:5
";
        assert_eq!(
            read(report),
            "heap-use-after-free (write of 8 bytes) at lib/tree.h:9\ncalled from main.cpp:12\n\
             the memory was freed at main.cpp:7\nthe memory was allocated at main.cpp:5"
        );
    }

    #[test]
    fn an_abort_is_named_by_its_assertion() {
        let report = "stl_vector.h:1123: operator[]: Assertion '__n < this->size()' failed.
==2==ERROR: AddressSanitizer: ABRT on unknown address 0x0
    #5 0x4 in main main.cpp:5";
        assert_eq!(
            read(report),
            "assertion '__n < this->size()' failed at main.cpp:5"
        );
    }

    #[test]
    fn each_runtime_gives_a_kind_and_a_line() {
        for (report, expected) in [
            (
                "main.cpp:3:9: runtime error: division by zero\n    #0 0x4 in main main.cpp:3",
                "division by zero at main.cpp:3",
            ),
            (
                "thread 'main' (2) panicked at main.rs:4:5:\nattempt to add with overflow",
                "attempt to add with overflow at main.rs:4",
            ),
            (
                "Exception in thread \"main\" java.lang.AssertionError\n\tat Main.f(Main.java:8)",
                "java.lang.AssertionError at Main.java:8",
            ),
        ] {
            assert_eq!(read(report), expected);
        }
        assert_eq!(diagnosis("main.cpp:3: x = 5", &["main.cpp"]), None);
    }
}
