//! The pipes between a solution and an interactor, and which of the two ended first.
//!
//! hardcase keeps a copy of every end, so neither side gets SIGPIPE, and neither sees the end of its input before the
//! other's ending has been recorded.

use super::transcript::Transcript;
use crate::common::error::{Blame, Result};
use crate::sandbox::{Command, Exit, Finished, Outflow, Sandbox, Stream, poll};
use rustix::event::PollFlags;
use rustix::fs::OFlags;
use rustix::pipe::PipeFlags;
use std::collections::VecDeque;
use std::fs::File;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::time::{Duration, Instant};

/// Passing messages on costs time, so a dialogue of more messages than this is begun again with nobody in between.
const MOST_RELAYED: usize = 500;
const PIPE_BYTES: usize = 1 << 20;
/// How long an interactor that is still at work is awaited before it is told that the solution has failed.
const SETTLING: Duration = Duration::from_secs(3);

pub const SOLUTION: usize = 0;
pub const INTERACTOR: usize = 1;

pub struct Dialogue {
    pub sides: [Finished; 2],
    /// Whether the interactor ended without needing to see the solution's end.
    pub interactor_was_first: bool,
    pub transcript: String,
}

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub most_output: u64,
    /// How long the interactor may go on after the solution.
    pub patience: Duration,
    /// Whether this ending of the solution is no fault.
    pub is_clean: &'a dyn Fn(&Exit) -> bool,
    /// Whether this ending of the interactor lets the solution finish.
    pub is_content: &'a dyn Fn(&Exit) -> bool,
}

pub fn hold(sandboxes: [&mut Sandbox; 2], commands: [&Command; 2], rules: Rules) -> Result<Dialogue> {
    let [solution, interactor] = sandboxes;
    let mut transcript = Transcript::default();
    let mut relayed = true;
    loop {
        if let Some((sides, interactor_was_first)) =
            attempt([solution, interactor], commands, rules, relayed, &mut transcript)?
        {
            return Ok(Dialogue { sides, interactor_was_first, transcript: transcript.shown(relayed) });
        }
        relayed = false;
    }
}

/// The way from one side to the other.
struct Line {
    /// What the speaker writes, as hardcase reads it: all along when relaying, and else once the listener has gone.
    heard: File,
    /// hardcase's opening of the listener's input. Closing it ends that input, once the speaker has gone too.
    told: Option<File>,
    pending: VecDeque<u8>,
    total: u64,
    /// Keeps the listener's input from breaking.
    listener_end: OwnedFd,
}

impl Line {
    /// Returns the speaker's end too.
    fn new(relayed: bool) -> std::io::Result<(Line, OwnedFd)> {
        let pipe = || {
            let (reader, writer) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
            let _ = rustix::pipe::fcntl_setpipe_size(&reader, PIPE_BYTES);
            Ok::<_, std::io::Error>((reader, writer))
        };
        // Opened anew, so that only hardcase's own reads and writes do not block.
        let reopen = |end: &OwnedFd, access| {
            rustix::fs::open(
                format!("/proc/self/fd/{}", end.as_raw_fd()),
                access | OFlags::NONBLOCK | OFlags::CLOEXEC,
                rustix::fs::Mode::empty(),
            )
        };
        let (spoken, speaker_end) = pipe()?;
        let (listener_end, told) = if relayed { pipe()? } else { (spoken.try_clone()?, speaker_end.try_clone()?) };
        // A read-write opening never reports an end, which `poll` would do without pause. But it would also keep a
        // direct listener from reading one.
        let heard = reopen(&spoken, if relayed { OFlags::RDWR } else { OFlags::RDONLY })?.into();
        let told = Some(reopen(&told, OFlags::WRONLY)?.into());
        Ok((Line { heard, told, pending: VecDeque::new(), total: 0, listener_end }, speaker_end))
    }

    fn read(&mut self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(1 << 16);
        let _ = rustix::io::read(&self.heard, rustix::buffer::spare_capacity(&mut bytes));
        self.total += bytes.len() as u64;
        bytes
    }

    fn flush(&mut self) {
        while let Some(written @ 1..) =
            self.told.as_ref().and_then(|told| rustix::io::write(told, self.pending.as_slices().0).ok())
        {
            self.pending.drain(..written);
        }
    }
}

/// `None` if the dialogue grew too long to be relayed.
fn attempt(
    mut sandboxes: [&mut Sandbox; 2],
    commands: [&Command; 2],
    rules: Rules,
    relayed: bool,
    transcript: &mut Transcript,
) -> Result<Option<([Finished; 2], bool)>> {
    let doing = || "cannot connect the solution to the interactor";
    let ((first, first_end), (second, second_end)) =
        (Line::new(relayed).or_judge(doing)?, Line::new(relayed).or_judge(doing)?);
    let ((first_errors, first_errors_end), (second_errors, second_errors_end)) = (Outflow::new()?, Outflow::new()?);
    let (mut lines, mut errors, mut stderr) =
        ([first, second], [first_errors, second_errors], [Stream::default(), Stream::default()]);
    for (side, stdout, stderr) in [(INTERACTOR, second_end, second_errors_end), (SOLUTION, first_end, first_errors_end)]
    {
        sandboxes[side]
            .start(commands[side], &[lines[1 - side].listener_end.as_fd(), stdout.as_fd(), stderr.as_fd()])?;
    }
    let (mut exits, mut messages): ([Option<Exit>; 2], usize) = ([None, None], 0);
    let (mut solution_ended, mut idle_samples, mut interactor_was_first) = (None::<Instant>, 0, false);
    while exits.iter().any(Option::is_none) {
        let is_settling = (0..2).any(|side| exits[side].is_some() && lines[side].told.is_some());
        let listens = |side: usize| (relayed && lines[side].pending.len() < PIPE_BYTES) || exits[1 - side].is_some();
        let watch = |side: usize| {
            let told = lines[side].told.as_ref().filter(|_| !lines[side].pending.is_empty());
            [
                exits[side].is_none().then(|| (sandboxes[side].as_fd(), PollFlags::IN)),
                listens(side).then(|| (lines[side].heard.as_fd(), PollFlags::IN)),
                told.map(|told| (told.as_fd(), PollFlags::OUT)),
                errors[side].watched(),
            ]
        };
        let ([a, b, c, d], [e, f, g, h], listening) = (watch(0), watch(1), [listens(0), listens(1)]);
        let timeout = if is_settling {
            Some(Duration::from_millis(1))
        } else {
            solution_ended.map(|_| Duration::from_millis(200))
        };
        let ready = poll([a, b, c, d, e, f, g, h], timeout)?;

        for side in [INTERACTOR, SOLUTION] {
            errors[side].drain_into(&mut stderr[side])?;
            if ready[4 * side] {
                exits[side] = Some(sandboxes[side].wait()?);
            }
            let said = if listening[side] { lines[side].read() } else { Vec::new() };
            if relayed && !said.is_empty() {
                messages += 1;
                transcript.add(side, &said);
                lines[side].pending.extend(&said);
            }
            if exits[1 - side].is_some() {
                lines[side].pending.clear();
            }
            lines[side].flush();
            let Some(exit) = &exits[side] else { continue };
            let is_passed_on = lines[side].pending.is_empty() && said.is_empty() && (listening[side] || !relayed);
            if side == INTERACTOR {
                if ready[4 * side] {
                    interactor_was_first = lines[SOLUTION].told.is_some();
                    if !(rules.is_content)(exit) {
                        sandboxes[SOLUTION].kill();
                    }
                }
                lines[side].told.take_if(|_| is_passed_on);
                continue;
            }
            // A solution that prints a wrong answer and then crashes would race the interactor's rejection. So the
            // interactor finishes with what it has been sent, and the solution counts as first only if it then waits.
            let since = *solution_ended.get_or_insert_with(Instant::now);
            idle_samples = if is_settling && is_passed_on && !(rules.is_clean)(exit) && sandboxes[INTERACTOR].is_idle()
            {
                idle_samples + 1
            } else {
                0
            };
            let has_settled = (rules.is_clean)(exit) || idle_samples >= 2 || since.elapsed() > SETTLING;
            lines[side].told.take_if(|_| is_passed_on && has_settled);
            if since.elapsed() > rules.patience {
                sandboxes[INTERACTOR].kill();
            }
        }
        if lines[SOLUTION].total > rules.most_output {
            sandboxes[SOLUTION].kill();
        }
        if messages > MOST_RELAYED && exits.iter().all(Option::is_none) {
            for sandbox in &mut sandboxes {
                sandbox.kill();
                sandbox.wait()?;
            }
            return Ok(None);
        }
    }
    let finish = |side: usize| {
        let exit = exits[side].clone().expect("both sides have ended");
        Finished {
            exit,
            stderr: stderr[side].clone(),
            overflowed: side == SOLUTION && lines[side].total > rules.most_output,
        }
    };
    Ok(Some(([finish(SOLUTION), finish(INTERACTOR)], interactor_was_first)))
}
