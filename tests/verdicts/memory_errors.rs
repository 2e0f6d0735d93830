//! MLE comes from measurement or from a runtime's own channel, never from standard error.

use crate::support::{Outcome, Workspace, needs};

fn judge(name: &str, source: &str) -> Outcome {
    let workspace = Workspace::new();
    workspace.sum_problem().write(name, source);
    workspace.run(&format!("judge sum {name} --json --time-limit 10s"))
}

fn java(statements: &str) -> Outcome {
    let source = format!(
        "public class Main {{ public static void main(String[] args) {{
            java.util.Scanner in = new java.util.Scanner(System.in);
            int sum = in.nextInt() + in.nextInt();
            {statements}
        }} }}"
    );
    judge("Main.java", &source)
}

#[test]
fn java_out_of_memory_in_any_thread_is_mle_unless_the_program_recovers() {
    if !needs("javac") {
        return;
    }
    let allocate = "System.out.println(sum + (new long[200_000_000])[1]);";
    java(allocate).verdict_is("MLE");
    java(&format!("new Thread(() -> {{ {allocate} }}).start();")).verdict_is("MLE");
    let recover = "catch (OutOfMemoryError error) { System.out.println(sum); }";
    java(&format!("try {{ {allocate} }} {recover}")).verdict_is("AC");
}

#[test]
fn java_that_only_speaks_of_memory_is_re() {
    if !needs("javac") {
        return;
    }
    java(r#"throw new Error("\njava.lang.OutOfMemoryError: Java heap space");"#).verdict_is("RE");
}

#[test]
fn python_is_mle_only_when_an_allocation_fails() {
    if !needs("python3") {
        return;
    }
    judge("a.py", "class MemoryErrorFree: pass\nMemoryErrorFree().x").verdict_is("RE");
    judge("a.py", "import sys\nsys.exit('MemoryError')").verdict_is("RE");
    judge("a.py", "table = [0] * 10**12").verdict_is("MLE");
}

#[test]
fn cpp_is_mle_only_when_an_allocation_fails() {
    if !needs("g++") {
        return;
    }
    let cpp = |statements: &str| {
        let headers = "#include <cstdio>\n#include <cstdlib>\n#include <vector>\n";
        judge("a.cpp", &format!("{headers}int main() {{ {statements} }}"))
    };
    cpp(r#"fputs("what():  std::bad_alloc\n", stderr); abort();"#).verdict_is("RE");
    cpp(r#"std::vector<char> v(1LL << 44); printf("%p", v.data());"#).verdict_is("MLE");
}

#[test]
fn node_is_mle_only_when_its_heap_is_full() {
    if !needs("node") {
        return;
    }
    let pretend = "console.error('JavaScript heap out of memory'); process.exit(134);";
    judge("a.js", pretend).verdict_is("RE");
    judge(
        "a.js",
        "for (const all = [];;) all.push(new Array(1e5).fill(0.5));",
    )
    .verdict_is("MLE");
}

#[test]
fn a_missing_python_module_gets_a_hint() {
    if !needs("python3") {
        return;
    }
    judge("a.py", "import installed_for_one_user")
        .verdict_is("RE")
        .message_has("pip install --user");
}
