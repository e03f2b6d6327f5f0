//! Mermaid's flowcharts. Nodes go by their IDs, and shapes, labels and styles play no part.

use rustc_hash::FxHashSet;

use super::super::scanner::{Scanner, is_line_break};
use super::sketch::{Link, Sketch};
use super::{BareTree, Outcome, Trust};
use crate::Error;
use crate::tree::NameKey;
use crate::words::is_blank;

const DIRECTIONS: [&str; 5] = ["TD", "TB", "BT", "LR", "RL"];
/// The statements that hold no node and no edge.
const KEYWORDS: [&str; 10] =
    ["style", "classDef", "class", "linkStyle", "click", "subgraph", "end", "direction", "accTitle", "accDescr"];

struct Parser<'a> {
    scanner: Scanner<'a>,
    sketch: Sketch<'a>,
    declared: FxHashSet<NameKey>,
}

pub(super) fn read(body: Scanner<'_>, _: Trust) -> Outcome {
    let mut parser =
        Parser { scanner: body, sketch: Sketch::new(body, "a Mermaid flowchart"), declared: FxHashSet::default() };
    parser.skip_between_statements();
    if parser.scanner.eat("---") {
        parser.scanner.take_through("---").ok()?;
        parser.skip_between_statements();
    }
    let kind = parser.scanner.take_while(char::is_alphabetic).to_lowercase();
    parser.scanner.skip_spaces();
    let direction = parser.scanner.take_while(char::is_alphabetic).to_uppercase();
    let is_header = match kind.as_str() {
        "graph" | "flowchart" if DIRECTIONS.contains(&direction.as_str()) => true,
        "graph" | "flowchart" => direction.is_empty() && parser.scanner.rest().contains("-->"),
        _ => false,
    };
    (is_header && parser.is_at_statement_end()).then(|| parser.chart())
}

impl Parser<'_> {
    fn chart(mut self) -> Result<BareTree, Error> {
        loop {
            self.skip_between_statements();
            let mut ahead = self.scanner;
            if self.scanner.bytes_left() == 0 {
                return self.sketch.finish();
            } else if KEYWORDS.contains(&id(&mut ahead))
                && !ahead.rest().trim_start_matches(' ').starts_with(['-', '=', '[', '(', '&'])
            {
                self.scanner.take_while(|c| c != ';' && !is_line_break(c));
            } else {
                self.statement()?;
            }
        }
    }

    fn skip_between_statements(&mut self) {
        self.scanner.take_while(|c| is_blank(c) || c == ';');
        while self.scanner.eat("%%") {
            self.scanner.skip_line();
            self.scanner.take_while(|c| is_blank(c) || c == ';');
        }
    }

    fn is_at_statement_end(&mut self) -> bool {
        self.scanner.skip_spaces();
        self.scanner.rest().chars().next().is_none_or(|c| c == ';' || is_line_break(c))
            || self.scanner.rest().starts_with("%%")
    }

    fn statement(&mut self) -> Result<(), Error> {
        let mut previous = self.nodes()?;
        while !self.is_at_statement_end() {
            let (at, link) = (self.scanner.at, self.link()?);
            let next = self.nodes()?;
            for edge in previous.iter().flat_map(|&a| next.iter().map(move |&b| [a, b])) {
                link.map_or(Ok(()), |link| self.sketch.edge(edge, link, at))?;
            }
            previous = next;
        }
        Ok(())
    }

    /// `A`, or `A & B`.
    fn nodes(&mut self) -> Result<Vec<NameKey>, Error> {
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.scanner.eat("&") {
            self.scanner.skip_spaces();
            let start = self.scanner;
            let name =
                Some(id(&mut self.scanner)).filter(|name| !name.is_empty()).ok_or_else(|| start.expected("a node"))?;
            let key = self.sketch.key(name, start.at)?;
            if self.declared.insert(key) {
                self.sketch.builder.add_node(key)?;
            }
            nodes.push(key);
            self.shape()?;
            if self.scanner.eat(":::") {
                id(&mut self.scanner);
            }
            self.scanner.skip_spaces();
        }
        Ok(nodes)
    }

    /// `[text]`, `((text))`, `>text]`, `@{ shape: circle }` and the like.
    fn shape(&mut self) -> Result<(), Error> {
        let scanner = &mut self.scanner;
        scanner.skip_spaces();
        scanner.eat("@");
        let mut depth = usize::from(scanner.eat_any(&['[', '(', '{', '>']).is_some());
        while depth > 0 {
            scanner.take_while(|c| !"[](){}\"".contains(c));
            match scanner
                .eat_any(&['[', '(', '{', ']', ')', '}', '"'])
                .ok_or_else(|| scanner.expected("a closing bracket"))?
            {
                '"' => drop(scanner.take_through("\"")?),
                '[' | '(' | '{' => depth += 1,
                _ => depth -= 1,
            }
        }
        Ok(())
    }

    /// `None` is an invisible link, which only moves the drawing.
    fn link(&mut self) -> Result<Option<Link>, Error> {
        let (start, scanner) = (self.scanner, &mut self.scanner);
        let is_stroke = |c: char| "-=.~".contains(c);
        let tail = scanner.eat_any(&['<', 'o', 'x']);
        let stroke = scanner.take_while(is_stroke);
        if stroke.len() < 2 {
            return Err(start.expected("a link such as -->"));
        }
        // Two strokes with no head open a label, as in `-- text -->`.
        if stroke.len() == 2 && !scanner.rest().starts_with(['>', 'o', 'x']) {
            let closing = if stroke == "-." { ".-" } else { stroke };
            scanner.line().contains(closing).then_some(()).ok_or_else(|| start.expected("a link such as -->"))?;
            scanner.take_through(closing)?;
            scanner.take_while(is_stroke);
        }
        let head = scanner.eat_any(&['>', 'o', 'x']);
        scanner.skip_spaces();
        if scanner.eat("|") {
            scanner.take_through("|")?;
        }
        let link = if head.is_some() && tail.is_none() { Link::Forwards } else { Link::Plain };
        Ok((!stroke.starts_with('~')).then_some(link))
    }
}

/// It may hold single hyphens and dots.
fn id<'a>(scanner: &mut Scanner<'a>) -> &'a str {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let start = scanner.at;
    while !scanner.take_while(is_part).is_empty()
        && scanner.rest().strip_prefix(['-', '.']).is_some_and(|rest| rest.starts_with(is_part))
    {
        scanner.at += 1;
    }
    &scanner.text()[start..scanner.at]
}
