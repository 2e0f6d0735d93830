//! Problems that lack some of their tests. `wrong.c` passes the samples.

use crate::archives::pack;
use crate::fixtures::*;
use crate::support::Workspace;
use std::fs;
use std::os::unix::fs::symlink;

const RECIPE: &str = "data:
  sample:
    data:
      '1': {in: 1 2}
  secret:
    data:
      - negative: gen.py -5
      - random: {generate: 'gen.py {seed}', count: 2}
";

fn samples_only() -> Workspace {
    let space = icpc("");
    fs::remove_dir_all(space.path("p/data/secret")).unwrap();
    space
}

#[track_caller]
fn is_refused(space: &Workspace, problem: &str, cause: &str) {
    for command in [
        "judge # wrong.c",
        "verify #",
        "gen # --out -",
        "export # --out q",
    ] {
        space
            .run(&command.replace('#', problem))
            .exits(2)
            .stderr_has(cause);
    }
}

#[test]
fn a_recipe_whose_generator_is_missing_is_refused() {
    let space = samples_only();
    space.write("p/generators/generators.yaml", RECIPE);
    is_refused(&space, "p", "p/generators/gen.py, which does not exist");
    pack(&space, "", &[]);
    is_refused(&space, "p.zip", "generators/gen.py, which does not exist");
}

#[test]
fn a_command_that_needs_no_tests_still_works() {
    samples_only()
        .write("p/generators/generators.yaml", RECIPE)
        .run("check p p/data/sample/1.in p/data/sample/1.ans --json")
        .verdict_is("AC");
}

#[test]
fn any_other_sign_of_secret_tests_is_enough() {
    for file in [
        "p/generators/random.py",
        "p/data/generate.sh",
        "p/data/secret/1.ans",
        "p/data/secret/large/testdata.yaml",
        "p/data/secret/1.in.gz",
    ] {
        is_refused(samples_only().write(file, ""), "p", file);
    }
}

#[test]
fn samples_with_no_sign_of_more_pass_with_a_warning() {
    let space = samples_only();
    for _ in ["data/secret is missing", "it is empty"] {
        space
            .run("judge p wrong.c --json")
            .verdict_is("AC")
            .stderr_has("rests on the samples alone");
        space.write("p/data/secret/.gitkeep", "");
    }
}

#[test]
fn a_package_is_refused_until_its_last_test_is_generated_and_then_loads_in_silence() {
    let space = samples_only();
    space.write("p/generators/generators.yaml", RECIPE);
    for name in ["1-negative", "2-random-1", "3-random-2"] {
        is_refused(&space, "p", "gen.py");
        space
            .write(format!("p/data/secret/{name}.in"), "1 1\n")
            .write(format!("p/data/secret/{name}.ans"), "2\n");
    }
    space
        .run("judge p sum.c --json")
        .verdict_is("AC")
        .never_says("warning");
}

#[test]
fn a_recipe_that_cannot_be_read_draws_a_warning() {
    icpc("")
        .write("p/generators/generators.yaml", "data: [")
        .run("judge p sum.c")
        .exits(0)
        .stderr_has("cannot tell whether all tests are generated");
}

#[test]
fn a_dangling_link_among_the_tests_is_refused() {
    for link in [
        "p/data/secret/2.in",
        "p/data/secret/large",
        "p/data/sample/2.ans",
    ] {
        let space = icpc("");
        symlink("gone", space.path(link)).unwrap();
        is_refused(&space, "p", &format!("{link} is a link to gone"));
    }
    let space = space_with(&[
        ("p/problem.toml", ""),
        ("p/samples/1.in", "1 2\n"),
        ("p/samples/1.ans", "3\n"),
    ]);
    symlink("gone", space.path("p/tests")).unwrap();
    is_refused(&space, "p", "p/tests is a link to gone");
}

#[test]
fn a_git_lfs_pointer_is_no_test() {
    let hash = "5e".repeat(32);
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{hash}\nsize 7\n");
    for (space, file) in [
        (icpc(""), "p/data/secret/1.in"),
        (polygon(), "p/tests/02.a"),
        (space_with(&[("p/1.in", "1 2\n")]), "p/1.out"),
    ] {
        let cause = format!("{file} is a Git LFS pointer, not the test; run `git lfs pull`");
        is_refused(space.write(file, &pointer), "p", &cause);
    }
}

#[test]
fn a_polygon_package_must_have_as_many_tests_as_it_counts() {
    let space = polygon();
    space.write("p/problem.xml", PROBLEM_XML.replace("count>2<", "count>3<"));
    is_refused(&space, "p", "tests/03 is missing");
    let unlisted = PROBLEM_XML.replace("<test-count>2</test-count>", "");
    space.write("p/problem.xml", unlisted.replace("<test ", "<other "));
    is_refused(&space, "p", "neither <test-count> nor <tests>");
}
