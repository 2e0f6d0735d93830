//! Problems of several passes, with arguments or files, with several validators, or of answers.

use crate::fixtures::*;
use crate::support::Workspace;

/// Given `1 N` it prints N + 1, and given `2 N` it prints N - 1.
fn relay(extra: &str) -> String {
    c(&format!(
        r#"int pass, n; scanf("%d %d", &pass, &n); {extra} printf("%d\n", pass == 1 ? n + 1 : n - 1);"#
    ))
}

/// It keeps the first number in the feedback folder, and wants it back in the second pass.
fn two_passes(kind: &str, ending: &str) -> Workspace {
    let validator = c(&format!(
        r#"int pass, n, got, first = -1; fscanf(fopen(argv[1], "r"), "%d %d", &pass, &n);
        printf("%d %d\n", pass, n); fflush(stdout);
        if (scanf("%d", &got) != 1) return 43;
        char kept[4096], next[4096]; sprintf(kept, "%skept", argv[3]); sprintf(next, "%snextpass.in", argv[3]);
        if (pass == 2) {{ fscanf(fopen(kept, "r"), "%d", &first); return got == first ? 42 : 43; }}
        fprintf(fopen(kept, "w"), "%d", n); {ending}"#
    ));
    let config = format!("{MODERN}type: [{kind}]\nlimits: {{time_limit: 2}}\n");
    let space = space_with(&[
        ("p/problem.yaml", &config),
        ("p/output_validator/v.c", &validator),
        ("p/data/secret/1.in", "1 7\n"),
        ("p/data/secret/1.ans", ""),
    ]);
    space.write("good.c", relay(""));
    space
}

const HAND_ON: &str = r#"fprintf(fopen(next, "w"), "2 %d\n", got); return 42;"#;

#[test]
fn nothing_passes_between_the_runs_but_the_validators_input() {
    let smuggler = r#"FILE *f = fopen("note", pass == 1 ? "w" : "r");
        if (pass == 1) fprintf(f, "%d", n + 1), n = 0; else if (f) fscanf(f, "%d", &n);"#;
    for kind in ["multi-pass", "multi-pass, interactive"] {
        let space = two_passes(kind, HAND_ON);
        space.run("judge p good.c --json").verdict_is("AC");
        space
            .write("smuggler.c", relay(smuggler))
            .write("crash.c", relay("if (pass == 2) abort();"));
        space
            .run("judge p smuggler.c --json")
            .verdict_is("WA")
            .message_has("in pass 2");
        space.run("judge p crash.c --json").verdict_is("RE");
        space.run("export p --out q --format 2025-09").exits(0);
        space.run("judge q good.c --json").verdict_is("AC");
        space.run("judge q smuggler.c --json").verdict_is("WA");
    }
}

#[test]
fn a_validator_that_breaks_the_rules_of_passes_is_the_jurys_fault() {
    for (ending, cause) in [
        (HAND_ON.replace("2 %d", "1 %d"), "limit of 2 passes"),
        (HAND_ON.replace("42", "43"), "that it rejects"),
    ] {
        two_passes("multi-pass", &ending)
            .run("judge p good.c --json")
            .verdict_is("JE")
            .message_has(cause);
    }
}

#[test]
fn in_polygon_the_interactors_log_is_the_second_input() {
    let interactor = c(
        r#"int pass, n; fscanf(fopen(argv[1], "r"), "%d %d", &pass, &n);
        printf("%d %d\n", pass, n); fflush(stdout); if (scanf("%d", &n) != 1) return 1;
        fprintf(fopen(argv[2], "w"), pass == 1 ? "2 %d\n" : "%d\n", n);"#,
    );
    for runs in ["", "<runs><run>1</run><run>2</run></runs>"] {
        let element =
            format!(r#"<assets><interactor><source path="files/talk.c"/>{runs}</interactor>"#);
        let xml = PROBLEM_XML
            .replace(r#"count="1""#, r#"count="2""#)
            .replace("<assets>", &element);
        let space = polygon();
        space
            .write("p/problem.xml", xml)
            .write("p/files/talk.c", &interactor)
            .write("p/solutions/sum.c", relay(""));
        space
            .write("p/tests/01", "1 3\n")
            .write("p/tests/02", "1 40\n")
            .write("off.c", relay("n *= pass;"));
        // The main solution makes this answer.
        std::fs::remove_file(space.path("p/tests/02.a")).unwrap();
        space
            .run("judge p p/solutions/sum.c --json")
            .verdict_is("AC");
        space
            .run("judge p off.c --json")
            .verdict_is("WA")
            .message_has("in pass 2");
    }
}

#[test]
fn polygon_may_name_the_files() {
    let space = polygon();
    space.write(
        "p/problem.xml",
        PROBLEM_XML.replace(r#"input-file="""#, r#"input-file="sum.in""#),
    );
    space.write(
        "file.c",
        c(r#"long a, b; fscanf(fopen("sum.in", "r"), "%ld %ld", &a, &b); printf("%ld\n", a + b);"#),
    );
    space.run("judge p file.c --json").verdict_is("AC");
    space.run("judge p sum.c --json").verdict_is("RE");
}

#[test]
fn a_test_gives_its_own_arguments_and_files_and_no_others() {
    let space = icpc(MODERN);
    space
        .write("p/data/secret/1.yaml", "args: ['100']")
        .write("p/data/secret/1.files/more", "1000");
    space
        .write("p/data/secret/1.ans", "1125\n")
        .write("p/data/secret/2.in", "1 1\n")
        .write("p/data/secret/2.ans", "2\n");
    let source = c(
        r#"long a, b, more = 0; scanf("%ld %ld", &a, &b); FILE *f = fopen("more", "r");
        if (f) fscanf(f, "%ld", &more);
        printf("%ld\n", a + b + more + (argc > 1 ? atol(argv[1]) : 0));"#,
    );
    space
        .write("p/submissions/accepted/sum.c", source)
        .run("verify p")
        .exits(0);
    space.run("judge p sum.c --json").verdict_is("WA");
}

#[test]
fn every_output_validator_must_accept() {
    let space = icpc("validation: custom");
    space.write("p/output_validators/a.c", icpc_checker());
    space.write(
        "p/output_validators/b.c",
        c("return getchar() == '-' ? 43 : 42;"),
    );
    space.run("export p --out q").exits(0);
    for problem in ["p", "q"] {
        for (source, verdict) in [("sum", "AC"), ("wrong", "WA"), ("negated", "WA")] {
            space
                .run(&format!("judge {problem} {source}.c --json"))
                .verdict_is(verdict);
        }
    }
}

#[test]
fn answers_are_judged_as_they_are_handed_in() {
    let space = icpc(&format!("{MODERN}type: submit-answer"));
    space
        .write("one.txt", "25\r\n")
        .run("judge p one.txt --json")
        .verdict_is("AC");
    space
        .write("p/data/secret/2.in", "1 1\n")
        .write("p/data/secret/2.ans", "2\n")
        .write("kim/1.out", "25\n");
    space
        .run("judge p kim --json")
        .verdict_is("WA")
        .message_has("no file is named");
    space
        .write("kim/2.out", "2\n")
        .run("judge p kim --json")
        .verdict_is("AC");
    space
        .write("kim/2.txt", "3\n")
        .run("judge p kim")
        .exits(2)
        .stderr_has("both answer");
    space.run("judge p sum.c --json").verdict_is("AC");
}
