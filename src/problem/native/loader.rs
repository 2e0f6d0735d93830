//! From `problem.toml` and the folder around it to a problem.

use super::programs::Folder;
use super::schema::{CheckerTable, Config, HOMES, InteractorTable, LimitsTable, Version};
use super::{expectations, groups};
use crate::common::config::ConfigFile;
use crate::common::error::Result;
use crate::common::text::shortened;
use crate::common::verdict::Verdict;
use crate::problem::checker::{Builtin, CheckerSpec, Flags, Interactor, Protocol, Scale};
use crate::problem::limits::{Allowance, Allowances, LimitTable};
use crate::problem::model::{Format, Problem, StoredTest, TestSpec};
use crate::problem::solutions::{self, Expected, KnownSolution};
use crate::problem::{config_names, overlooked, placeholders, test_files};
use crate::toolchain::{Extras, Languages};
use std::path::{Path, PathBuf};
use toml::Spanned;

const FORMAT: u32 = 1;

pub fn load(root: &Path, languages: &Languages) -> Result<Problem> {
    let loader = Folder {
        root,
        file: ConfigFile::read(&root.join(config_names::NATIVE))?,
        languages,
    };
    let config = loader.config()?;
    let mut problem = Problem {
        format: Format::Native,
        ..Problem::empty(root.to_owned())
    };
    problem.title = config.title.unwrap_or(problem.title);
    problem.solver = loader.optional_program(config.solver.as_ref())?;
    let programs =
        |one: Option<Spanned<String>>, more: Vec<Spanned<String>>| -> Result<Vec<PathBuf>> {
            one.iter()
                .chain(&more)
                .map(|name| loader.program(name))
                .collect()
        };
    problem.validators = programs(config.validator, config.validators)?;
    problem.generators = programs(config.generator, config.generators)?;
    if !config.validator_args.is_empty() {
        problem.flags =
            Flags::for_validators(&config.validator_args, problem.validators.len()).into();
    }
    problem.extras = extras(
        root,
        config
            .include
            .iter()
            .map(|name| loader.include(name))
            .collect::<Result<_>>()?,
    )
    .into();
    for (name, reason) in config.waive {
        if reason.as_ref().trim().is_empty() {
            return Err(loader.error(&reason, "give the reason why this finding is accepted"));
        }
        problem.waivers.insert(name, reason.into_inner());
    }
    problem.limits = loader.limits(config.limits, &mut problem.warnings)?;
    problem.warnings.extend(overlooked::loose_tests(root));
    loader.add_checker(&mut problem, config.checker, config.interactor)?;
    if let Some(files) = config.files {
        if problem.interactor.is_some() {
            return Err(loader.error(&files, "an interactive problem has no named files"));
        }
        problem.files = files.into_inner();
    }
    problem.conditions.graders = loader
        .graders(config.graders, &mut problem.warnings)?
        .into();
    if let Some(full) = config.full_score {
        if !(1e-9..1e15).contains(full.as_ref()) {
            return Err(loader.error(&full, "`full_score` must be above 0"));
        }
        problem.scale = Scale::OutOf(full.into_inner());
        problem.scoring = Some(groups::mean_of_all_tests());
    }
    if !config.groups.is_empty() {
        problem.scoring = Some(groups::load(&loader.file, config.groups)?);
    }
    for mut test in stored_tests(&mut problem, "samples")? {
        test.name.insert_str(0, "sample-");
        test.is_sample = true;
        problem.tests.push(TestSpec::Stored(test));
    }
    let tests = stored_tests(&mut problem, "tests")?;
    problem
        .tests
        .extend(tests.into_iter().map(TestSpec::Stored));
    let stated = expectations::load(
        &loader.file,
        root,
        config.solutions,
        problem.scoring.as_ref(),
    )?;
    let known = solutions::in_folder(&root.join("solutions"), &stated, &mut problem.warnings)?;
    // The solver of an interactive problem may be among them.
    let all = Vec::from_iter(known.into_iter().chain(stated));
    problem
        .solutions
        .retain(|solver| all.iter().all(|other| other.path != solver.path));
    problem.solutions.extend(all);
    loader.add_batches(&mut problem, config.tests)?;
    Ok(problem)
}

/// A contestant's build sees no folder that holds the solver or a solution.
fn extras(root: &Path, includes: Vec<PathBuf>) -> Extras {
    let solutions = root.canonicalize().unwrap_or_default().join("solutions");
    let is_public = |folder: &&PathBuf| {
        folder
            .canonicalize()
            .is_ok_and(|real| !solutions.starts_with(&real) && !real.starts_with(&solutions))
    };
    Extras {
        public_includes: includes.iter().filter(is_public).cloned().collect(),
        includes,
        ..Extras::default()
    }
}

fn stored_tests(problem: &mut Problem, folder: &str) -> Result<Vec<StoredTest>> {
    let folder = problem.root.join(folder);
    let files = test_files::files_under(&folder)?;
    if problem.missing_tests.is_none() {
        problem.missing_tests = std::iter::once(&folder)
            .chain(files.iter().filter(|path| path.extension().is_none()))
            .find_map(|path| placeholders::dangling_link(path));
    }
    let mut tests = test_files::in_usual_layout(&folder, &files, &mut problem.warnings);
    tests
        .iter_mut()
        .for_each(|test| test.flags = problem.flags.clone());
    Ok(tests)
}

impl Folder<'_> {
    fn config(&self) -> Result<Config> {
        if let Some(format) = self.file.parse::<Version>()?.format
            && *format.as_ref() != FORMAT
        {
            let cause = format!("format {format} is unknown; this hardcase reads format {FORMAT}");
            return Err(self.error(&format, &cause));
        }
        self.file.parse_with_homes(HOMES)
    }

    fn warning(&self, message: &str) -> String {
        format!("{}: {message}", self.file.path().display())
    }

    fn limits(&self, table: LimitsTable, warnings: &mut Vec<String>) -> Result<LimitTable> {
        let mut limits = LimitTable::default();
        limits.force(table.time, table.memory);
        limits.base.output = table.output.map_or(limits.base.output, |output| output.0);
        limits.jury_time = table
            .jury_time
            .map_or(limits.jury_time.max(5 * limits.base.time), |time| time.0);
        let of_judge = match table.allowances {
            Some(name) => {
                Allowance::named(name.as_ref()).map_err(|cause| self.error(&name, &cause))?
            }
            None => Default::default(),
        };
        // Not an error: the problem's author may have a language that this machine lacks.
        for id in table.languages.keys() {
            let id = shortened(id.as_bytes());
            if let Err(unknown) = self.languages.by_id(&id) {
                let message = format!("[limits.languages.{id}] has no effect here: {unknown}");
                warnings.push(self.warning(&message));
            }
        }
        limits.allowances = Allowances::new(of_judge, table.languages);
        Ok(limits)
    }

    fn add_checker(
        &self,
        problem: &mut Problem,
        checker: Option<Spanned<CheckerTable>>,
        interactor: Option<InteractorTable>,
    ) -> Result<()> {
        if let Some(checker) = &checker
            && let Some(interactor) = &interactor
            && (interactor.protocol == Some(Protocol::Icpc) || checker.as_ref().program.is_none())
        {
            return Err(self.error(
                checker,
                "an interactor gives the verdict; only a testlib one can have a checker \
                 `program` too",
            ));
        }
        match checker {
            Some(table) => problem.checker = self.checker(&table)?,
            None => problem
                .warnings
                .extend(overlooked::checker(self.root, self.languages)),
        }
        if let CheckerSpec::Builtin(builtin) = problem.checker
            && let Some(message) = builtin.tolerance_warning()
        {
            problem.warnings.push(self.warning(&message));
        }
        if let Some(table) = interactor {
            problem.interactor = Some(Interactor {
                path: self.program(&table.program)?,
                protocol: table.protocol.unwrap_or(Protocol::Testlib),
            });
            // The solver cannot run without the interactor, so it makes no answers.
            if let Some(path) = problem.solver.take() {
                let accepted = Expected::Overall(Verdict::Ac);
                problem.solutions.push(KnownSolution::new(path, accepted));
            }
        }
        Ok(())
    }

    fn checker(&self, table: &Spanned<CheckerTable>) -> Result<CheckerSpec> {
        let CheckerTable {
            builtin,
            program,
            protocol,
            args,
            needs_answer,
        } = table.as_ref();
        let has_settings = protocol.is_some() || args.is_some() || needs_answer.is_some();
        match (builtin, self.optional_program(program.as_ref())?) {
            (Some(_), Some(_)) => Err(self.error(table, "give `builtin` or `program`, not both")),
            (_, None) if has_settings => Err(self.error(
                table,
                "`protocol`, `args` and `needs_answer` need a `program`",
            )),
            (_, None) => Ok(CheckerSpec::Builtin(builtin.unwrap_or(Builtin::TOKENS))),
            (None, Some(path)) => Ok(CheckerSpec::Program {
                path,
                protocol: *protocol,
                args: args.clone().unwrap_or_default(),
                needs_answer: needs_answer.unwrap_or(true),
            }),
        }
    }
}
