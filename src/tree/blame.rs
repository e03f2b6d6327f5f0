//! Why some edges are not a tree. Only the error path comes here.

use super::{Edge, Name, Names, NodeId};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TreeError {
    #[error("{}", .fault.describe(.ends, "an earlier edge"))]
    BadEdge { index: usize, ends: [Name; 2], fault: Fault },
    #[error("not connected: no path from node {0} to node {1}")]
    NotConnected(Name, Name),
    #[error("there is no node {0}")]
    NoSuchNode(Name),
    #[error("there is already a node {0}")]
    NameTaken(Name),
    #[error("\"{name}\" cannot name a node: {fault}")]
    BadName { name: String, fault: &'static str },
    #[error("a tree needs at least one node")]
    NoNodes,
    #[error("the tree is above the limit of 10,000,000 nodes")]
    TooLarge,
    #[error("there is not enough memory for this tree; the limit is 10,000,000 nodes")]
    OutOfMemory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Loop,
    Repeats { earlier: usize },
    Cycle,
}

impl Fault {
    /// `earlier` says where the edge that is repeated stands.
    pub(crate) fn describe(self, [a, b]: &[Name; 2], earlier: &str) -> String {
        match self {
            Self::Loop => format!("edge joins node {a} to itself"),
            Self::Repeats { .. } => format!("edge {a}-{b} repeats {earlier}"),
            Self::Cycle => format!("edge {a}-{b} closes a cycle"),
        }
    }
}

/// The first edge that cannot be part of a tree or, if there is none, two nodes that are not joined.
pub(super) fn first_fault(names: &Names, edges: &[Edge]) -> TreeError {
    let mut leader: Vec<NodeId> = (0..names.len()).map(NodeId::new).collect();
    for (index, &[a, b]) in edges.iter().enumerate() {
        let (leader_a, leader_b) = (find(&mut leader, a), find(&mut leader, b));
        if leader_a == leader_b {
            let fault = match edges[..index].iter().position(|edge| [[a, b], [b, a]].contains(edge)) {
                _ if a == b => Fault::Loop,
                Some(earlier) => Fault::Repeats { earlier },
                None => Fault::Cycle,
            };
            return TreeError::BadEdge { index, ends: [names.get(a), names.get(b)], fault };
        }
        leader[leader_a.max(leader_b)] = leader_a.min(leader_b);
    }
    let apart = (0..names.len()).map(NodeId::new).find(|&node| find(&mut leader, node) != NodeId::FIRST);
    TreeError::NotConnected(names.get(NodeId::FIRST), names.get(apart.unwrap_or_default()))
}

fn find(leader: &mut [NodeId], mut node: NodeId) -> NodeId {
    while leader[node] != node {
        leader[node] = leader[leader[node]];
        node = leader[node];
    }
    node
}
