use egui::{Key, vec2};
use serde_json::json;

use super::User;
use crate::sandbox::{Sandbox, contestant};

#[test]
fn map_pin_compare_and_adopt() {
    let sandbox = Sandbox::stocked();
    let mut user = User::opens(&sandbox);
    user.clicks("Compare")
        .sees("For every k here the second player wins at root 2")
        .sees("From k 3 on, no move exists");
    user.enters("Range of k", "3..1")
        .sees("backwards")
        .enters("Range of k", "1..3")
        .sees("At root 1 the winner flips at k 3.")
        .clicks("Pin as A");
    let corner = user.control("Map of roots and k").rect().min;
    user.clicks_at(corner + vec2(10.0, 70.0)).presses(Key::B).sees("A · k 1, root 1").sees("B · k 2, root 1");
    user.sees("Counting only here: node 2")
        .sees("Counting only here: node 3")
        .presses(Key::ArrowRight)
        .sees("Selected: k 2, root 2");
    user.sees("Second player wins").clicks("CSV…").enters("Path", sandbox.path("all.csv").to_str().unwrap());
    assert_eq!(sandbox.read("all.csv"), sandbox.ok("sweep three.in --k 1..3"));
    assert_eq!(sandbox.column("list", "revisions"), json!([1]));
    let counts: String =
        sandbox.sql().query_row("SELECT group_concat(winning_roots) FROM sweep_counts", [], |row| row.get(0)).unwrap();
    assert_eq!(counts, "2,2,0");

    user.clicks("Adopt");
    assert_eq!(sandbox.column("history 1", "root"), json!(["1", "2"]));
    user.clicks("Edit")
        .clicks("Change the problem")
        .clicks("Play on Tree · HDU multi-university 2023, round 1, L")
        .sees("The values run from 0 to 2")
        .sees_no("Range of k");
}

#[test]
fn edit_look_back_fork_diff_and_restore() {
    let sandbox = Sandbox::stocked();
    let mut user = User::opens(&sandbox);
    user.enters("k", "2").clicks("Undo").clicks("Node 3").types("0").presses(Key::Enter).clicks("History");
    user.clicks("Revision 2: Set k from 1 to 2")
        .sees("Grundy value 1")
        .clicks("Name…")
        .enters("Revision's name", "before");
    user.clicks("Compare with latest")
        .sees("2 differences, 1 root flipped")
        .sees("pile on 3: 1 to 0")
        .sees("Flipped as root: node 2");
    assert_eq!(sandbox.column("history 1", "parent"), json!([null, 1, 1]));
    assert_eq!(sandbox.column("history 1", "head"), json!([false, false, true]));
    assert_eq!(sandbox.column("history 1", "name"), json!([null, "before", null]));

    user.clicks("Close the comparison").clicks("Pin").clicks("Fork").sees("three (fork)").enters("k", "3");
    user.clicks("Compare with pinned 2").sees("k: 2 to 3").sees("three @2").clicks("Open three");
    user.presses(Key::ArrowDown)
        .presses(Key::W)
        .sees("k: 1 to 2")
        .clicks("Restore 2")
        .sees("Revision 4: Restored revision 2");
    assert_eq!(sandbox.column("compare 1@2 1", "changes"), json!([[]]));
}

#[test]
fn from_a_wrong_program_to_a_saved_counterexample() {
    let sandbox = Sandbox::stocked();
    let mut user = User::opens(&sandbox);
    user.clicks("Stress").clicks("Check an output").fills("Program's output", "1 1 1").sees("Wrong at root 2");
    user.fills("Program's output", "1 0 1").sees("The output is right").clicks("Run my program");
    user.enters("Solution", "./missing").sees("./missing cannot be started");
    let command = format!("{} christmas-game sum", contestant());
    user.enters("Solution", &command)
        .sees("Wrong answer on test")
        .sees("Answered wrongly: ")
        .clicks("Save as experiment");
    assert_eq!(sandbox.column("list stress", "nodes"), json!([3]));

    let mut user = user.restarts(&sandbox);
    user.sees("THE PROGRAM PRINTED")
        .clicks("Stress")
        .sees_no("on test")
        .enters("Solution", &command)
        .sees("on a saved failure");
    user.clicks("Start afresh").sees("Wrong answer on test");
    user.enters("Solution", &command.replace(" sum", " always-first")).sees("Wrong answer on test");
    user.enters("Solution", &command.replace(" sum", " silent")).sees("freopen").sees_no("Answered wrongly");
}
