//! `hardcase stress`.

use super::options::SolutionOptions;
use super::reports::{FileOptions, Reports};
use super::{Exit, Global};
use crate::common::error::{Result, usage};
use crate::common::text::shell_words;
use crate::common::units::Time;
use crate::common::{files, interrupt};
use crate::problem::{CheckerSpec, Format, Problem};
use crate::report::json::JsonReport;
use crate::report::stress::StressReport;
use crate::report::{Kind, console};
use crate::toolchain::{Source, Surroundings, Toolchain};
use crate::workflow::event::Event;
use crate::workflow::seeds;
use crate::workflow::stress::{self, Ending, Findings, Inputs, Plan};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Hunt for an input that breaks a solution and shrink it, or run every input there is
#[derive(clap::Args)]
#[command(
    override_usage = "hardcase stress [OPTIONS] <PROBLEM> <SOLUTION>\n       hardcase stress [OPTIONS] <SOLUTION> --generator <FILE> [--reference <FILE>]",
    after_help = "Examples:\n  hardcase stress 1525 main.cpp --exhaustive\n  hardcase stress sol.cpp --generator gen.py --reference brute.py"
)]
pub struct Stress {
    /// A problem and a solution; or, with --generator, just a solution
    #[arg(required = true, num_args = 1..=2, value_name = "PROBLEM SOLUTION")]
    operands: Vec<PathBuf>,
    /// A program that prints an input; it is given the seed as its last argument
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// An argument for the generator; repeat it for more
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    generator_arg: Vec<String>,
    /// A solution that is trusted. With none, only crashes and limits are looked for
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that accepts valid inputs. It lets a plain generator's failures be shrunk as text
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Run every input of a kit generator once
    #[arg(long)]
    exhaustive: bool,
    /// Run only this input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["exhaustive", "cases", "time", "seed"])]
    input: Option<PathBuf>,
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Stop after this long [default: 10s, without --cases or --exhaustive]
    #[arg(long, value_name = "T")]
    time: Option<Time>,
    /// The seed of the random cases [default: a fresh one, which is printed]
    #[arg(long, value_name = "S", conflicts_with = "exhaustive")]
    seed: Option<u64>,
    /// The most time to spend on shrinking a failure; 0s for none
    #[arg(long, value_name = "T", default_value = "10s", value_parser = Time::or_zero)]
    shrink_time: Time,
    /// Add the failing input to the problem's tests/
    #[arg(long)]
    save: bool,
    /// Start every program afresh for each case, instead of forking it
    #[arg(long)]
    cold: bool,
    #[command(flatten)]
    solution: SolutionOptions,
    #[command(flatten)]
    files: FileOptions,
}

impl Stress {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (mut problem, toolchain) = self.problem(global)?;
        let language = self.solution.apply(&mut problem, toolchain)?;
        global.settle_time_limit(&mut problem, toolchain)?;
        if let (CheckerSpec::Program { needs_answer, .. }, None, Format::Loose) =
            (&mut problem.checker, &problem.solver, problem.format)
        {
            *needs_answer = false;
        }
        let surroundings = if problem.is_loose() { Surroundings::Beside } else { Surroundings::Alone };
        let source = Source::read(toolchain, &self.operands[self.operands.len() - 1], language, surroundings)?;
        let plan = self.plan();
        if let Inputs::Random { seed } = plan.inputs {
            console::inform(&format!("seed {seed}"));
        }
        if !self.input.as_deref().is_some_and(files::is_stdin) {
            interrupt::defer();
        }
        let mut reports = Reports::new(&self.files, Kind::Stress)?;
        reports.add(if global.json { Box::new(JsonReport::new(Kind::Stress, None)) } else { Box::new(StressReport) });
        let context = global.context(&problem, toolchain);
        let findings = stress::stress(context, &source, &plan)?;
        console::clear_bar();

        let (exit, found) = (exit_of(&findings), findings.counterexample());
        let saved = found.filter(|_| self.save).map(|found| stress::save(context, &found.failure));
        let replay = found.map(|found| self.replay(global, &found.path)).unwrap_or_default();
        if !problem.is_loose() {
            reports.event(&Event::problem(&problem, &[]))?;
        }
        let reported = reports.event(&Event::Stressed { solution: files::name(&source.path), findings, replay });
        reports.finish(reported)?;
        if let Some(path) = saved.transpose()? {
            console::inform(&format!("saved as {}", path.display()));
        }
        Ok(exit)
    }

    /// The named problem, or one made of the loose files. Programs on the command line stand in for its own.
    fn problem(&self, global: &Global) -> Result<(Problem, &'static Toolchain)> {
        let (mut problem, toolchain) = match &self.operands[..] {
            [problem, _] => global.open(problem)?,
            _ if self.generator.is_none() && self.input.is_none() => {
                return Err(usage!("give a PROBLEM and a SOLUTION, or a SOLUTION and --generator FILE"));
            }
            _ => (Problem { format: Format::Loose, ..Problem::empty(".".into()) }, global.toolchain()?),
        };
        if self.save && problem.is_bundled {
            let (name, root) = (&problem.name, shell_words([problem.root.clone().into()]));
            return Err(usage!(
                "--save cannot change a bundled problem; get a copy of your own with\n  cp -r --no-preserve=mode {root} ./{name}"
            ));
        }
        if self.save && problem.format != Format::Native {
            return Err(usage!(
                "--save needs a folder with a problem.toml; the failing input is kept in any case, and its path printed"
            ));
        }
        if self.save && problem.archive.is_some() {
            return Err(usage!("--save cannot change a zip file; unpack it first"));
        }
        problem.generator = self.generator.clone().or(problem.generator);
        problem.solver = self.reference.clone().or(problem.solver);
        problem.validators = self.validator.clone().map_or(problem.validators, |validator| vec![validator]);
        Ok((problem, toolchain))
    }

    fn plan(&self) -> Plan {
        let inputs = match &self.input {
            Some(path) => Inputs::File(path.clone()),
            None if self.exhaustive => Inputs::Exhaustive,
            None => Inputs::Random { seed: self.seed.unwrap_or_else(seeds::fresh) },
        };
        let (generator_args, time) = (self.generator_arg.clone(), self.time.map(|time| time.0));
        Plan { inputs, generator_args, cases: self.cases, time, shrink_time: self.shrink_time.0, cold: self.cold }
    }

    /// The arguments that say what is judged and how, but not on which inputs.
    fn subject(&self, global: &Global) -> Vec<OsString> {
        let path = |path: &PathBuf| {
            if path.as_os_str().as_encoded_bytes().starts_with(b"-") { Path::new(".").join(path) } else { path.clone() }
        };
        let mut words: Vec<OsString> =
            ["stress".into()].into_iter().chain(self.operands.iter().map(|operand| path(operand).into())).collect();
        let SolutionOptions { lang, time_limit, memory_limit, checker } = &self.solution;
        let files = [
            ("--generator", &self.generator),
            ("--reference", &self.reference),
            ("--validator", &self.validator),
            ("--checker", &checker.checker),
        ];
        let files = files.into_iter().filter_map(|(flag, file)| Some((flag, file.as_ref()?)));
        for (flag, file) in files.chain(global.include.iter().map(|folder| ("--include", folder))) {
            words.extend([flag.into(), path(file).into()]);
        }
        let settings = [
            lang.as_ref().map(|id| format!("--lang={id}")),
            time_limit.map(|time| format!("--time-limit={}ms", time.0.as_secs_f64() * 1e3)),
            memory_limit.map(|size| format!("--memory-limit={}KiB", size.0 as f64 / 1024.0)),
            checker.checker_protocol.map(|protocol| format!("--checker-protocol={protocol:?}").to_lowercase()),
            global.no_sandbox.then(|| "--no-sandbox".to_owned()),
        ];
        words.extend(settings.into_iter().flatten().map(OsString::from));
        words
    }

    fn replay(&self, global: &Global, input: &Path) -> String {
        let program = std::env::args_os().next().unwrap_or_else(|| "hardcase".into());
        shell_words([program].into_iter().chain(self.subject(global)).chain(["--input".into(), input.into()]))
    }
}

pub fn exit_of(findings: &Findings) -> Exit {
    match &findings.ending {
        _ if findings.was_interrupted => Exit::Interrupted,
        Ending::Finished => Exit::Success,
        Ending::CutShort => Exit::Incomplete,
        Ending::Counterexample(_) => Exit::Rejected,
        Ending::Unjudged(ruling) => ruling.verdict.into(),
    }
}
