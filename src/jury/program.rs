//! One program of the jury, built on first use.

use crate::common::error::{Error, Result, judge_error, usage};
use crate::common::units::{GIB, Size, Time};
use crate::problem::Problem;
use crate::sandbox::{Finished, RunLimits, Stop};
use crate::toolchain::{Extras, IncludeScope, Kit, Program, Source, Toolchain};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// The most that a generator or solver may print for one case.
pub const MAX_TEXT_BYTES: u64 = GIB;

#[derive(Clone)]
pub struct JuryProgram {
    toolchain: &'static Toolchain,
    role: &'static str,
    path: PathBuf,
    include_scope: IncludeScope,
    extras: Arc<Extras>,
    /// The limits on one case.
    pub limits: RunLimits,
    /// Whether it is built for warm starts.
    pub(super) is_warm: bool,
    /// The plain build and the warm one.
    built: Arc<[OnceLock<Result<Arc<Program>>>; 2]>,
}

impl JuryProgram {
    pub fn of(
        problem: &Problem,
        toolchain: &'static Toolchain,
        role: &'static str,
        path: &Path,
    ) -> JuryProgram {
        let (time, memory) = (
            problem.limits.jury_time,
            problem.limits.base.memory.max(2 * GIB),
        );
        let limits = RunLimits {
            cpu: time,
            wall: time,
            memory,
            stack: GIB,
        };
        JuryProgram {
            toolchain,
            role,
            path: path.to_owned(),
            include_scope: problem.include_scope(),
            extras: problem.extras.clone(),
            limits,
            is_warm: false,
            built: Arc::default(),
        }
    }

    pub fn program(&self) -> Result<Arc<Program>> {
        let build = || {
            let source = Source {
                extras: self.extras.clone(),
                ..Source::read(self.toolchain, &self.path, None, self.include_scope.clone())?
            };
            let built = if self.is_warm {
                self.toolchain.build_warm(&source)
            } else {
                self.toolchain.build(&source)
            };
            let built = built.map_err(|error| error.about(self))?;
            built.map_err(|words| judge_error!("{self} does not compile:\n{words}"))
        };
        self.built[usize::from(self.is_warm)]
            .get_or_init(build)
            .clone()
    }

    /// Which of the `fitting` kits the program uses, if it uses a kit.
    pub fn kit(&self, fitting: &[Kit]) -> Result<Option<Kit>> {
        match self.program()?.kit().and_then(|kit| kit.in_role(fitting)) {
            Some(kit) if !fitting.contains(&kit) => {
                Err(usage!("{self} is written as a {}", kit.name()))
            }
            kit => Ok(kit),
        }
    }

    /// The JE for a run that did not succeed. An interpreter exits with 0 even if a thread has
    /// crashed.
    pub fn require_success(&self, finished: &Finished) -> Result<()> {
        if !finished.exit.succeeded() {
            return Err(self.failure(finished));
        }
        if self.program()?.has_crashed(&finished.stderr) {
            Err(self.fault("crashed", finished))
        } else {
            Ok(())
        }
    }

    /// The JE for a run that did not end as its protocol allows.
    pub fn failure(&self, finished: &Finished) -> Error {
        let what = match finished.exit.stop {
            _ if finished.overflowed => "printed more than it may".to_owned(),
            Some(Stop::Cpu | Stop::Wall) => self.overtime(),
            Some(Stop::Memory) => format!("used more than {} of memory", Size(self.limits.memory)),
            Some(Stop::Tasks) => "started too many threads or processes".to_owned(),
            Some(Stop::Scratch) => "filled its scratch folder".to_owned(),
            _ => finished.exit.status.to_string(),
        };
        self.fault(&what, finished)
    }

    pub fn overtime(&self) -> String {
        format!("did not finish within {}", Time(self.limits.wall))
    }

    /// A JE that says `what` this program did, with its last words.
    pub fn fault(&self, what: &str, finished: &Finished) -> Error {
        let denied = finished
            .exit
            .denied
            .as_ref()
            .map(|call| format!("; the sandbox had denied it {call}"));
        let words = finished.stderr.tail(15);
        let words = self
            .program()
            .map_or(words.clone(), |program| program.with_own_name(&words));
        judge_error!(
            "{}",
            format!("{self} {what}{}\n{words}", denied.unwrap_or_default()).trim_end()
        )
    }
}

impl fmt::Display for JuryProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match &self.include_scope {
            IncludeScope::Folder(root) => self.path.strip_prefix(root).unwrap_or(&self.path),
            _ => &self.path,
        };
        write!(f, "the {} {}", self.role, name.display())
    }
}
