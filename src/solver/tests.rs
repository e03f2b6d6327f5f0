use std::collections::BTreeMap;
use std::sync::Arc;

use super::literal::{GaveUp, replay};
use super::*;
use crate::position::K;
use crate::progress::Progress;
use crate::testing::{count_directly, random_position};
use crate::tree::{Edge, Names, Random, Rooted, Shape, Tree};

const GAMES: [Game; 2] = [Game::Staircase, Game::Hackenbush];

fn tree_of(edges: Vec<Edge>) -> Tree {
    Tree::new(Names::from_one(edges.len() + 1), edges).unwrap()
}

/// One tree of every shape with up to seven nodes, grown leaf by leaf.
fn small_shapes() -> Vec<Vec<Edge>> {
    fn signature(rooted: &Rooted, node: NodeId) -> String {
        let mut branches: Vec<_> = rooted.children(node).iter().map(|&child| signature(rooted, child)).collect();
        branches.sort();
        format!("({})", branches.concat())
    }
    let (mut all, mut last) = (vec![Vec::new()], vec![Vec::new()]);
    for leaf in 1..7 {
        let mut grown = BTreeMap::new();
        for (edges, parent) in last.iter().flat_map(|edges| (0..leaf).map(move |parent| (edges, parent))) {
            let edges = [edges, [[parent, leaf].map(NodeId::new)].as_slice()].concat();
            let tree = tree_of(edges.clone());
            grown.insert(tree.nodes().map(|root| signature(&Rooted::new(&tree, root), root)).min(), edges);
        }
        last = grown.into_values().collect();
        all.extend(last.clone());
    }
    all
}

#[test]
fn values_and_winning_moves_equal_literal_play_on_every_small_shape() {
    let shapes = small_shapes();
    assert_eq!(shapes.len(), 1 + 1 + 1 + 2 + 3 + 6 + 11);
    let mut random = Random::new(5);
    let mut onto_counted_step = 0;
    for edges in shapes {
        let bare = Position::new(tree_of(edges));
        let staircases = (1..=bare.tree.diameter() as u32 + 1).flat_map(|k| [(Game::Staircase, k); 3]);
        for (game, k) in staircases.chain([(Game::Hackenbush, 1)]) {
            let piles = bare.tree.nodes().map(|_| random.pick(&[0, 0, 1, 1, 2, 3])).collect();
            let position = bare.clone().with_piles(piles).unwrap().with_k(k).unwrap();
            let solution = game.solve(&position);
            for root in position.tree.nodes() {
                let position = Position { root, ..position.clone() };
                let literal = replay(game, &position, &Progress::default()).unwrap();
                let board = Board::of(game, &position);
                assert_eq!(solution.at(root), literal.value, "{position:?}");
                assert_eq!(board.reason().value, literal.value.into());
                assert_eq!(board.winning_moves(literal.value.into()), literal.winning_moves, "{position:?}");
                let from_even_step = |found: &&Move| game.has_piles() && !board.counts(found.node());
                onto_counted_step += literal.winning_moves.iter().filter(from_even_step).count();
            }
        }
    }
    assert!(onto_counted_step > 50);
}

#[test]
fn all_roots_equal_direct_counting() {
    let mut random = Random::new(6);
    for round in 0..1200 {
        let position = random_position(&mut random, if round % 20 == 0 { 90 } else { 30 }, u64::MAX);
        for game in GAMES {
            assert_eq!(game.solve(&position).values(), count_directly(game, &position), "{position:?}");
        }
    }
}

#[test]
fn a_sweep_equals_direct_counting_at_every_k_and_root() {
    let mut random = Random::new(7);
    for _ in 0..120 {
        let position = random_position(&mut random, 28, 7);
        let (first, last, stride) =
            (random.size(1..=3) as u32, position.tree.diameter() as u32 + 4, random.size(1..=2));
        let digest = |row: &Row<'_>| {
            (row.k, row.winning_roots(), position.tree.nodes().map(|root| row.at(root)).collect::<Vec<_>>())
        };
        let mut ks = Vec::new();
        let accept = |(k, winning, values): (K, usize, Vec<Grundy>)| {
            assert_eq!(values, count_directly(Game::Staircase, &Position { k, ..position.clone() }));
            assert_eq!(winning, values.iter().filter(|&&value| value > 0).count());
            ks.push(k.get());
            Ok::<(), ()>(())
        };
        sweep(&position, K::new(first).unwrap()..=K::new(last).unwrap(), stride, digest, accept).unwrap();
        assert_eq!(ks, (first..=last).step_by(stride).collect::<Vec<_>>());
    }
}

#[test]
fn a_path_of_a_million_nodes_needs_no_deep_stack() {
    let count = 1_000_001;
    let tree = tree_of(Shape::Path.edges(count, &mut Random::new(0)));
    let position = Position { piles: Arc::new(vec![1; count]), ..Position::new(tree) };
    let hackenbush = Game::Hackenbush.solve(&position);
    assert_eq!((hackenbush.at(NodeId::FIRST), hackenbush.winning_roots()), (1_000_000, count - 1));
    // An even root has 500,000 nodes at odd distances, and an odd root 500,001.
    assert_eq!(Game::Staircase.solve(&position).winning_roots(), 500_000);
    assert_eq!(Game::Staircase.solve(&Position { k: K::MAX, ..position }).winning_roots(), 0);
}

#[test]
fn brute_force_is_bounded_and_can_be_cancelled() {
    let position = Position::new(tree_of(Shape::Path.edges(3, &mut Random::new(0))));
    let huge = position.clone().with_piles(vec![0, u64::MAX, u64::MAX]).unwrap();
    assert_eq!(replay(Game::Staircase, &huge, &Progress::default()), Err(GaveUp::TooLarge));
    let cancelled = Progress::default();
    cancelled.cancel();
    assert_eq!(replay(Game::Hackenbush, &position, &cancelled), Err(GaveUp::Cancelled));
}

#[test]
fn play_goes_on_past_the_largest_pile_but_cannot_be_saved() {
    let position =
        Position::new(tree_of(Shape::Path.edges(2, &mut Random::new(0)))).with_piles(vec![u64::MAX; 2]).unwrap();
    let mut board = Board::of(Game::Staircase, &position);
    board.play(&board.winning_moves(board.reason().value)[..1]);
    assert_eq!(board.number(NodeId::FIRST), 2 * Wide::from(u64::MAX));
    assert!(board.position(&position).unwrap_err().to_string().contains("2^64 - 1"));
}
