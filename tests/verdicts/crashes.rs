//! A jury program's crash is learnt from its runtime, never from what it prints.

use crate::support::{SUM_C, Workspace, needs};

/// What the runtimes print as they crash.
const CRASH_TEXTS: &str =
    "Traceback (most recent call last):\n  File \"a.py\", line 1\nValueError: x
Exception in thread \"main\" java.lang.Error\n\tat Main.main(Main.java:1)
Error: x\n    at home (a.js:1:1)\npanic: x\n\ngoroutine 1 [running]:
thread 'main' panicked at a.rs:1:1";

/// Each checker quotes the output and rejects it, but crashes in a thread or a callback on `crash`.
const PYTHON: &str = r#"import sys, threading
text = open(sys.argv[2]).read()
if text.startswith("crash"):
    thread = threading.Thread(target=lambda: 1 // 0)
    thread.start()
    thread.join()
    sys.exit(0)
sys.exit(text)
"#;
const NODE: &str = r#"const text = require("fs").readFileSync(process.argv[3], "utf8");
if (text.startsWith("crash")) setTimeout(() => null.x);
else { console.error(text); process.exit(1); }
"#;
const JAVA: &str = r#"import java.nio.file.*;
public class Check {
    public static void main(String[] args) throws Exception {
        String text = Files.readString(Path.of(args[1]));
        if (text.startsWith("crash")) { new Thread(() -> { throw new Error(); }).start(); return; }
        System.err.print(text);
        System.exit(1);
    }
}
"#;
const GO: &str = r#"package main
import ("os"; "strings")
func main() {
    text, _ := os.ReadFile(os.Args[2])
    if strings.HasPrefix(string(text), "crash") { panic("x") }
    os.Stderr.Write(text)
    os.Exit(2)
}
"#;
const RUST: &str = r#"fn main() {
    let text = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
    if text.starts_with("crash") { let _ = std::thread::spawn(|| panic!()).join(); return; }
    eprint!("{text}");
    std::process::exit(1);
}
"#;

fn printing(text: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ puts({text:?}); }}")
}

fn assert_only_a_real_crash_is_je(tool: &str, name: &str, source: &str) {
    if !needs(tool) {
        return;
    }
    let workspace = Workspace::new();
    workspace
        .write("p/problem.toml", format!("[checker]\nprogram = '{name}'"))
        .write(format!("p/{name}"), source)
        .write("p/tests/1.in", "1 2\n")
        .write("p/tests/1.ans", "3\n")
        .write("quote.c", printing(CRASH_TEXTS))
        .write("crash.c", printing("crash"));
    workspace.run("export p --out q").exits(0);
    for problem in ["p", "q"] {
        let judge = |name| workspace.run(&format!("judge {problem} {name} --json"));
        judge("quote.c").verdict_is("WA");
        judge("crash.c").verdict_is("JE");
    }
}

#[test]
fn a_python_checker() {
    assert_only_a_real_crash_is_je("python3", "check.py", PYTHON);
}

#[test]
fn a_python_checker_with_a_worker_process() {
    for method in ["fork", "spawn"] {
        let source = format!(
            r#"import multiprocessing, sys
if __name__ == "__main__":
    text = open(sys.argv[2]).read()
    divisor = int(not text.startswith("crash"))
    worker = multiprocessing.get_context("{method}").Process(target=divmod, args=(1, divisor))
    worker.start()
    worker.join()
    sys.exit(text)
"#
        );
        assert_only_a_real_crash_is_je("python3", "check.py", &source);
    }
}

#[test]
fn a_python_checker_with_its_own_exception_hook() {
    let source = r#"import sys
sys.excepthook = lambda kind, error, trace: print(error, file=sys.stderr)
text = open(sys.argv[2]).read()
misspelt if text.startswith("crash") else int(text)
"#;
    assert_only_a_real_crash_is_je("python3", "check.py", source);
}

#[test]
fn a_node_checker() {
    assert_only_a_real_crash_is_je("node", "check.js", NODE);
}

#[test]
fn a_java_checker() {
    assert_only_a_real_crash_is_je("javac", "Check.java", JAVA);
}

#[test]
fn a_go_checker() {
    assert_only_a_real_crash_is_je("go", "check.go", GO);
}

#[test]
fn a_rust_checker() {
    assert_only_a_real_crash_is_je("rustc", "check.rs", RUST);
}

#[test]
fn a_rust_checker_may_catch_a_panic() {
    let checker =
        "fn main() { std::process::exit(std::panic::catch_unwind(|| panic!()).unwrap_or(1)) }";
    let workspace = Workspace::new();
    workspace
        .sum_problem()
        .write("check.rs", checker)
        .write("s.c", SUM_C);
    workspace
        .run("judge sum s.c --checker check.rs --json")
        .verdict_is("WA");
}

fn package_with_validator(name: &str, source: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("p/problem.yaml", "name: Sum")
        .write("p/.timelimit", "1")
        .write(format!("p/input_validators/{name}"), source)
        .write("p/submissions/accepted/sum.c", SUM_C)
        .write("p/data/secret/1.in", "1 2\n")
        .write("p/data/secret/1.ans", "3\n");
    workspace
}

fn c_validator(on_invalid_input: &str) -> String {
    format!(
        r#"#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
int main(void) {{
    char text[9] = "";
    if (fread(text, 1, 8, stdin) != 4 || strcmp(text, "1 2\n")) {on_invalid_input};
    return 42;
}}"#
    )
}

#[test]
fn a_failed_assertion_is_a_way_to_reject_an_input() {
    let workspace = package_with_validator("v.c", &c_validator("assert(0)"));
    workspace.run("verify p").exits(0).stdout_has("0 faults");
    let outcome = workspace.run_with_stdin("validate p -", "1 2 3\n");
    outcome.exits(1);
}

#[test]
fn a_segmentation_fault_is_not() {
    let workspace = package_with_validator("v.c", &c_validator("raise(SIGSEGV)"));
    workspace.run_with_stdin("validate p -", "1 2 3\n").exits(3);
}

#[test]
fn a_validator_that_quotes_an_input_is_not_broken_by_it() {
    if !needs("python3") {
        return;
    }
    let quoting = "import sys\ntext = input()\nassert text == '1 2', '\\n' + text\nsys.exit(42)";
    let input = "ModuleNotFoundError: No module named 'x'\n";
    package_with_validator("v.py", quoting)
        .run_with_stdin("validate p -", input)
        .exits(1);
    package_with_validator("v.py", "import no_such_module")
        .run_with_stdin("validate p -", input)
        .exits(3);
}
