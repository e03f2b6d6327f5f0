//! Stress runs against real processes.

use crate::sandbox::{Ran, Sandbox, contestant};

fn stress(sandbox: &Sandbox, problem: &str, flags: &str, fault: &str) -> Ran {
    sandbox.run(&format!("stress --problem {problem} {flags} -- {} {problem} {fault}", contestant()))
}

#[track_caller]
fn check_verdict(ran: &Ran, verdict: &str) {
    assert!(ran.code == Some(1) && ran.out.starts_with(verdict), "{:?} {}{}", ran.code, ran.out, ran.err);
}

#[test]
fn plausible_wrong_solutions_are_caught_and_shrunk() {
    let sandbox = Sandbox::new();
    let christmas = ["sum", "off-by-one", "no-rerooting", "always-first"].map(|fault| ("christmas-game", fault));
    for (problem, fault) in christmas.into_iter().chain([("a-tree-game", "stale-state")]) {
        let ran = stress(&sandbox, problem, "--out small.in --save", fault);
        check_verdict(&ran, "Wrong answer");
        let cases = sandbox.json(&format!("solve small.in --problem {problem}"));
        assert!(cases.iter().all(|case| case["nodes"].as_u64().unwrap() <= 8), "{}", ran.out);
        assert_eq!(cases.len(), if fault == "stale-state" { 2 } else { 1 });
        assert_eq!(stress(&sandbox, problem, "", fault).out, ran.out, "the same seed finds the same failure");
    }
    assert_eq!(sandbox.json("list").len(), 6, "programs that fail on the same test are each kept");
    assert!(sandbox.ok("export 1 --format ron").contains("origin: Stress("));
}

#[test]
fn a_right_solution_passes() {
    let ran = stress(&Sandbox::new(), "a-tree-game", "--runs 60", "none");
    assert_eq!((ran.code, ran.out.as_str()), (Some(0), "Passed 60 tests.\n"));
}

#[test]
fn a_crash_a_hang_a_flood_and_a_missing_program_are_told_apart() {
    let sandbox = Sandbox::new();
    check_verdict(&stress(&sandbox, "a-tree-game", "--shrink-time 1", "small-array"), "Crash");
    check_verdict(&stress(&sandbox, "game-on-tree", "--timeout 0.2 --shrink-time 0.5", "hang"), "Time-out");
    check_verdict(&stress(&sandbox, "game-on-tree", "", "flood"), "Too much output");
    check_verdict(&stress(&sandbox, "game-on-tree", "", "deaf"), "Wrong answer");
    sandbox.run("stress --problem game-on-tree -- ./missing").refused_with("./missing cannot be started");
    sandbox.run("stress --problem game-on-tree -- 'echo Alice > made-by-a-shell'").refused_with("cannot be started");
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_is_left_running() {
    let sandbox = Sandbox::new();
    assert_eq!(stress(&sandbox, "a-tree-game", "--runs 4", "litter children").code, Some(0));
    let children = sandbox.read("children");
    assert_eq!(children.lines().count(), 8);
    // One that has died, but is not yet reaped, has no command line.
    let is_running =
        |id: &&str| std::fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|line| line.ends_with(b"hang\0"));
    assert_eq!(children.lines().filter(is_running).count(), 0);
}
