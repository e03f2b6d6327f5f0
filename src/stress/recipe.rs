//! One generated test. A recipe gives the same test in every release, so the order of the draws never changes.

use std::sync::Arc;

use crate::experiment::Origin;
use crate::format::Batch;
use crate::position::{K, Position};
use crate::problem::CaseCount;
use crate::solver::{Board, Game, Player};
use crate::tree::{Edge, MAX_NODES, Name, Names, NodeId, Random, Shape, Tree, TreeError};
use crate::words::{counted, grouped};
use crate::{Case, Error, Problem};

/// Over all cases. Much more would not fit the 1 GiB that can be read back.
const MAX_TOTAL_NODES: usize = 25_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub(crate) problem: Problem,
    pub(crate) shape: Shape,
    pub(crate) nodes: usize,
    pub(crate) k: K,
    pub(crate) max_pile: u64,
    pub(crate) cases: usize,
    pub(crate) seed: u64,
    pub(crate) losing_root: Option<Name>,
}

impl Recipe {
    /// With larger piles nearly every root wins, and the test proves little.
    pub(crate) const DEFAULT_MAX_PILE: u64 = 3;

    pub(crate) fn new(problem: Problem, shape: Shape, nodes: usize) -> Self {
        let max_pile = Self::DEFAULT_MAX_PILE;
        Self { problem, shape, nodes, k: K::MIN, max_pile, cases: 1, seed: 1, losing_root: None }
    }

    /// The command line that makes the same test.
    pub(crate) fn command(&self) -> String {
        let Self { problem, shape, nodes, k, max_pile, cases, seed, losing_root } = self;
        let flags = [
            problem.entry().input.k.then(|| format!(" --k {k}")),
            problem.has_piles().then(|| format!(" --max-pile {max_pile}")),
            (*cases > 1).then(|| format!(" --cases {cases}")),
            Some(format!(" --seed {seed}")),
            losing_root.as_ref().map(|root| format!(" --losing-root {root}")),
        ];
        let flags: String = flags.into_iter().flatten().collect();
        format!("nimgrove gen --problem {problem} --shape {} --nodes {nodes}{flags}", shape.name())
    }

    /// The cases, and notes on where they are not quite what was asked for.
    ///
    /// # Complexity
    /// O(n) a case.
    pub(crate) fn generate(&self) -> Result<(Vec<Case>, Vec<String>), Error> {
        self.check()?;
        let mut notes = Vec::new();
        if !self.problem.entry().input.edges && self.shape != Shape::Path {
            notes.push(format!("{} is played on the path 1..n, so the shape plays no part.", self.problem.title()));
        }
        let case = |index: usize| self.case(&mut Random::stream(self.seed, index as u64), &mut notes);
        let cases = (0..self.cases).map(case).collect::<Result<_, _>>()?;
        notes.dedup();
        Ok((cases, notes))
    }

    pub(crate) fn batch(&self) -> Result<Batch, Error> {
        let (cases, notes) = self.generate()?;
        let title = format!("Generated {}, {}", self.shape.name(), counted(self.nodes, "node"));
        Ok(Batch { notes, ..Batch::of_cases(&title, &cases, |_| Origin::Generated { recipe: self.command() }) })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let input = self.problem.entry().input;
        let refusal = match self.nodes {
            0 => TreeError::NoNodes.to_string(),
            nodes if nodes > MAX_NODES => TreeError::TooLarge.to_string(),
            _ if self.cases == 0 => "a test needs at least one case".to_owned(),
            _ if self.cases > 1 && input.case_count == CaseCount::Never => {
                format!("a test of {} holds only one case", self.problem)
            }
            _ if self.cases > crate::format::MAX_CASES => {
                format!("that is above the limit of {}", counted(crate::format::MAX_CASES, "case"))
            }
            nodes if nodes.saturating_mul(self.cases) > MAX_TOTAL_NODES => {
                format!("the cases together are above the limit of {} nodes", grouped(MAX_TOTAL_NODES))
            }
            _ if self.k != K::MIN && !input.k => format!("a test of {} has no k", self.problem),
            nodes if self.losing_root.is_some() && !self.problem.has_piles() && nodes.is_multiple_of(2) => {
                "a Hackenbush value has the parity of n - 1, so with even n the first player wins at every root; \
                 choose an odd number of nodes"
                    .to_owned()
            }
            _ => return self.losing_node().map(drop),
        };
        Err(Error::new(refusal))
    }

    fn losing_node(&self) -> Result<Option<NodeId>, Error> {
        let find = |name: &Name| {
            let missing = || Error::new(format!("there is no node {name}; the nodes are 1 to {}", self.nodes));
            Names::from_one(self.nodes).find(name).ok_or_else(missing)
        };
        self.losing_root.as_ref().map(find).transpose()
    }

    pub(super) fn case(&self, random: &mut Random, notes: &mut Vec<String>) -> Result<Case, Error> {
        let has_edges = self.problem.entry().input.edges;
        let mut edges = if has_edges { self.shape } else { Shape::Path }.edges(self.nodes, random);
        if has_edges {
            random.disguise(&mut edges);
        }
        let mut position = Position { k: self.k, ..self.position(edges)? };
        if self.problem.has_piles() {
            position.piles = Arc::new((0..self.nodes).map(|_| random.up_to(self.max_pile)).collect());
        }
        let position = match (self.losing_node()?, self.problem.game()) {
            (None, _) => position,
            (Some(root), Game::Staircase) => balance_piles(position, root, self.max_pile),
            (Some(root), Game::Hackenbush) => self.with_losing_tree(position, root, random, notes)?,
        };
        Ok(Case::new(self.problem, position))
    }

    fn position(&self, edges: Vec<Edge>) -> Result<Position, Error> {
        Ok(Position::new(Tree::new(Names::from_one(self.nodes), edges)?))
    }

    /// Gives the name of `root` to a node that loses. If none does, two equal halves make one.
    fn with_losing_tree(
        &self,
        mut position: Position,
        root: NodeId,
        random: &mut Random,
        notes: &mut Vec<String>,
    ) -> Result<Position, Error> {
        let losing = |position: &Position| {
            let solution = Game::Hackenbush.solve(position);
            position.tree.nodes().find(|&node| solution.winner(node) == Player::Second)
        };
        let mut found = losing(&position);
        if found.is_none() {
            let half = self.nodes / 2;
            let shifted = |edge: &Edge, by: usize| edge.map(|node| NodeId::new(node.index() + by));
            let branch = self.shape.edges(half, random);
            let mut edges = vec![[0, 1].map(NodeId::new), [0, half + 1].map(NodeId::new)];
            edges.extend(branch.iter().flat_map(|edge| [shifted(edge, 1), shifted(edge, half + 1)]));
            random.disguise(&mut edges);
            position = self.position(edges)?;
            found = losing(&position);
            notes.push("No root of the tree drawn loses, so it is two equal halves of that shape.".to_owned());
        }
        let other = found.unwrap_or(root);
        let swap = |node: NodeId| {
            if node == root {
                other
            } else if node == other {
                root
            } else {
                node
            }
        };
        self.position(position.tree.edges().iter().map(|edge| edge.map(swap)).collect())
    }
}

/// Lowers one counted pile so that the value at `root` is zero, and sees to it that some presents are left.
fn balance_piles(mut position: Position, root: NodeId, max_pile: u64) -> Position {
    let board = Board::of(Game::Staircase, &Position { root, ..position.clone() });
    let value = board.reason().value as u64;
    let counting: Vec<NodeId> = position.tree.nodes().filter(|&node| board.counts(node)).collect();
    let piles = Arc::make_mut(&mut position.piles);
    if let Some(&node) = counting.iter().find(|&&node| piles[node] ^ value < piles[node]) {
        piles[node] ^= value;
    }
    let one = max_pile.min(1);
    match counting[..] {
        [a, b, ..] if counting.iter().all(|&node| piles[node] == 0) => (piles[a], piles[b]) = (one, one),
        _ if piles.iter().all(|&pile| pile == 0) => piles[root] = one,
        _ => {}
    }
    position
}
