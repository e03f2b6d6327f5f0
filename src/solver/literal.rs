//! Brute force: plays every move by the rules and takes the mex. Shares no logic with the solvers, so that it can
//! check them.

use rustc_hash::FxHashMap;

use super::{Game, Grundy, Move};
use crate::position::Position;
use crate::progress::Progress;
use crate::tree::NodeId;

const MAX_NODES: usize = 64;
const MAX_MOVES_TRIED: usize = 10_000_000;
const MAX_STATES: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Replay {
    pub(crate) value: Grundy,
    pub(crate) winning_moves: Vec<Move>,
    pub(crate) states: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum GaveUp {
    #[error("this position is too large for brute force, which stops at 64 nodes, 255 presents or a million positions")]
    TooLarge,
    #[error("the check was cancelled")]
    Cancelled,
}

/// Each node's presents, or in Hackenbush 1 while it stands.
type State = Vec<u8>;

pub(crate) fn replay(game: Game, position: &Position, progress: &Progress) -> Result<Replay, GaveUp> {
    if position.tree.node_count() > MAX_NODES {
        return Err(GaveUp::TooLarge);
    }
    let rules = Rules { game, k: position.k.get() as usize, ancestors: ancestors(position) };
    let start = rules.start(position)?;
    let mut values: FxHashMap<State, Grundy> = FxHashMap::default();
    let mut open = vec![start.clone()];
    let mut moves_tried = 0;
    while let Some(state) = open.pop() {
        if values.contains_key(&state) {
            continue;
        }
        let options = rules.options(&state);
        moves_tried += options.len();
        if progress.is_cancelled() {
            return Err(GaveUp::Cancelled);
        } else if moves_tried > MAX_MOVES_TRIED || values.len() + open.len() > MAX_STATES {
            return Err(GaveUp::TooLarge);
        }
        match options.iter().map(|(_, next)| values.get(next).copied()).collect::<Option<Vec<Grundy>>>() {
            Some(reachable) => {
                values.insert(state, mex(reachable));
            }
            None => {
                open.push(state);
                open.extend(options.into_iter().map(|(_, next)| next).filter(|next| !values.contains_key(next)));
            }
        }
    }
    let winning = rules.options(&start).into_iter().filter(|(_, next)| values[next] == 0);
    Ok(Replay { value: values[&start], winning_moves: winning.map(|option| option.0).collect(), states: values.len() })
}

/// The least number that is not among `values`.
fn mex(mut values: Vec<Grundy>) -> Grundy {
    values.sort_unstable();
    values.into_iter().fold(0, |least, value| least + Grundy::from(value == least))
}

/// For each node: itself, its parent and so on up to the root.
fn ancestors(position: &Position) -> Vec<Vec<NodeId>> {
    let mut paths = vec![Vec::new(); position.tree.node_count()];
    paths[position.root].push(position.root);
    while paths.iter().any(Vec::is_empty) {
        for (above, node) in position.tree.edges().iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            if paths[node].is_empty() && !paths[above].is_empty() {
                paths[node] = [&[node], paths[above].as_slice()].concat();
            }
        }
    }
    paths
}

struct Rules {
    game: Game,
    k: usize,
    ancestors: Vec<Vec<NodeId>>,
}

impl Rules {
    /// Presents that can never move again are left out of a state, which keeps the states few.
    fn can_move(&self, node: NodeId) -> bool {
        self.ancestors[node].len() > self.k
    }

    fn start(&self, position: &Position) -> Result<State, GaveUp> {
        if self.game == Game::Hackenbush {
            return Ok(vec![1; self.ancestors.len()]);
        }
        let piles = position.tree.nodes().map(|node| if self.can_move(node) { position.piles[node] } else { 0 });
        if piles.clone().fold(0, u64::saturating_add) > u8::MAX.into() {
            return Err(GaveUp::TooLarge);
        }
        Ok(piles.map(|pile| pile as u8).collect())
    }

    fn options(&self, state: &State) -> Vec<(Move, State)> {
        let mut options = Vec::new();
        for node in (0..state.len()).map(NodeId::new) {
            match self.game {
                Game::Staircase => options.extend((1..=state[node]).map(|count| {
                    let (mut next, to) = (state.clone(), self.ancestors[node][self.k]);
                    next[node] -= count;
                    next[to] += if self.can_move(to) { count } else { 0 };
                    (Move::Carry { from: node, to, count: count.into() }, next)
                })),
                Game::Hackenbush if state[node] == 1 && self.ancestors[node].len() > 1 => {
                    let next = state.iter().zip(&self.ancestors);
                    let next = next.map(|(&stands, path)| if path.contains(&node) { 0 } else { stands });
                    options.push((Move::Delete(node), next.collect()));
                }
                Game::Hackenbush => {}
            }
        }
        options
    }
}
