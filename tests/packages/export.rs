//! `hardcase export`, and what hardcase makes of the packages that it writes.

use crate::fixtures::*;
use crate::support::{SUM_C, SUM_PY, Workspace, needs};

/// The problem `p`, with these tables in its `problem.toml`.
fn native(tables: &str) -> Workspace {
    let programs = "title = 'Sum: 100%'\nsolver = 'solver.c'\nvalidator = 'validator.c'\ngenerator = 'generator.c'\n";
    space_with(&[
        (
            "p/problem.toml",
            &format!("{programs}{tables}\n[[tests]]\nname = 'random'\ncount = 1\n"),
        ),
        ("p/statement.md", "# Sum\n\nPrint $a + b$ & *stop*.\n"),
        ("p/solver.c", SUM_C),
        ("p/validator.c", &validator(0, 1)),
        ("p/generator.c", &c(r#"puts("-5 30");"#)),
        ("p/samples/1.in", "1 2\n"),
        ("p/solutions/accepted/sum.c", SUM_C),
        ("p/solutions/wrong_answer/abs.c", &wrong()),
    ])
}

#[test]
fn every_command_reads_an_exported_folder_or_zip() {
    for out in ["q", "q.zip"] {
        let space = native("");
        space
            .run(&format!("export p --out {out}"))
            .exits(0)
            .stdout_has("2 tests and 2 solutions");
        every_command_reads(&space, out);
    }
}

#[test]
fn the_package_has_tests_solutions_the_statement_and_the_limits() {
    let space = native("[limits]\ntime = '1500ms'\nmemory = '64MiB'\n");
    space
        .run("export p --out q")
        .exits(0)
        .stdout_has("limits, for every language: 1.5")
        .stdout_has("64 MiB");
    assert_eq!(space.read("q/.timelimit"), "1.5\n");
    assert!(space.read("q/problem.yaml").contains("memory: 64\n"));
    assert_eq!(space.list("q/data/sample").len(), 2);
    assert_eq!(space.read("q/data/secret/2-random-01.ans"), "25\n");
    assert_eq!(space.read("q/submissions/wrong_answer/abs.c"), wrong());
    let statement = "\\problemname{Sum: 100\\%}\n\nPrint $a + b$ \\& \\emph{stop}.\n";
    assert_eq!(space.read("q/problem_statement/problem.en.tex"), statement);
}

#[test]
fn each_built_in_checker_decides_alike_once_exported() {
    if !needs("python3") {
        return;
    }
    for builtin in ["tokens", "tokens-nocase", "lines", "exact", "float:1e-3"] {
        let space = native(&format!("[checker]\nbuiltin = '{builtin}'\n"));
        space
            .write("in", "1 2\n")
            .write("ans", "Yes 1.0\n2\n")
            .run("export p --out q")
            .exits(0);
        for output in [
            "Yes 1.0\n2\n",
            "yes 1.0\n2\n",
            "Yes\n1.0 2",
            "Yes  1.0 \n2\n\n",
            "Yes 1.0001\n2\n",
            "Yes 1.0\n",
        ] {
            let verdict = space
                .write("out", output)
                .run("check p in out ans --json")
                .json()["verdict"]
                .clone();
            space
                .run("check q in out ans --json")
                .verdict_is(verdict.as_str().unwrap());
        }
    }
}

#[test]
fn a_checker_of_either_protocol_keeps_its_verdicts_and_words() {
    for (protocol, source) in [("testlib", testlib_checker()), ("icpc", icpc_checker())] {
        let space = native(&format!(
            "[checker]\nprogram = 'jury/check.c'\nprotocol = '{protocol}'\n"
        ));
        space
            .write("p/jury/check.c", source)
            .run("export p --out q.zip")
            .exits(0);
        space.run("judge q.zip negated.c --json").verdict_is("AC");
        space
            .run("judge q.zip wrong.c --json")
            .verdict_is("WA")
            .message_has("far off");
    }
}

#[test]
fn short_points_from_a_testlib_checker_become_a_wrong_answer() {
    let space = native("[checker]\nprogram = 'check.c'\n");
    let points =
        r#"fprintf(stderr, "points %s", found == expected ? "1.0" : "0.5"); return 7; if (labs"#;
    space
        .write("p/check.c", testlib_checker().replace("if (labs", points))
        .run("export p --out q")
        .exits(0);
    space.run("judge q sum.c --json").verdict_is("AC");
    space.run("judge q wrong.c --json").verdict_is("WA");
}

#[test]
fn a_python_checker_that_crashes_is_still_a_judge_error() {
    if needs("python3") {
        let space = native("[checker]\nprogram = 'check.py'\n");
        let checker = "import sys\nsys.exit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))\n";
        space
            .write("p/check.py", checker)
            .run("export p --out q")
            .exits(0);
        space.run("judge q wrong.c --json").verdict_is("WA");
        space
            .write("mute.c", c(""))
            .run("judge q mute.c --json")
            .verdict_is("JE");
    }
}

#[test]
fn an_interactor_of_either_protocol_keeps_its_verdicts() {
    for (protocol, right, wrong) in [("testlib", 0, 1), ("icpc", 42, 43)] {
        let space = native(&format!(
            "[interactor]\nprogram = 'talk.c'\nprotocol = '{protocol}'\n"
        ));
        let body = r#"long a, b, sum; if (fscanf(fopen(argv[1], "r"), "%ld %ld", &a, &b) != 2) return 3;
printf("%ld %ld\n", a, b); fflush(stdout); return scanf("%ld", &sum) == 1 && sum == a + b"#;
        space
            .write("p/talk.c", c(&format!("{body} ? {right} : {wrong};")))
            .run("export p --out q")
            .exits(0);
        space.run("judge q sum.c --json").verdict_is("AC");
        space.run("judge q wrong.c --json").verdict_is("WA");
    }
}

#[test]
fn a_validator_with_its_own_scripts_still_works() {
    let space = icpc("validation: custom\n");
    space.write("p/output_validators/check/source.txt", icpc_checker());
    space.write(
        "p/output_validators/check/build",
        "#!/bin/sh\ncc -x c source.txt -o run\n",
    );
    space.run("export p --out q").exits(0);
    space.run("judge q negated.c --json").verdict_is("AC");
    space.run("judge q wrong.c --json").verdict_is("WA");
}

#[test]
fn an_input_validator_keeps_the_arguments_of_its_groups() {
    let space = icpc("");
    space.write("p/data/secret/testdata.yaml", "input_validator_flags: 500");
    space
        .write("p/data/secret/1.in", "-375 400\n")
        .run("export p --out q")
        .exits(0);
    space.run("verify q").exits(0);
    space.write("in", "1 501\n").run("validate q in").exits(1);
}

#[test]
fn a_polygon_package_keeps_its_statement_and_gets_flat_validators() {
    let space = polygon();
    space
        .write("p/statement-sections/english/legend.tex", "Add them.")
        .run("export p --out q")
        .exits(0);
    assert!(
        space
            .read("q/problem_statement/problem.en.tex")
            .contains("Add them.")
    );
    let folder = space.path("q/output_validators/checker");
    assert!(
        space
            .list(&folder)
            .iter()
            .all(|name| folder.join(name).is_file())
    );
    every_command_reads(&space, "q");
}

#[test]
fn a_library_checker_problem_is_exported_with_its_headers() {
    if needs("g++") {
        let space = library_checker();
        space
            .run("export math/p --out q")
            .exits(0)
            .stdout_has("3 tests and 2 solutions");
        every_command_reads(&space, "q");
    }
}

#[test]
fn a_solution_whose_verdict_would_change_is_left_out_and_listed() {
    if needs("python3") {
        let space =
            native("[limits]\nmemory = '32MiB'\n[limits.languages.python]\nmemory = '256MiB'\n");
        add_absent_language(&space);
        space.write(
            "p/solutions/accepted/roomy.py",
            format!("room = b'x' * (64 << 20)\n{SUM_PY}"),
        );
        space
            .write("p/solutions/accepted/a.absent", "")
            .write("p/solutions/memory_limit_exceeded/big.c", SUM_C);
        let outcome = space.run("export p --out q");
        outcome
            .exits(0)
            .stdout_has("left out solutions/accepted/roomy.py: it would get MLE");
        outcome
            .stdout_has("big.c: the format has no folder for MLE")
            .stdout_has("left out solutions/accepted/a.absent");
        assert_eq!(space.list("q/submissions"), ["accepted", "wrong_answer"]);
        assert_eq!(space.list("q/submissions/accepted"), ["sum.c"]);
    }
}

#[test]
fn a_solution_that_may_fail_in_any_way_goes_to_the_folder_of_its_verdict() {
    let space = icpc(MODERN);
    space
        .write("p/submissions/rejected/exit.c", c("return 1;"))
        .run("export p --out q")
        .exits(0);
    assert_eq!(space.list("q/submissions/run_time_error"), ["exit.c"]);
}

#[test]
fn nothing_is_overwritten_and_a_failure_leaves_nothing() {
    let space = native("");
    space
        .write("q/mine", "kept")
        .run("export p --out q")
        .exits(2)
        .stderr_has("q exists");
    assert_eq!(space.list("q"), ["mine"]);
    let before = space.write("p/generator.c", c("return 1;")).list("");
    space.run("export p --out r").exits(3);
    space.run("export p --out r.zip").exits(3);
    assert_eq!(space.list(""), before);
}

#[test]
fn a_zip_has_its_folders_and_programs_build_as_they_did_here() {
    if !crate::support::needs("g++") || !crate::support::needs("javac") {
        return;
    }
    let checker = "#include <span>\nint main(int count, char **words) { return std::span(words, count).empty(); }\n";
    let java = "class Solve { public static void main(String[] words) { System.out.println(3); } }";
    let space = space_with(&[
        (
            "p/problem.toml",
            "[limits]\ntime = '2500ms'\n[checker]\nprogram = 'check.cpp'\n",
        ),
        ("p/check.cpp", checker),
        ("p/tests/1.in", "1 2\n"),
        ("p/tests/1.ans", "3\n"),
        ("p/solutions/accepted/Solve.java", java),
    ]);
    space
        .run("export p --out q.zip")
        .exits(0)
        .stderr_has("problemtools derives a time limit");
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(space.path("q.zip")).unwrap()).unwrap();
    assert!(archive.by_name("submissions/accepted/").unwrap().is_dir());
    assert!(
        archive
            .by_name("submissions/accepted/Solve_java/Solve.java")
            .is_ok()
    );
    assert_eq!(
        space
            .run("judge q.zip sum.c --json")
            .verdict_is("AC")
            .json()["time_limit_ms"],
        2500
    );
}
