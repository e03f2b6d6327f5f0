//! Decides how a text is read: as which problem, and in which layout.

use std::sync::Arc;

use super::edge_list::Rows;
use super::headings::find_start;
use super::judge::{self, Grammar, Refusal};
use super::scanner::Scanner;
use super::{check_size, parents};
use crate::position::Position;
use crate::problem::CaseCount;
use crate::tree::{NodeId, Tree};
use crate::words::{counted, plain_digits};
use crate::{Case, Error, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Judge,
    Edges,
    Parents0,
    Parents1,
}

impl Layout {
    pub(crate) const ALL: [Self; 4] = [Self::Judge, Self::Edges, Self::Parents0, Self::Parents1];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Judge => "judge",
            Self::Edges => "edges",
            Self::Parents0 => "parents0",
            Self::Parents1 => "parents1",
        }
    }

    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Judge => "the judge's layout",
            Self::Edges => "a list of edges",
            Self::Parents0 => "parents, counted from 0",
            Self::Parents1 => "parents, counted from 1",
        }
    }
}

/// What the user has said about a text. The rest is worked out from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hints {
    pub(crate) problem: Option<Problem>,
    pub(crate) layout: Option<Layout>,
}

#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// One or more, all of one problem.
    pub(crate) cases: Vec<Case>,
    pub(crate) layout: Layout,
    pub(crate) notes: Vec<String>,
}

impl Problem {
    /// Reads a test: in this problem's judge layout or, in Hackenbush, as a plain list of edges.
    ///
    /// # Errors
    /// The text is no such test. The error names the cause, and the line where there is one.
    pub fn read(self, text: &str) -> Result<Vec<Case>, Error> {
        Ok(Reading::only(text, Hints { problem: Some(self), layout: None })?.cases)
    }
}

impl Reading {
    pub(crate) fn problem(&self) -> Problem {
        self.cases[0].problem
    }

    pub(crate) fn summary(&self) -> String {
        let nodes = counted(self.cases.iter().map(Case::nodes).sum(), "node");
        match (self.cases.len(), self.cases[0].k()) {
            (1, Some(k)) => format!("{nodes}, k = {k}"),
            (1, None) => nodes,
            (cases, _) => format!("{}, {nodes} in all", counted(cases, "case")),
        }
    }

    /// The one reading that fits. Where several problems do, the error lists them.
    pub(crate) fn only(text: &str, hints: Hints) -> Result<Self, Error> {
        match <[Self; 1]>::try_from(Self::all(text, hints)?) {
            Ok([reading]) => Ok(reading),
            Err(several) => {
                let names = Problem::names(several.iter().map(Self::problem));
                Err(Error::new(format!("this fits several problems: {names}"))
                    .with_flag_advice("Choose one with --problem."))
            }
        }
    }

    /// A reading for each problem that fits, in the catalogue's order. Never empty.
    pub(crate) fn all(text: &str, hints: Hints) -> Result<Vec<Self>, Error> {
        check_size(text.len() as u64)?;
        let text = &*plain_digits(text);
        let problems: Vec<Problem> = hints.problem.map_or_else(|| Problem::all().collect(), |problem| vec![problem]);
        let mut notes = Vec::new();
        let (layout, position) = match hints.layout {
            None | Some(Layout::Judge) => return Self::unprompted(text, &problems, hints.layout.is_none()),
            Some(Layout::Edges) => (Layout::Edges, Position::new(Rows::scan(text, true)?.tree(&mut notes)?)),
            Some(Layout::Parents0) => (Layout::Parents0, parents::read(text, 0, &mut notes)?),
            Some(Layout::Parents1) => (Layout::Parents1, parents::read(text, 1, &mut notes)?),
        };
        Ok(problems.into_iter().map(|problem| Self::bare(problem, &position, layout, &notes)).collect())
    }

    fn bare(problem: Problem, position: &Position, layout: Layout, notes: &[String]) -> Self {
        let mut notes = notes.to_vec();
        if problem.has_piles() {
            notes.push("A bare tree has no piles, so every pile is 1, and k is 1 unless it is given.".to_owned());
        }
        Self { cases: vec![Case::new(problem, position.clone())], layout, notes }
    }

    /// A complete reading in a judge's layout wins. Failing that, Hackenbush takes an edge list.
    fn unprompted(text: &str, problems: &[Problem], may_be_edges: bool) -> Result<Vec<Self>, Error> {
        let start = find_start(text);
        let fitting = |&problem: &Problem| {
            let (start, mut notes) = (start.clone().ok()?, Vec::new());
            let cases = judge::read(start, Grammar { explains: false, ..Grammar::of(problem) }, &mut notes).ok()?;
            if may_be_edges && !problem.has_piles() && is_also_edge_list(text, start) {
                notes.push(
                    "This is read in the judge's layout. It could also be a list of edges: for that, choose the \
                     layout \"edges\"."
                        .to_owned(),
                );
            }
            Some(Self { cases, layout: Layout::Judge, notes })
        };
        // The commonest go last, so that they reuse the memory of the attempts that failed.
        let mut readings: Vec<Self> = problems.iter().rev().filter_map(fitting).collect();
        readings.reverse();
        if let (Ok(start), [only]) = (&start, readings.as_slice())
            && problems.len() > 1
            && is_laid_out_otherwise(*start, only.problem())
        {
            let error = likeliest_error(*start, problems)
                .with_advice(format!("Its numbers also fit {}, if the lines are ignored.", only.problem()));
            return Err(error.with_flag_advice("To read it so, give --problem."));
        } else if !readings.is_empty() {
            return Ok(readings);
        }
        let hackenbush: Vec<Problem> = problems.iter().copied().filter(|problem| !problem.has_piles()).collect();
        let rows = (may_be_edges && !hackenbush.is_empty()).then(|| Rows::scan(text, false));
        match rows {
            Some(Ok(rows)) if rows.is_edge_list() => {
                let mut notes = Vec::new();
                let position = Position::new(rows.tree(&mut notes)?);
                Ok(hackenbush
                    .into_iter()
                    .map(|problem| Self::bare(problem, &position, Layout::Edges, &notes))
                    .collect())
            }
            Some(Err(error)) if error == crate::tree::TreeError::TooLarge.into() => Err(error),
            _ => {
                let error = start.map_or_else(|error| error, |start| likeliest_error(start, problems));
                let pointer = "For a bare edge list or parent array, give --layout edges, parents0 or parents1.";
                Err(if may_be_edges && Scanner::new(text).peek().is_some() {
                    error.with_flag_advice(pointer)
                } else {
                    error
                })
            }
        }
    }
}

/// `1 3`, `0 1`, `1 2` is both one case of three nodes and three edges.
fn is_also_edge_list(text: &str, start: Scanner<'_>) -> bool {
    start.rest_of_line().take(3).count() == 2
        && Rows::scan(text, false).is_ok_and(|rows| rows.is_edge_list() && rows.tree(&mut Vec::new()).is_ok())
}

/// A broken test of `n k` and edges can, by chance, be a complete one of a problem that has neither.
fn is_laid_out_otherwise(start: Scanner<'_>, problem: Problem) -> bool {
    let (input, mut second_line) = (problem.entry().input, start);
    second_line.skip_line();
    !input.k && [start, second_line].iter().all(|line| line.rest_of_line().take(3).count() == 2)
}

/// The error of the problem whose first line fits, and among those of the one that read furthest.
fn likeliest_error(start: Scanner<'_>, problems: &[Problem]) -> Error {
    let first_line = start.rest_of_line().take(3).count();
    let fits_first_line = |problem: Problem| first_line == 1 + usize::from(problem.entry().input.k);
    let refusal =
        |&problem: &Problem| Some((problem, judge::read(start, Grammar::of(problem), &mut Vec::new()).err()?));
    let likeliest = problems
        .iter()
        .rev()
        .filter_map(refusal)
        .max_by_key(|(problem, refusal)| (fits_first_line(*problem), refusal.reached));
    match likeliest {
        None => Error::new("no problem fits"),
        Some((_, Refusal { error, .. })) if problems.len() == 1 => error,
        Some((problem, Refusal { error, .. })) => {
            error.with_advice(format!("That is as {problem}, the likeliest problem."))
        }
    }
}

/// Reads the window's text pane, which shows `shown`. What the text does not say, such as the root, carries over.
pub(crate) fn read_pane(text: &str, shown: &Case) -> Result<Case, Error> {
    check_size(text.len() as u64)?;
    let text = &*plain_digits(text);
    let grammar = Grammar { free_names: true, ..super::judge_writer::pane_grammar(shown) };
    let (start, mut notes) = (find_start(text)?, Vec::new());
    let mut read = |case_count: CaseCount| judge::read(start, Grammar { case_count, ..grammar }, &mut notes);
    // The pane shows no case count, but a test pasted into it may have one.
    let cases = read(CaseCount::Never).or_else(|refusal| read(grammar.case_count).map_err(|_| refusal.error))?;
    let [case] = cases.as_slice() else {
        return Err(Error::new("the pane holds one case; paste a test of several outside it"));
    };
    let (old, mut new) = (&shown.position, case.position.clone());
    if case.nodes() == 1 && shown.nodes() == 1 {
        new.tree = old.tree.clone();
    }
    new.root = new.tree.find(&old.root_name()).unwrap_or(NodeId::FIRST);
    if !grammar.k {
        new.k = old.k;
    }
    if new.piles.is_empty() && !old.piles.is_empty() {
        new.piles = Arc::new(carried_piles(old, &new.tree));
    }
    Ok(Case::new(shown.problem, new))
}

/// Hackenbush does not show piles, but keeps them for a change of problem.
fn carried_piles(old: &Position, tree: &Tree) -> Vec<u64> {
    let matched = tree.names().matched_in(old.tree.names());
    matched.into_iter().map(|node| node.map_or(0, |node| old.piles[node])).collect()
}
