//! What the benchmarks share.

#![allow(dead_code, reason = "each benchmark uses only some of it")]

pub(crate) mod process;

use std::process::Command;

/// As in the binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub(crate) const SHAPES: [&str; 5] = ["random", "path", "star", "binary", "deep"];
pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_nimgrove");

/// The test that `nimgrove gen` prints for these flags.
pub(crate) fn generated(problem: &str, shape: &str, nodes: usize, more: &str) -> String {
    let flags = format!("gen --problem {problem} --shape {shape} --nodes {nodes} {more}");
    let output = Command::new(BINARY).args(flags.split_whitespace()).output().expect("nimgrove runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("a test is ASCII")
}

pub(crate) fn middle(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub(crate) fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| argument != "--bench").collect()
}

/// Those that the arguments name, or else all.
pub(crate) fn run_sections(sections: &[(&str, fn())]) {
    let wanted = arguments();
    for (_, section) in sections.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|one| one == name)) {
        section();
        println!();
    }
}
