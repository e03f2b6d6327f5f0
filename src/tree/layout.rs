//! Drawing coordinates: tidy layers or rings, both in O(n).

use std::f64::consts::TAU;
use std::ops::Range;

use super::rooted::Levels;
use super::{NodeId, Rooted};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Arrangement {
    #[default]
    Layers,
    Radial,
}

/// A place in a drawing. The root is at the origin, and neighbours on a level are at least 1 apart.
pub(crate) type Point = [f64; 2];

/// Where the nodes that are not folded away stand.
///
/// They are kept in *slots*: level by level, and within a level in order of `along`. So whatever is in view is
/// found by binary search.
#[derive(Debug)]
pub(crate) struct Drawing {
    pub(crate) arrangement: Arrangement,
    pub(crate) nodes: Vec<NodeId>,
    /// Each slot's x, or in rings its angle.
    pub(crate) along: Vec<f64>,
    /// The slot of each slot's parent.
    pub(crate) parent: Vec<u32>,
    /// The distance from one level to the next.
    pub(crate) level_gap: f64,
    pub(crate) bounds: [Point; 2],
    level_start: Vec<u32>,
    slot: Vec<u32>,
}

const NONE: u32 = u32::MAX;

impl Drawing {
    /// The descendants of `folded` nodes are left out.
    pub(crate) fn new(rooted: &Rooted, arrangement: Arrangement, folded: &[NodeId]) -> Self {
        let count = rooted.order().len();
        let Levels { nodes, parent, starts: level_start } = if folded.is_empty() {
            rooted.levels().clone()
        } else {
            let mut is_folded = vec![false; count];
            folded.iter().for_each(|&node| is_folded[node] = true);
            rooted.levels_without(rooted.root(), |node| is_folded[node])
        };
        let mut slot = vec![NONE; count];
        nodes.iter().zip(0..).for_each(|(&node, index)| slot[node] = index);
        let along = match arrangement {
            Arrangement::Layers => tidy_columns(&parent),
            Arrangement::Radial => wedge_angles(&parent),
        };
        let bounds = [[0.0; 2]; 2];
        let mut drawing = Self { arrangement, nodes, along, parent, level_gap: 1.0, bounds, level_start, slot };
        if arrangement == Arrangement::Radial {
            drawing.level_gap = drawing.ring_gap();
        }
        drawing.bounds = drawing
            .points()
            .fold(bounds, |[low, high], [x, y]| [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]);
        drawing
    }

    pub(crate) fn levels(&self) -> usize {
        self.level_start.len() - 1
    }

    pub(crate) fn level(&self, depth: usize) -> Range<usize> {
        self.level_start[depth] as usize..self.level_start[depth + 1] as usize
    }

    pub(crate) fn slot_of(&self, node: NodeId) -> Option<usize> {
        self.slot.get(node.index()).filter(|&&slot| slot != NONE).map(|&slot| slot as usize)
    }

    pub(crate) fn depth_of(&self, slot: usize) -> usize {
        self.level_start.partition_point(|&start| start as usize <= slot) - 1
    }

    pub(crate) fn point(&self, slot: usize, depth: usize) -> Point {
        let out = depth as f64 * self.level_gap;
        match self.arrangement {
            Arrangement::Layers => [self.along[slot], out],
            Arrangement::Radial => {
                let (sin, cos) = self.along[slot].sin_cos();
                [-out * sin, -out * cos]
            }
        }
    }

    pub(crate) fn point_of(&self, node: NodeId) -> Option<Point> {
        self.slot_of(node).map(|slot| self.point(slot, self.depth_of(slot)))
    }

    /// Every slot's point, in order.
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        (0..self.levels()).flat_map(move |depth| self.level(depth).map(move |slot| self.point(slot, depth)))
    }

    /// The least distance between rings that keeps neighbours on every ring 1 apart.
    fn ring_gap(&self) -> f64 {
        let needed = (1..self.levels()).map(|depth| {
            let angles = &self.along[self.level(depth)];
            let round_the_back = TAU - (angles[angles.len() - 1] - angles[0]);
            let narrowest = angles.windows(2).map(|pair| pair[1] - pair[0]).fold(round_the_back, f64::min);
            0.5 / ((narrowest.min(TAU / 2.0) / 2.0).sin() * depth as f64)
        });
        needed.fold(1.2, f64::max)
    }
}

/// One step down the left or the right outline of a subtree.
#[derive(Clone, Copy)]
struct Outline {
    next: u32,
    shift: f64,
}

/// A walk down an outline.
#[derive(Clone, Copy)]
struct Walker {
    slot: usize,
    x: f64,
}

impl Walker {
    fn step(self, outline: &[Outline]) -> Option<Self> {
        let Outline { next, shift } = outline[self.slot];
        (next != NONE).then_some(Self { slot: next as usize, x: self.x + shift })
    }

    fn link_to(self, next: Self, outline: &mut [Outline]) {
        outline[self.slot] = Outline { next: next.slot as u32, shift: next.x - self.x };
    }
}

/// Reingold and Tilford's method: each subtree is pushed against the outline of its left siblings, and a parent
/// is centred over its children. Joining two outlines costs the height of the lower, which sums to O(n).
fn tidy_columns(parent: &[u32]) -> Vec<f64> {
    let mut left = vec![Outline { next: NONE, shift: 0.0 }; parent.len()];
    let mut right = left.clone();
    let mut x = vec![0.0; parent.len()];
    let mut end = parent.len();
    for family in parent[1..].chunk_by(|a, b| a == b).rev() {
        let (first, last) = (end - family.len(), end - 1);
        for child in first + 1..end {
            let start = |slot: usize, x: f64| Walker { slot, x };
            // The outer and the inner outline of the siblings so far, and of the newcomer.
            let (mut old_outer, mut old_inner) = (start(first, 0.0), start(child - 1, x[child - 1]));
            let (mut new_inner, mut new_outer) = (start(child, 0.0), start(child, 0.0));
            let mut offset = old_inner.x + 1.0;
            while let (Some(old), Some(new)) = (old_inner.step(&right), new_inner.step(&left)) {
                (old_inner, new_inner) = (old, new);
                old_outer = old_outer.step(&left).unwrap_or(old_outer);
                new_outer = new_outer.step(&right).unwrap_or(new_outer);
                offset = offset.max(old.x - new.x + 1.0);
            }
            x[child] = offset;
            let placed = |walker: Walker| Walker { x: walker.x + offset, ..walker };
            if let Some(deeper) = old_inner.step(&right) {
                placed(new_outer).link_to(deeper, &mut right);
            } else if let Some(deeper) = new_inner.step(&left) {
                old_outer.link_to(placed(deeper), &mut left);
            }
        }
        let middle = x[last] / 2.0;
        x[first..end].iter_mut().for_each(|x| *x -= middle);
        left[family[0] as usize] = Outline { next: first as u32, shift: x[first] };
        right[family[0] as usize] = Outline { next: last as u32, shift: x[last] };
        end = first;
    }
    for slot in 1..parent.len() {
        x[slot] += x[parent[slot] as usize];
    }
    x
}

/// Each subtree gets a wedge as wide as its share of the leaves.
fn wedge_angles(parent: &[u32]) -> Vec<f64> {
    let mut leaves = vec![0_u32; parent.len()];
    for slot in (1..parent.len()).rev() {
        leaves[slot] = leaves[slot].max(1);
        leaves[parent[slot] as usize] += leaves[slot];
    }
    let leaf_angle = TAU / f64::from(leaves[0].max(1));
    let mut next_leaf = vec![0_u32; parent.len()];
    let mut angles = vec![0.0; parent.len()];
    for slot in 1..parent.len() {
        let first_leaf = next_leaf[parent[slot] as usize];
        next_leaf[parent[slot] as usize] += leaves[slot];
        next_leaf[slot] = first_leaf;
        angles[slot] = (f64::from(first_leaf) + f64::from(leaves[slot]) / 2.0) * leaf_angle;
    }
    angles
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_tree;
    use crate::tree::Random;

    /// The same rule as `tidy_columns`, comparing every pair of nodes: `(node, depth, x)` for a subtree.
    fn slow_columns(rooted: &Rooted, top: NodeId) -> Vec<(NodeId, u32, f64)> {
        let mut placed: Vec<(NodeId, u32, f64)> = Vec::new();
        let mut offset = 0.0;
        for &child in rooted.children(top) {
            let subtree = slow_columns(rooted, child);
            let clashes = placed
                .iter()
                .flat_map(|old| subtree.iter().filter(move |new| new.1 == old.1).map(move |new| old.2 - new.2 + 1.0));
            offset = clashes.fold(0.0, f64::max);
            placed.extend(subtree.into_iter().map(|(node, depth, x)| (node, depth, x + offset)));
        }
        placed.iter_mut().for_each(|node| node.2 -= offset / 2.0);
        placed.push((top, rooted.depth(top), 0.0));
        placed
    }

    #[test]
    fn layers_equal_the_pairwise_layout_and_no_nodes_touch() {
        let mut random = Random::new(3);
        for _ in 0..300 {
            let tree = random_tree(&mut random, 40);
            let rooted = Rooted::new(&tree, NodeId::new(random.index(tree.node_count())));
            let layers = Drawing::new(&rooted, Arrangement::Layers, &[]);
            for (node, depth, x) in slow_columns(&rooted, rooted.root()) {
                assert_eq!(layers.point_of(node), Some([x, f64::from(depth)]));
            }
            for drawing in [layers, Drawing::new(&rooted, Arrangement::Radial, &[])] {
                let points: Vec<Point> = drawing.points().collect();
                for (index, a) in points.iter().enumerate() {
                    assert!(points[..index].iter().all(|b| (a[0] - b[0]).hypot(a[1] - b[1]) > 0.999));
                }
                assert!((0..drawing.levels()).all(|depth| drawing.along[drawing.level(depth)].is_sorted()));
            }
        }
    }

    #[test]
    fn a_fold_hides_exactly_the_descendants() {
        let tree = crate::Tree::from_edges([(1, 2), (2, 3), (3, 4), (1, 5)]).unwrap();
        let drawing = Drawing::new(&Rooted::new(&tree, NodeId::FIRST), Arrangement::Layers, &[NodeId::new(1)]);
        assert_eq!(drawing.nodes, [0, 1, 4].map(NodeId::new));
    }
}
