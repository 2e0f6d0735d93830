//! Finding out what this machine can judge, by trying it.

use super::Progress;
use super::judge::rule;
use crate::common::error::{Error, Result};
use crate::common::parallel;
use crate::common::units::MIB;
use crate::common::verdict::{Ruling, Verdict};
use crate::jury::{Checker, JuryProgram, Solution};
use crate::problem::{Builtin, Limits, Problem};
use crate::sandbox::{Host, Isolation};
use crate::toolchain::{Language, Source, Toolchain};
use std::io::Write;
use std::time::Duration;

/// One program that earns whichever verdict its input names. It is in C, which any machine with
/// Rust can compile.
const PATIENT: &str = include_str!("doctor.c");
const ANSWER: &[u8] = b"hello\n";
const LIMITS: Limits = Limits {
    time: Duration::from_millis(300),
    memory: 32 * MIB,
    output: MIB,
};
const NOISE_RUNS: usize = 15;

pub struct Diagnosis {
    /// Each kind of isolation, with the reason why it cannot be had.
    pub isolations: Vec<(Isolation, Option<String>)>,
    /// `None` if hardcase would refuse to run anything.
    pub in_force: Option<Isolation>,
    pub languages: Vec<(&'static Language, Health)>,
    /// The verdict that a program should get, and the ruling that it got.
    pub proofs: Vec<(Verdict, Ruling)>,
    /// The CPU times of the same work, done again and again, in ascending order.
    pub timings: Vec<Duration>,
}

pub enum Health {
    /// It builds and runs a program. The text is its path.
    Working(String),
    /// It is installed, but nothing was run.
    Untried(String),
    Missing,
    Broken(String),
}

impl Diagnosis {
    /// Languages may be missing, but all that is there must work.
    pub fn is_healthy(&self) -> bool {
        !self.proofs.is_empty()
            && self
                .proofs
                .iter()
                .all(|(wanted, ruling)| ruling.verdict == *wanted)
            && !self
                .languages
                .iter()
                .any(|(_, health)| matches!(health, Health::Broken(_)))
    }
}

pub fn examine(
    toolchain: &'static Toolchain,
    jobs: usize,
    progress: &dyn Progress,
) -> Result<Diagnosis> {
    let probe = |isolation| match Host::obstacle(isolation) {
        Err(Error::Judge(cause)) => Ok((isolation, Some(cause))),
        obstacle => Ok((isolation, obstacle?)),
    };
    let isolations = [Isolation::Namespaces, Isolation::Landlock]
        .into_iter()
        .map(probe)
        .collect::<Result<_>>()?;
    let in_force = toolchain.host.isolation().ok();
    progress.stage(
        "trying each language",
        Some(toolchain.languages.all().len() as u64),
    );
    let languages = parallel::map(
        &mut vec![(); jobs],
        toolchain.languages.all().iter(),
        |(), language| {
            let health = match try_language(toolchain, language, in_force.is_some()) {
                Err(Error::Usage(cause) | Error::Judge(cause)) => Health::Broken(cause),
                health => health?,
            };
            progress.step();
            Ok((language, health))
        },
    )?;
    let mut diagnosis = Diagnosis {
        isolations,
        in_force,
        languages,
        proofs: Vec::new(),
        timings: Vec::new(),
    };
    let working_c = diagnosis
        .languages
        .iter()
        .find(|(language, health)| language.id == "c" && matches!(health, Health::Working(_)));
    if let Some(&(c, _)) = working_c {
        progress.stage("proving each verdict", None);
        prove(toolchain, c, &mut diagnosis)?;
    }
    Ok(diagnosis)
}

fn try_language(
    toolchain: &'static Toolchain,
    language: &'static Language,
    may_run: bool,
) -> Result<Health> {
    if !Toolchain::is_installed(language) {
        return Ok(Health::Missing);
    }
    let path = toolchain.tool(language)?.path.clone();
    if !may_run || language.hello.is_empty() {
        return Ok(Health::Untried(path));
    }
    let program = toolchain
        .build(&Source::of_text(language, "hello", &language.hello))?
        .map_err(Error::Usage)?;
    let run = Solution::new(
        program,
        Limits {
            time: Duration::from_secs(10),
            memory: 512 * MIB,
            ..LIMITS
        },
    )
    .run(b"")?;
    Ok(
        match rule(
            &mut Checker::Builtin(Builtin::TOKENS),
            b"",
            &run,
            Some(ANSWER),
        )? {
            ruling if ruling.is_accepted() => Health::Working(path),
            Ruling {
                verdict, message, ..
            } => Health::Broken(format!(
                "a correct program gets {verdict}: {message}\n{}",
                run.finished.stderr.tail(5)
            )),
        },
    )
}

fn prove(
    toolchain: &'static Toolchain,
    c: &'static Language,
    diagnosis: &mut Diagnosis,
) -> Result<()> {
    let program = toolchain
        .build(&Source::of_text(c, "patient.c", PATIENT))?
        .map_err(Error::Judge)?;
    let mut patient = Solution::new(program, LIMITS);
    let mut judge = |input: &str, checker: &mut Checker| match rule(
        checker,
        input.as_bytes(),
        &patient.run(input.as_bytes())?,
        Some(ANSWER),
    ) {
        Err(Error::Judge(message)) => Ok(Ruling::new(Verdict::Je, message)),
        ruled => ruled,
    };
    for verdict in [
        Verdict::Ac,
        Verdict::Wa,
        Verdict::Tle,
        Verdict::Mle,
        Verdict::Ole,
        Verdict::Re,
    ] {
        diagnosis.proofs.push((
            verdict,
            judge(&verdict.to_string(), &mut Checker::Builtin(Builtin::TOKENS))?,
        ));
    }
    let unbuilt = toolchain.build(&Source::of_text(
        c,
        "broken.c",
        "#error this does not compile\n",
    ))?;
    diagnosis.proofs.push((
        Verdict::Ce,
        unbuilt.map_or_else(
            |words| Ruling::new(Verdict::Ce, words),
            |_| Ruling::ACCEPTED,
        ),
    ));

    // As a checker it is given no input that it knows, so it aborts.
    let folder = tempfile::tempdir_in(toolchain.cache.root()).and_then(|folder| {
        std::fs::File::create(folder.path().join("checker.c"))?
            .write_all(PATIENT.as_bytes())
            .map(|()| folder)
    });
    let folder =
        folder.map_err(|error| Error::Judge(format!("cannot write to the cache: {error}")))?;
    let member = JuryProgram::of(
        &Problem::empty(folder.path().to_owned()),
        toolchain,
        "checker",
        &folder.path().join("checker.c"),
    );
    diagnosis.proofs.push((
        Verdict::Je,
        judge(
            "AC",
            &mut Checker::program(
                member,
                None,
                Vec::new(),
                true,
                crate::problem::Scale::Absolute,
            ),
        )?,
    ));

    for _ in 0..NOISE_RUNS {
        diagnosis
            .timings
            .push(patient.run(b"work")?.finished.exit.cpu);
    }
    diagnosis.timings.sort();
    Ok(())
}
