//! Kills, rivals, full disks and hostile files: nothing acknowledged is lost, and nothing foreign is touched.

use std::process::{Child, Stdio};
use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::json;

use crate::sandbox::Sandbox;

fn spawn(sandbox: &Sandbox, line: &str) -> Child {
    sandbox.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn all_succeed(children: Vec<Child>) {
    for output in children.into_iter().map(|child| child.wait_with_output().unwrap()) {
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn two_hundred_kills_lose_no_acknowledged_edit() {
    let (sandbox, mut random) = (Sandbox::stocked(), ChaCha8Rng::seed_from_u64(1));
    let started = Instant::now();
    sandbox.ok("edit 1 --add-leaf 1");
    // The moment of the kill follows the machine: later after a kill, earlier after a miss.
    let (mut lifetime, mut acknowledged, mut kills) = (started.elapsed(), Vec::new(), 0);
    while kills < 200 {
        let mut child = spawn(&sandbox, "edit 1 --add-leaf 2");
        std::thread::sleep(lifetime.mul_f64(0.4 + f64::from(random.next_u32() % 800) / 1000.0));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(matches!(output.status.code(), None | Some(0)), "{}", String::from_utf8_lossy(&output.stderr));
        kills += usize::from(!output.status.success());
        lifetime = lifetime.mul_f64(if output.status.success() { 0.94 } else { 1.02 });
        acknowledged.extend(String::from_utf8(output.stdout).unwrap().lines().next().map(str::to_owned));
    }
    let stored: Vec<String> = sandbox
        .json("history 1")
        .iter()
        .map(|row| format!("1@{}  {}", row["revision"], row["change"].as_str().unwrap()))
        .collect();
    println!("{kills} kills, {} edits acknowledged, {} stored", acknowledged.len(), stored.len() - 2);
    assert!(!acknowledged.is_empty() && acknowledged.iter().all(|edit| stored.contains(edit)));
    assert_eq!(sandbox.column("list", "nodes"), json!([stored.len() + 2]));
    sandbox.ok("verify");
}

#[test]
fn sixteen_rivals_all_succeed_and_a_backup_among_them_is_sound() {
    let sandbox = Sandbox::new();
    (0..16).for_each(|pile| sandbox.write(&format!("{pile}.in"), format!("2 1\n1 2\n0 {pile}\n")));
    all_succeed(
        (0..16).map(|pile| spawn(&sandbox, &format!("import {pile}.in three.in --problem christmas-game"))).collect(),
    );
    assert_eq!(sandbox.json("list").len(), 17);

    let mut rivals: Vec<Child> = (0..16).map(|_| spawn(&sandbox, "edit 1 --add-leaf 1")).collect();
    rivals.push(spawn(&sandbox, "backup copy.sqlite"));
    all_succeed(rivals);
    assert_eq!(sandbox.column("history 1", "nodes"), json!((2..=18).collect::<Vec<_>>()));
    sandbox.ok("verify");
    assert!(sandbox.ok("verify --archive copy.sqlite").starts_with("Checked 17 experiments"));
}

#[test]
fn a_full_disk_or_a_read_only_folder_leaves_the_archive_as_it_was() {
    let sandbox = Sandbox::stocked();
    sandbox.write("large.in", sandbox.ok("gen --problem christmas-game --shape random --nodes 50000"));
    let before = std::fs::read(sandbox.archive()).unwrap();
    // A limit on file sizes fails writes as a full disk does, and needs no privileges.
    let limited = |line: &str| sandbox.shell(&format!("trap '' XFSZ; ulimit -f 250; nimgrove {line}"));
    limited("import large.in").refused_with("the archive is as it was");
    assert_eq!(std::fs::read(sandbox.archive()).unwrap(), before);

    sandbox.shell("chmod 555 .");
    let ran = sandbox.run_unprivileged("edit 1 --k 2");
    sandbox.shell("chmod 700 .");
    ran.refused_with("read-only");
    assert_eq!(std::fs::read(sandbox.archive()).unwrap(), before);
    sandbox.ok("verify");
}

#[test]
fn a_foreign_newer_or_damaged_database_is_refused_and_left_byte_for_byte() {
    let spoil_pages = |sandbox: &Sandbox| {
        let mut bytes = std::fs::read(sandbox.archive()).unwrap();
        bytes[4096..].fill(0x5a);
        sandbox.write("archive.sqlite", bytes);
    };
    let check = |cause: &str, spoil: &dyn Fn(&Sandbox)| {
        let sandbox = Sandbox::stocked();
        spoil(&sandbox);
        let before = std::fs::read(sandbox.archive()).unwrap();
        for line in ["list", "import three.in", "edit 1 --k 2", "backup copy.sqlite"] {
            sandbox.run(line).refused_with(cause);
        }
        assert_eq!(std::fs::read(sandbox.archive()).unwrap(), before);
    };
    check("not a Nimgrove archive", &|sandbox| {
        sandbox.sql().execute_batch("PRAGMA journal_mode = DELETE; PRAGMA application_id = 7").unwrap()
    });
    check("not a Nimgrove archive", &|sandbox| sandbox.write("archive.sqlite", "my notes"));
    check("newer Nimgrove", &|sandbox| sandbox.sql().execute_batch("PRAGMA user_version = 999").unwrap());
    check("damaged", &spoil_pages);
    check("damaged", &|sandbox| {
        std::fs::File::options().write(true).open(sandbox.archive()).unwrap().set_len(10_000).unwrap()
    });
}

#[cfg(target_os = "linux")]
#[test]
fn input_past_a_limit_is_refused_within_512_mb() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge.in")).unwrap().set_len((1 << 30) + 1).unwrap();
    let capped = |name: &str| sandbox.shell(&format!("ulimit -v 524288; nimgrove import {name}"));
    capped("huge.in").refused_with("limit of 1 GiB");
    sandbox.shell("ulimit -v 524288; yes 1 2 | nimgrove solve").refused_with("above the limit of 1 GiB");
    let nested = format!("(problem: \"play-on-tree\", position: (edges: [({}", "[".repeat(1_000_000));
    let rows = "1 2\n".repeat(10_000_000);
    let pairs = format!("(problem: \"play-on-tree\", position: (edges: [{}]))", "(1,2),".repeat(10_000_000));
    for (name, text, cause) in [
        ("rows.in", rows.as_str(), "above the limit of 10,000,000 nodes"),
        ("pairs.ron", &pairs, "above the limit of 10,000,000 nodes"),
        ("nodes.in", "10000001 1\n1 2\n0 0 0\n", "limit of 10,000,000 nodes"),
        ("k.in", "3 4294967296\n1 2\n2 3\n0 0 0\n", "2^32 - 1"),
        ("pile.in", "3 1\n1 2\n2 3\n0 0 18446744073709551616\n", "2^64 - 1"),
        ("liar.in", "10000000 1\n1 2\n2 3\n3 4 5\n", "9,999,999 edges expected, 3 found"),
        ("cases.in", "1000000\n2\n1 2\n", "1,000,000 cases announced, 1 found"),
        ("nested.ron", &nested, "line 1"),
    ] {
        sandbox.write(name, text);
        capped(name).refused_with(cause);
    }
    assert!(!sandbox.archive().exists());
}
