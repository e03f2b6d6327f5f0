//! Problems in which a move cuts the tree into parts that are games of their own.

use super::{ALICE_OR_BOB, entry, names, winning_nodes};
use crate::Error;
use crate::game::{Player, Value};
use crate::position::K;
use crate::problem::answer::MODULUS;
use crate::problem::{Answer, Asks, Case, Entry, Limits, Question};
use crate::solver::hackenbush::Hackenbush;
use crate::solver::path_picking::{self, PathPicking};
use crate::solver::pinned::{self, Pinned};
use crate::solver::red_blue::{self, RedBlue};
use crate::solver::thick_edges::ThickEdges;
use crate::tree::NodeId;

const CUTTING: &str = "cutting";

pub(super) fn play_on_tree() -> Entry {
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
        technique: CUTTING,
        example: Some(include_str!("../../../fixtures/chains-of-one-two-three.ron")),
        description: "Subtrees are deleted in turn. Give the chance that the first player wins at a random root, \
            modulo 1,000,000,007.",
        first_player: Some("B"),
        may_omit_case_count: true,
        limits: Limits { total_nodes: 400_000, ..plain.limits },
        ..plain
    }
}

pub(super) fn game_on_tree() -> Entry {
    Entry {
        title: "Game on Tree",
        source: "AtCoder AGC017 D",
        link: "https://atcoder.jp/contests/agc017/tasks/agc017_d",
        technique: CUTTING,
        example: Some(include_str!("../../../fixtures/a-fork-is-a-chain.ron")),
        description: "Edges are cut in turn, and the part with node 1 stays. Name the winner.",
        first_player: Some("Alice"),
        ..entry("game-on-tree", &Hackenbush, "n:2..1e5; edges", ALICE_OR_BOB)
    }
}

pub(super) fn a_tree_game() -> Entry {
    // The size is HDU's, the number of cases HackerRank's, and the sum ours.
    let plain = entry("a-tree-game", &Hackenbush, "t:1..100; n:1..1e5; edges", ALICE_OR_BOB);
    Entry {
        title: "A Tree Game",
        source: "HDU 3094, HackerRank Deforestation",
        link: "https://acm.hdu.edu.cn/showproblem.php?pid=3094",
        technique: CUTTING,
        example: Some(include_str!("../../../fixtures/one-move-wins.ron")),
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

pub(super) fn chef_tree_game() -> Entry {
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
        technique: CUTTING,
        example: Some(include_str!("../../../fixtures/half-a-move.ron")),
        description: "Chef cuts black edges and Ksen white ones. Name the winner when Chef starts, and when Ksen does.",
        first_player: Some("Chef"),
        sharpen: red_blue::sharpen,
        ..entry("chef-tree-game", &RedBlue, "t:1..1000; n:1..1e5; edges(c:0..1)", answer)
    }
}

pub(super) fn game_of_cs() -> Entry {
    let plain = entry(
        "game-of-cs",
        &ThickEdges,
        "from 0; t:1..500; n:2..1000; edges(w:1..1e9)",
        Answer::at_root("Emily", "Jolly"),
    );
    Entry {
        title: "Game of CS",
        source: "LightOJ 1355",
        link: "https://lightoj.com/problem/game-of-cs",
        technique: CUTTING,
        example: Some(include_str!("../../../fixtures/three-is-not-one.ron")),
        description: "Edges are worn down one unit at a time, and break at 0. Name the winner of each case.",
        first_player: Some("Emily"),
        case_label: Some(|number| format!("Case {number}: ")),
        // The statement does not bound the sum.
        limits: Limits { total_nodes: 500_000, ..plain.limits },
        ..plain
    }
}

pub(super) fn mashtali() -> Entry {
    fn digit(first_wins: bool) -> char {
        if first_wins { '1' } else { '2' }
    }
    let one_by_one = |case: &Case| {
        let with_pins = |pins: usize| case.variant(case.position.clone().with_number(K, pins as i128)).outcome();
        (1..=case.nodes()).map(|pins| Ok(digit(with_pins(pins)?.is_won_by(Player::First)))).collect()
    };
    let at_once =
        |case: &Case| Ok(pinned::values_by_pins(&case.position).into_iter().map(|value| digit(value != 0)).collect());
    let answer = Answer::Own(Question { by_search: Some(one_by_one), ..Question::new(Asks::EveryNumber, at_once) });
    Entry {
        title: "Mashtali vs AtCoder",
        source: "Codeforces 1610I",
        link: "https://codeforces.com/problemset/problem/1610/I",
        technique: CUTTING,
        example: Some(include_str!("../../../fixtures/the-core-fuses.ron")),
        description: "Nodes 1 to k are pinned, and what is cut loose from all of them falls. For each k, print 1 if the \
            first player wins, or 2.",
        sharpen: pinned::sharpen,
        ..entry("mashtali", &Pinned, "n:1..3e5; edges", answer)
    }
}

pub(super) fn combat_on_a_tree() -> Entry {
    fn lines(case: &Case, picks: Vec<NodeId>) -> String {
        if picks.is_empty() { "-1".to_owned() } else { names(case, picks.into_iter(), "\n") }
    }
    let answer = Answer::Own(Question {
        by_search: Some(|case| Ok(lines(case, winning_nodes(case)?))),
        ..Question::new(Asks::OwnRoot, |case| Ok(lines(case, path_picking::winning_picks(&case.position))))
    });
    Entry {
        title: "Combat on a tree",
        source: "SPOJ COT3",
        link: "https://www.spoj.com/problems/COT3/",
        technique: CUTTING,
        example: Some(include_str!("../../../fixtures/leave-two-equal-games.ron")),
        description: "A pick blackens a white node and all above it. List every first pick that wins, or print -1.",
        ..entry("combat-on-a-tree", &PathPicking, "n:1..1e5; nodes(c:0..1); edges", answer)
    }
}
