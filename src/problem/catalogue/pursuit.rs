//! Problems that distances and longest paths decide.

use super::{ALICE_OR_BOB, entry};
use crate::problem::{Answer, Entry};
use crate::solver::chase::Chase;
use crate::solver::shrinking::Shrinking;
use crate::solver::tag::{self, Tag};

const PURSUIT: &str = "pursuit";

pub(super) fn tree_tag() -> Entry {
    Entry {
        title: "Tree Tag",
        source: "Codeforces 1404B",
        link: "https://codeforces.com/problemset/problem/1404/B",
        technique: PURSUIT,
        example: Some(include_str!("../../../fixtures/room-to-jump-across.ron")),
        description: "Alice jumps up to da edges and Bob up to db. Say whether she can ever land on him.",
        first_player: Some("Alice"),
        objection: |position| {
            (position.root == position.marked("b")).then_some("The judge starts the two on different nodes.")
        },
        sharpen: tag::sharpen,
        ..entry("tree-tag", &Tag, "t:1..1e4; n:2..1e5 root @b da:1..n-1 db:1..n-1; edges", ALICE_OR_BOB)
    }
}

pub(super) fn playing_tag() -> Entry {
    Entry {
        title: "Playing Tag on Tree",
        source: "AtCoder ABC148 F",
        link: "https://atcoder.jp/contests/abc148/tasks/abc148_f",
        technique: PURSUIT,
        example: Some(include_str!("../../../fixtures/run-towards-the-chaser.ron")),
        description: "A runner and a chaser step in turn. Count the chaser's steps until they meet.",
        first_player: Some("Takahashi"),
        objection: |position| {
            (position.root == position.marked("v")).then_some("The judge starts the two on different nodes.")
        },
        ..entry("playing-tag", &Chase, "n:2..1e5 root @v; edges", Answer::at_root("", ""))
    }
}

pub(super) fn removing_coins() -> Entry {
    Entry {
        title: "Removing Coins",
        source: "AtCoder AGC033 C",
        link: "https://atcoder.jp/contests/agc033/tasks/agc033_c",
        technique: "longest path",
        example: Some(include_str!("../../../fixtures/only-the-longest-path.ron")),
        description: "A node's coins are taken, and all others slide towards it. Name the winner.",
        first_player: Some("Takahashi"),
        ..entry("removing-coins", &Shrinking, "n:1..2e5; edges", Answer::at_root("First", "Second"))
    }
}
