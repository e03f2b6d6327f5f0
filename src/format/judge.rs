//! Reads a test in a judge's layout.

use std::sync::Arc;

use rayon::prelude::*;

use super::headings::is_heading;
use super::scanner::Scanner;
use crate::position::{K, NumberFault, Position, not_a_number, parse_k, parse_pile, whole_number};
use crate::problem::CaseCount;
use crate::tree::{Edge, Fault, MAX_NODES, Name, Names, NodeId, Tree, TreeBuilder, TreeError};
use crate::words::{counted, grouped};
use crate::{Case, Error, Problem};

/// Each case costs a few hundred bytes however small it is, so their number needs a limit of its own.
pub(crate) const MAX_CASES: usize = 1_000_000;

/// What a case consists of, after its `n`.
#[derive(Clone, Copy)]
pub(super) struct Grammar {
    pub(super) problem: Problem,
    pub(super) case_count: CaseCount,
    pub(super) k: bool,
    pub(super) edges: bool,
    /// Any n distinct names will do. Otherwise numbers must be 1..n or 0..n-1.
    pub(super) free_names: bool,
    /// Whether an error must name the first fault, which can take longer than the reading.
    pub(super) explains: bool,
}

impl Grammar {
    pub(super) fn of(problem: Problem) -> Self {
        let input = problem.entry().input;
        Self {
            problem,
            case_count: input.case_count,
            k: input.k,
            edges: input.edges,
            free_names: false,
            explains: true,
        }
    }
}

pub(super) fn read(start: Scanner<'_>, grammar: Grammar, notes: &mut Vec<String>) -> Result<Vec<Case>, Error> {
    // A lone number followed by a row of two is `n` and an edge, not a case count.
    let mut second_line = start;
    second_line.skip_line();
    let looks_uncounted = start.rest_of_line().nth(1).is_none() && second_line.rest_of_line().take(3).count() == 2;
    let ways: &[bool] = match grammar.case_count {
        CaseCount::Never => &[false],
        CaseCount::Always => &[true],
        CaseCount::Usually => &[!looks_uncounted, looks_uncounted],
    };
    let mut first_refusal = None;
    for &has_count in ways {
        let mut reader = Reader { scanner: start, grammar };
        match reader.test(has_count, notes) {
            Ok(cases) => return Ok(cases),
            Err(error) => first_refusal = first_refusal.or(Some(error)),
        }
    }
    Err(first_refusal.unwrap_or_else(|| Error::new("the input is empty")))
}

/// Gives a tree's fault its line. `offset_of` finds an edge in the text by its index.
pub(super) fn locate(error: TreeError, scanner: Scanner<'_>, offset_of: impl Fn(usize) -> usize) -> Error {
    let TreeError::BadEdge { index, ends, fault } = &error else { return error.into() };
    let earlier = match fault {
        Fault::Repeats { earlier } => format!("line {}", scanner.line_of(offset_of(*earlier))),
        _ => String::new(),
    };
    scanner.error_at(offset_of(*index), fault.describe(ends, &earlier))
}

/// A case as read, before its edges are checked.
struct Unchecked<'a> {
    names: Names,
    edges: Vec<Edge>,
    piles: Vec<u64>,
    k: K,
    first_edge: Scanner<'a>,
}

impl Unchecked<'_> {
    fn check(self, problem: Problem) -> Result<Case, Error> {
        let (count, first_edge) = (self.edges.len() + 1, self.first_edge);
        let tree = Tree::new(self.names, self.edges).map_err(|error| {
            explain_missing_rows(
                locate(error, first_edge, |index| offset_of_field(first_edge, 2 * index)),
                first_edge,
                count,
            )
        })?;
        Ok(Case::new(problem, Position { piles: Arc::new(self.piles), k: self.k, ..Position::new(tree) }))
    }
}

fn offset_of_field(mut scanner: Scanner<'_>, index: usize) -> usize {
    for _ in 0..index {
        if scanner.plain_number().is_none() {
            scanner.field();
        }
    }
    scanner.field().map_or(scanner.at, |token| token.start)
}

/// With an edge missing, the piles or the next case are read as edges, and the first fault found is a strange one.
fn explain_missing_rows(error: Error, mut scanner: Scanner<'_>, count: usize) -> Error {
    let mut rows = 0;
    while let Some(token) = scanner.peek().filter(|_| rows < count - 1) {
        if scanner.rest_of_line().take(3).count() != 2 || !token.gap.line_break {
            if rows == 0
                || token.is_ellipsis()
                || token.is_comment()
                || scanner.rest_of_line().take(10_000).any(|token| token.is_ellipsis())
            {
                break;
            }
            let (length, mut next_row) = (scanner.rest_of_line().take(3).count(), scanner.from(token.start));
            next_row.skip_line();
            if length > 2 && token.gap.line_break && next_row.rest_of_line().take(3).count() == 2 {
                return scanner.not_an_edge(token.start, scanner.rest_of_line());
            }
            return error.with_advice(format!(
                "{} need {}, but the rows of two end after {}.",
                counted(count, "node"),
                counted(count - 1, "edge"),
                grouped(rows)
            ));
        }
        scanner.at = token.start;
        scanner.skip_line();
        rows += 1;
    }
    error
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    grammar: Grammar,
}

impl<'a> Reader<'a> {
    fn test(&mut self, has_count: bool, notes: &mut Vec<String>) -> Result<Vec<Case>, Error> {
        let announced = if has_count { self.size("case", MAX_CASES)? } else { 1 };
        let mut unchecked = Vec::new();
        while unchecked.len() < announced {
            if self.has_ended() {
                return Err(Error::new(format!(
                    "{} announced, {} found",
                    counted(announced, "case"),
                    grouped(unchecked.len())
                )));
            }
            let number = unchecked.len() + 1;
            let in_case = |error: Error| {
                if announced > 1 && error.line().is_none() { error.about(format!("case {number}")) } else { error }
            };
            unchecked.push(self.case().map_err(in_case)?);
        }
        let ending = self.ending(&unchecked, has_count);
        if !self.grammar.explains {
            ending.clone()?;
        }
        let problem = self.grammar.problem;
        let is_large = self.scanner.at > 200_000 && announced > 1;
        let checked: Vec<_> = match is_large {
            true => unchecked.into_par_iter().map(|case| case.check(problem)).collect(),
            false => unchecked.into_iter().map(|case| case.check(problem)).collect(),
        };
        let cases = checked.into_iter().collect::<Result<_, _>>()?;
        notes.extend(ending?);
        Ok(cases)
    }

    /// At the end of the text, or at a heading such as "Output".
    fn has_ended(&self) -> bool {
        let mut ahead = self.scanner;
        ahead
            .field()
            .is_none_or(|token| token.gap.line_break && !token.is_number() && is_heading(ahead.from(token.start)))
    }

    /// Checks what follows the last case. Returns a note if some of it is left out.
    fn ending(&mut self, cases: &[Unchecked<'_>], has_count: bool) -> Result<Option<String>, Error> {
        if self.scanner.peek().is_some_and(|token| token.is_comment() && !token.gap.line_break) {
            self.scanner.token();
        }
        let (Some(token), Some(last)) = (self.scanner.peek(), cases.last()) else { return Ok(None) };
        self.scanner.refuse_ellipsis(&token)?;
        let names_a_node = Name::parse(&token.text()).is_ok_and(|name| last.names.find(&name).is_some());
        let has_words = token.is_comment() || self.scanner.from(token.start).line().contains(char::is_alphabetic);
        if token.gap.line_break && is_heading(self.scanner) && has_words && !names_a_node {
            let (line, heading) = (self.scanner.line_of(token.start), self.scanner.quote(token.start));
            return Ok(Some(format!("The test ends above line {line} ({heading}); the rest is left out.")));
        }
        let read = match last.piles.len() {
            _ if has_count => counted(cases.len(), "case"),
            0 => counted(last.edges.len(), "edge"),
            piles => counted(piles, "pile"),
        };
        let rest = if token.is_number() { "numbers".to_owned() } else { self.scanner.quote(token.start) };
        Err(self.scanner.error_at(token.start, format!("{rest} left over after {read}")))
    }

    fn case(&mut self) -> Result<Unchecked<'a>, Error> {
        let count = self.size("node", MAX_NODES)?;
        let k = if self.grammar.k { self.parsed("k", parse_k)? } else { K::MIN };
        let first_edge = self.scanner;
        let body = self.edges(count).and_then(|edges| Ok((edges, self.piles(count)?)));
        let (tree, piles) = match body {
            Err(error) if self.grammar.edges && self.grammar.explains => {
                return Err(explain_missing_rows(error, first_edge, count));
            }
            other => other?,
        };
        // The path is made only now that its piles have shown `n` to be true.
        let path = || (Names::from_one(count), (1..count).map(|node| [node - 1, node].map(NodeId::new)).collect());
        let (names, edges) = tree.unwrap_or_else(path);
        Ok(Unchecked { names, edges, piles, k, first_edge })
    }

    fn parsed<T>(&mut self, what: &str, parse: impl Fn(&str) -> Result<T, Error>) -> Result<T, Error> {
        let token = self.scanner.field().ok_or_else(|| Error::new(format!("the input ends where {what} should be")))?;
        self.scanner.refuse_ellipsis(&token)?;
        parse(&token.text()).map_err(|error| error.at_line(self.scanner.line_of(token.start)))
    }

    fn size(&mut self, noun: &str, limit: usize) -> Result<usize, Error> {
        let what = format!("the number of {noun}s");
        self.parsed(&what, |text| match whole_number(text) {
            Ok(0) | Err(NumberFault::Negative) => Err(Error::new(format!("{what} must be at least 1"))),
            Ok(size) if size <= limit as u64 => Ok(size as usize),
            Ok(_) | Err(NumberFault::TooLarge) => Err(Error::new(format!(
                "{} is above the limit of {}",
                crate::words::elided(text, 24),
                counted(limit, noun)
            ))),
            Err(NumberFault::Other) => Err(not_a_number(&what, text)),
        })
    }

    /// Room for what a header promises, but for no more than the text can hold.
    fn reserve<T>(&self, promised: usize, least_bytes_each: usize) -> Vec<T> {
        Vec::with_capacity(promised.min(self.scanner.bytes_left() / least_bytes_each + 1))
    }

    fn edges(&mut self, count: usize) -> Result<Option<(Names, Vec<Edge>)>, Error> {
        if !self.grammar.edges || count == 1 {
            return Ok(None);
        }
        let mut ahead = self.scanner;
        let has_words = [ahead.field(), ahead.field()].iter().flatten().any(|token| !token.is_number());
        if self.grammar.free_names || has_words { self.named_edges(count) } else { self.numbered_edges(count) }
            .map(Some)
    }

    fn numbered_edges(&mut self, count: usize) -> Result<(Names, Vec<Edge>), Error> {
        let first_edge = self.scanner;
        let plain_edge = |scanner: &mut Scanner<'_>| {
            let ends = [scanner.plain_number()?, scanner.plain_number()?];
            (ends[0].max(ends[1]) <= count as u64).then(|| ends.map(|number| NodeId::new(number as usize)))
        };
        let mut edges: Vec<Edge> = self.reserve(count - 1, 4);
        self.scanner.read_into(&mut edges, count - 1, plain_edge);
        while edges.len() < count - 1 {
            edges.push([self.unusual_node(count, edges.len())?, self.unusual_node(count, edges.len())?]);
            self.scanner.read_into(&mut edges, count - 1, plain_edge);
        }
        let ends = edges.as_flattened_mut();
        if ends.iter().fold(true, |so_far, &node| so_far & (node != NodeId::FIRST)) {
            ends.iter_mut().for_each(|node| *node = NodeId::new(node.index() - 1));
            return Ok((Names::from_one(count), edges));
        }
        if let Some(index) = ends.iter().position(|node| node.index() == count) {
            let zero = ends.iter().position(|&node| node == NodeId::FIRST).unwrap_or(0);
            let message = format!("both node 0 and node {count}, but there are {}", counted(count, "node"));
            return Err(first_edge.error_at(offset_of_field(first_edge, index.max(zero)), message));
        }
        Ok((Names::Run { first: 0, len: count }, edges))
    }

    /// A number from 0 to `count`, however it is written.
    #[cold]
    fn unusual_node(&mut self, count: usize, edges_found: usize) -> Result<NodeId, Error> {
        if self.has_ended() {
            return Err(too_few(count - 1, "edge", edges_found));
        }
        self.parsed("a node", |text| match whole_number(text) {
            Ok(number) if number <= count as u64 => Ok(NodeId::new(number as usize)),
            Err(NumberFault::Other) => Err(not_a_number("a node", text)),
            _ => Err(Error::new(format!(
                "node {}, but there are {}",
                crate::words::elided(text, 24),
                counted(count, "node")
            ))),
        })
    }

    fn named_edges(&mut self, count: usize) -> Result<(Names, Vec<Edge>), Error> {
        let first_edge = self.scanner;
        let mut builder = TreeBuilder::default();
        while builder.edges.len() < count - 1 {
            let mut end = || {
                if { self.scanner }.field().is_none() {
                    return Err(too_few(count - 1, "edge", builder.edges.len()));
                }
                Ok(builder.key(self.parsed("a node", |text| Ok(Name::parse(text)?))?))
            };
            let edge = [end()?, end()?];
            builder.add_edge(edge)?;
        }
        let tree = builder.build().map_err(|error| {
            let mut seen = rustc_hash::FxHashSet::default();
            let ends = builder.edges.as_flattened();
            match ends.iter().position(|&end| seen.insert(end) && seen.len() > count) {
                Some(index) => {
                    let (name, count) = (builder.name(ends[index]), counted(count, "node"));
                    first_edge.error_at(
                        offset_of_field(first_edge, index),
                        format!("node {name} is one too many: there are {count}"),
                    )
                }
                None => locate(error, first_edge, |index| offset_of_field(first_edge, 2 * index)),
            }
        })?;
        Ok((Names::clone(tree.names()), tree.edges().to_vec()))
    }

    fn piles(&mut self, count: usize) -> Result<Vec<u64>, Error> {
        if !self.grammar.problem.has_piles() {
            return Ok(Vec::new());
        }
        let mut piles = self.reserve(count, 2);
        self.scanner.read_into(&mut piles, count, Scanner::plain_number);
        while piles.len() < count {
            if self.has_ended() {
                return Err(too_few(count, "pile", piles.len()));
            }
            piles.push(self.parsed("a pile", parse_pile)?);
            self.scanner.read_into(&mut piles, count, Scanner::plain_number);
        }
        Ok(piles)
    }
}

fn too_few(expected: usize, noun: &str, found: usize) -> Error {
    Error::new(format!("{} expected, {} found", counted(expected, noun), grouped(found)))
}
