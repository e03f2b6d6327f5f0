//! Programs that only some tests need. The unit tests use this file too.

use std::io::Write;
use std::process::Command;

/// If `program` is missing, it says that the calling test did not run, or fails where `CI` is set.
pub(crate) fn has(program: &str) -> bool {
    let is_there = Command::new(program).arg("--version").output().is_ok_and(|output| output.status.success());
    if !is_there {
        assert!(std::env::var_os("CI").is_none(), "{program} is missing");
        // The test harness would hide what `eprintln!` prints.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        writeln!(std::io::stderr(), "NOT RUN, for want of {program}: {test}").ok();
    }
    is_there
}

pub(crate) fn has_python() -> bool {
    has(&std::env::var("NIMGROVE_PYTHON").unwrap_or(if cfg!(windows) { "python" } else { "python3" }.to_owned()))
}
