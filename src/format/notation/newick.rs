//! Newick: `((fig,lime)left,apple)trunk;`. The outermost node is the root.

use super::super::scanner::Scanner;
use super::sketch::{Link, Sketch};
use super::{BareTree, Outcome, Trust};
use crate::Error;
use crate::tree::{NameKey, push_within_limit};
use crate::words::is_blank;

/// A node in the order in which it opens, which is long before it is named.
struct Node {
    parent: u32,
    name: Option<NameKey>,
    at: u32,
}

pub(super) fn read(body: Scanner<'_>, _: Trust) -> Outcome {
    let mut start = body;
    skip(&mut start).ok()?;
    let text = start.rest().trim_end_matches(is_blank);
    // `(1,2);(2,3);` is a list of pairs.
    let is_one_tree = || text.contains('\'') || text.matches(';').nth(1).is_none();
    (text.starts_with('(') && text.ends_with(';') && is_one_tree()).then(|| tree(start))
}

/// Blanks, and comments in square brackets.
fn skip(scanner: &mut Scanner<'_>) -> Result<(), Error> {
    scanner.take_while(is_blank);
    while scanner.eat("[") {
        scanner.take_through("]")?;
        scanner.take_while(is_blank);
    }
    Ok(())
}

fn tree(mut scanner: Scanner<'_>) -> Result<BareTree, Error> {
    let mut sketch = Sketch::new(scanner, "Newick");
    let mut nodes = vec![Node { parent: 0, name: None, at: scanner.at as u32 }];
    let (mut current, mut may_open, mut has_lengths) = (0, true, false);
    loop {
        skip(&mut scanner)?;
        let mut parent = current;
        if !(may_open && scanner.eat("(")) {
            let at = scanner.at;
            let name = label(&mut scanner)?;
            nodes[current].name = (!name.is_empty()).then(|| sketch.key(&name, at)).transpose()?;
            has_lengths |= length(&mut scanner)?;
            parent = nodes[current].parent as usize;
            match scanner.eat_any(if current == 0 { &[';'] } else { &[',', ')'] }) {
                Some(';') => break,
                Some(')') => {
                    current = parent;
                    may_open = false;
                    continue;
                }
                Some(_) => {}
                None => return Err(scanner.expected(if current == 0 { "a semicolon" } else { "a comma or )" })),
            }
        }
        current = nodes.len();
        may_open = true;
        push_within_limit(&mut nodes, Node { parent: parent as u32, name: None, at: scanner.at as u32 })?;
    }
    skip(&mut scanner)?;
    if scanner.bytes_left() > 0 {
        return Err(scanner.expected("the end"));
    }
    sketch.notes.extend(has_lengths.then(|| "The branch lengths are left out.".to_owned()));
    drop_support_values(&mut nodes, &mut sketch);
    let keys = all_named(&nodes, scanner, &mut sketch)?;
    for (node, &key) in nodes.iter().zip(&keys).skip(1) {
        sketch.edge([keys[node.parent as usize], key], Link::Plain, node.at as usize)?;
    }
    sketch.root = Some(keys[0]);
    sketch.finish()
}

fn label(scanner: &mut Scanner<'_>) -> Result<String, Error> {
    let mut name = String::new();
    while scanner.eat("'") {
        name += if name.is_empty() { "" } else { "'" };
        name += scanner.take_through("'")?;
    }
    if name.is_empty() {
        name = scanner.take_while(|c| !is_blank(c) && !"()[]':;,".contains(c)).to_owned();
    }
    skip(scanner)?;
    Ok(name)
}

/// Returns whether there was one.
fn length(scanner: &mut Scanner<'_>) -> Result<bool, Error> {
    if !scanner.eat(":") {
        return Ok(false);
    }
    skip(scanner)?;
    let start = *scanner;
    scanner
        .take_while(|c| c.is_ascii_digit() || "+-.eE".contains(c))
        .parse::<f64>()
        .map_err(|_| start.expected("a length"))?;
    skip(scanner)?;
    Ok(true)
}

/// Numbers on the inner nodes, between named leaves, are how sure a phylogeny is of them. They may repeat.
fn drop_support_values(nodes: &mut [Node], sketch: &mut Sketch<'_>) {
    let is_number =
        |node: &Node| node.name.is_some_and(|key| sketch.builder.name(key).to_string().parse::<f64>().is_ok());
    let is_inner = |index: usize| nodes.get(index + 1).is_some_and(|next| next.parent as usize == index);
    let (inner, leaves): (Vec<usize>, Vec<usize>) =
        (0..nodes.len()).filter(|&index| is_number(&nodes[index])).partition(|&index| is_inner(index));
    let distinct: rustc_hash::FxHashSet<_> = inner.iter().map(|&index| nodes[index].name).collect();
    if leaves.is_empty() && distinct.len() < inner.len() {
        inner.iter().for_each(|&index| nodes[index].name = None);
        sketch
            .notes
            .push("The numbers on inner nodes repeat, so they are taken as support values and left out.".to_owned());
    }
}

/// Nodes with no name get the least numbers that are free.
fn all_named(nodes: &[Node], scanner: Scanner<'_>, sketch: &mut Sketch<'_>) -> Result<Vec<NameKey>, Error> {
    let mut taken = rustc_hash::FxHashSet::default();
    if let Some((node, key)) =
        nodes.iter().filter_map(|node| Some((node, node.name?))).find(|(_, key)| !taken.insert(*key))
    {
        return Err(scanner.error_at(node.at as usize, format!("two nodes are called {}", sketch.builder.name(key))));
    }
    if taken.len() < nodes.len() {
        sketch.notes.push("Nodes with no name are given numbers.".to_owned());
    }
    let mut free = (1..).map_while(NameKey::of_number).filter(|key| !taken.contains(key));
    Ok(nodes.iter().filter_map(|node| node.name.or_else(|| free.next())).collect())
}
