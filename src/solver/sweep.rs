//! Staircase Nim at every root for a range of k.

use std::ops::RangeInclusive;
use std::sync::mpsc;

use super::staircase::{Passes, place_piles};
use super::{Grundy, count_winning};
use crate::position::{K, Position};
use crate::tree::{Chains, NodeId};

/// The solution at one k, on loan.
pub(crate) struct Row<'a> {
    pub(crate) k: K,
    chains: &'a Chains,
    /// By place. Empty when k is past the diameter, where every value is zero.
    values: &'a [Grundy],
}

impl Row<'_> {
    pub(crate) fn at(&self, root: NodeId) -> Grundy {
        self.values.get(self.chains.place_of(root)).copied().unwrap_or(0)
    }

    pub(crate) fn winning_roots(&self) -> usize {
        count_winning(self.values)
    }
}

/// Solves for each of `ks` on every core, `digest`s each row there, and hands the digests to `accept` in order.
/// Stops at the first error from `accept`.
///
/// # Complexity
/// O(n) for each k up to the diameter. Memory does not grow with the number of rows.
pub(crate) fn sweep<T: Send, E>(
    position: &Position,
    ks: RangeInclusive<K>,
    stride: usize,
    digest: impl Fn(&Row<'_>) -> T + Sync,
    mut accept: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let chains = position.tree.chains();
    let mut piles = vec![0; position.piles.len()];
    place_piles(chains, &position.piles, &mut piles);
    let diameter = position.tree.diameter();
    let all = || (ks.start().get()..=ks.end().get()).step_by(stride);
    let has_moves = |k: &u32| *k as usize <= diameter;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let workers = all().take_while(has_moves).take(cores).count();

    std::thread::scope(|scope| {
        // Worker w takes every `workers`-th row, so reading from them in turn restores the order.
        let spawn = |worker: usize| {
            let (sender, receiver) = mpsc::sync_channel(2);
            let (piles, digest) = (&piles, &digest);
            scope.spawn(move || {
                let mut passes = Passes::new(chains);
                for k in all().take_while(has_moves).skip(worker).step_by(workers).filter_map(K::new) {
                    passes.values.copy_from_slice(piles);
                    passes.run(k);
                    if sender.send(digest(&Row { k, chains, values: &passes.values })).is_err() {
                        return;
                    }
                }
            });
            receiver
        };
        let receivers: Vec<_> = (0..workers).map(spawn).collect();
        receivers.iter().cycle().map_while(|receiver| receiver.recv().ok()).try_for_each(&mut accept)
    })?;
    let mut without_moves = all().skip_while(has_moves).filter_map(K::new);
    without_moves.try_for_each(|k| accept(digest(&Row { k, chains, values: &[] })))
}
