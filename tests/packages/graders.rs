//! Code that is built together with each submission.

use crate::fixtures::*;
use crate::support::{Workspace, needs};

const DRIVER_C: &str = "#include <stdio.h>\n#include \"task.h\"
    int main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }\n";
const HEADER: &str = "long add(long a, long b);\n";
const ADD_C: &str = "#include \"task.h\"\nlong add(long a, long b) { return a + b; }\n";

#[track_caller]
fn calls_the_function(space: &Workspace) {
    space
        .write("main.c", ADD_C)
        .write("off.c", ADD_C.replace("a + b", "3"));
    space.run("judge p main.c --json").verdict_is("AC");
    space.run("judge p off.c --json").verdict_is("WA");
    space.run("judge p sum.c --json").verdict_is("CE");
}

#[test]
fn an_icpc_package_includes_the_default_files_and_the_languages_own() {
    let space = icpc("");
    space
        .write("p/include/c/main.c", DRIVER_C)
        .write("p/include/default/task.h", HEADER);
    calls_the_function(space.write("p/submissions/accepted/sum.c", ADD_C));
    space.run("verify p").exits(0);
}

#[test]
fn polygon_resources_go_to_the_solutions_of_their_type() {
    let file = |name, types| {
        format!(
            r#"<file path="files/{name}" for-types="{types}"><assets><asset name="solution"/></assets></file>"#
        )
    };
    let files = [
        file("grader.c", "c.*"),
        file("task.h", "c.*"),
        file("val.c", "java*"),
    ]
    .concat();
    let xml = PROBLEM_XML.replace(
        "</judging>",
        &format!("</judging><files><resources>{files}</resources></files>"),
    );
    let space = polygon();
    space
        .write("p/problem.xml", xml)
        .write("p/files/grader.c", DRIVER_C);
    calls_the_function(space.write("p/files/task.h", HEADER));
}

fn native(graders: &str) -> Workspace {
    let config = format!("solver = 'add.c'\n[graders]\nc = ['g/grader.c', 'g/task.h']\n{graders}");
    space_with(&[
        ("p/problem.toml", &config),
        ("p/g/grader.c", DRIVER_C),
        ("p/g/task.h", HEADER),
        ("p/add.c", ADD_C),
        ("p/tests/1.in", "4 5\n"),
    ])
}

#[test]
fn the_solver_is_built_with_the_graders_and_an_export_keeps_them() {
    let space = native("");
    calls_the_function(&space);
    space.run("export p --out q").exits(0);
    assert_eq!(space.list("q/submissions/accepted"), ["add.c"]);
    space.run("judge q main.c --json").verdict_is("AC");
}

#[test]
fn a_driver_imports_a_solution_of_any_name() {
    if !needs("python3") || !needs("javac") {
        return;
    }
    let space = native("python = ['g/grader.py']\njava = ['g/Main.java']");
    let java = "public class Main { public static void main(String[] words) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(Adder.add(in.nextLong(), in.nextLong())); } }";
    space
        .write(
            "p/g/grader.py",
            "import solution\nprint(solution.add(*map(int, input().split())))\n",
        )
        .write("p/g/Main.java", java);
    space
        .write("kim.py", "def add(a, b):\n    return a + b\n")
        .write("lee.py", "def add(a, b)\n");
    space.write(
        "kim.java",
        "class Adder { static long add(long a, long b) { return a + b; } }",
    );
    space.run("judge p kim.py --json").verdict_is("AC");
    space
        .run("judge p lee.py --json")
        .verdict_is("CE")
        .message_has("lee.py");
    space.run("judge p kim.java --json").verdict_is("AC");
}

#[test]
fn a_grader_that_forks_is_named_and_gives_no_verdict() {
    let space = icpc("");
    space.write("p/include/c/main.c", "int main(void) { return fork(); }");
    space
        .run("judge p sum.c")
        .exits(2)
        .stderr_has("calls fork()");
}

#[test]
fn a_folder_can_be_one_submission() {
    let space = icpc("");
    space
        .write("kim/main.c", DRIVER_C)
        .write("kim/task.h", HEADER)
        .write("kim/add.c", ADD_C);
    space.run("judge p kim --as-one --json").verdict_is("AC");
}
