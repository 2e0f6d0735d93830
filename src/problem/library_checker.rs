//! Library Checker problems, described by `info.toml`.

use super::{
    Batch, CheckerSpec, Expected, Format, KnownSolution, Problem, Protocol, StoredTest, TestSpec,
    archive,
};
use crate::common::config::ConfigFile;
use crate::common::error::{Blame, Result};
use crate::common::files;
use crate::common::units::GIB;
use crate::common::verdict::Verdict::*;
use crate::toolchain::Extras;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::time::Duration;
use toml::{Spanned, Value};

pub const CONFIG: &str = "info.toml";

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: Spanned<f64>,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(default)]
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_tle: bool,
    allow_re: bool,
    function: bool,
    /// What old problems say in place of `expect`.
    wrong: bool,
}

pub fn load(root: &Path) -> Result<Problem> {
    let file = ConfigFile::read(&root.join(CONFIG))?;
    let info: Info = file.parse()?;
    let path = |name: &str| {
        let relative = archive::inside(Path::new(""), name)
            .ok_or_else(|| file.error(None, &format!("`{name}` is outside the problem's folder")));
        relative.map(|relative| root.join(relative))
    };
    let mut problem = Problem {
        format: Format::LibraryChecker,
        ..Problem::empty(root.to_owned())
    };
    problem.title = info.title.unwrap_or(problem.title);
    if !(0.001..1e6).contains(info.timelimit.as_ref()) {
        return Err(file.error(
            Some(info.timelimit.span()),
            "`timelimit` must be a positive number of seconds",
        ));
    }
    (problem.limits.base.time, problem.limits.base.memory) =
        (Duration::from_secs_f64(*info.timelimit.as_ref()), GIB);
    problem.limits.base.output = GIB / 4;
    problem.checker = CheckerSpec::program(
        path(info.checker.as_deref().unwrap_or("checker.cpp"))?,
        Some(Protocol::Testlib),
    );
    problem
        .validators
        .push(path(info.verifier.as_deref().unwrap_or("verifier.cpp"))?);
    problem.solver = Some(path("sol/correct.cpp")?);

    let mut generators = Vec::new();
    for Tests { name, number } in &info.tests {
        let source = path(&format!("gen/{name}"))?;
        let stem = source
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        if !name.ends_with(".in") {
            generators.push((
                !stem.contains("small"),
                !stem.contains("random"),
                source.clone(),
            ));
            let batch = Batch {
                name: stem,
                generator: source,
                args: Vec::new(),
                count: Some((*number).into()),
                is_indexed: true,
            };
            problem.tests.push(TestSpec::Generated(batch));
            continue;
        }
        problem.tests.extend((0..*number).map(|index| {
            let name = format!("{stem}_{index:02}");
            let input = source.with_file_name(format!("{name}.in"));
            TestSpec::Stored(StoredTest {
                name,
                is_sample: stem == "example",
                input,
                answer: None,
                flags: Default::default(),
            })
        }));
    }
    // For `stress`, small random cases are best.
    problem.generator = generators
        .into_iter()
        .min_by_key(|&(large, fixed, _)| (fixed, large))
        .map(|(.., source)| source);

    let correct = Solution {
        name: "correct.cpp".to_owned(),
        ..Solution::default()
    };
    for solution in [&correct].into_iter().chain(
        info.solutions
            .iter()
            .filter(|solution| solution.name != correct.name),
    ) {
        if solution.function {
            problem.warnings.push(format!(
                "sol/{} is ignored: it is a function for a grader",
                solution.name
            ));
            continue;
        }
        let kinds = [
            ("WA", solution.allow_wa, &[Wa][..]),
            ("TLE", solution.allow_tle, &[Tle]),
            ("RE", solution.allow_re, &[Re, Mle, Ole]),
        ];
        if let Some(other) = solution
            .expect
            .as_deref()
            .filter(|name| !["AC", "WA", "TLE", "RE"].contains(name))
        {
            return Err(file.error(
                None,
                &format!("`expect` must be WA, TLE or RE, not `{other}`"),
            ));
        }
        let required = kinds
            .iter()
            .filter(|kind| solution.expect.as_deref() == Some(kind.0))
            .flat_map(|kind| kind.2)
            .copied()
            .collect();
        let permitted = kinds
            .iter()
            .filter(|kind| kind.1 || solution.wrong)
            .flat_map(|kind| kind.2)
            .copied()
            .collect();
        problem.solutions.push(KnownSolution::new(
            path(&format!("sol/{}", solution.name))?,
            Expected::PerTest {
                required,
                permitted,
            },
        ));
    }

    let hashes = root.join("hash.json");
    if hashes.exists() {
        problem.sha256 =
            serde_json::from_slice(&crate::common::text::as_unix(files::read(&hashes)?))
                .or_usage(|| hashes.display())?;
    }
    let header = (
        PathBuf::from("params.h"),
        params_header(&info.params).into_bytes(),
    );
    problem.extras = Extras {
        includes: common_folder(root).into_iter().collect(),
        files: vec![header],
        ..Extras::default()
    }
    .into();
    Ok(problem)
}

fn params_header(params: &toml::Table) -> String {
    let define = |(name, value): (&String, &Value)| match value {
        Value::Integer(number) => format!("#define {name} (long long){number}\n"),
        Value::String(text) => format!("#define {name} {text:?}\n"),
        other => format!("#define {name} {other}\n"),
    };
    params.iter().map(define).collect()
}

/// The repository's `common/`, two folders up as a rule. Only sources and headers that a program
/// names are read there.
fn common_folder(root: &Path) -> Option<PathBuf> {
    let real = root.canonicalize().ok()?;
    let is_it = |folder: &PathBuf| {
        !folder.is_symlink()
            && ["random.h", "testlib.h"]
                .iter()
                .any(|header| folder.join(header).is_file())
    };
    real.ancestors()
        .take(4)
        .map(|folder| folder.join("common"))
        .find(is_it)
}
