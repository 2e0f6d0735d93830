//! `hardcase completions`.

use super::exit::ExitStatus;
use crate::common::error::Result;
use crate::report::console;

/// Print a script that completes hardcase's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
        hardcase completions bash > ~/.local/share/bash-completion/completions/hardcase")]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> Result<ExitStatus> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "hardcase", &mut script);
        ExitStatus::Success.after(console::print_raw(
            String::from_utf8_lossy(&script).trim_end(),
        ))
    }
}
