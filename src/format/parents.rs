//! Reads a parent array.

use super::headings::{inside_fence, is_heading};
use super::judge::locate;
use super::scanner::Scanner;
use crate::Error;
use crate::position::{Position, not_a_number};
use crate::tree::{Edge, MAX_NODES, Names, NodeId, Tree, TreeError};
use crate::words::counted;

/// An entry, and its place in the text.
type Entry = (i32, u32);

/// Nodes count from `first`, 0 or 1. Either the root has an entry that marks it (-1, 0 when counting from 1, or its
/// own number), or the entries are the parents of every node but the first.
pub(super) fn read(text: &str, first: u8, notes: &mut Vec<String>) -> Result<Position, Error> {
    let scanner = inside_fence(text);
    let (announced, entries) = entries(scanner)?;
    let first = i32::from(first);
    let is_own = |index: usize| entries[index].0 == first + index as i32;
    let mut marks = (0..entries.len()).filter(|&index| entries[index].0 == -1 || entries[index].0 == first - 1);
    let build = |root: Option<usize>| tree(scanner, &entries, first, root);
    let position = match (marks.next(), marks.next(), (0..entries.len()).find(|&index| is_own(index))) {
        (Some(_), Some(second), _) => {
            return Err(scanner.error_at(entries[second].1 as usize, "a second node is marked as the root"));
        }
        (Some(root), None, _) => build(Some(root))?,
        (None, _, Some(root)) if announced == Some(entries.len()) => build(Some(root))?,
        (None, _, own) => match (build(None), own.and_then(|root| build(Some(root)).ok())) {
            (Ok(position), Some(_)) if announced.is_none() => {
                notes.push(format!(
                    "The entries are read as the parents of nodes {} to {}. If the root is listed as its own parent, write -1 there.",
                    first + 1,
                    first as usize + entries.len()
                ));
                position
            }
            (Err(_), Some(marked)) => marked,
            (unmarked, _) => unmarked?,
        },
    };
    match announced.filter(|&count| count != position.tree.node_count()) {
        Some(count) => Err(Error::new(format!(
            "{} announced, but the parents make {}",
            counted(count, "node"),
            position.tree.node_count()
        ))),
        None => Ok(position),
    }
}

/// The count of nodes, if one stands alone above a row of entries, and the entries.
fn entries(mut scanner: Scanner<'_>) -> Result<(Option<usize>, Vec<Entry>), Error> {
    // A label, as in `parent = [`, is skipped on its own, and a heading with its whole line.
    while let Some(token) = scanner.peek().filter(|_| is_heading(scanner)) {
        let list = scanner.rest_of_line().skip(1).take(6).find(|token| token.gap.opens && token.is_number());
        scanner.at = list.unwrap_or(token).start;
        if list.is_none() {
            scanner.skip_line();
        }
    }
    let mut ahead = scanner;
    let announced = match [(); 3].map(|()| ahead.field()) {
        [Some(count), Some(second), Some(third)]
            if second.gap.line_break && !third.gap.line_break && !count.gap.opens =>
        {
            scanner.field();
            Some(
                count
                    .text()
                    .parse()
                    .map_err(|_| scanner.error_at(count.start, not_a_number("the number of nodes", count.raw)))?,
            )
        }
        _ => None,
    };
    let mut entries = Vec::new();
    while let Some(token) = scanner.field() {
        scanner.refuse_ellipsis(&token)?;
        let entry = match token.text().replace('−', "-").to_lowercase().as_str() {
            "null" | "none" => Ok(-1),
            text => text.parse(),
        };
        match entry {
            Ok(entry) => entries.push((entry, token.start as u32)),
            Err(_) if token.is_number() => {
                return Err(scanner.error_at(token.start, format!("there is no node {}", token.raw)));
            }
            Err(_) => return Err(scanner.error_at(token.start, not_a_number("a parent", token.raw))),
        }
        if entries.len() > MAX_NODES {
            return Err(TreeError::TooLarge.into());
        }
    }
    if entries.is_empty() { Err(Error::new("the input is empty")) } else { Ok((announced, entries)) }
}

/// `root` is the index of the entry that marks it, if one does.
fn tree(scanner: Scanner<'_>, entries: &[Entry], first: i32, root: Option<usize>) -> Result<Position, Error> {
    let unlisted = usize::from(root.is_none());
    let count = entries.len() + unlisted;
    let listed = || entries.iter().enumerate().filter(|(index, _)| Some(*index) != root);
    let edge = |(index, &(parent, offset)): (usize, &Entry)| match usize::try_from(i64::from(parent) - i64::from(first))
    {
        Ok(parent) if parent < count => Ok([parent, index + unlisted].map(NodeId::new)),
        _ => Err(scanner.error_at(
            offset as usize,
            format!("node {parent}, but there are {}, counted from {first}", counted(count, "node")),
        )),
    };
    let edges: Vec<Edge> = listed().map(edge).collect::<Result<_, _>>()?;
    let offset_of = |index: usize| listed().nth(index).map_or(0, |(_, entry)| entry.1 as usize);
    let tree = Tree::new(Names::Run { first: first as u64, len: count }, edges)
        .map_err(|error| locate(error, scanner, offset_of))?;
    Ok(Position { root: NodeId::new(root.unwrap_or(0)), ..Position::new(tree) })
}
