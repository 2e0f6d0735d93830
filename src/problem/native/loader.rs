//! From `problem.toml` and the folder around it to a problem.

use super::groups;
use super::schema::{
    CheckerTable, Config, HOMES, InteractorTable, LimitsTable, TestsTable, Version,
};
use crate::common::config::ConfigFile;
use crate::common::error::{Error, Result};
use crate::common::text::{shortened, suggestion};
use crate::common::verdict::Verdict;
use crate::problem::checker::{Builtin, CheckerSpec, Interactor, Protocol, Scale};
use crate::problem::limits::{Allowance, Allowances, LimitTable};
use crate::problem::model::{
    self, Batch, Format, MAX_TESTS, Problem, Seeding, StoredTest, TestSpec,
};
use crate::problem::solutions::{self, Expected, KnownSolution};
use crate::problem::{config_names, overlooked, paths, placeholders, test_files};
use crate::toolchain::Languages;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use toml::Spanned;

const FORMAT: u32 = 1;
const MAX_TESTS_PER_TABLE: u64 = 100_000;
const MAX_NAME_BYTES: usize = 100;

struct Loader<'a> {
    root: &'a Path,
    file: ConfigFile,
    languages: &'a Languages,
}

pub fn load(root: &Path, languages: &Languages) -> Result<Problem> {
    let loader = Loader {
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
    problem
        .validators
        .extend(loader.optional_program(config.validator.as_ref())?);
    problem
        .generators
        .extend(loader.optional_program(config.generator.as_ref())?);
    problem.limits = loader.limits(config.limits, &mut problem.warnings)?;
    problem.warnings.extend(overlooked::loose_tests(root));
    loader.add_checker(&mut problem, config.checker, config.interactor)?;
    if let Some(files) = config.files {
        if problem.interactor.is_some() {
            return Err(loader.error(&files, "an interactive problem has no named files"));
        }
        problem.files = files.into_inner();
    }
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
    let known = solutions::in_folder(&root.join("solutions"), &mut problem.warnings)?;
    problem.solutions.extend(known);
    loader.add_batches(&mut problem, config.tests)?;
    Ok(problem)
}

fn stored_tests(problem: &mut Problem, folder: &str) -> Result<Vec<StoredTest>> {
    let folder = problem.root.join(folder);
    let files = test_files::files_under(&folder)?;
    if problem.missing_tests.is_none() {
        problem.missing_tests = std::iter::once(&folder)
            .chain(files.iter().filter(|path| path.extension().is_none()))
            .find_map(|path| placeholders::dangling_link(path));
    }
    Ok(test_files::in_usual_layout(
        &folder,
        &files,
        &mut problem.warnings,
    ))
}

impl Loader<'_> {
    fn error<T>(&self, at: &Spanned<T>, message: &str) -> Error {
        self.file.error(Some(at.span()), message)
    }

    fn config(&self) -> Result<Config> {
        if let Some(format) = self.file.parse::<Version>()?.format
            && *format.as_ref() != FORMAT
        {
            let cause = format!("format {format} is unknown; this hardcase reads format {FORMAT}");
            return Err(self.error(&format, &cause));
        }
        self.file.parse_with_homes(HOMES)
    }

    /// The path of a jury program, which must be a source file inside the folder.
    fn program(&self, name: &Spanned<String>) -> Result<PathBuf> {
        let path = self.root.join(name.as_ref().replace('\\', "/"));
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
            let entries = paths::entries(self.root);
            let names: Vec<String> = entries.iter().map(|path| paths::file_name(path)).collect();
            let given = shortened(name.as_ref().as_bytes());
            let hint = suggestion(&given, names.iter().map(String::as_str));
            let cause = format!("there is no file `{given}` in the problem's folder{hint}");
            return Err(self.error(name, &cause));
        };
        let cause = match real.strip_prefix(self.root.canonicalize().unwrap_or_default()) {
            Ok(relative) if self.languages.by_extension(relative).is_some() => {
                return Ok(self.root.join(relative));
            }
            Ok(_) => "is not a source file in a known language",
            Err(_) => "is outside the problem's folder",
        };
        Err(self.error(name, &format!("`{name}` {cause}")))
    }

    fn optional_program(&self, name: Option<&Spanned<String>>) -> Result<Option<PathBuf>> {
        name.map(|name| self.program(name)).transpose()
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

    fn add_batches(&self, problem: &mut Problem, tables: Vec<TestsTable>) -> Result<()> {
        let mut names = HashSet::new();
        let mut total = 0;
        for table in &tables {
            if !names.insert(table.name.as_ref()) {
                return Err(self.error(&table.name, "another [[tests]] table has this name"));
            }
            let batch = self.batch(table, problem.generators.first())?;
            // The size of an exhaustive table is known only once it has been generated.
            total += batch.count.unwrap_or(1);
            if total > MAX_TESTS {
                return Err(self.error(&table.name, &model::too_many_tests()));
            }
            problem.tests.push(TestSpec::Generated(batch));
        }
        Ok(())
    }

    fn batch(&self, table: &TestsTable, default_generator: Option<&PathBuf>) -> Result<Batch> {
        let name = table.name.as_ref();
        let is_allowed = |c: char| c.is_alphanumeric() || "_-. ".contains(c);
        if !(1..=MAX_NAME_BYTES).contains(&name.len())
            || name.starts_with('.')
            || !name.chars().all(is_allowed)
        {
            return Err(self.error(
                &table.name,
                "a name is made of letters, digits, spaces, `_`, `-` and `.`, for it names files",
            ));
        }
        let own_generator = self.optional_program(table.generator.as_ref())?;
        let Some(generator) = own_generator.or(default_generator.cloned()) else {
            let cause = "these tests need a `generator`, here or at the top";
            return Err(self.error(&table.name, cause));
        };
        let count = match &table.count {
            Some(count) if table.exhaustive => {
                return Err(self.error(count, "give `count` or `exhaustive`, not both"));
            }
            Some(count) if !(1..=MAX_TESTS_PER_TABLE).contains(count.as_ref()) => {
                let cause = format!("`count` must be from 1 to {MAX_TESTS_PER_TABLE}");
                return Err(self.error(count, &cause));
            }
            Some(count) => Some(*count.as_ref()),
            None if table.exhaustive => None,
            None => Some(1),
        };
        Ok(Batch {
            name: name.clone(),
            generator,
            args: table.args.clone(),
            count,
            seeding: Seeding::Hashed,
        })
    }
}
