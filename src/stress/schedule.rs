//! Which tests a stress run tries: tiny ones first, the judge's full size last.

use std::sync::Arc;

use super::Recipe;
use crate::position::K;
use crate::problem::{Answer, Limits};
use crate::tree::{Name, Random, Shape};
use crate::{Case, Error, Problem};

/// The deepest first, since a short run has room for only a few at full size.
const FULL_SIZE_SHAPES: [Shape; 8] = [
    Shape::Path,
    Shape::Star,
    Shape::Random,
    Shape::Deep,
    Shape::Binary,
    Shape::Broom,
    Shape::Caterpillar,
    Shape::Uniform,
];

/// Test `index` of `runs`. It depends on nothing else, so the tests can be made in any order.
pub(super) fn test(
    problem: Problem,
    limits: &Limits,
    seed: u64,
    index: usize,
    runs: usize,
) -> Result<Vec<Case>, Error> {
    let mut random = Random::stream(seed, index as u64);
    let below_full_size = runs - (runs / 4).min(16);
    if let Some(turn) = index.checked_sub(below_full_size) {
        return full_size_test(problem, limits, turn, &mut random);
    }
    if index == 0 {
        return Ok(vec![varied_case(problem, Shape::Path, limits.least_nodes(), &mut random)?]);
    }
    let largest = match index as u128 * 100 / below_full_size as u128 {
        ..20 => 5,
        20..50 => 9,
        50..75 => 25,
        75..95 => 200,
        _ => 3000,
    };
    let largest = largest.clamp(limits.least_nodes(), limits.most_nodes());
    let cases = if random.index(8) == 0 { random.pick(&[1, 10]) } else { random.size(2..=4) };
    let case = |_| {
        let shape = random.pick(&Shape::ALL);
        let nodes = random.size(limits.least_nodes()..=largest);
        // Even trees are all first-player wins in Hackenbush, but a few must be tried too.
        let nodes = if random.index(8) > 0 { telling_size(problem, limits, nodes) } else { nodes };
        varied_case(problem, shape, nodes, &mut random)
    };
    (0..cases.min(limits.cases_of(largest))).map(case).collect()
}

/// Of every four, one has exactly the most nodes, and one the most cases.
fn full_size_test(problem: Problem, limits: &Limits, turn: usize, random: &mut Random) -> Result<Vec<Case>, Error> {
    let shape = FULL_SIZE_SHAPES[turn % 8];
    // The second round of shapes is shifted, so that each shape gets two kinds of size.
    let (nodes, cases) = match (turn + turn / 8) % 4 {
        0 => (limits.most_nodes(), 2),
        1 => (telling_size(problem, limits, limits.nodes_for_most_cases()), limits.cases),
        _ => (telling_size(problem, limits, limits.most_nodes()), 2),
    };
    (0..cases.min(limits.cases_of(nodes))).map(|_| varied_case(problem, shape, nodes, random)).collect()
}

/// `nodes` or, where that size would make a weak test, one next to it.
pub(super) fn telling_size(problem: Problem, limits: &Limits, nodes: usize) -> usize {
    if problem.has_piles() || !nodes.is_multiple_of(2) {
        return nodes;
    }
    let odd = if nodes > 2 { nodes - 1 } else { 3 };
    if limits.nodes.contains(&odd) { odd } else { nodes }
}

/// A case within the judge's limits that is likely to tell right from wrong.
pub(super) fn varied_case(problem: Problem, shape: Shape, nodes: usize, random: &mut Random) -> Result<Case, Error> {
    let entry = problem.entry();
    let mut recipe = Recipe::new(problem, shape, nodes);
    let reach = if random.index(8) == 0 { nodes + 1 } else { random.pick(&[2, 3, nodes / 2]) };
    recipe.k = K::new(random.size(1..=reach.clamp(1, entry.limits.k as usize)) as u32).unwrap_or(K::MIN);
    recipe.max_pile = random.pick(&[1, 1, 2, 3, 3, 7, entry.limits.pile]).min(entry.limits.pile);
    if random.index(2) == 0 && (problem.has_piles() || !nodes.is_multiple_of(2)) {
        let root = if matches!(entry.answer, Answer::AtRoot { .. }) { 1 } else { random.size(1..=nodes) };
        recipe.losing_root = Some(Name::Number(root as u64));
    }
    let mut position = recipe.case(random, &mut Vec::new())?.position;
    if random.index(3) == 0 {
        let piles: &mut Vec<u64> = Arc::make_mut(&mut position.piles);
        enlarge(piles, entry.limits.pile, random);
    }
    Ok(Case::new(problem, position))
}

/// Makes small values large, so that a narrow type loses what decides the winner. Random large values would not do:
/// whatever is left of them still xors to something.
fn enlarge(values: &mut [u64], limit: u64, random: &mut Random) {
    let largest = values.iter().copied().max().unwrap_or(0).max(1);
    let Some(room) = (limit / largest).checked_ilog2().filter(|&room| room > 0) else { return };
    // Only high bits are for `short` and `char`, and high bits with low ones for `float`.
    let shift = random.pick(&[16.min(room), room, 0]);
    let high_bit = if shift == 0 && largest < limit / 2 { 1 << (limit.ilog2() - 1) } else { 0 };
    for value in values {
        *value = (*value << shift) | high_bit;
    }
}
