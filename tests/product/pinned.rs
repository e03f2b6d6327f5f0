//! What a release promised, by problem. The first snapshot is what commit c2173fc gives, and is never updated.

use std::fmt::Write;

use nimgrove::{Case, Position, Problem, Tree};

use crate::sandbox::Sandbox;

const RELEASED_PROBLEMS: [&str; 5] = ["christmas-game", "play-on-tree", "game-on-tree", "a-tree-game", "stair-game"];
const SHAPES: [&str; 8] = ["uniform", "random", "deep", "path", "star", "caterpillar", "broom", "binary"];

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..16].to_owned()
}

#[test]
fn seeded_tests_hashes_and_exports_are_as_released() {
    let mut pins = String::new();
    for problem in RELEASED_PROBLEMS {
        let sandbox = Sandbox::new();
        let mut pin = |what: &str, text: &str| writeln!(pins, "{problem} {what} {}", digest(text)).unwrap();
        let own_flags = match problem {
            "christmas-game" => "--k 3 --max-pile 9",
            "game-on-tree" => "",
            _ => "--cases 2",
        };
        let generate = |flags: String| sandbox.ok(&format!("gen --problem {problem} --nodes 31 --seed 2026 {flags}"));
        let tests = SHAPES.map(|shape| {
            generate(format!("--shape {shape}")) + &generate(format!("--shape {shape} {own_flags} --losing-root 4"))
        });
        pin("gen", &tests.concat());

        sandbox.write("test.in", generate("--shape deep".to_owned()));
        sandbox.ok(&format!("import test.in --problem {problem}"));
        let history = "(change: \"a\", add_nodes: [\"x\"], add_edges: [(2, \"x\")], piles: {2: 5}, k: 2, root: 2), (remove_nodes: [3])";
        sandbox.write(
            "history.ron",
            format!(
                "(problem: \"{problem}\", position: (edges: [(1, 2), (3, 2)], piles: [1, 0, 2]), history: [{history}])"
            ),
        );
        sandbox.ok("import history.ron");
        for (what, select) in [
            ("identity", "SELECT group_concat(hex(identity)) FROM experiments"),
            ("arrival", "SELECT group_concat(hex(arrival)) FROM experiments"),
            ("positions", "SELECT group_concat(hex(position)) FROM positions"),
            ("patches", "SELECT group_concat(hex(patch)) FROM revisions"),
        ] {
            pin(what, &sandbox.sql().query_row(select, [], |row| row.get::<_, String>(0)).unwrap());
        }
        for format in ["ron", "csv", "dot", "svg"] {
            pin(
                format,
                &["1@1", "2@2"].map(|revision| sandbox.ok(&format!("export {revision} --format {format}"))).concat(),
            );
        }
        pin("judge", &sandbox.ok("export 1 --format judge"));
        for line in ["moves test.in", "sweep test.in", "sweep test.in --summary", "solve test.in --root 5"] {
            pin(line, &sandbox.ok(&format!("{line} --problem {problem}")));
        }
        pin("list and compare", &(sandbox.ok("list") + &sandbox.ok("compare 2@1 2")));
    }
    insta::assert_snapshot!(pins);
}

/// These may improve between releases, but not by accident.
#[cfg(unix)]
#[test]
fn the_tests_of_pack_and_stress_follow_from_their_seed() {
    let mut pins = String::new();
    for problem in RELEASED_PROBLEMS {
        let sandbox = Sandbox::new();
        if problem != "stair-game" {
            sandbox.ok(&format!("pack tests --problem {problem} --seed 5 --max-nodes 60"));
            writeln!(pins, "{problem} pack {}", digest(&sandbox.shell("cat tests/*").out)).unwrap();
        }
        // It is right until a test has more than a few lines.
        let solve = format!("'{}' solve - --problem {problem}", crate::sandbox::BINARY);
        sandbox.write(
            "solution.sh",
            format!("test=$(cat); [ $(echo \"$test\" | wc -l) -lt 9 ] && echo \"$test\" | {solve}"),
        );
        let ran =
            sandbox.run(&format!("stress --problem {problem} --seed 5 --runs 40 --shrink-time 100 -- sh solution.sh"));
        writeln!(pins, "{problem} stress {} {}", digest(&ran.out), ran.out.lines().next().unwrap()).unwrap();
    }
    insta::assert_snapshot!(pins);
}

#[test]
fn the_library_answers_as_released() {
    let tree = || Tree::from_edges([("a", "b"), ("b", "c"), ("b", "d"), ("d", "e")]).unwrap();
    let position = Position::new(tree())
        .with_piles(vec![1, 2, 3, 0, u64::MAX])
        .unwrap()
        .with_k(2)
        .unwrap()
        .with_root("d")
        .unwrap();
    assert_eq!((position.k(), position.root(), position.depths()), (2, "d".to_owned(), vec![2, 1, 2, 0, 1]));
    assert_eq!(Position::new(tree()).with_k(1).unwrap(), Position::new(tree()));
    assert_eq!(Problem::all().take(5).map(Problem::name).collect::<Vec<_>>(), RELEASED_PROBLEMS);
    let lines = Problem::all().take(5).map(|problem| {
        let case = Case::new(problem, position.clone());
        let (solution, bare) = (case.solution(), Case::new(problem, Position::new(tree())));
        assert_eq!(case.position(), &position);
        let sweep = case.sweep(1..=4).ok();
        format!(
            "{:?} {} {} {:?} {sweep:?} {:?}\n",
            solution.values(),
            solution.winning_roots(),
            case.grundy(),
            case.answer(),
            bare.position().piles()
        )
    });
    insta::assert_snapshot!(lines.collect::<String>());
}
