//! Files written by earlier releases. They are never regenerated: every later release must open them whole.

use std::path::Path;

use nimgrove::{Archive, Experiment};

use crate::sandbox::Sandbox;

#[test]
fn the_archive_and_the_fixture_of_format_1_open_whole() {
    let (sandbox, folder) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/format-1"));
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    std::fs::copy(folder.join("archive.sqlite"), sandbox.archive()).unwrap();
    sandbox.write("fixture.ron", read("fixture.ron"));
    sandbox.ok("verify");
    sandbox.ok("import fixture.ron --archive from-fixture.sqlite");
    assert_eq!(
        sandbox.column("list", "title"),
        serde_json::json!([
            "Every kind of edit 树",
            "Two cases, case 1",
            "Two cases, case 2",
            "Wrong answer from ./a.out",
            "Copy"
        ])
    );

    for name in ["archive.sqlite", "from-fixture.sqlite"] {
        let archive = Archive::open(sandbox.path(name)).unwrap();
        let id = archive.ids().unwrap()[0];
        assert_eq!(archive.experiment(id).unwrap(), Experiment::from_ron(&read("fixture.ron")).unwrap());
        for (line, revision) in read("revisions.txt").lines().zip(1..) {
            let case = archive.case(id, Some(revision)).unwrap();
            let (position, names) = (case.position(), case.position().tree().node_names().collect::<Vec<_>>());
            let edges: Vec<_> = position.tree().edge_indices().collect();
            let shown = format!(
                "{} k {} root {} {names:?} {edges:?} {:?} {:?}",
                case.problem(),
                position.k(),
                position.root(),
                position.piles(),
                case.solution().values()
            );
            assert_eq!(shown, line);
        }
    }
}
