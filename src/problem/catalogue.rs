//! The judges' problems. A new one over an existing game is one more entry.

use std::sync::LazyLock;

use super::answer::MODULUS;
use super::{Answer, Asks, Case, Entry, Limits, Question};
use crate::Error;
use crate::game::{Engine, Game, Player, Value};
use crate::solver::chase::Chase;
use crate::solver::hackenbush::Hackenbush;
use crate::solver::red_blue::{self, RedBlue};
use crate::solver::staircase::Staircase;
use crate::solver::stones::{self, Stones};
use crate::solver::tag::{self, Tag};

const ALICE_OR_BOB: Answer = Answer::at_root("Alice", "Bob");

/// Where a text fits several problems, the earliest is preselected.
pub(super) static CATALOGUE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    vec![
        christmas_game(),
        play_on_tree(),
        game_on_tree(),
        a_tree_game(),
        stair_game(),
        chef_tree_game(),
        tree_game_stones(),
        tree_tag(),
        playing_tag(),
    ]
});

fn entry(name: &'static str, rules: &'static dyn Engine, input: &str, answer: Answer) -> Entry {
    Entry::new(name, Game(rules), input.parse().expect("every test run reads the catalogue's specs"), answer)
}

fn christmas_game() -> Entry {
    let input = "n:3..1e5 k:1..20; edges; nodes(pile:0..1e9)";
    Entry {
        title: "Christmas Game",
        source: "Codeforces 1498F",
        link: "https://codeforces.com/problemset/problem/1498/F",
        description: "Presents climb k levels at a time. Say for every root whether the first player wins.",
        first_player: Some("Alice"),
        ..entry("christmas-game", &Staircase, input, Answer::EveryRoot(["1", "0", "0"]))
    }
}

fn play_on_tree() -> Entry {
    /// By Fermat's little theorem. No tree is as large as the modulus.
    fn inverse(number: u64) -> u64 {
        (0..u64::BITS).rev().fold(1, |power, bit| {
            let squared = power * power % MODULUS;
            if (MODULUS - 2) >> bit & 1 == 1 { squared * number % MODULUS } else { squared }
        })
    }
    let share = |case: &Case| {
        Ok((case.every_solution()?.winning_roots() as u64 * inverse(case.nodes() as u64) % MODULUS).to_string())
    };
    let fraction =
        |case: &Case| format!("That is {}/{}, modulo 1,000,000,007.", case.solution().winning_roots(), case.nodes());
    let answer = Answer::Own(Question { remark: Some(fraction), ..Question::new(Asks::EveryRoot, share) });
    // The statement bounds neither the cases nor their sum.
    let plain = entry("play-on-tree", &Hackenbush, "t:1..10; n:1..2e5; edges", answer);
    Entry {
        title: "Play on Tree",
        source: "HDU multi-university 2023, round 1, L",
        link: "https://acm.hdu.edu.cn/",
        description: "Subtrees are deleted in turn. Give the chance that the first player wins at a random root, \
            modulo 1,000,000,007.",
        first_player: Some("B"),
        may_omit_case_count: true,
        limits: Limits { total_nodes: 400_000, ..plain.limits },
        ..plain
    }
}

fn game_on_tree() -> Entry {
    Entry {
        title: "Game on Tree",
        source: "AtCoder AGC017 D",
        link: "https://atcoder.jp/contests/agc017/tasks/agc017_d",
        description: "Edges are cut in turn, and the part with node 1 stays. Name the winner.",
        first_player: Some("Alice"),
        ..entry("game-on-tree", &Hackenbush, "n:2..1e5; edges", ALICE_OR_BOB)
    }
}

fn a_tree_game() -> Entry {
    // The size is HDU's, the number of cases HackerRank's, and the sum ours.
    let plain = entry("a-tree-game", &Hackenbush, "t:1..100; n:1..1e5; edges", ALICE_OR_BOB);
    Entry {
        title: "A Tree Game",
        source: "HDU 3094, HackerRank Deforestation",
        link: "https://acm.hdu.edu.cn/showproblem.php?pid=3094",
        description: "Edges are cut in turn, and the part with node 1 stays. Name the winner of each case.",
        first_player: Some("Alice"),
        limits: Limits {
            total_nodes: 200_000,
            smaller_judge: Some(("HackerRank's Deforestation", 500)),
            ..plain.limits
        },
        ..plain
    }
}

fn stair_game() -> Entry {
    let input = "t:1..2e5; n:1..2e5; nodes(pile:0..1e9)";
    Entry {
        title: "Stair Game",
        source: "CSES 1099",
        link: "https://cses.fi/problemset/task/1099",
        description: "Balls go down one stair at a time and rest on stair 1. Name the winner of each case.",
        ..entry("stair-game", &Staircase, input, Answer::at_root("first", "second"))
    }
}

fn chef_tree_game() -> Entry {
    fn both_starts(case: &Case) -> Result<String, Error> {
        let Some(Value::Number(value)) = case.outcome()?.value else { return Err(Error::new("the game has no value")) };
        let name = |is_chef: bool| if is_chef { "Chef" } else { "Ksen" };
        Ok(format!("{} {}", name(value.sign().is_gt()), name(value.sign().is_ge())))
    }
    let answer = Answer::Own(Question::new(Asks::OwnRoot, both_starts));
    Entry {
        title: "Chef and Tree Game",
        source: "CodeChef GERALD08",
        link: "https://www.codechef.com/problems/GERALD08",
        description: "Chef cuts black edges and Ksen white ones. Name the winner when Chef starts, and when Ksen does.",
        first_player: Some("Chef"),
        sharpen: red_blue::sharpen,
        ..entry("chef-tree-game", &RedBlue, "t:1..1000; n:1..1e5; edges(c:0..1)", answer)
    }
}

fn tree_game_stones() -> Entry {
    fn winning_starts(case: &Case) -> Result<String, Error> {
        let (tree, solution) = (&case.position.tree, case.every_solution()?);
        let starts = tree.nodes().filter(|&start| solution.at(start).is_won_by(Player::First));
        Ok(starts.map(|start| tree.name(start).to_string()).collect::<Vec<_>>().join(" "))
    }
    let answer = Answer::Own(Question::new(Asks::EveryRoot, winning_starts));
    Entry {
        title: "Tree Game",
        source: "AtCoder AGC010 F",
        link: "https://atcoder.jp/contests/agc010/tasks/agc010_f",
        description: "A piece pays a stone for each step. List the nodes from which the first player wins.",
        first_player: Some("Takahashi"),
        sharpen: stones::sharpen,
        ..entry("tree-game-stones", &Stones, "n:2..3000; nodes(pile:0..1e9); edges", answer)
    }
}

fn tree_tag() -> Entry {
    Entry {
        title: "Tree Tag",
        source: "Codeforces 1404B",
        link: "https://codeforces.com/problemset/problem/1404/B",
        description: "Alice jumps up to da edges and Bob up to db. Say whether she can ever land on him.",
        first_player: Some("Alice"),
        objection: |position| {
            (position.root == position.marked("b")).then_some("The judge starts the two on different nodes.")
        },
        sharpen: tag::sharpen,
        ..entry("tree-tag", &Tag, "t:1..1e4; n:2..1e5 root @b da:1..n-1 db:1..n-1; edges", ALICE_OR_BOB)
    }
}

fn playing_tag() -> Entry {
    Entry {
        title: "Playing Tag on Tree",
        source: "AtCoder ABC148 F",
        link: "https://atcoder.jp/contests/abc148/tasks/abc148_f",
        description: "A runner and a chaser step in turn. Count the chaser's steps until they meet.",
        first_player: Some("Takahashi"),
        objection: |position| {
            (position.root == position.marked("v")).then_some("The judge starts the two on different nodes.")
        },
        ..entry("playing-tag", &Chase, "n:2..1e5 root @v; edges", Answer::at_root("", ""))
    }
}
