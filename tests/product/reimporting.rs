//! Importing what the archive already has.

use nimgrove::{Archive, Case, Experiment, Position, Tree};
use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_second_expected_answer_hides_no_disagreement() {
    for answers in [["0 0 0", "1 0 1"], ["1 0 1", "0 0 0"]] {
        let sandbox = Sandbox::new();
        for (round, answer) in answers.repeat(2).into_iter().enumerate() {
            sandbox.write("three.out", answer);
            assert_eq!(sandbox.run("import three.in").err.contains("another expected answer"), round > 0);
        }
        assert_eq!(sandbox.column("list", "differs"), json!([true]));
        assert_eq!(sandbox.run("verify").code, Some(1));
        assert!(sandbox.ok("export 1 --format ron").contains("expected: \"0 0 0\""));
        assert_eq!(sandbox.sql().query_row("SELECT count(*) FROM expected_answers", [], |row| row.get(0)), Ok(2));
    }
}

#[test]
fn importing_a_group_again_repairs_it() {
    let sandbox = Sandbox::new();
    let test = "3\n2\n1 2\n3\n1 2\n2 3\n1\n";
    sandbox.write("cases.in", test);
    let import = || sandbox.ok("import cases.in --problem a-tree-game");
    import();
    sandbox.ok("edit 2 --root 3");
    sandbox.sql().execute_batch("UPDATE positions SET position = x'00' WHERE revision = 2").unwrap();
    assert!(import().contains("2 cases, case 2 (already in the archive, and repaired)"));
    assert_eq!(sandbox.column("history 2", "root"), json!(["1", "3"]));
    sandbox.ok("verify");

    sandbox.sql().execute_batch("UPDATE revisions SET patch = x'00' WHERE patch IS NOT NULL").unwrap();
    assert!(import().contains("4 cases, case 2 (added)"), "one past repair gives up its place");
    assert_eq!(sandbox.ok("export 1 3 4 --format judge"), test);
}

#[test]
fn fixtures_that_share_a_first_revision_are_told_apart() {
    let sandbox = Sandbox::new();
    let fixture = |edits: &[u32]| {
        let history: String = edits.iter().map(|k| format!("(change: \"edit\", k: {k}),")).collect();
        let text =
            format!("(problem: \"christmas-game\", position: (edges: [(1, 2)], piles: [0, 1]), history: [{history}])");
        Experiment::from_ron(&text).unwrap()
    };
    let mut archive = Archive::open(sandbox.archive()).unwrap();
    let histories: [&[u32]; 7] = [&[2, 9], &[3, 9], &[3], &[2, 9], &[3, 9, 4], &[9], &[]];
    let ids = histories.map(|edits| archive.add(&fixture(edits)).unwrap().to_string());
    assert_eq!(ids, ["1", "2", "2", "1", "3", "4", "1"]);
}

#[test]
fn a_revision_reads_back_as_the_case_that_was_given() {
    let sandbox = Sandbox::stocked();
    let mut archive = Archive::open(sandbox.archive()).unwrap();
    let id = archive.ids().unwrap()[0];
    for edges in [[(1, 2), (2, 3)], [(3, 2), (1, 2)]] {
        let case = Case::new("game-on-tree".parse().unwrap(), Position::new(Tree::from_edges(edges).unwrap()));
        let revision = archive.revise(id, &case, "No piles").unwrap();
        assert_eq!(archive.case(id, Some(revision)).unwrap(), case);
    }
}
