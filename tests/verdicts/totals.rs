//! Counts, and whom a failure is put down to.

use crate::support::{Workspace, needs};
use std::collections::HashMap;

#[test]
fn tests_that_pass_after_a_failed_group_are_counted_and_timed() {
    let workspace = Workspace::new();
    let groups = "[[groups]]\nname = 'a'\npoints = 30\n[[groups]]\nname = 'b'\npoints = 70\n";
    workspace.write("p/problem.toml", groups);
    for (name, number) in [("a/1", 1), ("a/2", 2), ("b/1", 100), ("b/2", 200)] {
        for extension in ["in", "ans"] {
            workspace.write(format!("p/tests/{name}.{extension}"), format!("{number}\n"));
        }
    }
    let slow_and_right_from_100 = r#"#include <stdio.h>
#include <time.h>
int main(void) {
    int n;
    scanf("%d", &n);
    while (n >= 100 && clock() < CLOCKS_PER_SEC / 5);
    printf("%d\n", n >= 100 ? n : 0);
}"#;
    workspace.write("s.c", slow_and_right_from_100);
    let outcome = workspace.run("judge p s.c --json --csv r.csv");
    let json = outcome.verdict_is("WA").json();
    assert!(json["score"] == 70.0 && json["passed"] == 2, "{json}");
    let table = workspace.read("r.csv");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let row: HashMap<String, String> = reader.deserialize().next().unwrap().unwrap();
    assert_eq!(row["passed"], "2");
    assert!(row["cpu_ms"].parse::<u64>().unwrap() >= 200, "{table}");
}

#[test]
fn a_reference_that_prints_crlf_passes_the_exact_checker() {
    if !needs("python3") {
        return;
    }
    let workspace = Workspace::new();
    let printing = |text: &str| format!("#include <stdio.h>\nint main(void) {{ puts({text:?}); }}");
    workspace
        .write(
            "p/problem.toml",
            "solver = 'ref.c'\n[checker]\nbuiltin = 'exact'",
        )
        .write("p/ref.c", printing("1,2\r"))
        .write("p/tests/1.in", "1\n")
        .write("unix.c", printing("1,2"))
        .write("spaced.c", printing("1,2 "));
    workspace.run("export p --out q").exits(0);
    for problem in ["p", "q"] {
        for (name, verdict) in [("p/ref.c", "AC"), ("unix.c", "AC"), ("spaced.c", "WA")] {
            let line = format!("judge {problem} {name} --json");
            workspace.run(&line).verdict_is(verdict);
        }
    }
}

#[test]
fn a_flood_of_queries_that_outlasts_the_interactor_is_tle() {
    let slow_interactor = r#"#include <signal.h>
#include <stdio.h>
#include <unistd.h>
int main(void) {
    signal(SIGPIPE, SIG_IGN);
    for (char line[99]; fgets(line, sizeof line, stdin); usleep(2000)) puts("pong"), fflush(stdout);
    return 43;
}"#;
    let flood = r#"#include <stdio.h>
int main(void) { for (;;) puts("ping"), fflush(stdout); }"#;
    let config = "[interactor]\nprogram = 'i.c'\nprotocol = 'icpc'\n\
        [limits]\ntime = '200ms'\njury_time = '3s'";
    let workspace = Workspace::new();
    workspace
        .write("p/problem.toml", config)
        .write("p/i.c", slow_interactor)
        .write("p/tests/1.in", "1\n")
        .write("flood.c", flood);
    workspace.run("judge p flood.c --json").verdict_is("TLE");
}

#[test]
fn a_comment_in_a_generator_does_not_store_its_tests_again() {
    let workspace = Workspace::with_private_cache();
    let generator =
        "#include <stdio.h>\nint main(int n, char **args) { printf(\"%999s\", args[n - 1]); }";
    workspace.write(
        "p/problem.toml",
        "generator = 'gen.c'\n[[tests]]\nname = 'random'\ncount = 3",
    );
    let stored_after = |comment: &str, out: &str| {
        workspace.write("p/gen.c", format!("{comment}\n{generator}"));
        workspace.run(&format!("gen p --out {out}")).exits(0);
        let texts = walkdir::WalkDir::new(workspace.cache().join("v1/texts"));
        let files = texts.into_iter().map(Result::unwrap);
        files.filter(|entry| entry.file_type().is_file()).count()
    };
    assert_eq!(stored_after("", "first"), 3);
    assert_eq!(stored_after("// A comment.", "second"), 3);
}
