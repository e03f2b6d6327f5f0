//! The palette, the log, typing in place, named revisions, and what other desktops need.

use eframe::App;
use egui::{Event, Key};

use super::User;
use crate::sandbox::Sandbox;

#[test]
fn the_palette_runs_commands_and_opens_experiments_and_problems() {
    let sandbox = Sandbox::stocked();
    sandbox.write("other.in", "2\n1 2\n");
    sandbox.ok("import other.in --problem game-on-tree");
    let mut user = User::opens(&sandbox);
    user.commands(Key::K).types("thre").presses(Key::Enter).sees("Node 3");
    user.commands(Key::K).types("undo").presses(Key::Enter).sees("Command: Undo").presses(Key::Escape);
    user.presses(Key::Home).commands(Key::K).types("add ").presses(Key::ArrowDown).presses(Key::ArrowUp);
    user.presses(Key::Enter).sees("Added leaf 4");
    user.commands(Key::K).types("1404b").presses(Key::Enter).clicks("Create");
    assert_eq!(sandbox.column("list", "problem")[2], "tree-tag");
}

#[test]
fn an_error_can_be_read_again_under_help() {
    let sandbox = Sandbox::stocked();
    let mut user = User::opens(&sandbox);
    user.commands(Key::E).enters("Path", sandbox.path("no/such/folder.ron").to_str().unwrap()).clicks("Dismiss");
    user.sees_no("folder.ron").presses(Key::F1).clicks("Errors").sees("folder.ron");
}

#[test]
fn a_value_is_typed_beside_its_node_and_a_click_elsewhere_keeps_it() {
    let sandbox = Sandbox::stocked();
    let mut user = User::opens(&sandbox);
    let node = user.control("Node 2").rect();
    user.clicks_at(node.center()).types("4").types("2");
    let field = user.control("Pile").rect();
    assert!(!field.intersects(node) && field.left_center().distance(node.right_center()) < 12.0, "{field} {node}");
    user.clicks_at(node.center() - egui::vec2(200.0, 0.0)).sees("from 2 to 42");
}

#[test]
fn history_draws_the_chosen_revision_and_can_keep_to_the_named_ones() {
    let sandbox = Sandbox::stocked();
    for edit in ["--add-leaf 1", "--k 2", "--remove 3"] {
        sandbox.ok(&format!("edit 1 {edit}"));
    }
    let mut user = User::opens(&sandbox);
    user.commands(Key::Num3).sees("Drawing of Revision 3").sees("Drawing of Revision 4");
    user.presses(Key::ArrowDown).presses(Key::ArrowDown).sees("Drawing of Revision 2").sees_no("Drawing of Revision 1");
    user.clicks("Name…").enters("Revision's name", "A fork").commands(Key::L).clicks("Only named");
    user.sees("Revision 2: Added").sees_no("Revision 3: Set").presses(Key::ArrowDown).sees("Drawing of Revision 2");
}

#[test]
fn a_copied_file_is_pasted_as_a_drop_is() {
    let sandbox = Sandbox::new();
    sandbox.write("a test.in", sandbox.read("three.in"));
    let address = url::Url::from_file_path(sandbox.path("a test.in")).unwrap();
    User::opens(&sandbox).pastes(&format!("{address}\r\n")).sees("a test.in").presses(Key::Enter);
    assert_eq!(sandbox.column("list", "title")[0], "a test");
}

/// As on macOS, where Cmd+Q does not ask the window to close.
#[test]
fn an_exit_without_warning_keeps_what_was_being_typed_even_if_the_archive_refuses_it() {
    for is_refusing in [false, true] {
        let sandbox = Sandbox::stocked();
        let mut user = User::opens(&sandbox);
        user.clicks("Text").control("Text of the tree").focus();
        user.settle().commands(Key::A);
        if is_refusing {
            let trigger = "CREATE TRIGGER full BEFORE INSERT ON revisions BEGIN SELECT RAISE(ABORT, 'full'); END";
            sandbox.sql().execute_batch(trigger).unwrap();
        }
        user.harness.event(Event::Text("2 1 1 2 0 9".to_owned()));
        user.harness.step();
        user.harness.state_mut().on_exit(None);
        drop(user);
        match sandbox.names_in(".").into_iter().find(|name| name.contains("unsaved")) {
            Some(rescued) => assert!(is_refusing && sandbox.column(&format!("solve {rescued}"), "nodes")[0] == 2),
            None => assert!(!is_refusing && sandbox.column("list", "nodes")[0] == 2),
        }
    }
}
