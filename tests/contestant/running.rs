//! A command that goes on while the test talks to it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{io, thread};

const TIMEOUT: Duration = Duration::from_secs(90);

/// It is killed when this is dropped.
pub struct Running {
    pub child: Child,
    /// Those of both its streams.
    lines: Receiver<String>,
}

impl Running {
    pub fn start(mut command: Command, line: &str) -> Running {
        let (reader, writer) = io::pipe().unwrap();
        command.args(line.split_whitespace()).stdin(Stdio::piped());
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Running {
            child: command.spawn().unwrap(),
            lines,
        }
    }

    pub fn send(&mut self, text: &str) {
        let stdin = self.child.stdin.as_mut().unwrap();
        stdin.write_all(text.as_bytes()).unwrap();
    }

    /// What it prints from now on, to the end of the first line that holds `text`.
    #[track_caller]
    pub fn until(&self, text: &str) -> String {
        let mut seen = String::new();
        while !seen.contains(text) {
            match self.lines.recv_timeout(TIMEOUT) {
                Ok(line) => seen += &(line + "\n"),
                Err(cause) => panic!("expected {text:?}: {cause}\n{seen}"),
            }
        }
        seen
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
