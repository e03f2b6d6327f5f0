//! What a command may write over, and what it leaves behind.

use crate::sandbox::Sandbox;

#[test]
fn no_output_replaces_an_archive_its_log_or_an_input() {
    let sandbox = Sandbox::stocked();
    sandbox.ok("backup old.sqlite");
    sandbox.ok("import three.in --archive other.sqlite");
    sandbox.write("solution.sh", "echo Bob");
    #[cfg(unix)]
    sandbox.shell("ln -s archive.sqlite link");
    #[cfg(not(unix))]
    std::fs::hard_link(sandbox.archive(), sandbox.path("link")).unwrap();
    let names = sandbox.names_in("");
    let contents = || names.iter().map(|name| sandbox.bytes(name)).collect::<Vec<_>>();
    let before = contents();
    let stress = |target: &str| sandbox.run(&format!("stress --problem game-on-tree --out {target} -- sh solution.sh"));
    for target in ["archive.sqlite", "archive.sqlite-wal", "archive.sqlite-shm", "link", "other.sqlite", "old.sqlite"] {
        stress(target).refused_with("not replaced");
        sandbox.run(&format!("export 1 --format csv --out {target}")).refused_with("not replaced");
    }
    stress("./solution.sh").refused_with("uses that file itself");
    stress("new.sqlite --archive new.sqlite --save").refused_with("uses that file itself");
    for target in ["archive.sqlite-wal", "other.sqlite", "other.sqlite-wal"] {
        sandbox.run(&format!("backup {target}")).refused_with("not replaced");
    }
    sandbox.run("import archive.sqlite").refused_with("not a test");
    assert_eq!((sandbox.names_in(""), contents()), (names.clone(), before));
}

#[test]
fn only_a_sound_copy_replaces_a_backup() {
    let sandbox = Sandbox::stocked();
    sandbox.write("three.out", "0 0 0");
    sandbox.ok("import three.in");
    sandbox.ok("backup copy.sqlite");
    sandbox.ok("edit 1 --k 2");
    sandbox.ok("backup copy.sqlite");
    assert_eq!(sandbox.json("history 1 --archive copy.sqlite").len(), 2, "an answer that differs is no damage");
    let good = sandbox.bytes("copy.sqlite");

    let mut blob: Vec<u8> = sandbox.sql().query_row("SELECT position FROM positions", [], |row| row.get(0)).unwrap();
    blob[3] ^= 1;
    sandbox.sql().execute("UPDATE positions SET position = ?", [blob]).unwrap();
    sandbox.run("backup copy.sqlite").refused_with("older backup is not replaced");
    assert_eq!(sandbox.bytes("copy.sqlite"), good);
    sandbox.run("backup new.sqlite").refused_with("the copy is written");
}

#[cfg(unix)]
#[test]
fn a_stream_is_added_to_and_a_replaced_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::stocked();
    let export = "nimgrove export 1 --format judge --out";
    sandbox.shell(&format!("echo first > log; {export} /dev/stdout >> log; {export} /dev/fd/3 3>> log"));
    assert_eq!(sandbox.read("log"), format!("first\n{0}{0}", sandbox.read("three.in")));

    sandbox.shell(&format!("chmod 600 log; ln -s log link; {export} link"));
    assert_eq!(sandbox.read("log"), sandbox.read("three.in"));
    assert_eq!(sandbox.path("log").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn an_interrupted_write_leaves_no_draft_and_a_killed_one_none_for_good() {
    let sandbox = Sandbox::new();
    sandbox.write("large.in", sandbox.ok("gen --problem christmas-game --shape random --nodes 300000"));
    sandbox.ok("import large.in");
    std::fs::create_dir(sandbox.path("out")).unwrap();
    for (signal, left) in [("TERM", 0), ("KILL", 1)] {
        let mut backup = sandbox.command("backup out/copy.sqlite").spawn().unwrap();
        let has_content = |name: &String| sandbox.path("out").join(name).join("content").exists();
        crate::sandbox::wait_until(|| sandbox.names_in("out").iter().any(has_content));
        sandbox.shell(&format!("kill -s {signal} {}", backup.id()));
        assert_eq!(backup.wait().unwrap().code(), None);
        assert_eq!(sandbox.names_in("out").len(), left);
    }
    sandbox.ok("backup out/another.sqlite");
    assert_eq!(sandbox.names_in("out"), ["another.sqlite"]);
}

#[cfg(unix)]
#[test]
fn a_pack_that_stopped_half_way_can_be_written_again() {
    let sandbox = Sandbox::new();
    let pack = "pack tests --problem christmas-game --max-nodes 3000";
    sandbox.shell(&format!("trap '' XFSZ; ulimit -f 20; nimgrove {pack}")).refused_with("too large");
    assert_eq!(sandbox.names_in("tests"), [""; 0]);
    sandbox.ok(pack);
    // As a kill would leave it.
    sandbox.shell("rm tests/3* tests/29*.in");
    sandbox.run(&format!("{pack} --seed 2")).refused_with("nothing was written");
    sandbox.ok(pack);
    assert_eq!(sandbox.names_in("tests").len(), 64);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    let fixture = "(problem: \"play-on-tree\", position: (edges: []), change: \"a\\u{9b}2J\\u{7f}\")";
    sandbox.write("odd.ron", fixture);
    sandbox.ok("import odd.ron");
    assert_eq!(sandbox.column("history 1", "change")[0], "a\u{9b}2J\u{7f}");
    for line in [
        "history 1 --json",
        "history 1",
        "pack a\u{1b}[2J --problem game-on-tree --max-nodes 9",
        "solve three.in --k \u{9b}2J",
    ] {
        let ran = sandbox.run(line);
        let printed = ran.out + &ran.err;
        assert!(printed.contains("2J") && !printed.contains(|c: char| c.is_control() && c != '\n'), "{printed:?}");
    }
}
