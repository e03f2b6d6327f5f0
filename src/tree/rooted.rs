//! A tree as seen from one root.

use super::{Edge, NodeId, Tree};

/// So many children are copied for every node, and those that are not its own are overwritten by the next. A loop
/// would be mispredicted at most nodes, and each would then wait for memory on its own.
const COPIED_AT_ONCE: usize = 8;

#[derive(Debug)]
pub(crate) struct Rooted {
    /// The root is its own parent.
    parent: Vec<NodeId>,
    depth: Vec<u32>,
    levels: Levels,
    /// The children of node `v` are `children[child_start[v]..child_start[v + 1]]`.
    children: Vec<NodeId>,
    child_start: Vec<u32>,
}

/// Nodes in *slots*: level by level, with each node's children together and in name order. A pass over them reads
/// memory in order, however the nodes are named.
#[derive(Clone, Debug, Default)]
pub(super) struct Levels {
    pub(super) nodes: Vec<NodeId>,
    /// The slot of each slot's parent. The root is its own.
    pub(super) parent: Vec<u32>,
    /// The first slot of each level, and then the end of the last.
    pub(super) starts: Vec<u32>,
}

impl Rooted {
    /// # Complexity
    /// O(n).
    pub(crate) fn new(tree: &Tree, root: NodeId) -> Self {
        let count = tree.node_count();
        let parent = tree.parents(root);
        let below_root = || tree.nodes().filter(|&node| node != root);

        let mut child_start = vec![0_u32; count + 1];
        for node in below_root() {
            child_start[parent[node]] += 1;
        }
        let mut total = 0;
        for end in &mut child_start {
            total += *end;
            *end = total;
        }
        let mut children = vec![root; count + COPIED_AT_ONCE];
        for node in below_root().rev() {
            child_start[parent[node]] -= 1;
            children[child_start[parent[node]] as usize] = node;
        }

        let mut rooted = Self { parent, depth: vec![0; count], levels: Levels::default(), children, child_start };
        rooted.levels = rooted.levels_without(root, |_| false);
        for (depth, level) in (0..).zip(rooted.levels.starts.windows(2)) {
            for &node in &rooted.levels.nodes[level[0] as usize..level[1] as usize] {
                rooted.depth[node] = depth;
            }
        }
        rooted
    }

    /// Leaves out all that is below a node that `is_folded`.
    pub(super) fn levels_without(&self, root: NodeId, is_folded: impl Fn(NodeId) -> bool) -> Levels {
        let mut nodes = vec![root; self.children.len()];
        let mut parent = vec![0; self.children.len()];
        let mut starts = vec![0];
        let (mut start, mut end) = (0, 1);
        while start < end {
            starts.push(end as u32);
            let level = start..end;
            start = end;
            for slot in level {
                let node = nodes[slot];
                let first = self.child_start[node] as usize;
                let count = if is_folded(node) { 0 } else { self.child_start[node.index() + 1] as usize - first };
                nodes[end..][..COPIED_AT_ONCE].copy_from_slice(&self.children[first..][..COPIED_AT_ONCE]);
                parent[end..][..COPIED_AT_ONCE].fill(slot as u32);
                if count > COPIED_AT_ONCE {
                    nodes[end..][..count].copy_from_slice(self.children(node));
                    parent[end..][..count].fill(slot as u32);
                }
                end += count;
            }
        }
        nodes.truncate(end);
        parent.truncate(end);
        Levels { nodes, parent, starts }
    }

    pub(super) fn levels(&self) -> &Levels {
        &self.levels
    }

    pub(crate) fn root(&self) -> NodeId {
        self.levels.nodes[0]
    }

    pub(crate) fn parent(&self, node: NodeId) -> Option<NodeId> {
        Some(self.parent[node]).filter(|&parent| parent != node)
    }

    pub(crate) fn depth(&self, node: NodeId) -> u32 {
        self.depth[node]
    }

    pub(crate) fn children(&self, node: NodeId) -> &[NodeId] {
        &self.children[self.child_start[node] as usize..self.child_start[node.index() + 1] as usize]
    }

    /// Its parent, if it has one, and its children.
    pub(crate) fn neighbours(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.parent(node).into_iter().chain(self.children(node).iter().copied())
    }

    /// The end of an edge that is further from the root.
    pub(crate) fn lower_end(&self, [a, b]: Edge) -> NodeId {
        if self.parent[a] == b { a } else { b }
    }

    /// `[node, parent]` for every node but the root, children before their parents.
    pub(crate) fn upward(&self) -> impl DoubleEndedIterator<Item = Edge> {
        let Levels { nodes, parent, .. } = &self.levels;
        nodes.iter().zip(parent).skip(1).rev().map(|(&node, &parent)| [node, nodes[parent as usize]])
    }

    /// Every node, parents before their children.
    pub(crate) fn order(&self) -> &[NodeId] {
        &self.levels.nodes
    }

    /// The end of [`Self::order`]: the nodes that are at least so deep.
    pub(crate) fn at_or_below(&self, depth: usize) -> &[NodeId] {
        self.levels.starts.get(depth).map_or(&[], |&start| &self.levels.nodes[start as usize..])
    }

    /// `node`, its parent and so on up to the root.
    pub(crate) fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// For each node, its ancestor `levels` up, if it is that deep.
    ///
    /// # Complexity
    /// O(n log levels), by repeated squaring.
    pub(crate) fn ancestors_at(&self, levels: usize) -> Vec<Option<NodeId>> {
        let Levels { nodes, parent, starts } = &self.levels;
        let mut ancestors = vec![None; nodes.len()];
        let Some(&first) = starts.get(levels) else { return ancestors };
        let mut above: Vec<u32> = (0..nodes.len() as u32).collect();
        for bit in (0..usize::BITS - levels.leading_zeros()).rev() {
            // An ancestor has an earlier slot, so going backwards it has not been changed yet.
            for slot in (0..nodes.len()).rev() {
                let twice = above[above[slot] as usize];
                above[slot] = if levels >> bit & 1 == 1 { parent[twice as usize] } else { twice };
            }
        }
        for (&node, &slot) in nodes.iter().zip(&above).skip(first as usize) {
            ancestors[node] = Some(nodes[slot as usize]);
        }
        ancestors
    }

    /// Every node with its depth. Places follow from subtree sizes: a walk would wait for memory at each step.
    pub(crate) fn depth_first(&self) -> Vec<(NodeId, u32)> {
        let Levels { nodes, parent, .. } = &self.levels;
        // First each subtree's size, and then, once its top is placed, the next free place in it.
        let mut sizes = vec![1_u32; nodes.len()];
        for slot in (1..nodes.len()).rev() {
            sizes[parent[slot] as usize] += sizes[slot];
        }
        let mut placed = vec![(self.root(), 0); nodes.len()];
        sizes[0] = 1;
        for (slot, &node) in nodes.iter().enumerate().skip(1) {
            let place = sizes[parent[slot] as usize];
            sizes[parent[slot] as usize] += std::mem::replace(&mut sizes[slot], place + 1);
            placed[place as usize] = (node, self.depth[node]);
        }
        placed
    }

    /// `top` and all below it, depth first.
    pub(crate) fn subtree(&self, top: NodeId) -> impl Iterator<Item = NodeId> {
        let mut stack = vec![top];
        std::iter::from_fn(move || stack.pop().inspect(|&node| stack.extend(self.children(node).iter().rev())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_tree;
    use crate::tree::Random;

    #[test]
    fn ancestors_at_a_distance_equal_walking_up() {
        let mut random = Random::new(18);
        for _ in 0..200 {
            let tree = random_tree(&mut random, 40);
            let (rooted, levels) =
                (Rooted::new(&tree, NodeId::new(random.index(tree.node_count()))), random.size(1..=6));
            let walked: Vec<_> = tree.nodes().map(|node| rooted.ancestors(node).nth(levels)).collect();
            assert_eq!(rooted.ancestors_at(levels), walked);
        }
    }
}
