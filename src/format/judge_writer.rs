//! Writes cases in a judge's layout.

use super::judge::Grammar;
use super::scanner::is_bare;
use crate::problem::{Answer, CaseCount};
use crate::tree::{Name, Names, NodeId, Rooted};
use crate::{Case, Error};

/// A test that the judge would take, with notes on what was changed to make it one.
pub(crate) fn judge_text(cases: &[Case]) -> Result<(String, Vec<String>), Error> {
    let Some(first) = cases.first() else { return Err(Error::new("there is no case to write")) };
    let grammar = Grammar::of(first.problem);
    if cases.iter().any(|case| case.problem != first.problem) {
        return Err(Error::new("the cases are of different problems, so they do not make one test"));
    } else if cases.len() > 1 && grammar.case_count == CaseCount::Never {
        return Err(Error::new(format!("a test of {} holds only one case", first.problem)));
    }
    let mut text = if grammar.case_count == CaseCount::Never { String::new() } else { format!("{}\n", cases.len()) };
    let mut notes = Vec::new();
    for case in cases {
        let order = judge_order(case)?;
        let mut number = vec![0_u32; order.len()];
        order.iter().zip(1..).for_each(|(&node, new)| number[node] = new);
        if **case.position.tree.names() != Names::from_one(case.nodes()) || !order.is_sorted() {
            let how = if order.is_sorted() { "in name order" } else { "with the root as node 1" };
            notes.push(format!("The nodes are renumbered from 1, {how}."));
        }
        write_case(&mut text, case, grammar, order.into_iter(), |text, node| {
            text.push_str(itoa::Buffer::new().format(number[node]))
        });
    }
    notes.dedup();
    Ok((text, notes))
}

/// The nodes in the order in which the judge must number them for the answer to stay the same.
fn judge_order(case: &Case) -> Result<Vec<NodeId>, Error> {
    let (entry, position) = (case.problem.entry(), &case.position);
    if !entry.input.edges {
        let rooted = Rooted::new(&position.tree, position.root);
        let is_stair = rooted.order().iter().all(|&node| rooted.children(node).len() <= 1) && position.k.get() == 1;
        let refusal = format!("the layout of {} holds only a path rooted at one end, with k = 1", case.problem);
        return if is_stair {
            Ok(rooted.order().to_vec())
        } else {
            Err(Error::new(refusal).with_advice("Export it as RON."))
        };
    }
    let mut order: Vec<NodeId> = position.tree.nodes().collect();
    if matches!(entry.answer, Answer::AtRoot { .. }) {
        order[..=position.root.index()].rotate_right(1);
    }
    Ok(order)
}

/// The problem's own layout if it can hold the case, and otherwise the fullest one.
pub(super) fn pane_grammar(case: &Case) -> Grammar {
    let own = Grammar::of(case.problem);
    let is_stair = case.is_plain_path() && **case.position.tree.names() == Names::from_one(case.nodes());
    if own.edges || (is_stair && case.position.k.get() == 1) { own } else { Grammar { k: true, edges: true, ..own } }
}

/// One case with the user's own node names, for the window's text pane.
pub(crate) fn pane_text(case: &Case) -> String {
    let tree = &case.position.tree;
    let mut text = String::new();
    write_case(&mut text, case, pane_grammar(case), tree.nodes(), |text, node| match tree.name(node) {
        name @ Name::Word(_) if !is_bare(&name.to_string()) => {
            *text += &format!("\"{}\"", name.to_string().replace('"', "\"\""))
        }
        name => *text += &name.to_string(),
    });
    text
}

fn write_case(
    text: &mut String,
    case: &Case,
    grammar: Grammar,
    order: impl Iterator<Item = NodeId>,
    write_node: impl Fn(&mut String, NodeId),
) {
    let position = &case.position;
    *text += &if grammar.k { format!("{} {}\n", case.nodes(), position.k) } else { format!("{}\n", case.nodes()) };
    for &[a, b] in position.tree.edges().iter().filter(|_| grammar.edges) {
        write_node(text, a);
        text.push(' ');
        write_node(text, b);
        text.push('\n');
    }
    if case.problem.has_piles() {
        for node in order {
            text.push_str(itoa::Buffer::new().format(position.piles[node]));
            text.push(' ');
        }
        text.pop();
        text.push('\n');
    }
}
