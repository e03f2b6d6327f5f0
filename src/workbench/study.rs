//! A case with all that the window says about it, and with its drawing.

use std::ops::Range;
use std::sync::Arc;

use super::jobs::{Derived, Jobs, Same};
use crate::Case;
use crate::solver::{Board, Move, Player, Reason};
use crate::tree::{Arrangement, Drawing, Name, NodeId, Rooted};

pub(crate) struct Study {
    /// It is solved.
    pub(crate) case: Case,
    pub(crate) board: Board,
    pub(crate) reason: Reason,
    pub(crate) moves: Vec<Move>,
    pub(crate) can_move: bool,
    pub(crate) answer: String,
    pub(crate) frame_notes: Vec<String>,
    pub(crate) weakness: Option<String>,
    pub(crate) diameter: usize,
}

impl Study {
    /// `earlier` saves rooting the tree again, if only k or a pile has changed since.
    pub(crate) fn new(case: Case, earlier: Option<&Self>) -> Self {
        let position = &case.position;
        let same_rooting = |earlier: &&Self| {
            Arc::ptr_eq(&earlier.case.position.tree, &position.tree) && earlier.case.position.root == position.root
        };
        let root = || match earlier.filter(same_rooting) {
            Some(earlier) => earlier.board.rooted.clone(),
            None => Arc::new(Rooted::new(&position.tree, position.root)),
        };
        let (rooted, (answer, diameter)) = rayon::join(root, || (case.answer(), position.tree.diameter()));
        let board = Board::new(case.problem.game(), position, rooted);
        let reason = board.reason();
        let moves = board.winning_moves(reason.value);
        Self {
            can_move: board.stalling_move().is_some(),
            answer,
            frame_notes: case.frame_notes(),
            weakness: case.weakness(),
            moves,
            diameter,
            board,
            reason,
            case,
        }
    }

    pub(crate) fn find(&self, name: &Name) -> Option<NodeId> {
        self.case.position.tree.find(name).ok()
    }

    pub(crate) fn name(&self, node: NodeId) -> Name {
        self.case.position.tree.name(node)
    }
}

/// How a tree is laid out.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Folding {
    pub(crate) arrangement: Arrangement,
    pub(crate) folded: Vec<Name>,
}

/// A study laid out, with the indexes that let a frame cost the same however large the tree is.
pub(crate) struct Scene {
    pub(crate) study: Arc<Study>,
    pub(crate) drawing: Arc<Drawing>,
    folding: Folding,
    /// For each slot, how many before it lose as root.
    losing_before: Vec<u32>,
    /// `widest[h][i]` is the level with the most nodes among the 2^h levels from `i << h`.
    widest: Vec<Vec<u32>>,
}

impl Scene {
    pub(crate) fn of(case: Case) -> Self {
        Self::new(Arc::new(Study::new(case, None)), Folding::default(), None)
    }

    fn new(study: Arc<Study>, folding: Folding, earlier: Option<&Self>) -> Self {
        let same_layout = |earlier: &&Self| {
            Arc::ptr_eq(&earlier.study.board.rooted, &study.board.rooted) && earlier.folding == folding
        };
        let drawing = earlier.filter(same_layout).map(|earlier| earlier.drawing.clone()).unwrap_or_else(|| {
            let folded: Vec<NodeId> = folding.folded.iter().filter_map(|name| study.find(name)).collect();
            Arc::new(Drawing::new(&study.board.rooted, folding.arrangement, &folded))
        });
        let solution = study.case.solution();
        let mut losing_before = vec![0; drawing.nodes.len() + 1];
        for (slot, &node) in drawing.nodes.iter().enumerate() {
            losing_before[slot + 1] = losing_before[slot] + u32::from(solution.winner(node) == Player::Second);
        }
        let wider =
            |pair: &[u32]| pair.iter().copied().max_by_key(|&level| drawing.level(level as usize).len()).unwrap_or(0);
        let halve = |levels: &Vec<u32>| (levels.len() > 1).then(|| levels.chunks(2).map(wider).collect());
        let widest = std::iter::successors(Some((0..drawing.levels() as u32).collect()), halve).collect();
        Self { study, drawing, folding, losing_before, widest }
    }

    pub(crate) fn losing_among(&self, slots: Range<usize>) -> usize {
        (self.losing_before[slots.end] - self.losing_before[slots.start]) as usize
    }

    /// Cuts `levels` into bands of at least `least` levels, each with the widest level in it.
    pub(crate) fn bands(&self, levels: Range<usize>, least: usize) -> impl Iterator<Item = (Range<usize>, usize)> {
        let height = (least.next_power_of_two().ilog2() as usize).min(self.widest.len() - 1);
        (levels.start >> height..levels.end.div_ceil(1 << height)).map(move |band| {
            (band << height..((band + 1) << height).min(self.drawing.levels()), self.widest[height][band] as usize)
        })
    }
}

/// Keeps a scene in step with a study.
#[derive(Default)]
pub(crate) struct Stage(Derived<(Same<Arc<Study>>, Folding), Scene>);

impl Stage {
    pub(crate) fn shows(&self, study: &Arc<Study>) -> bool {
        self.0.latest().is_some_and(|scene| Arc::ptr_eq(&scene.study, study))
    }

    /// The newest scene that is ready, which may be of an earlier study.
    pub(crate) fn scene(&mut self, jobs: &Jobs, study: &Arc<Study>, folding: &Folding) -> Option<Arc<Scene>> {
        let earlier = self.0.latest();
        self.0.get(jobs, (Same(study.clone()), folding.clone()), move |(study, folding)| {
            Scene::new(study.0, folding, earlier.as_deref())
        });
        self.0.latest()
    }
}
