//! A problem with a position: its solution, its answer, and what is worth noting about it.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::{Answer, Problem};
use crate::Error;
use crate::position::{K, Position, checked_k};
use crate::solver::{Grundy, Player, Solution, sweep};
use crate::tree::NodeId;
use crate::words::{counted, grouped};

const MODULUS: u64 = 1_000_000_007;

/// One case of a problem. It is solved when first asked, and clones share the solution.
#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) problem: Problem,
    /// Has piles if the problem does. Change it only through a new `Case`, or the solution goes stale.
    pub(crate) position: Position,
    solution: Arc<OnceLock<Solution>>,
}

impl Case {
    /// Where the problem needs piles and the position has none, every pile is 1.
    pub fn new(problem: Problem, mut position: Position) -> Self {
        if problem.has_piles() && position.piles.is_empty() {
            position.piles = Arc::new(vec![1; position.tree.node_count()]);
        }
        Self { problem, position, solution: Arc::default() }
    }

    /// The problem.
    pub fn problem(&self) -> Problem {
        self.problem
    }

    /// The position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The Grundy value at every root, in O(n).
    pub fn solution(&self) -> &Solution {
        self.solution.get_or_init(|| self.problem.game().solve(&self.position))
    }

    /// The Grundy value at the position's own root.
    pub fn grundy(&self) -> u64 {
        self.solution().at(self.position.root)
    }

    /// Exactly what the judge expects for this case, without a line break.
    pub fn answer(&self) -> String {
        let solution = self.solution();
        match self.problem.entry().answer {
            Answer::EveryRoot => {
                let mut text = vec![b' '; 2 * self.nodes() - 1];
                for (digit, &value) in text.iter_mut().step_by(2).zip(solution.values()) {
                    *digit = b'0' + u8::from(value != 0);
                }
                String::from_utf8(text).unwrap_or_default()
            }
            Answer::ShareOfRoots => {
                (solution.winning_roots() as u64 * inverse(self.nodes() as u64) % MODULUS).to_string()
            }
            Answer::AtRoot { first, second } => self.winner().choose(first, second).to_owned(),
        }
    }

    /// For each k of `ks`, at how many roots the first player wins. It uses every core.
    ///
    /// # Errors
    /// The game has no k, or the range includes 0.
    pub fn sweep(&self, ks: RangeInclusive<u32>) -> Result<Vec<usize>, Error> {
        self.problem.require_piles("k")?;
        let (ks, mut counts) = (checked_k((*ks.start()).into())?..=checked_k((*ks.end()).into())?, Vec::new());
        let accept = |count: usize| {
            counts.push(count);
            Ok::<(), Error>(())
        };
        sweep(&self.position, ks, 1, |row| row.winning_roots(), accept)?;
        Ok(counts)
    }

    pub(crate) fn nodes(&self) -> usize {
        self.position.tree.node_count()
    }

    /// `None` in a game that has no k.
    pub(crate) fn k(&self) -> Option<K> {
        self.problem.has_piles().then_some(self.position.k)
    }

    pub(crate) fn winner(&self) -> Player {
        Player::winning(self.grundy())
    }

    /// The solution, if it takes no work.
    pub(crate) fn solved(&self) -> Option<&Solution> {
        self.solution.get()
    }

    /// Takes stored values in place of solving.
    pub(crate) fn adopt_solution(&self, values: Vec<Grundy>) {
        if values.len() == self.nodes() {
            self.solution.get_or_init(|| Solution::new(values));
        }
    }

    /// A case that follows from this one, sharing its solution if that still holds.
    pub(crate) fn followed_by(&self, problem: Problem, position: Position) -> Self {
        let mut next = Self::new(problem, position);
        let (old, new) = (&self.position, &next.position);
        let same_piles = Arc::ptr_eq(&old.piles, &new.piles) && old.k == new.k;
        if problem.game() == self.problem.game() && Arc::ptr_eq(&old.tree, &new.tree) && same_piles {
            next.solution = self.solution.clone();
        }
        next
    }

    pub(crate) fn at(&self, k: K, root: NodeId) -> Self {
        self.followed_by(self.problem, Position { k, root, ..self.position.clone() })
    }

    /// Whether the two have the same tree and piles in memory. It takes no time, and misses copies that are equal.
    pub(crate) fn shares_tree_and_piles(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.position, &other.position);
        self.problem == other.problem
            && Arc::ptr_eq(&ours.tree, &theirs.tree)
            && Arc::ptr_eq(&ours.piles, &theirs.piles)
    }

    /// The plain fraction behind a modular answer.
    pub(crate) fn fraction(&self) -> Option<String> {
        (self.problem.entry().answer == Answer::ShareOfRoots)
            .then(|| format!("{}/{}", self.solution().winning_roots(), self.nodes()))
    }

    /// Whether the tree is the path through the nodes in name order.
    pub(crate) fn is_plain_path(&self) -> bool {
        self.position.tree.edges().iter().all(|[a, b]| a.index().abs_diff(b.index()) == 1)
    }

    /// Where the position has left its problem's frame or the judge's limits. Neither stops us from solving it.
    pub(crate) fn frame_notes(&self) -> Vec<String> {
        let (entry, position) = (self.problem.entry(), &self.position);
        let mut notes = Vec::new();
        if matches!(entry.answer, Answer::AtRoot { .. }) && position.root != NodeId::FIRST {
            notes.push(format!(
                "The judge roots the tree at its first node; this answer is for root {}.",
                position.root()
            ));
        }
        if !entry.input.edges && !self.is_plain_path() {
            notes.push("The judge has only the path 1..n; this answer is for the tree as it is.".to_owned());
        }
        if self.problem.has_piles() && !entry.input.k && position.k != K::MIN {
            notes.push(format!("The judge has only k = 1; this answer is for k = {}.", position.k));
        }
        let limits = &entry.limits;
        if !limits.nodes.contains(&self.nodes()) {
            notes.push(format!(
                "The judge's tests have {} to {}.",
                limits.nodes.start(),
                counted(*limits.nodes.end(), "node")
            ));
        }
        if entry.input.k && position.k.get() > limits.k {
            notes.push(format!("The judge's k is at most {}.", limits.k));
        }
        if self.problem.has_piles() && position.piles.iter().any(|&pile| pile > limits.pile) {
            notes.push(format!("The judge's piles are at most {}.", grouped(limits.pile)));
        }
        notes
    }

    /// Why this case would let wrong programs through, if it would.
    pub(crate) fn weakness(&self) -> Option<String> {
        let winning = self.solution().winning_roots();
        match self.k() {
            None if self.nodes().is_multiple_of(2) => {
                Some("With an even number of nodes the first player wins Hackenbush at every root.".to_owned())
            }
            Some(k) if k.get() as usize > self.position.tree.diameter() => {
                Some(format!("k is past the diameter of {}, so no move exists.", self.position.tree.diameter()))
            }
            _ if winning == 0 || winning == self.nodes() => {
                Some(format!("The {} player wins at every root.", self.winner().word()))
            }
            _ => None,
        }
    }
}

impl PartialEq for Case {
    fn eq(&self, other: &Self) -> bool {
        self.problem == other.problem && self.position == other.position
    }
}

impl Eq for Case {}

/// By Fermat's little theorem. No tree is as large as the modulus.
fn inverse(number: u64) -> u64 {
    (0..u64::BITS).rev().fold(1, |power, bit| {
        let squared = power * power % MODULUS;
        if (MODULUS - 2) >> bit & 1 == 1 { squared * number % MODULUS } else { squared }
    })
}
