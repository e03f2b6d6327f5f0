//! A game played out from a position. It never changes the experiment.

use std::sync::Arc;

use super::jobs::{Derived, Jobs, Same};
use super::study::Study;
use crate::solver::{Board, Move, Player, Reason, Wide};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PlayAction {
    /// Starts again, with the user on this side or, for `None`, on both.
    Start(Option<Player>),
    Play(Move),
    TakeBack,
    Hint,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    pub(crate) played: Move,
    /// The Grundy value before the move.
    pub(crate) before: Wide,
}

/// The position after some moves.
pub(crate) struct Standing {
    pub(crate) board: Board,
    pub(crate) reason: Reason,
    /// What a perfect player would do. `None` when the game is over.
    pub(crate) best: Option<Move>,
}

impl Standing {
    fn after(start: &Board, moves: &[Move]) -> Self {
        let mut board = start.clone();
        board.play(moves);
        let reason = board.reason();
        let best = board.winning_moves(reason.value).first().copied().or_else(|| board.stalling_move());
        Self { board, reason, best }
    }
}

pub(crate) struct Play {
    pub(crate) start: Arc<Study>,
    pub(crate) side: Option<Player>,
    pub(crate) turns: Vec<Turn>,
    /// 0 for none, 1 for where to look, 2 for the move.
    pub(crate) hints: u8,
    /// `None` while it is being worked out.
    pub(crate) now: Option<Arc<Standing>>,
    standing: Derived<(Same<Arc<Study>>, Vec<Move>), Standing>,
}

impl Play {
    pub(super) fn new(start: Arc<Study>, side: Option<Player>) -> Self {
        Self { start, side, turns: Vec::new(), hints: 0, now: None, standing: Derived::default() }
    }

    pub(crate) fn mover(turn: usize) -> Player {
        if turn.is_multiple_of(2) { Player::First } else { Player::Second }
    }

    pub(crate) fn is_users(&self, turn: usize) -> bool {
        self.side.is_none_or(|side| side == Self::mover(turn))
    }

    pub(crate) fn can_take_back(&self) -> bool {
        (0..self.turns.len()).any(|turn| self.is_users(turn))
    }

    /// The position to draw, which may be a move behind.
    pub(crate) fn latest(&self) -> Option<Arc<Standing>> {
        self.standing.latest()
    }

    /// If the move of `turn` threw a win away, the value that it left.
    pub(crate) fn mistake(&self, turn: usize) -> Option<Wide> {
        let after =
            self.turns.get(turn + 1).map(|next| next.before).or(self.now.as_ref().map(|now| now.reason.value))?;
        (self.turns[turn].before != 0 && after != 0).then_some(after)
    }

    pub(super) fn apply(&mut self, action: PlayAction) {
        match (action, &self.now) {
            (PlayAction::Hint, _) => {
                self.hints = (self.hints + 1).min(2);
                return;
            }
            (PlayAction::Start(side), _) => (self.side, self.turns) = (side, Vec::new()),
            (PlayAction::TakeBack, _) => {
                let last_own = (0..self.turns.len()).rfind(|&turn| self.is_users(turn));
                self.turns.truncate(last_own.unwrap_or(self.turns.len()));
            }
            (PlayAction::Play(played), Some(now)) if now.board.allows(played) => {
                self.turns.push(Turn { played, before: now.reason.value })
            }
            (PlayAction::Play(_), _) => return,
        }
        (self.hints, self.now) = (0, None);
    }

    /// Works out the standing, and lets the opponent reply.
    pub(super) fn update(&mut self, jobs: &Jobs) {
        while self.now.is_none() {
            let key = (Same(self.start.clone()), self.turns.iter().map(|turn| turn.played).collect());
            self.now = self.standing.get(jobs, key, |(start, moves)| Standing::after(&start.0.board, &moves));
            match self.now.as_ref().and_then(|now| now.best) {
                Some(best) if !self.is_users(self.turns.len()) => self.apply(PlayAction::Play(best)),
                _ => return,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Case;
    use crate::testing::{problem, random_position};
    use crate::tree::Random;

    #[test]
    fn from_a_winning_position_the_opponent_never_loses() {
        let (mut random, (jobs, _)) = (Random::new(15), Jobs::new(|| {}));
        for _ in 0..150 {
            let case = Case::new(
                problem(random.pick(&["christmas-game", "play-on-tree"])),
                random_position(&mut random, 14, 4),
            );
            let (tree, opponent) = (case.position.tree.clone(), case.winner());
            let mut play = Play::new(Arc::new(Study::new(case, None)), Some(opponent.other()));
            loop {
                play.update(&jobs);
                let Some(now) = play.now.clone() else { continue };
                let legal = tree.nodes().flat_map(|node| (1..=4).map(move |count| (node, count)));
                let legal: Vec<Move> =
                    legal.filter_map(|(node, count)| now.board.move_from(node, count).ok()).collect();
                assert_eq!(legal.is_empty(), now.best.is_none());
                if legal.is_empty() {
                    break;
                }
                play.apply(PlayAction::Play(random.pick(&legal)));
            }
            assert_eq!(Play::mover(play.turns.len()), opponent.other(), "whoever cannot move loses");
        }
    }
}
