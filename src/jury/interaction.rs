//! Running a solution against an interactor, and learning which of the two ended first.
//!
//! hardcase keeps a copy of every pipe's end, so neither side gets SIGPIPE, and neither sees the
//! end of its input before the other's ending has been recorded.

use super::pipe::Pipe;
use super::transcript::Transcript;
use crate::common::error::{Blame, Result};
use crate::sandbox::{Command, Exit, Finished, Outflow, Sandbox, Stream, poll};
use rustix::event::PollFlags;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

/// Passing messages on costs time, so an interaction of more turns than this is begun again with
/// nobody in between.
const MAX_RELAYED_TURNS: usize = 500;
/// How long an interactor that is still at work is awaited before it is told that the solution has
/// failed.
const SETTLING: Duration = Duration::from_secs(3);
/// How long it must be seen asleep to count as waiting. Linux also shows that state for a moment,
/// or for as long as the process is preempted, inside a call that only might sleep.
const AT_REST: Duration = Duration::from_millis(30);

const SOLUTION: usize = 0;
const INTERACTOR: usize = 1;

pub struct Interaction {
    pub solution: Finished,
    pub interactor: Finished,
    /// Whether the interactor ended without needing to see the solution's end.
    pub interactor_was_first: bool,
    pub transcript: String,
}

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub max_output: u64,
    /// How long the interactor may go on after the solution.
    pub timeout: Duration,
    /// Whether this ending of the solution is no fault.
    pub is_clean: &'a dyn Fn(&Finished) -> bool,
    /// Whether this ending of the interactor lets the solution finish.
    pub is_content: &'a dyn Fn(&Finished) -> bool,
}

/// The solution comes first in each pair. `prepare` readies the sandboxes for a fresh start, and
/// gives the commands.
pub fn hold(
    [solution, interactor]: [&mut Sandbox; 2],
    prepare: impl Fn([&Sandbox; 2]) -> Result<[Command; 2]>,
    rules: Rules,
) -> Result<Interaction> {
    let mut opening = None;
    loop {
        let commands = prepare([solution, interactor])?;
        let mut attempt =
            Attempt::start([solution, interactor], &commands, rules, opening.is_none())?;
        if let Some([solution, interactor]) = attempt.run()? {
            let transcript = opening.unwrap_or_else(|| attempt.transcript.whole());
            return Ok(Interaction {
                solution,
                interactor,
                interactor_was_first: attempt.interactor_was_first,
                transcript,
            });
        }
        opening = Some(attempt.transcript.opening());
    }
}

struct Side<'a> {
    sandbox: &'a mut Sandbox,
    /// The line on which it speaks.
    line: Pipe,
    errors: Outflow,
    stderr: Stream,
    max_output: u64,
    exit: Option<Exit>,
}

impl<'a> Side<'a> {
    /// Returns the program's standard output and error too.
    fn new(
        sandbox: &'a mut Sandbox,
        is_relayed: bool,
        max_output: u64,
    ) -> Result<(Side<'a>, [OwnedFd; 2])> {
        let (line, stdout) =
            Pipe::new(is_relayed).or_judge(|| "cannot connect the solution to the interactor")?;
        let (errors, stderr) = Outflow::new()?;
        Ok((
            Side {
                sandbox,
                line,
                errors,
                stderr: Stream::default(),
                max_output,
                exit: None,
            },
            [stdout, stderr],
        ))
    }

    /// The first is ready when the program has ended.
    fn watched(&self) -> [Option<(BorrowedFd<'_>, PollFlags)>; 4] {
        [
            self.exit
                .is_none()
                .then(|| (self.sandbox.as_fd(), PollFlags::IN)),
            self.line.source().map(|source| (source, PollFlags::IN)),
            self.line.sink().map(|sink| (sink, PollFlags::OUT)),
            self.errors.watched(),
        ]
    }

    fn has_overflowed(&self) -> bool {
        self.line.total > self.max_output
    }

    fn finished(&self) -> Option<Finished> {
        Some(Finished {
            exit: self.exit.clone()?,
            stderr: self.stderr.clone(),
            overflowed: self.has_overflowed(),
        })
    }
}

/// One start of the two programs.
struct Attempt<'a> {
    sides: [Side<'a>; 2],
    rules: Rules<'a>,
    is_relayed: bool,
    transcript: Transcript,
    solution_ended: Option<Instant>,
    /// Since when the interactor has been seen waiting for a solution that has gone.
    idle_since: Option<Instant>,
    interactor_was_first: bool,
}

impl<'a> Attempt<'a> {
    fn start(
        [solution, interactor]: [&'a mut Sandbox; 2],
        commands: &[Command; 2],
        rules: Rules<'a>,
        is_relayed: bool,
    ) -> Result<Attempt<'a>> {
        let (solution, solution_ends) = Side::new(solution, is_relayed, rules.max_output)?;
        let (interactor, interactor_ends) = Side::new(interactor, is_relayed, u64::MAX)?;
        let start =
            |sandbox: &mut Sandbox, command, input: &Pipe, [stdout, stderr]: [OwnedFd; 2]| {
                sandbox.start(
                    command,
                    &[input.listener_end(), stdout.as_fd(), stderr.as_fd()],
                )
            };
        start(
            interactor.sandbox,
            &commands[INTERACTOR],
            &solution.line,
            interactor_ends,
        )?;
        start(
            solution.sandbox,
            &commands[SOLUTION],
            &interactor.line,
            solution_ends,
        )?;
        Ok(Attempt {
            sides: [solution, interactor],
            rules,
            is_relayed,
            transcript: Transcript::default(),
            solution_ended: None,
            idle_since: None,
            interactor_was_first: false,
        })
    }

    /// `None` if the interaction grew too long to be relayed.
    fn run(&mut self) -> Result<Option<[Finished; 2]>> {
        while self.sides.iter().any(|side| side.exit.is_none()) {
            let has_ended = self.wait()?;
            for side in [INTERACTOR, SOLUTION] {
                let Side { errors, stderr, .. } = &mut self.sides[side];
                errors.drain_into(stderr)?;
                self.pump(side);
                if has_ended[side] {
                    self.record_end(side)?;
                }
            }
            self.pass_on_ends();
            if self.sides[SOLUTION].has_overflowed() {
                self.sides[SOLUTION].sandbox.kill();
            }
            if self.transcript.turns() > MAX_RELAYED_TURNS
                && self.sides.iter().all(|side| side.exit.is_none())
            {
                for side in &mut self.sides {
                    side.sandbox.kill();
                    side.sandbox.wait()?;
                }
                return Ok(None);
            }
        }
        // The last words count against the output limit, however early the interactor left.
        while self.pump(SOLUTION) {}
        Ok(Some(self.sides.each_ref().map(|side| {
            side.finished().expect("both sides have ended")
        })))
    }

    /// Waits until there is something to do, and tells which sides have just ended.
    fn wait(&self) -> Result<[bool; 2]> {
        let is_settling = self.solution_ended.is_some() && self.sides[SOLUTION].line.is_open();
        let timeout = self
            .solution_ended
            .map(|_| Duration::from_millis(if is_settling { 1 } else { 200 }));
        let [[a, b, c, d], [e, f, g, h]] = self.sides.each_ref().map(Side::watched);
        let [solution, interactor, ..] = poll([a, e, b, c, d, f, g, h], timeout)?;
        Ok([solution, interactor])
    }

    /// Whether this side had said anything new.
    fn pump(&mut self, side: usize) -> bool {
        let said = self.sides[side].line.pump();
        if self.is_relayed {
            self.transcript.add(side, &said);
        }
        !said.is_empty()
    }

    fn record_end(&mut self, side: usize) -> Result<()> {
        self.sides[side].exit = Some(self.sides[side].sandbox.wait()?);
        self.sides[1 - side].line.lose_listener();
        let [solution, interactor] = &mut self.sides;
        if side == SOLUTION {
            self.solution_ended = Some(Instant::now());
        } else {
            self.interactor_was_first = solution.line.is_open();
            if !interactor
                .finished()
                .is_some_and(|finished| (self.rules.is_content)(&finished))
            {
                solution.sandbox.kill();
            }
        }
        Ok(())
    }

    /// Ends the input of a side that is left alone.
    fn pass_on_ends(&mut self) {
        let [solution, interactor] = &mut self.sides;
        if interactor.exit.is_some() && interactor.line.is_delivered() {
            interactor.line.close();
        }
        let Some(waited) = self.solution_ended.map(|since| since.elapsed()) else {
            return;
        };
        if waited > self.rules.timeout {
            interactor.sandbox.kill();
        }
        if !solution.line.is_open() || !solution.line.is_delivered() {
            return;
        }
        // A solution that prints a wrong answer and then crashes would race the interactor's
        // rejection. So the interactor finishes with what it has been sent, and the solution counts
        // as first only if it then waits.
        let is_clean = solution
            .finished()
            .is_some_and(|finished| (self.rules.is_clean)(&finished));
        let is_idle = !is_clean && solution.line.is_consumed() && interactor.sandbox.is_idle();
        let now = Instant::now();
        self.idle_since = is_idle.then(|| self.idle_since.unwrap_or(now));
        if is_clean
            || self.idle_since.is_some_and(|since| now - since >= AT_REST)
            || waited > SETTLING
        {
            solution.line.close();
        }
    }
}
