//! Problems in which piles move along the tree, and some of them are Nim heaps.

use super::entry;
use crate::Error;
use crate::game::{Player, Verdict};
use crate::position::Place;
use crate::problem::answer::MODULUS;
use crate::problem::{Answer, Asks, Case, Entry, Question};
use crate::solver::apples::{self, Apples};
use crate::solver::climbing_coins::ClimbingCoins;
use crate::solver::staircase::{Staircase, rehanging};

const STAIRCASE: &str = "staircase";

pub(super) fn christmas_game() -> Entry {
    let input = "n:3..1e5 k:1..20; edges; nodes(pile:0..1e9)";
    Entry {
        title: "Christmas Game",
        source: "Codeforces 1498F",
        link: "https://codeforces.com/problemset/problem/1498/F",
        technique: STAIRCASE,
        example: Some(include_str!("../../../fixtures/first-steps.ron")),
        description: "Presents climb k levels at a time. Say for every root whether the first player wins.",
        first_player: Some("Alice"),
        ..entry("christmas-game", &Staircase, input, Answer::EveryRoot(["1", "0", "0"]))
    }
}

pub(super) fn stair_game() -> Entry {
    let input = "t:1..2e5; n:1..2e5; nodes(pile:0..1e9)";
    Entry {
        title: "Stair Game",
        source: "CSES 1099",
        link: "https://cses.fi/problemset/task/1099",
        technique: STAIRCASE,
        example: Some(include_str!("../../../fixtures/five-stairs.ron")),
        description: "Balls go down one stair at a time and rest on stair 1. Name the winner of each case.",
        ..entry("stair-game", &Staircase, input, Answer::at_root("first", "second"))
    }
}

pub(super) fn move_the_coins() -> Entry {
    fn lines(first_wins: impl Iterator<Item = Option<bool>>) -> String {
        first_wins
            .map(|wins| wins.map_or("INVALID", |wins| if wins { "YES" } else { "NO" }))
            .collect::<Vec<_>>()
            .join("\n")
    }
    fn one_by_one(case: &Case) -> Result<String, Error> {
        let wins = |index: usize| {
            let changed = rehanging::after_query(&case.position, index).ok();
            changed.map(|position| Ok(case.variant(position).outcome()?.is_won_by(Player::First))).transpose()
        };
        Ok(lines((0..case.position.count_at(Place::Queries)).map(wins).collect::<Result<Vec<_>, Error>>()?.into_iter()))
    }
    let at_once = |case: &Case| match case.position.k() {
        1 => Ok(lines(rehanging::values_after_queries(&case.position).into_iter().map(|value| Some(value? != 0)))),
        _ => one_by_one(case),
    };
    let answer = Answer::Own(Question { by_search: Some(one_by_one), ..Question::new(Asks::OwnRoot, at_once) });
    Entry {
        title: "Move the Coins",
        source: "HackerRank move-the-coins",
        link: "https://www.hackerrank.com/challenges/move-the-coins/problem",
        technique: STAIRCASE,
        example: Some(include_str!("../../../fixtures/one-subtree-changes-step.ron")),
        description: "Coins climb one level at a time. Each query hangs u from v, for itself alone: does the first player win then?",
        query: Some(rehanging::after_query),
        objection: rehanging::objection,
        repair: rehanging::repair,
        ..entry("move-the-coins", &Staircase, "n:2..5e4; nodes(pile:0..20); edges; q:1..5e4; queries(@u @v)", answer)
    }
}

pub(super) fn sagheer_apple_tree() -> Entry {
    fn one_by_one(case: &Case) -> Result<String, Error> {
        case.outcome()?;
        let mut count = 0;
        for (a, b) in (0..case.nodes()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let mut piles = case.position.piles().to_vec();
            piles.swap(a, b);
            count +=
                u64::from(case.variant(case.position.clone().with_piles(piles)?).outcome()?.is_won_by(Player::Second));
        }
        Ok(count.to_string())
    }
    let at_once = |case: &Case| {
        apples::losing_exchanges(&case.position).map_or_else(|| one_by_one(case), |count| Ok(count.to_string()))
    };
    let answer = Answer::Own(Question { by_search: Some(one_by_one), ..Question::new(Asks::OwnRoot, at_once) });
    Entry {
        title: "Sagheer and Apple Tree",
        source: "Codeforces 812E",
        link: "https://codeforces.com/problemset/problem/812/E",
        technique: STAIRCASE,
        example: Some(include_str!("../../../fixtures/count-from-the-leaves.ron")),
        description: "Apples fall to the leaves and are eaten. Count the pairs of nodes whose piles the second player could \
            exchange beforehand, and then win.",
        objection: apples::objection,
        repair: apples::repair,
        sharpen: apples::sharpen,
        ..entry("sagheer-apple-tree", &Apples, "n:2..1e5; nodes(pile:1..1e7); parents", answer)
    }
}

pub(super) fn move_the_coins_2() -> Entry {
    fn sum_of_powers(case: &Case) -> Result<String, Error> {
        let solution = case.every_solution()?;
        let digits =
            case.position.tree.nodes().rev().map(|root| u64::from(solution.verdict(root) == Some(Verdict::SECOND)));
        Ok(digits.fold(0, |sum, digit| (sum + digit) * 2 % MODULUS).to_string())
    }
    let answer = Answer::Own(Question::new(Asks::EveryRoot, sum_of_powers));
    Entry {
        title: "Move the Coins 2",
        source: "CodeChef MOVCOIN2",
        link: "https://www.codechef.com/problems/MOVCOIN2",
        technique: STAIRCASE,
        example: Some(include_str!("../../../fixtures/each-coin-is-a-heap.ron")),
        description: "One coin at a time climbs any distance. Add up 2^R over the roots R at which the second player wins, \
            modulo 1,000,000,007.",
        first_player: Some("Alice"),
        ..entry("move-the-coins-2", &ClimbingCoins, "t:1..1000; n:1..3e5; edges; nodes(pile:0..16)", answer)
    }
}
