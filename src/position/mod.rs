//! Positions, and patches between them. Knows no game.

mod diff;
mod patch;

use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) use patch::Patch;

use crate::Error;
use crate::tree::{Arrangement, Drawing, Name, NodeId, Rooted, Tree};
use crate::words::{counted, grouped};

/// How many levels a move climbs in staircase Nim.
pub(crate) type K = NonZeroU32;

/// A tree, its piles, `k` and a root. Cloning is cheap: the tree and the piles are shared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(crate) tree: Arc<Tree>,
    /// One a node, or none at all.
    pub(crate) piles: Arc<Vec<u64>>,
    pub(crate) k: K,
    pub(crate) root: NodeId,
}

impl Position {
    /// A position with no piles and k = 1, rooted at the first node in name order.
    pub fn new(tree: Tree) -> Self {
        Self::of_shared(Arc::new(tree))
    }

    pub(crate) fn of_shared(tree: Arc<Tree>) -> Self {
        Self { tree, piles: Arc::default(), k: K::MIN, root: NodeId::FIRST }
    }

    /// Sets the piles, in name order.
    ///
    /// # Errors
    /// There is not exactly one pile a node.
    pub fn with_piles(self, piles: Vec<u64>) -> Result<Self, Error> {
        let count = self.tree.node_count();
        if piles.len() != count {
            return Err(Error::new(format!("{} expected, {} found", counted(count, "pile"), grouped(piles.len()))));
        }
        Ok(Self { piles: Arc::new(piles), ..self })
    }

    /// Sets k.
    ///
    /// # Errors
    /// `k` is zero.
    pub fn with_k(self, k: u32) -> Result<Self, Error> {
        Ok(Self { k: checked_k(k.into())?, ..self })
    }

    /// Sets the root.
    ///
    /// # Errors
    /// No node has that name.
    pub fn with_root(self, name: &str) -> Result<Self, Error> {
        Ok(Self { root: self.tree.find(&Name::parse(name)?)?, ..self })
    }

    /// The tree.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The piles in name order; empty if the position has none.
    pub fn piles(&self) -> &[u64] {
        &self.piles
    }

    /// How many levels a move climbs in staircase Nim.
    pub fn k(&self) -> u32 {
        self.k.get()
    }

    /// The root's name.
    pub fn root(&self) -> String {
        self.root_name().to_string()
    }

    /// Each node's distance from the root, in name order.
    pub fn depths(&self) -> Vec<u32> {
        let rooted = Rooted::new(&self.tree, self.root);
        self.tree.nodes().map(|node| rooted.depth(node)).collect()
    }

    /// Where a tidy layered drawing puts each node, in name order: `[x, depth]`, with the root at the origin.
    pub fn coordinates(&self) -> Vec<[f64; 2]> {
        let drawing = Drawing::new(&Rooted::new(&self.tree, self.root), Arrangement::Layers, &[]);
        let mut points = vec![[0.0; 2]; self.tree.node_count()];
        drawing.nodes.iter().zip(drawing.points()).for_each(|(&node, point)| points[node] = point);
        points
    }

    pub(crate) fn root_name(&self) -> Name {
        self.tree.name(self.root)
    }
}

pub(crate) fn checked_k(number: u64) -> Result<K, Error> {
    let k = u32::try_from(number).map_err(|_| Error::new(K_TOO_LARGE))?;
    K::new(k).ok_or_else(|| Error::new("k must be at least 1"))
}

const K_TOO_LARGE: &str = "k is above the limit of 4,294,967,295 (2^32 - 1)";

/// Reads a typed k.
pub(crate) fn parse_k(text: &str) -> Result<K, Error> {
    match whole_number(text) {
        Ok(number) => checked_k(number),
        Err(NumberFault::Negative) => checked_k(0),
        Err(NumberFault::TooLarge) => Err(Error::new(K_TOO_LARGE)),
        Err(NumberFault::Other) => Err(not_a_number("k", text)),
    }
}

pub(crate) const DEFAULT_KS: RangeInclusive<K> = K::MIN..=K::MIN.saturating_add(19);

/// Reads `A..B`, both ends included, or a single k.
pub(crate) fn parse_k_range(text: &str) -> Result<RangeInclusive<K>, Error> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let (first, last) = (parse_k(first)?, parse_k(last.trim_start_matches('='))?);
    if first > last {
        return Err(Error::new(format!("the range {first}..{last} is backwards; write {last}..{first}")));
    }
    Ok(first..=last)
}

/// Reads a typed pile.
pub(crate) fn parse_pile(text: &str) -> Result<u64, Error> {
    whole_number(text).map_err(|fault| match fault {
        NumberFault::Negative => Error::new("a pile cannot be negative"),
        NumberFault::TooLarge => Error::new("a pile is above the limit of 18,446,744,073,709,551,615 (2^64 - 1)"),
        NumberFault::Other => not_a_number("a pile", text),
    })
}

/// Reads any other typed number.
pub(crate) fn parse_count(what: &str, text: &str, least: u64) -> Result<u64, Error> {
    match whole_number(text) {
        Ok(number) if number >= least => Ok(number),
        Ok(_) | Err(NumberFault::Negative) => Err(Error::new(format!("{what} must be at least {least}"))),
        Err(NumberFault::TooLarge) => Err(Error::new(format!("{what} is too large"))),
        Err(NumberFault::Other) => Err(not_a_number(what, text)),
    }
}

pub(crate) enum NumberFault {
    Negative,
    TooLarge,
    Other,
}

pub(crate) fn whole_number(text: &str) -> Result<u64, NumberFault> {
    let text = &*crate::words::plain_digits(text.trim());
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().map_err(|_| match text.strip_prefix(['-', '−']) {
        Some(digits) if is_digits(digits) => NumberFault::Negative,
        None if is_digits(text) => NumberFault::TooLarge,
        _ => NumberFault::Other,
    })
}

pub(crate) fn not_a_number(what: &str, text: &str) -> Error {
    let text = crate::words::one_line(&crate::words::elided(text, 20));
    Error::new(format!("{what} must be a whole number, not \"{text}\""))
}
