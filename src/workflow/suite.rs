//! A problem's tests, generated, validated and answered. All three are remembered in the cache.

use super::{Context, seeds};
use crate::common::error::{Error, Result, judge_error, usage};
use crate::common::key::Key;
use crate::common::units::{MIB, Size};
use crate::common::{files, parallel, text};
use crate::jury::{self, Admission, Generator, Jury, JuryProgram, Validator};
use crate::problem::{Batch, Flags, Format, TestSpec};
use crate::toolchain::Cache;
use sha2::{Digest, Sha256};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

const MAX_LISTED_TESTS: usize = 100_000;
const MAX_LISTED_BYTES: u64 = 256 * MIB;

pub struct Test {
    pub name: String,
    pub is_sample: bool,
    pub flags: Arc<Flags>,
    pub input: Data,
    pub answer: Option<Data>,
}

/// Where a text is kept.
pub enum Data {
    File(PathBuf),
    Cached(Key),
    Here(Vec<u8>),
}

impl Data {
    pub fn read(&self, cache: &Cache) -> Result<Vec<u8>> {
        match self {
            Data::File(path) => files::read(path).map(text::as_unix),
            Data::Cached(key) => cache
                .get("tests", *key)
                .ok_or_else(|| judge_error!("the cache was emptied during the run")),
            Data::Here(bytes) => Ok(bytes.clone()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answers {
    /// Run the solver only if the checker needs it.
    ForChecker,
    /// Run the solver, if there is one, for every test that has no answer.
    All,
    /// Both of these.
    Both,
    /// Make the inputs only, and leave them unvalidated.
    None,
}

/// A test, and the batch, generator and seed that are to make its input if it has none yet.
struct Planned<'a> {
    test: Test,
    origin: Option<&'a Generator>,
    seeded: Option<(&'a Batch, u64)>,
}

pub fn prepare(context: Context, jury: &Jury, answers: Answers) -> Result<Vec<Test>> {
    let Context {
        problem,
        toolchain,
        jobs,
        progress,
    } = context;
    problem.require_all_tests()?;
    let mut members: HashMap<&PathBuf, JuryProgram> = HashMap::new();
    let mut generators: HashMap<&str, Generator> = HashMap::new();
    for spec in &problem.tests {
        if let TestSpec::Generated(batch) = spec {
            let member = members.entry(&batch.generator).or_insert_with(|| {
                JuryProgram::of(problem, toolchain, "generator", &batch.generator)
            });
            generators.insert(
                &batch.name,
                Generator::new(member.clone(), batch.args.clone()),
            );
        }
    }
    let mut jury = jury.clone();
    // A package's tests come ready-made, and its own judge would not validate them. `verify` does.
    if problem.format == Format::Package && answers != Answers::None {
        jury.validator = Validator::default();
    }
    progress.stage("building the jury", None);
    let solver = jury
        .solver
        .as_ref()
        .map(|solver| &solver.member)
        .filter(|_| answers != Answers::ForChecker);
    let checker = jury.checker.member().filter(|_| answers != Answers::All);
    jury::build_all(
        jury.validator
            .members()
            .chain(members.values())
            .chain(solver)
            .chain(checker),
        jobs,
    )?;
    let needs_answers =
        matches!(answers, Answers::ForChecker | Answers::Both) && jury.checker.needs_answer()?;
    let wants_answers =
        needs_answers || (matches!(answers, Answers::All | Answers::Both) && jury.solver.is_some());

    let planned = plan(context, &generators)?;
    progress.stage("preparing tests", Some(planned.len() as u64));
    if answers == Answers::None {
        jury.validator = Validator::default();
    }
    let mut workers = vec![(jury, None); jobs];
    parallel::map(
        &mut workers,
        planned.into_iter(),
        |(jury, generator), planned| {
            let name = planned.test.name.clone();
            let test = realize(&toolchain.cache, jury, generator, planned, wants_answers);
            progress.step();
            test.map_err(|error| error.about(format_args!("test {name}")))
        },
    )
}

fn plan<'a>(
    context: Context<'a>,
    generators: &'a HashMap<&str, Generator>,
) -> Result<Vec<Planned<'a>>> {
    let mut planned = Vec::new();
    for spec in &context.problem.tests {
        match spec {
            TestSpec::Stored(stored) => {
                let (input, answer) = (
                    Data::File(stored.input.clone()),
                    stored.answer.clone().map(Data::File),
                );
                planned.push(Planned {
                    test: Test {
                        name: stored.name.clone(),
                        is_sample: stored.is_sample,
                        flags: stored.flags.clone(),
                        input,
                        answer,
                    },
                    origin: None,
                    seeded: None,
                });
            }
            TestSpec::Generated(batch) => {
                let generator = &generators[batch.name.as_str()];
                let inputs = match batch.count {
                    Some(count) => vec![Vec::new(); count as usize],
                    None => list_all(&context.toolchain.cache, batch, generator)?,
                };
                planned.extend(inputs.into_iter().zip(0..).map(|(input, index)| Planned {
                    test: Test {
                        name: batch.test_name(index),
                        is_sample: false,
                        flags: context.problem.flags.clone(),
                        input: Data::Here(input),
                        answer: None,
                    },
                    origin: Some(generator),
                    seeded: batch.count.map(|_| (batch, seeds::in_batch(batch, index))),
                }));
            }
        }
    }
    let mut names = HashSet::new();
    match planned
        .iter()
        .find(|planned| !names.insert(&planned.test.name))
    {
        Some(twice) => Err(usage!(
            "{} has two tests called {}",
            context.problem,
            twice.test.name
        )),
        None if planned.is_empty() => Err(usage!("{} has no tests", context.problem)),
        None => Ok(planned),
    }
}

fn list_all(cache: &Cache, batch: &Batch, generator: &Generator) -> Result<Vec<Vec<u8>>> {
    cache.value("tests", Key::of(&("all", generator.member.program()?.key, &batch.args)), || {
        let (mut inputs, mut bytes) = (Vec::new(), 0);
        for case in generator.clone().walk()? {
            let input = case?.input;
            bytes += input.len() as u64;
            inputs.push(input);
            if inputs.len() > MAX_LISTED_TESTS || bytes > MAX_LISTED_BYTES {
                let (name, most) = (&batch.name, Size(MAX_LISTED_BYTES));
                return Err(usage!(
                    "the tests `{name}` are more than {MAX_LISTED_TESTS} or {most}: too many for a suite"
                ));
            }
        }
        Ok(inputs)
    })
}

/// `running` is the worker's generator, kept for as long as the tests come from one batch.
fn realize<'a>(
    cache: &Cache,
    jury: &mut Jury,
    running: &mut Option<(&'a str, Generator)>,
    Planned {
        mut test,
        origin,
        seeded,
    }: Planned<'a>,
    wants_answer: bool,
) -> Result<Test> {
    let remembered = |key: Key, make: &mut dyn FnMut() -> Result<Vec<u8>>| {
        if cache.get("tests", key).is_none() {
            cache.put("tests", key, &make()?)?;
        }
        Ok::<_, Error>(Data::Cached(key))
    };
    if let Some(((batch, seed), generator)) = seeded.zip(origin) {
        running.take_if(|(name, _)| *name != batch.name);
        let key = Key::of(&("seeded", generator.member.program()?.key, &batch.args, seed));
        test.input = remembered(key, &mut || {
            running
                .get_or_insert_with(|| (&batch.name, generator.clone()))
                .1
                .seeded(seed)
        })?;
    }
    jury.use_flags(&test.flags);
    let lacks_answer = wants_answer && test.answer.is_none();
    if jury.validator.is_absent() && !lacks_answer {
        return Ok(test);
    }
    let input = test.input.read(cache)?;
    let hash = Key::of_bytes(&input);
    if !jury.validator.is_absent() {
        cache.value(
            "valid",
            Key::of(&(jury.validator.key()?, hash, origin.is_some())),
            || match (origin, &test.input) {
                (None, Data::File(path)) => objection_to_stored(jury, &input)?
                    .map_or(Ok(()), |why| {
                        Err(usage!("{} is not a valid input: {why}", path.display()))
                    }),
                _ => require_valid(jury, origin.map(|generator| &generator.member), &input),
            },
        )?;
    }
    if lacks_answer {
        let solver = jury
            .solver
            .as_mut()
            .ok_or_else(|| usage!("it has no answer file, and the problem has no solver"))?;
        test.answer = Some(remembered(
            Key::of(&("answer", solver.member.program()?.key, hash)),
            &mut || solver.answer(&input),
        )?);
    }
    Ok(test)
}

/// Solutions get a stored test as it is, so only blanks at the ends of its lines and at its own end
/// are forgiven.
fn objection_to_stored(jury: &mut Jury, input: &[u8]) -> Result<Option<String>> {
    fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.trim_ascii_end()
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end)
    }
    match jury.validator.admit(input)? {
        Admission::Refused(why) => Ok(Some(why)),
        Admission::Tidied(tidied) if !lines(&tidied).eq(lines(input)) => {
            jury.validator.objection(input)
        }
        _ => Ok(None),
    }
}

/// An invalid input from a generator is the jury's fault.
pub fn require_valid(jury: &mut Jury, generator: Option<&JuryProgram>, input: &[u8]) -> Result<()> {
    let Some(why) = jury.validator.objection(input)? else {
        return Ok(());
    };
    let maker = generator.map_or("the jury".to_owned(), JuryProgram::to_string);
    Err(judge_error!(
        "{maker} made an input that the validator rejects: {why}\n{}",
        text::head(input, 10, 0)
    ))
}

/// The tests whose bytes are not those that the problem's `hash.json` lists.
pub fn hash_mismatches(context: Context, tests: &[Test]) -> Result<Vec<String>> {
    let (mut listed, mut mismatches) = (context.problem.sha256.clone(), Vec::new());
    for test in tests.iter().filter(|_| !context.problem.sha256.is_empty()) {
        for (extension, data) in [("in", Some(&test.input)), ("out", test.answer.as_ref())] {
            let (name, bytes) = (
                format!("{}.{extension}", test.name),
                data.map(|data| data.read(&context.toolchain.cache))
                    .transpose()?,
            );
            let hash = bytes.as_deref().map(sha256_hex);
            if listed.remove(&name) != hash {
                mismatches.push(format!("{name} does not match hash.json"));
            }
        }
    }
    mismatches.extend(
        listed
            .into_keys()
            .map(|name| format!("hash.json lists {name}, which is no test")),
    );
    Ok(mismatches)
}

/// As `sha256sum` prints it.
pub fn sha256_hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
