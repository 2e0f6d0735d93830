//! The stages of `harden`, in order.

use super::bench::Bench;
use super::bounds::{self, Bounds};
use super::choosing::{self, Pick};
use super::clock::Deadline;
use super::hardening::{Bound, Fate, Hardening, Row};
use super::pool::Pool;
use super::searching::{FIRST_INPUTS, Search};
use super::supply::Supply;
use super::suspect::{State, Suspect};
use super::{examining, lineup, shrinking, writing};
use crate::common::error::{Error, Result};
use crate::common::{interrupt, parallel};
use crate::jury::{self, Jury};
use crate::problem::TestHome;
use crate::toolchain::{Steered, Variant};
use crate::workflow::context::Context;
use crate::workflow::suite::{self, Answers};
use std::time::{Duration, Instant};

pub struct Plan {
    pub time: Duration,
    pub seed: u64,
    /// Where new tests are written, if they are.
    pub home: Option<TestHome>,
}

/// All that has been found so far. Ctrl-C leaves it whole.
struct Work<'a> {
    benches: Vec<Bench<'a>>,
    pool: Pool<'a>,
    suspects: Vec<Suspect>,
    bounds: Bounds,
    /// `None` until they are chosen.
    picks: Option<Vec<Pick>>,
    is_complete: bool,
}

pub fn harden(context: Context, plan: &Plan) -> Result<Hardening> {
    let started = Instant::now();
    let deadline = Deadline::after(plan.time);
    let mut problem = context.problem.clone();
    context.progress.stage("building", None);
    let originals = lineup::originals(context)?;
    if problem.solver.is_none() && problem.has_one_output() {
        problem.solver = Some(originals[0].1.source().path.clone());
    }
    let context = Context {
        problem: &problem,
        ..context
    };
    let mut jury = Jury::of(&problem, context.toolchain);
    let steered = jury
        .validator
        .programs()
        .take(1)
        .flat_map(|program| program.steered(Steered::Validator));
    let programs = Vec::from_iter(
        steered.chain(
            jury.validator
                .programs()
                .chain(jury.task.programs())
                .cloned(),
        ),
    );
    jury::build_all(&programs, context.jobs)?;
    let has_tests = !problem.tests.is_empty() || problem.missing_tests.is_some();
    let tests = if has_tests {
        suite::prepare(context, &jury, Answers::ForChecker)?
    } else {
        Vec::new()
    };
    if let (Some(solver), Some(path)) = (&mut jury.solver, &problem.solver)
        && problem
            .jury_source(path, context.toolchain)?
            .has_slow_start()
    {
        *solver = solver.as_variant(Variant::Warm);
    }
    let bench = Bench {
        context,
        wants_answers: jury.solver.is_some(),
        jury,
        originals,
        switched: Vec::new(),
        notes: Default::default(),
    };
    let mut benches = vec![bench; context.jobs];
    let mut work = Work {
        pool: lineup::pool_of(&mut benches, &tests)?,
        suspects: lineup::suspects(context, &benches[0].originals)?,
        benches,
        bounds: Bounds::default(),
        picks: None,
        is_complete: false,
    };
    let was_interrupted = match work.run(plan.seed, deadline) {
        Err(Error::Interrupted) => true,
        worked => worked.map(|()| false)?,
    };
    // What is left starts no program, and must not be lost to the same Ctrl-C.
    let (picks, new_tests) = interrupt::despite(|| -> Result<_> {
        let picks = work.final_picks()?;
        let bench = &mut work.benches[0];
        let new_tests = writing::name_and_write(
            bench,
            &tests,
            &work.pool,
            &picks,
            plan.home.as_ref(),
            was_interrupted,
        )?;
        Ok((picks, new_tests))
    })?;
    let Work {
        benches,
        pool,
        suspects,
        bounds,
        ..
    } = &work;
    let name_of = |probe| {
        Some(
            new_tests[picks.iter().position(|(own, _)| *own == probe)?]
                .name
                .clone(),
        )
    };
    let bound = |(description, probe): &(String, Option<usize>)| Bound {
        description: description.clone(),
        test: probe.and_then(name_of),
    };
    let columns = Vec::from_iter((0..pool.tests).chain(picks.iter().map(|(probe, _)| *probe)));
    // A test may be the only one to catch a suspect that there was no time for.
    let is_settled = !suspects
        .iter()
        .any(|suspect| matches!(suspect.state, State::New));
    let redundant = examining::redundant(suspects, pool, &bounds.of_tests)
        .into_iter()
        .filter(|_| is_settled);
    Ok(Hardening {
        seed: plan.seed,
        tests: tests.iter().map(|test| test.name.clone()).collect(),
        rows: rows(suspects, &columns),
        unreached_bounds: bounds.unreached.iter().map(bound).collect(),
        redundant_tests: redundant.map(|test| tests[test].name.clone()).collect(),
        disagreements: benches[0].notes.disagreements(),
        inputs: pool.probes.len() - pool.tests,
        elapsed: started.elapsed(),
        was_cut_short: !work.is_complete || bounds.was_cut_short,
        was_interrupted,
        new_tests,
    })
}

impl Work<'_> {
    fn run(&mut self, seed: u64, deadline: Deadline) -> Result<()> {
        let Work {
            benches,
            pool,
            suspects,
            ..
        } = self;
        let context = benches[0].context;
        let mut supply = Supply::of(context, &benches[0].jury.validator, seed)?;
        context.progress.stage("making inputs", None);
        supply.fill(benches, pool, FIRST_INPUTS, deadline.share(0.2))?;
        let notes = &benches[0].notes;
        if notes.generator_fault.get().is_some()
            && pool.probes.len() == pool.tests
            && notes.disagreements().is_empty()
        {
            return Err(Error::Judge(
                "no valid input was made, so nothing can be shown wrong".into(),
            ));
        }
        lineup::share_builds(benches, suspects, pool, deadline.share(0.25))?;
        self.bounds = bounds::survey(benches, &supply, pool, deadline.share(0.25))?;

        let hunt = deadline.share(0.8);
        let too_little = hunt.left() / 30;
        let mut search = Search::default();
        while !self.is_complete && hunt.left() > too_little {
            examining::examine(benches, suspects, pool, hunt.share(0.4))?;
            let has_searched =
                search.go_on(benches, &mut supply, suspects, pool, hunt.share(0.5))?;
            let has_shrunk =
                shrinking::shrink_all(benches, &supply, suspects, pool, hunt.share(0.4))?;
            let is_unsettled =
                |suspect: &Suspect| matches!(suspect.state, State::New | State::Slow);
            let passing = |suspects: &[Suspect]| {
                suspects
                    .iter()
                    .filter(|suspect| matches!(suspect.state, State::Passing))
                    .count()
            };
            let before = passing(suspects);
            examining::wait_for_the_slow(benches, suspects, pool, hunt.share(0.5))?;
            self.is_complete = has_searched
                && has_shrunk
                && passing(suspects) == before
                && !suspects.iter().any(is_unsettled);
        }

        let comparing = deadline.share(0.5);
        choosing::compare(benches, suspects, pool, &self.bounds.probes, comparing)?;
        self.is_complete &= !comparing.has_passed();
        let mut picks = self.bounds.probes.clone();
        choosing::pick(&context.toolchain.cache, suspects, pool, &mut picks)?;
        let picks = self.picks.insert(picks);
        choosing::confirm(benches, suspects, pool, picks, deadline)?;

        context.progress.stage("filling in the table", None);
        let filling = deadline.share(0.8);
        let tests = Vec::from_iter(0..pool.tests);
        let caught = suspects
            .iter_mut()
            .filter(|suspect| matches!(suspect.state, State::Caught));
        parallel::map(benches, caught, |bench, suspect| {
            examining::fill_row(bench, suspect, &tests, pool, filling)
        })?;
        self.is_complete &= !filling.has_passed();
        Ok(())
    }

    fn final_picks(&mut self) -> Result<Vec<Pick>> {
        let cache = &self.benches[0].context.toolchain.cache;
        let mut picks = self
            .picks
            .take()
            .unwrap_or_else(|| self.bounds.probes.clone());
        choosing::complete(cache, &mut self.suspects, &self.pool, &mut picks)?;
        Ok(picks)
    }
}

/// In the order of the solutions and their lines.
fn rows(suspects: &[Suspect], columns: &[usize]) -> Vec<Row> {
    let row = |suspect: &Suspect| {
        let mutant = suspect.mutant.as_ref();
        let verdict = |probe| {
            suspect
                .verdicts
                .get(probe)
                .copied()
                .filter(|_| !matches!(suspect.state, State::Slow))
        };
        Some(Row {
            fate: match &suspect.state {
                State::DoesNotBuild => return None,
                State::Caught => Fate::Caught,
                State::Missed(miss) => Fate::Missed(miss.shown.clone()),
                State::New | State::Slow | State::Passing => Fate::Undecided,
            },
            solution: suspect.solution.clone(),
            mistake: mutant.map(|mutant| (mutant.mutation.kind.name(), mutant.line)),
            diff: mutant
                .map(|mutant| mutant.mutation.diff(&mutant.text))
                .unwrap_or_default(),
            verdicts: columns.iter().map(verdict).collect(),
        })
    };
    let mut rows = Vec::from_iter(suspects.iter().filter_map(row));
    rows.sort_by_cached_key(|row| (row.solution.clone(), row.mistake.map(|(_, line)| line)));
    rows
}
