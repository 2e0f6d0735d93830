//! `hardcase doctor`, on a machine whose only compiler is for C.

use crate::lab::{Guard, Lab};
use crate::machine;
use crate::support::{Outcome, which};
use serde_json::Value;
use std::process::Command;

fn doctor(lab: &Lab, options: &str) -> Command {
    std::fs::create_dir_all(lab.path("path")).unwrap();
    let _ = std::os::unix::fs::symlink(
        which("cc").unwrap().canonicalize().unwrap(),
        lab.path("path/cc"),
    );
    let mut command = lab.plain(&format!("doctor {options}"));
    command.env("PATH", lab.path("path"));
    command
}

fn row<'a>(report: &'a Value, table: &str, key: &str, name: &str) -> &'a Value {
    report[table]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row[key] == name)
        .unwrap()
}

#[test]
fn doctor_proves_every_verdict_under_each_isolation() {
    for (lab, guard) in Lab::for_each_user().chain([Lab::new()]).zip(Guard::ON) {
        let mut command = doctor(&lab, "--json");
        guard.apply(&mut command);
        let report = Outcome::of(&mut command).exits(0).json();
        assert_eq!(report["isolation"], guard.name());
        for verdict in ["AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE"] {
            assert_eq!(
                row(&report, "verdicts", "expected", verdict)["verdict"],
                verdict
            );
        }
        assert!(report["timing_noise_percent"].is_number());
        assert_eq!(row(&report, "languages", "language", "c")["state"], "works");
        assert_eq!(
            row(&report, "isolations", "isolation", "namespaces")["available"],
            guard == Guard::Namespaces
        );
    }
}

#[test]
fn doctor_names_the_package_of_a_missing_compiler_and_says_when_isolation_is_off() {
    let outcome = Outcome::of(&mut doctor(&Lab::new(), "--no-sandbox"));
    outcome
        .exits(0)
        .stdout_has("apt install golang-go")
        .stdout_has("timing noise")
        .stdout_has("--no-sandbox");
}

#[test]
fn doctor_says_why_no_isolation_is_available() {
    let lab = Lab::new();
    let mut command = doctor(&lab, "");
    machine::refuse(
        &mut command,
        &[libc::SYS_unshare, libc::SYS_landlock_create_ruleset],
    );
    let outcome = Outcome::of(&mut command);
    outcome
        .exits(1)
        .stdout_has("unshare: Operation not permitted")
        .stdout_has("the kernel does not offer it");
    outcome.stdout_has("--no-sandbox").never_says("proved");
}

#[test]
fn doctor_reports_a_compiler_that_does_not_work() {
    let lab = Lab::new();
    let mut command = doctor(&lab, "--json");
    std::os::unix::fs::symlink(which("false").unwrap(), lab.path("path/g++")).unwrap();
    let report = Outcome::of(&mut command).exits(1).json();
    assert_eq!(
        row(&report, "languages", "language", "cpp")["state"],
        "broken"
    );
}
