//! A tree as seen from one root.

use super::{Edge, NodeId, Tree};

#[derive(Debug)]
pub(crate) struct Rooted {
    /// The root is its own parent.
    parent: Vec<NodeId>,
    depth: Vec<u32>,
    /// Level by level, with each node's children together and in name order.
    order: Vec<NodeId>,
    /// The children of node `v` are `children[child_start[v]..child_start[v + 1]]`.
    children: Vec<NodeId>,
    child_start: Vec<u32>,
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
        let mut children = vec![root; count - 1];
        for node in below_root().rev() {
            child_start[parent[node]] -= 1;
            children[child_start[parent[node]] as usize] = node;
        }

        let mut rooted = Self { parent, depth: vec![0; count], order: Vec::new(), children, child_start };
        let mut order = Vec::with_capacity(count);
        order.push(root);
        let (mut level_start, mut depth) = (0, 0);
        while level_start < order.len() {
            for index in std::mem::replace(&mut level_start, order.len())..level_start {
                rooted.depth[order[index]] = depth;
                order.extend_from_slice(rooted.children(order[index]));
            }
            depth += 1;
        }
        rooted.order = order;
        rooted
    }

    pub(crate) fn root(&self) -> NodeId {
        self.order[0]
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
        self.order[1..].iter().rev().map(|&node| [node, self.parent[node]])
    }

    /// Every node, parents before their children.
    pub(crate) fn order(&self) -> &[NodeId] {
        &self.order
    }

    /// `node`, its parent and so on up to the root.
    pub(crate) fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// For each node, its ancestor `levels` up, if it is that deep.
    ///
    /// # Complexity
    /// O(n), whatever `levels` is.
    pub(crate) fn ancestors_at(&self, levels: usize) -> Vec<Option<NodeId>> {
        let (mut ancestors, mut path) = (vec![None; self.order.len()], Vec::new());
        for (node, depth) in self.depth_first() {
            path.truncate(depth as usize);
            path.push(node);
            ancestors[node] = (depth as usize).checked_sub(levels).map(|above| path[above]);
        }
        ancestors
    }

    /// Every node with its depth. Places follow from subtree sizes: a walk would wait for memory at each step.
    pub(crate) fn depth_first(&self) -> Vec<(NodeId, u32)> {
        // First each subtree's size, and then, once its top is placed, the next free place in it.
        let mut sizes = vec![1_u32; self.order.len()];
        for &node in self.order[1..].iter().rev() {
            sizes[self.parent[node]] += sizes[node];
        }
        let mut placed = vec![(self.root(), 0); self.order.len()];
        sizes[self.root()] = 1;
        for &node in &self.order[1..] {
            let place = sizes[self.parent[node]];
            sizes[self.parent[node]] += std::mem::replace(&mut sizes[node], place + 1);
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
