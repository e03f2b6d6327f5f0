//! The difference between two positions, by node names.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{K, Position};
use crate::tree::{Edge, Name, Names, NodeId, Tree, TreeError};

/// A change to a position. Its parts apply in the order of the fields.
///
/// Every small edit is one of these, and they are what the archive and fixtures keep. So a stored history does
/// not depend on what an edit such as "remove" means in the release that reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Patch {
    /// Each takes its edges and its pile with it.
    pub(crate) remove_nodes: Vec<Name>,
    pub(crate) remove_edges: Vec<[Name; 2]>,
    /// Each starts with an empty pile.
    pub(crate) add_nodes: Vec<Name>,
    /// They go to the end of the list of edges.
    pub(crate) add_edges: Vec<[Name; 2]>,
    pub(crate) piles: Vec<(Name, u64)>,
    pub(crate) k: Option<K>,
    pub(crate) root: Option<Name>,
}

impl Patch {
    pub(crate) fn size(&self) -> usize {
        self.tree_changes() + self.piles.len()
    }

    fn tree_changes(&self) -> usize {
        self.remove_nodes.len() + self.remove_edges.len() + self.add_nodes.len() + self.add_edges.len()
    }
}

impl Position {
    /// Applies `patches` in order.
    ///
    /// # Complexity
    /// O(n) once, however many patches there are, plus their sizes: that is what lets an old revision open fast.
    pub(crate) fn patched(&self, patches: &[&Patch]) -> Result<Self, TreeError> {
        let overlay = Overlay::new(&self.tree, patches)?;
        let mut position = self.clone();
        if patches.iter().any(|patch| patch.tree_changes() > 0) {
            (position.tree, position.piles) = overlay.rebuild(self)?;
        }
        if !overlay.piles.is_empty() {
            let piles = Arc::make_mut(&mut position.piles);
            piles.resize(position.tree.node_count(), 1);
            for (name, &pile) in &overlay.piles {
                piles[position.tree.find(name)?] = pile;
            }
        }
        position.k = patches.iter().rev().find_map(|patch| patch.k).unwrap_or(self.k);
        let root = patches.iter().rev().find_map(|patch| patch.root.clone()).unwrap_or_else(|| self.root_name());
        position.root = position.tree.find(&root)?;
        Ok(position)
    }
}

/// The net effect of a run of patches on a tree. A *time* is a patch's index in the run.
#[derive(Default)]
struct Overlay<'a> {
    /// The last time that a name was removed. Edges from before then are gone, even if the name came back.
    removed: FxHashMap<&'a Name, usize>,
    cut: FxHashMap<[&'a Name; 2], usize>,
    added: FxHashSet<&'a Name>,
    edges: Vec<(&'a [Name; 2], usize)>,
    piles: FxHashMap<&'a Name, u64>,
}

fn unordered([a, b]: &[Name; 2]) -> [&Name; 2] {
    [a.min(b), a.max(b)]
}

impl<'a> Overlay<'a> {
    fn new(base: &Tree, patches: &[&'a Patch]) -> Result<Self, TreeError> {
        let mut overlay = Self::default();
        for (time, patch) in patches.iter().enumerate() {
            for name in &patch.remove_nodes {
                if !overlay.has(base, name) {
                    return Err(TreeError::NoSuchNode(name.clone()));
                }
                overlay.removed.insert(name, time);
                overlay.added.remove(name);
                overlay.piles.remove(name);
            }
            overlay.cut.extend(patch.remove_edges.iter().map(|edge| (unordered(edge), time)));
            for name in &patch.add_nodes {
                if overlay.has(base, name) {
                    return Err(TreeError::NameTaken(name.clone()));
                }
                overlay.added.insert(name);
            }
            overlay.edges.extend(patch.add_edges.iter().map(|edge| (edge, time)));
            overlay.piles.extend(patch.piles.iter().map(|(name, pile)| (name, *pile)));
        }
        Ok(overlay)
    }

    fn has(&self, base: &Tree, name: &Name) -> bool {
        self.added.contains(name) || (!self.removed.contains_key(name) && base.find(name).is_ok())
    }

    fn rebuild(&self, base: &Position) -> Result<(Arc<Tree>, Arc<Vec<u64>>), TreeError> {
        let old = &base.tree;
        let mut gone: Vec<NodeId> = self.removed.keys().filter_map(|name| old.find(name).ok()).collect();
        let mut added: Vec<&Name> = self.added.iter().copied().collect();
        gone.sort_unstable();
        added.sort_unstable();
        let (names, renumbered) = merge_names(old, &gone, &added);

        let old_edge = |[a, b]: &[&Name; 2]| Some([old.find(a).ok()?, old.find(b).ok()?]);
        let cut: FxHashSet<Edge> = self.cut.keys().filter_map(old_edge).collect();
        let mut edges = Vec::with_capacity(names.len());
        for &[a, b] in old.edges() {
            if renumbered[a] != GONE && renumbered[b] != GONE && !cut.contains(&[a.min(b), a.max(b)]) {
                edges.push([a, b].map(|node| NodeId::new(renumbered[node] as usize)));
            }
        }
        for &(edge, time) in &self.edges {
            let endings = [self.removed.get(&edge[0]), self.removed.get(&edge[1]), self.cut.get(&unordered(edge))];
            if endings.into_iter().flatten().all(|&ended| ended <= time) {
                let find = |name: &Name| names.find(name).ok_or_else(|| TreeError::NoSuchNode(name.clone()));
                edges.push([find(&edge[0])?, find(&edge[1])?]);
            }
        }

        let mut piles = vec![0; if base.piles.is_empty() { 0 } else { names.len() }];
        for (&index, &pile) in renumbered.iter().zip(base.piles.iter()).filter(|(index, _)| **index != GONE) {
            piles[index as usize] = pile;
        }
        Ok((Arc::new(Tree::new(names, edges)?), Arc::new(piles)))
    }
}

const GONE: u32 = u32::MAX;

/// The names of `old` less `gone` plus `added`, both sorted, and the new index of each old node.
fn merge_names(old: &Tree, gone: &[NodeId], added: &[&Name]) -> (Names, Vec<u32>) {
    // Adding leaves to a judge's test only lengthens its run of names.
    if let Names::Run { first, len } = **old.names()
        && gone.is_empty()
        && added
            .iter()
            .zip(len as u64..)
            .all(|(name, index)| first.checked_add(index).map(Name::Number).as_ref() == Some(name))
    {
        return (Names::Run { first, len: len + added.len() }, (0..len as u32).collect());
    }
    let mut names = Vec::with_capacity(old.node_count() + added.len());
    let (mut gone, mut added) = (gone.iter().peekable(), added.iter().copied().peekable());
    let renumbered = old.nodes().map(|node| {
        if gone.next_if_eq(&&node).is_some() {
            return GONE;
        }
        let name = old.name(node);
        while let Some(earlier) = added.next_if(|added| **added < name) {
            names.push(earlier.clone());
        }
        names.push(name);
        names.len() as u32 - 1
    });
    let renumbered = renumbered.collect();
    names.extend(added.cloned());
    (Names::from_sorted(names), renumbered)
}
