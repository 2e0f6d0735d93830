//! Hunting for an input that breaks a solution, or showing that there is none.

mod case_counter;
pub mod journal;
mod merge;
pub mod sbatch;
mod search;
mod shard;
mod shrink_choices;
mod shrink_text;
mod shrinker;
pub mod slurm;
mod space;
mod subject;
mod tester;

pub use space::Space;
pub use tester::Failure;

pub use merge::Shards;
pub use shard::{MAX_SHARDS, Shard};

use super::{Context, generate, single};
use crate::common::error::{Error, Result};
use crate::common::key::Key;
use crate::common::units::counted;
use crate::common::verdict::{Ruling, Verdict};
use crate::common::{files, interrupt};
use crate::jury::Generator;
use crate::sandbox::Isolation;
use crate::toolchain::{Cache, Source};
use journal::{Header, Journal, StoredFailure};
use search::Checkpoint;
use shrinker::Shrinker;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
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
    pub shard: Shard,
    pub journal: Option<PathBuf>,
    /// The arguments that say what is judged and how, but not on which inputs.
    pub command: Vec<String>,
}

impl Plan {
    pub fn new(inputs: Inputs) -> Plan {
        Plan {
            inputs,
            generator_args: Vec::new(),
            cases: None,
            time: None,
            shrink_time: DEFAULT_TIME,
            cold: false,
            shard: Shard::WHOLE,
            journal: None,
            command: Vec::new(),
        }
    }

    /// How many cases the whole run has, where `--cases` or the size of the space tells.
    fn total(&self, space: Option<Space>) -> Option<u64> {
        [self.cases, space.and_then(Space::countable)]
            .into_iter()
            .flatten()
            .min()
    }

    pub fn seed(&self) -> Option<u64> {
        if let Inputs::Random { seed } = self.inputs {
            Some(seed)
        } else {
            None
        }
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
    pub shard: Shard,
    /// In a merge, the shards that are missing or unfinished.
    pub gaps: Vec<String>,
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
    /// The place of that case in the whole run, from 0.
    pub index: u64,
}

impl Findings {
    /// Whether every input of the generator passed.
    pub fn is_complete(&self) -> bool {
        self.space.is_some()
            && self.shard == Shard::WHOLE
            && matches!(self.ending, Ending::Finished)
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        if let Ending::Counterexample(found) = &self.ending {
            Some(found)
        } else {
            None
        }
    }
}

pub fn stress(context: Context, source: &Source, plan: &Plan) -> Result<Findings> {
    conclude(context, plan, |findings| {
        hunt(context, source, plan, findings)
    })
}

/// The findings that `work` leaves, also where it is interrupted or the jury fails.
fn conclude(
    context: Context,
    plan: &Plan,
    work: impl FnOnce(&mut Findings) -> Result<()>,
) -> Result<Findings> {
    let mut findings = Findings {
        cases: 0,
        distinct: Some(0),
        seed: plan.seed(),
        space: None,
        ending: Ending::CutShort,
        elapsed: Duration::ZERO,
        isolation: context.toolchain.host.isolation()?,
        checks_output: true,
        was_interrupted: false,
        shard: plan.shard,
        gaps: Vec::new(),
    };
    // A batch system signals every process of a job, so the jury may die a moment before hardcase
    // hears of it.
    match work(&mut findings).map_err(|error| interrupt::check().err().unwrap_or(error)) {
        Err(Error::Interrupted) => findings.was_interrupted = true,
        Err(Error::Judge(message)) => {
            findings.ending = Ending::Unjudged(Ruling::new(Verdict::Je, message))
        }
        ended => ended?,
    }
    Ok(findings)
}

struct Prepared {
    tester: Tester,
    generator: Option<Generator>,
    /// Where the run has journals.
    header: Option<Header>,
}

/// Builds the programs and measures the space. `None` after a CE.
fn prepare(
    context: Context,
    source: &Source,
    plan: &Plan,
    findings: &mut Findings,
) -> Result<Option<Prepared>> {
    let mut generator = match plan.inputs {
        Inputs::File(_) => None,
        _ => Some(generate::generator_of(context, &plan.generator_args)?),
    };
    generator
        .iter_mut()
        .filter(|_| !plan.cold)
        .for_each(Generator::warm_up);
    context.progress.stage("building", None);
    let tester = match Tester::new(context, source, generator.as_ref(), plan)? {
        Ok(tester) => tester,
        Err(ruling) => {
            findings.ending = Ending::Unjudged(ruling);
            return Ok(None);
        }
    };
    findings.checks_output = tester.checks_output();
    if let (Inputs::Exhaustive, Some(generator)) = (&plan.inputs, &generator) {
        let key = Key::of(&(
            "space",
            generator.member.program()?.key,
            &plan.generator_args,
        ));
        findings.space = Some(
            context
                .toolchain
                .cache
                .value("spaces", key, || Space::measure(generator))?,
        );
    }
    let header = plan.journal.as_ref().map(|_| {
        subject::header(
            context,
            source,
            plan,
            findings.checks_output,
            findings.space,
        )
    });
    Ok(Some(Prepared {
        tester,
        generator,
        header: header.transpose()?,
    }))
}

fn hunt(context: Context, source: &Source, plan: &Plan, findings: &mut Findings) -> Result<()> {
    let Some(Prepared {
        mut tester,
        generator,
        header,
    }) = prepare(context, source, plan, findings)?
    else {
        return Ok(());
    };
    let Some(generator) = generator else {
        return replay(context, &mut tester, plan, findings);
    };
    let (journal, record) = plan
        .journal
        .as_deref()
        .zip(header)
        .map(|(path, header)| Journal::open(path, header))
        .transpose()?
        .unzip();
    let mut checkpoint = Checkpoint {
        journal,
        record: record.unwrap_or_default(),
    };
    let record = &mut checkpoint.record;
    record.cases = plan.cases;
    // The weakest that any sitting had.
    record.isolation = record
        .isolation
        .into_iter()
        .chain([findings.isolation])
        .max_by_key(|&isolation| isolation as u8);
    findings.isolation = record.isolation.unwrap_or(findings.isolation);
    if record.passed > 0 {
        context.progress.inform(&format!(
            "the journal has {} that passed",
            counted(record.passed, "case")
        ));
    }
    let hunted = go_on(
        context,
        plan,
        (tester, generator),
        &mut checkpoint,
        findings,
    );
    let Checkpoint { record, journal } = checkpoint;
    journal
        .map(|mut journal| journal.rewrite(&record))
        .transpose()
        .and(hunted)
}

fn go_on(
    context: Context,
    plan: &Plan,
    programs: (Tester, Generator),
    checkpoint: &mut Checkpoint,
    findings: &mut Findings,
) -> Result<()> {
    let ((mut tester, mut generator), cache) = (programs, &context.toolchain.cache);
    let record = &checkpoint.record;
    (findings.cases, findings.distinct) =
        (record.passed + u64::from(record.failure.is_some()), None);
    findings.elapsed = Duration::from_millis(record.elapsed_ms);
    let is_over = record.failure.is_some() || record.exhausted;
    let first = if is_over {
        None
    } else {
        search::search(context, (&tester, &generator), plan, checkpoint, findings)?
    };
    let (index, record) = (
        plan.shard.index_after(checkpoint.record.passed),
        &mut checkpoint.record,
    );
    let (mut shrunk, mut found) = (
        Ok(()),
        record
            .failure
            .as_ref()
            .map(|stored| Ok::<_, Error>((stored.restored()?, stored.first_size)))
            .transpose()?,
    );
    if let Some((case, failure)) = first {
        let (verdict, first_size, path) = (
            failure.ruling.verdict,
            failure.input.len(),
            keep(cache, &failure.input)?,
        );
        context.progress.inform(&format!(
            "{verdict} on the input in {}; shrinking it",
            path.display()
        ));
        context.progress.stage("shrinking", None);
        let mut shrinker = Shrinker::new(&mut tester, failure, plan.shrink_time, context.progress);
        shrunk = shrinker
            .run(&mut generator, case, plan.seed().unwrap_or(0), index + 1)
            .and_then(|()| interrupt::check());
        // After an interruption the journal stays just before this case, so that it is found and
        // shrunk again.
        record.failure = shrunk
            .is_ok()
            .then(|| StoredFailure::of(&shrinker.best, first_size));
        found = Some((shrinker.best, first_size));
    }
    if let Some((failure, first_size)) = found {
        findings.ending = Ending::Counterexample(
            Counterexample {
                path: keep(cache, &failure.input)?,
                failure,
                first_size,
                index,
            }
            .into(),
        );
    } else if record.exhausted
        || (plan.seed().is_some() && (plan.shard == Shard::WHOLE || record.is_finished(plan.shard)))
    {
        findings.ending = Ending::Finished;
        findings.space = findings.space.map(|space| {
            if plan.shard == Shard::WHOLE {
                Space::Exact(record.passed)
            } else {
                space
            }
        });
    }
    shrunk
}

fn replay(
    context: Context,
    tester: &mut Tester,
    plan: &Plan,
    findings: &mut Findings,
) -> Result<()> {
    let Inputs::File(path) = &plan.inputs else {
        return Ok(());
    };
    let (input, started) = (single::read_input(&mut tester.jury, path)?, Instant::now());
    findings.ending = match tester.test(&input)? {
        None => Ending::Finished,
        Some(failure) => {
            let path = if files::is_stdin(path) {
                keep(&context.toolchain.cache, &input)?
            } else {
                path.clone()
            };
            Ending::Counterexample(
                Counterexample {
                    failure,
                    path,
                    first_size: input.len(),
                    index: 0,
                }
                .into(),
            )
        }
    };
    (findings.cases, findings.distinct, findings.elapsed) = (1, Some(1), started.elapsed());
    Ok(())
}

/// Writes an input under a name made from its content: in the working folder or, failing that, in
/// the cache.
fn keep(cache: &Cache, input: &[u8]) -> Result<PathBuf> {
    let name = format!("{:.12}.in", Key::of_bytes(input).to_string());
    let write = |folder: &Path| {
        let path = std::path::absolute(folder.join(&name)).unwrap_or_else(|_| folder.join(&name));
        files::write_atomically(&path, input).map(|()| path)
    };
    write(Path::new(FAILURES)).or_else(|_| write(&cache.root().join("failures")))
}

/// Adds a failing input to the problem's own tests. Its answer is the solver's, like that of any
/// test without one.
pub fn save(context: Context, failure: &Failure) -> Result<PathBuf> {
    let stem = context.problem.root.join("tests").join(format!(
        "stress-{:.12}",
        Key::of_bytes(&failure.input).to_string()
    ));
    let input = stem.with_extension("in");
    if !input.exists() {
        files::write_atomically(&input, &failure.input)?;
    }
    Ok(input)
}
