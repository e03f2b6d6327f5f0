//! The judges' problems. A new one over an existing game is one more entry.

use super::Limits;
use crate::solver::Game;

#[derive(Debug)]
pub(crate) struct Entry {
    /// As typed on the command line and stored in files.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) source: &'static str,
    pub(crate) link: &'static str,
    pub(crate) description: &'static str,
    pub(crate) game: Game,
    /// The judge's name for the first player, if it has one.
    pub(crate) first_player: Option<&'static str>,
    pub(crate) input: Input,
    pub(crate) answer: Answer,
    pub(crate) limits: Limits,
}

/// A case is `n`, then k, the edges and the piles, as far as the problem has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Input {
    pub(crate) case_count: CaseCount,
    /// Without it k is 1.
    pub(crate) k: bool,
    /// Without them the tree is the path 1..n.
    pub(crate) edges: bool,
}

/// Whether a test starts with its number of cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CaseCount {
    Never,
    Always,
    /// The judge has it, but copies of the problem without it are about.
    Usually,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// `1` or `0` for each root, on one line.
    EveryRoot,
    /// Winning roots over all roots, modulo a prime.
    ShareOfRoots,
    /// One of two words, for root 1.
    AtRoot { first: &'static str, second: &'static str },
}

const ALICE_OR_BOB: Answer = Answer::AtRoot { first: "Alice", second: "Bob" };
const BILLION: u64 = 1_000_000_000;

/// Where a text fits several problems, the earliest is preselected.
pub(super) static CATALOGUE: [Entry; 5] = [
    Entry {
        name: "christmas-game",
        title: "Christmas Game",
        source: "Codeforces 1498F",
        link: "https://codeforces.com/problemset/problem/1498/F",
        description: "Presents climb k levels at a time. Say for every root whether the first player wins.",
        game: Game::Staircase,
        first_player: Some("Alice"),
        input: Input { case_count: CaseCount::Never, k: true, edges: true },
        answer: Answer::EveryRoot,
        limits: Limits { k: 20, pile: BILLION, ..Limits::one_case(3, 100_000) },
    },
    Entry {
        name: "play-on-tree",
        title: "Play on Tree",
        source: "HDU multi-university 2023, round 1, L",
        link: "https://acm.hdu.edu.cn/",
        description: "Subtrees are deleted in turn. Give the chance that the first player wins at a random root, \
            modulo 1,000,000,007.",
        game: Game::Hackenbush,
        first_player: Some("B"),
        input: Input { case_count: CaseCount::Usually, k: false, edges: true },
        answer: Answer::ShareOfRoots,
        // The statement bounds neither the cases nor their sum.
        limits: Limits { cases: 10, total_nodes: 400_000, ..Limits::one_case(1, 200_000) },
    },
    Entry {
        name: "game-on-tree",
        title: "Game on Tree",
        source: "AtCoder AGC017 D",
        link: "https://atcoder.jp/contests/agc017/tasks/agc017_d",
        description: "Edges are cut in turn, and the part with node 1 stays. Name the winner.",
        game: Game::Hackenbush,
        first_player: Some("Alice"),
        input: Input { case_count: CaseCount::Never, k: false, edges: true },
        answer: ALICE_OR_BOB,
        limits: Limits::one_case(2, 100_000),
    },
    Entry {
        name: "a-tree-game",
        title: "A Tree Game",
        source: "HDU 3094, HackerRank Deforestation",
        link: "https://acm.hdu.edu.cn/showproblem.php?pid=3094",
        description: "Edges are cut in turn, and the part with node 1 stays. Name the winner of each case.",
        game: Game::Hackenbush,
        first_player: Some("Alice"),
        input: Input { case_count: CaseCount::Always, k: false, edges: true },
        answer: ALICE_OR_BOB,
        // The size is HDU's, the number of cases HackerRank's, and the sum ours.
        limits: Limits {
            cases: 100,
            total_nodes: 200_000,
            smaller_judge: Some(("HackerRank's Deforestation", 500)),
            ..Limits::one_case(1, 100_000)
        },
    },
    Entry {
        name: "stair-game",
        title: "Stair Game",
        source: "CSES 1099",
        link: "https://cses.fi/problemset/task/1099",
        description: "Balls go down one stair at a time and rest on stair 1. Name the winner of each case.",
        game: Game::Staircase,
        first_player: None,
        input: Input { case_count: CaseCount::Always, k: false, edges: false },
        answer: Answer::AtRoot { first: "first", second: "second" },
        limits: Limits { pile: BILLION, cases: 200_000, ..Limits::one_case(1, 200_000) },
    },
];
