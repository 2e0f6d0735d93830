//! One problem, to add two integers, in each format.

use crate::support::{Outcome, SUM_C, Workspace};

pub const MODERN: &str = "problem_format_version: 2025-09\nname: {en: Sum}\nuuid: 5c1e\n";

/// A C program whose `main` has this body.
pub fn c(body: &str) -> String {
    let headers =
        ["stdio", "stdlib", "string", "time"].map(|name| format!("#include <{name}.h>\n"));
    format!(
        "{}int main(int argc, char **argv) {{\n{body}\n}}\n",
        headers.concat()
    )
}

/// A solution that prints this expression of `a` and `b`.
pub fn printing(expression: &str) -> String {
    SUM_C.replace("a + b", expression)
}

/// It is right on `1 2` only.
pub fn wrong() -> String {
    printing("labs(a) + b").replace("<stdio.h>", "<stdio.h>\n#include <stdlib.h>")
}

/// It accepts the answer and its negative, by testlib's convention.
pub fn testlib_checker() -> String {
    c(r#"long found, expected; char rest;
if (fscanf(fopen(argv[2], "r"), "%ld %c", &found, &rest) != 1) { fputs("wrong output format no number", stderr); return 2; }
if (fscanf(fopen(argv[3], "r"), "%ld", &expected) != 1) return 3;
if (labs(found) != labs(expected)) { fputs("wrong answer far off", stderr); return 1; }"#)
}

/// The same by the ICPC convention, but with the flag `signed` it accepts only the answer.
pub fn icpc_checker() -> String {
    c(
        r#"long found, expected; char path[4096], rest; int is_signed = argc > 4 && !strcmp(argv[4], "signed");
if (fscanf(fopen(argv[2], "r"), "%ld", &expected) != 1) return 1;
if (scanf("%ld %c", &found, &rest) == 1 && (found == expected || (!is_signed && found == -expected))) return 42;
sprintf(path, "%sjudgemessage.txt", argv[3]);
fputs("far off", fopen(path, "w"));
return 43;"#,
    )
}

/// It takes two integers, of which the second is at most its first argument, or else 99.
pub fn validator(valid: u8, invalid: u8) -> String {
    c(&format!(
        r#"long a, b, most = argc > 1 && atol(argv[1]) ? atol(argv[1]) : 99; char rest;
return scanf("%ld %ld %c", &a, &b, &rest) == 2 && b <= most ? {valid} : {invalid};"#
    ))
}

pub fn space_with(files: &[(&str, &str)]) -> Workspace {
    let space = Workspace::new();
    space
        .write("sum.c", SUM_C)
        .write("wrong.c", wrong())
        .write("negated.c", printing("-(a + b)"));
    for (name, text) in files {
        space.write(name, text);
    }
    space
}

/// The ICPC package `p`, with this `problem.yaml`.
pub fn icpc(config: &str) -> Workspace {
    space_with(&[
        ("p/problem.yaml", config),
        ("p/.timelimit", "2\n"),
        ("p/data/sample/1.in", "1 2\n"),
        ("p/data/sample/1.ans", "3\n"),
        ("p/data/secret/1.in", "-5 30\n"),
        ("p/data/secret/1.ans", "25\n"),
        ("p/input_validators/range.c", &validator(42, 43)),
        ("p/submissions/accepted/sum.c", SUM_C),
    ])
}

pub const PROBLEM_XML: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="3" short-name="sum">
  <names><name language="russian" value="Сумма"/><name language="english" value="Sum"/></names>
  <judging input-file="" output-file="" run-count="1">
    <testset name="tests">
      <time-limit>1500</time-limit>
      <memory-limit>134217728</memory-limit>
      <test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual" sample="true"/><test cmd="gen 1" method="generated"/></tests>
    </testset>
  </judging>
  <assets>
    <checker type="testlib">
      <source path="files/check.c" type="c.gcc"/>
      <testset><test-count>0</test-count><tests/></testset>
    </checker>
    <validators><validator><source path="files/val.c" type="c.gcc"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/sum.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/wrong.c" type="c.gcc"/></solution>
    </solutions>
  </assets>
</problem>
"#;

/// The Polygon package `p`.
pub fn polygon() -> Workspace {
    space_with(&[
        ("p/problem.xml", PROBLEM_XML),
        ("p/tests/01", "1 2\r\n"),
        ("p/tests/01.a", "3\r\n"),
        ("p/tests/02", "-5 30\n"),
        ("p/tests/02.a", "25\n"),
        ("p/files/check.c", "#include \"library.h\"\n"),
        ("p/files/library.h", &testlib_checker()),
        ("p/files/val.c", &validator(0, 3)),
        ("p/solutions/sum.c", SUM_C),
        ("p/solutions/wrong.c", &wrong()),
    ])
}

pub const INFO_TOML: &str = "title = 'Sum'\ntimelimit = 2\nforum = ''\n[params]\nSTEP = 15\n\
    [[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'random.cpp'\nnumber = 2\n\
    [[solutions]]\nname = 'wa.cpp'\nexpect = 'WA'\n";

/// The Library Checker problem `math/p`. Its tests are `1 2`, `0 0` and `-1 15`.
pub fn library_checker() -> Workspace {
    let generator =
        c(r#"long seed = atol(argv[1]); printf("%ld %lld\n", -draw(seed), draw(seed) * STEP);"#);
    space_with(&[
        (
            "common/random.h",
            "static long draw(long seed) { return (seed % 5 + 5) % 5; }\n",
        ),
        ("math/p/info.toml", INFO_TOML),
        ("math/p/checker.cpp", &testlib_checker()),
        (
            "math/p/verifier.cpp",
            &format!("#include \"params.h\"\n{}", validator(0, 3)),
        ),
        ("math/p/gen/example_00.in", "1 2\n"),
        (
            "math/p/gen/random.cpp",
            &format!("#include \"random.h\"\n#include \"../params.h\"\n{generator}"),
        ),
        (
            "math/p/sol/correct.cpp",
            &format!("#include \"../params.h\"\n{SUM_C}"),
        ),
        ("math/p/sol/wa.cpp", &wrong()),
    ])
}

/// Adds the language of `.absent` files, which is not installed.
pub fn add_absent_language(space: &Workspace) {
    let table = "[absent]\nextensions = ['absent']\nprograms = ['no-such-compiler']\nrun = ['{tool}', '{source}']\n";
    space.write(".config/hardcase/languages.toml", table);
}

/// The names of the tests in the output of `judge --json`.
#[track_caller]
pub fn test_names(outcome: &Outcome) -> Vec<String> {
    outcome.json()["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["name"].as_str().unwrap().to_owned())
        .collect()
}

/// `judge`, `check`, `verify` and `gen` all work on a problem whose first test is `1 2`.
#[track_caller]
pub fn every_command_reads(space: &Workspace, problem: &str) {
    space
        .run(&format!("judge {problem} sum.c --json"))
        .verdict_is("AC");
    space
        .run(&format!("judge {problem} wrong.c --json"))
        .verdict_is("WA");
    space
        .write("in", "4 5\n")
        .write("nine", "9\n")
        .write("ten", "10\n");
    space
        .run(&format!("check {problem} in nine --json"))
        .verdict_is("AC");
    space
        .run(&format!("check {problem} in ten nine --json"))
        .verdict_is("WA");
    space.run(&format!("verify {problem}")).exits(0);
    let tests = space
        .run(&format!("gen {problem} --out -"))
        .exits(0)
        .json_lines();
    assert_eq!(
        (&tests[0]["input"], &tests[0]["answer"]),
        (&"1 2\n".into(), &"3\n".into())
    );
    space.run(&format!("gen {problem} --out made")).exits(0);
    space.run("judge made wrong.c --json").verdict_is("WA");
}
