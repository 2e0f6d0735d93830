//! From a problem to its `problem.toml` and the files around that.

use super::contents::{Content, Contents};
use super::groups;
use super::programs::{self, HEADERS, add_jury_program};
use crate::common::error::{Blame, Result};
use crate::common::files;
use crate::common::units::{KIB, MIB};
use crate::problem::{Batch, CheckerSpec, Format, Protocol, Seeding, StoredTest};
use crate::workflow::context::Context;
use std::path::{Path, PathBuf};
use std::time::Duration;
use toml::{Table, Value};

const CONFIG: &str = "problem.toml";
/// Where formats keep their statements. `export` finds them there in a native problem too.
const STATEMENTS: [&str; 4] = [
    "problem_statement",
    "statement",
    "statement-sections",
    "statement.md",
];

/// What the native format cannot say gets a warning.
pub fn native_copy(context: Context) -> Result<Contents> {
    let problem = context.problem;
    problem.require_all_tests()?;
    let mut contents = Contents::default();
    if problem.format == Format::Native {
        copy_all(&mut contents, &problem.root, &problem.root)?;
        if problem
            .extras
            .includes
            .iter()
            .any(|folder| folder.components().any(|part| part.as_os_str() == ".."))
        {
            context.progress.note(
                "`include` names a folder outside the problem; make it lead there from the copy",
            );
        }
        return Ok(contents);
    }
    for path in STATEMENTS
        .map(|name| problem.root.join(name))
        .iter()
        .filter(|path| path.exists())
    {
        copy_all(&mut contents, &problem.root, path)?;
    }
    if let Some(path) = ["description.md", "task.md"]
        .map(|name| problem.root.join(name))
        .iter()
        .find(|path| path.is_file())
    {
        contents.copy("statement.md", path);
    }
    let mut config = Table::new();
    set(&mut config, "format", 1);
    set(&mut config, "title", problem.title.as_str());
    add_jury(context, &mut contents, &mut config)?;
    let solutions = programs::add_solutions(context, &mut contents)?;
    if contents.0.keys().any(|path| path.starts_with(HEADERS)) {
        set(&mut config, "include", vec![HEADERS]);
    }
    set(&mut config, "limits", limits(context));
    add_checker(context, &mut contents, &mut config)?;
    if problem.files.has_any() {
        set(
            &mut config,
            "files",
            Value::try_from(&problem.files).or_judge(|| "cannot write [files]")?,
        );
    }
    let stored = add_stored_tests(context, &mut contents);
    let batches: Vec<Table> = problem
        .batches()
        .map(|batch| batch_table(context, &mut contents, batch))
        .collect::<Result<_>>()?;
    for (key, tables) in [
        ("tests", batches),
        ("groups", groups::tables(context, &stored)?),
    ] {
        if !tables.is_empty() {
            set(&mut config, key, tables);
        }
    }
    if !solutions.is_empty() {
        set(&mut config, "solutions", solutions);
    }
    contents.0.insert(
        CONFIG.into(),
        Content::Bytes(config.to_string().into_bytes()),
    );
    Ok(contents)
}

fn set(table: &mut Table, key: &str, value: impl Into<Value>) {
    table.insert(key.to_owned(), value.into());
}

fn copy_all(contents: &mut Contents, root: &Path, part: &Path) -> Result<()> {
    for path in files::walk(part)?.iter().filter(|path| path.is_file()) {
        contents.copy(path.strip_prefix(root).unwrap_or(path), path);
    }
    Ok(())
}

fn add_jury(context: Context, contents: &mut Contents, config: &mut Table) -> Result<()> {
    let problem = context.problem;
    let solver = Vec::from_iter(problem.solver.clone());
    for (key, paths) in [
        ("solver", &solver),
        ("validator", &problem.validators),
        ("generator", &problem.generators),
    ] {
        let names: Vec<String> = paths
            .iter()
            .map(|path| add_jury_program(context, contents, path))
            .collect::<Result<_>>()?;
        match &names[..] {
            [] => {}
            [only] => set(config, key, only.as_str()),
            _ => set(config, &format!("{key}s"), names),
        }
    }
    if let Some(args) = problem
        .flags
        .validators
        .first()
        .filter(|args| !args.is_empty())
    {
        set(config, "validator_args", args.clone());
    }
    Ok(())
}

fn limits(context: Context) -> Table {
    let limits = &context.problem.limits;
    let time = |time: Duration| format!("{}s", time.as_secs_f64());
    let size = |bytes: u64| match bytes % MIB {
        0 => format!("{}MiB", bytes / MIB),
        _ => format!("{}KiB", bytes.div_ceil(KIB)),
    };
    let mut table = Table::new();
    set(&mut table, "time", time(limits.base.time));
    set(&mut table, "memory", size(limits.base.memory));
    set(&mut table, "output", size(limits.base.output));
    set(&mut table, "jury_time", time(limits.jury_time));
    if limits.allowances.has_set_of_judge() {
        set(&mut table, "allowances", "boj");
    }
    table
}

fn add_checker(context: Context, contents: &mut Contents, config: &mut Table) -> Result<()> {
    let problem = context.problem;
    let mut program = |path: &PathBuf, protocol: Option<Protocol>| -> Result<Table> {
        let mut table = Table::new();
        set(
            &mut table,
            "program",
            add_jury_program(context, contents, path)?,
        );
        if protocol == Some(Protocol::Icpc) {
            set(&mut table, "protocol", "icpc");
        }
        Ok(table)
    };
    let flags = &problem.flags;
    match &problem.checker {
        CheckerSpec::Program { path, protocol, .. } => {
            let mut table = program(path, *protocol)?;
            if !flags.checker.is_empty() {
                set(&mut table, "args", flags.checker.clone());
            }
            set(config, "checker", table);
        }
        CheckerSpec::Builtin(_) if problem.interactor.is_some() => {}
        CheckerSpec::Builtin(builtin) => {
            let name = flags.comparison.unwrap_or(*builtin).to_string();
            set(
                config,
                "checker",
                Table::from_iter([("builtin".to_owned(), name.into())]),
            );
        }
    }
    if let Some(interactor) = &problem.interactor {
        set(
            config,
            "interactor",
            program(&interactor.path, Some(interactor.protocol))?,
        );
    }
    let is_lost = |test: &StoredTest| {
        test.flags.checker != flags.checker
            || (problem.interactor.is_some() && !flags.checker.is_empty())
    };
    if let Some(test) = problem.stored_tests().find(|test| is_lost(test)) {
        context.progress.note(&format!(
            "the flags for judging the output of test {} are lost, and those of any like it",
            test.name
        ));
    }
    if problem.lacks_checker {
        context
            .progress
            .note("several outputs can be right, so the copy needs a [checker] program");
    }
    Ok(())
}

/// Returns each with its new name.
fn add_stored_tests<'a>(
    context: Context<'a>,
    contents: &mut Contents,
) -> Vec<(&'a StoredTest, String)> {
    let add = |test: &'a StoredTest| {
        let own = ["sample/", "secret/"]
            .iter()
            .find_map(|folder| test.name.strip_prefix(folder))
            .unwrap_or(&test.name);
        let (folder, start) = if test.is_sample {
            ("samples", "sample-")
        } else {
            ("tests", "")
        };
        contents.copy(format!("{folder}/{own}.in"), &test.input);
        test.answer
            .iter()
            .for_each(|answer| contents.copy(format!("{folder}/{own}.ans"), answer));
        (test, format!("{start}{own}"))
    };
    context.problem.stored_tests().map(add).collect()
}

fn batch_table(context: Context, contents: &mut Contents, batch: &Batch) -> Result<Table> {
    let generator = add_jury_program(context, contents, &batch.generator)?;
    let mut table = Table::new();
    set(
        &mut table,
        "name",
        batch
            .name
            .replace(|c: char| !c.is_alphanumeric() && !"_-. ".contains(c), "-"),
    );
    let line = |seed: Option<u64>| {
        let words = [generator.clone()]
            .into_iter()
            .chain(batch.args.clone())
            .chain(seed.map(|seed| seed.to_string()));
        let words = Vec::from_iter(words);
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default() + "\n"
    };
    let count = batch.count.unwrap_or(1);
    match batch.seeding {
        Seeding::Indexed => set(
            &mut table,
            "script",
            String::from_iter((0..count).map(|seed| line(Some(seed)))),
        ),
        Seeding::None { .. } => set(&mut table, "script", line(None)),
        Seeding::Hashed => set(&mut table, "count", count as i64),
    }
    set(&mut table, "generator", generator);
    Ok(table)
}
