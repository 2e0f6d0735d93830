//! The reports of one command, all fed the same events.

use super::options::Global;
use crate::common::error::{Blame, Error, Result, usage};
use crate::common::files;
use crate::report::class::GradebookReport;
use crate::report::csv::CsvReport;
use crate::report::html::HtmlReport;
use crate::report::junit::JunitReport;
use crate::report::{Kind, Report, console};
use crate::workflow::event::Event;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// The extensions, besides those of sources, of files that hardcase reads.
const DATA: [&str; 9] = [
    "in", "ans", "h", "hpp", "toml", "yaml", "zip", "jsonl", "journal",
];

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct FileOptions {
    /// Also write a page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write JUnit XML, for CI systems
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a table for spreadsheets
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl FileOptions {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.html, &self.junit, &self.csv].into_iter().flatten()
    }

    /// For a command whose results fit no table and no list of cases.
    pub fn page(html: Option<PathBuf>) -> FileOptions {
        FileOptions {
            html,
            junit: None,
            csv: None,
        }
    }
}

pub struct Reports(Vec<Box<dyn Report>>);

impl Reports {
    /// Starts the files that were asked for, so that a path which cannot be written is known before
    /// any work.
    pub fn new(options: &FileOptions, kind: Kind, global: &Global) -> Result<Reports> {
        let formats: [(_, _, Start); 3] = [
            ("--html", &options.html, |file, kind| {
                Ok(Box::new(HtmlReport::new(file, kind)?))
            }),
            ("--junit", &options.junit, |file, kind| {
                Ok(Box::new(JunitReport::new(file, kind)?))
            }),
            ("--csv", &options.csv, |file, kind| {
                Ok(if kind == Kind::Class {
                    Box::new(GradebookReport::new(file)?)
                } else {
                    Box::new(CsvReport::new(file, kind)?)
                })
            }),
        ];
        let mut reports = Reports(Vec::new());
        let mut taken = Vec::new();
        for (flag, path, start) in formats {
            let Some(path) = path else { continue };
            // As in `--csv *.py`, where the option was taken for a switch.
            let is_data = path
                .extension()
                .is_some_and(|extension| DATA.iter().any(|known| extension == *known));
            if path.is_file()
                && (is_data || global.toolchain()?.languages.by_extension(path).is_some())
            {
                return Err(usage!(
                    "{flag} would overwrite {}, which is no report; give it a file name of its own",
                    path.display()
                ));
            }
            let report = FileReport::new(path, kind, start)
                .or_usage(|| format!("{flag}: cannot write {}", path.display()))?;
            if let Some((other, _)) = taken.iter().find(|(_, target)| *target == report.target) {
                return Err(usage!(
                    "{other} and {flag} both name {}; give each a file of its own",
                    path.display()
                ));
            }
            taken.push((flag, report.target.clone()));
            reports.add(Box::new(report));
        }
        Ok(reports)
    }

    pub fn add(&mut self, report: Box<dyn Report>) {
        self.0.push(report);
    }

    pub fn event(&mut self, event: &Event) -> Result<()> {
        self.each(|report| report.event(event))
    }

    /// Closes the reports if the work ended or was interrupted, and passes on how it ended.
    pub fn finish(mut self, worked: Result<()>) -> Result<()> {
        console::clear_bar();
        if matches!(worked, Ok(()) | Err(Error::Interrupted)) {
            self.each(|report| report.finish())?;
        }
        worked
    }

    /// The exit code and the files cover all of the work, even if nobody reads standard output any
    /// more.
    fn each(&mut self, mut step: impl FnMut(&mut dyn Report) -> Result<()>) -> Result<()> {
        self.0
            .iter_mut()
            .try_for_each(|report| match step(&mut **report) {
                Err(Error::OutputClosed) => Ok(()),
                stepped => stepped,
            })
    }
}

type Start = fn(File, Kind) -> Result<Box<dyn Report>>;

/// A report that is written to a draft, which takes the target's place once it is whole and is
/// deleted otherwise.
struct FileReport {
    report: Box<dyn Report>,
    draft: Option<TempPath>,
    target: PathBuf,
}

impl FileReport {
    fn new(path: &Path, kind: Kind, start: Start) -> io::Result<FileReport> {
        let target = target_of(path)?;
        let (file, draft) = files::draft_for(&target)?.into_parts();
        Ok(FileReport {
            report: start(file, kind).map_err(io::Error::other)?,
            draft: Some(draft),
            target,
        })
    }
}

impl Report for FileReport {
    fn event(&mut self, event: &Event) -> Result<()> {
        self.report
            .event(event)
            .map_err(|error| error.about(self.target.display()))
    }

    fn finish(&mut self) -> Result<()> {
        self.report
            .finish()
            .map_err(|error| error.about(self.target.display()))?;
        let persisted = self
            .draft
            .take()
            .map_or(Ok(()), |draft| draft.persist(&self.target));
        persisted.or_judge(|| format!("cannot write {}", self.target.display()))
    }
}

/// The file that `path` names, with links followed. A rename would replace a device or a read-only
/// file without complaint, so those are refused here.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    let refuse = |reason| Err(io::Error::other(reason));
    if files::is_stdin(path) {
        return refuse("a report needs a file; --json writes to standard output");
    }
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => refuse("it is a folder"),
        Ok(found) if !found.is_file() => refuse("it is not a regular file"),
        Ok(_) => File::options()
            .append(true)
            .open(path)
            .and_then(|_| path.canonicalize()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        Err(_) => match (fs::read_link(path), path.file_name()) {
            (Ok(destination), _) => target_of(&files::folder_of(path).join(destination)),
            (_, Some(name))
                if path
                    .as_os_str()
                    .as_encoded_bytes()
                    .ends_with(name.as_encoded_bytes()) =>
            {
                fs::create_dir_all(files::folder_of(path))?;
                Ok(files::folder_of(path).canonicalize()?.join(name))
            }
            _ => refuse("it names a folder"),
        },
    }
}
