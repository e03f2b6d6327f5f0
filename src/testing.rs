//! Helpers and slow twins that the tests of several modules share.

use std::sync::Arc;

use crate::experiment::Edit;
use crate::position::{K, Position};
use crate::solver::{Game, Grundy};
use crate::tree::{Edge, Name, Names, NodeId, Random, Shape, Tree};
use crate::{Case, Problem};

pub(crate) fn random_tree(random: &mut Random, most_nodes: usize) -> Tree {
    let count = random.size(1..=most_nodes);
    let mut edges = random.pick(&Shape::ALL).edges(count, random);
    random.disguise(&mut edges);
    Tree::new(Names::from_one(count), edges).unwrap()
}

/// Its k runs to past the diameter.
pub(crate) fn random_position(random: &mut Random, most_nodes: usize, most_presents: u64) -> Position {
    let tree = random_tree(random, most_nodes);
    let piles = Arc::new(tree.nodes().map(|_| random.up_to(most_presents)).collect());
    let k = K::new(random.size(1..=tree.diameter() + 2) as u32).unwrap();
    Position { piles, k, root: NodeId::new(random.index(tree.node_count())), tree: Arc::new(tree) }
}

/// It may well be refused.
pub(crate) fn random_edit(random: &mut Random, case: &Case) -> Edit {
    let tree = &case.position.tree;
    let [node, other] = [0; 2].map(|_| tree.name(NodeId::new(random.index(tree.node_count()))));
    match random.index(14) {
        0 => Edit::SetK(K::new(random.size(1..=4) as u32).unwrap()),
        1 => Edit::SetRoot(node),
        2 | 3 => Edit::SetPile(node, random.up_to(3) * (u64::MAX / 3)),
        4..=6 => Edit::AddLeaf(node),
        7 => Edit::Remove(node),
        8 => Edit::Move { node, parent: other },
        9 => Edit::SplitEdge(node),
        10 => Edit::Rename { node, to: name(random.pick(&["A", "0", "3", "b \"c\"", "树", "99", "-1", "007"])) },
        11 => Edit::SetProblem(random.pick(&Problem::all().collect::<Vec<_>>())),
        12 => Edit::Renumber,
        _ => Edit::Replace(Case::new(case.problem, random_position(random, 12, 3)), "Replaced".to_owned()),
    }
}

pub(crate) fn name(text: &str) -> Name {
    Name::parse(text).unwrap()
}

pub(crate) fn problem(name: &str) -> Problem {
    name.parse().unwrap()
}

/// The only case of a test.
pub(crate) fn case(problem_name: &str, text: &str) -> Case {
    let mut cases = problem(problem_name).read(text).unwrap();
    assert_eq!(cases.len(), 1);
    cases.remove(0)
}

/// Relaxes every edge until nothing changes. `usize::MAX` where there is no path.
pub(crate) fn distances(count: usize, edges: &[Edge], from: NodeId) -> Vec<usize> {
    let mut distance = vec![usize::MAX; count];
    distance[from] = 0;
    loop {
        let before = distance.clone();
        for (a, b) in edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            distance[b] = distance[b].min(distance[a].saturating_add(1));
        }
        if distance == before {
            return distance;
        }
    }
}

/// Each root on its own, straight from the formula.
pub(crate) fn count_directly(game: Game, position: &Position) -> Vec<Grundy> {
    fn hackenbush(edges: &[Edge], node: NodeId, from: NodeId) -> Grundy {
        let neighbours = edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).filter(|&(a, b)| a == node && b != from);
        neighbours.fold(0, |value, (_, child)| value ^ (hackenbush(edges, child, node) + 1))
    }
    let tree = &position.tree;
    let at = |root: NodeId| match game {
        Game::Hackenbush => hackenbush(tree.edges(), root, root),
        Game::Staircase => (distances(tree.node_count(), tree.edges(), root).iter().zip(position.piles.iter()))
            .filter(|(depth, _)| **depth / position.k.get() as usize % 2 == 1)
            .fold(0, |value, (_, pile)| value ^ pile),
    };
    tree.nodes().map(at).collect()
}
