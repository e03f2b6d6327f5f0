//! The games: every root at once, sweeps over k, winning moves and reasons. Knows no text and no files.

mod board;
mod hackenbush;
pub(crate) mod literal;
mod staircase;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use board::{Board, Move, Reason, Wide};
pub(crate) use sweep::{Row, sweep};

use crate::position::Position;
use crate::tree::NodeId;

/// Stored beside every result. Raise it when a fault in a solver is fixed, and stored results are recomputed.
pub(crate) const SOLVER_VERSION: u32 = 1;

pub(crate) type Grundy = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Game {
    Staircase,
    Hackenbush,
}

impl Game {
    /// Whether piles and k play a part.
    pub(crate) fn has_piles(self) -> bool {
        self == Self::Staircase
    }

    /// The position must have piles if the game does.
    pub(crate) fn solve(self, position: &Position) -> Solution {
        Solution::new(match self {
            Self::Staircase => staircase::all_roots(position),
            Self::Hackenbush => hackenbush::all_roots(&position.tree),
        })
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Staircase => "Staircase Nim on a tree",
            Self::Hackenbush => "Hackenbush on a tree",
        }
    }

    pub(crate) fn rules(self) -> &'static str {
        match self {
            Self::Staircase => staircase::RULES,
            Self::Hackenbush => hackenbush::RULES,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Player {
    First,
    Second,
}

impl Player {
    /// Who wins a position of this Grundy value.
    pub(crate) fn winning(value: impl Into<Wide>) -> Self {
        if value.into() == 0 { Self::Second } else { Self::First }
    }

    pub(crate) fn other(self) -> Self {
        self.choose(Self::Second, Self::First)
    }

    pub(crate) fn choose<T>(self, first: T, second: T) -> T {
        match self {
            Self::First => first,
            Self::Second => second,
        }
    }

    pub(crate) fn word(self) -> &'static str {
        self.choose("first", "second")
    }

    pub(crate) fn title(self) -> &'static str {
        self.choose("First player", "Second player")
    }
}

/// The Grundy value of a position at every root. Zero means that the second player wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    values: Vec<Grundy>,
    winning_roots: usize,
}

impl Solution {
    /// The value at each root, in name order.
    pub fn values(&self) -> &[u64] {
        &self.values
    }

    /// At how many roots the first player wins.
    pub fn winning_roots(&self) -> usize {
        self.winning_roots
    }

    pub(crate) fn new(values: Vec<Grundy>) -> Self {
        Self { winning_roots: count_winning(&values), values }
    }

    pub(crate) fn at(&self, root: NodeId) -> Grundy {
        self.values[root]
    }

    pub(crate) fn winner(&self, root: NodeId) -> Player {
        Player::winning(self.values[root])
    }
}

fn count_winning(values: &[Grundy]) -> usize {
    values.iter().filter(|&&value| value != 0).count()
}
