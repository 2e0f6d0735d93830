//! What a checkout leaves in place of tests that it does not have: dangling links and Git LFS
//! pointers.

use super::model::Problem;
use super::paths::{dangles, has_extension};
use crate::common::files;
use std::fs;
use std::ops::Range;
use std::path::Path;

/// A pointer has three lines, one with a SHA-256, and its specification keeps it under 1 KiB.
const LFS_POINTER_BYTES: Range<u64> = 100..1024;
const LFS_POINTER_START: &[u8] = b"version https://git-lfs.github.com/spec/";
/// Files beside a test that no verdict depends on.
const ANNOTATIONS: [&str; 9] = [
    "desc",
    "hint",
    "md",
    "png",
    "jpg",
    "jpeg",
    "svg",
    "pdf",
    "interaction",
];

/// Says which of a problem's stored inputs and answers is the first to be only a placeholder.
pub fn among_tests(problem: &Problem) -> Option<String> {
    problem
        .stored_tests()
        .flat_map(|test| [Some(&test.input), test.answer.as_ref()])
        .flatten()
        .find_map(|path| match fs::metadata(path) {
            Ok(file) if LFS_POINTER_BYTES.contains(&file.len()) => lfs_pointer(path),
            Ok(_) => None,
            Err(_) => dangling_link(path),
        })
}

/// Says so if `path`, in a folder of tests, is a dangling link that may stand for tests.
pub fn dangling_link(path: &Path) -> Option<String> {
    if has_extension(path, &ANNOTATIONS) || !dangles(path) {
        return None;
    }
    Some(format!(
        "tests are missing: {} is a link to {}, which does not exist; generate or fetch the \
         tests, or remove the link",
        path.display(),
        fs::read_link(path).unwrap_or_default().display()
    ))
}

fn lfs_pointer(path: &Path) -> Option<String> {
    let bytes = files::read_up_to(path, LFS_POINTER_BYTES.end).ok()?;
    let has_hash = || memchr::memmem::find(&bytes, b"\noid sha256:").is_some();
    (bytes.starts_with(LFS_POINTER_START) && has_hash()).then(|| {
        format!(
            "tests are missing: {} is a Git LFS pointer, not the test; run `git lfs pull`",
            path.display()
        )
    })
}
