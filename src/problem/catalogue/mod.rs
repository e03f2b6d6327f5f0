//! The judges' problems, in a file for each technique. A new one over an existing game is one more entry.

mod cutting;
mod matching;
mod pursuit;
mod staircase;

use std::sync::LazyLock;

use super::{Answer, Case, Entry};
use crate::Error;
use crate::game::{Engine, Game};
use crate::tree::NodeId;

const ALICE_OR_BOB: Answer = Answer::at_root("Alice", "Bob");

/// Where a text fits several problems, the earliest is preselected.
pub(super) static CATALOGUE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    vec![
        staircase::christmas_game(),
        cutting::play_on_tree(),
        cutting::game_on_tree(),
        cutting::a_tree_game(),
        staircase::stair_game(),
        staircase::move_the_coins(),
        staircase::sagheer_apple_tree(),
        staircase::move_the_coins_2(),
        cutting::game_of_cs(),
        cutting::mashtali(),
        cutting::chef_tree_game(),
        cutting::combat_on_a_tree(),
        matching::funny_game(),
        matching::ron_and_hermione(),
        matching::black_and_white_tree(),
        matching::tree_game_stones(),
        pursuit::removing_coins(),
        pursuit::tree_tag(),
        pursuit::playing_tag(),
    ]
});

fn entry(name: &'static str, rules: &'static dyn Engine, input: &str, answer: Answer) -> Entry {
    Entry::new(name, Game(rules), input.parse().expect("every test run reads the catalogue's specs"), answer)
}

fn names(case: &Case, nodes: impl Iterator<Item = NodeId>, between: &str) -> String {
    nodes.map(|node| case.position.tree.name(node).to_string()).collect::<Vec<_>>().join(between)
}

/// Where the best moves lead or, if they lead nowhere, where they are made. In name order.
fn winning_nodes(case: &Case) -> Result<Vec<NodeId>, Error> {
    let mut nodes: Vec<NodeId> =
        case.board()?.appraisal?.best.iter().filter_map(|best| best.target().or(best.source())).collect();
    nodes.sort_unstable();
    Ok(nodes)
}
