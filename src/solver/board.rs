//! A position at one root, to explain and to play.

use std::sync::Arc;

use super::{Game, hackenbush, staircase};
use crate::Error;
use crate::position::{K, Patch, Position};
use crate::tree::{NodeId, Rooted, Tree};
use crate::words::{counted, named};

/// A pile or a value during play, where moves can heap up more than a stored pile may hold.
pub(crate) type Wide = u128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Move {
    Carry { from: NodeId, to: NodeId, count: Wide },
    Delete(NodeId),
}

impl Move {
    /// Where the move starts.
    pub(crate) fn node(self) -> NodeId {
        match self {
            Self::Carry { from: node, .. } | Self::Delete(node) => node,
        }
    }

    pub(crate) fn describe(self, tree: &Tree) -> String {
        match self {
            Self::Carry { from, to, count } => {
                format!("Move {count} from node {} to node {}", tree.name(from), tree.name(to))
            }
            Self::Delete(node) => format!("Delete node {}", tree.name(node)),
        }
    }
}

/// Why a position has its value: the xor of some terms, each standing at a node.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub(crate) rule: &'static str,
    /// In name order. Terms of zero are left out.
    pub(crate) terms: Vec<(NodeId, Wide)>,
    pub(crate) value: Wide,
}

impl Reason {
    const SHOWN_TERMS: usize = 8;

    pub(crate) fn equation(&self) -> String {
        let (shown, rest) = self.terms.split_at(self.terms.len().min(Self::SHOWN_TERMS));
        let mut terms: Vec<String> = shown.iter().map(|(_, term)| term.to_string()).collect();
        if !rest.is_empty() {
            let rest_value = shown.iter().fold(self.value, |value, (_, term)| value ^ term);
            terms.push(format!("({} worth {rest_value})", counted(rest.len(), "other")));
        }
        match terms.len() {
            0 => "Nothing counts, so the value is 0".to_owned(),
            1 => format!("One term, so the value is {}", self.value),
            _ => format!("{} = {}", terms.join(" xor "), self.value),
        }
    }

    pub(crate) fn nodes(&self, tree: &Tree) -> String {
        named("node", self.terms.iter().map(|&(node, _)| tree.name(node)), Self::SHOWN_TERMS)
    }

    pub(crate) fn has(&self, node: NodeId) -> bool {
        self.terms.binary_search_by_key(&node, |&(node, _)| node).is_ok()
    }
}

/// A game in progress. Deleted nodes keep their place, so a drawing of it stays still.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    game: Game,
    k: K,
    pub(crate) rooted: Arc<Rooted>,
    /// The number that belongs beside each node: its pile, or its subtree's value.
    numbers: Vec<Wide>,
    gone: Vec<bool>,
}

impl Board {
    pub(crate) fn new(game: Game, position: &Position, rooted: Arc<Rooted>) -> Self {
        let gone = vec![false; position.tree.node_count()];
        let numbers = match game {
            Game::Staircase => position.piles.iter().map(|&pile| pile.into()).collect(),
            Game::Hackenbush => hackenbush::subtree_values(&rooted, &gone),
        };
        Self { game, k: position.k, rooted, numbers, gone }
    }

    pub(crate) fn of(game: Game, position: &Position) -> Self {
        Self::new(game, position, Arc::new(Rooted::new(&position.tree, position.root)))
    }

    pub(crate) fn number(&self, node: NodeId) -> Wide {
        self.numbers[node]
    }

    /// Whether the numbers are part of the position. Otherwise they are part of its solution.
    pub(crate) fn numbers_are_piles(&self) -> bool {
        self.game.has_piles()
    }

    pub(crate) fn is_gone(&self, node: NodeId) -> bool {
        self.gone[node]
    }

    /// How many levels make a step, in a game that has steps.
    pub(crate) fn step_height(&self) -> Option<K> {
        self.game.has_piles().then_some(self.k)
    }

    /// Whether the number at `node` is a term of the value.
    pub(crate) fn counts(&self, node: NodeId) -> bool {
        match self.game {
            Game::Staircase => staircase::step(&self.rooted, self.k, node) % 2 == 1,
            Game::Hackenbush => self.rooted.depth(node) == 1 && !self.gone[node],
        }
    }

    pub(crate) fn reason(&self) -> Reason {
        let (rule, edge) = match self.game {
            Game::Staircase => ("Only piles on odd steps count: what arrives there can be passed on.", 0),
            Game::Hackenbush => ("Each branch of the root is worth its subtree's value plus one.", 1),
        };
        let counting = (0..self.numbers.len()).map(NodeId::new).filter(|&node| self.counts(node));
        let terms: Vec<_> = counting.map(|node| (node, self.numbers[node] + edge)).filter(|term| term.1 != 0).collect();
        Reason { rule, value: terms.iter().fold(0, |value, (_, term)| value ^ term), terms }
    }

    /// In name order of the node that they start from. `value` is that of [`Self::reason`].
    pub(crate) fn winning_moves(&self, value: Wide) -> Vec<Move> {
        let mut moves = match self.game {
            _ if value == 0 => Vec::new(),
            Game::Staircase => staircase::winning_moves(&self.rooted, self.k, &self.numbers, value),
            Game::Hackenbush => hackenbush::winning_moves(&self.rooted, &self.gone, &self.numbers),
        };
        moves.sort_unstable_by_key(|winning| winning.node());
        moves
    }

    /// The move from `node`, taking `count` presents in a game that has them.
    pub(crate) fn move_from(&self, node: NodeId, count: Wide) -> Result<Move, Error> {
        let refusal = match self.game {
            Game::Staircase => match self.rooted.ancestors(node).nth(self.k.get() as usize) {
                None => format!("this node is less than {} below the root", counted(self.k.get() as usize, "level")),
                Some(_) if self.numbers[node] == 0 => "this node has no presents".to_owned(),
                Some(to) if (1..=self.numbers[node]).contains(&count) => {
                    return Ok(Move::Carry { from: node, to, count });
                }
                Some(_) => format!("take from 1 to {} presents", self.numbers[node]),
            },
            Game::Hackenbush if self.gone[node] => "this node is already deleted".to_owned(),
            Game::Hackenbush if node == self.rooted.root() => "the root cannot be deleted".to_owned(),
            Game::Hackenbush => return Ok(Move::Delete(node)),
        };
        Err(Error::new(refusal))
    }

    pub(crate) fn allows(&self, candidate: Move) -> bool {
        let count = if let Move::Carry { count, .. } = candidate { count } else { 1 };
        self.move_from(candidate.node(), count) == Ok(candidate)
    }

    /// The least that can be done, as deep as it can be done: this keeps a lost game long, and leaves the other
    /// side the most room to go wrong. `None` when the game is over.
    pub(crate) fn stalling_move(&self) -> Option<Move> {
        let can_start = |node: &&NodeId| !self.gone[**node] && (!self.numbers_are_piles() || self.numbers[**node] > 0);
        self.rooted.order().iter().rev().find(can_start).and_then(|&node| self.move_from(node, 1).ok())
    }

    /// Each move must be legal after those before it.
    ///
    /// # Complexity
    /// O(n) once, plus the number of moves.
    pub(crate) fn play(&mut self, moves: &[Move]) {
        for &legal in moves {
            match legal {
                Move::Carry { from, to, count } => {
                    self.numbers[from] -= count;
                    self.numbers[to] += count;
                }
                Move::Delete(top) => self.gone[top] = true,
            }
        }
        if self.game == Game::Hackenbush {
            for &node in self.rooted.order() {
                self.gone[node] |= self.gone[self.rooted.parent(node).unwrap_or(node)];
            }
            self.numbers = hackenbush::subtree_values(&self.rooted, &self.gone);
        }
    }

    /// The position reached from `start`, which the board was made from.
    pub(crate) fn position(&self, start: &Position) -> Result<Position, Error> {
        if self.numbers_are_piles() {
            let piles: Result<Vec<u64>, _> = self.numbers.iter().map(|&pile| u64::try_from(pile)).collect();
            let too_large = |_| Error::new("a pile has grown past the limit of 2^64 - 1, so this cannot be saved");
            return start.clone().with_piles(piles.map_err(too_large)?);
        }
        let remove_nodes = start.tree.nodes().filter(|&node| self.gone[node]).map(|node| start.tree.name(node));
        Ok(start.patched(&[&Patch { remove_nodes: remove_nodes.collect(), ..Patch::default() }])?)
    }
}
