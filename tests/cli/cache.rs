//! The cache never changes a result.

use crate::support::{Outcome, SUM_C, Workspace};
use std::path::PathBuf;
use std::{fs, thread};
use walkdir::WalkDir;

/// A problem whose generator prints a number from a header that another header includes.
fn with_headers() -> Workspace {
    let space = Workspace::with_private_cache();
    space.write(
        "p/problem.toml",
        "solver = 'solver.c'\ngenerator = 'generator.c'\n[[tests]]\nname = 'only'\n",
    );
    space.write(
        "p/generator.c",
        "#include <stdio.h>\n#include \"lib/outer.h\"\nint main(void) { printf(\"%d 1\\n\", N); }\n",
    );
    space
        .write("p/lib/outer.h", "#include \"inner.h\"\n")
        .write("p/lib/inner.h", "#define N 1\n");
    space.write("p/solver.c", SUM_C).write("main.c", SUM_C);
    space
}

fn cached_files(space: &Workspace) -> Vec<PathBuf> {
    let paths = WalkDir::new(space.cache())
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.is_file()).collect()
}

#[test]
fn a_changed_header_or_solver_changes_the_tests() {
    let space = with_headers();
    let answer = || space.run("gen p --out -").exits(0).json()["answer"].clone();
    assert_eq!(answer(), "2\n");
    space.write("p/lib/inner.h", "#define N 5\n");
    assert_eq!(answer(), "6\n");
    space.write("p/solver.c", SUM_C.replace("a + b", "a - b"));
    assert_eq!(answer(), "4\n");
}

#[test]
fn a_submission_is_built_again_when_its_content_changes_and_only_then() {
    let space = Workspace::with_private_cache();
    space
        .sum_problem()
        .write("main.c", SUM_C)
        .run("judge sum main.c --json")
        .verdict_is("AC");
    let files = cached_files(&space);
    space
        .write("copy.c", SUM_C)
        .run("judge sum copy.c --json")
        .verdict_is("AC");
    assert_eq!(cached_files(&space), files);
    space
        .write("main.c", SUM_C.replace("a + b", "a - b"))
        .run("judge sum main.c --json")
        .verdict_is("WA");
}

#[test]
fn a_submission_gets_headers_only_through_include_and_sees_them_change() {
    let space = Workspace::new();
    space.sum_problem().write(
        "main.c",
        format!("#include \"op.h\"\n{}", SUM_C.replace('+', "OP")),
    );
    space
        .write("op.h", "#define OP +\n")
        .run("judge sum main.c --json")
        .verdict_is("CE")
        .message_has("op.h");
    space
        .run("judge sum main.c --include . --json")
        .verdict_is("AC");
    space
        .write("op.h", "#define OP -\n")
        .run("judge sum main.c --include . --json")
        .verdict_is("WA");
}

#[test]
fn processes_can_fill_one_cache_at_once() {
    let space = with_headers();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                space.run("judge p main.c --json").verdict_is("AC");
            });
        }
    });
}

#[test]
fn any_part_of_the_cache_can_be_deleted_or_cut_short() {
    let space = with_headers();
    space.run("judge p main.c --json").verdict_is("AC");
    for (parity, is_cut) in [(0, false), (1, false), (0, true), (1, true)] {
        for path in cached_files(&space).into_iter().skip(parity).step_by(2) {
            let bytes = fs::read(&path).unwrap();
            fs::remove_file(&path).unwrap();
            if is_cut {
                fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
            }
        }
        space.run("judge p main.c --json").verdict_is("AC");
    }
    fs::remove_dir_all(space.cache()).unwrap();
    space.run("judge p main.c --json").verdict_is("AC");
}

#[test]
fn the_default_cache_is_in_the_xdg_folder() {
    let space = Workspace::new();
    Outcome::of(
        space
            .command()
            .arg("list")
            .env_remove("HARDCASE_CACHE")
            .env("XDG_CACHE_HOME", space.path("xdg")),
    )
    .exits(0);
    assert_eq!(space.list("xdg"), ["hardcase"]);
}

#[test]
fn a_cache_that_cannot_be_used_is_explained() {
    let space = Workspace::new();
    space.write("file", "");
    Outcome::of(space.command().arg("list").env("HARDCASE_CACHE", "file"))
        .exits(2)
        .stderr_has("set HARDCASE_CACHE");
}
