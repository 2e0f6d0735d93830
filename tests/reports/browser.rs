//! Headless Chromium.

use crate::support::{Outcome, Workspace};
use serde_json::Value;
use std::process::Command;

/// Opens `r.html` and runs `steps` on it: the body of a JavaScript function, with the helpers of
/// `driver.html`.
#[track_caller]
pub fn browse(workspace: &Workspace, steps: &str) -> Value {
    workspace.write(
        "driver.html",
        include_str!("driver.html").replace("/* steps */", steps),
    );
    let profile = tempfile::tempdir().unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    // Chromium refuses to start as root with its sandbox on.
    chromium.args(
        rustix::process::geteuid()
            .is_root()
            .then_some("--no-sandbox"),
    );
    chromium.arg(format!("--user-data-dir={}", profile.path().display()));
    chromium.args([
        "--allow-file-access-from-files",
        "--enable-logging=stderr",
        "--dump-dom",
    ]);
    let outcome = Outcome::of(chromium.arg(workspace.path("driver.html")));
    // Uncaught errors and breaches of the page's policy go to the console.
    outcome.exits(0).never_says(":CONSOLE");
    let result = outcome
        .stdout
        .rsplit_once("</pre>")
        .and_then(|(before, _)| before.rsplit_once("<pre>"));
    result
        .and_then(|(_, json)| serde_json::from_str(json).ok())
        .unwrap_or_else(|| panic!("no result\n{outcome}"))
}
