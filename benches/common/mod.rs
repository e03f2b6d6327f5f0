//! What the benchmarks share.

use std::process::Command;

/// As in the binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_nimgrove");

/// The test that `nimgrove gen` prints for these flags.
pub(crate) fn generated(problem: &str, shape: &str, nodes: usize, more: &str) -> String {
    let flags = format!("gen --problem {problem} --shape {shape} --nodes {nodes} {more}");
    let output = Command::new(BINARY).args(flags.split_whitespace()).output().expect("nimgrove runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("a test is ASCII")
}

#[allow(dead_code, reason = "divan takes its own medians")]
pub(crate) fn middle(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
