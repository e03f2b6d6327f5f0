//! Long-chain decomposition: each node continues its chain into its tallest child.

use super::{NodeId, Tree};

/// A numbering of the nodes, into *places*, in which every chain is contiguous, top first.
///
/// The tree hangs from its centre, at place 0. Longer chains come first, so a chain always follows the one
/// that it hangs from, and the chains of a single leaf are all at the end.
#[derive(Debug)]
pub(crate) struct Chains {
    /// Each node's place.
    pub(crate) place: Vec<u32>,
    /// The length of every chain longer than one node, in order of place.
    pub(crate) lengths: Vec<u32>,
    /// Every chain but the first, in order of the place that it hangs from.
    pub(crate) branches: Vec<Branch>,
}

/// A chain as seen from the node that it hangs from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Branch {
    pub(crate) parent: u32,
    pub(crate) top: u32,
    pub(crate) length: u32,
}

impl Chains {
    /// # Complexity
    /// O(n).
    pub(super) fn new(tree: &Tree) -> Self {
        let count = tree.node_count();
        // Peeling goes by rising height, so the last child to write is the tallest.
        let mut height = vec![0_u32; count];
        for &[node, parent] in tree.peeled() {
            height[parent] = height[node] + 1;
        }

        // Backwards, the first child met is the tallest. A height that has served is overwritten by the number
        // of children met so far.
        let mut place = vec![0_u32; count];
        let mut next_top = height[tree.centre()] + 1;
        let mut lengths = vec![next_top];
        let mut unsorted = Vec::with_capacity(count);
        height[tree.centre()] = 0;
        for &[node, parent] in tree.peeled().iter().rev() {
            let length = std::mem::take(&mut height[node]) + 1;
            height[parent] += 1;
            if height[parent] == 1 {
                place[node] = place[parent] + 1;
            } else {
                place[node] = next_top;
                unsorted.push(Branch { parent: place[parent], top: next_top, length });
                next_top += length;
            }
        }
        lengths.extend(unsorted.iter().map(|branch| branch.length).take_while(|&length| length > 1));
        Self { place, lengths, branches: sorted_by_parent(&unsorted, height) }
    }

    pub(crate) fn place_of(&self, node: NodeId) -> usize {
        self.place[node] as usize
    }

    /// A longest path passes through the centre: down the first chain, and down the longest branch beside it.
    pub(super) fn diameter(&self) -> usize {
        let beside = self.branches.first().filter(|branch| branch.parent == 0).map_or(0, |branch| branch.length);
        (self.lengths[0] - 1 + beside) as usize
    }
}

/// A stable counting sort. `starts` is scratch space, one entry a node.
fn sorted_by_parent(branches: &[Branch], mut starts: Vec<u32>) -> Vec<Branch> {
    starts.fill(0);
    for branch in branches {
        starts[branch.parent as usize] += 1;
    }
    let mut total = 0;
    for start in &mut starts {
        total += std::mem::replace(start, total);
    }
    let mut sorted = vec![Branch::default(); branches.len()];
    for &branch in branches {
        let start = &mut starts[branch.parent as usize];
        sorted[*start as usize] = branch;
        *start += 1;
    }
    sorted
}
