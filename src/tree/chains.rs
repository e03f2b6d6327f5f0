//! Long-chain decomposition: each node continues its chain into its tallest child.

use super::Tree;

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
    /// Each of those but the first, in order of the place that it hangs from.
    pub(crate) branches: Vec<Branch>,
    /// For each chain of a single leaf, in order of place, the place that it hangs from.
    pub(crate) leaf_parents: Vec<u32>,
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

        // Backwards, the first child met is the tallest. A height that has served is overwritten by whether a child
        // has been met.
        let mut place = vec![0_u32; count];
        let mut next_top = height[tree.centre()] + 1;
        let mut lengths = vec![next_top];
        // Every node is written down as a branch, and the end moves on only if it is one. A jump here would be
        // mispredicted about every other time.
        let (mut hung, mut end) = (vec![Branch::default(); count], 0);
        height[tree.centre()] = 0;
        for &[node, parent] in tree.peeled().iter().rev() {
            let length = std::mem::take(&mut height[node]) + 1;
            let starts_chain = std::mem::replace(&mut height[parent], 1) == 1;
            hung[end] = Branch { parent: place[parent], top: next_top, length };
            place[node] = std::hint::select_unpredictable(starts_chain, next_top, place[parent] + 1);
            next_top += length * u32::from(starts_chain);
            end += usize::from(starts_chain);
        }
        let (long, leaves) = hung[..end].split_at(hung[..end].partition_point(|branch| branch.length > 1));
        lengths.extend(long.iter().map(|branch| branch.length));
        let leaf_parents = leaves.iter().map(|leaf| leaf.parent).collect();
        Self { place, lengths, branches: sorted_by_parent(long, height), leaf_parents }
    }

    /// A longest path passes through the centre: down the first chain, and down the longest branch beside it.
    pub(super) fn diameter(&self) -> usize {
        let beside = self.branches.first().filter(|branch| branch.parent == 0).map(|branch| branch.length);
        (self.lengths[0] - 1 + beside.unwrap_or(self.leaf_parents.contains(&0).into())) as usize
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
