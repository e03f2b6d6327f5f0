//! Archives that cannot be written can be read, and reading changes nothing.

use crate::sandbox::Sandbox;

const READS: [&str; 6] =
    ["list", "history 1", "compare 1 1", "export 1 --format ron", "verify", "backup out/copy.sqlite"];

/// With an archive in `box`, and a folder `out` beside it.
fn boxed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("import three.in --archive 'box/a?b%41#.sqlite'");
    sandbox.shell("mkdir out");
    sandbox
}

#[track_caller]
fn check_reads(sandbox: &Sandbox, revisions: usize) {
    let contents = || sandbox.names_in("box").into_iter().map(|name| (sandbox.bytes(&format!("box/{name}")), name));
    let before: Vec<_> = contents().collect();
    for line in READS {
        let ran = sandbox.run_unprivileged(&format!("{line} --archive 'box/a?b%41#.sqlite'"));
        assert_eq!((ran.code, ran.err.as_str()), (Some(0), ""), "{line}");
    }
    assert!(contents().eq(before));
    assert_eq!(sandbox.json("history 1 --archive out/copy.sqlite").len(), revisions);
}

#[test]
fn a_read_only_file_or_folder_is_read_and_left_as_it_is() {
    for lock in ["chmod 555 box", "chmod 444 box/*", "chmod 444 box/*; chmod 555 box"] {
        let sandbox = boxed();
        sandbox.shell(lock);
        check_reads(&sandbox, 1);
        let edit = "edit 1 --k 2 --archive 'box/a?b%41#.sqlite'";
        sandbox.run_unprivileged(edit).refused_with("read-only");
        sandbox.shell("chmod 755 box; chmod 644 box/*.sqlite");
        assert_eq!(sandbox.run_unprivileged(edit).code, Some(0));
    }
}

#[test]
fn changes_that_are_still_in_the_log_are_read_too() {
    for copied in ["-wal", "-wal -shm"] {
        let sandbox = Sandbox::stocked();
        let keeping_the_log = sandbox.sql();
        keeping_the_log.execute_batch("SELECT * FROM tags").unwrap();
        sandbox.ok("edit 1 --k 2");
        sandbox.shell(&format!(
            "mkdir box out; for end in '' {copied}; do cp archive.sqlite$end 'box/a?b%41#.sqlite'$end; done; chmod 444 box/*"
        ));
        check_reads(&sandbox, 2);
        // The read-only files beside it must not block it for good.
        sandbox.shell("chmod 644 box/*.sqlite");
        assert_eq!(sandbox.run_unprivileged("edit 1 --k 3 --archive 'box/a?b%41#.sqlite'").code, Some(0));
    }
}

#[test]
fn reading_a_backup_leaves_it_a_backup() {
    let sandbox = Sandbox::stocked();
    sandbox.shell("mkdir box out");
    sandbox.ok("backup 'box/a?b%41#.sqlite'");
    check_reads(&sandbox, 1);
}
