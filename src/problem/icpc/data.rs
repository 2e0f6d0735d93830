//! A package's `data/`: its tests, their flags, and their groups.

use super::constants::Constants;
use super::groups;
use crate::common::config_text::{self, MAX_BYTES};
use crate::common::error::{Blame, Result, usage};
use crate::common::units::Size;
use crate::problem::checker::{Builtin, CheckerSpec, Flags, tolerance_warning_for_flags};
use crate::problem::model::{Problem, StoredTest, TestSpec};
use crate::problem::paths::{dangles, entries, file_name, file_stem, has_extension};
use crate::problem::placeholders;
use crate::problem::scoring::{Fold, Group, Part, TestSelector};
use crate::problem::yaml::{self, Yaml};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags \
    accept_score reject_score range max_score score_aggregation require_pass args \
    input_validator_args output_validator_args full_feedback hint description \
    static_validation_score static_validator_args input_visualizer_args output_visualizer_args \
    scoring";
/// The keys that are read, and that hold in the groups inside too.
const INHERITED_KEYS: &str = "on_reject grader_flags input_validator_flags \
    output_validator_flags accept_score reject_score range input_validator_args \
    output_validator_args";
const MAX_GROUP_DEPTH: u32 = 20;
/// Each group, and each test with settings, keeps a copy of its flags.
const MAX_FLAG_BYTES: usize = 16 << 10;

/// What `problem.yaml` says about the tests.
pub struct Rules<'a> {
    pub constants: &'a Constants,
    /// The legacy `validator_flags`, which come before each group's.
    pub common_flags: Vec<String>,
    pub is_legacy: bool,
    pub is_scored: bool,
}

struct Loader<'a> {
    problem: &'a mut Problem,
    rules: &'a Rules<'a>,
}

pub fn load(problem: &mut Problem, rules: Rules) -> Result<()> {
    let data = problem.root.join("data");
    let mut loader = Loader {
        problem,
        rules: &rules,
    };
    loader.note_if_dangling(&data);
    let top = loader.folder_settings(&data, &Yaml::default())?;
    let grader_flags = top.words("grader_flags").unwrap_or_default();
    let ignores_samples =
        !rules.is_legacy || grader_flags.iter().any(|flag| flag == "ignore_sample");
    let mut parts = Vec::new();
    for name in ["sample", "secret"] {
        let folder = data.join(name);
        loader.note_if_dangling(&folder);
        let settings = loader.folder_settings(&folder, &top)?;
        let mut group = loader.group(&folder, name, &settings, 0)?;
        loader.problem.flags = loader.flags(&settings)?;
        if name == "sample" && ignores_samples {
            // The group is kept, because another may require it.
            group.set_worth(0.0);
            group.maximum = Some(0.0);
        }
        if !group.parts.is_empty() {
            parts.push(Part::Group(group));
        }
    }
    let whole = if ignores_samples {
        Group::new("data", Fold::Sum, parts)
    } else {
        groups::legacy("data", parts, &top)?
    };
    problem.scoring = rules.is_scored.then_some(Group {
        maximum: groups::legacy_maximum(&top).or(whole.maximum),
        is_bounded: !rules.is_legacy,
        ..whole
    });
    Ok(())
}

fn settings_file(folder: &Path) -> Option<PathBuf> {
    ["test_group.yaml", "testdata.yaml"]
        .map(|name| folder.join(name))
        .into_iter()
        .find(|path| path.exists())
}

impl Loader<'_> {
    fn note_if_dangling(&mut self, path: &Path) {
        if self.problem.missing_tests.is_none() {
            self.problem.missing_tests = placeholders::dangling_link(path);
        }
    }

    /// The keys in force in `folder`.
    fn folder_settings(&mut self, folder: &Path, outer: &Yaml) -> Result<Yaml> {
        let path = settings_file(folder).unwrap_or_else(|| folder.join("test_group.yaml"));
        self.settings(&path, outer)
    }

    /// The keys of the file at `path`, which may be missing, over those that it inherits.
    fn settings(&mut self, path: &Path, outer: &Yaml) -> Result<Yaml> {
        let source = if path.exists() {
            yaml::source_of(path)?
        } else {
            String::new()
        };
        let Some(source) = self.rules.constants.fill(source, MAX_BYTES as usize) else {
            let too_large = config_text::too_large(path, MAX_BYTES);
            return Err(usage!("with its constants filled in, {too_large}"));
        };
        let mut own = Yaml::parse(path, &source)?;
        self.problem.warnings.extend(own.unknown_keys(KEYS));
        if let Some(feature) = self.unsupported_feature(&own) {
            return Err(own.refuse(&feature));
        }
        for key in INHERITED_KEYS.split_whitespace() {
            if let Some(value) = outer.keys.get(key) {
                own.keys.entry(key).or_insert_with(|| value.clone());
            }
        }
        Ok(own)
    }

    fn unsupported_feature(&self, settings: &Yaml) -> Option<String> {
        if settings.text("grading").as_deref() == Some("custom") {
            return Some("custom graders".to_owned());
        }
        for flag in settings.words("grader_flags").unwrap_or_default() {
            if !self.rules.is_scored && matches!(&*flag, "always_accept" | "accept_if_any_accepted")
            {
                return Some(format!("the grader flag `{flag}` in a pass-fail problem"));
            }
        }
        let has_args = settings.words("args").is_some_and(|args| !args.is_empty());
        has_args.then(|| "arguments for submissions (`args`)".to_owned())
    }

    fn flags(&mut self, settings: &Yaml) -> Result<Arc<Flags>> {
        let own = settings
            .words("output_validator_args")
            .or(settings.words("output_validator_flags"));
        let checker = [self.rules.common_flags.clone(), own.unwrap_or_default()].concat();
        let validators: Vec<Vec<String>> = self
            .problem
            .validators
            .iter()
            .map(|path| input_validator_args(settings, path).unwrap_or_default())
            .collect();
        let all = checker.iter().chain(validators.iter().flatten());
        if all.map(|flag| flag.len() + 1).sum::<usize>() > MAX_FLAG_BYTES {
            let limit = Size(MAX_FLAG_BYTES as u64);
            let cause = format!("the validators' flags are longer than the limit of {limit}");
            return Err(settings.error(&cause));
        }
        let mut comparison = None;
        if matches!(self.problem.checker, CheckerSpec::Builtin(_))
            && self.problem.interactor.is_none()
        {
            comparison = Some(Builtin::icpc(&checker).map_err(|cause| settings.error(&cause))?);
        }
        if let Some(warning) = tolerance_warning_for_flags(&checker) {
            let root = self.problem.root.display();
            let warning = format!("{root}: in the output validator's flags, {warning}");
            self.problem.warnings.push(warning);
        }
        Ok(Arc::new(Flags {
            checker,
            comparison,
            scale: None,
            validators,
        }))
    }

    fn group(&mut self, folder: &Path, name: &str, settings: &Yaml, depth: u32) -> Result<Group> {
        if folder.exists() {
            std::fs::read_dir(folder).or_usage(|| format!("cannot list {}", folder.display()))?;
        }
        let flags = self.flags(settings)?;
        // Tests and groups run in the order of their names, without a test's extension.
        let mut paths = entries(folder);
        paths.sort_by_cached_key(|path| {
            if path.is_dir() {
                path.clone().into_os_string()
            } else {
                path.with_extension("").into_os_string()
            }
        });
        let mut parts = Vec::new();
        for path in paths {
            self.note_if_dangling(&path);
            if path.is_dir() {
                let inner_name = format!("{name}/{}", file_name(&path));
                parts.extend(self.subfolder(&path, &inner_name, settings, depth + 1)?);
            } else if has_extension(&path, &["in"]) {
                let test_name = format!("{name}/{}", file_stem(&path));
                parts.push(Part::Tests(TestSelector::Named(test_name.clone()), 0.0));
                self.add_test(path, test_name, settings, &flags)?;
            } else if has_extension(&path, &["ans"])
                && name.starts_with("secret")
                && path.with_extension("in").symlink_metadata().is_err()
            {
                self.problem.warnings.push(format!(
                    "{} has no .in file beside it, and is ignored",
                    path.display()
                ));
            }
        }
        if self.rules.is_legacy {
            groups::legacy(name, parts, settings)
        } else {
            groups::modern(name, parts, settings)
        }
    }

    /// What a folder adds to the group around it.
    fn subfolder(
        &mut self,
        path: &Path,
        name: &str,
        outer: &Yaml,
        depth: u32,
    ) -> Result<Vec<Part>> {
        if has_extension(path, &["files"]) {
            return Err(usage!(
                "{}: hardcase does not support files for a test, without which verdicts would \
                 change",
                path.display()
            ));
        }
        if depth > MAX_GROUP_DEPTH {
            return Err(usage!(
                "{}: groups are nested too deeply, as when a link leads in a circle",
                path.display()
            ));
        }
        let settings = self.folder_settings(path, outer)?;
        let group = self.group(path, name, &settings, depth)?;
        if group.parts.is_empty() {
            let warning = format!("{} has no tests; are they generated?", path.display());
            self.problem.warnings.push(warning);
        }
        // In 2025-09 a folder with no settings only sorts the tests of the group around it.
        if self.rules.is_legacy || settings_file(path).is_some() {
            Ok(vec![Part::Group(group)])
        } else {
            Ok(group.parts)
        }
    }

    fn add_test(
        &mut self,
        input: PathBuf,
        name: String,
        group_settings: &Yaml,
        group_flags: &Arc<Flags>,
    ) -> Result<()> {
        let own_settings = input.with_extension("yaml");
        let flags = if !self.rules.is_legacy && own_settings.exists() {
            let settings = self.settings(&own_settings, group_settings)?;
            self.flags(&settings)?
        } else {
            group_flags.clone()
        };
        let answer = input.with_extension("ans");
        self.problem.tests.push(TestSpec::Stored(StoredTest {
            is_sample: name.starts_with("sample/"),
            name,
            input,
            answer: (answer.exists() || dangles(&answer)).then_some(answer),
            flags,
        }));
        Ok(())
    }
}

/// The settings give one list for all input validators, or a list for each by name.
fn input_validator_args(settings: &Yaml, validator: &Path) -> Option<Vec<String>> {
    let key = ["input_validator_args", "input_validator_flags"]
        .into_iter()
        .find(|key| settings.get(key).is_some())?;
    if settings.get(key)?.is_object() {
        settings.table(key).words(&file_stem(validator))
    } else {
        settings.words(key)
    }
}
