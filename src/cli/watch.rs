//! `--watch`: the same command line, run in a process of its own after each save.
//!
//! Ending that process cancels whatever it was doing. Files are looked at by name, so it does not
//! matter how an editor saves them, nor on what kind of file system.

use super::exit::ExitStatus;
use crate::common::data::Data;
use crate::common::error::{Blame, Result, usage};
use crate::common::text::printable_name;
use crate::common::units::counted;
use crate::common::{files, interrupt};
use crate::report::console;
use crate::report::terminal::DIM;
use crate::toolchain::{IncludeScope, Language, Source, Toolchain};
use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};
use tempfile::NamedTempFile;

/// It names the file in which each run leaves the name of the test that failed, for the next.
const VARIABLE: &str = "HARDCASE_WATCHED";
const TICK: Duration = Duration::from_millis(50);
/// The imports are followed anew this often, to find a file that was missing.
const TICKS_PER_SCAN: u32 = 20;

pub struct Watched {
    /// The solution first.
    pub programs: Vec<PathBuf>,
    pub inputs: Vec<PathBuf>,
    /// That of the solution, where the user named it.
    pub language: Option<&'static Language>,
}

type Stamps = BTreeMap<PathBuf, Option<(u64, u64, i64, i64)>>;

/// It is killed when this is dropped.
struct Round(Child);

/// Whether another hardcase has started this one, and watches for it.
pub fn is_watched() -> bool {
    env::var_os(VARIABLE).is_some()
}

pub fn last_failure() -> Option<String> {
    fs::read_to_string(env::var_os(VARIABLE)?).ok()
}

pub fn note_failure(test: &str) {
    if let Some(path) = env::var_os(VARIABLE) {
        // Without it, the tests only come in their usual order.
        let _ = fs::write(path, test);
    }
}

pub fn put_last_failure_first(inputs: &mut [PathBuf]) {
    let last = last_failure();
    if let Some(index) = inputs
        .iter()
        .position(|path| Some(files::spelt(path)) == last)
    {
        inputs[..=index].rotate_right(1);
    }
}

/// It ends only when it is interrupted.
pub fn watch(toolchain: &'static Toolchain, watched: &Watched) -> Result<ExitStatus> {
    for program in &watched.programs {
        if files::is_stdin(program) {
            return Err(usage!("--watch needs the solution in a file"));
        }
        fs::metadata(program).or_usage(|| format!("cannot read {}", files::name(program)))?;
    }
    let doing = || "cannot keep a temporary file";
    let memory = NamedTempFile::new().or_judge(doing)?;
    let piped = watched.piped_input()?;
    interrupt::defer();
    loop {
        let mut stamps = watched.stamps(toolchain);
        let stdin = match &piped {
            Some(input) => input.reopen().or_judge(doing)?.into(),
            None => Stdio::inherit(),
        };
        let mut round = Some(Round::start(memory.path(), stdin)?);
        let mut tick = 0;
        let changed = loop {
            pause()?;
            if round.take_if(Round::has_ended).is_some() {
                let files = counted(stamps.len(), "file");
                console::print_aside(&format!("{DIM}watching {files}; Ctrl-C stops{DIM:#}"));
            }
            tick = (tick + 1) % TICKS_PER_SCAN;
            let now = match tick {
                0 => watched.stamps(toolchain),
                _ => stamps_of(stamps.keys().cloned()),
            };
            let is_changed = |path: &&PathBuf| stamps.get(*path) != now.get(*path);
            if let Some(path) = now.keys().chain(stamps.keys()).find(is_changed) {
                break printable_name(&files::name(path));
            }
        };
        let was_running = round.take().is_some();
        // An editor may save in several steps.
        loop {
            let before = watched.stamps(toolchain);
            pause()?;
            stamps = watched.stamps(toolchain);
            if stamps == before && watched.programs.iter().all(|path| path.exists()) {
                break;
            }
        }
        let cancelled = if was_running { "cancelled, and " } else { "" };
        console::print_aside(&format!(
            "\n{DIM}{changed} has changed: {cancelled}running again{DIM:#}"
        ));
    }
}

fn pause() -> Result<()> {
    thread::sleep(TICK);
    interrupt::check()
}

impl Watched {
    fn stamps(&self, toolchain: &'static Toolchain) -> Stamps {
        let paths_of = |(index, path): (usize, &PathBuf)| {
            let language = self.language.filter(|_| index == 0);
            Source::read(&toolchain.languages, path, language, IncludeScope::Beside)
                .and_then(|source| toolchain.paths_of(&source))
                .or_else(|_| files::walk(path))
                .unwrap_or_else(|_| vec![path.clone()])
        };
        let inputs = self.inputs.iter().filter(|path| !files::is_stdin(path));
        let programs = self.programs.iter().enumerate().flat_map(paths_of);
        stamps_of(programs.chain(inputs.cloned()))
    }

    /// A pipe can be read only once, and every run is to get what it held.
    fn piped_input(&self) -> Result<Option<NamedTempFile>> {
        let path = self.inputs.iter().find(|path| files::is_stdin(path));
        let Some(path) = path.filter(|_| !io::stdin().is_terminal()) else {
            return Ok(None);
        };
        let input = Data::open(path)?;
        let mut reader = input.reader()?;
        let copy = NamedTempFile::new()
            .and_then(|mut copy| io::copy(&mut reader, &mut copy).map(|_| copy));
        copy.map(Some).or_judge(|| "cannot keep standard input")
    }
}

fn stamps_of(paths: impl Iterator<Item = PathBuf>) -> Stamps {
    let stamped = |path: PathBuf| {
        let file = fs::metadata(&path).ok();
        let stamp = file.map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()));
        (path, stamp)
    };
    paths.map(stamped).collect()
}

impl Round {
    fn start(memory: &Path, stdin: Stdio) -> Result<Round> {
        let mut arguments = env::args_os();
        Command::new("/proc/self/exe")
            .arg0(arguments.next().unwrap_or_default())
            .args(arguments)
            .env(VARIABLE, memory)
            .stdin(stdin)
            .spawn()
            .map(Round)
            .or_judge(|| "cannot start hardcase again")
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.0.try_wait(), Ok(None))
    }
}

impl Drop for Round {
    fn drop(&mut self) {
        // Its launchers end their runs when their sockets close.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
