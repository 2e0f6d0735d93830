//! Each bundled solution earns the verdict of the folder that it is filed in.

use crate::support::{Workspace, needs};
use std::path::Path;
use walkdir::WalkDir;

fn hold_their_verdicts(problem: &str, extension: &str, language: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("problems")
        .join(problem)
        .join("solutions");
    let paths = WalkDir::new(folder)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let paths: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect();
    assert!(!paths.is_empty(), "{problem} has no .{extension} solution");
    for path in paths {
        let verdict = match path
            .parent()
            .unwrap()
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
        {
            "accepted" => "AC",
            "wrong_answer" => "WA",
            "time_limit_exceeded" => "TLE",
            "memory_limit_exceeded" => "MLE",
            "run_time_error" => "RE",
            other => panic!("{other} names no verdict"),
        };
        Workspace::new()
            .run_args([
                "judge",
                problem,
                path.to_str().unwrap(),
                "--lang",
                language,
                "--json",
            ])
            .verdict_is(verdict);
    }
}

macro_rules! solutions {
    ($($name:ident: $problem:literal, $extension:literal, $language:literal, $tool:literal;)*) => {$(
        #[test]
        fn $name() {
            if needs($tool) {
                hold_their_verdicts($problem, $extension, $language);
            }
        }
    )*};
}

solutions! {
    rust_solutions_to_1525_hold_their_verdicts: "1525", "rs", "rust", "rustc";
    cpp_solutions_to_1525_hold_their_verdicts: "1525", "cpp", "cpp", "g++";
    java_solutions_to_1525_hold_their_verdicts: "1525", "java", "java", "javac";
    python_solutions_to_1525_hold_their_verdicts: "1525", "py", "python", "python3";
    python_solutions_to_1525_hold_their_verdicts_under_pypy: "1525", "py", "pypy", "pypy3";
    rust_solutions_to_27526_hold_their_verdicts: "27526", "rs", "rust", "rustc";
    cpp_solutions_to_27526_hold_their_verdicts: "27526", "cpp", "cpp", "g++";
    java_solutions_to_27526_hold_their_verdicts: "27526", "java", "java", "javac";
    python_solutions_to_27526_hold_their_verdicts: "27526", "py", "python", "python3";
    python_solutions_to_27526_hold_their_verdicts_under_pypy: "27526", "py", "pypy", "pypy3";
}
