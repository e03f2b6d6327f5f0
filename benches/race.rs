//! `nimgrove solve` against `wc -w`, against other programs, and against itself on larger trees.
//!
//! The sections are `reading`, `sweep` and `scaling`. `PROBLEM PROGRAM [ARGUMENT...]` races one program.

mod common;

use std::process::Stdio;

use common::process::{Entrant, medians, test};
use common::{BINARY, SHAPES};
use tempfile::NamedTempFile;

const WC: &[&str] = &["wc", "-w"];
const CHRISTMAS: &str = "--k 20 --max-pile 1000000000";

/// Each problem's largest test, as its nodes and more flags of `gen`.
const LARGEST: [(&str, usize, &str); 19] = [
    ("christmas-game", 100_000, CHRISTMAS),
    ("play-on-tree", 199_999, "--cases 3"),
    ("game-on-tree", 99_999, ""),
    ("a-tree-game", 99_999, "--cases 4"),
    ("stair-game", 200_000, "--max-pile 1000000000"),
    ("move-the-coins", 50_000, "--max-pile 20"),
    ("sagheer-apple-tree", 100_000, "--max-pile 10000000"),
    ("move-the-coins-2", 300_000, "--max-pile 16"),
    ("game-of-cs", 1000, "--cases 500 --max-pile 1000000000"),
    ("mashtali", 300_000, ""),
    ("chef-tree-game", 100_000, "--cases 2"),
    ("combat-on-a-tree", 100_000, ""),
    ("funny-game", 1000, ""),
    ("ron-and-hermione", 200_000, ""),
    ("black-and-white-tree", 100_000, ""),
    ("tree-game-stones", 3000, "--max-pile 1000000000"),
    ("removing-coins", 200_000, ""),
    ("tree-tag", 100_000, "--set da=2 --set db=5"),
    ("playing-tag", 100_000, ""),
];

fn heading(title: &str) {
    println!("| {title} | {} |\n|---{}|", SHAPES.join(" | "), "|--:".repeat(SHAPES.len()));
}

fn row(title: &str, cell: impl Fn(&str) -> String) {
    println!("| {title} | {} |", SHAPES.map(cell).join(" | "));
}

fn in_runs_of_wc(command: &[&str], input: &NamedTempFile) -> String {
    let [_, (time, ratio)] = medians([Entrant(WC, input), Entrant(command, input)]);
    format!("{ratio:.2} ({time:.1} ms)")
}

fn reading() {
    heading("solve / wc -w");
    for (problem, nodes, more) in LARGEST {
        let solve = [BINARY, "solve", "--problem", problem];
        row(problem, |shape| in_runs_of_wc(&solve, &test(problem, shape, nodes, more)));
    }
}

fn sweep() {
    heading("sweep / wc -w");
    let sweep = [BINARY, "sweep", "--problem", "christmas-game", "--k", "1..100", "--summary"];
    row("100 values of k", |shape| in_runs_of_wc(&sweep, &test("christmas-game", shape, 100_000, CHRISTMAS)));
}

fn race(problem: &str, rival: &[&str]) {
    let &(_, nodes, more) = LARGEST.iter().find(|entry| entry.0 == problem).expect("it is a built-in problem");
    let solve = [BINARY, "solve", "--problem", problem];
    row(&format!("{problem}: theirs / ours"), |shape| {
        // On the largest tests one player nearly always wins, so the answers are also compared on small ones.
        let small = (1..=8).map(|seed| test(problem, shape, 6 + seed, &format!("--seed {seed}")));
        let tests: Vec<_> = [test(problem, shape, nodes, more)].into_iter().chain(small).collect();
        for input in &tests {
            match Entrant(rival, input).answer() {
                None => return "it fails".to_owned(),
                theirs if theirs != Entrant(&solve, input).answer() => return "answers differ".to_owned(),
                Some(_) => {}
            }
        }
        let [_, (_, ratio)] = medians([Entrant(&solve, &tests[0]), Entrant(rival, &tests[0])]);
        format!("{ratio:.1}")
    });
}

/// By GNU time, where there is one.
fn peak_bytes(solve: &[&str], input: &NamedTempFile) -> Option<usize> {
    let mut timed = Entrant(&[&["time", "-f", "%M"], solve].concat(), input).command();
    let output = timed.stdout(Stdio::null()).stderr(Stdio::piped()).output().ok()?;
    Some(String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<usize>().ok()? * 1024)
}

fn scaling() {
    heading("time at 1,000,000 nodes / 100,000; bytes a node");
    for (problem, more) in [("christmas-game", CHRISTMAS), ("play-on-tree", "")] {
        let solve = [BINARY, "solve", "--problem", problem];
        row(problem, |shape| {
            let [small, large] = [100_000, 1_000_000].map(|nodes| test(problem, shape, nodes, more));
            let [_, (_, ratio)] = medians([Entrant(&solve, &small), Entrant(&solve, &large)]);
            let memory = peak_bytes(&solve, &large).map_or("?".to_owned(), |bytes| (bytes / 1_000_000).to_string());
            format!("{ratio:.1}; {memory} B")
        });
    }
    let deep = test("christmas-game", "deep", 100_000, CHRISTMAS);
    let [_, (_, ratio)] =
        medians([Entrant(&[BINARY, "solve", "--k", "1"], &deep), Entrant(&[BINARY, "solve", "--k", "5000"], &deep)]);
    println!("k = 5,000 against k = 1, on a deep tree: {ratio:.2}");
}

fn main() {
    match common::arguments().iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        [problem, rival @ ..] if problem.parse::<nimgrove::Problem>().is_ok() && !rival.is_empty() => {
            heading("problem");
            race(problem, rival);
        }
        _ => common::run_sections(&[("reading", reading), ("sweep", sweep), ("scaling", scaling)]),
    }
}
