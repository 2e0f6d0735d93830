//! Finding the processes that a test has started, however far down.

use rustix::process::{Pid, Signal};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::support::Outcome;

#[derive(Clone, Debug)]
pub struct Process {
    pub id: i32,
    pub parent: i32,
    /// When it started, which tells it from a later process with its id.
    born: u64,
    program: Vec<u8>,
}

impl Process {
    /// `None` once it has ended.
    fn with_id(id: i32) -> Option<Process> {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let fields: Vec<&str> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let program = fs::read(format!("/proc/{id}/cmdline"))
            .ok()?
            .split(|&byte| byte == 0)
            .next()?
            .to_vec();
        (fields[0] != "Z").then_some(Process {
            id,
            parent: fields[1].parse().ok()?,
            born: fields[19].parse().ok()?,
            program,
        })
    }

    pub fn is_alive(&self) -> bool {
        Process::with_id(self.id).is_some_and(|now| now.born == self.born)
    }

    pub fn runs(&self, program: &Path) -> bool {
        self.program == program.as_os_str().as_bytes()
    }

    pub fn kill(&self) {
        if self.is_alive() {
            let _ = rustix::process::kill_process(Pid::from_raw(self.id).unwrap(), Signal::KILL);
        }
    }
}

fn all() -> Vec<Process> {
    let ids = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.filter_map(Process::with_id).collect()
}

/// The processes that run `program`, which must be a path that only this test uses.
pub fn running(program: &Path) -> Vec<Process> {
    all()
        .into_iter()
        .filter(|process| process.runs(program))
        .collect()
}

/// Waits for `look` to find something. The deadline is shorter than a probe's sleep, and far longer
/// than any step.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(40);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// A call of hardcase that is still going on. Dropping it kills it.
pub struct Background {
    call: String,
    child: Option<Child>,
}

impl Background {
    pub fn start(command: &mut Command) -> Background {
        let child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Background {
            call: format!("{command:?}"),
            child: Some(child),
        }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(self.child.as_ref().unwrap())
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.as_mut().unwrap().try_wait().unwrap().is_some()
    }

    /// hardcase and all its descendants, parents first.
    pub fn family(&self) -> Vec<Process> {
        let table = all();
        let mut family: Vec<_> = Process::with_id(self.pid().as_raw_pid())
            .into_iter()
            .collect();
        let mut next = 0;
        while let Some(parent) = family.get(next).map(|process| process.id) {
            family.extend(
                table
                    .iter()
                    .filter(|process| process.parent == parent)
                    .cloned(),
            );
            next += 1;
        }
        family
    }

    /// The family, once at least `count` of it run `program`.
    #[track_caller]
    pub fn family_with(&self, count: usize, program: &Path) -> Vec<Process> {
        let is_complete =
            |family: &Vec<Process>| family.iter().filter(|one| one.runs(program)).count() >= count;
        eventually(&format!("the probe runs under {}", self.call), || {
            Some(self.family()).filter(is_complete)
        })
    }

    pub fn finish(mut self) -> Outcome {
        Outcome::from_output(
            &self.call,
            &self.child.take().unwrap().wait_with_output().unwrap(),
        )
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
