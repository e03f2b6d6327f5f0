//! One value of one field, by node names.

use std::fmt;

use super::{Amount, Content, Field, FieldInfo, FieldName, K, PILE, Place, Position};
use crate::Error;
use crate::tree::{Name, NodeId};

/// Where a value stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Spot {
    Game,
    Node(Name),
    /// The smaller name first.
    Edge([Name; 2]),
    /// From 0.
    Query(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Number(Amount),
    Node(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setting {
    pub(crate) field: FieldName,
    pub(crate) spot: Spot,
    pub(crate) value: Cell,
}

impl Spot {
    pub(crate) fn edge(mut ends: [Name; 2]) -> Self {
        ends.sort();
        Self::Edge(ends)
    }

    pub(crate) fn place(&self) -> Place {
        match self {
            Self::Game => Place::Game,
            Self::Node(_) => Place::Nodes,
            Self::Edge(_) => Place::Edges,
            Self::Query(_) => Place::Queries,
        }
    }
}

/// As it follows a field's name: ` on 3`, ` on edge 1-2`.
impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game => Ok(()),
            Self::Node(name) => write!(f, " on {name}"),
            Self::Edge([a, b]) => write!(f, " on edge {a}-{b}"),
            Self::Query(index) => write!(f, " of query {}", index + 1),
        }
    }
}

impl Setting {
    pub(crate) fn number(field: FieldName, spot: Spot, amount: Amount) -> Self {
        Self { field, spot, value: Cell::Number(amount) }
    }

    /// Its node and size, if it sets a pile.
    pub(crate) fn as_pile(&self) -> Option<(&Name, u64)> {
        match (self.field, &self.spot, &self.value) {
            (PILE, Spot::Node(name), &Cell::Number(pile)) => Some((name, pile as u64)),
            _ => None,
        }
    }

    /// If it sets k to something that the first formats can hold.
    pub(crate) fn as_k(&self) -> Option<u32> {
        match (self.field, &self.spot, &self.value) {
            (K, Spot::Game, &Cell::Number(k)) => u32::try_from(k).ok().filter(|&k| k > 0),
            _ => None,
        }
    }
}

impl FieldInfo {
    /// Reads a typed value. Whether a node exists is found when the setting is made.
    pub(crate) fn parse_setting(&self, spot: Spot, text: &str) -> Result<Setting, Error> {
        let value = match self.content {
            Content::Numbers => Cell::Number(self.parse(text)?),
            Content::Nodes => Cell::Node(Name::parse(text)?),
        };
        Ok(Setting { field: self.name, spot, value })
    }

    pub(crate) fn show_cell(&self, cell: &Cell) -> String {
        match cell {
            Cell::Number(amount) => self.show_amount(*amount),
            Cell::Node(name) => name.to_string(),
        }
    }
}

impl Position {
    pub(crate) fn spot(&self, place: Place, index: usize) -> Spot {
        match place {
            Place::Game => Spot::Game,
            Place::Nodes => Spot::Node(self.tree.name(NodeId::new(index))),
            Place::Edges => Spot::edge(self.tree.edges()[index].map(|node| self.tree.name(node))),
            Place::Queries => Spot::Query(index),
        }
    }

    /// Where a spot's values stand in their fields. Finding an edge takes O(n).
    pub(crate) fn index_of(&self, spot: &Spot) -> Option<usize> {
        let find = |name: &Name| self.tree.find(name).ok();
        match spot {
            Spot::Game => Some(0),
            Spot::Node(name) => find(name).map(NodeId::index),
            Spot::Edge([a, b]) => self.tree.find_edge([find(a)?, find(b)?]),
            Spot::Query(index) => Some(*index).filter(|&index| index < self.count_at(Place::Queries)),
        }
    }

    pub(crate) fn cell(&self, field: &Field, index: usize) -> Cell {
        match field.content {
            Content::Numbers => Cell::Number(field.amount(index)),
            Content::Nodes => Cell::Node(self.tree.name(field.node(index))),
        }
    }

    /// The value at an index of [`Self::index_of`].
    pub(crate) fn cell_of(&self, name: &str, index: usize) -> Cell {
        self.field(name).map_or(Cell::Number(1), |field| self.cell(field, index))
    }

    pub(crate) fn setting(&self, field: &Field, index: usize) -> Setting {
        Setting { field: field.name, spot: self.spot(field.place, index), value: self.cell(field, index) }
    }

    /// Each value that names a node, with that node.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = (&Field, usize, NodeId)> {
        let fields = self.fields.iter().filter(|field| field.content == Content::Nodes);
        fields.flat_map(|field| (0..field.len()).map(move |index| (field, index, field.node(index))))
    }

    /// The fields that the first formats have no room for.
    pub(crate) fn newer_fields(&self) -> impl Iterator<Item = &Field> {
        let is_k = |field: &Field| field.place == Place::Game && self.setting(field, 0).as_k().is_some();
        self.fields.iter().filter(move |field| !field.is_piles() && !is_k(field))
    }
}
