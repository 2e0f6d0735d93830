//! Running a solution against an interactor, and learning which of the two ended first.
//!
//! hardcase keeps a copy of the pipes' ends, so neither side gets SIGPIPE, and the interactor does
//! not see the end of its input before the solution's ending has been recorded. The solution's
//! input ends as soon as the interactor closes it, for some interactors then await the answer.

use super::pipe::Pipe;
use super::testlib::ScoreClaims;
use super::transcript::Transcript;
use crate::common::error::{Blame, Result};
use crate::common::verdict::Ruling;
use crate::sandbox::{self, Command, Exit, Finished, Outflow, Sandbox, Stop, Stream, poll};
use rustix::event::PollFlags;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

/// Relaying costs time, so an interaction of more turns is begun again with nobody in between.
const MAX_RELAYED_TURNS: usize = 500;
/// How long an interactor that is still at work is awaited after the solution has failed.
const SETTLING: Duration = Duration::from_secs(3);
/// How long it must be seen asleep to count as waiting. Linux also shows that state for a moment,
/// or for as long as the process is preempted, inside a call that only might sleep.
const AT_REST: Duration = Duration::from_millis(30);
/// What an ordinary pipe holds. On other judges, a solution cannot get further ahead than this.
const FLOOD_BYTES: u64 = 1 << 16;

const SOLUTION: usize = 0;
const INTERACTOR: usize = 1;

pub struct Interaction {
    pub solution: Finished,
    /// The interactor's verdict, which is JE if it failed.
    pub reply: Ruling,
    /// Whether the interactor ended without needing to see the solution's end.
    pub interactor_was_first: bool,
    /// The bytes left unread, if the interactor ran out of time while it was reading a flood.
    pub flood: Option<u64>,
    /// How long the solution may have waited for the interactor's work, or for a core to do it on.
    pub delay: Duration,
    pub transcript: String,
}

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub max_output: u64,
    /// How long the interactor may go on after the solution.
    pub timeout: Duration,
    /// Whether this ending of the solution is no fault.
    pub is_clean: &'a dyn Fn(&Finished) -> bool,
    /// The verdict of an interactor that has ended.
    pub read_reply: &'a dyn Fn(&Sandbox, Finished, ScoreClaims) -> Result<Ruling>,
}

/// After AC or points, the solution's own ending still counts.
pub fn lets_solution_finish(reply: &Ruling) -> bool {
    reply.is_accepted() || reply.points.is_some()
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
            Attempt::start([solution, interactor], commands, rules, opening.is_none())?;
        if let Some(mut interaction) = attempt.run()? {
            interaction.transcript = opening.unwrap_or(interaction.transcript);
            return Ok(interaction);
        }
        tracing::debug!("more than {MAX_RELAYED_TURNS} turns; starting again with a direct pipe");
        opening = Some(attempt.transcript.opening());
    }
}

struct Side<'a> {
    sandbox: &'a mut Sandbox,
    /// The pipe that it writes to.
    pipe: Pipe,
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
        let (pipe, stdout) =
            Pipe::new(is_relayed).or_judge(|| "cannot connect the solution to the interactor")?;
        let (errors, stderr) = Outflow::new()?;
        let side = Side {
            sandbox,
            pipe,
            errors,
            stderr: Stream::default(),
            max_output,
            exit: None,
        };
        Ok((side, [stdout, stderr]))
    }

    /// The first is ready when the program has ended.
    fn watched(&self) -> [Option<(BorrowedFd<'_>, PollFlags)>; 4] {
        [
            self.exit
                .is_none()
                .then(|| (self.sandbox.as_fd(), PollFlags::IN)),
            self.pipe.source().map(|source| (source, PollFlags::IN)),
            self.pipe.sink().map(|sink| (sink, PollFlags::OUT)),
            self.errors.watched(),
        ]
    }

    fn has_overflowed(&self) -> bool {
        self.pipe.total > self.max_output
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
    claims: ScoreClaims,
    started: Instant,
    solution_ended: Option<Instant>,
    /// Since when the interactor has been seen waiting for a solution that has gone.
    idle_since: Option<Instant>,
    /// When the interactor was last seen to have read something.
    last_read: Instant,
    reply: Option<Ruling>,
    interactor_was_first: bool,
    flood: Option<u64>,
}

impl<'a> Attempt<'a> {
    fn start(
        [solution, interactor]: [&'a mut Sandbox; 2],
        [solution_command, interactor_command]: [Command; 2],
        rules: Rules<'a>,
        is_relayed: bool,
    ) -> Result<Attempt<'a>> {
        let (solution, solution_ends) = Side::new(solution, is_relayed, rules.max_output)?;
        let (mut interactor, interactor_ends) = Side::new(interactor, is_relayed, u64::MAX)?;
        if !is_relayed {
            interactor.pipe.close();
        }
        let start =
            |sandbox: &mut Sandbox, command, input: &Pipe, [stdout, stderr]: [OwnedFd; 2]| {
                sandbox.start(
                    command,
                    &[input.reader_end(), stdout.as_fd(), stderr.as_fd()],
                )
            };
        start(
            interactor.sandbox,
            interactor_command,
            &solution.pipe,
            interactor_ends,
        )?;
        start(
            solution.sandbox,
            solution_command,
            &interactor.pipe,
            solution_ends,
        )?;
        Ok(Attempt {
            sides: [solution, interactor],
            rules,
            is_relayed,
            transcript: Transcript::default(),
            claims: ScoreClaims::default(),
            started: Instant::now(),
            solution_ended: None,
            idle_since: None,
            last_read: Instant::now(),
            reply: None,
            interactor_was_first: false,
            flood: None,
        })
    }

    /// `None` if the interaction grew too long to be relayed.
    fn run(&mut self) -> Result<Option<Interaction>> {
        let queued_before = sandbox::own_run_queue_time();
        while self.sides.iter().any(|side| side.exit.is_none()) {
            self.step()?;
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
        // The last bytes count against the output limit, however early the interactor left.
        while self.pump(SOLUTION) {}
        let [solution, interactor] = self
            .sides
            .each_ref()
            .map(|side| side.finished().expect("both have ended"));
        let delay = if self.flood.is_some() {
            // More time for a core would only let the flood go on for longer.
            interactor.exit.cpu
        } else {
            interactor.exit.busy + sandbox::own_run_queue_time().saturating_sub(queued_before)
        };
        Ok(Some(Interaction {
            delay: delay.min(solution.exit.wall),
            solution,
            reply: self.reply.take().expect("the interactor has ended"),
            interactor_was_first: self.interactor_was_first,
            flood: self.flood,
            transcript: self.transcript.whole(),
        }))
    }

    fn step(&mut self) -> Result<()> {
        let has_ended = self.wait()?;
        let [solution, interactor] = &mut self.sides;
        interactor
            .errors
            .drain_into(&mut interactor.stderr, &mut self.claims)?;
        solution
            .errors
            .drain_into(&mut solution.stderr, &mut std::io::sink())?;
        // A direct pipe that is refilled as it is read shows no progress. But it is used only after
        // the interactor has answered many times.
        if solution.pipe.was_read() || (!self.is_relayed && solution.exit.is_none()) {
            self.last_read = Instant::now();
        }
        for side in [INTERACTOR, SOLUTION] {
            self.pump(side);
            if has_ended[side] {
                self.record_end(side)?;
            }
        }
        self.pass_on_ends();
        if self.sides[SOLUTION].has_overflowed() {
            self.sides[SOLUTION].sandbox.kill();
        }
        Ok(())
    }

    /// Waits until there is something to do, and tells which sides have just ended.
    fn wait(&self) -> Result<[bool; 2]> {
        let is_settling = self.solution_ended.is_some() && self.sides[SOLUTION].pipe.is_open();
        let timeout = Duration::from_millis(if is_settling { 1 } else { 200 });
        let [[a, b, c, d], [e, f, g, h]] = self.sides.each_ref().map(Side::watched);
        let [solution, interactor, ..] = poll([a, e, b, c, d, f, g, h], Some(timeout))?;
        Ok([solution, interactor])
    }

    /// Whether this side had written anything new.
    fn pump(&mut self, side: usize) -> bool {
        let written = self.sides[side].pipe.pump();
        if self.is_relayed {
            self.transcript.add(side, &written);
        }
        !written.is_empty()
    }

    /// The bytes that the interactor is behind, if they are many and it is still reading. One that
    /// has stopped reading hangs, which is its own fault.
    fn backlog(&self) -> Option<u64> {
        let unread = self.sides[SOLUTION].pipe.unread();
        let is_reading = self.last_read.elapsed() < self.started.elapsed() / 2;
        (unread >= FLOOD_BYTES && is_reading).then_some(unread)
    }

    fn record_end(&mut self, side: usize) -> Result<()> {
        let mut exit = self.sides[side].sandbox.wait()?;
        if side == INTERACTOR && matches!(exit.stop, Some(Stop::Asked | Stop::Cpu)) {
            self.flood = self.backlog();
            // hardcase stops an interactor only for taking too long.
            exit.stop = Some(Stop::Wall);
        }
        self.sides[side].exit = Some(exit);
        self.sides[1 - side].pipe.lose_reader();
        if side == SOLUTION {
            self.solution_ended = Some(Instant::now());
            return Ok(());
        }
        let [solution, interactor] = &mut self.sides;
        self.interactor_was_first = solution.pipe.is_open();
        self.claims.end_stream();
        let finished = interactor.finished().expect("it has just ended");
        let reply = (self.rules.read_reply)(
            interactor.sandbox,
            finished,
            std::mem::take(&mut self.claims),
        )?;
        if !lets_solution_finish(&reply) {
            solution.sandbox.kill();
        }
        self.reply = Some(reply);
        Ok(())
    }

    /// Ends the input of a side that is left alone.
    fn pass_on_ends(&mut self) {
        let interactor = &mut self.sides[INTERACTOR];
        let has_said_all = interactor.exit.is_some() || interactor.pipe.is_exhausted();
        if has_said_all && interactor.pipe.is_delivered() {
            interactor.pipe.close();
        }
        let Some(waited) = self.solution_ended.map(|since| since.elapsed()) else {
            return;
        };
        let is_clean = self.sides[SOLUTION]
            .finished()
            .is_some_and(|ended| (self.rules.is_clean)(&ended));
        let is_needless = !is_clean && waited > SETTLING && self.backlog().is_some();
        let [solution, interactor] = &mut self.sides;
        if waited > self.rules.timeout || is_needless {
            interactor.sandbox.kill();
            return;
        }
        if !solution.pipe.is_open() || !solution.pipe.is_delivered() {
            return;
        }
        // A solution that prints a wrong answer and then crashes would race the interactor's
        // rejection. So the interactor finishes with what it has been sent, and the solution counts
        // as first only if it then waits.
        let is_idle = !is_clean && solution.pipe.unread() == 0 && interactor.sandbox.is_idle();
        let now = Instant::now();
        self.idle_since = is_idle.then(|| self.idle_since.unwrap_or(now));
        let has_rested = self.idle_since.is_some_and(|since| now - since >= AT_REST);
        if is_clean || has_rested || waited > SETTLING {
            solution.pipe.close();
        }
    }
}
