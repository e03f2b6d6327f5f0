//! Whole processes, run in turn, as median ratios.
//!
//! `cargo bench --bench race -- PROBLEM PROGRAM [ARGUMENT...]` races `nimgrove solve` against a program.
//! With no arguments it races Nimgrove against itself, to show how it scales.

mod common;

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Instant;

use common::{BINARY, generated, middle};
use tempfile::NamedTempFile;

const SHAPES: [&str; 5] = ["random", "path", "star", "binary", "deep"];
const ROUNDS: usize = 31;
const LARGE_PILES: &str = "--max-pile 1000000000";

/// A command with a test on its standard input.
#[derive(Clone, Copy)]
struct Entrant<'a>(&'a [&'a str], &'a NamedTempFile);

impl Entrant<'_> {
    fn command(self) -> Command {
        let mut command = Command::new(self.0[0]);
        command.args(&self.0[1..]).stdin(File::open(self.1).unwrap()).stderr(Stdio::null());
        command
    }

    fn answer(self) -> Vec<String> {
        let output = self.command().output().unwrap_or_else(|error| panic!("{} cannot be started: {error}", self.0[0]));
        assert!(output.status.success(), "{} ended with {}; it may need ulimit -s unlimited", self.0[0], output.status);
        String::from_utf8_lossy(&output.stdout).split_whitespace().map(str::to_owned).collect()
    }

    fn milliseconds(self) -> f64 {
        let (mut command, started) = (self.command(), Instant::now());
        assert!(command.stdout(Stdio::null()).status().unwrap().success());
        started.elapsed().as_secs_f64() * 1000.0
    }
}

/// Each entrant's median time, and the median of its times over those of the first in the same round.
fn medians<const N: usize>(entrants: [Entrant<'_>; N]) -> [(f64, f64); N] {
    let rounds: Vec<[f64; N]> = (0..ROUNDS).map(|_| entrants.map(Entrant::milliseconds)).collect();
    let median = |of: &dyn Fn(&[f64; N]) -> f64| middle(rounds.iter().map(of).collect());
    std::array::from_fn(|entrant| (median(&|round| round[entrant]), median(&|round| round[entrant] / round[0])))
}

fn test(problem: &str, shape: &str, nodes: usize, more: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, generated(problem, shape, nodes, more)).unwrap();
    file
}

fn race(problem: &str, rival: &[&str]) {
    // With large piles, or an even tree, nearly every root wins, so agreement is also checked with tiny piles.
    let (nodes, timed, telling) = match problem {
        "christmas-game" => (100_000, format!("--k 20 {LARGE_PILES}"), "--k 2 --max-pile 1"),
        "play-on-tree" => (199_999, "--cases 3".to_owned(), "--cases 2 --seed 2"),
        "game-on-tree" => (99_999, String::new(), "--losing-root 1"),
        _ => (499, "--cases 10".to_owned(), "--cases 10 --losing-root 1"),
    };
    let (solve, sweep) = ([BINARY, "solve", "--problem", problem], [BINARY, "sweep", "--k", "1..100", "--summary"]);
    println!(
        "| {problem} | ours, ms | theirs, ms | theirs / ours | ours / wc -w | theirs / our sweep |\n|---|--:|--:|--:|--:|--:|"
    );
    for shape in SHAPES {
        let [timed, telling] = [timed.as_str(), telling].map(|more| test(problem, shape, nodes, more));
        for input in [&timed, &telling] {
            assert!(
                Entrant(&solve, input).answer() == Entrant(rival, input).answer(),
                "the answers differ on a {shape} tree"
            );
        }
        let [(ours, _), (theirs, ratio), (_, floor)] =
            medians([&solve, rival, &["wc", "-w"]].map(|command| Entrant(command, &timed)));
        let swept =
            (problem == "christmas-game").then(|| medians([&sweep, rival].map(|command| Entrant(command, &timed))));
        let swept = swept.map_or(String::new(), |[_, (_, ratio)]| format!("{ratio:.1}"));
        println!("| {shape} | {ours:.1} | {theirs:.1} | {ratio:.1} | {:.2} | {swept} |", 1.0 / floor);
    }
    println!("The answers agree on every shape.");
}

/// By GNU time, where there is one.
fn bytes_a_node(solve: &[&str], input: &NamedTempFile, nodes: usize) -> Option<usize> {
    let output = Entrant(&[&["time", "-f", "%M"], solve].concat(), input)
        .command()
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .output()
        .ok()?;
    Some(String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<usize>().ok()? * 1024 / nodes)
}

fn scaling() {
    let deep = test("christmas-game", "deep", 100_000, LARGE_PILES);
    let [_, (_, ratio)] =
        medians([Entrant(&[BINARY, "solve", "--k", "1"], &deep), Entrant(&[BINARY, "solve", "--k", "5000"], &deep)]);
    println!("k = 5,000 against k = 1, on a deep tree: {ratio:.2}\n");
    println!("| problem | shape | time, 1M / 100k nodes | bytes a node at 1M | at 10M |\n|---|---|--:|--:|--:|");
    for (problem, more) in [("christmas-game", format!("--k 20 {LARGE_PILES}")), ("play-on-tree", String::new())] {
        let solve = [BINARY, "solve", "--problem", problem];
        for shape in SHAPES {
            let [small, large, largest] =
                [100_000, 1_000_000, 10_000_000].map(|nodes| (test(problem, shape, nodes, &more), nodes));
            let [_, (_, ratio)] = medians([Entrant(&solve, &small.0), Entrant(&solve, &large.0)]);
            let [large, largest] = [large, largest].map(|(input, nodes)| {
                bytes_a_node(&solve, &input, nodes).map_or("?".to_owned(), |bytes| bytes.to_string())
            });
            println!("| {problem} | {shape} | {ratio:.1} | {large} | {largest} |");
        }
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        [] => scaling(),
        [problem, rival @ ..] if !rival.is_empty() => race(problem, rival),
        _ => eprintln!("usage: cargo bench --bench race -- PROBLEM PROGRAM [ARGUMENT...]"),
    }
}
