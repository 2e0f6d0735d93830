//! The folders of testcase.ac.

use crate::programs::{VALIDATOR, array_c};
use crate::support::{Workspace, needs};

const FOLDER: &str = "repo/testcase/boj/10";

fn repository() -> Workspace {
    let workspace = Workspace::new();
    workspace.write(
        "repo/third_party/testlib/testlib.h",
        include_str!("testlib.h"),
    );
    let generator = |count: &str| {
        let print = format!(r#"printf("1\n%d\n", {count} + atoi(argv[1]) % 900);"#);
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{ {print} }}"
        )
    };
    for (name, text) in [
        (
            "metadata.yaml",
            "title: \"First\"\r\ntimeLimitMs: 1500\r\nmemoryLimitMb: 128\r\n",
        ),
        ("validator.cpp", VALIDATOR),
        ("correct.c", &array_c("n = v[0];")),
        ("rejected_high.c", &array_c("n = v[0] % 5000;")),
        ("generator.c", &generator("1")),
        ("generator_high.c", &generator("5000")),
        (
            "singlegen_1.c",
            "#include <stdio.h>\nint main(int argc, char **argv) { printf(\"1\\n%d\\n\", argc); }",
        ),
        ("singlegen_1.c.out", "1\n"),
        ("sample_1.in", "2\n4 5\n"),
        ("sample_1.out", "4\n"),
        ("testcase_1.in.txt", "1\n8\n"),
        ("testcase_1.out.txt", "8\n"),
        ("testcase_2.txt", "1\n9\n"),
    ] {
        workspace.write(format!("{FOLDER}/{name}"), text);
    }
    workspace
}

#[test]
fn every_part_of_a_folder_is_used() {
    if !needs("g++") || !needs("python3") {
        return;
    }
    let workspace = repository();
    let judged = workspace.run(&format!("judge {FOLDER} {FOLDER}/correct.c --json"));
    let tests = judged.verdict_is("AC").json()["tests"].take();
    let names = [0, 1, 2, 3, 4, 103].map(|at| tests[at]["name"].as_str().unwrap());
    let expected = "sample_1 testcase_1.in.txt testcase_2.txt singlegen_1.c \
        generator.c-01 generator_high.c-50";
    assert_eq!(names.join(" "), expected);

    workspace.write("main.py", "print(0)");
    let limits = workspace
        .run(&format!("judge {FOLDER} main.py --json"))
        .json();
    assert_eq!(
        [&limits["time_limit_ms"], &limits["memory_limit_kib"]],
        [6500, 288 << 10]
    );

    let stress = format!("stress {FOLDER} {FOLDER}/rejected_high.c --shrink-time 300s --json");
    for source in ["--cases 2", "--from-validator --cases 99"] {
        let outcome = workspace.run(&format!("{stress} --seed 1 {source}"));
        assert_eq!(outcome.failing_input("WA"), "1\n5000\n");
    }
    workspace
        .run(&format!("verify {FOLDER}"))
        .exits(0)
        .stdout_has("rejected_high.c");
    workspace.write(format!("{FOLDER}/singlegen_1.c.out"), "2\n");
    workspace
        .run(&format!("judge {FOLDER} {FOLDER}/correct.c --json"))
        .verdict_is("WA");
}

#[test]
fn a_special_judge_with_no_checker_is_not_judged_by_comparison() {
    let workspace = Workspace::new();
    workspace.write(
        "p/metadata.yaml",
        "isSpecialJudge: true\noutputOnly: true\n",
    );
    workspace.write("p/correct.c", array_c(""));
    workspace
        .run("judge p p/correct.c")
        .exits(2)
        .stderr_has("cannot be judged by comparison");
    workspace
        .run("judge p p/correct.c --checker tokens --json")
        .verdict_is("AC");
}

#[test]
fn a_tag_pins_a_standard_and_a_wrong_one_is_named() {
    if !needs("g++") {
        return;
    }
    let workspace = Workspace::new();
    let prints = "#include <cstdio>\nint main() { printf(\"%d\\n\", __cplusplus > 202002); }";
    workspace
        .write("p/correct.cpp", prints)
        .write("p/correct_old.cpp", prints);
    workspace
        .write("p/sample_1.in", "1\n")
        .write("p/sample_1.out", "1\n");
    workspace.write("p/metadata.yaml", "codes:\n  correct_old.cpp: cpp14\n");
    workspace
        .run("judge p p/correct.cpp --json")
        .verdict_is("AC");
    workspace
        .run("judge p p/correct_old.cpp --json")
        .verdict_is("WA");
    workspace.write("p/metadata.yaml", "codes:\n  correct_old.cpp: cpp15\n");
    workspace
        .run("judge p p/correct.cpp")
        .exits(2)
        .stderr_has("`cpp15` is no language tag");
}
