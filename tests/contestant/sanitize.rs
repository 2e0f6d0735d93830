//! `--sanitize`, and the sanitized run that follows a crash.

use crate::fixtures::{number_c, numbers};
use crate::support::{Outcome, Workspace, needs};

/// What it does wrong is chosen by its input. It always leaks.
const FAULTS: &str = r#"#include <cstdio>
#include <vector>
int main() {
    int kind = 0, *cells = new int[2](), unset[4];
    std::vector<int> items(2);
    items.reserve(8);
    scanf("%d", &kind);
    if (kind == 1) kind += cells[kind + 1];
    if (kind == 2) kind += items[kind];
    if (kind == 3) kind = kind * 1000000000 / 1000000000;
    if (kind == 4) kind += unset[kind - 4];
    printf("%d\n", kind);
}
"#;

fn faults() -> Workspace {
    let space = numbers(1);
    space.write("my sol.cpp", FAULTS);
    for kind in 0..5 {
        let text = format!("{kind}\n");
        space
            .write(format!("p/{kind}.in"), &text)
            .write(format!("p/{kind}.ans"), &text);
    }
    space
}

#[test]
fn cpp_errors_come_with_their_kind_and_the_users_own_line() {
    if !needs("g++") {
        return;
    }
    let call = [
        "judge",
        "p",
        "my sol.cpp",
        "--sanitize",
        "--all-tests",
        "--json",
    ];
    let json = faults().run_args(call).verdict_is("RE").json();
    let expected = [
        ("AC", "", ""),
        ("RE", "heap-buffer-overflow", "my sol.cpp:8"),
        ("RE", "assertion", "my sol.cpp:9"),
        ("RE", "signed integer overflow", "my sol.cpp:10"),
    ];
    for (index, (verdict, kind, place)) in expected.into_iter().enumerate() {
        let test = &json["tests"][index];
        let message = test["message"].as_str().unwrap();
        assert!(
            test["verdict"] == verdict && message.contains(kind) && message.contains(place),
            "{test}"
        );
    }
    assert_eq!(json["tests"][4]["verdict"], "WA");
}

#[test]
fn a_users_own_sanitized_build_is_understood() {
    if !needs("g++") {
        return;
    }
    let space = faults();
    let build = r#"["{tool}", "-g", "-fsanitize=address", "{source}", "-o", "main"]"#;
    space.write(
        ".config/hardcase/languages.toml",
        format!("format = 1\n[cpp]\nbuild = {build}\n"),
    );
    let call = |test| space.run_args(["judge", "p", "my sol.cpp", "--json", "--test", test]);
    call("0").verdict_is("AC");
    call("1")
        .verdict_is("RE")
        .message_has("heap-buffer-overflow")
        .message_has("my sol.cpp:8");
}

#[test]
fn stress_shows_a_bad_read_that_changes_no_answer() {
    let space = numbers(40);
    space.write(
        "a.c",
        number_c("\nvolatile char *cells = calloc(25, 1); cells[n];"),
    );
    let call = "stress a.c -g gen.py -r echo.c --exhaustive --json";
    space.run(call).proves(40);
    let failure = space.run(&format!("{call} --sanitize")).failure("RE");
    assert_eq!(failure["input"], "25\n");
    assert!(
        failure["message"].as_str().unwrap().contains("a.c:5"),
        "{failure}"
    );
}

#[test]
fn a_crash_under_stress_gets_its_line_unasked() {
    let space = numbers(5);
    space.write(
        "a.c",
        number_c("\n\nif (n > 2) *(volatile long *)(n * 8) = 1;"),
    );
    let failure = space
        .run("stress a.c -g gen.py --seed 1 --json")
        .failure("RE");
    let message = failure["message"].as_str().unwrap();
    assert!(
        message.contains("SIGSEGV") && message.contains("a.c:6"),
        "{message}"
    );
}

#[test]
fn rust_checks_overflows_and_java_assertions() {
    let space = Workspace::new();
    let rust = "fn main() {\n    let n = std::env::args().count() as u8;\n    println!(\"{}\", n + 255);\n}\n";
    let java =
        "class Sum { public static void main(String[] args) {\n assert args.length > 0;\n} }";
    space.write("wrap.rs", rust).write("내 풀이.java", java);
    for (tool, name, kind, line) in [
        ("rustc", "wrap.rs", "overflow", 3),
        ("javac", "내 풀이.java", "AssertionError", 2),
    ] {
        if needs(tool) {
            space.run_args(["run", name]).exits(0);
            space
                .run_args(["run", name, "--sanitize", "--json"])
                .verdict_is("RE")
                .message_has(kind)
                .message_has(&format!("{name}:{line}"));
        }
    }
}

#[test]
fn a_missing_sanitizer_library_is_no_compile_error() {
    let space = Workspace::new();
    let compiler = "#!/bin/sh\ncase \"$*\" in *-fsanitize*) echo 'ld: cannot find -lasan' >&2; exit 1;; esac\nexec cc \"$@\"\n";
    space.write("bin/gcc", compiler).write("a.c", number_c(""));
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(space.path("bin/gcc"), executable).unwrap();
    let path = format!("{}:/usr/bin:/bin", space.path("bin").display());
    Outcome::of(
        space
            .command()
            .args(["run", "a.c", "--sanitize"])
            .env("PATH", path),
    )
    .exits(2)
    .stderr_has("libasan");
}
