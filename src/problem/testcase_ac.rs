//! The problem folders of testcase.ac.

use super::checker::{CheckerSpec, Protocol};
use super::limits::{Allowance, Allowances};
use super::model::{Batch, Format, Problem, Seeding, StoredTest, TestSpec};
use super::paths::{entries, file_name};
use super::roles::{self, METADATA, Role};
use super::solutions::{Expected, KnownSolution};
use super::yaml::Yaml;
use crate::common::error::{Error, Result, usage};
use crate::common::files::natural_order;
use crate::common::units::{MIB, Size, Time};
use crate::common::verdict::Verdict::*;
use crate::toolchain::{Dialect, Dialects, Extras};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How many random tests the generators make between them, as on the site.
const RANDOM_TESTS: u64 = 100;
const MAX_MILLISECONDS: f64 = 1e9;
const MAX_MEBIBYTES: f64 = 1e6;

pub fn load(root: &Path) -> Result<Problem> {
    let metadata = Yaml::read(&root.join(METADATA))?;
    let mut problem = Problem {
        format: Format::TestcaseAc,
        ..Problem::empty(root.to_owned())
    };
    problem.title = metadata.text("title").unwrap_or(problem.title);
    set_limits(&mut problem, &metadata)?;
    let mut files = entries(root);
    files.retain(|path| !path.is_dir());
    files.sort();
    let in_role = |role| -> Vec<PathBuf> {
        let has_role = |path: &&PathBuf| Role::of(&file_name(path)) == Some(role);
        files.iter().filter(has_role).cloned().collect()
    };
    problem.validators = in_role(Role::Validator);
    problem.generators = in_role(Role::Generator);
    match in_role(Role::Checker).pop() {
        Some(checker) => problem.checker = CheckerSpec::program(checker, Some(Protocol::Testlib)),
        None => problem.lacks_checker = is_set(&metadata, "isSpecialJudge")?,
    }
    let failing = Expected::per_test(&[Wa, Tle, Mle, Ole, Re], &[]);
    for (role, expected) in [
        (Role::Correct, Expected::Overall(Ac)),
        (Role::Rejected, failing),
    ] {
        let known = |path| KnownSolution::new(path, expected.clone());
        problem
            .solutions
            .extend(in_role(role).into_iter().map(known));
    }

    let mut inputs = in_role(Role::Input);
    let is_sample = |path: &Path| file_name(path).starts_with("sample");
    inputs.sort_by(|a, b| {
        is_sample(b)
            .cmp(&is_sample(a))
            .then(natural_order(&file_name(a), &file_name(b)))
    });
    if is_set(&metadata, "outputOnly")? {
        problem
            .tests
            .push(stored("empty".to_owned(), "/dev/null".into(), None));
    }
    for input in inputs {
        let name = file_name(&input);
        let answer = name
            .contains(".in")
            .then(|| root.join(name.replacen(".in", ".out", 1)));
        let name = name.strip_suffix(".in").unwrap_or(&name).to_owned();
        problem.tests.push(stored(
            name,
            input,
            answer.filter(|answer| files.contains(answer)),
        ));
    }
    for generator in in_role(Role::SingleGenerator) {
        let answer = root.join(file_name(&generator) + ".out");
        let answer = files.contains(&answer).then_some(answer);
        problem
            .tests
            .push(batch(generator, 1, Seeding::None { answer }));
    }
    for generator in problem.generators.clone() {
        let count = RANDOM_TESTS.div_ceil(problem.generators.len() as u64);
        problem.tests.push(batch(generator, count, Seeding::Hashed));
    }
    problem.extras = Extras {
        includes: roles::testlib_folder(root).into_iter().collect(),
        dialects: dialects(root, &metadata)?,
        ..Extras::default()
    }
    .into();
    Ok(problem)
}

/// Without a reference, only the tests that come with an answer can be judged.
pub fn drop_unanswered_tests(problem: &mut Problem) {
    let before = problem.tests.len();
    problem.tests.retain(|spec| match spec {
        TestSpec::Stored(test) => test.answer.is_some(),
        TestSpec::Generated(batch) => batch.answer().is_some(),
    });
    if problem.tests.len() < before {
        problem.warnings.push(format!(
            "{} has no `correct*` solution in an installed language, so its tests are only the {} \
             that have an answer file",
            problem.root.display(),
            problem.tests.len()
        ));
    }
}

fn stored(name: String, input: PathBuf, answer: Option<PathBuf>) -> TestSpec {
    TestSpec::Stored(StoredTest {
        is_sample: name.starts_with("sample"),
        name,
        input,
        answer,
        flags: Default::default(),
    })
}

fn batch(generator: PathBuf, count: u64, seeding: Seeding) -> TestSpec {
    TestSpec::Generated(Batch {
        name: file_name(&generator),
        generator,
        args: Vec::new(),
        count: Some(count),
        seeding,
    })
}

fn is_set(metadata: &Yaml, key: &str) -> Result<bool> {
    match metadata
        .text(key)
        .map(|text| text.to_lowercase())
        .as_deref()
    {
        None | Some("false" | "no" | "off") => Ok(false),
        Some("true" | "yes" | "on") => Ok(true),
        Some(other) => {
            Err(metadata.error(&format!("`{key}` must be true or false, not `{other}`")))
        }
    }
}

fn set_limits(problem: &mut Problem, metadata: &Yaml) -> Result<()> {
    let base = &mut problem.limits.base;
    // The site writes 0 where a statement gives no limit.
    let mut limit = |key: &str, max: f64, default: String| match metadata.number(key)? {
        Some(value) if (1.0..=max).contains(&value) => Ok::<_, Error>(Some(value)),
        None | Some(0.0) => {
            problem
                .warnings
                .push(metadata.warning(&format!("`{key}` is not given, so it is {default}")));
            Ok(None)
        }
        Some(_) => Err(metadata.error(&format!("`{key}` must be from 1 to {max}"))),
    };
    if let Some(milliseconds) = limit("timeLimitMs", MAX_MILLISECONDS, Time(base.time).to_string())?
    {
        base.time = Duration::from_secs_f64(milliseconds / 1e3);
    }
    if let Some(mebibytes) = limit(
        "memoryLimitMb",
        MAX_MEBIBYTES,
        Size(base.memory).to_string(),
    )? {
        base.memory = (mebibytes * MIB as f64) as u64;
    }
    problem.limits.jury_time = problem.limits.jury_time.max(4 * problem.limits.base.time);
    let is_linked = metadata
        .text("externalLink")
        .is_some_and(|link| link.contains("acmicpc.net/"));
    let real = problem.root.canonicalize().unwrap_or_default();
    if is_linked || real.parent().is_some_and(|folder| folder.ends_with("boj")) {
        let of_judge = Allowance::named("boj").map_err(|cause| usage!("{cause}"))?;
        problem.limits.allowances = Allowances::new(of_judge, Default::default());
    }
    Ok(())
}

fn dialects(root: &Path, metadata: &Yaml) -> Result<Dialects> {
    let mut dialects = Dialects {
        usual: dialect_of("cpp23"),
        ..Dialects::default()
    };
    let codes = metadata.table("codes");
    for name in codes.keys.keys() {
        let tag = codes.text(name).unwrap_or_default();
        let dialect = dialect_of(&tag)
            .ok_or_else(|| metadata.error(&format!("`codes`: `{tag}` is no language tag")))?;
        dialects
            .of_file
            .extend(root.join(name).canonicalize().ok().zip(Some(dialect)));
    }
    Ok(dialects)
}

fn dialect_of(tag: &str) -> Option<Dialect> {
    let (language, standard) = match tag {
        // Compilers from before C++23 was published know it by this name.
        "cpp23" => ("cpp", Some("gnu++2b")),
        "cpp20" => ("cpp", Some("gnu++20")),
        "cpp17" => ("cpp", Some("gnu++17")),
        "cpp14" => ("cpp", Some("gnu++14")),
        "c11" => ("c", Some("gnu11")),
        "c99" => ("c", Some("gnu99")),
        "python3" => ("python", None),
        "pypy3" => ("pypy", None),
        "java" => ("java", None),
        "nodejs" => ("node", None),
        "golang" => ("go", None),
        "kotlin" => ("kotlin", None),
        "rust2021" => ("rust", None),
        "csharp" => ("csharp", None),
        _ => return None,
    };
    Some(Dialect { language, standard })
}
