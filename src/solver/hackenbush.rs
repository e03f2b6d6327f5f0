//! Green Hackenbush on a tree.

use super::{Grundy, Move, Wide};
use crate::tree::{Rooted, Tree};

pub(super) const RULES: &str = "A move deletes a node other than the root, with its whole subtree. Whoever cannot \
    move loses. A leaf is worth 0, and any other node is worth the xor of its branches, each one more than the node \
    at its top. The first player wins unless the root is worth 0.";

/// The Grundy value at every root.
///
/// Branches are independent games, and the edge above a branch adds one to its value. Moving the root to a child
/// takes that child's branch out of the parent, and hangs what is left from the child.
///
/// # Complexity
/// O(n) time and memory.
pub(super) fn all_roots(tree: &Tree) -> Vec<Grundy> {
    let mut values: Vec<Grundy> = vec![0; tree.node_count()];
    for &[node, parent] in tree.peeled() {
        values[parent] ^= values[node] + 1;
    }
    for &[node, parent] in tree.peeled().iter().rev() {
        values[node] ^= (values[parent] ^ (values[node] + 1)) + 1;
    }
    values
}

/// The value of every subtree, without the nodes that are `gone`.
pub(super) fn subtree_values(rooted: &Rooted, gone: &[bool]) -> Vec<Wide> {
    let mut values = vec![0; gone.len()];
    for &node in rooted.order().iter().rev().filter(|node| !gone[node.index()]) {
        if let Some(parent) = rooted.parent(node) {
            values[parent] ^= values[node] + 1;
        }
    }
    values
}

/// Every deletion that leaves the root worth 0.
///
/// Walks down with the value that each subtree needs to take.
///
/// # Complexity
/// O(n).
pub(super) fn winning_moves(rooted: &Rooted, gone: &[bool], values: &[Wide]) -> Vec<Move> {
    let mut moves = Vec::new();
    let mut open = vec![(rooted.root(), 0)];
    while let Some((node, need)) = open.pop() {
        for &child in rooted.children(node).iter().filter(|child| !gone[child.index()]) {
            match need ^ values[node.index()] ^ (values[child.index()] + 1) {
                0 => moves.push(Move::Delete(child)),
                branch_need => open.push((child, branch_need - 1)),
            }
        }
    }
    moves
}
