//! The `nimgrove` program: the window, and the command line.

/// With the system's allocator, page faults take half of a `solve`. This one reuses memory and asks for huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    nimgrove::run_command_line()
}
