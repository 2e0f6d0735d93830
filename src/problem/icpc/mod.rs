//! ICPC problem packages, legacy and 2025-09, with DOMjudge's additions.

mod data;
mod submissions;
mod yaml;

use super::{Builtin, CheckerSpec, DerivedTime, Format, Interactor, Problem, Protocol, Scale};
use crate::common::error::{Result, usage};
use crate::common::units::{MIB, Time};
use crate::common::{files, text};
use crate::toolchain::{Extras, Languages};
use std::path::{Path, PathBuf};
use std::time::Duration;
use yaml::Yaml;

pub const CONFIGS: [&str; 2] = ["problem.yaml", "domjudge-problem.ini"];
const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license rights_owner \
    embargo_until keywords limits validation validator_flags grading scoring languages allow_file_writing constants";
const LIMITS: &str = "time_limit time_multiplier time_multipliers time_resolution time_safety_margin memory output code \
    compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";
const FOLDERS: &str = "data submissions problem_statement statement input_validators input_format_validators \
    output_validator output_validators answer_validators attachments generators solution input_visualizer output_visualizer graders include";

pub fn load(root: &Path, languages: &Languages) -> Result<Problem> {
    let config = Yaml::read(&root.join(CONFIGS[0]), &[])?;
    let ini = Yaml::read_ini(&root.join(CONFIGS[1]))?;
    let mut problem = Problem {
        format: Format::Package,
        ..Problem::empty(root.to_owned())
    };
    let is_legacy = match config.text("problem_format_version").as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft") => false,
        Some(other) => {
            return Err(config.error(&format!(
                "the format version `{other}` is unknown; hardcase reads legacy and 2025-09"
            )));
        }
    };
    problem
        .warnings
        .extend([config.strays(KEYS), config.table("limits").strays(LIMITS)].concat());
    let strays = entries(root).into_iter().filter(|path| {
        path.is_dir()
            && !FOLDERS
                .split_whitespace()
                .any(|known| path.ends_with(known))
    });
    problem.warnings.extend(strays.map(|path| {
        format!(
            "{} is no part of the package format, and is ignored",
            path.display()
        )
    }));

    let traits = [config.words("type"), config.words("validation")]
        .into_iter()
        .flatten()
        .flatten()
        .collect::<Vec<_>>();
    let has = |wanted: &str| traits.iter().any(|word| word == wanted);
    for (is_present, feature) in [
        (has("multi-pass"), "multi-pass problems"),
        (has("submit-answer"), "submit-answer problems"),
        (
            !entries(&root.join("include")).is_empty(),
            "code that is included with submissions (include/)",
        ),
        (root.join("static_validator").exists(), "static validators"),
    ] {
        if is_present {
            return Err(config.refuse(feature));
        }
    }
    let names = config.table("name");
    let name = names
        .text("en")
        .or(names.keys.values().next().map(yaml::plain))
        .or(config.text("name"));
    problem.title = name.or(ini.text("name")).unwrap_or(problem.title);
    let constant = |(name, value): (String, serde_json::Value)| {
        (
            format!("{{{{{name}}}}}"),
            yaml::plain(value.get("value").unwrap_or(&value)),
        )
    };
    let constants: Vec<_> = config
        .table("constants")
        .keys
        .into_iter()
        .map(constant)
        .collect();

    let is_program = |path: &PathBuf| path.is_dir() || languages.by_extension(path).is_some();
    for path in ["input_validators", "input_format_validators"]
        .iter()
        .flat_map(|folder| entries(&root.join(folder)))
    {
        if is_program(&path) {
            problem.validators.push(path);
        } else if !path
            .extension()
            .is_some_and(|extension| extension == "h" || extension == "hpp")
        {
            problem.warnings.push(format!(
                "{} is not run: its language is unknown",
                path.display()
            ));
        }
    }
    problem.checker =
        CheckerSpec::Builtin(Builtin::icpc(&[]).map_err(|cause| config.error(&cause))?);
    let validator = if !is_legacy || has("custom") {
        output_validator(root, &is_program)?
    } else {
        None
    };
    match validator {
        Some(path) if has("interactive") => {
            problem.interactor = Some(Interactor {
                path,
                protocol: Protocol::Icpc,
            })
        }
        Some(path) => problem.checker = CheckerSpec::program(path, Some(Protocol::Icpc)),
        None if has("custom") || has("interactive") => {
            return Err(config.error("it calls for an output validator, and the package has none"));
        }
        None => {
            if let Some(key) = ["special_compare", "special_run"]
                .into_iter()
                .find(|key| ini.get(key).is_some())
            {
                return Err(ini.refuse(&format!(
                    "a program that is kept on a DOMjudge server (`{key}`)"
                )));
            }
        }
    }
    problem.scale = Scale::Absolute;
    limits(&mut problem, &config, &ini, is_legacy)?;
    data::load(
        &mut problem,
        &config,
        &constants,
        is_legacy,
        has("scoring") || has("score"),
    )?;
    problem.solutions = submissions::load(root, is_legacy, &mut problem.warnings)?;
    let accepted = problem
        .solutions
        .iter()
        .filter(|known| known.expected.is_accepted());
    let is_cpp = |path: &PathBuf| {
        languages
            .by_extension(path)
            .is_some_and(|language| language.id == "cpp")
    };
    problem.solver = accepted.map(|known| known.path.clone()).find(is_cpp);
    problem.extras = Extras {
        constants,
        ..Extras::default()
    }
    .into();
    Ok(problem)
}

/// What a folder holds, in the order of the bytes of the names, without what the format says to
/// ignore.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let listed = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let counts = |entry: &std::fs::DirEntry| {
        !entry.file_name().as_encoded_bytes().starts_with(b".")
            && entry.file_name() != "__pycache__"
    };
    let mut paths: Vec<PathBuf> = listed.filter(counts).map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// In 2025-09 the folder is the program. Its drafts, like legacy, have the program inside.
fn output_validator(root: &Path, is_program: &dyn Fn(&PathBuf) -> bool) -> Result<Option<PathBuf>> {
    let Some(folder) = ["output_validator", "output_validators"]
        .map(|name| root.join(name))
        .into_iter()
        .find(|folder| !entries(folder).is_empty())
    else {
        return Ok(None);
    };
    let programs: Vec<PathBuf> = entries(&folder).into_iter().filter(is_program).collect();
    let has_scripts = ["build", "run"]
        .iter()
        .any(|script| folder.join(script).is_file());
    match &programs[..] {
        [only] if !has_scripts && only.is_dir() => Ok(Some(only.clone())),
        [_, _, ..] if folder.ends_with("output_validators") && !has_scripts => Err(usage!(
            "{}: hardcase does not support several output validators, without which verdicts would change",
            folder.display()
        )),
        _ => Ok(Some(folder)),
    }
}

fn limits(problem: &mut Problem, config: &Yaml, ini: &Yaml, is_legacy: bool) -> Result<()> {
    let table = config.table("limits");
    problem.limits.base.memory = (table.positive("memory")?.unwrap_or(2048.0) * MIB as f64) as u64;
    problem.limits.base.output = (table.positive("output")?.unwrap_or(8.0) * MIB as f64) as u64;
    problem.limits.jury_time =
        Duration::from_secs_f64(table.positive("validation_time")?.unwrap_or(60.0));
    let mut stated = table.positive("time_limit")?.map(Duration::from_secs_f64);
    let path = problem.root.join(".timelimit");
    if stated.is_none() && path.exists() {
        let seconds = text::as_utf8(text::as_unix(files::read_up_to(&path, 1 << 16)?));
        let time = format!("{}s", seconds.trim()).parse::<Time>();
        stated = Some(
            time.map_err(|_| {
                usage!(
                    "{}: the time limit must be a number of seconds",
                    path.display()
                )
            })?
            .0,
        );
    }
    if stated.is_none() {
        stated = ini.positive("timelimit")?.map(Duration::from_secs_f64);
    }
    problem.limits.base.time = stated.unwrap_or(problem.limits.base.time);
    let factor = if is_legacy {
        table.positive("time_multiplier")?.unwrap_or(5.0)
    } else {
        table
            .table("time_multipliers")
            .positive("ac_to_time_limit")?
            .unwrap_or(2.0)
    };
    let step = Duration::from_secs_f64(table.positive("time_resolution")?.unwrap_or(1.0));
    problem.limits.derived = stated.is_none().then_some(DerivedTime {
        factor,
        step,
        counts_wrong_solutions: !is_legacy,
    });
    Ok(())
}
