//! Graphviz's DOT.

use std::io::Write;

use crate::solver::Player;
use crate::words::one_line;
use crate::{Case, Error};

/// Nodes are known by their index, so a user's text appears only inside quoted labels.
pub(crate) fn dot(title: &str, case: &Case, out: &mut dyn Write) -> Result<(), Error> {
    let (position, solution) = (&case.position, case.solution());
    let tree = &position.tree;
    writeln!(out, "graph nimgrove {{")?;
    writeln!(out, "  graph [label={}, labelloc=t, fontname=Helvetica];", quoted(title))?;
    writeln!(out, "  node [style=filled, fontname=Helvetica];")?;
    for node in tree.nodes() {
        let look = match solution.winner(node) {
            Player::First => "shape=circle, color=\"#2563d9\", fillcolor=\"#e3edff\"",
            Player::Second => "shape=square, color=\"#c2620a\", fillcolor=\"#ffecd6\"",
        };
        write!(out, "  n{} [label={}, {look}", node.index(), quoted(&tree.name(node).to_string()))?;
        if case.problem.has_piles() && position.piles[node] > 0 {
            write!(out, ", xlabel=\"{}\"", position.piles[node])?;
        }
        let weight = if node == position.root { ", penwidth=3" } else { "" };
        writeln!(out, ", tooltip=\"Grundy value {} as root\"{weight}];", solution.at(node))?;
    }
    let parents = tree.parents(position.root);
    for node in tree.nodes().filter(|&node| node != position.root) {
        writeln!(out, "  n{} -- n{};", parents[node].index(), node.index())?;
    }
    Ok(writeln!(out, "}}")?)
}

/// Graphviz expands backslash escapes and HTML entities even inside quotes.
fn quoted(text: &str) -> String {
    format!("\"{}\"", one_line(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
