//! Apples that fall towards the leaves, and are eaten there. It is staircase Nim if all leaves share a parity.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::piles::{self, Piles};
use crate::Error;
use crate::game::{
    Appraisal, Effort, Engine, GameInfo, Look, Move, MoveRange, Outcome, Player, Reason, Rules, Setup, Solver, Steps,
    Value,
};
use crate::position::{FieldInfo, Position};
use crate::tree::{NodeId, Random, Rooted};

pub(crate) struct Apples;

static INFO: GameInfo = GameInfo {
    fields: &[FieldInfo::PILES],
    solver: Solver::OneRoot(solve),
    ..GameInfo::new(
        "Falling apples",
        "A move takes one or more apples from a node, and passes them to one child or, on a leaf, eats them. Whoever \
        cannot move loses. If the depths of all leaves share a parity, the value is the xor of the piles at such depths.",
    )
};

impl Rules for Apples {
    type State = Piles;

    fn info(&self) -> &GameInfo {
        &INFO
    }

    fn start(&self, setup: &Setup) -> Piles {
        piles::of(&setup.position)
    }

    fn moves(&self, setup: &Setup, piles: &Piles, _: Player) -> impl Iterator<Item = MoveRange> {
        let filled = setup.rooted.order().iter().copied().filter(|&node| piles[node] > 0);
        filled.flat_map(move |from| {
            targets(&setup.rooted, from).map(move |to| MoveRange::carrying(from, to, piles[from]))
        })
    }

    fn play(&self, _: &Setup, piles: &mut Piles, _: Player, played: Move) {
        piles::carry(piles, played);
    }

    fn essence(&self, _: &Setup, piles: &Piles) -> impl Hash + Eq + use<> {
        piles::packed(piles.iter().copied())
    }

    fn appraise(&self, setup: &Setup, piles: &Piles, mover: Player) -> Option<Appraisal> {
        let rooted = &setup.rooted;
        let live = || live_nodes(rooted);
        let rule = "Only piles an even number of levels above the leaves count: what arrives there can be passed on.";
        let (value, reason) = Reason::of_xor(rule, live()?.map(|node| (node, piles[node])));
        let mut best = Vec::new();
        for node in live()? {
            let surplus = piles[node] - (piles[node] ^ value);
            best.extend(targets(rooted, node).filter(|_| surplus > 0).map(|to| Move::Carry {
                from: node,
                to,
                count: surplus,
            }));
            let supplier = rooted.parent(node).filter(|&parent| (1..=piles[parent]).contains(&-surplus));
            best.extend(supplier.map(|from| Move::Carry { from, to: Some(node), count: -surplus }));
        }
        Some(Appraisal::of_grundy(value, mover, best, reason))
    }

    fn look(&self, setup: &Setup, piles: &Piles) -> Look {
        let steps = leaf_parity(&setup.rooted).map(|parity| Steps { height: 1, counting: parity as usize });
        Look { steps, ..piles::look(piles) }
    }

    fn position_after(&self, setup: &Setup, piles: &Piles) -> Result<Position, Error> {
        piles::saved(&setup.position, piles)
    }
}

/// Its children or, for a leaf, the way out of the game.
fn targets(rooted: &Rooted, node: NodeId) -> impl Iterator<Item = Option<NodeId>> {
    let children = rooted.children(node);
    children.iter().copied().map(Some).chain(children.is_empty().then_some(None))
}

/// `None` unless the depths of all leaves have the same.
fn leaf_parity(rooted: &Rooted) -> Option<u32> {
    let mut parities =
        rooted.order().iter().filter(|&&node| rooted.children(node).is_empty()).map(|&leaf| rooted.depth(leaf) % 2);
    parities.next().filter(|&first| parities.all(|parity| parity == first))
}

/// Those whose piles count, in name order.
fn live_nodes(rooted: &Rooted) -> Option<impl Iterator<Item = NodeId>> {
    let parity = leaf_parity(rooted)?;
    Some((0..rooted.order().len()).map(NodeId::new).filter(move |&node| rooted.depth(node) % 2 == parity))
}

/// With leaves of both parities there is no formula. A short search keeps small trees solved while they are drawn.
fn solve(position: &Position) -> Result<Outcome, Error> {
    let rooted = Rooted::new(&position.tree, position.root);
    let Some(live) = live_nodes(&rooted) else {
        let short = Effort { max_states: 200_000 / position.tree.node_count(), ..Effort::default() };
        let cause = "its leaves are at both even and odd depths, where only search can tell, and it is too large for a short one";
        return Apples
            .search(position, &short)
            .map_err(|error| Error::new(cause).with_flag_advice("--search tries a long one.").of_kind(error.kind()));
    };
    let value = live.fold(0, |value, node| value ^ position.piles()[node]);
    Ok(Outcome::of_value(Value::Grundy(value.into()), Player::First))
}

/// How many pairs of nodes could exchange their piles to leave the value 0. `None` if the leaves' parities differ.
///
/// # Complexity
/// O(n).
pub(crate) fn losing_exchanges(position: &Position) -> Option<u64> {
    let rooted = Rooted::new(&position.tree, position.root);
    let parity = leaf_parity(&rooted)?;
    let piles = position.piles();
    let mut live: FxHashMap<u64, u64> = FxHashMap::default();
    let mut value = 0;
    for node in live_nodes(&rooted)? {
        *live.entry(piles[node]).or_default() += 1;
        value ^= piles[node];
    }
    let idle = position.tree.nodes().filter(|&node| rooted.depth(node) % 2 != parity);
    let across: u64 = idle.clone().filter_map(|node| live.get(&(piles[node] ^ value))).sum();
    let pairs = |count: usize| (count * count.saturating_sub(1) / 2) as u64;
    let idle = idle.count();
    Some(across + if value == 0 { pairs(idle) + pairs(piles.len() - idle) } else { 0 })
}

pub(crate) fn objection(position: &Position) -> Option<&'static str> {
    let is_mixed = leaf_parity(&Rooted::new(&position.tree, position.root)).is_none();
    is_mixed.then_some("The judge's leaves are all at even depths, or all at odd ones.")
}

/// A leaf whose parity is not the deepest one's moves up a level or, from the top level, down one.
pub(crate) fn repair(position: Position, _: &mut Random) -> Result<Position, Error> {
    let rooted = Rooted::new(&position.tree, position.root);
    let Some([deepest, _]) = rooted.upward().next() else { return Ok(position) };
    let top_branch = rooted.ancestors(deepest).find(|&node| rooted.depth(node) == 1).unwrap_or(deepest);
    let edge = |&edge: &[NodeId; 2]| {
        let node = rooted.lower_end(edge);
        let is_astray = rooted.children(node).is_empty() && rooted.depth(node) % 2 != rooted.depth(deepest) % 2;
        if is_astray { [rooted.ancestors(node).nth(2).unwrap_or(top_branch), node] } else { edge }
    };
    position.with_edges(position.tree.edges().iter().map(edge).collect())
}

/// Large random piles give the answer 0. So one pile is changed to make the value 0, or to make an exchange work.
/// Names are shuffled too, since the judge does not promise that a parent comes first.
pub(crate) fn sharpen(position: Position, random: &mut Random) -> Result<Position, Error> {
    let rooted = Rooted::new(&position.tree, position.root);
    let live: Vec<NodeId> = live_nodes(&rooted).into_iter().flatten().collect();
    let mut piles = position.piles().to_vec();
    let value = live.iter().fold(0, |value, &node| value ^ piles[node]);
    if let Some(&node) = live.iter().find(|&&node| (1..=10_000_000).contains(&(piles[node] ^ value))) {
        piles[random.pick(&[node, rooted.parent(node).unwrap_or(node)])] = piles[node] ^ value;
    }
    let mut names: Vec<NodeId> = position.tree.nodes().collect();
    random.shuffle(&mut names[1..]);
    position.with_piles(piles)?.relabelled(&names)
}
