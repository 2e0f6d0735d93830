//! Learning from a language's runtime that a program crashed or ran out of memory.
//!
//! What a program prints cannot tell that: a contestant may print anything, and a checker may quote
//! it. So a runtime is made to die by a signal, or to write a file of its own in the scratch
//! folder.

use super::profile::Owner;
use crate::common::units::MIB;
use crate::sandbox::Sandbox;
use serde::{Deserialize, Serialize};

/// The variable that names the file in which a hook notes a crash.
pub const CRASH_VARIABLE: &str = "HARDCASE_CRASH_FILE";
pub const CRASH_FILE: &str = ".hardcase-crash";
/// The file for the runtime's own report. The arguments below name it too.
const REPORT_FILE: &str = ".hardcase-runtime";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Runtime {
    Python,
    Jvm,
    Node,
    Go,
    Rust,
}

/// What a runtime says of a run that has ended.
#[derive(Clone, Debug, Default)]
pub struct RuntimeReport {
    pub crash: Option<Crash>,
    /// The runtime's name for running out of memory, if it did.
    pub out_of_memory: Option<String>,
    /// What stopped a sanitized program, and where.
    pub diagnosis: Option<String>,
}

/// An uncaught exception, in any thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Crash {
    /// One by which a validator may reject an input, such as a failed assertion.
    Exception,
    /// One that no input is to blame for, such as a missing module.
    Broken,
}

/// A source that is added to a jury program.
pub struct Hook {
    pub name: &'static str,
    pub text: String,
    /// The class to start in place of the program's, if the hook is compiled with it.
    pub entry: Option<&'static str>,
}

impl Runtime {
    /// `entry` is the program's own main class.
    pub fn hook(self, entry: &str) -> Option<Hook> {
        let (name, text, own_entry) = match self {
            Runtime::Python => (
                "sitecustomize.py",
                include_str!("hooks/sitecustomize.py"),
                None,
            ),
            Runtime::Node => (
                "hardcase_hook.cjs",
                include_str!("hooks/hardcase_hook.cjs"),
                None,
            ),
            Runtime::Jvm => (
                "HardcaseHook.java",
                include_str!("hooks/HardcaseHook.java"),
                Some("HardcaseHook"),
            ),
            Runtime::Go | Runtime::Rust => return None,
        };
        Some(Hook {
            name,
            text: text.replace("{entry}", entry),
            entry: own_entry,
        })
    }

    pub fn build_arguments(self, owner: Owner, needs_unwinding: bool) -> &'static [&'static str] {
        match (self, owner) {
            // Otherwise a panic in a thread ends only that thread.
            (Runtime::Rust, Owner::Jury) if !needs_unwinding => &["-Cpanic=abort"],
            _ => &[],
        }
    }

    /// The options that go first on the runtime's command line.
    pub fn run_arguments(self, owner: Owner) -> &'static [&'static str] {
        match (self, owner) {
            (Runtime::Node, Owner::Jury) => &["--require", "{dir}/hardcase_hook.cjs"],
            (Runtime::Node, Owner::Contestant) => &[
                "--report-on-fatalerror",
                "--report-directory={scratch}",
                "--report-filename=.hardcase-runtime",
            ],
            // A heap dump that cannot be written leaves a line in the JVM's log, and unlike the
            // other options for this, lets a program that catches the error go on.
            (Runtime::Jvm, Owner::Contestant) => &[
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+LogVMOutput",
                "-XX:-DisplayVMOutput",
                "-XX:LogFile={scratch}/.hardcase-runtime",
                "-XX:+HeapDumpOnOutOfMemoryError",
                "-XX:HeapDumpPath=/dev/null/none",
                // Direct buffers then meet the memory limit, and no limit of the JVM's.
                "-XX:MaxDirectMemorySize=1024g",
            ],
            _ => &[],
        }
    }

    /// Whether `program`, the first word of a run command, is the runtime and not some wrapper.
    pub fn is_started_by(self, program: &str) -> bool {
        let name = program.rsplit('/').next().unwrap_or(program);
        ["{tool}", "java", "node", "nodejs"].contains(&name)
    }

    pub fn environment(self, owner: Owner) -> &'static [(&'static str, &'static str)] {
        match (self, owner) {
            (Runtime::Python, Owner::Jury) => &[("PYTHONPATH", "{dir}")],
            // Otherwise a panic exits with 2, which is a verdict in testlib's protocol.
            (Runtime::Go, Owner::Jury) => &[("GOTRACEBACK", "crash")],
            _ => &[],
        }
    }

    /// What this runtime left in the scratch folder of a run.
    pub fn report(self, owner: Owner, sandbox: &Sandbox) -> RuntimeReport {
        let holds =
            |file: &[u8], phrase: &str| memchr::memmem::find(file, phrase.as_bytes()).is_some();
        let mut report = RuntimeReport::default();
        let (phrase, name) = match (self, owner) {
            (Runtime::Python | Runtime::Jvm | Runtime::Node, Owner::Jury) => {
                if let Ok(noted) = sandbox.take(CRASH_FILE, MIB) {
                    report.crash = Some(if holds(&noted, "broken") {
                        Crash::Broken
                    } else {
                        Crash::Exception
                    });
                }
                return report;
            }
            (Runtime::Jvm, Owner::Contestant) => {
                ("\njava.lang.OutOfMemoryError", "java.lang.OutOfMemoryError")
            }
            (Runtime::Node, Owner::Contestant) => {
                ("out of memory\"", "JavaScript heap out of memory")
            }
            _ => return report,
        };
        if sandbox
            .take(REPORT_FILE, MIB)
            .is_ok_and(|log| holds(&log, phrase))
        {
            report.out_of_memory = Some(name.to_owned());
        }
        report
    }
}
