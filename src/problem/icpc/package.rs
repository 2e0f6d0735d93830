//! A package's `problem.yaml` and its validators.

use super::constants::Constants;
use super::{completeness, data, limits, submissions};
use crate::common::error::{Result, usage};
use crate::problem::checker::{Builtin, CheckerSpec, Interactor, Protocol, Scale};
use crate::problem::config_names;
use crate::problem::model::{Format, Problem};
use crate::problem::paths::{entries, has_extension};
use crate::problem::yaml::{self, Yaml};
use crate::toolchain::{Extras, Languages};
use std::path::{Path, PathBuf};

const KEYS: &str = "problem_format_version type name uuid version author credits source \
    source_url license rights_owner embargo_until keywords limits validation validator_flags \
    grading scoring languages allow_file_writing constants";
const FOLDERS: &str = "data submissions problem_statement statement input_validators \
    input_format_validators output_validator output_validators answer_validators attachments \
    generators solution input_visualizer output_visualizer graders include";

struct Package<'a> {
    root: &'a Path,
    languages: &'a Languages,
    config: Yaml,
    ini: Yaml,
    is_legacy: bool,
    /// The words of `type` and `validation`, such as `interactive`.
    traits: Vec<String>,
}

pub fn load(root: &Path, languages: &Languages) -> Result<Problem> {
    let package = Package::read(root, languages)?;
    let mut problem = Problem {
        format: Format::Package,
        scale: Scale::Absolute,
        ..Problem::empty(root.to_owned())
    };
    problem.warnings = package.unknown_parts();
    if let Some(feature) = package.unsupported_feature() {
        return Err(package.config.refuse(feature));
    }
    problem.title = package.title().unwrap_or(problem.title);
    package.add_input_validators(&mut problem);
    package.add_output_validator(&mut problem)?;
    problem.limits = limits::load(root, &package.config, &package.ini, package.is_legacy)?;
    let constants = Constants::of(&package.config)?;
    let rules = data::Rules {
        constants: &constants,
        common_flags: package.config.words("validator_flags").unwrap_or_default(),
        is_legacy: package.is_legacy,
        is_scored: package.has("scoring") || package.has("score"),
    };
    data::load(&mut problem, rules)?;
    completeness::check(&mut problem)?;
    problem.solutions = submissions::load(root, package.is_legacy, &mut problem.warnings)?;
    let is_cpp = |path: &PathBuf| {
        let language = languages.by_extension(path);
        language.is_some_and(|language| language.id == "cpp")
    };
    problem.solver = problem
        .solutions
        .iter()
        .find(|known| known.expected.is_accepted() && is_cpp(&known.path))
        .map(|known| known.path.clone());
    problem.extras = Extras {
        constants: constants.into_replacements(),
        ..Extras::default()
    }
    .into();
    Ok(problem)
}

impl<'a> Package<'a> {
    fn read(root: &'a Path, languages: &'a Languages) -> Result<Package<'a>> {
        let config = Yaml::read(&root.join(config_names::ICPC))?;
        let ini = Yaml::read_ini(&root.join(config_names::DOMJUDGE))?;
        let is_legacy = match config.text("problem_format_version").as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft") => false,
            Some(other) => {
                return Err(config.error(&format!(
                    "the format version `{other}` is unknown; hardcase reads legacy and 2025-09"
                )));
            }
        };
        let traits = ["type", "validation"].map(|key| config.words(key).unwrap_or_default());
        Ok(Package {
            root,
            languages,
            config,
            ini,
            is_legacy,
            traits: traits.concat(),
        })
    }

    fn has(&self, wanted: &str) -> bool {
        self.traits.iter().any(|word| word == wanted)
    }

    /// A warning for each key and folder that the format does not have.
    fn unknown_parts(&self) -> Vec<String> {
        let mut warnings = self.config.unknown_keys(KEYS);
        warnings.extend(self.config.table("limits").unknown_keys(limits::KEYS));
        for path in entries(self.root) {
            if path.is_dir()
                && !FOLDERS
                    .split_whitespace()
                    .any(|known| path.ends_with(known))
            {
                warnings.push(format!(
                    "{} is no part of the package format, and is ignored",
                    path.display()
                ));
            }
        }
        warnings
    }

    fn unsupported_feature(&self) -> Option<&'static str> {
        if self.has("multi-pass") {
            Some("multi-pass problems")
        } else if self.has("submit-answer") {
            Some("submit-answer problems")
        } else if !entries(&self.root.join("include")).is_empty() {
            Some("code that is included with submissions (include/)")
        } else if self.root.join("static_validator").exists() {
            Some("static validators")
        } else {
            None
        }
    }

    fn title(&self) -> Option<String> {
        let by_language = self.config.table("name");
        by_language
            .text("en")
            .or(by_language.keys.values().next().map(yaml::plain))
            .or(self.config.text("name"))
            .or(self.ini.text("name"))
    }

    fn is_program(&self, path: &Path) -> bool {
        path.is_dir() || self.languages.by_extension(path).is_some()
    }

    fn add_input_validators(&self, problem: &mut Problem) {
        let folders = ["input_validators", "input_format_validators"];
        for path in folders
            .iter()
            .flat_map(|name| entries(&self.root.join(name)))
        {
            if self.is_program(&path) {
                problem.validators.push(path);
            } else if !has_extension(&path, &["h", "hpp"]) {
                problem.warnings.push(format!(
                    "{} is not run: its language is unknown",
                    path.display()
                ));
            }
        }
    }

    fn add_output_validator(&self, problem: &mut Problem) -> Result<()> {
        let mut folder = ["output_validator", "output_validators"]
            .map(|name| self.root.join(name))
            .into_iter()
            .find(|folder| !entries(folder).is_empty());
        if self.is_legacy
            && !self.has("custom")
            && let Some(unused) = folder.take()
        {
            problem.warnings.push(format!(
                "{} is ignored: {} does not say `validation: custom`",
                unused.display(),
                config_names::ICPC
            ));
        }
        let default = Builtin::icpc(&[]).map_err(|cause| self.config.error(&cause))?;
        problem.checker = CheckerSpec::Builtin(default);
        let Some(folder) = folder else {
            return self.check_default_validator_suffices();
        };
        let path = self.program_in(folder)?;
        if self.has("interactive") {
            let protocol = Protocol::Icpc;
            problem.interactor = Some(Interactor { path, protocol });
        } else {
            problem.checker = CheckerSpec::program(path, Some(Protocol::Icpc));
        }
        Ok(())
    }

    fn check_default_validator_suffices(&self) -> Result<()> {
        if self.has("custom") || self.has("interactive") {
            let cause = "it calls for an output validator, and the package has none";
            return Err(self.config.error(cause));
        }
        for key in ["special_compare", "special_run"] {
            if self.ini.get(key).is_some() {
                let feature = format!("a program that is kept on a DOMjudge server (`{key}`)");
                return Err(self.ini.refuse(&feature));
            }
        }
        Ok(())
    }

    /// The output validator in `folder`. In 2025-09 the folder is the program; its drafts, like
    /// legacy, have the program inside.
    fn program_in(&self, folder: PathBuf) -> Result<PathBuf> {
        if ["build", "run"]
            .iter()
            .any(|script| folder.join(script).is_file())
        {
            return Ok(folder);
        }
        let mut programs = entries(&folder);
        programs.retain(|path| self.is_program(path));
        match &programs[..] {
            [only] if only.is_dir() => Ok(only.clone()),
            [_, _, ..] if folder.ends_with("output_validators") => Err(usage!(
                "{}: hardcase does not support several output validators, without which \
                 verdicts would change",
                folder.display()
            )),
            _ => Ok(folder),
        }
    }
}
