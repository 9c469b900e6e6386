//! The `reprise` program.

fn main() -> std::process::ExitCode {
    reprise_cli::main()
}
