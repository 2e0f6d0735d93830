//! The `hardcase` command.

fn main() -> std::process::ExitCode {
    hardcase::main()
}
