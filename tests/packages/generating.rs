//! Tests that are made from a package's recipes.

use crate::archives::pack;
use crate::fixtures::*;
use crate::support::Workspace;

const RECIPE: &str = "solution: /submissions/accepted/sum.c
data:
  sample: {data: {'1': {in: 1 2}}}
  secret:
    test_group.yaml: {output_validator_args: [float_tolerance, 0.001]}
    include: [sample]
    data:
      - random: {generate: 'gen.c {seed}', count: 2}
      - file: gen.c 7 {name}.in
      - kept: {copy: manual/big}
  invalid_input: {data: {high: {in: 1 100}}}
";

fn generator() -> String {
    c(
        r#"long seed = atol(argv[argc > 2 && argv[2][0] != 't' ? 2 : 1]);
        fprintf(argc > 2 && argv[2][0] == 't' ? fopen(argv[2], "w") : stdout, "%ld %ld\n", -(seed % 1000), seed % 90);"#,
    )
}

fn ungenerated() -> Workspace {
    let space = icpc(MODERN);
    std::fs::remove_dir_all(space.path("p/data")).unwrap();
    space
        .write("p/generators/generators.yaml", RECIPE)
        .write("p/generators/gen.c", generator());
    space.write("p/generators/manual/big.in", "50 50\n");
    space
}

fn tests_of(space: &Workspace, problem: &str) -> Vec<String> {
    let tests = space
        .run(&format!("gen {problem} --out -"))
        .exits(0)
        .json_lines();
    let words = |test: &serde_json::Value| {
        ["name", "input", "answer"]
            .map(|key| test[key].as_str().unwrap().trim().to_owned())
            .join(" ")
    };
    tests.iter().map(words).collect()
}

#[test]
fn generators_yaml_gives_the_names_and_seeds_of_bapctools() {
    let space = ungenerated();
    let expected = [
        "sample/1 1 2 3",
        "secret/1 1 2 3",
        "secret/1-random-1 -472 42 -430",
        "secret/2-random-2 -671 61 -610",
        "secret/3-file -7 7 0",
        "secret/4-kept 50 50 100",
    ];
    assert_eq!(tests_of(&space, "p"), expected);
    assert!(!space.path("p/data").exists());
    space.run("verify p").exits(0).stdout_has("validation-data");
    pack(&space, "", &[]);
    assert_eq!(tests_of(&space, "p.zip"), expected);
}

#[test]
fn the_generators_and_flags_serve_stress_before_any_test_is_made() {
    let space = ungenerated();
    space.write("near.c", printing("a + b").replace("%ld\\n", "%ld.0001\\n"));
    space.run("stress p near.c --cases 5 --seed 1").exits(0);
    space
        .run("stress p wrong.c --cases 5 --seed 1 --shrink-time 0s")
        .exits(1)
        .never_says("backward");
}

#[test]
fn a_generator_that_fails_is_named_with_its_test() {
    let space = ungenerated();
    space.write("p/generators/gen.c", c("return 9;"));
    space
        .run("judge p sum.c")
        .exits(2)
        .stderr_has("test secret/1-random-1: the generator generators/gen.c");
}

#[test]
fn a_standard_polygon_package_runs_its_commands() {
    let space = polygon();
    for name in ["02", "02.a"] {
        std::fs::remove_file(space.path(format!("p/tests/{name}"))).unwrap();
    }
    space.write("p/files/gen.c", generator());
    assert_eq!(tests_of(&space, "p"), ["01 1 2 3", "02 -1 1 0"]);
    space
        .run("stress p wrong.c --cases 5 --seed 1 --shrink-time 0s")
        .exits(1);
    space.write(
        "p/problem.xml",
        PROBLEM_XML.replace(r#"cmd="gen 1""#, r#"cmd="gen 8 two" from-file="two""#),
    );
    assert_eq!(tests_of(&space, "p")[1], "02 -8 8 0");
}
