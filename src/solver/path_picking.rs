//! A pick blackens a node with all above it, and leaves the subtrees beside that path as games of their own.

use super::halves::{Half, two_halves};
use crate::Error;
use crate::game::{
    Appraisal, GameInfo, Labels, Look, Move, MoveRange, Outcome, Player, Reason, Role, Rules, Setup, Solver, Value,
};
use crate::position::{FieldInfo, FieldName, Place, Position};
use crate::tree::{NodeId, Rooted};

pub(crate) struct PathPicking;

const COLOUR: FieldName = "c";
const BLACK: u64 = 1;

static INFO: GameInfo = GameInfo {
    fields: &[FieldInfo::choice(COLOUR, "colour", Place::Nodes, &["white", "black"])],
    verb: "Pick",
    solver: Solver::OneRoot(|position| {
        let values = Values::new(&Rooted::new(&position.tree, position.root), position.values(COLOUR));
        Ok(Outcome::of_value(Value::Grundy(values.subtrees[position.root].into()), Player::First))
    }),
    aim: Some(|position, aim| {
        two_halves(&position, aim.root, aim.random, |half, colour| {
            if matches!(half, Half::Top | Half::Spare) { BLACK } else { colour }
        })
    }),
    ..GameInfo::new(
        "Blackening paths to the root",
        "A move picks a white node, and blackens it and every node above it. Whoever cannot move loses. What hangs beside \
        that path splits into independent games, so a pick wins when their values xor to 0.",
    )
};

impl Rules for PathPicking {
    /// Each node's colour.
    type State = Vec<u64>;

    fn info(&self) -> &GameInfo {
        &INFO
    }

    fn start(&self, setup: &Setup) -> Vec<u64> {
        setup.position.values(COLOUR).to_vec()
    }

    fn moves(&self, setup: &Setup, colours: &Vec<u64>, _: Player) -> impl Iterator<Item = MoveRange> {
        setup.rooted.order().iter().filter(|&&node| colours[node] != BLACK).map(|&node| Move::At(node).into())
    }

    fn play(&self, setup: &Setup, colours: &mut Vec<u64>, _: Player, played: Move) {
        played
            .source()
            .into_iter()
            .flat_map(|picked| setup.rooted.ancestors(picked))
            .for_each(|node| colours[node] = BLACK);
    }

    fn appraise(&self, setup: &Setup, colours: &Vec<u64>, mover: Player) -> Option<Appraisal> {
        let rooted = &setup.rooted;
        let values = Values::new(rooted, colours);
        let picks = values.winning_picks(rooted, colours);
        let rule = "A pick leaves the subtrees beside its path to the root, and wins if their values xor to 0.";
        let reason = match picks.first() {
            Some(&pick) => {
                let path: Vec<NodeId> = rooted.ancestors(pick).collect();
                let below = [None].into_iter().chain(path.iter().map(Some));
                let beside = path
                    .iter()
                    .zip(below)
                    .flat_map(|(&node, below)| rooted.children(node).iter().filter(move |&child| Some(child) != below));
                let (_, reason) = Reason::of_xor(rule, beside.map(|&top| (top, values.subtrees[top].into())));
                let left = if reason.nodes.is_empty() { "nothing of value" } else { &reason.summary };
                Reason { summary: format!("Node {} leaves {left}", setup.position.tree.name(pick)), ..reason }
                    .with_path(setup, &path)
            }
            None => Reason::new(rule, "No pick leaves subtrees that xor to 0"),
        };
        Some(Appraisal::of_grundy(
            values.subtrees[rooted.root()].into(),
            mover,
            picks.into_iter().map(Move::At).collect(),
            reason,
        ))
    }

    fn look(&self, setup: &Setup, colours: &Vec<u64>) -> Look {
        let values = Values::new(&setup.rooted, colours).subtrees;
        Look {
            node_labels: Labels::Numbers(values.into_iter().map(Into::into).collect::<Vec<_>>().into()),
            label_title: "subtree's value",
            labels_are_answers: true,
            node_roles: colours.iter().map(|&colour| if colour == BLACK { Role::Fixed } else { Role::Plain }).collect(),
            legend: "solid node: black, cannot be picked",
            ..Look::default()
        }
    }

    fn position_after(&self, setup: &Setup, colours: &Vec<u64>) -> Result<Position, Error> {
        Ok(setup.position.clone().with_field(INFO.fields[0].with_values(colours.clone())))
    }
}

/// In name order.
pub(crate) fn winning_picks(position: &Position) -> Vec<NodeId> {
    let rooted = Rooted::new(&position.tree, position.root);
    Values::new(&rooted, position.values(COLOUR)).winning_picks(&rooted, position.values(COLOUR))
}

struct Values {
    subtrees: Vec<u32>,
    /// The xor of each node's children's subtrees.
    below: Vec<u32>,
}

impl Values {
    /// Each subtree hands up the set of values that one move in it can leave, and its own value is their mex.
    ///
    /// # Complexity
    /// O(n log n): a merge pays for each step by using up a piece of a set.
    fn new(rooted: &Rooted, colours: &[u64]) -> Self {
        let mut values = Self { subtrees: vec![0; colours.len()], below: vec![0; colours.len()] };
        let mut sets = Sets::new(colours.len());
        // What a node's children can leave, each as a change to `below`.
        let mut changes = vec![EMPTY; colours.len()];
        for &node in rooted.order().iter().rev() {
            let mut options = changes[node];
            if colours[node] != BLACK {
                options = sets.with_zero(options, sets.height);
            }
            sets.xor(options, values.below[node]);
            values.subtrees[node] = sets.mex(options);
            if let Some(parent) = rooted.parent(node) {
                values.below[parent] ^= values.subtrees[node];
                sets.xor(options, values.subtrees[node]);
                changes[parent] = sets.merge(changes[parent], options, sets.height);
            }
        }
        values
    }

    fn winning_picks(&self, rooted: &Rooted, colours: &[u64]) -> Vec<NodeId> {
        let mut left = self.below.clone();
        for [node, parent] in rooted.upward().rev() {
            left[node] ^= left[parent] ^ self.subtrees[node];
        }
        (0..colours.len()).map(NodeId::new).filter(|&node| colours[node] != BLACK && left[node] == 0).collect()
    }
}

/// An index into [`Sets::pieces`].
type Set = u32;

const EMPTY: Set = 0;
/// The lowest bits of a member are its place in one word.
const WORD_BITS: u32 = 6;

/// A node of a binary trie, high bit first.
#[derive(Clone, Copy, Default)]
struct Piece {
    halves: [Set; 2],
    /// At the bottom, a bit for each member. Higher up, all ones if both halves are full.
    members: u64,
    /// Still to be xored into every member.
    pending: u32,
}

/// Sets of small numbers that can be merged, xored with a number, and asked for their mex.
struct Sets {
    pieces: Vec<Piece>,
    /// Used up by merges, and free to serve again.
    spare: Vec<Set>,
    /// The levels above the words.
    height: u32,
}

impl Sets {
    /// No value is above the number of nodes.
    fn new(nodes: usize) -> Self {
        Self {
            pieces: vec![Piece::default()],
            spare: Vec::new(),
            height: (nodes.ilog2() + 1).saturating_sub(WORD_BITS),
        }
    }

    fn xor(&mut self, set: Set, value: u32) {
        self.pieces[set as usize].pending ^= value;
    }

    /// Applies what is pending at one level, and hands the rest down.
    fn settled(&mut self, set: Set, height: u32) -> Piece {
        let piece = &mut self.pieces[set as usize];
        let pending = std::mem::take(&mut piece.pending);
        if height == 0 {
            for bit in (0..WORD_BITS).filter(|bit| pending >> bit & 1 == 1) {
                let lower = u64::MAX / ((1 << (1 << bit)) + 1);
                piece.members = (piece.members & lower) << (1 << bit) | (piece.members >> (1 << bit)) & lower;
            }
            return *piece;
        }
        piece.halves.rotate_left((pending >> (WORD_BITS + height - 1) & 1) as usize);
        let piece = *piece;
        piece.halves.into_iter().for_each(|half| self.xor(half, pending));
        piece
    }

    fn is_full(&self, set: Set) -> bool {
        self.pieces[set as usize].members == u64::MAX
    }

    fn set_halves(&mut self, set: Set, halves: [Set; 2]) {
        let members = if halves.into_iter().all(|half| self.is_full(half)) { u64::MAX } else { 0 };
        self.pieces[set as usize] = Piece { halves, members, pending: 0 };
    }

    fn with_zero(&mut self, mut set: Set, height: u32) -> Set {
        if set == EMPTY {
            set = self.spare.pop().unwrap_or(self.pieces.len() as Set);
            self.pieces.resize(self.pieces.len().max(set as usize + 1), Piece::default());
            self.pieces[set as usize] = Piece::default();
        }
        let [low, high] = self.settled(set, height).halves;
        if height == 0 {
            self.pieces[set as usize].members |= 1;
        } else {
            let low = self.with_zero(low, height - 1);
            self.set_halves(set, [low, high]);
        }
        set
    }

    fn merge(&mut self, kept: Set, used_up: Set, height: u32) -> Set {
        if kept == EMPTY || used_up == EMPTY {
            return kept.max(used_up);
        }
        let [ours, theirs] = [kept, used_up].map(|set| self.settled(set, height));
        self.spare.push(used_up);
        if height == 0 {
            self.pieces[kept as usize].members |= theirs.members;
        } else {
            let halves = [0, 1].map(|half| self.merge(ours.halves[half], theirs.halves[half], height - 1));
            self.set_halves(kept, halves);
        }
        kept
    }

    fn mex(&mut self, mut set: Set) -> u32 {
        let mut mex = 0;
        for height in (1..=self.height).rev() {
            let [low, high] = self.settled(set, height).halves;
            mex |= u32::from(self.is_full(low)) << (WORD_BITS + height - 1);
            set = if self.is_full(low) { high } else { low };
        }
        mex + self.settled(set, 0).members.trailing_ones()
    }
}
