//! What a build gains so that hardcase can record and steer the program's choices. The user's own
//! files are not edited: the additions stand around them.

use super::languages::{Language, Runtime, Warm};
use super::profile::Steered;
use super::tree::Tree;
use std::path::{Path, PathBuf};

const PYTHON_RECORDER: &str = "hardcase_record.py";
/// With this variable set, a steered validator reads and checks its input as the plain one does.
pub const OFF_VARIABLE: &str = "HARDCASE_STEERING_OFF";
const NATIVE_FILES: [(&str, &str); 5] = [
    ("hardcase_tape.h", include_str!("tape.h")),
    ("hardcase_tape.c", include_str!("tape.c")),
    ("hardcase_libc.c", include_str!("libc_generator.c")),
    ("hardcase_random.hpp", include_str!("random.hpp")),
    ("hardcase_pattern.hpp", include_str!("pattern.hpp")),
];
const NATIVE_ARGUMENTS: [&str; 6] = [
    "-fno-omit-frame-pointer",
    "-w",
    "-I.",
    "-x",
    "c",
    "hardcase_tape.c",
];
/// The functions that `libc_generator.c` stands in for.
const WRAPPED: [&str; 21] = [
    "rand",
    "random",
    "srand",
    "srandom",
    "clock",
    "getpid",
    "getrandom",
    "getentropy",
    "open",
    "fopen",
    "fopen64",
    "rand_r",
    "drand48",
    "lrand48",
    "mrand48",
    "clock_gettime",
    "time",
    "gettimeofday",
    "_ZNSt6chrono3_V212system_clock3nowEv",
    "_ZNSt6chrono3_V212steady_clock3nowEv",
    "_ZNSt13random_device9_M_getvalEv",
];

/// Adds to the files and the command of a build. Returns whether the program can be steered.
pub fn add(tree: &mut Tree, build: &mut Vec<String>, language: &Language, role: Steered) -> bool {
    if !has_wrappers_for(language, role) {
        return false;
    }
    if language.runtime == Some(Runtime::Python) {
        add_to_python(tree);
        return true;
    }
    add_to_native(tree, build, role)
}

/// Whether [`add`] takes programs of this language at all.
pub fn has_wrappers_for(language: &Language, role: Steered) -> bool {
    language.warm == Some(Warm::Gcc)
        || (role == Steered::Generator && language.runtime == Some(Runtime::Python))
}

fn add_to_python(tree: &mut Tree) {
    let script = Path::new(&tree.source);
    let name = script.file_name().unwrap_or_default().to_string_lossy();
    let text = include_str!("record.py").replace("{script}", &name);
    let path = script.with_file_name(PYTHON_RECORDER);
    tree.source = path.to_string_lossy().into_owned();
    tree.files.insert(path, text.into());
}

fn add_to_native(tree: &mut Tree, build: &mut Vec<String>, role: Steered) -> bool {
    let headers: Vec<PathBuf> = tree.testlib_headers().cloned().collect();
    if role == Steered::Validator && headers.is_empty() {
        return false;
    }
    // Each call stays one site only without optimisation. A validator's wrapper sees to that itself,
    // and the least optimisation lets the compiler drop most of testlib.
    let (wrapper, level) = match role {
        Steered::Generator => (include_str!("testlib_generator.hpp"), "-O0"),
        Steered::Validator => {
            let stream = include_str!("validator_stream.hpp");
            tree.files
                .insert("hardcase_stream.hpp".into(), stream.into());
            (include_str!("testlib_validator.hpp"), "-Og")
        }
    };
    build.push(level.to_owned());
    for path in &headers {
        let real = tree.files.insert(path.clone(), wrapper.into());
        let beside = path.with_file_name("hardcase_real_testlib.h");
        tree.files.insert(beside, real.unwrap_or_default());
    }
    tree.files
        .extend(NATIVE_FILES.map(|(name, text)| (name.into(), text.into())));
    build.extend(NATIVE_ARGUMENTS.map(str::to_owned));
    if role == Steered::Generator {
        build.extend(["-x", "c", "hardcase_libc.c"].map(str::to_owned));
        build.extend(WRAPPED.map(|function| format!("-Wl,--wrap={function}")));
        build.extend(["-include", "hardcase_random.hpp"].map(str::to_owned));
        build.extend((!headers.is_empty()).then(|| "-DHARDCASE_HAS_TESTLIB".to_owned()));
    }
    true
}
