//! The programs of an ICPC package: single files, folders, and folders with scripts.

use crate::fixtures::*;
use crate::support::{SUM_C, needs};

#[test]
fn a_legacy_output_validator_runs_only_under_custom_validation() {
    let space = icpc("");
    space
        .write("p/output_validators/check.c", icpc_checker())
        .run("judge p negated.c --json")
        .verdict_is("WA");
    space
        .write("p/problem.yaml", "validation: custom\n")
        .run("judge p negated.c --json")
        .verdict_is("AC");
    space.write(
        "p/problem.yaml",
        "validation: custom\nvalidator_flags: signed\n",
    );
    space
        .run("judge p negated.c --json")
        .verdict_is("WA")
        .message_has("far off");
}

#[test]
fn a_2025_09_output_validator_runs_by_being_there() {
    for place in ["output_validator/check.c", "output_validator/check/check.c"] {
        icpc(MODERN)
            .write(format!("p/{place}"), icpc_checker())
            .run("judge p negated.c --json")
            .verdict_is("AC");
    }
}

#[test]
fn custom_validation_needs_a_validator() {
    let space = icpc("validation: custom\n");
    space
        .run("judge p sum.c")
        .exits(2)
        .stderr_has("the package has none");
}

#[test]
fn the_sources_of_a_folder_are_built_together() {
    let space = icpc("validation: custom\n");
    space.write(
        "p/output_validators/check/body.c",
        icpc_checker().replace("int main", "int body"),
    );
    space.write(
        "p/output_validators/check/body.h",
        "int body(int, char **);\n",
    );
    space.write(
        "p/output_validators/check/start.c",
        format!("#include \"body.h\"\n{}", c("return body(argc, argv);")),
    );
    space.write(
        "p/submissions/accepted/parts/add.c",
        "long add(long a, long b) { return -a - b; }\n",
    );
    space.write(
        "p/submissions/accepted/parts/io.c",
        format!("long add(long, long);\n{}", printing("add(a, b)")),
    );
    space
        .run("verify p")
        .exits(0)
        .stdout_has("2 solutions")
        .never_says("skipped");
}

#[test]
fn a_python_folder_starts_at_its_main_file() {
    if needs("python3") {
        let space = icpc("");
        space.write(
            "p/submissions/accepted/parts/add.py",
            "def add(a, b):\n    return a + b\n",
        );
        let main = "from add import add\nprint(add(*map(int, input().split())))\n";
        space.write("p/submissions/accepted/parts/__main__.py", main);
        space.run("verify p").exits(0).stdout_has("2 solutions");
    }
}

#[test]
fn a_folder_starts_at_the_entry_point_that_the_package_names() {
    if needs("python3") {
        let space = icpc(MODERN);
        space.write(
            "p/submissions/accepted/parts/add.py",
            "def add(a, b):\n    return a + b\n",
        );
        space.write(
            "p/submissions/accepted/parts/solve.py",
            "from add import add\nprint(add(*map(int, input().split())))\n",
        );
        space.write(
            "p/submissions/submissions.yaml",
            "accepted/parts: {entrypoint: solve.py}",
        );
        space.run("verify p").exits(0).stdout_has("2 solutions");
    }
}

#[test]
fn a_build_script_makes_the_validator() {
    let space = icpc("validation: custom\n");
    space.write("p/output_validators/check/source.txt", icpc_checker());
    space.write(
        "p/output_validators/check/build",
        "#!/bin/sh\ncc -x c source.txt -o run\n",
    );
    space.run("judge p negated.c --json").verdict_is("AC");
    space.run("judge p wrong.c --json").verdict_is("WA");
    space.write(
        "p/output_validators/check/build",
        "#!/bin/sh\necho no luck >&2\nexit 1\n",
    );
    space.run("judge p sum.c").exits(3).stdout_has("no luck");
}

#[test]
fn a_run_script_needs_no_build_and_finds_its_own_files() {
    let space = icpc(MODERN);
    let run = "#!/bin/sh\nread found\n[ \"$found\" = \"$(cat \"$(dirname \"$0\")/word\")\" ] && exit 42\nexit 43\n";
    space
        .write("p/output_validator/run", run)
        .write("p/output_validator/word", "7\n");
    space
        .write("seven.c", printing("7L"))
        .run("judge p seven.c --json")
        .verdict_is("AC");
    space.run("judge p sum.c --json").verdict_is("WA");
}

#[test]
fn every_input_validator_must_accept_a_test() {
    let space = icpc("");
    space.write(
        "p/input_validators/strict/run",
        "#!/bin/sh\ngrep -q -- - && exit 43\nexit 42\n",
    );
    space
        .run("verify p")
        .exits(1)
        .stdout_has("test secret/1")
        .never_says("test sample/1");
}

#[test]
fn constants_are_filled_into_programs() {
    let space = icpc(&format!("{MODERN}constants:\n  nothing: 0\n"));
    space.write(
        "p/submissions/accepted/sum.c",
        SUM_C.replace("a + b", "a + b + {{nothing}}"),
    );
    space.run("verify p").exits(0).stdout_has("1 solution");
}
