//! What differs between two revisions.

use crate::Case;
use crate::position::Patch;
use crate::tree::{Name, NodeId};

/// Nodes are matched by name.
#[derive(Debug)]
pub(crate) struct Comparison {
    pub(crate) cases: [Case; 2],
    patch: Patch,
    /// The nodes in both whose winner as root differs, as numbered in each case.
    pub(crate) flipped: Vec<[NodeId; 2]>,
}

impl Comparison {
    pub(crate) fn new(old: Case, new: Case) -> Self {
        let mut patch = Patch::between(&old.position, &new.position);
        if !(old.problem.has_piles() && new.problem.has_piles()) {
            (patch.piles, patch.k) = (Vec::new(), None);
        }
        let matched = old.position.tree.nodes().zip(old.position.tree.names().matched_in(new.position.tree.names()));
        let pairs = matched.filter_map(|(node, other)| Some([node, other?]));
        let flipped = pairs.filter(|&[a, b]| old.solution().winner(a) != new.solution().winner(b)).collect();
        Self { cases: [old, new], patch, flipped }
    }

    pub(crate) fn flipped_names(&self) -> impl ExactSizeIterator<Item = Name> {
        self.flipped.iter().map(|&[node, _]| self.cases[0].position.tree.name(node))
    }

    pub(crate) fn change_count(&self) -> usize {
        self.setting_changes().count() + self.patch.size()
    }

    /// Every difference in words, one at a time.
    pub(crate) fn changes(&self) -> impl Iterator<Item = String> {
        let (old, patch) = (&self.cases[0].position, &self.patch);
        let pile = |(name, pile): &(Name, u64)| match old.tree.find(name) {
            Ok(node) => format!("pile on {name}: {} to {pile}", old.piles[node]),
            Err(_) => format!("pile on {name}: {pile}"),
        };
        self.setting_changes()
            .chain(patch.remove_nodes.iter().map(|name| format!("node {name} removed")))
            .chain(patch.add_nodes.iter().map(|name| format!("node {name} added")))
            .chain(patch.remove_edges.iter().map(|[a, b]| format!("edge {a}-{b} removed")))
            .chain(patch.add_edges.iter().map(|[a, b]| format!("edge {a}-{b} added")))
            .chain(patch.piles.iter().map(pile))
    }

    fn setting_changes(&self) -> impl Iterator<Item = String> {
        let [old, new] = &self.cases;
        let changes = [
            (old.problem != new.problem).then(|| format!("problem: {} to {}", old.problem, new.problem)),
            self.patch.k.map(|k| format!("k: {} to {k}", old.position.k)),
            self.patch.root.as_ref().map(|root| format!("root: {} to {root}", old.position.root_name())),
        ];
        changes.into_iter().flatten()
    }

    /// The nodes of one side, 0 or 1, whose pile changed.
    pub(crate) fn changed_piles(&self, side: usize) -> impl Iterator<Item = NodeId> {
        self.patch.piles.iter().filter_map(move |(name, _)| self.cases[side].position.tree.find(name).ok())
    }

    /// The edges that only one side, 0 or 1, has.
    pub(crate) fn own_edges(&self, side: usize) -> impl Iterator<Item = [NodeId; 2]> {
        let tree = &self.cases[side].position.tree;
        let edges = [&self.patch.remove_edges, &self.patch.add_edges][side];
        edges.iter().filter_map(|[a, b]| Some([tree.find(a).ok()?, tree.find(b).ok()?]))
    }
}
