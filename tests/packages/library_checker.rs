//! Library Checker problems.

use crate::fixtures::*;
use crate::support::needs;

const HASHES: &str = r#"{
  "example_00.in": "f251ddc12234e0da8d3b778bd0f7463fb477f16f47757f5617dc8b4ff4d4f14a",
  "example_00.out": "1121cfccd5913f0a63fec40a6ffd44ea64f9dc135c66634ba001d10bcf4302a2",
  "random_00.in": "0ccdb5a77ba5bf7687f2565a8ed97dfb9c1af45503c496fb646312239fab5101",
  "random_00.out": "9a271f2a916b0b6ee6cecb2426f0b3206ef074578be55d9bc94f6f3fe3ab86aa",
  "random_01.in": "05903910c3f1deff47263aaba1f0afcf1547bdd750df6063cea9bbe56008db01",
  "random_01.out": "9a92adbc0cee38ef658c71ce1b1bf8c65668f166bfb213644c895ccb1ad07a25"
}"#;

#[test]
fn every_command_reads_a_library_checker_problem() {
    if needs("g++") {
        every_command_reads(&library_checker(), "math/p");
    }
}

#[test]
fn the_tests_match_hash_json_and_nothing_is_written_into_the_problem() {
    if needs("g++") {
        let space = library_checker();
        let before = space.write("math/p/hash.json", HASHES).list("math/p");
        space.run("verify math/p").exits(0).stdout_has("hash.json");
        space
            .run("gen math/p --out made")
            .exits(0)
            .never_says("hash.json");
        assert_eq!(space.read("made/random_01.in"), "-1 15\n");
        assert_eq!(space.list("math/p"), before);
    }
}

#[test]
fn a_test_that_differs_from_hash_json_is_reported() {
    if needs("g++") {
        let space = library_checker();
        space
            .write("math/p/hash.json", HASHES)
            .write("math/p/info.toml", INFO_TOML.replace("15", "16"));
        space
            .run("verify math/p")
            .exits(1)
            .stdout_has("random_01.in does not match hash.json");
        space
            .run("gen math/p --out made")
            .stderr_has("random_01.in does not match hash.json");
    }
}

#[test]
fn stress_draws_from_the_problem_s_generator() {
    if needs("g++") {
        let space = library_checker();
        space
            .run("stress math/p negated.c --cases 20 --seed 1")
            .exits(0);
        let found = space
            .run("stress math/p wrong.c --cases 20 --seed 1 --json")
            .exits(1)
            .json();
        assert_eq!(found["failure"]["verdict"], "WA");
    }
}

#[test]
fn a_solution_may_fail_only_as_info_toml_allows() {
    if needs("g++") {
        for (line, code) in [
            ("allow_wa = true", 0),
            ("wrong = true", 0),
            ("allow_tle = true", 1),
            ("expect = 'RE'", 1),
        ] {
            let info = INFO_TOML.replace("expect = 'WA'", line);
            library_checker()
                .write("math/p/info.toml", info)
                .run("verify math/p")
                .exits(code);
        }
    }
}

#[test]
fn a_fault_in_info_toml_is_named() {
    for (old, new, words) in [
        ("'WA'", "'wrong'", "`expect`"),
        ("timelimit = 2", "timelimit = 0", "`timelimit`"),
    ] {
        let space = library_checker();
        space.write("math/p/info.toml", INFO_TOML.replace(old, new));
        space.run("judge math/p sum.c").exits(2).stderr_has(words);
    }
}
