//! Which tests a stress run tries: tiny ones first, the judge's full size last.

use std::ops::RangeInclusive;

use super::{Recipe, Values};
use crate::error::ErrorKind;
use crate::game::Scoring;
use crate::position::{Amount, Content, Field, Place, Position, Setting, Spot};
use crate::problem::{Asks, Limits, SlotKind};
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

/// A search seldom gets through more, so such tests may as well look for crashes with large values.
const MOST_NODES_SEARCHED: usize = 200;

/// Test `index` of `runs`. It depends on nothing else, so the tests can be made in any order.
pub(crate) fn test(
    problem: Problem,
    limits: &Limits,
    seed: u64,
    index: usize,
    runs: usize,
) -> Result<Vec<Case>, Error> {
    let mut random = Random::stream(seed, index as u64);
    let below_full_size = below_full_size(runs);
    if let Some(turn) = index.checked_sub(below_full_size) {
        return full_size_test(problem, limits, turn, &mut random);
    }
    if index == 0 {
        return cases_of(problem, limits, 1, &mut random, |_| (Shape::Path, limits.least_nodes()));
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
    let count = cases.min(limits.cases_of(largest));
    cases_of(problem, limits, count, &mut random, |random| {
        let shape = random.pick(&Shape::ALL);
        let nodes = random.size(limits.least_nodes()..=largest);
        // Some sizes have no losing root, but a few of them must be tried too.
        let nodes = if random.index(8) > 0 { telling_size(problem, limits, nodes) } else { nodes };
        (shape, nodes)
    })
}

fn below_full_size(runs: usize) -> usize {
    runs - (runs / 4).min(16)
}

/// `None` unless test `index` of `runs` is of full size.
pub(super) fn full_size_shape(index: usize, runs: usize) -> Option<Shape> {
    index.checked_sub(below_full_size(runs)).map(|turn| FULL_SIZE_SHAPES[turn % 8])
}

/// At least as many cases as the judge has, each with the shape and size that `plan` gives.
pub(super) fn cases_of(
    problem: Problem,
    limits: &Limits,
    count: usize,
    random: &mut Random,
    plan: impl Fn(&mut Random) -> (Shape, usize),
) -> Result<Vec<Case>, Error> {
    let count = count.max(limits.least_cases);
    let case = |_| {
        let (shape, nodes) = plan(random);
        varied_case(problem, limits, (shape, nodes.min(limits.most_nodes_in(count))), count, random)
    };
    (0..count).map(case).collect()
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
    cases_of(problem, limits, cases.min(limits.cases_of(nodes)), random, |_| (shape, nodes))
}

/// `nodes` or, where that size would make a weak test, one next to it.
pub(super) fn telling_size(problem: Problem, limits: &Limits, nodes: usize) -> usize {
    if (problem.game().info().hopeless_size)(nodes).is_none() {
        return nodes;
    }
    let next = if nodes > 2 { nodes - 1 } else { nodes + 1 };
    if limits.nodes.contains(&next) { next } else { nodes }
}

/// A case within the judge's limits that is likely to tell right from wrong. It is one of `cases` in its test.
///
/// Where no legal case has that shape and size, it tries other shapes, and then the sizes nearby.
pub(super) fn varied_case(
    problem: Problem,
    limits: &Limits,
    (mut shape, mut nodes): (Shape, usize),
    cases: usize,
    random: &mut Random,
) -> Result<Case, Error> {
    let wanted = nodes;
    let mut attempt = 0;
    loop {
        attempt += 1;
        match drawn_case(Recipe::new(problem, shape, nodes), limits, cases, random) {
            Err(error) if error.kind() == ErrorKind::Tentative && attempt < 40 => {
                shape = random.pick(&Shape::ALL);
                let nearby = if wanted + attempt > limits.most_nodes() {
                    wanted.saturating_sub(attempt / 4)
                } else {
                    wanted + attempt / 4
                };
                nodes = nearby.max(limits.least_nodes());
            }
            outcome => return outcome,
        }
    }
}

fn drawn_case(mut recipe: Recipe, limits: &Limits, cases: usize, random: &mut Random) -> Result<Case, Error> {
    let Recipe { problem, nodes, .. } = recipe;
    let (entry, game) = (problem.entry(), problem.game().info());
    let is_small = limits.keeps_values_small && nodes <= MOST_NODES_SEARCHED;
    let reach = if random.index(8) == 0 { nodes + 1 } else { random.pick(&[2, 3, nodes / 2]) };
    for info in problem.numbers() {
        if let Some(slot) = entry.input.slot(info.name) {
            let range = if is_small {
                Values::Spread(reach.min(20) as Amount).within(slot.range(nodes), info)
            } else {
                slot.range(nodes)
            };
            let number = varied_number(range, reach, random);
            recipe.settings.push(Setting::number(info.name, Spot::Game, number));
        }
    }
    if recipe.settings.is_empty() {
        // A seed's tests were fixed when every problem drew a k here.
        random.index(1);
    }
    recipe.values =
        Values::Spread(random.pick(if is_small { &[1, 1, 2, 2, 3] } else { &[1, 1, 2, 3, 3, 7, u64::MAX as Amount] }));
    if random.index(2) == 0 && game.aim.is_some() && (game.hopeless_size)(nodes).is_none() {
        let root = if entry.answer.asks() == Asks::OwnRoot { 0 } else { random.index(nodes) };
        recipe.losing_root = Some(Name::Number(entry.input.first_node + root as u64));
    }
    if let Some(allowed) = entry.input.slot_of_kind(SlotKind::QueryCount).map(|slot| slot.sizes(nodes)) {
        // The share of the queries follows that of the nodes, so the largest tests have the most of both.
        let most = (allowed.end() / cases).max(*allowed.start());
        let is_full = nodes > 3000 || nodes + 1 >= entry.limits.most_nodes_in(cases);
        recipe.queries = Some(if is_full { most } else { random.size(1..=2 * nodes).clamp(*allowed.start(), most) });
    }
    let plain = recipe.case(random, &mut Vec::new())?;
    let mut position = (entry.sharpen)(plain.position.clone(), random)?;
    if random.index(3) == 0 && !is_small {
        stretch_values(&mut position, problem, random);
    }
    if problem.definition().is_some() {
        repeat_values(&mut position, random);
    }
    let varied = Case::new(problem, position);
    Ok(if varied.position == plain.position || varied.is_legal()? { varied } else { plain })
}

/// Mostly one of the `reach` values nearest to 0. A wide range also gives its ends, and anything between.
fn varied_number(range: RangeInclusive<Amount>, reach: usize, random: &mut Random) -> Amount {
    let (least, most) = range.clone().into_inner();
    if most - least > 20 && random.index(4) == 0 {
        let between = random.within(range);
        return random.pick(&[least, most, between]);
    }
    let (centre, spread) = (0.clamp(least, most), reach.max(1) as Amount - 1);
    random.within((centre - spread).max(least)..=(centre + spread).min(most))
}

fn stretch_values(position: &mut Position, problem: Problem, random: &mut Random) {
    let nodes = position.tree.node_count();
    let is_list = |field: &&mut Field| field.place != Place::Game && field.content == Content::Numbers;
    for field in position.fields.iter_mut().filter(is_list) {
        let Some((least, most)) = problem.input().slot(field.name).map(|slot| slot.range(nodes).into_inner()) else {
            continue;
        };
        if field.is_piles() && !matches!(problem.game().info().scoring, Scoring::Scores | Scoring::NoGame) && least <= 1
        {
            enlarge(std::sync::Arc::make_mut(&mut field.values).as_mut_slice(), most as u64, random);
        } else if most - least > 7 {
            // All at one end make sums overflow, and a mix of both ends makes differences do so.
            let ends = random.pick(&[[most, most], [most, most - 1], [least, most], [least, least]]);
            *field = field.with_amounts((0..field.len()).map(|_| random.pick(&ends)));
        }
    }
}

/// Ties, and queries of a node with itself or the root, which in a large test would never come by chance.
fn repeat_values(position: &mut Position, random: &mut Random) {
    let mut first_nodes: Option<Field> = None;
    let root = position.root.index() as Amount;
    for field in position.fields.iter_mut().filter(|field| field.place != Place::Game && field.len() > 0) {
        if field.content == Content::Nodes {
            let earlier = first_nodes.get_or_insert_with(|| field.clone());
            for index in (0..field.len()).step_by(7).skip(random.index(2)) {
                field.set(index, random.pick(&[earlier.amount(index), earlier.amount(index), root]));
            }
        } else if random.index(6) == 0 {
            let few = [0; 2].map(|_| field.amount(random.index(field.len())));
            let few = &few[..random.size(1..=2)];
            *field = field.with_amounts((0..field.len()).map(|_| random.pick(few)));
        }
    }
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
