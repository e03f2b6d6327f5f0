use egui::Key;
use serde_json::json;

use super::User;
use crate::sandbox::{Sandbox, THREE_IN_A_ROW};

#[test]
fn changes_from_outside_appear_and_a_rival_only_delays_a_save() {
    let sandbox = Sandbox::stocked();
    let mut user = User::opens(&sandbox);
    sandbox.ok("edit 1 --add-leaf 3");
    user.waits_for("Node 4");

    // The rival holds the lock, and moves the head, while the user edits.
    let rival = sandbox.sql();
    rival.execute_batch("BEGIN IMMEDIATE; UPDATE experiments SET head = 1").unwrap();
    user.enters("k", "2").enters("Root", "2").sees("2 edits not saved").sees("Another program is holding the archive");
    rival.execute_batch("COMMIT").unwrap();
    user.waits_for("Saved · revision 4").sees("your edit starts a branch");
    assert_eq!(sandbox.column("history 1", "parent"), json!([null, 1, 2, 3]));
    user.enters("k", "3").sees("your edit starts a branch").clicks("Dismiss").sees_no("starts a branch");
}

#[test]
fn an_edit_that_cannot_be_saved_is_kept_and_can_be_exported_or_retried() {
    let sandbox = Sandbox::stocked();
    let mut user = User::opens(&sandbox);
    sandbox
        .sql()
        .execute_batch("CREATE TRIGGER full BEFORE INSERT ON revisions BEGIN SELECT RAISE(ABORT, 'no room'); END")
        .unwrap();
    user.enters("k", "2")
        .sees("1 edit not saved")
        .sees("Grundy value 1")
        .commands(Key::N)
        .presses(Key::Enter)
        .sees("First retry");
    user.clicks("Export…").enters("Path", sandbox.path("rescued.ron").to_str().unwrap());
    assert_eq!(sandbox.column("solve rescued.ron", "k"), json!([2]));

    user.closes().sees("Some edits are not saved").clicks("Cancel");
    sandbox.sql().execute_batch("DROP TRIGGER full").unwrap();
    user.clicks("Retry").sees("Saved · revision 2").sees_no("not saved");
    assert_eq!(sandbox.column("list", "k"), json!([2]));
}

#[test]
fn a_damaged_experiment_hides_no_other_and_a_foreign_archive_is_left_alone() {
    let sandbox = Sandbox::stocked();
    sandbox.write("second.in", "2 1\n1 2\n0 7\n");
    sandbox.ok("import second.in --problem christmas-game");
    sandbox.sql().execute_batch("UPDATE positions SET position = x'00' WHERE revision = 2").unwrap();
    User::opens(&sandbox)
        .sees("Grundy value 2")
        .clicks("Open second")
        .sees("its stored data is damaged")
        .sees("Grundy value 2");

    sandbox.write("archive.sqlite", "my notes");
    let mut user = User::opens(&sandbox);
    user.sees("not a Nimgrove archive")
        .clicks("Open another archive…")
        .enters("Path", sandbox.path("new.sqlite").to_str().unwrap());
    user.sees("Paste a judge's test");
    assert_eq!(sandbox.read("archive.sqlite"), "my notes");
}

#[test]
fn an_idle_window_does_not_repaint() {
    let sandbox = Sandbox::stocked();
    let mut user = User::opens(&sandbox);
    for tab in ["Compare", "History", "Play", "Stress", "Experiment", "Text", "Search"] {
        user.clicks(tab).harness.remove_cursor();
        assert!(user.settle().harness.run_ok().is_some(), "{tab}");
    }
}

#[test]
fn typing_that_is_left_unfinished_lands_on_its_own_experiment() {
    let sandbox = Sandbox::stocked();
    sandbox.write("second.in", "2 1\n1 2\n0 7\n");
    sandbox.ok("import second.in --problem christmas-game");
    let mut user = User::opens(&sandbox);
    user.fills("k", "5").commands(Key::PageDown).sees("Saved · revision 1").fills("k", "6").clicks("Open second");
    assert_eq!(sandbox.column("list", "k"), json!([6, 5]));
    user.fills("k", "7").closes();
    assert_eq!(sandbox.column("list", "k"), json!([6, 7]));
}

#[test]
fn notes_and_a_paste_that_the_archive_refuses_come_back() {
    let sandbox = Sandbox::stocked();
    let mut user = User::opens(&sandbox);
    let refuse = |event: &str| {
        format!("CREATE TRIGGER no_{event} BEFORE {event} ON experiments BEGIN SELECT RAISE(ABORT, 'no room'); END;")
    };
    sandbox.sql().execute_batch(&(refuse("update") + &refuse("insert"))).unwrap();
    user.commands(Key::I)
        .fills("Notes", "an hour of thought")
        .clicks("Done")
        .sees("no room")
        .sees("an hour of thought");
    user.clicks("Cancel").pastes("1-2 2-3").presses(Key::Enter).sees("no room").sees("read as a list of edges");
}

#[test]
fn pasting_a_known_test_shows_its_own_answer_and_not_that_of_later_edits() {
    let sandbox = Sandbox::stocked();
    sandbox.ok("edit 1 --k 3");
    let mut user = User::opens(&sandbox);
    user.pastes(THREE_IN_A_ROW).presses(Key::Enter).sees("Looking at revision 1").clicks("Copy judge's answer");
    assert_eq!(user.copied, "1 0 1\n");
}

#[test]
fn closing_says_that_it_waits_for_a_rival_and_then_saves() {
    let sandbox = Sandbox::stocked();
    let mut user = User::opens(&sandbox);
    let rival = sandbox.sql();
    rival.execute_batch("BEGIN IMMEDIATE").unwrap();
    user.enters("k", "2").closes().sees("Waiting to save");
    rival.execute_batch("COMMIT").unwrap();
    user.waits_for("Saved · revision 2").sees_no("Waiting to save");
}

#[test]
fn a_read_only_archive_says_so_and_is_left_as_it_is() {
    let sandbox = Sandbox::stocked();
    let mut permissions = sandbox.archive().metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.archive(), permissions).unwrap();
    let before = (sandbox.names_in(""), sandbox.bytes("archive.sqlite"));
    let mut user = User::opens(&sandbox);
    user.sees("This archive is read-only").enters("k", "2").sees("Grundy value 1").clicks("Node 3").presses(Key::A);
    user.sees_no("Node 4").clicks("Compare").clicks("History").sees_no("not saved");
    drop(user);
    assert_eq!((sandbox.names_in(""), sandbox.bytes("archive.sqlite")), before);
}
