//! The archive's blobs and hashes. These types are the file format: a released one is never changed.
//!
//! A blob is a value in postcard's encoding, followed by the first eight bytes of its BLAKE3 hash.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::position::{K, Patch, Position};
use crate::solver::Grundy;
use crate::tree::{Name, Names, NodeId, Tree};
use crate::{Case, Error, Problem};

const CHECK_BYTES: usize = 8;

#[derive(Serialize, Deserialize)]
enum StoredName {
    Number(u64),
    Word(String),
}

#[derive(Serialize, Deserialize)]
enum StoredNames {
    Run { first: u64, len: u32 },
    Listed(Vec<StoredName>),
}

/// Nodes are indices into `names`.
#[derive(Serialize, Deserialize)]
struct StoredPosition<'a> {
    names: StoredNames,
    edges: Vec<[u32; 2]>,
    piles: Cow<'a, [u64]>,
    k: u32,
    root: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredPatch {
    problem: Option<String>,
    remove_nodes: Vec<StoredName>,
    remove_edges: Vec<[StoredName; 2]>,
    add_nodes: Vec<StoredName>,
    add_edges: Vec<[StoredName; 2]>,
    piles: Vec<(StoredName, u64)>,
    k: Option<u32>,
    root: Option<StoredName>,
}

fn damaged() -> Error {
    Error::new("its stored data is damaged")
}

fn seal(value: &impl Serialize) -> Result<Vec<u8>, Error> {
    let mut blob = postcard::to_stdvec(value).map_err(Error::new)?;
    let hash = blake3::hash(&blob);
    blob.extend(&hash.as_bytes()[..CHECK_BYTES]);
    Ok(blob)
}

fn unseal<'a, T: Deserialize<'a>>(blob: &'a [u8]) -> Result<T, Error> {
    let (body, check) = blob.split_last_chunk::<CHECK_BYTES>().ok_or_else(damaged)?;
    if !blake3::hash(body).as_bytes().starts_with(check) {
        return Err(damaged());
    }
    postcard::from_bytes(body).map_err(|_| damaged())
}

fn store_name(name: &Name) -> StoredName {
    match name {
        Name::Number(number) => StoredName::Number(*number),
        word => StoredName::Word(word.to_string()),
    }
}

fn load_name(name: &StoredName) -> Result<Name, Error> {
    match name {
        StoredName::Number(number) => Ok(Name::Number(*number)),
        StoredName::Word(word) => Ok(Name::parse(word)?),
    }
}

fn store_names(names: &Names) -> StoredNames {
    match names {
        Names::Run { first, len } => StoredNames::Run { first: *first, len: *len as u32 },
        Names::Listed(names) => StoredNames::Listed(names.iter().map(store_name).collect()),
    }
}

pub(super) fn encode_position(position: &Position) -> Result<Vec<u8>, Error> {
    seal(&StoredPosition {
        names: store_names(position.tree.names()),
        edges: position.tree.edges().iter().map(|edge| edge.map(|node| node.index() as u32)).collect(),
        piles: position.piles.as_slice().into(),
        k: position.k.get(),
        root: position.root.index() as u32,
    })
}

/// Archives are traded, so even a blob with the right hash is checked like any other input.
pub(super) fn decode_position(blob: &[u8]) -> Result<Position, Error> {
    let stored: StoredPosition<'_> = unseal(blob)?;
    let names = match stored.names {
        StoredNames::Run { first, len } if len > 0 && first.checked_add(u64::from(len) - 1).is_some() => {
            Names::Run { first, len: len as usize }
        }
        StoredNames::Run { .. } => return Err(damaged()),
        StoredNames::Listed(names) => {
            let names: Vec<Name> = names.iter().map(load_name).collect::<Result<_, _>>()?;
            names.is_sorted_by(|a, b| a < b).then(|| Names::from_sorted(names)).ok_or_else(damaged)?
        }
    };
    let count = names.len();
    let largest = stored.edges.as_flattened().iter().fold(stored.root, |largest, &node| largest.max(node));
    if largest as usize >= count || stored.edges.len() + 1 != count || ![0, count].contains(&stored.piles.len()) {
        return Err(damaged());
    }
    let edges = stored.edges.into_iter().map(|edge| edge.map(|node| NodeId::new(node as usize))).collect();
    Ok(Position {
        tree: Arc::new(Tree::new(names, edges)?),
        piles: Arc::new(stored.piles.into_owned()),
        k: K::new(stored.k).ok_or_else(damaged)?,
        root: NodeId::new(stored.root as usize),
    })
}

pub(super) fn encode_patch(problem: Option<Problem>, patch: &Patch) -> Result<Vec<u8>, Error> {
    let edges = |edges: &[[Name; 2]]| edges.iter().map(|edge| edge.each_ref().map(store_name)).collect();
    seal(&StoredPatch {
        problem: problem.map(|problem| problem.name().to_owned()),
        remove_nodes: patch.remove_nodes.iter().map(store_name).collect(),
        remove_edges: edges(&patch.remove_edges),
        add_nodes: patch.add_nodes.iter().map(store_name).collect(),
        add_edges: edges(&patch.add_edges),
        piles: patch.piles.iter().map(|(name, pile)| (store_name(name), *pile)).collect(),
        k: patch.k.map(K::get),
        root: patch.root.as_ref().map(store_name),
    })
}

pub(super) fn decode_patch(blob: &[u8]) -> Result<(Option<Problem>, Patch), Error> {
    let stored: StoredPatch = unseal(blob)?;
    let nodes = |names: &[StoredName]| names.iter().map(load_name).collect::<Result<_, _>>();
    let edges = |edges: &[[StoredName; 2]]| {
        edges.iter().map(|[a, b]| Ok([load_name(a)?, load_name(b)?])).collect::<Result<_, Error>>()
    };
    let patch = Patch {
        remove_nodes: nodes(&stored.remove_nodes)?,
        remove_edges: edges(&stored.remove_edges)?,
        add_nodes: nodes(&stored.add_nodes)?,
        add_edges: edges(&stored.add_edges)?,
        piles: stored.piles.iter().map(|(name, pile)| Ok((load_name(name)?, *pile))).collect::<Result<_, Error>>()?,
        k: stored.k.and_then(K::new),
        root: stored.root.as_ref().map(load_name).transpose()?,
    };
    Ok((stored.problem.map(|name| name.parse()).transpose()?, patch))
}

pub(super) fn encode_values(values: &[Grundy]) -> Result<Vec<u8>, Error> {
    seal(&values)
}

pub(super) fn decode_values(blob: &[u8]) -> Result<Vec<Grundy>, Error> {
    unseal(blob)
}

pub(super) type Identity = [u8; 32];

/// A hash of a problem and a position. The order and direction of the edges play no part.
pub(super) fn identity(case: &Case) -> Result<Identity, Error> {
    let position = &case.position;
    let parents: Vec<u32> = position.tree.parents(position.root).iter().map(|node| node.index() as u32).collect();
    let piles = case.k().map(|k| (k.get(), position.piles.as_slice()));
    let content = (case.problem.name(), store_names(position.tree.names()), parents, piles);
    Ok(blake3::hash(&postcard::to_stdvec(&content).map_err(Error::new)?).into())
}
