//! Staircase Nim on a tree. `docs/games.md` derives the method.

use super::{Grundy, Move, Wide};
use crate::position::{K, Position};
use crate::tree::{Branch, Chains, NodeId, Rooted};

pub(super) const RULES: &str = "A move takes one or more presents from a node at depth k or more to its k-th \
    ancestor. Whoever cannot move loses. A node at depth d stands on step d / k, rounded down. The first player wins \
    unless the piles on odd steps xor to 0.";

/// The Grundy value at every root.
///
/// # Complexity
/// O(n) time and memory, whatever k is.
pub(super) fn all_roots(position: &Position) -> Vec<Grundy> {
    let chains = position.tree.chains();
    let mut passes = Passes::new(chains);
    // One k needs the piles only once, so they are laid out straight into the passes' own array.
    place_piles(chains, &position.piles, &mut passes.values);
    passes.run(position.k);
    let Passes { values, below: mut by_name, .. } = passes;
    for (value, &place) in by_name.iter_mut().zip(&chains.place) {
        *value = values[place as usize];
    }
    by_name
}

pub(super) fn place_piles(chains: &Chains, piles: &[u64], by_place: &mut [u64]) {
    for (&pile, &place) in piles.iter().zip(&chains.place) {
        by_place[place as usize] = pile;
    }
}

/// The two passes over the long chains, with arrays that can serve many values of k. All are indexed by place.
///
/// A pile starts or stops counting exactly when its distance to the root steps onto or off a multiple of k. So for
/// a child c of p, `value(c) = value(p) ^ down(c) ^ up(c)`, where `down(c)` is the xor of the piles in c's subtree
/// at a multiple of k from p, and `up(c)` that of the piles outside it at a multiple of k from c.
pub(super) struct Passes<'a> {
    chains: &'a Chains,
    /// Before the passes each node's pile, between them its `down`, and after them its value as root.
    pub(super) values: Vec<Grundy>,
    /// While node v is the current one of its chain, `below[v + j]` is the xor of the piles j, j + k, j + 2k, ...
    /// levels below v.
    below: Vec<u64>,
    /// Each chain's ring, at the chain's own places: the piles outside the current subtree, by distance modulo k.
    rings: Vec<u64>,
}

impl<'a> Passes<'a> {
    pub(super) fn new(chains: &'a Chains) -> Self {
        let count = chains.place.len();
        let in_long_chains = chains.lengths.iter().sum::<u32>() as usize;
        Self { chains, values: vec![0; count], below: vec![0; count], rings: vec![0; in_long_chains] }
    }

    /// Turns `values` from piles into Grundy values.
    pub(super) fn run(&mut self, k: K) {
        // No distance reaches a k past the number of nodes, so all such k are alike, and sums of places stay small.
        let k = (k.get() as usize).min(self.values.len() + 1);
        self.upward(k);
        self.downward(k);
    }

    fn upward(&mut self, k: usize) {
        let Self { chains, values, below, rings } = self;
        let mut end = rings.len();
        below[end..].copy_from_slice(&values[end..]);
        let mut branches = chains.branches.iter().rev().peekable();
        for &length in chains.lengths.iter().rev() {
            let top = end - length as usize;
            for node in (top..end).rev() {
                while let Some(branch) = branches.next_if(|branch| branch.parent as usize == node) {
                    xor_branch_in(below, branch);
                }
                let at = |below: &[u64], place: usize| if place < end { below[place] } else { 0 };
                below[node] = values[node] ^ at(below, node + k);
                values[node] = at(below, node + k - 1);
            }
            end = top;
        }
        let first_chain = &below[..chains.lengths[0] as usize];
        values[0] = first_chain.iter().skip(k).fold(0, |value, entry| value ^ entry);
        rings[..first_chain.len().min(k)].fill(0);
    }

    fn downward(&mut self, k: usize) {
        let Self { chains, values, below, rings } = self;
        let mut branches = chains.branches.as_slice();
        let mut top = 0;
        for &length in &chains.lengths {
            let end = top + length as usize;
            let at = |below: &[u64], place: usize| if place < end { below[place] } else { 0 };
            let (ring, later_rings) = rings[top..].split_at_mut(length as usize);
            // The chain's top already has its parent's value in; `turn` is the node's offset modulo k.
            let (mut value, mut turn) = (0, 0);
            for node in top..end {
                value ^= values[node] ^ ring[turn];
                values[node] = value;
                ring[turn] ^= below[node] ^ at(below, node + k);

                let here = branches.iter().take_while(|branch| branch.parent as usize == node).count();
                let (side_branches, later) = branches.split_at(here);
                branches = later;
                for branch in side_branches {
                    xor_branch_in(below, branch);
                    let mut slot = turn;
                    for &entry in &below[branch.top as usize..][..k.min(branch.length as usize)] {
                        slot = if slot == 0 { k - 1 } else { slot - 1 };
                        // A ring longer than its chain would be read only in its first slots.
                        if let Some(slot) = ring.get_mut(slot) {
                            *slot ^= entry;
                        }
                    }
                }
                turn = if turn + 1 == k { 0 } else { turn + 1 };
                for branch in side_branches {
                    let (side, length) = (branch.top as usize, branch.length as usize);
                    let (mut slot, mut depth) = (turn, k.saturating_sub(2));
                    // All piles at one distance from `node`, less the branch's own.
                    let outside = |slot: usize, depth: usize| {
                        ring[slot] ^ at(below, node + 1 + depth) ^ if depth < length { below[side + depth] } else { 0 }
                    };
                    if length == 1 {
                        // A lone leaf needs no ring: it is finished here.
                        values[side] = value ^ outside(slot, depth) ^ if k == 1 { below[side] } else { 0 };
                        continue;
                    }
                    values[side] ^= value;
                    for entry in &mut later_rings[side - end..][..k.min(length)] {
                        *entry = outside(slot, depth);
                        slot = if slot + 1 == k { 0 } else { slot + 1 };
                        depth = if depth == 0 { k - 1 } else { depth - 1 };
                    }
                }
            }
            top = end;
        }
    }
}

/// Xors a side chain's entries into those of the chain that it hangs from. Doing it again takes them out.
fn xor_branch_in(below: &mut [u64], branch: &Branch) {
    let (parent, top) = (branch.parent as usize, branch.top as usize);
    for depth in 0..branch.length as usize {
        below[parent + 1 + depth] ^= below[top + depth];
    }
}

pub(super) fn step(rooted: &Rooted, k: K, node: NodeId) -> u32 {
    rooted.depth(node) / k
}

/// Every move that makes `value`, the xor of the piles on odd steps, zero.
///
/// # Complexity
/// O(n).
pub(super) fn winning_moves(rooted: &Rooted, k: K, piles: &[Wide], value: Wide) -> Vec<Move> {
    let mut moves = Vec::new();
    let mut path = Vec::new();
    for from in rooted.subtree(rooted.root()) {
        let depth = rooted.depth(from) as usize;
        path.truncate(depth);
        path.push(from);
        let Some(&to) = depth.checked_sub(k.get() as usize).and_then(|above| path.get(above)) else { continue };
        let (source, target) = (piles[from.index()], piles[to.index()]);
        // Either the pile that counts is the source, and must shrink, or it is the target, and must grow.
        let count = match step(rooted, k, from) % 2 {
            1 => source.saturating_sub(source ^ value),
            _ => (target ^ value).saturating_sub(target),
        };
        if (1..=source).contains(&count) {
            moves.push(Move::Carry { from, to, count });
        }
    }
    moves
}
