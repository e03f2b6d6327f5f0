//! Problems that are won by having an answer ready for each move, most of them along a matching.

use super::{entry, names, winning_nodes};
use crate::Error;
use crate::game::{Player, Verdict};
use crate::problem::{Answer, Asks, Case, Entry, Question};
use crate::solver::painting::{self, Painting};
use crate::solver::stones::{self, Stones};
use crate::solver::walk::{self, Walk};
use crate::tree::NodeId;

const MATCHING: &str = "matching";

pub(super) fn funny_game() -> Entry {
    fn lowest_flight(case: &Case) -> Result<String, Error> {
        Ok(match winning_nodes(case)?.first() {
            Some(&airport) => format!("First player wins flying to airport {}", case.position.tree.name(airport)),
            None => "First player loses".to_owned(),
        })
    }
    Entry {
        title: "Funny Game",
        source: "Timus 1045, POJ 2599",
        link: "https://acm.timus.ru/problem.aspx?space=1&num=1045",
        technique: MATCHING,
        example: Some(include_str!("../../../fixtures/follow-the-matching.ron")),
        description: "A token flies on and never returns. Give the lowest first flight that wins, if there is one.",
        objection: |position| {
            walk::has_crowded_node(position).then_some("The judge's nodes have at most 20 neighbours.")
        },
        repair: walk::thin_out,
        ..entry("funny-game", &Walk, "n:1..1000 root; edges", Answer::Own(Question::new(Asks::OwnRoot, lowest_flight)))
    }
}

pub(super) fn ron_and_hermione() -> Entry {
    const START: &str = "start";
    fn winners(case: &Case) -> Result<String, Error> {
        let solution = case.every_solution()?;
        let winner = |&start: &u64| {
            if solution.verdict(NodeId::new(start as usize)) == Some(Verdict::FIRST) { "Ron" } else { "Hermione" }
        };
        Ok(case.position.values(START).iter().map(winner).collect::<Vec<_>>().join("\n"))
    }
    let answer = Answer::Own(Question::new(Asks::EveryRoot, winners));
    let mut plain = entry("ron-and-hermione", &Walk, "n:2..2e5 q:1..n; edges; queries(@start)", answer);
    plain.input.has_queries_in_line = true;
    Entry {
        title: "Game on Tree (Hard)",
        source: "Codeforces 1970C3",
        link: "https://codeforces.com/problemset/problem/1970/C3",
        technique: MATCHING,
        example: Some(include_str!("../../../fixtures/a-leaf-can-win.ron")),
        description: "A stone slides on and never returns. Name the winner from each of the given starts.",
        first_player: Some("Ron"),
        query: Some(|position, index| Ok(position.rooted_at(NodeId::new(position.values(START)[index] as usize)))),
        ..plain
    }
}

pub(super) fn black_and_white_tree() -> Entry {
    Entry {
        title: "Black and White Tree",
        source: "AtCoder AGC014 D",
        link: "https://atcoder.jp/contests/agc014/tasks/agc014_d",
        technique: MATCHING,
        example: Some(include_str!("../../../fixtures/even-is-not-enough.ron")),
        description: "Nodes are painted white and black in turn, and a white one must end with no black neighbour. Name the winner.",
        first_player: Some("Takahashi"),
        sharpen: painting::sharpen,
        ..entry("black-and-white-tree", &Painting, "n:2..1e5; edges", Answer::at_root("First", "Second"))
    }
}

pub(super) fn tree_game_stones() -> Entry {
    fn winning_starts(case: &Case) -> Result<String, Error> {
        let solution = case.every_solution()?;
        let starts = case.position.tree.nodes().filter(|&start| solution.at(start).is_won_by(Player::First));
        Ok(names(case, starts, " "))
    }
    let answer = Answer::Own(Question::new(Asks::EveryRoot, winning_starts));
    Entry {
        title: "Tree Game",
        source: "AtCoder AGC010 F",
        link: "https://atcoder.jp/contests/agc010/tasks/agc010_f",
        technique: "stepping back",
        example: Some(include_str!("../../../fixtures/only-downhill.ron")),
        description: "A piece pays a stone for each step. List the nodes from which the first player wins.",
        first_player: Some("Takahashi"),
        sharpen: stones::sharpen,
        ..entry("tree-game-stones", &Stones, "n:2..3000; nodes(pile:0..1e9); edges", answer)
    }
}
