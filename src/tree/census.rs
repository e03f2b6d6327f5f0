//! Every rooted tree of a size, once each.

use super::{Edge, NodeId};

/// A tree is its *level sequence*: the depths of its nodes in depth-first order, with each node's branches in
/// falling order. Each follows from the last in constant time on average (Beyer and Hedetniemi, 1980).
pub(crate) struct RootedTrees(Option<Vec<u8>>);

impl RootedTrees {
    /// From the path to the star. `nodes` is from 1 to 255.
    pub(crate) fn new(nodes: usize) -> Self {
        Self(Some((0..nodes).map(|depth| depth as u8).collect()))
    }
}

impl Iterator for RootedTrees {
    /// `[parent, child]`, with node 0 as the root and every parent before its children.
    type Item = Vec<Edge>;

    fn next(&mut self) -> Option<Vec<Edge>> {
        let mut depths = self.0.take()?;
        let mut last_at = vec![NodeId::FIRST; depths.len()];
        let edge = |(index, &depth): (usize, &u8)| {
            last_at[usize::from(depth)] = NodeId::new(index);
            [last_at[usize::from(depth) - 1], NodeId::new(index)]
        };
        let edges = depths.iter().enumerate().skip(1).map(edge).collect();
        // The last node that can rise does so, and the rest repeats the branch of its old parent.
        if let Some(rising) = depths.iter().rposition(|&depth| depth > 1)
            && let Some(parent) = depths[..rising].iter().rposition(|&depth| depth + 1 == depths[rising])
        {
            for index in rising..depths.len() {
                depths[index] = depths[index - (rising - parent)];
            }
            self.0 = Some(depths);
        }
        Some(edges)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::tree::{Names, Rooted, Tree};

    #[test]
    fn each_rooted_tree_comes_once() {
        fn signature(rooted: &Rooted, node: NodeId) -> String {
            let mut branches: Vec<_> = rooted.children(node).iter().map(|&child| signature(rooted, child)).collect();
            branches.sort();
            format!("({})", branches.concat())
        }
        for (nodes, count) in (1..).zip([1, 1, 2, 4, 9, 20, 48, 115, 286, 719]) {
            let trees = RootedTrees::new(nodes).map(|edges| Tree::new(Names::from_one(nodes), edges).unwrap());
            let signatures: Vec<_> =
                trees.map(|tree| signature(&Rooted::new(&tree, NodeId::FIRST), NodeId::FIRST)).collect();
            assert_eq!([signatures.len(), BTreeSet::from_iter(signatures).len()], [count; 2]);
        }
    }
}
