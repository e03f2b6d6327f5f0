//! Graphviz's DOT, by the grammar in "DOT Language". Nodes go by their IDs, or in our own exports by their labels.

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::scanner::Scanner;
use super::sketch::{Link, Sketch};
use super::{BareTree, Outcome, Trust};
use crate::Error;
use crate::tree::NameKey;

const DEEPEST_SUBGRAPH: usize = 64;

struct Parser<'a> {
    scanner: Scanner<'a>,
    sketch: Sketch<'a>,
    is_directed: bool,
    /// In a strict graph, the edges so far: one that is repeated counts once.
    strict_edges: Option<FxHashSet<[NameKey; 2]>>,
    /// In our own export, each ID's name.
    labels: Option<FxHashMap<String, NameKey>>,
    declared: FxHashSet<NameKey>,
}

pub(super) fn read(body: Scanner<'_>, _: Trust) -> Outcome {
    let sketch = Sketch::new(body, "Graphviz's DOT");
    let mut parser = Parser {
        scanner: body,
        sketch,
        is_directed: false,
        strict_edges: None,
        labels: None,
        declared: FxHashSet::default(),
    };
    parser.skip();
    parser.strict_edges = parser.keyword("strict").then(FxHashSet::default);
    parser.is_directed = parser.keyword("digraph");
    if !parser.is_directed && !parser.keyword("graph") {
        return None;
    }
    let title = parser.id().ok()?;
    parser.labels = (title.as_deref() == Some("nimgrove")).then(FxHashMap::default);
    parser.mark("{").then(|| parser.graph())
}

impl Parser<'_> {
    fn graph(mut self) -> Result<BareTree, Error> {
        self.statements(0)?;
        if self.scanner.bytes_left() > 0 {
            return Err(self.scanner.expected("the end"));
        }
        self.sketch.finish()
    }

    fn skip(&mut self) {
        self.scanner.skip_blanks();
        while self.scanner.rest().starts_with("/*") && self.scanner.take_through("*/").is_ok() {
            self.scanner.skip_blanks();
        }
    }

    fn mark(&mut self, mark: &str) -> bool {
        let is_here = self.scanner.eat(mark);
        self.skip();
        is_here
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = self.scanner;
        let is_here = ahead.take_while(is_id_character).eq_ignore_ascii_case(keyword);
        if is_here {
            self.scanner = ahead;
            self.skip();
        }
        is_here
    }

    fn id(&mut self) -> Result<Option<String>, Error> {
        let scanner = &mut self.scanner;
        let mut id = String::new();
        if scanner.eat("\"") {
            loop {
                id += scanner.take_while(|c| !matches!(c, '"' | '\\'));
                match ["\\\"", "\\\\", "\\\n", "\\", "\""].into_iter().find(|mark| scanner.eat(mark)) {
                    Some("\"") => break,
                    Some("\\\n") => {}
                    Some(escape) => id += &escape[escape.len() - 1..],
                    None => return Err(scanner.expected("a closing quote")),
                }
            }
        } else if scanner.eat("<") {
            let mut depth = 1;
            while depth > 0 {
                id += scanner.take_while(|c| !matches!(c, '<' | '>'));
                depth += if scanner.eat_any(&['<', '>']).ok_or_else(|| scanner.expected(">"))? == '<' { 1 } else { -1 };
            }
        } else {
            let is_negative =
                !scanner.rest().starts_with("--") && !scanner.rest().starts_with("->") && scanner.eat("-");
            id = format!("{}{}", if is_negative { "-" } else { "" }, scanner.take_while(is_id_character));
            if id.is_empty() {
                return Ok(None);
            }
        }
        self.skip();
        Ok(Some(id))
    }

    fn required_id(&mut self, what: &str) -> Result<String, Error> {
        self.id()?.ok_or_else(|| self.scanner.expected(what))
    }

    fn attributes(&mut self) -> Result<Vec<(String, String)>, Error> {
        let mut all = Vec::new();
        while self.mark("[") {
            while !self.mark("]") {
                let name = self.required_id("an attribute or ]")?;
                let value = if self.mark("=") { self.required_id("a value")? } else { String::new() };
                if ["label", "root", "penwidth"].contains(&name.as_str()) {
                    all.push((name, value));
                }
                let _ = self.mark(",") || self.mark(";");
            }
        }
        Ok(all)
    }

    /// Reads through the closing brace. Returns the nodes of a subgraph.
    fn statements(&mut self, depth: usize) -> Result<Vec<NameKey>, Error> {
        if depth > DEEPEST_SUBGRAPH {
            return Err(self.scanner.error_at(self.scanner.at, "subgraphs are nested past the limit of 64"));
        }
        let mut nodes = Vec::new();
        while !self.mark("}") {
            let at = self.scanner.at;
            if self.keyword("graph") {
                self.attributes()?.iter().try_for_each(|(name, value)| self.graph_attribute(name, value, at))?;
            } else if self.keyword("node") || self.keyword("edge") {
                self.attributes()?;
            } else if !self.assignment()? {
                let mentioned = self.chain(depth)?;
                nodes.extend(mentioned.into_iter().filter(|_| depth > 0));
            }
            let _ = self.mark(";") || self.mark(",");
        }
        let mut seen = FxHashSet::default();
        nodes.retain(|&node| seen.insert(node));
        Ok(nodes)
    }

    /// `rankdir = LR`. Returns whether one stood here.
    fn assignment(&mut self) -> Result<bool, Error> {
        let start = self.scanner;
        let Some(name) = self.id()?.filter(|_| self.mark("=")) else {
            self.scanner = start;
            return Ok(false);
        };
        let value = self.required_id("a value")?;
        self.graph_attribute(&name, &value, start.at).map(|()| true)
    }

    fn graph_attribute(&mut self, name: &str, value: &str, at: usize) -> Result<(), Error> {
        if name == "root" && !value.is_empty() {
            self.sketch.root = Some(self.sketch.key(value, at)?);
        }
        Ok(())
    }

    /// A node, or ends joined by edges. Returns all its nodes.
    fn chain(&mut self, depth: usize) -> Result<Vec<NameKey>, Error> {
        let (operator, link) = if self.is_directed { ("->", Link::Forwards) } else { ("--", Link::Plain) };
        let mut all = self.end(depth)?;
        let mut previous = 0..all.len();
        while self.mark(operator) {
            let at = self.scanner.at;
            let next = self.end(depth)?;
            for (&a, &b) in all[previous].iter().flat_map(|a| next.iter().map(move |b| (a, b))) {
                let edge = if self.is_directed { [a, b] } else { [a.min(b), a.max(b)] };
                if self.strict_edges.as_mut().is_none_or(|seen| seen.insert(edge)) {
                    self.sketch.edge([a, b], link, at)?;
                }
            }
            previous = all.len()..all.len() + next.len();
            all.extend(next);
        }
        self.attributes()?;
        Ok(all)
    }

    /// A subgraph, or nodes with commas between.
    fn end(&mut self, depth: usize) -> Result<Vec<NameKey>, Error> {
        if self.keyword("subgraph") {
            self.id()?;
        }
        if self.mark("{") {
            return self.statements(depth + 1);
        }
        let mut nodes = vec![self.node()?];
        while self.mark(",") {
            nodes.push(self.node()?);
        }
        Ok(nodes)
    }

    fn node(&mut self) -> Result<NameKey, Error> {
        let at = self.scanner.at;
        let id = self.required_id(if self.is_directed { "a node, -> or }" } else { "a node, -- or }" })?;
        while self.mark(":") {
            self.required_id("a port")?;
        }
        if let Some(&known) = self.labels.as_ref().and_then(|labels| labels.get(&id)) {
            return Ok(known);
        }
        let after = self.scanner;
        let attributes = self.attributes()?;
        self.scanner = after;
        let value = |wanted: &str| attributes.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str());
        let own_label = value("label").filter(|_| self.labels.is_some()).map(|label| label.replace("&amp;", "&"));
        let key = self.sketch.key(own_label.as_deref().unwrap_or(&id), at)?;
        if value("root") == Some("true") || (self.labels.is_some() && value("penwidth") == Some("3")) {
            self.sketch.root = Some(key);
        }
        self.labels.as_mut().map(|labels| labels.insert(id, key));
        if self.declared.insert(key) {
            self.sketch.builder.add_node(key)?;
        }
        Ok(key)
    }
}

fn is_id_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.') || (!c.is_ascii() && !crate::words::is_blank(c))
}
