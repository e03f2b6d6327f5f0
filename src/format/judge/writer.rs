//! Writes cases in a judge's layout.

use crate::position::{Content, Field, Place, Position};
use crate::problem::{Part, PartKind, SlotKind, Spec};
use crate::tree::{Names, NodeId, Rooted};
use crate::{Case, Error};

/// A test that the judge would take, with notes on what was changed to make it one.
pub(crate) fn judge_text(cases: &[Case]) -> Result<(String, Vec<String>), Error> {
    let Some(problem) = cases.first().map(Case::problem) else { return Err(Error::new("there is no case to write")) };
    let spec = problem.input();
    if cases.iter().any(|case| case.problem != problem) {
        return Err(Error::new("the cases are of different problems, so they do not make one test"));
    } else if cases.len() > 1 && spec.cases.is_none() {
        return Err(Error::new(format!("a test of {problem} holds only one case")));
    } else if problem.is_unknown() {
        return Err(Error::new(format!("the layout of {problem} is not known here")).with_advice("Export it as RON."));
    }
    let mut text = spec.cases.as_ref().map_or(String::new(), |_| format!("{}\n", cases.len()));
    let mut notes = Vec::new();
    for case in cases {
        let order = judge_order(case)?;
        let mut number = vec![0_u32; order.len()];
        order.iter().zip(spec.first_node as u32..).for_each(|(&node, new)| number[node] = new);
        if **case.position.tree.names() != (Names::Run { first: spec.first_node, len: case.nodes() })
            || !order.is_sorted()
        {
            let first = spec.first_node;
            let how =
                if order.is_sorted() { "in name order".to_owned() } else { format!("with the root as node {first}") };
            notes.push(format!("The nodes are renumbered from {first}, {how}."));
        }
        let write_node = |text: &mut String, node: NodeId| text.push_str(itoa::Buffer::new().format(number[node]));
        Writer { text: &mut text, position: &case.position, order: &order, write_node }.case(spec);
    }
    notes.dedup();
    Ok((text, notes))
}

/// The nodes in the order in which the judge must number them for the answer to stay the same.
fn judge_order(case: &Case) -> Result<Vec<NodeId>, Error> {
    let position = &case.position;
    let refusal = |holds: String| {
        Error::new(format!("the layout of {} holds only {holds}", case.problem)).with_advice("Export it as RON.")
    };
    if let Some(name) = case.unwritable_numbers().next() {
        return Err(refusal(format!("{name} = 1")));
    }
    if !case.problem.input().has_tree() && (case.needs_root_first() || !case.is_plain_path()) {
        let rooted = Rooted::new(&position.tree, position.root);
        let is_path = rooted.order().iter().all(|&node| rooted.children(node).len() <= 1);
        return if is_path { Ok(rooted.order().to_vec()) } else { Err(refusal("a path rooted at one end".to_owned())) };
    }
    let mut order: Vec<NodeId> = position.tree.nodes().collect();
    if case.needs_root_first() {
        order[..=position.root.index()].rotate_right(1);
    }
    Ok(order)
}

pub(super) struct Writer<'a, F> {
    pub(super) text: &'a mut String,
    pub(super) position: &'a Position,
    /// Lists follow it, and parents are as seen from its first node.
    pub(super) order: &'a [NodeId],
    pub(super) write_node: F,
}

impl<F: Fn(&mut String, NodeId)> Writer<'_, F> {
    pub(super) fn case(&mut self, spec: &Spec) {
        let position = self.position;
        for part in &spec.parts {
            let fields: Vec<&Field> = part.slots.iter().filter_map(|slot| position.field(slot.name)).collect();
            match part.kind {
                PartKind::Line => self.line(part),
                PartKind::Edges => {
                    for (index, edge) in position.tree.edges().iter().enumerate() {
                        edge.iter().for_each(|&end| self.node(end));
                        self.row(&fields, index);
                    }
                }
                PartKind::Parents => {
                    let parents = position.tree.parents(self.order[0]);
                    self.order[1..].iter().for_each(|&node| self.node(parents[node]));
                    self.end_line();
                }
                PartKind::Nodes => {
                    self.order.iter().for_each(|node| self.value(fields[0], node.index()));
                    self.end_line();
                }
                PartKind::Letters(letters) => {
                    self.text.extend(self.order.iter().map(|&node| letters[fields[0].values[node] as usize]));
                    self.end_line();
                }
                PartKind::Queries if spec.has_queries_in_line => {
                    (0..position.count_at(Place::Queries))
                        .for_each(|index| fields.iter().for_each(|field| self.value(field, index)));
                    self.end_line();
                }
                PartKind::Queries => (0..position.count_at(Place::Queries)).for_each(|index| self.row(&fields, index)),
            }
        }
    }

    fn line(&mut self, part: &Part) {
        let position = self.position;
        for slot in &part.slots {
            match (slot.kind, position.field(slot.name)) {
                (SlotKind::NodeCount, _) => self.number(position.count_at(Place::Nodes)),
                (SlotKind::QueryCount, _) => self.number(position.count_at(Place::Queries)),
                (SlotKind::Root, _) => self.node(position.root),
                (SlotKind::Field(_), Some(field)) => self.value(field, 0),
                (SlotKind::Field(_), None) => self.number(position.number(slot.name)),
            }
        }
        self.end_line();
    }

    fn row(&mut self, fields: &[&Field], index: usize) {
        fields.iter().for_each(|field| self.value(field, index));
        self.end_line();
    }

    fn value(&mut self, field: &Field, index: usize) {
        match field.content {
            Content::Nodes => self.node(field.node(index)),
            Content::Numbers if field.is_piles() => self.number(field.values[index]),
            Content::Numbers => self.number(field.values[index] as i64),
        }
    }

    fn node(&mut self, node: NodeId) {
        (self.write_node)(self.text, node);
        self.text.push(' ');
    }

    fn number(&mut self, number: impl itoa::Integer) {
        self.text.push_str(itoa::Buffer::new().format(number));
        self.text.push(' ');
    }

    fn end_line(&mut self) {
        if self.text.ends_with(' ') {
            self.text.pop();
        }
        self.text.push('\n');
    }
}
