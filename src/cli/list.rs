//! `hardcase list`.

use super::exit::ExitStatus;
use super::options::Global;
use crate::common::error::Result;
use crate::common::text::printable_name;
use crate::common::units::{KIB, Size, Time};
use crate::problem;
use crate::report::{console, json, terminal};
use serde_json::json;

/// List the bundled problems, and those under ./problems/
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hardcase list --json")]
pub struct List {}

impl List {
    pub fn run(self, global: &Global) -> Result<ExitStatus> {
        let mut rows = vec![terminal::heading(&[
            "problem", "time", "memory", "source", "title",
        ])];
        let mut exit = ExitStatus::Success;
        for (name, problem) in problem::available(global.toolchain()?) {
            let problem = match problem {
                Ok(problem) => problem,
                Err(error) => {
                    console::error(&error);
                    exit = exit.max(ExitStatus::from(&error));
                    continue;
                }
            };
            let (time, memory) = (problem.limits.base.time, problem.limits.base.memory);
            if global.json {
                let fields = json!({ "title": problem.title, "time_limit_ms": problem.limits.derived.is_none().then_some(time.as_millis()), "memory_limit_kib": memory / KIB });
                json::print(Some(&problem), fields)?;
            }
            let cells = [
                name,
                if problem.limits.derived.is_some() {
                    "derived".to_owned()
                } else {
                    Time(time).to_string()
                },
                Size(memory).to_string(),
                problem.origin(),
                problem.title,
            ];
            rows.push(cells.iter().map(|cell| printable_name(cell)).collect());
        }
        exit.after(if global.json {
            Ok(())
        } else {
            console::print(&terminal::table(&rows))
        })
    }
}
