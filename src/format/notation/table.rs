//! A table of two columns: edges, or each node with its parent. It may be CSV, or copied from Markdown or SQL.

use rustc_hash::FxHashSet;

use super::super::scanner::{Scanner, starts_comment};
use super::frame::mentions;
use super::sketch::{Link, NAME_ADVICE, Sketch, is_root_mark, refuse_more_rows};
use super::{BareTree, EDGE_LIST, Outcome, Trust};
use crate::Error;
use crate::tree::{MAX_NODES, NameKey, push_within_limit};
use crate::words::is_blank;

/// What a column's heading says that it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Id,
    Child,
    Parent,
    Other,
}

impl Column {
    fn headed(heading: &str) -> Self {
        let letters: String = heading.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
        let stem = ["id", "node", "name"].iter().find_map(|ending| letters.strip_suffix(ending)).unwrap_or(&letters);
        match stem {
            "" if !letters.is_empty() => Self::Id,
            "node" | "vertex" | "employee" | "节点" => Self::Id,
            "child" | "children" | "子节点" => Self::Child,
            "par" | "p" | "father" | "manager" | "boss" | "父节点" => Self::Parent,
            "reportsto" => Self::Parent,
            _ if stem.starts_with("parent") => Self::Parent,
            _ if ["_id", " id", "Id", "ID"].iter().any(|ending| heading.ends_with(ending)) => Self::Id,
            _ => Self::Other,
        }
    }
}

/// A row that is not empty.
struct Row {
    at: usize,
    cells: Vec<String>,
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&index| !self.cells[index].is_empty())
    }

    /// The cells in `columns`, which must be all that it has.
    fn pair(&self, columns: [usize; 2], body: Scanner<'_>) -> Result<[&str; 2], Error> {
        if self.filled().any(|index| !columns.contains(&index)) {
            let count = columns.into_iter().chain(self.filled()).collect::<FxHashSet<_>>().len();
            let fault = format!("the table has {count} columns, but an edge is two names");
            return Err(body.error_at(self.at, fault).with_advice("Delete the other columns."));
        }
        Ok(columns.map(|index| self.cells.get(index).map_or("", String::as_str)))
    }
}

/// Of the first line.
fn unquoted_parts(body: Scanner<'_>) -> impl Iterator<Item = &str> {
    body.line().split('"').step_by(2)
}

/// The one that the first line has.
fn delimiter(body: Scanner<'_>) -> Option<u8> {
    [b'|', b'\t', b';', b','].into_iter().find(|&mark| unquoted_parts(body).any(|part| part.as_bytes().contains(&mark)))
}

fn rows_of(body: Scanner<'_>, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(body.rest().as_bytes());
    // Text in memory, with rows of any length, cannot fail to be read.
    reader.into_records().map_while(Result::ok).filter_map(move |record| {
        let mut start = body.from(body.at + record.position()?.byte() as usize);
        start.take_while(is_blank);
        let cells =
            record.iter().map(|cell| cell.trim_matches(is_blank)).filter(|cell| delimiter != b' ' || !cell.is_empty());
        let cells: Vec<String> = cells.map(|cell| unquoted(cell).to_owned()).collect();
        let is_rule = cells.iter().all(|cell| cell.chars().all(|c| "-+:=".contains(c)));
        (!is_rule && !starts_comment(start.rest())).then_some(Row { at: start.at, cells })
    })
}

/// After a space, or with apostrophes, the CSV reader leaves the quotes on.
fn unquoted(cell: &str) -> &str {
    ['"', '\''].iter().find_map(|&quote| cell.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(cell)
}

/// A table whose first row says which column has the parents.
pub(super) fn read_headed(body: Scanner<'_>, trust: Trust) -> Outcome {
    if body.line().len() > 1000 || body.line().contains(['>', '→']) {
        return None;
    }
    let mut rows = rows_of(body, delimiter(body).unwrap_or(b' '));
    let header = rows.next().filter(|header| header.at <= body.at + body.line().len())?;
    let find = |kinds: &[Column]| header.cells.iter().position(|cell| kinds.contains(&Column::headed(cell)));
    let columns = [find(&[Column::Parent])?, find(&[Column::Id, Column::Child])?];
    let below = &body.rest()[body.line().len()..];
    if trust == Trust::Literal && columns.iter().any(|&index| mentions(below, &header.cells[index])) {
        return None;
    }
    let children = Column::headed(&header.cells[columns[1]]);
    // Beside the heading, a row an edge, and perhaps one for the root.
    let within_limit = refuse_more_rows(body, MAX_NODES + usize::from(children == Column::Id));
    Some(within_limit.and(header.pair(columns, body)).and_then(|_| parents(body, rows, columns, children, trust)))
}

/// `columns` are those of the parent and of the child.
fn parents(
    body: Scanner<'_>,
    rows: impl Iterator<Item = Row>,
    columns: [usize; 2],
    children: Column,
    trust: Trust,
) -> Result<BareTree, Error> {
    let mut sketch = Sketch::new(
        body,
        if children == Column::Id { "a table of nodes and their parents" } else { "a table of parents and children" },
    );
    let mut ids: FxHashSet<NameKey> = FxHashSet::default();
    // Rows whose parent marks the root unless it is also some row's id.
    let mut undecided: Vec<(Option<NameKey>, NameKey, usize)> = Vec::new();
    for row in rows {
        let [parent, child] = row.pair(columns, body)?;
        if child.is_empty() {
            return Err(body.error_at(row.at, "a cell is empty where a node should be"));
        }
        let child = sketch.key(child, row.at)?;
        if !ids.insert(child) {
            return Err(body.error_at(row.at, format!("node {} has a second parent", sketch.builder.name(child))));
        }
        let key =
            (!parent.is_empty()).then(|| sketch.key(parent, row.at)).transpose()?.filter(|&parent| parent != child);
        match key {
            Some(key)
                if !is_root_mark(parent)
                    && !["-", "n/a", "nan"].contains(&parent.to_lowercase().as_str())
                    && (parent != "0" || children != Column::Id) =>
            {
                sketch.edge([key, child], Link::Forwards, row.at)?
            }
            _ => push_within_limit(&mut undecided, (key, child, row.at))?,
        }
    }
    for (parent, child, at) in undecided {
        match parent.filter(|parent| ids.contains(parent)) {
            Some(parent) => sketch.edge([parent, child], Link::Forwards, at)?,
            None if sketch.root.replace(child).is_none() => sketch.builder.add_node(child)?,
            None => {
                let advice =
                    if parent == NameKey::of_number(0) { "If 0 is a node, give it a row with no parent." } else { "" };
                let fault = format!("node {} is a second root", sketch.builder.name(child));
                return Err(body.error_at(at, fault).with_advice(advice));
            }
        }
    }
    if ids.is_empty() {
        return Err(Error::new("the input has a heading, but no edges"));
    }
    if trust == Trust::Doubting {
        sketch.refuse_spoilt_cells(NAME_ADVICE)?;
    }
    sketch.finish()
}

/// A table with no heading, or with one that shows no direction and has been skipped.
pub(super) fn read_plain(body: Scanner<'_>, trust: Trust) -> Outcome {
    let mut start = body.rest_of_line().take(40);
    let is_code = unquoted_parts(body)
        .any(|part| part.contains(['[', '{', '=', '>', '→']) || part.matches('(').count() > part.matches(" (").count());
    if is_code || start.any(|token| token.gap.link && token.is_number()) {
        return None;
    }
    let delimiter = delimiter(body).filter(|_| body.line().len() < 10_000)?;
    let mut filled: Vec<usize> =
        rows_of(body, delimiter).take(2).flat_map(|row| row.filled().collect::<Vec<_>>()).collect();
    filled.sort_unstable();
    filled.dedup();
    let columns = [*filled.first()?, *filled.get(1)?];
    let read = || {
        let mut sketch = Sketch::new(body, EDGE_LIST);
        for row in rows_of(body, delimiter) {
            let [a, b] = row.pair(columns, body)?;
            if a.is_empty() || b.is_empty() {
                // Only as the root's parent may a cell be empty, and then each node has one row.
                let columns = if a.is_empty() { columns } else { [columns[1], columns[0]] };
                let fault = body.error_at(row.at, "a cell is empty, but an edge is two names");
                return parents(body, rows_of(body, delimiter), columns, Column::Child, trust).map_err(|_| fault);
            }
            let edge = [sketch.key(a, row.at)?, sketch.key(b, row.at)?];
            sketch.edge(edge, Link::Plain, row.at)?;
        }
        if trust == Trust::Doubting {
            sketch.take_header();
        }
        sketch.finish_pairs(trust, "")
    };
    Some(read())
}
