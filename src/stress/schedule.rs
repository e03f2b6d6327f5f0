//! Which tests a stress run tries: tiny ones first, the judge's full size last.

use super::Recipe;
use crate::position::K;
use crate::problem::{Answer, CaseCount};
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
pub(super) fn test(problem: Problem, seed: u64, index: usize, runs: usize) -> Result<Vec<Case>, Error> {
    let limits = &problem.entry().limits;
    let (least, most) = (*limits.nodes.start(), *limits.nodes.end());
    let mut random = Random::stream(seed, index as u64);
    let below_full_size = runs - (runs / 4).min(16);
    let full_size = index.checked_sub(below_full_size);
    let largest = match index as u128 * 100 / below_full_size as u128 {
        ..20 => 5,
        20..50 => 9,
        50..75 => 25,
        75..95 => 200,
        _ => 3000,
    };
    let cases = match full_size {
        _ if problem.entry().input.case_count == CaseCount::Never => 1,
        Some(_) if most > 10_000 => 2,
        _ if random.index(8) == 0 => random.pick(&[1, limits.cases]),
        _ => random.size(2..=4),
    };
    let case = |_| {
        let (shape, nodes) = match full_size {
            Some(turn) => (FULL_SIZE_SHAPES[turn % 8], most),
            None => (random.pick(&Shape::ALL), random.size(least..=largest.min(most))),
        };
        varied(problem, shape, nodes, &mut random).case(&mut random, &mut Vec::new())
    };
    (0..cases).map(case).collect()
}

/// A recipe within the judge's limits that is likely to tell right from wrong.
pub(super) fn varied(problem: Problem, shape: Shape, nodes: usize, random: &mut Random) -> Recipe {
    let entry = problem.entry();
    let mut recipe = Recipe::new(problem, shape, nodes);
    // Even trees are all first-player wins in Hackenbush, but a few must be tried too.
    if !problem.has_piles() && nodes.is_multiple_of(2) && random.index(8) > 0 {
        recipe.nodes = if nodes > 2 { nodes - 1 } else { 3 };
    }
    let reach = if random.index(8) == 0 { nodes + 1 } else { random.pick(&[2, 3, nodes / 2]) };
    recipe.k = K::new(random.size(1..=reach.clamp(1, entry.limits.k as usize)) as u32).unwrap_or(K::MIN);
    recipe.max_pile = random.pick(&[1, 1, 2, 3, 3, 7, entry.limits.pile]).min(entry.limits.pile);
    if random.index(2) == 0 && (problem.has_piles() || !recipe.nodes.is_multiple_of(2)) {
        let root = if matches!(entry.answer, Answer::AtRoot { .. }) { 1 } else { random.size(1..=recipe.nodes) };
        recipe.losing_root = Some(Name::Number(root as u64));
    }
    recipe
}
