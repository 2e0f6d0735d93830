//! Which files a build takes: what the source really imports, and the data that it names.

use crate::support::{Outcome, SUM_C, SUM_PY, Workspace, needs};
use std::fs::File;
use std::os::unix::fs::symlink;

const TABLE: &str = ".config/hardcase/languages.toml";
const PRINT_C: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", VALUE); }\n";

/// The problem `p` with these files, of which the first is its solver.
fn problem(files: &[(&str, &str)]) -> Workspace {
    let space = Workspace::new();
    let (solver, _) = files[0];
    space.write(
        "p/problem.toml",
        format!("format = 1\nsolver = '{solver}'\n"),
    );
    for (name, text) in files {
        space.write(format!("p/{name}"), text);
    }
    space
}

fn solve(space: &Workspace) -> Outcome {
    space.run_with_stdin("solve p", "0\n")
}

#[track_caller]
fn assert_prints_7(files: &[(&str, &str)]) {
    solve(&problem(files)).exits(0).stdout_is("7\n");
}

/// Makes a file that no build has room for, so that taking it is an error.
fn write_huge(space: &Workspace, name: &str) {
    let file = File::create(space.path(name)).unwrap();
    file.set_len(65 << 20).unwrap();
}

#[test]
fn c_includes_are_followed_from_each_file_s_own_folder() {
    let includes = "#include \"../lib/a.h\"\n#include <acl/all>\n#define NAME \"by_macro.h\"\n\
                    #include NAME\n#include \\\n\"data/table.def\"\n#define VALUE A + B + C + D\n";
    assert_prints_7(&[
        ("src/solver.c", &format!("{includes}{PRINT_C}")),
        ("lib/a.h", "#include \"deep/a.c\"\n"),
        ("lib/deep/a.c", "int A = 1;\n"),
        ("acl/all", "#include \"b.inc\"\n"),
        ("acl/b.inc", "int B = 1;\n"),
        ("src/by_macro.h", "int C = 2;\n"),
        ("data/table.def", "int D = 3;\n"),
    ]);
}

#[test]
fn a_binary_named_like_a_header_is_not_included() {
    if needs("g++") {
        let solver = format!("#include <climits>\n#define VALUE CHAR_BIT - 1\n{PRINT_C}");
        assert_prints_7(&[("solver.cpp", &solver), ("climits", "\x7fELF\x02\x01")]);
    }
}

#[test]
fn python_packages_and_the_search_path_are_followed() {
    if !needs("python3") {
        return;
    }
    let solver = "import importlib, os, sys; import paths\n\
                  from pkg import (\n    sub as s,\n)\nfrom pkg import *\n\
                  if s: import space.inner\nimport vendored\n\
                  a = importlib.import_module('by_name').V\n\
                  b = sum(__import__(name).V for name in ['plugin'])\n\
                  print(s.V + starred.V + space.inner.V + vendored.V + a + b)\n";
    let paths = "import os, sys\nsys.path.append(os.path.join(os.path.dirname(__file__), 'lib'))\n";
    assert_prints_7(&[
        ("solver.py", solver),
        ("paths.py", paths),
        ("pkg/__init__.py", "__all__ = ['starred']\n"),
        ("pkg/sub.py", "from . import leaf\nV = leaf.V\n"),
        ("pkg/leaf.py", "V = 2\n"),
        ("pkg/starred.py", "V = 1\n"),
        ("space/inner.py", "V = 1\n"),
        ("lib/vendored.py", "V = 1\n"),
        ("by_name.py", "V = 1\n"),
        ("plugin.py", "V = 1\n"),
    ]);
}

#[test]
fn rust_modules_and_included_files_are_followed() {
    let solver = "mod a; #[path = \"other/file.rs\"] mod b; mod c { pub mod d; }\n\
                  fn main() { println!(\"{}\", a::e::V + b::f::V + c::d::V); }\n";
    assert_prints_7(&[
        ("solver.rs", solver),
        ("a.rs", "pub mod e;\n"),
        ("a/e.rs", "pub const V: usize = include!(\"../one.in\");\n"),
        ("one.in", "1\n"),
        ("other/file.rs", "pub mod f;\n"),
        (
            "other/f.rs",
            "pub const V: usize = include_str!(\"two.txt\").len();\n",
        ),
        ("other/two.txt", "12"),
        (
            "c/d/mod.rs",
            "pub const V: usize = include_bytes!(\"four\").len();\n",
        ),
        ("c/d/four", "\u{FEFF}4"),
    ]);
}

#[test]
fn java_classes_are_found_by_import_and_by_package() {
    if !needs("javac") {
        return;
    }
    let solver = "import lib.*; import static far.Away.V;\nclass Solver {\n\
                  public static void main(String[] a) { System.out.println(Near.V + A.V + V); } }";
    assert_prints_7(&[
        ("Solver.java", solver),
        ("Near.java", "class Near { static int V = 1; }"),
        (
            "lib/A.java",
            "package lib; public class A { public static int V = B.V; }",
        ),
        ("lib/B.java", "package lib; class B { static int V = 2; }"),
        (
            "far/Away.java",
            "package far; public class Away { public static int V = 4; }",
        ),
    ]);
}

#[test]
fn node_specifiers_are_resolved_as_node_does() {
    if !needs("node") {
        return;
    }
    let solver = "const name = 'c';\n\
                  console.log(require('./a') + require('./lib') + require(`./${name}`));\n";
    assert_prints_7(&[
        ("solver.js", solver),
        ("a.js", "module.exports = 1;"),
        ("lib/index.js", "module.exports = require('../b');"),
        ("b.json", "2"),
        ("c.js", "module.exports = 4;"),
    ]);
}

#[test]
fn go_can_embed_a_file() {
    if needs("go") {
        let solver = "package main\nimport (_ \"embed\"; \"fmt\")\n\
                      //go:embed seven.txt\nvar text string\nfunc main() { fmt.Print(text) }\n";
        assert_prints_7(&[("solver.go", solver), ("seven.txt", "7\n")]);
    }
}

#[test]
fn data_and_scripts_that_strings_name_are_there_at_run_time() {
    if !needs("python3") {
        return;
    }
    let solver = "import os, runpy\nhere = os.path.dirname(__file__)\n\
                  a = int(open(os.path.join(here, 'lists', 'words.txt')).read())\n\
                  print(a + int(open('near.txt').read()) + runpy.run_path('script.py')['V'])\n";
    assert_prints_7(&[
        ("solver.py", solver),
        ("lists/words.txt", "1"),
        ("near.txt", "2"),
        ("script.py", "from helper import V\n"),
        ("helper.py", "V = 4\n"),
    ]);
}

#[test]
fn a_file_that_only_a_comment_mentions_is_not_taken() {
    let c = format!("/* #include \"big.h\" */ // big.txt\n#define VALUE 7\n{PRINT_C}");
    let python = "'''Not big.txt.\nimport big\n'''\nbig = 7  # import big\nprint(big)\n";
    let rust = "// mod big; \"big.txt\"\nfn main() { let big = 7; println!(\"{big}\"); }\n";
    for (tool, solver, text, huge) in [
        ("cc", "solver.c", &*c, "p/big.h"),
        ("python3", "solver.py", python, "p/big.py"),
        ("rustc", "solver.rs", rust, "p/big.rs"),
    ] {
        if needs(tool) {
            let space = problem(&[(solver, text)]);
            write_huge(&space, huge);
            write_huge(&space, "p/big.txt");
            solve(&space).exits(0).stdout_is("7\n");
        }
    }
}

#[test]
fn imports_are_held_to_the_size_limit() {
    let space = problem(&[("solver.c", "#include \"big.h\"\n")]);
    write_huge(&space, "p/big.h");
    solve(&space)
        .exits(2)
        .stderr_has("big.h")
        .stderr_has("64 MiB");
}

#[test]
fn hidden_files_and_files_outside_the_folder_are_not_taken() {
    let space = Workspace::new();
    for name in ["lib/a.h", "lib/.hidden.h", "lib/.git/a.h", "outside/a.h"] {
        space.write(name, SUM_C);
    }
    symlink("a.h", space.path("lib/inner.h")).unwrap();
    symlink("../outside/a.h", space.path("lib/outward.h")).unwrap();
    symlink("../outside", space.path("lib/linked")).unwrap();
    let judge = |header: &str| {
        space
            .sum_problem()
            .write("a.c", format!("#include \"{header}\"\n"));
        space.run("judge sum a.c --include lib --json")
    };
    judge("inner.h").verdict_is("AC");
    for header in [
        ".hidden.h",
        ".git/a.h",
        "../outside/a.h",
        "outward.h",
        "linked/a.h",
    ] {
        judge(header).verdict_is("CE").message_has(header);
    }
}

#[test]
fn a_user_s_own_entry_gets_the_scanner_and_its_include_folders() {
    let solver = format!("#include <seven.h> // not big.h\n{PRINT_C}");
    let space = problem(&[("solver.c", &solver), ("lib/seven.h", "#define VALUE 7\n")]);
    write_huge(&space, "p/big.h");
    let table = "[c11]\nextensions = ['c']\nprograms = ['cc']\nrun = ['{dir}/main']\n\
                 build = ['{tool}', '-std=c11', '-Ilib', '{source}', '-o', 'main']\n";
    solve(space.write(TABLE, table)).exits(0).stdout_is("7\n");
}

#[test]
fn a_language_with_no_scanner_gets_the_files_whose_names_are_among_its_words() {
    let space = problem(&[
        ("solver.sh", ". \"${0%/*}\"/lib.sh\n"),
        ("lib.sh", "echo 7\n"),
    ]);
    let table = "[shell]\nextensions = ['sh']\nprograms = ['sh']\n\
                 run = ['{tool}', '{dir}/{source}']\n";
    solve(space.write(TABLE, table)).exits(0).stdout_is("7\n");
}

#[test]
fn a_submission_gets_the_code_that_it_imports_from_an_include_folder_and_no_data() {
    let space = Workspace::new();
    space
        .sum_problem()
        .write("lib/sum/all.h", SUM_C)
        .write("lib/1.ans", SUM_C);
    write_huge(&space, "lib/big.h");
    let judge = |name: &str, text: &str| {
        space.write(name, text);
        space.run(&format!("judge sum {name} --include lib --json"))
    };
    judge("a.c", "#include <sum/all.h> // big.h\n").verdict_is("AC");
    judge("b.c", "#include \"1.ans\"\n").verdict_is("CE");
    if needs("python3") {
        space.write("lib/adder.py", SUM_PY);
        write_huge(&space, "lib/big.py");
        judge("c.py", "import adder  # not big\n").verdict_is("AC");
    }
}
