//! hardcase's own kind of folder, described by `problem.toml`.

use super::limits::Allowance;
use super::plain::stored_tests;
use super::scoring::{Fold, Group, Part, TestSelector};
use super::{
    Batch, Builtin, CheckerSpec, Format, Interactor, LimitTable, Problem, Protocol, Scale,
    TestSpec, overlooked,
};
use crate::common::config::ConfigFile;
use crate::common::error::{Error, Result};
use crate::common::text::suggestion;
use crate::common::units::{Size, Time};
use crate::toolchain::Languages;
use serde::Deserialize;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use toml::Spanned;

pub const CONFIG: &str = "problem.toml";
const FORMAT: u32 = 1;
const MAX_TESTS: u64 = 100_000;
/// A line added at the end of the file falls under the last heading, so keys often stray.
const HOMES: &[(&str, &[&str])] = &[
    (
        "above the first heading",
        &[
            "format",
            "title",
            "solver",
            "validator",
            "generator",
            "full_score",
        ],
    ),
    (
        "under [limits]",
        &["time", "memory", "output", "jury_time", "allowances"],
    ),
    (
        "under [checker]",
        &["builtin", "program", "protocol", "needs_answer"],
    ),
    ("under [[tests]]", &["count", "exhaustive"]),
    ("under [[groups]]", &["points", "requires", "scoring"]),
];

/// Read first and alone, so that a newer format is named as such and not as a list of unknown keys.
#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    #[serde(rename = "format")]
    _format: Option<u32>,
    title: Option<String>,
    solver: Option<Spanned<String>>,
    validator: Option<Spanned<String>>,
    generator: Option<Spanned<String>>,
    #[serde(default)]
    limits: LimitsTable,
    checker: Option<Spanned<CheckerTable>>,
    #[serde(default)]
    tests: Vec<TestsTable>,
    interactor: Option<InteractorTable>,
    #[serde(default)]
    groups: Vec<GroupTable>,
    full_score: Option<Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an [interactor] table with `program`"
)]
struct InteractorTable {
    program: Spanned<String>,
    protocol: Option<Protocol>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[groups]] table")]
struct GroupTable {
    name: Spanned<String>,
    points: Spanned<f64>,
    tests: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    requires: Vec<Spanned<String>>,
    #[serde(default)]
    scoring: Scoring,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scoring {
    /// The worst test decides.
    #[default]
    Min,
    /// Each test has an equal share.
    Sum,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of limits")]
struct LimitsTable {
    time: Option<Time>,
    memory: Option<Size>,
    output: Option<Size>,
    jury_time: Option<Time>,
    allowances: Option<Spanned<String>>,
    #[serde(default)]
    languages: BTreeMap<Spanned<String>, Allowance>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a [checker] table with `builtin` or `program`"
)]
struct CheckerTable {
    builtin: Option<Builtin>,
    program: Option<Spanned<String>>,
    protocol: Option<Protocol>,
    args: Option<Vec<String>>,
    needs_answer: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[tests]] table")]
struct TestsTable {
    name: Spanned<String>,
    generator: Option<Spanned<String>>,
    #[serde(default)]
    args: Vec<String>,
    count: Option<Spanned<u64>>,
    #[serde(default)]
    exhaustive: bool,
}

struct Loader<'a> {
    root: &'a Path,
    file: ConfigFile,
    languages: &'a Languages,
}

pub fn load(root: &Path, languages: &Languages) -> Result<Problem> {
    let loader = Loader {
        root,
        file: ConfigFile::read(&root.join(CONFIG))?,
        languages,
    };
    if let Some(format) = loader
        .file
        .parse::<Version>()?
        .format
        .filter(|format| *format.as_ref() != FORMAT)
    {
        return Err(loader.error(
            &format,
            &format!("format {format} is unknown; this hardcase reads format {FORMAT}"),
        ));
    }
    let config: Config = loader.file.parse_with_homes(HOMES)?;
    let mut problem = Problem {
        format: Format::Native,
        ..Problem::empty(root.to_owned())
    };
    problem.title = config.title.unwrap_or(problem.title);
    problem.solver = loader.program(config.solver)?;
    problem.validators.extend(loader.program(config.validator)?);
    problem.generator = loader.program(config.generator)?;
    problem.limits = loader.limits(config.limits)?;
    problem.warnings.extend(overlooked::loose_tests(root));
    if let (Some(checker), Some(interactor)) = (&config.checker, &config.interactor)
        && (interactor.protocol == Some(Protocol::Icpc) || checker.as_ref().program.is_none())
    {
        return Err(loader.error(
            checker,
            "an interactor gives the verdict; only a testlib one can have a checker `program` too",
        ));
    }
    match config.checker {
        Some(table) => problem.checker = loader.checker(table)?,
        None => problem
            .warnings
            .extend(overlooked::checker(root, languages)),
    }
    if let Some(InteractorTable { program, protocol }) = config.interactor {
        problem.interactor = loader.program(Some(program))?.map(|path| Interactor {
            path,
            protocol: protocol.unwrap_or(Protocol::Testlib),
        });
        // Its solver cannot run alone.
        let expected = super::Expected::Overall(crate::common::verdict::Verdict::Ac);
        problem.solutions.extend(
            problem
                .solver
                .take()
                .map(|path| super::KnownSolution::new(path, expected)),
        );
    }
    if let Some(full) = config.full_score {
        problem.scale = Scale::OutOf(
            Some(*full.as_ref())
                .filter(|full| (1e-9..1e15).contains(full))
                .ok_or_else(|| loader.error(&full, "`full_score` must be above 0"))?,
        );
        problem.scoring = Some(Group::new(
            "",
            Fold::Mean,
            vec![Part::Tests(
                TestSelector::Matching(vec!["*".to_owned()]),
                100.0,
            )],
        ));
    }
    if !config.groups.is_empty() {
        problem.scoring = Some(loader.groups(config.groups)?);
    }
    for (folder, prefix) in [("samples", "sample-"), ("tests", "")] {
        let tests = stored_tests(&root.join(folder), prefix, &mut problem.warnings)?;
        problem
            .tests
            .extend(tests.into_iter().map(TestSpec::Stored));
    }
    problem.solutions.extend(super::solutions::in_folder(
        &root.join("solutions"),
        &mut problem.warnings,
    )?);
    let mut names = HashSet::new();
    for table in config.tests {
        if !names.insert(table.name.as_ref().clone()) {
            return Err(loader.error(&table.name, "another [[tests]] table has this name"));
        }
        problem.tests.push(TestSpec::Generated(
            loader.batch(table, problem.generator.as_ref())?,
        ));
    }
    Ok(problem)
}

impl Loader<'_> {
    fn error<T>(&self, at: &Spanned<T>, message: &str) -> Error {
        self.file.error(Some(at.span()), message)
    }

    /// The path of a jury program, which must be a source file inside the folder.
    fn program(&self, name: Option<Spanned<String>>) -> Result<Option<PathBuf>> {
        let Some(name) = name else { return Ok(None) };
        let real_root = self.root.canonicalize().unwrap_or_default();
        let real = self
            .root
            .join(name.as_ref().replace('\\', "/"))
            .canonicalize()
            .ok()
            .filter(|path| path.is_file());
        let Some(real) = real else {
            let entries = std::fs::read_dir(self.root).into_iter().flatten().flatten();
            let names: Vec<String> = entries
                .map(|entry| entry.file_name().to_string_lossy().into_owned())
                .collect();
            let hint = suggestion(name.as_ref(), names.iter().map(String::as_str));
            return Err(self.error(
                &name,
                &format!("there is no file `{name}` in the problem's folder{hint}"),
            ));
        };
        match real.strip_prefix(real_root) {
            Ok(relative) if self.languages.by_extension(relative).is_some() => {
                Ok(Some(self.root.join(relative)))
            }
            Ok(_) => Err(self.error(
                &name,
                &format!("`{name}` is not a source file in a known language"),
            )),
            Err(_) => Err(self.error(&name, &format!("`{name}` is outside the problem's folder"))),
        }
    }

    fn limits(&self, table: LimitsTable) -> Result<LimitTable> {
        let mut limits = LimitTable::default();
        limits.force(table.time, table.memory);
        limits.base.output = table.output.map_or(limits.base.output, |output| output.0);
        limits.jury_time = table
            .jury_time
            .map_or(limits.jury_time.max(5 * limits.base.time), |time| time.0);
        if let Some(name) = table.allowances {
            limits.allowances =
                Allowance::named(name.as_ref()).map_err(|cause| self.error(&name, &cause))?;
        }
        for (id, own) in table.languages {
            // A language that only the author has is fine. One that looks like a slip of the finger
            // is not.
            if let Err(unknown) = self.languages.by_id(id.as_ref())
                && unknown.to_string().ends_with('?')
            {
                return Err(self.error(&id, &unknown.to_string()));
            }
            let allowance = limits.allowances.entry(id.into_inner()).or_default();
            *allowance = own.over(*allowance);
        }
        Ok(limits)
    }

    fn checker(&self, table: Spanned<CheckerTable>) -> Result<CheckerSpec> {
        let CheckerTable {
            builtin,
            program,
            protocol,
            args,
            needs_answer,
        } = table.as_ref();
        let has_settings = protocol.is_some() || args.is_some() || needs_answer.is_some();
        match (builtin, self.program(program.clone())?) {
            (Some(_), Some(_)) => Err(self.error(&table, "give `builtin` or `program`, not both")),
            (_, None) if has_settings => Err(self.error(
                &table,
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

    fn groups(&self, tables: Vec<GroupTable>) -> Result<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for GroupTable {
            name,
            points,
            tests,
            requires,
            scoring,
        } in tables
        {
            let is_known =
                |name: &Spanned<String>| groups.iter().any(|group| group.name == *name.as_ref());
            if is_known(&name) {
                return Err(self.error(&name, "another group has this name"));
            }
            if let Some(unknown) = requires.iter().find(|other| !is_known(other)) {
                return Err(self.error(unknown, &format!("no earlier group is called `{unknown}`")));
            }
            if !(0.0..1e15).contains(points.as_ref()) {
                return Err(self.error(&points, "`points` must be 0 or more"));
            }
            if tests.as_ref().is_some_and(Vec::is_empty) {
                return Err(self.error(&name, "this group's `tests` is empty"));
            }
            for pattern in tests.iter().flatten() {
                globset::Glob::new(pattern.as_ref())
                    .map_err(|error| self.error(pattern, &error.to_string()))?;
            }
            let plain =
                |texts: Vec<Spanned<String>>| texts.into_iter().map(Spanned::into_inner).collect();
            let stem = globset::escape(name.as_ref()).replace(',', "[,]");
            let own = || vec![format!("{{{stem},{stem}-*,{stem}/*}}")];
            let part = Part::Tests(
                TestSelector::Matching(tests.map_or_else(own, plain)),
                *points.as_ref(),
            );
            let fold = if let Scoring::Sum = scoring {
                Fold::Mean
            } else {
                Fold::Min
            };
            groups.push(Group {
                requires: plain(requires),
                ..Group::new(name.into_inner(), fold, vec![part])
            });
        }
        Ok(Group::new(
            "",
            Fold::Sum,
            groups.into_iter().map(Part::Group).collect(),
        ))
    }

    fn batch(&self, table: TestsTable, default_generator: Option<&PathBuf>) -> Result<Batch> {
        let name = table.name.as_ref();
        let is_fit = |c: char| c.is_alphanumeric() || "_-. ".contains(c);
        if name.is_empty() || name.len() > 100 || name.starts_with('.') || !name.chars().all(is_fit)
        {
            return Err(self.error(
                &table.name,
                "a name is made of letters, digits, spaces, `_`, `-` and `.`, for it names files",
            ));
        }
        let generator = self
            .program(table.generator)?
            .or(default_generator.cloned());
        let generator = generator.ok_or_else(|| {
            self.error(
                &table.name,
                "these tests need a `generator`, here or at the top",
            )
        })?;
        let count = match table.count {
            Some(count) if table.exhaustive => {
                return Err(self.error(&count, "give `count` or `exhaustive`, not both"));
            }
            Some(count) if !(1..=MAX_TESTS).contains(count.as_ref()) => {
                return Err(self.error(&count, &format!("`count` must be from 1 to {MAX_TESTS}")));
            }
            count => (!table.exhaustive).then(|| count.map_or(1, Spanned::into_inner)),
        };
        Ok(Batch {
            name: name.clone(),
            generator,
            args: table.args,
            count,
            is_indexed: false,
        })
    }
}
