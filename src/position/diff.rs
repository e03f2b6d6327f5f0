//! Finding the patch between two positions. Nodes are matched by name.

use super::{Patch, Position};
use crate::tree::{Name, NodeId, Tree};

impl Patch {
    /// What turns `old` into `new`, the order of the edges aside. It lists the edges of removed nodes too.
    ///
    /// # Complexity
    /// O(n).
    pub(crate) fn between(old: &Position, new: &Position) -> Self {
        let in_old = new.tree.names().matched_in(old.tree.names());
        let (remove_nodes, remove_edges) = only_in(&old.tree, &new.tree);
        let (add_nodes, add_edges) = only_in(&new.tree, &old.tree);
        let old_pile = |node: NodeId| match in_old[node] {
            _ if old.piles.is_empty() => None,
            Some(matched) => Some(old.piles[matched]),
            None => Some(0),
        };
        let changed = new.tree.nodes().zip(new.piles.iter()).filter(|&(node, &pile)| old_pile(node) != Some(pile));
        Self {
            remove_nodes,
            remove_edges,
            add_nodes,
            add_edges,
            piles: changed.map(|(node, &pile)| (new.tree.name(node), pile)).collect(),
            k: Some(new.k).filter(|&k| k != old.k),
            root: Some(new.root_name()).filter(|root| *root != old.root_name()),
        }
    }
}

/// The nodes and edges of `tree` that `other` lacks.
fn only_in(tree: &Tree, other: &Tree) -> (Vec<Name>, Vec<[Name; 2]>) {
    if std::ptr::eq(tree, other) {
        return Default::default();
    }
    let matched = tree.names().matched_in(other.names());
    let parent = other.parents(other.centre());
    let is_shared =
        |[a, b]: [NodeId; 2]| matched[a].zip(matched[b]).is_some_and(|(a, b)| parent[a] == b || parent[b] == a);
    (
        tree.nodes().filter(|&node| matched[node].is_none()).map(|node| tree.name(node)).collect(),
        tree.edges().iter().filter(|&&edge| !is_shared(edge)).map(|edge| edge.map(|node| tree.name(node))).collect(),
    )
}
