//! Precompiled files and skipped retries make a build quicker, and change nothing else.

use crate::support::{Outcome, Workspace, needs};
use std::fs;
use std::os::unix::fs::{FileExt, PermissionsExt};
use walkdir::WalkDir;

const ALL: &str = "#include <bits/stdc++.h>\n";

fn sum(statements: &str) -> String {
    format!(
        "int main() {{ long a, b; scanf(\"%ld %ld\", &a, &b); {statements} printf(\"%ld\\n\", a + b); }}\n"
    )
}

fn judged(space: &Workspace, source: String) -> Outcome {
    space
        .write("sol.cpp", source)
        .run("judge sum sol.cpp --json -v")
}

fn spoil_precompiled(space: &Workspace) {
    for entry in WalkDir::new(space.cache().join("v1/precompiled"))
        .into_iter()
        .flatten()
    {
        if entry
            .path()
            .extension()
            .is_some_and(|extension| extension == "gch")
        {
            fs::set_permissions(entry.path(), fs::Permissions::from_mode(0o644)).unwrap();
            let file = fs::File::options().write(true).open(entry.path()).unwrap();
            file.write_all_at(&vec![0xFF; 1 << 20], 1 << 10).unwrap();
        }
    }
}

#[test]
fn a_precompiled_header_gives_the_verdicts_of_a_plain_build() {
    if !needs("g++") {
        return;
    }
    let space = Workspace::with_private_cache();
    space.sum_problem();
    let uses_it = "hardcase_prefix.h -";
    for edit in ["", "a += 0 * b;", "b += 0;"] {
        judged(&space, format!("{ALL}{}", sum(edit)))
            .verdict_is("AC")
            .never_says("precompiling");
    }
    judged(
        &space,
        format!("// A title.\n{ALL}{}", sum("assert(a > 0);")),
    )
    .verdict_is("RE")
    .stderr_has("precompiling")
    .stderr_has(uses_it);
    judged(
        &space,
        format!("#define NDEBUG\n{ALL}{}", sum("assert(a > 0);")),
    )
    .verdict_is("AC");
    judged(
        &space,
        format!("#include <cstdio>\n{}", sum("std::vector<int> v;")),
    )
    .verdict_is("CE");
    let in_header = judged(&space, format!("\n\n{ALL}{}", sum("std::vector<int&> v;")));
    in_header
        .verdict_is("CE")
        .stderr_has(uses_it)
        .message_has("from sol.cpp:3");
    assert!(!in_header.stdout.contains("hardcase_prefix"), "{in_header}");
    spoil_precompiled(&space);
    judged(&space, format!("{ALL}{}", sum("a += 0;"))).verdict_is("AC");
}

#[test]
fn only_an_error_that_a_later_standard_could_cure_is_compiled_again() {
    if !needs("g++") {
        return;
    }
    let space = Workspace::new();
    space.sum_problem();
    let with = |statements| format!("#include <cstdio>\n#include <set>\n{}", sum(statements));
    for slip in ["a = bb;", "a = b", "std::set<int> s; s.push_bakc(1);"] {
        judged(&space, with(slip))
            .verdict_is("CE")
            .never_says("trying it with");
    }
    for newer in [
        "std::set<int> s; a += s.contains(1);",
        "struct P { int x; bool operator==(const P&) const { return 1; } } p; a += p != p;",
    ] {
        judged(&space, with(newer)).verdict_is("AC");
    }
}

#[test]
fn javac_and_cold_runs_share_class_data_from_the_second_command_on() {
    if !needs("javac") {
        return;
    }
    let space = Workspace::with_private_cache();
    let source = "public class Main { public static void main(String[] args) throws Exception {
        java.util.Scanner in = new java.util.Scanner(System.in);
        String maps = new String(java.nio.file.Files.readAllBytes(new java.io.File(\"/proc/self/maps\").toPath()));
        System.out.println(maps.contains(\"precompiled\") ? in.nextInt() + in.nextInt() : 0); } }";
    space.sum_problem().write("Main.java", source);
    space.run("judge sum Main.java --json").verdict_is("WA");
    space
        .write("Main.java", format!("{source}\n"))
        .run("judge sum Main.java --json -v")
        .verdict_is("AC")
        .stderr_has("-J-XX:SharedArchiveFile=/");
}

#[test]
fn a_lean_library_gives_the_verdicts_of_the_whole_one() {
    if !needs("g++") {
        return;
    }
    let space = Workspace::with_private_cache();
    space.sum_problem();
    let using = format!("{ALL}using namespace std;\n");
    for (source, verdict) in [
        // `<variant>` has a `visit`, and `<regex>` a `ready`.
        (
            format!("{using}int visit[9];\n{}", sum("visit[0] = 1;")),
            "CE",
        ),
        (format!("#define ready 1\n{ALL}{}", sum("")), "CE"),
        (
            format!("{using}{}", sum("a += regex_match(\"a\", regex(\"b\"));")),
            "AC",
        ),
        (
            format!("{using}{}", sum("stringstream text; text << a; text >> a;")),
            "AC",
        ),
        (format!("{using}{}", sum("a += (0s).count();")), "AC"),
        (
            format!(
                "{ALL}#define int long\n#include <list>\n#undef int\n{}",
                sum("")
            ),
            "AC",
        ),
    ] {
        judged(&space, source).verdict_is(verdict);
    }
    judged(&space, format!("{using}{}", sum("a = bb;")))
        .verdict_is("CE")
        .never_says("trying it without");
}
