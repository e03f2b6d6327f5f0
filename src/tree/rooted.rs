//! A tree as seen from one root.

use super::{NodeId, Tree};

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

    /// Every node, parents before their children.
    pub(crate) fn order(&self) -> &[NodeId] {
        &self.order
    }

    /// `node`, its parent and so on up to the root.
    pub(crate) fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// `top` and all below it, depth first.
    pub(crate) fn subtree(&self, top: NodeId) -> impl Iterator<Item = NodeId> {
        let mut stack = vec![top];
        std::iter::from_fn(move || stack.pop().inspect(|&node| stack.extend(self.children(node).iter().rev())))
    }
}
