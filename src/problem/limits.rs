//! How large a judge's tests get.

use std::ops::RangeInclusive;

use crate::Error;
use crate::words::{counted, grouped};

#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub(crate) nodes: RangeInclusive<usize>,
    pub(crate) k: u32,
    pub(crate) pile: u64,
    pub(crate) cases: usize,
    /// Over all the cases of a test.
    pub(crate) total_nodes: usize,
    /// Another judge of the same problem, and the most nodes in its tests.
    pub(crate) smaller_judge: Option<(&'static str, usize)>,
}

impl Limits {
    pub(super) const fn one_case(least: usize, most: usize) -> Self {
        Self { nodes: least..=most, k: 1, pile: 0, cases: 1, total_nodes: most, smaller_judge: None }
    }

    pub(crate) fn least_nodes(&self) -> usize {
        *self.nodes.start()
    }

    pub(crate) fn most_nodes(&self) -> usize {
        *self.nodes.end()
    }

    /// With trees of at most `most` nodes, if that is given.
    pub(crate) fn capped(&self, most: Option<usize>) -> Result<Self, Error> {
        let most = most.unwrap_or(usize::MAX).min(self.most_nodes());
        if most < self.least_nodes() {
            return Err(Error::new(format!("the judge's trees have at least {}", counted(self.least_nodes(), "node"))));
        }
        Ok(Self { nodes: self.least_nodes()..=most, ..self.clone() })
    }

    /// The most cases of this size that a test may have.
    pub(crate) fn cases_of(&self, nodes: usize) -> usize {
        (self.total_nodes / nodes).clamp(1, self.cases)
    }

    /// The size that lets a test have the most cases.
    pub(crate) fn nodes_for_most_cases(&self) -> usize {
        (self.total_nodes / self.cases).clamp(self.least_nodes(), self.most_nodes())
    }

    /// Says so if a program that fails on a tree of this size may still be right for another judge.
    pub(crate) fn remark_on(&self, nodes: usize) -> Option<String> {
        let (judge, most) = self.smaller_judge.filter(|&(_, most)| nodes > most)?;
        Some(format!(
            "{judge} has at most {} nodes. If the program is for that judge, limit the nodes to it.",
            grouped(most)
        ))
    }
}
