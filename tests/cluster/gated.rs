//! A run that stops at a known place until the test lets it go on, and that notes each input it is
//! given.

use crate::fixtures::{number_c, numbers};
use crate::support::{Outcome, Workspace};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};
use std::{fs, thread};

/// The solution writes outside its sandbox, and may wait for long.
pub const GATED: &str = "stress sol.c --generator gen.py --reference echo.c --exhaustive --no-sandbox --time-limit 100s --json";

/// The inputs are 1 to 60. Those over 40 wait for [`open_gate`], and 21 to 24 take long enough for
/// a record to be due.
pub fn gated(statements: &str) -> Workspace {
    let workspace = numbers(60);
    let root = workspace.root().display();
    let solution = format!(
        r#"if (n > 20 && n < 25) usleep(600000);
        while (n > 40 && access("{root}/open", F_OK)) usleep(20000);
        FILE *seen = fopen("{root}/seen", "a"); fprintf(seen, "%ld\n", n); fclose(seen);
        {statements}"#
    );
    workspace.write("sol.c", number_c(&solution));
    workspace
}

pub fn open_gate(workspace: &Workspace) {
    workspace.write("open", "");
}

/// Every input was run, and those that a journal had recorded only once.
#[track_caller]
pub fn assert_resumed(workspace: &Workspace) {
    let seen = workspace.read("seen");
    let times = |n: u64| seen.lines().filter(|line| *line == n.to_string()).count();
    assert!(
        (1..=20).all(|n| times(n) == 1) && (21..=60).all(|n| times(n) >= 1),
        "{seen}"
    );
}

/// Waits until a journal says that this many cases have passed.
pub fn wait_for_record(workspace: &Workspace, journal: &str, passed: u64) {
    wait_until(&format!("{journal} has {passed} cases"), || {
        let text = fs::read_to_string(workspace.path(journal)).unwrap_or_default();
        let mut records = text
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok());
        records.any(|record| record["passed"].as_u64() >= Some(passed))
    });
}

#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(
            started.elapsed() < Duration::from_secs(40),
            "gave up waiting until {what}"
        );
        thread::sleep(Duration::from_millis(100));
    }
}

/// A command in the background, which does not outlive the test.
pub struct Running {
    child: Child,
    streams: Workspace,
    call: String,
}

impl Running {
    pub fn start(command: &mut Command) -> Running {
        let streams = Workspace::new();
        let file = |name| fs::File::create(streams.path(name)).unwrap();
        let child = command
            .stdout(file("out"))
            .stderr(file("err"))
            .process_group(0)
            .spawn()
            .unwrap();
        Running {
            child,
            streams,
            call: format!("{command:?}"),
        }
    }

    pub fn wait_for(&self, cue: &str) {
        wait_until(&format!("it says {cue:?}"), || {
            self.streams.read("err").contains(cue)
        });
    }

    /// Signals the whole group, as a terminal does.
    pub fn stop(self, signal: Signal) -> Outcome {
        kill_process_group(Pid::from_child(&self.child), signal).unwrap();
        self.finish()
    }

    pub fn finish(mut self) -> Outcome {
        let mut status = ExitStatusExt::from_raw(0);
        wait_until("hardcase ends", || {
            self.child
                .try_wait()
                .unwrap()
                .map(|ended| status = ended)
                .is_some()
        });
        let stdout = self.streams.read("out").into();
        let stderr = self.streams.read("err").into();
        Outcome::from_output(
            &self.call,
            &Output {
                status,
                stdout,
                stderr,
            },
        )
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
        if thread::panicking() {
            eprintln!(
                "--- {}\n{}{}",
                self.call,
                self.streams.read("out"),
                self.streams.read("err")
            );
        }
    }
}
