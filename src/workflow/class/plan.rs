//! Loading the problems, placing the files, and making both ready for judging.

use super::handed_in;
use super::placing::{self, Placer};
use super::roster::Roster;
use crate::common::error::{Error, Result};
use crate::common::key::Key;
use crate::common::units::Time;
use crate::common::{files, parallel};
use crate::problem::{self, CheckerSpec, Format, Location, Problem, archive};
use crate::toolchain::{Language, Toolchain};
use crate::workflow::batch::Options;
use crate::workflow::context::{Context, Progress};
use crate::workflow::gradebook::{Outline, Task, Unplaced};
use crate::workflow::judge::Judge;
use crate::workflow::{derived_limit, generating};
use std::path::{Path, PathBuf};

pub(super) struct Prepared<'a> {
    pub outline: Outline,
    /// The file or folder of each entry.
    pub paths: Vec<PathBuf>,
    /// `None` for a problem that is broken, or that nobody tried.
    pub judges: Vec<Option<Judge<'a>>>,
    /// Each changes with its problem's rules, but for a time limit that is derived.
    pub problem_keys: Vec<Option<Key>>,
}

pub struct Plan<'a> {
    pub title: String,
    pub problems: &'a [Location],
    pub handed_in: &'a [PathBuf],
    pub roster: Option<&'a Path>,
    pub language: Option<&'static Language>,
    pub as_one: bool,
    pub options: Options,
    /// Changes each problem as the command line says.
    pub adjust: &'a (dyn Fn(&mut Problem) -> Result<()> + Sync),
    pub toolchain: &'static Toolchain,
    pub jobs: usize,
    pub progress: &'a dyn Progress,
}

/// Passes on remarks, and leaves the one bar alone.
struct Remarks<'a>(&'a dyn Progress);

impl Progress for Remarks<'_> {
    fn stage(&self, _: &str, _: Option<u64>) {}
    fn steps(&self, _: u64) {}
    fn inform(&self, message: &str) {
        self.0.inform(message);
    }
    fn note(&self, message: &str) {
        self.0.note(message);
    }
}

/// What is wrong with one problem or file does not stop the rest.
pub(super) fn caught<T>(result: Result<T>) -> Result<Result<T, String>> {
    match result {
        Err(Error::Usage(cause) | Error::Judge(cause)) => Ok(Err(cause)),
        result => result.map(Ok),
    }
}

impl Plan<'_> {
    fn context<'a>(&self, problem: &'a Problem, progress: &'a dyn Progress) -> Context<'a> {
        Context {
            problem,
            toolchain: self.toolchain,
            jobs: self.jobs,
            progress,
        }
    }

    /// Judges borrow their problems, so they are lent to `work`.
    pub(super) fn prepare<R>(&self, work: impl FnOnce(Prepared) -> Result<R>) -> Result<R> {
        let roster = self.roster.map(Roster::read).transpose()?;
        roster
            .iter()
            .flat_map(|roster| &roster.warning)
            .for_each(|warning| self.progress.note(warning));
        let deliveries = handed_in::gather(self.handed_in, self.toolchain)?;
        let mut loaded = Vec::new();
        let mut tasks = Vec::new();
        for location in self.problems {
            let problem = caught(location.load(self.toolchain))?;
            let mut task = Task {
                name: location.short_name(),
                origin: files::name(&location.name),
                fault: problem.as_ref().err().cloned(),
                ..Task::default()
            };
            if let Ok(problem) = &problem {
                let unread = problem::unread_warning(problem, &[]);
                problem
                    .warnings
                    .iter()
                    .chain(&unread)
                    .for_each(|warning| self.progress.note(warning));
                task.title.clone_from(&problem.title);
                task.origin = problem.origin();
            }
            tasks.push(task);
            loaded.push(problem.ok());
        }
        let takes_answers = |problem: &Option<Problem>| {
            problem
                .as_ref()
                .is_some_and(|problem| problem.conditions.takes_answers)
        };
        let placer = Placer {
            problems: tasks
                .iter()
                .map(|task| &*task.name)
                .zip(loaded.iter().map(takes_answers))
                .collect(),
            roster: roster.as_ref(),
            languages: &self.toolchain.languages,
            as_one: self.as_one,
        };
        let placed = placer.place(&deliveries)?;
        drop(deliveries);
        if placed.contestants.is_empty() {
            return Err(self.nothing_placed(&placed.unplaced));
        }
        let (entries, paths): (Vec<_>, Vec<_>) = placed.entries.into_iter().unzip();
        for (index, problem) in loaded.iter_mut().enumerate() {
            problem.take_if(|_| !entries.iter().any(|entry| entry.problem == index));
        }

        let remarks = Remarks(self.progress);
        let mut workers = vec![(); self.jobs];
        self.progress
            .stage("preparing the problems", Some(loaded.len() as u64));
        let completed = parallel::map(&mut workers, loaded.into_iter(), |(), problem| {
            problem
                .map(|problem| caught(self.complete(problem, &remarks)))
                .transpose()
        })?;
        let prepared = parallel::map(&mut workers, completed.iter(), |(), completed| {
            let judge = match completed {
                Some(Ok((problem, _))) => Some(caught(Judge::prepare(
                    self.context(problem, &remarks),
                    self.options.all_tests,
                    &self.options.filter,
                ))?),
                Some(Err(cause)) => Some(Err(cause.clone())),
                None => None,
            };
            self.progress.step();
            Ok(judge)
        })?;
        let mut judges = Vec::new();
        for (task, judge) in tasks.iter_mut().zip(prepared) {
            let judge = judge.transpose().unwrap_or_else(|cause| {
                task.fault = Some(cause);
                None
            });
            let is_plain = judge
                .as_ref()
                .is_some_and(|judge| judge.problem().format == Format::Plain);
            let samples = judge
                .iter()
                .flat_map(Judge::tests)
                .filter(|test| test.is_sample || (is_plain && is_called_sample(&test.name)));
            task.samples = samples.map(|test| test.name.clone()).collect();
            judges.push(judge);
        }
        let problem_keys = completed
            .iter()
            .map(|ready| Some(ready.as_ref()?.as_ref().ok()?.1))
            .collect();
        let outline = Outline {
            title: self.title.clone(),
            problems: tasks,
            contestants: placed.contestants,
            entries,
            unplaced: placed.unplaced,
        };
        work(Prepared {
            outline,
            paths,
            judges,
            problem_keys,
        })
    }

    fn nothing_placed(&self, unplaced: &[Unplaced]) -> Error {
        let names = Vec::from_iter(
            self.problems
                .iter()
                .map(|location| files::name(&location.name)),
        );
        let mut message = "nothing that was handed in can be judged".to_owned();
        if names.len() > 1 {
            message = format!(
                "{} holds {} problems, not one: {}; give one of them, or files named as in \
                 name/PROBLEM.cpp",
                self.title,
                names.len(),
                names.join(", ")
            );
        }
        message.extend(
            unplaced
                .iter()
                .map(|file| format!("\nskipped {}: {}", file.name, file.reason)),
        );
        Error::Usage(message)
    }

    /// With its tests and its time limit, and a key of its rules that is the same on every machine.
    fn complete(&self, mut problem: Problem, progress: &dyn Progress) -> Result<(Problem, Key)> {
        if let Some(whole) = generating::complete(self.context(&problem, progress))? {
            problem = whole;
        }
        (self.adjust)(&mut problem)?;
        let hash = |path: &PathBuf| {
            self.toolchain
                .content_hash(&problem.jury_source(path, self.toolchain)?)
        };
        let checker = match &problem.checker {
            CheckerSpec::Builtin(builtin) => builtin.to_string(),
            CheckerSpec::Program { path, args, .. } => hash(path)? + &args.join(" "),
        };
        let interactor = problem.interactor.iter().map(|interactor| &interactor.path);
        let others = interactor
            .chain(&problem.further_checkers)
            .chain(&problem.score_grader)
            .map(hash);
        let languages = self.toolchain.languages.all().iter();
        let limits =
            Vec::from_iter(languages.map(|language| problem.limits.for_language(&language.id)));
        let key = Key::of(&(
            checker,
            others.collect::<Result<Vec<_>>>()?,
            limits,
            &problem.files,
        ));
        if let Some(rule) = problem.limits.derived {
            let time = derived_limit::derive(self.context(&problem, progress), rule)?;
            problem.limits.force(Some(Time(time)), None);
        }
        Ok((problem, key))
    }
}

/// A plain folder has only its names to tell samples by.
fn is_called_sample(test: &str) -> bool {
    let is_so = |part: &str| {
        ["sample", "example"]
            .iter()
            .any(|word| part.starts_with(word))
    };
    test.to_lowercase().split('/').any(is_so)
}

/// Folders of tests side by side may be one problem's groups, or problems. They are problems if
/// the submissions are named after them.
pub fn problems_named_by(
    only: &Location,
    handed_in: &[PathBuf],
    toolchain: &Toolchain,
) -> Result<Vec<Location>> {
    let is_batch =
        handed_in.len() > 1 || handed_in[0].is_dir() || archive::is_archive(&handed_in[0]);
    let mut parts = if is_batch { only.parts() } else { Vec::new() };
    let names = Vec::from_iter(parts.iter().map(Location::short_name));
    if parts.len() < 2
        || !placing::are_for(
            &names,
            &handed_in::gather(handed_in, toolchain)?,
            &toolchain.languages,
        )
    {
        parts.clear();
    }
    Ok(parts)
}
