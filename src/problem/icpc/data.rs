//! A package's `data/`: its tests, their flags, and their groups.

use super::entries;
use super::yaml::Yaml;
use crate::common::error::{Result, usage};
use crate::problem::scoring::{Fold, Group, Part, TestSelector};
use crate::problem::{Builtin, CheckerSpec, Flags, Problem, StoredTest, TestSpec};
use std::path::Path;
use std::sync::Arc;

const KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags accept_score reject_score \
    range max_score score_aggregation require_pass args input_validator_args output_validator_args full_feedback hint \
    description static_validation_score static_validator_args input_visualizer_args output_visualizer_args scoring";
/// The keys that describe one group, and that the groups inside it do not inherit.
const OWN_KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];

struct Loader<'a> {
    problem: &'a mut Problem,
    constants: &'a [(String, String)],
    /// The legacy `validator_flags`, which come before each group's.
    common_flags: Vec<String>,
    is_legacy: bool,
    is_scored: bool,
}

pub fn load(
    problem: &mut Problem,
    config: &Yaml,
    constants: &[(String, String)],
    is_legacy: bool,
    is_scored: bool,
) -> Result<()> {
    let data = problem.root.join("data");
    let mut loader = Loader {
        problem,
        constants,
        common_flags: config.words("validator_flags").unwrap_or_default(),
        is_legacy,
        is_scored,
    };
    let (top, mut parts) = (loader.settings(&data, &Yaml::default())?, Vec::new());
    let ignores_samples = !is_legacy
        || top
            .words("grader_flags")
            .is_some_and(|flags| flags.iter().any(|flag| flag == "ignore_sample"));
    for name in ["sample", "secret"] {
        let settings = loader.settings(&data.join(name), &top)?;
        let mut group = loader.group(&data.join(name), name, &settings, 0)?;
        loader.problem.flags = loader.flags(&settings)?;
        if name == "sample" && ignores_samples {
            // It is kept, for a group may require it.
            group.parts.iter_mut().for_each(worthless);
            group.maximum = Some(0.0);
        }
        parts.extend(
            Some(group)
                .filter(|group| !group.parts.is_empty())
                .map(Part::Group),
        );
    }
    if problem.tests.is_empty() {
        return Err(usage!(
            "{} has no tests under data/sample or data/secret",
            problem.root.display()
        ));
    }
    let root = if is_legacy && !ignores_samples {
        legacy_group("data", parts, &top)?
    } else {
        Group::new("data", Fold::Sum, parts)
    };
    let is_bounded = !is_legacy;
    problem.scoring = is_scored.then_some(Group {
        maximum: legacy_maximum(&top).or(root.maximum),
        is_bounded,
        ..root
    });
    Ok(())
}

fn worthless(part: &mut Part) {
    if let Part::Tests(_, worth) = part {
        *worth = 0.0;
    }
}

impl Loader<'_> {
    /// The keys in force in `folder`.
    fn settings(&mut self, folder: &Path, outer: &Yaml) -> Result<Yaml> {
        let names = ["test_group.yaml", "testdata.yaml"].map(|name| folder.join(name));
        self.settings_in(
            names.iter().find(|path| path.exists()).unwrap_or(&names[0]),
            outer,
        )
    }

    fn settings_in(&mut self, path: &Path, outer: &Yaml) -> Result<Yaml> {
        let mut own = Yaml::read(path, self.constants)?;
        self.problem.warnings.extend(own.strays(KEYS));
        if own.text("grading").as_deref() == Some("custom") {
            return Err(own.refuse("custom graders"));
        }
        let overrules = |flag: &String| {
            !self.is_scored && ["always_accept", "accept_if_any_accepted"].contains(&&**flag)
        };
        if let Some(flag) = own
            .words("grader_flags")
            .unwrap_or_default()
            .into_iter()
            .find(overrules)
        {
            return Err(own.refuse(&format!("the grader flag `{flag}` in a pass-fail problem")));
        }
        if own.words("args").is_some_and(|args| !args.is_empty()) {
            return Err(own.refuse("arguments for submissions (`args`)"));
        }
        for (key, value) in outer
            .keys
            .iter()
            .filter(|(key, _)| !OWN_KEYS.contains(&key.as_str()))
        {
            own.keys.entry(key).or_insert_with(|| value.clone());
        }
        Ok(own)
    }

    fn flags(&mut self, settings: &Yaml) -> Result<Arc<Flags>> {
        let own = settings
            .words("output_validator_args")
            .or(settings.words("output_validator_flags"));
        let checker = [self.common_flags.clone(), own.unwrap_or_default()].concat();
        let is_default = matches!(self.problem.checker, CheckerSpec::Builtin(_))
            && self.problem.interactor.is_none();
        let comparison = is_default
            .then(|| Builtin::icpc(&checker))
            .transpose()
            .map_err(|cause| settings.error(&cause))?;
        let key = if settings.get("input_validator_args").is_some() {
            "input_validator_args"
        } else {
            "input_validator_flags"
        };
        let by_name = settings.table(key);
        let for_one = |path: &std::path::PathBuf| match settings.get(key) {
            Some(serde_json::Value::Object(_)) => {
                by_name.words(&path.file_stem()?.to_string_lossy())
            }
            _ => settings.words(key),
        };
        let validators = self
            .problem
            .validators
            .iter()
            .map(|path| for_one(path).unwrap_or_default())
            .collect();
        Ok(Arc::new(Flags {
            checker,
            comparison,
            scale: None,
            validators,
        }))
    }

    fn group(&mut self, folder: &Path, name: &str, settings: &Yaml, depth: u32) -> Result<Group> {
        let (flags, mut parts) = (self.flags(settings)?, Vec::new());
        let mut paths = entries(folder);
        paths.sort_by_cached_key(|path| {
            if path.is_dir() {
                path.clone()
            } else {
                path.with_extension("")
            }
            .into_os_string()
        });
        for path in paths {
            let inner = |part: Option<&std::ffi::OsStr>| {
                format!("{name}/{}", part.unwrap_or_default().to_string_lossy())
            };
            if path.is_dir()
                && path
                    .extension()
                    .is_some_and(|extension| extension == "files")
            {
                return Err(usage!(
                    "{}: hardcase does not support files for a test, without which verdicts would change",
                    path.display()
                ));
            } else if path.is_dir() && depth == 20 {
                return Err(usage!(
                    "{}: groups are nested too deeply, as when a link leads in a circle",
                    path.display()
                ));
            } else if path.is_dir() {
                let inner_settings = self.settings(&path, settings)?;
                let group =
                    self.group(&path, &inner(path.file_name()), &inner_settings, depth + 1)?;
                // In 2025-09 a folder with no settings only sorts the tests of the group around it.
                if self.is_legacy
                    || path.join("test_group.yaml").exists()
                    || path.join("testdata.yaml").exists()
                {
                    parts.push(Part::Group(group));
                } else {
                    parts.extend(group.parts);
                }
            } else if path.extension().is_some_and(|extension| extension == "in") {
                let own = Some(path.with_extension("yaml"))
                    .filter(|path| !self.is_legacy && path.exists());
                let flags = own.map_or(Ok(flags.clone()), |own| {
                    self.settings_in(&own, settings)
                        .and_then(|own| self.flags(&own))
                })?;
                let (test, answer) = (
                    inner(path.file_stem()),
                    Some(path.with_extension("ans")).filter(|answer| answer.exists()),
                );
                parts.push(Part::Tests(TestSelector::Named(test.clone()), 0.0));
                let is_sample = test.starts_with("sample/");
                self.problem.tests.push(TestSpec::Stored(StoredTest {
                    name: test,
                    is_sample,
                    input: path,
                    answer,
                    flags,
                }));
            }
        }
        if self.is_legacy {
            legacy_group(name, parts, settings)
        } else {
            modern_group(name, parts, settings)
        }
    }
}

fn with_worth(mut parts: Vec<Part>, each: f64) -> Vec<Part> {
    for part in &mut parts {
        if let Part::Tests(_, worth) = part {
            *worth = each;
        }
    }
    parts
}

fn legacy_maximum(settings: &Yaml) -> Option<f64> {
    settings
        .words("range")?
        .get(1)?
        .parse()
        .ok()
        .filter(|maximum: &f64| maximum.is_finite())
}

fn legacy_group(name: &str, parts: Vec<Part>, settings: &Yaml) -> Result<Group> {
    let folds = [
        ("sum", Fold::Sum),
        ("avg", Fold::Mean),
        ("min", Fold::Min),
        ("max", Fold::Max),
    ];
    let named = |flag: &String| {
        folds
            .iter()
            .find(|(name, _)| name == flag)
            .map(|&(_, fold)| fold)
    };
    let fold = settings
        .words("grader_flags")
        .unwrap_or_default()
        .iter()
        .rev()
        .find_map(named)
        .unwrap_or(Fold::Sum);
    Ok(Group {
        stops_at_failure: settings.text("on_reject").as_deref() != Some("continue"),
        rejected: settings.number("reject_score")?.unwrap_or(0.0),
        ..Group::new(
            name,
            fold,
            with_worth(parts, settings.number("accept_score")?.unwrap_or(1.0)),
        )
    })
}

fn modern_group(name: &str, parts: Vec<Part>, settings: &Yaml) -> Result<Group> {
    let is_unbounded = settings.text("max_score").as_deref() == Some("unbounded");
    let stated = if is_unbounded {
        None
    } else {
        settings.number("max_score")?
    };
    let maximum = stated.unwrap_or(if name == "secret" && !is_unbounded {
        100.0
    } else {
        f64::INFINITY
    });
    let share = maximum / parts.len().max(1) as f64;
    let (fold, worth) = match settings
        .text("score_aggregation")
        .as_deref()
        .unwrap_or(if name == "secret" { "sum" } else { "pass-fail" })
    {
        "sum" => (Fold::Sum, share),
        "min" => (Fold::Min, maximum),
        "pass-fail" => (Fold::Whole, share),
        other => {
            return Err(settings.error(&format!(
                "`score_aggregation` must be pass-fail, sum or min, not `{other}`"
            )));
        }
    };
    let requires = settings.words("require_pass").unwrap_or_default();
    Ok(Group {
        requires,
        maximum: Some(maximum),
        ..Group::new(name, fold, with_worth(parts, worth))
    })
}
