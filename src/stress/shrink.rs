//! Makes a failing test smaller for as long as it still fails.

use std::ops::Range;
use std::sync::Arc;

use crate::position::{K, Position};
use crate::tree::{Names, NodeId, Rooted, Tree};
use crate::{Case, Error};

/// Up to this size, every pair of nodes or piles is tried: parity and xor often allow two to go, but not one.
const PAIRS_UP_TO: usize = 24;

type Fails<'a> = dyn FnMut(&[Case]) -> Result<bool, Error> + 'a;

struct Shrinker<'a> {
    cases: Vec<Case>,
    must_stop: &'a dyn Fn() -> bool,
    fails: &'a mut Fails<'a>,
    has_shrunk: bool,
}

/// Every test for which `fails` says yes is smaller than the one before, so the last of them is the result.
pub(super) fn shrink<'a>(
    cases: Vec<Case>,
    must_stop: &'a dyn Fn() -> bool,
    fails: &'a mut Fails<'a>,
) -> Result<(), Error> {
    let mut shrinker = Shrinker { cases, must_stop, fails, has_shrunk: true };
    while std::mem::take(&mut shrinker.has_shrunk) && !must_stop() {
        shrinker.fewer_cases()?;
        for index in (0..shrinker.cases.len()).take_while(|_| !must_stop()) {
            shrinker.smaller_k(index)?;
            shrinker.fewer_nodes(index)?;
            shrinker.smaller_piles(index)?;
        }
    }
    Ok(())
}

impl Shrinker<'_> {
    fn offer(&mut self, cases: Vec<Case>) -> Result<bool, Error> {
        let is_taken = !cases.is_empty() && cases != self.cases && !(self.must_stop)() && (self.fails)(&cases)?;
        if is_taken {
            (self.cases, self.has_shrunk) = (cases, true);
        }
        Ok(is_taken)
    }

    fn offer_position(&mut self, index: usize, position: Position) -> Result<bool, Error> {
        let mut cases = self.cases.clone();
        cases[index] = Case::new(cases[index].problem, position);
        self.offer(cases)
    }

    /// Drops ever shorter runs of cases, the last first.
    fn fewer_cases(&mut self) -> Result<(), Error> {
        let mut length = self.cases.len();
        while length > 1 {
            length = length.div_ceil(2);
            let mut end = self.cases.len();
            while end > 0 && !(self.must_stop)() {
                let start = end.saturating_sub(length);
                self.offer([&self.cases[..start], &self.cases[end..]].concat())?;
                end = start;
            }
        }
        Ok(())
    }

    fn smaller_k(&mut self, index: usize) -> Result<(), Error> {
        for k in (1..self.cases[index].position.k.get()).filter_map(K::new) {
            if self.offer_position(index, Position { k, ..self.cases[index].position.clone() })? {
                break;
            }
        }
        Ok(())
    }

    /// Calls `attempt` with ever shorter runs of nodes, and then with pairs. It says whether the test took.
    fn in_parts(
        &mut self,
        index: usize,
        attempt: impl Fn(&mut Self, [Range<usize>; 2]) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut length = self.cases[index].nodes();
        while length > 1 {
            length = length.div_ceil(2);
            let mut start = 0;
            while start < self.cases[index].nodes() && !(self.must_stop)() {
                if !attempt(self, [start..start + length, 0..0])? {
                    start += length;
                }
            }
        }
        let count = self.cases[index].nodes();
        let pairs =
            (0..if count <= PAIRS_UP_TO { count } else { 0 }).flat_map(|b| (0..b).map(move |a| [a..a + 1, b..b + 1]));
        for pair in pairs {
            if attempt(self, pair)? {
                break;
            }
        }
        Ok(())
    }

    fn fewer_nodes(&mut self, index: usize) -> Result<(), Error> {
        self.in_parts(index, |this, parts| {
            let case = this.cases[index].clone();
            let is_kept = |node: NodeId| !parts.iter().any(|part| part.contains(&node.index()));
            let Some(smaller) = contracted(&case, is_kept)? else { return Ok(false) };
            // A shorter tree may need a shorter step to show the same fault.
            let lower_k = K::new(smaller.k.get() - 1).map(|k| Position { k, ..smaller.clone() });
            Ok(this.offer_position(index, smaller)?
                || lower_k.map_or(Ok(false), |lower| this.offer_position(index, lower))?)
        })
    }

    fn smaller_piles(&mut self, index: usize) -> Result<(), Error> {
        if !self.cases[index].problem.has_piles() {
            return Ok(());
        }
        let lowerings: [fn(u64) -> u64; 5] =
            [|_| 0, |pile| pile.min(1), |pile| pile % 4, |pile| pile / 2, |pile| pile & pile.wrapping_sub(1)];
        for lower in lowerings {
            let attempt = |this: &mut Self, parts: [Range<usize>; 2]| {
                let mut position = this.cases[index].position.clone();
                let piles = Arc::make_mut(&mut position.piles).iter_mut().enumerate();
                piles
                    .filter(|(node, _)| parts.iter().any(|part| part.contains(node)))
                    .for_each(|(_, pile)| *pile = lower(*pile));
                this.offer_position(index, position)
            };
            while attempt(self, [0..usize::MAX, 0..0])? {}
            self.in_parts(index, attempt)?;
        }
        Ok(())
    }
}

/// Merges each node that is not kept into its parent. Names and edges keep their order, which a fault may need.
/// `None` if that would leave fewer nodes than the judge allows.
fn contracted(case: &Case, is_kept: impl Fn(NodeId) -> bool) -> Result<Option<Position>, Error> {
    let Position { tree, piles, k, .. } = &case.position;
    let kept: Vec<NodeId> = tree.nodes().filter(|&node| is_kept(node)).collect();
    if kept.len() < *case.problem.entry().limits.nodes.start() {
        return Ok(None);
    }
    let mut merged_into = vec![NodeId::FIRST; tree.node_count()];
    kept.iter().enumerate().for_each(|(index, &node)| merged_into[node] = NodeId::new(index));
    let rooted = Rooted::new(tree, kept[0]);
    for &node in rooted.order().iter().filter(|&&node| !is_kept(node)) {
        merged_into[node] = merged_into[rooted.parent(node).unwrap_or(node)];
    }
    let edges = tree.edges().iter().map(|edge| edge.map(|node| merged_into[node])).filter(|[a, b]| a != b).collect();
    let piles = Arc::new(kept.iter().filter_map(|node| piles.get(node.index()).copied()).collect());
    Ok(Some(Position { piles, k: *k, ..Position::new(Tree::new(Names::from_one(kept.len()), edges)?) }))
}
