//! Every tree of a size, once each.
//!
//! A tree is its *level sequence*: the depths of its nodes in depth-first order, with each node's branches in
//! falling order. Each follows from the last in constant time on average (Beyer and Hedetniemi, 1980).

use super::{Edge, NodeId};

/// Which trees count as different.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Enumeration {
    Rooted,
    /// Each hangs from a centroid.
    Free,
}

/// There are over 10^20 trees of this size, of either kind.
const MOST_COUNTED: usize = 60;

impl Enumeration {
    /// From the deepest to the star, as `[parent, child]`. Node 0 is the root, and a parent comes before its children.
    /// `nodes` is from 1 to 255.
    pub(crate) fn trees(self, nodes: usize) -> impl Iterator<Item = Vec<Edge>> {
        let path: Vec<u8> = (0..nodes).map(|depth| depth as u8).collect();
        std::iter::successors(Some(path), |depths| following(depths))
            .filter(move |depths| self == Self::Rooted || hangs_from_its_centroid(depths))
            .map(|depths| edges_of(&depths))
    }

    /// It saturates.
    pub(crate) fn count(self, nodes: usize) -> u64 {
        if nodes > MOST_COUNTED {
            return u64::MAX;
        }
        let rooted = rooted_counts(nodes);
        // Otter's formula: a tree has one more kind of node than it has kinds of edge between unlike halves.
        let pairs: u128 = (1..nodes).map(|part| rooted[part] * rooted[nodes - part]).sum();
        let mirrored = if nodes.is_multiple_of(2) { rooted[nodes / 2] } else { 0 };
        let count = rooted[nodes] - if self == Self::Free { (pairs - mirrored) / 2 } else { 0 };
        u64::try_from(count).unwrap_or(u64::MAX)
    }
}

/// By size, from the Euler transform: a rooted tree is a multiset of smaller ones.
fn rooted_counts(most: usize) -> Vec<u128> {
    let mut counts = vec![0, 1];
    for size in 1..most {
        let weight = |k: usize| (1..=k).filter(|&d| k.is_multiple_of(d)).map(|d| d as u128 * counts[d]).sum::<u128>();
        let total: u128 = (1..=size).map(|k| weight(k) * counts[size + 1 - k]).sum();
        counts.push(total / size as u128);
    }
    counts
}

/// The last node that can rise does so, and the rest repeats the branch of its old parent.
fn following(depths: &[u8]) -> Option<Vec<u8>> {
    let rising = depths.iter().rposition(|&depth| depth > 1)?;
    let parent = depths[..rising].iter().rposition(|&depth| depth + 1 == depths[rising])?;
    let mut next = depths.to_vec();
    for index in rising..next.len() {
        next[index] = next[index - (rising - parent)];
    }
    Some(next)
}

/// Where there are two centroids, only one of them will do.
fn hangs_from_its_centroid(depths: &[u8]) -> bool {
    let mut start = 1;
    depths[1..].chunk_by(|_, &next| next > 1).all(|branch| {
        let rest = depths[..start].iter().chain(&depths[start + branch.len()..]).copied();
        start += branch.len();
        let is_lesser_half = || branch.iter().map(|depth| depth - 1).le(rest);
        2 * branch.len() < depths.len() || (2 * branch.len() == depths.len() && is_lesser_half())
    })
}

fn edges_of(depths: &[u8]) -> Vec<Edge> {
    let mut last_at = vec![NodeId::FIRST; depths.len()];
    let edge = |(index, &depth): (usize, &u8)| {
        last_at[usize::from(depth)] = NodeId::new(index);
        [last_at[usize::from(depth) - 1], NodeId::new(index)]
    };
    depths.iter().enumerate().skip(1).map(edge).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::tree::{Names, Rooted, Tree};

    fn signature(rooted: &Rooted, node: NodeId) -> String {
        let mut branches: Vec<_> = rooted.children(node).iter().map(|&child| signature(rooted, child)).collect();
        branches.sort();
        format!("({})", branches.concat())
    }

    #[test]
    fn each_tree_comes_once() {
        for (kind, counts) in [
            (Enumeration::Rooted, [1, 1, 2, 4, 9, 20, 48, 115, 286, 719]),
            (Enumeration::Free, [1, 1, 1, 2, 3, 6, 11, 23, 47, 106]),
        ] {
            for (nodes, count) in (1..).zip(counts) {
                let roots = if kind == Enumeration::Free { nodes } else { 1 };
                let least_signature = |edges| {
                    let tree = Tree::new(Names::from_one(nodes), edges).unwrap();
                    tree.nodes().take(roots).map(|root| signature(&Rooted::new(&tree, root), root)).min()
                };
                let signatures: Vec<_> = kind.trees(nodes).map(least_signature).collect();
                let found = [signatures.len(), BTreeSet::from_iter(signatures).len(), kind.count(nodes) as usize];
                assert_eq!(found, [count; 3]);
            }
        }
        assert_eq!([16, 60, 61].map(|nodes| Enumeration::Rooted.count(nodes)), [235_381, u64::MAX, u64::MAX]);
    }
}
