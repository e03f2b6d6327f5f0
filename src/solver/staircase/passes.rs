//! Staircase Nim at every root in O(n), whatever k is.
//!
//! Both passes run along long chains, in which each node continues into its tallest child. Going up, a chain keeps
//! one array: the piles at j, j + k, j + 2k, ... levels below its current node. Going down, it keeps a ring of the
//! piles outside the current subtree, by distance modulo k. A side branch costs only its own height, and those heights
//! sum to less than n.

use crate::game::{Grundy, Row, Sweeper};
use crate::position::{Amount, Position};
use crate::tree::{Branch, Chains};

/// The Grundy value at every root.
///
/// # Complexity
/// O(n) time and memory, whatever k is.
pub(super) fn all_roots(position: &Position) -> Vec<Grundy> {
    let chains = position.tree.chains();
    let mut passes = Passes::new(chains);
    // One k needs the piles only once, so they are laid out straight into the passes' own array.
    place_piles(chains, position.piles(), &mut passes.values);
    passes.run(position.k() as usize);
    let Passes { values, below: mut by_name, .. } = passes;
    by_name.truncate(values.len());
    for (value, &place) in by_name.iter_mut().zip(&chains.place) {
        *value = values[place as usize];
    }
    by_name
}

fn place_piles(chains: &Chains, piles: &[u64], by_place: &mut [u64]) {
    for (&pile, &place) in piles.iter().zip(&chains.place) {
        by_place[place as usize] = pile;
    }
}

/// The two passes over the long chains, with arrays that can serve many values of k. All are indexed by place.
///
/// A pile starts or stops counting exactly when its distance to the root steps onto or off a multiple of k. So for
/// a child c of p, `value(c) = value(p) ^ down(c) ^ up(c)`, where `down(c)` is the xor of the piles in c's subtree
/// at a multiple of k from p, and `up(c)` that of the piles outside it at a multiple of k from c.
struct Passes<'a> {
    chains: &'a Chains,
    /// Before the passes each node's pile, between them its `down`, and after them its value as root.
    values: Vec<Grundy>,
    /// While node v is the current one of its chain, `below[v + j]` is the xor of the piles j, j + k, j + 2k, ...
    /// levels below v.
    below: Vec<u64>,
    /// Each chain's ring, at the chain's own places: the piles outside the current subtree, by distance modulo k.
    rings: Vec<u64>,
    /// The xor of the piles on each node's lone leaves. As one, they cost the same few steps at every node, with no
    /// jump to mispredict.
    leaves: Vec<u64>,
}

impl<'a> Passes<'a> {
    fn new(chains: &'a Chains) -> Self {
        let count = chains.place.len();
        let in_long_chains = count - chains.leaf_parents.len();
        let [rings, leaves] = [(); 2].map(|()| vec![0; in_long_chains]);
        Self { chains, values: vec![0; count], below: vec![0; count + 1], rings, leaves }
    }

    /// Turns `values` from piles into Grundy values.
    fn run(&mut self, k: usize) {
        // No distance reaches a k past the number of nodes, so all such k are alike, and sums of places stay small.
        let k = k.min(self.values.len() + 1);
        let first_leaf = self.rings.len();
        for (&parent, pile) in self.chains.leaf_parents.iter().zip(&self.values[first_leaf..]) {
            self.leaves[parent as usize] ^= pile;
        }
        self.upward(k);
        self.downward(k);
        // A parent's leaves differ only where their own pile, two steps from the others, is at a multiple of k.
        for (&parent, value) in self.chains.leaf_parents.iter().zip(&mut self.values[first_leaf..]) {
            *value = self.below[parent as usize] ^ if k == 2 { *value } else { 0 };
            self.leaves[parent as usize] = 0;
        }
    }

    fn upward(&mut self, k: usize) {
        let Self { chains, values, below, rings, leaves } = self;
        let mut end = rings.len();
        let mut branches = chains.branches.iter().rev().peekable();
        for &length in chains.lengths.iter().rev() {
            let top = end - length as usize;
            for node in (top..end).rev() {
                below[node + 1] ^= leaves[node];
                while let Some(branch) = branches.next_if(|branch| branch.parent as usize == node) {
                    xor_branch_in(below, branch);
                }
                below[node] = values[node] ^ entry(below, node + k, end);
                values[node] = entry(below, node + k - 1, end);
            }
            end = top;
        }
        let first_chain = &below[..chains.lengths[0] as usize];
        values[0] = first_chain.iter().skip(k).fold(0, |value, entry| value ^ entry);
        rings[..first_chain.len().min(k)].fill(0);
    }

    /// Leaves in `below`, at each node, the value of its lone leaves but for their own piles.
    fn downward(&mut self, k: usize) {
        let Self { chains, values, below, rings, leaves } = self;
        let before = |slot: usize| if slot == 0 { k - 1 } else { slot - 1 };
        let after = |slot: usize| if slot + 1 == k { 0 } else { slot + 1 };
        let (mut branches, mut top) = (chains.branches.as_slice(), 0);
        for &length in &chains.lengths {
            let end = top + length as usize;
            let (ring, later_rings) = rings[top..].split_at_mut(length as usize);
            // The chain's top already has its parent's value in; `turn` is the node's offset modulo k.
            let (mut value, mut turn) = (0, 0);
            for node in top..end {
                value ^= values[node] ^ ring[turn];
                values[node] = value;
                ring[turn] ^= below[node] ^ entry(below, node + k, end);

                // The side branches leave `below` for the ring. A ring longer than its chain would be read only in
                // its first slots.
                let mut add_to_ring = |slot: usize, piles: u64| {
                    if let Some(slot) = ring.get_mut(slot) {
                        *slot ^= piles;
                    }
                };
                below[node + 1] ^= leaves[node];
                add_to_ring(before(turn), leaves[node]);
                let mut here = 0;
                while let Some(branch) = branches.get(here).filter(|branch| branch.parent as usize == node) {
                    let mut slot = turn;
                    for depth in 0..branch.length as usize {
                        let piles = below[branch.top as usize + depth];
                        below[node + 1 + depth] ^= piles;
                        slot = before(slot);
                        add_to_ring(slot, if depth < k { piles } else { 0 });
                    }
                    here += 1;
                }

                // All the piles at one distance from `node`, modulo k.
                turn = after(turn);
                let around = |below: &[u64], slot: usize, depth: usize| {
                    entry(ring, slot, ring.len()) ^ entry(below, node + 1 + depth, end)
                };
                below[node] = value ^ around(below, turn, k.saturating_sub(2));
                for branch in branches.split_off(..here).unwrap_or_default() {
                    let (side, length) = (branch.top as usize, branch.length as usize);
                    let (mut slot, mut depth) = (turn, k.saturating_sub(2));
                    values[side] ^= value;
                    for outside in &mut later_rings[side - end..][..k.min(length)] {
                        *outside = around(below, slot, depth) ^ entry(below, side + depth, side + length);
                        slot = after(slot);
                        depth = before(depth);
                    }
                }
            }
            top = end;
        }
    }
}

/// Entries from `end` on belong to another chain, and count as zero.
fn entry(entries: &[u64], place: usize, end: usize) -> u64 {
    if place < end { entries[place] } else { 0 }
}

/// Xors a side chain's entries into those of the chain that it hangs from.
fn xor_branch_in(below: &mut [u64], branch: &Branch) {
    let (parent, top) = (branch.parent as usize, branch.top as usize);
    for depth in 0..branch.length as usize {
        below[parent + 1 + depth] ^= below[top + depth];
    }
}

/// The chains do not depend on k, so each k costs only the two passes.
pub(super) struct KSweeper<'a> {
    passes: Passes<'a>,
    /// By place.
    piles: Vec<u64>,
    diameter: usize,
}

impl<'a> KSweeper<'a> {
    pub(super) fn new(position: &'a Position) -> Self {
        let chains = position.tree.chains();
        let mut piles = vec![0; position.piles().len()];
        place_piles(chains, position.piles(), &mut piles);
        Self { passes: Passes::new(chains), piles, diameter: position.tree.diameter() }
    }
}

impl Sweeper for KSweeper<'_> {
    fn row(&mut self, k: Amount) -> Row<'_> {
        let place_of = &self.passes.chains.place;
        if k > self.diameter as Amount {
            return Row::Placed { place_of, values: &[] };
        }
        self.passes.values.copy_from_slice(&self.piles);
        self.passes.run(k as usize);
        Row::Placed { place_of, values: &self.passes.values }
    }
}

/// For every root, the xor of its distances to the nodes whose pile is odd.
///
/// Bit j of a distance is set exactly when that distance is on an odd step for k = 2^j, so each bit is one staircase.
///
/// # Complexity
/// O(n log diameter).
pub(in crate::solver) fn xor_of_distances(position: &Position) -> Vec<Grundy> {
    let mut sweeper = KSweeper::new(position);
    let mut by_place = vec![0; sweeper.piles.len()];
    for bit in 0..usize::BITS - sweeper.diameter.leading_zeros() {
        sweeper.row(1 << bit);
        by_place.iter_mut().zip(&sweeper.passes.values).for_each(|(value, piles)| *value |= (piles & 1) << bit);
    }
    sweeper.passes.chains.place.iter().map(|&place| by_place[place as usize]).collect()
}
