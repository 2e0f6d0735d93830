//! hardcase judges submissions, generates test data and hunts for the input that breaks a solution.
//!
//! Its interface is the command line: see the README. To write a problem's programs in Rust, see
//! the crates `hardcase-generators` and `hardcase-checkers`.

#![deny(unsafe_code)]

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
compile_error!("hardcase runs on Linux, on x86-64 and AArch64");

// Each module imports only those listed below it.
mod cli;

mod report;

mod workflow;

mod jury;

mod problem;

mod toolchain;

#[expect(
    unsafe_code,
    reason = "starting and confining processes needs raw system calls"
)]
mod sandbox;

mod common;

/// Runs the command line of this process. It must be the first thing that `main` does, because
/// hardcase starts its launchers by executing its own binary again.
pub fn main() -> std::process::ExitCode {
    sandbox::become_launcher_if_asked();
    cli::main()
}
