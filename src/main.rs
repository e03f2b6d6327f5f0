//! The `nimgrove` program: the window, and the command line.

fn main() -> std::process::ExitCode {
    nimgrove::run_command_line()
}
