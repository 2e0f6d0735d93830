//! A lean header must refuse whatever the whole one does.

use super::*;
use std::collections::BTreeSet;
use std::process::Command;

fn library() -> Library {
    let borders = |count| format!("{BORDER}\n").repeat(count);
    let text = format!(
        "namespace std {{ class string {{ int size; }}; }}\n{}namespace std {{ class vector {{}}; }}\n\
             {}int link(void);\n",
        borders(2),
        borders(PARTS.len() - 2)
    );
    Library::of(text.into())
}

#[test]
fn a_part_stays_for_a_name_or_a_header_of_its_own_and_all_stay_in_doubt() {
    let tree = Tree::of_text("main.cpp", "");
    let needed = |text: &str| library().needed_by(text.as_bytes(), &tree) & !1;
    assert_eq!(needed("string size; // vector\n#include <stdio.h>"), 0);
    assert_eq!(needed("vector<int> a;"), part_of("vector"));
    assert_eq!(needed("istringstream in;"), part_of("sstream"));
    assert_eq!(needed("#include <map>"), part_of("map"));
    for text in [
        "int link[9];",
        "#include <ext/rope>",
        "#define JOIN(a, b) a##b",
        "auto z = 2i;",
        "#if __cpp_lib_ranges",
        "#define _GLIBCXX_DEBUG",
    ] {
        assert_eq!(needed(text), REST, "{text}");
    }
}

#[test]
fn a_macro_above_the_header_must_be_a_word_that_the_library_lacks() {
    let allows = |above: &str| {
        library().is_untouched_in(format!("{above}\n#include <bits/stdc++.h>\n").as_bytes())
    };
    assert!(allows(
        "// A title.\n#define fastio cin.tie(0)\n#pragma GCC optimize(\"O3\")"
    ));
    for above in [
        "#define size 9",
        "#define int long",
        "int n;",
        "#pragma GCC target(\"avx2\")",
    ] {
        assert!(!allows(above), "{above}");
    }
}

/// What GCC prints for a text, on both of its outputs.
fn compiled(text: &str, options: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.cpp"), text).unwrap();
    let mut compiler = Command::new("g++");
    let printed = (compiler
        .args(options)
        .arg("main.cpp")
        .current_dir(&folder)
        .output())
    .unwrap();
    [printed.stdout, printed.stderr].concat()
}

/// Those of `words` that a program cannot use as names of its own.
fn clashing<'a>(includes: &str, words: &[&'a str], standard: &str) -> BTreeSet<&'a str> {
    let lines = words
        .iter()
        .map(|word| format!("int {word}; void *use_{word} = &{word};\n"));
    let text = format!(
        "{includes}using namespace std;\n#line 1 \"own\"\n{}",
        String::from_iter(lines)
    );
    let errors = compiled(
        &text,
        &[
            standard,
            "-O2",
            "-w",
            "-fsyntax-only",
            "-fno-diagnostics-show-caret",
        ],
    );
    let errors = String::from_utf8(errors).unwrap();
    let places = errors
        .lines()
        .filter_map(|line| line.strip_prefix("own:")?.split(':').next());
    places
        .map(|line| words[line.parse::<usize>().unwrap() - 1])
        .collect()
}

#[test]
#[ignore = "slow"]
fn each_word_of_the_installed_library_clashes_with_a_lean_header_as_with_the_whole_one() {
    for standard in ["-std=gnu++17", "-std=gnu++20", "-std=gnu++2b"] {
        let library = Library::of(compiled(
            &part_by_part(),
            &[standard, "-E", "-P", "-dD", "-dI"],
        ));
        let tree = Tree::of_text("main.cpp", "");
        let mut by_parts = BTreeMap::<u64, Vec<&str>>::new();
        for word in library
            .words
            .split(' ')
            .filter(|word| word.starts_with(char::is_alphabetic))
        {
            let parts = 1 | library.needed_by(word.as_bytes(), &tree);
            by_parts.entry(parts).or_default().push(word);
        }
        by_parts.retain(|parts, _| parts & REST == 0);
        assert!(by_parts.len() > 15, "{standard}");
        let whole = format!("#include <{ALL_OF_THE_LIBRARY}>\n");
        for (parts, words) in by_parts {
            let [lean, whole] =
                [&includes(parts, ""), &whole].map(|it| clashing(it, &words, standard));
            assert_eq!(
                Vec::from_iter(whole.difference(&lean)),
                [&""; 0],
                "{standard}, {parts:b}"
            );
        }
    }
}
