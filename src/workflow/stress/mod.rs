//! Hunting for an input that breaks a solution, or showing that there is none.

mod shrink_choices;
mod shrink_text;
mod shrinker;
mod space;
mod tally;
mod tester;

pub use space::Space;
pub use tester::Failure;

use super::{Context, generate, seeds};
use crate::common::error::{Error, Result, usage};
use crate::common::units::{Time, counted};
use crate::common::verdict::Ruling;
use crate::common::{files, parallel, text};
use crate::jury::{Admission, Case, Generator};
use crate::sandbox::Isolation;
use crate::toolchain::{Key, Source};
use shrinker::Shrinker;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tally::Tally;
use tester::Tester;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Where failing inputs are kept, under the working folder.
const FAILURES: &str = ".hardcase/failures";

#[derive(Clone)]
pub enum Inputs {
    Random {
        seed: u64,
    },
    Exhaustive,
    /// One file, as when a failure is replayed.
    File(PathBuf),
}

#[derive(Clone)]
pub struct Plan {
    pub inputs: Inputs,
    pub generator_args: Vec<String>,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    pub cold: bool,
}

impl Plan {
    pub fn new(inputs: Inputs) -> Plan {
        Plan { inputs, generator_args: Vec::new(), cases: None, time: None, shrink_time: DEFAULT_TIME, cold: false }
    }
}

pub struct Findings {
    /// How many cases were run, the failing one included.
    pub cases: u64,
    pub distinct: Option<u64>,
    pub seed: Option<u64>,
    /// For an exhaustive run.
    pub space: Option<Space>,
    pub ending: Ending,
    pub elapsed: Duration,
    pub isolation: Isolation,
    /// Whether outputs were checked. With no reference, only crashes and limits are.
    pub checks_output: bool,
    pub was_interrupted: bool,
}

pub enum Ending {
    /// Every input that was asked for passed.
    Finished,
    /// It was stopped before that, with no failure.
    CutShort,
    Counterexample(Box<Counterexample>),
    /// The solution does not compile, or a jury program failed.
    Unjudged(Ruling),
}

pub struct Counterexample {
    pub failure: Failure,
    /// Where its input is kept.
    pub path: PathBuf,
    /// The size of the input that failed first, before shrinking.
    pub first_size: usize,
}

impl Findings {
    /// Whether every input of the generator passed.
    pub fn is_complete(&self) -> bool {
        self.space.is_some() && matches!(self.ending, Ending::Finished)
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        if let Ending::Counterexample(found) = &self.ending { Some(found) } else { None }
    }
}

pub fn stress(context: Context, source: &Source, plan: &Plan) -> Result<Findings> {
    let mut findings = Findings {
        cases: 0,
        distinct: Some(0),
        seed: if let Inputs::Random { seed } = plan.inputs { Some(seed) } else { None },
        space: None,
        ending: Ending::CutShort,
        elapsed: Duration::ZERO,
        isolation: context.toolchain.host.isolation()?,
        checks_output: true,
        was_interrupted: false,
    };
    match hunt(context, source, plan, &mut findings) {
        Err(Error::Interrupted) => findings.was_interrupted = true,
        Err(Error::Judge(message)) => {
            findings.ending = Ending::Unjudged(Ruling::new(crate::common::verdict::Verdict::Je, message))
        }
        ended => ended?,
    }
    Ok(findings)
}

fn hunt(context: Context, source: &Source, plan: &Plan, findings: &mut Findings) -> Result<()> {
    let mut generator = match plan.inputs {
        Inputs::File(_) => None,
        _ => Some(generate::generator_of(context, &plan.generator_args)?),
    };
    generator.iter_mut().filter(|_| !plan.cold).for_each(Generator::warm_up);
    context.progress.stage("building", None);
    let mut tester = match Tester::new(context, source, generator.as_ref(), plan)? {
        Ok(tester) => tester,
        Err(ruling) => {
            findings.ending = Ending::Unjudged(ruling);
            return Ok(());
        }
    };
    findings.checks_output = tester.checks_output();
    let Some(mut generator) = generator else { return replay(context, &mut tester, plan, findings) };
    let Some((case, failure)) = search(context, &tester, &generator, plan, findings)? else { return Ok(()) };

    let mut found = Counterexample { path: keep(context, &failure.input)?, first_size: failure.input.len(), failure };
    context.progress.inform(&format!(
        "{} on the input in {}; shrinking it",
        found.failure.ruling.verdict,
        found.path.display()
    ));
    context.progress.stage("shrinking", None);
    let mut shrinker = Shrinker::new(&mut tester, found.failure, plan.shrink_time, context.progress);
    let shrunk = shrinker.run(&mut generator, case, findings.seed.unwrap_or(0), findings.cases);
    found.failure = shrinker.best;
    found.path = keep(context, &found.failure.input)?;
    findings.ending = Ending::Counterexample(found.into());
    shrunk
}

fn replay(context: Context, tester: &mut Tester, plan: &Plan, findings: &mut Findings) -> Result<()> {
    let Inputs::File(path) = &plan.inputs else { return Ok(()) };
    let (input, started) = (text::as_unix(files::read(path)?), Instant::now());
    if let Admission::Refused(why) = tester.jury.validator.admit(&input)? {
        return Err(usage!("{} is not a valid input: {why}", files::name(path)));
    }
    findings.ending = match tester.test(&input)? {
        None => Ending::Finished,
        Some(failure) => {
            let path = if files::is_stdin(path) { keep(context, &input)? } else { path.clone() };
            Ending::Counterexample(Counterexample { failure, path, first_size: input.len() }.into())
        }
    };
    (findings.cases, findings.distinct, findings.elapsed) = (1, Some(1), started.elapsed());
    Ok(())
}

/// What a worker is to try.
enum Errand {
    Draw { seed: u64, cap: u64 },
    Given(Result<Case>),
}

/// Runs cases until one fails. Results are taken in order, so that the first failure is the same for any `-j`.
fn search(
    context: Context,
    tester: &Tester,
    generator: &Generator,
    plan: &Plan,
    findings: &mut Findings,
) -> Result<Option<(Case, Failure)>> {
    let Context { progress, jobs, .. } = context;
    let mut time = plan.time;
    let is_open_ended = plan.cases.is_none() && plan.time.is_none();
    let mut errands: Box<dyn Iterator<Item = Errand> + Send> = if let Some(run) = findings.seed {
        time = time.or(is_open_ended.then_some(DEFAULT_TIME));
        Box::new((0..).map(move |index| Errand::Draw { seed: seeds::of_case(run, index), cap: cap_at(index) }))
    } else {
        let space = Space::measure(generator)?;
        if space.is_hopeless() {
            let instead = if is_open_ended {
                format!("; trying the simplest for {} (--time allows more)", Time(DEFAULT_TIME))
            } else {
                String::new()
            };
            progress.note(&format!("{} has {space}: too many to finish{instead}", generator.member));
            time = time.or(is_open_ended.then_some(DEFAULT_TIME));
        }
        findings.space = Some(space);
        Box::new(generator.clone().walk()?.map(Errand::Given))
    };
    let total = [plan.cases, findings.space.and_then(Space::countable)].into_iter().flatten().min();
    progress.stage("stress", total);

    let started = Instant::now();
    let in_time = errands.by_ref().take_while(|_| time.is_none_or(|time| started.elapsed() < time));
    let (mut tally, mut first, mut has_forecast) = (Tally::default(), None, time.is_some());
    let work = |(tester, generator): &mut (Tester, Generator), errand| try_case(context, tester, generator, errand);
    let mut workers = vec![(tester.clone(), generator.clone()); jobs];
    let cases = in_time.take(plan.cases.map_or(usize::MAX, |cases| cases as usize));
    let searched = parallel::in_order(&mut workers, 64 * jobs, cases, work, |(hash, failure)| {
        tally.add(hash);
        progress.step();
        if let Some(total) = total.filter(|_| !has_forecast && started.elapsed() > Duration::from_secs(1)) {
            has_forecast = true;
            let needed = started.elapsed().as_secs_f64() * total as f64 / tally.cases as f64;
            if needed > 600.0 {
                progress.note(&format!(
                    "at this rate, {} will take about {}",
                    counted(total, "case"),
                    Time(Duration::from_secs_f64(needed))
                ));
            }
        }
        first = failure;
        Ok(if first.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    (findings.cases, findings.distinct, findings.elapsed) = (tally.cases, tally.distinct(), started.elapsed());
    searched?;
    if first.is_none() {
        // `take_while` drops the errand that it refuses, so running out of time never counts as finishing.
        let ran_out_of_time = time.is_some_and(|time| findings.elapsed >= time)
            && Some(tally.cases) != findings.space.and_then(Space::exact);
        if findings.space.is_none() || (!ran_out_of_time && errands.next().is_none()) {
            findings.ending = Ending::Finished;
            findings.space = findings.space.map(|_| Space::Exact(tally.cases));
        }
        tally.remark(generator, findings.space.is_some())?.inspect(|remark| progress.note(remark));
    }
    Ok(first)
}

/// The cap on a random case's ranks, or 0 for none. Small cases come first, and now and then later on, for they are
/// the ones with equal values and empty parts.
fn cap_at(index: u64) -> u64 {
    match index {
        0..100 => 1 << (index / 5),
        _ if index.is_multiple_of(8) => 2 << (index / 8 % 6),
        _ => 0,
    }
}

type Tried = (Key, Option<(Case, Failure)>);

fn try_case(context: Context, tester: &mut Tester, generator: &mut Generator, errand: Errand) -> Result<Tried> {
    let (mut case, drawn) = match errand {
        Errand::Given(case) => (case?, None),
        Errand::Draw { seed, cap } if generator.is_kit()? => (generator.draw(seed, cap, false)?, Some((seed, cap))),
        Errand::Draw { seed, .. } => (Case { input: generator.seeded(seed)?, ..Case::default() }, None),
    };
    let tested = super::suite::require_valid(&mut tester.jury, Some(&generator.member), &case.input)
        .and_then(|()| tester.test(&case.input));
    let failure = match tested {
        Err(Error::Judge(message) | Error::Usage(message)) => {
            return Err(Error::Judge(format!("{message}\nthe input is in {}", keep(context, &case.input)?.display())));
        }
        tested => tested?,
    };
    // Recording choices takes time, so only a case that failed is drawn again for them.
    if let Some((seed, cap)) = drawn.filter(|_| failure.is_some()) {
        case.ranks = generator.draw(seed, cap, true)?.ranks;
    }
    Ok((Key::of_bytes(&case.input), failure.map(|failure| (case, failure))))
}

/// Writes an input under a name made from its content: in the working folder or, failing that, in the cache.
fn keep(context: Context, input: &[u8]) -> Result<PathBuf> {
    let name = format!("{:.12}.in", Key::of_bytes(input).to_string());
    let write = |folder: &Path| {
        let path = std::path::absolute(folder.join(&name)).unwrap_or_else(|_| folder.join(&name));
        files::write_atomically(&path, input).map(|()| path)
    };
    write(Path::new(FAILURES)).or_else(|_| write(&context.toolchain.cache.root().join("failures")))
}

/// Adds a failing input to the problem's own tests. Its answer is the solver's, like that of any test without one.
pub fn save(context: Context, failure: &Failure) -> Result<PathBuf> {
    let stem =
        context.problem.root.join("tests").join(format!("stress-{:.12}", Key::of_bytes(&failure.input).to_string()));
    let input = stem.with_extension("in");
    if !input.exists() {
        files::write_atomically(&input, &failure.input)?;
    }
    Ok(input)
}
