//! Reads a bare list of edges, in any of the usual notations.

use super::headings::{inside_fence, is_heading};
use super::judge::locate;
use super::scanner::{Scanner, Token, split_at_dash};
use crate::Error;
use crate::tree::{MAX_NODES, Name, Tree, TreeError};
use crate::words::{counted, elided, one_line};

/// In tokens. A longer row is taken in parts, so that it need not be held whole.
const LONGEST_ROW: usize = 4096;

#[rustfmt::skip]
const HEADING_WORDS: [&str; 20] = [
    "sample", "example", "test", "input", "case", "tree", "edges", "edge", "week", "parent", "child", "from", "to",
    "source", "target", "node1", "node2", "样例", "输入", "пример",
];

fn is_heading_word(token: &Token<'_>) -> bool {
    HEADING_WORDS.contains(&token.text().to_lowercase().as_str())
}

/// A name's place in the text, which is at most 1 GiB.
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    fn token(self, text: &str) -> Token<'_> {
        Token {
            raw: &text[self.start as usize..self.end as usize],
            start: self.start as usize,
            gap: Default::default(),
        }
    }
}

/// A row that is not a pair.
#[derive(Clone, Copy)]
struct Stray<'a> {
    first: Token<'a>,
    length: usize,
    pairs_above: usize,
}

/// A text cut into rows.
pub(super) struct Rows<'a> {
    scanner: Scanner<'a>,
    pairs: Vec<[Span; 2]>,
    strays: Vec<Stray<'a>>,
    /// The user has said that this is an edge list.
    asked_for: bool,
}

impl<'a> Rows<'a> {
    pub(super) fn scan(text: &'a str, asked_for: bool) -> Result<Self, Error> {
        let mut scanner = inside_fence(text);
        let mut rows = Self { scanner, pairs: Vec::new(), strays: Vec::new(), asked_for };
        let mut row: Vec<Token<'a>> = Vec::new();
        loop {
            let next = scanner.token();
            // `[1,\n 2]`, as a JSON printer writes it, is one row.
            let finishes_pair =
                row.len() == 1 && row[0].gap.opens && scanner.peek().is_none_or(|after| after.gap.closes);
            let is_new_row = next.is_none_or(|token| {
                let gap = token.gap;
                gap.opens || gap.closes || token.is_comment() || (gap.line_break && !finishes_pair)
            });
            // `edges = [` is a label, and no row.
            if next.is_some_and(|token| token.gap.label && token.gap.opens && !token.gap.line_break) && !row.is_empty()
            {
                row.clear();
            }
            // `1-2 1-3 ...` may be one very long line, so its pairs are taken as they come.
            let pair_is_done = row.len() == 2 && (row[1].gap.link || (asked_for && row.iter().all(Token::is_number)));
            let goes_on = next.is_some_and(|token| token.gap.link && !is_new_row);
            if is_new_row || (pair_is_done && !goes_on && (row[1].gap.link || rows.is_one_long_line(&row))) {
                rows.take(&row)?;
                row.clear();
            } else if row.len() == LONGEST_ROW {
                // In `1-2-3`, the name at the cut belongs to both parts.
                let cut = LONGEST_ROW / 2;
                rows.take(&row[..cut + usize::from(row[cut].gap.link)])?;
                row.drain(..cut);
            }
            let Some(token) = next else { return Ok(rows) };
            row.push(token);
        }
    }

    /// Whether the numbers all stand on one line, so that only their order can pair them.
    fn is_one_long_line(&self, row: &[Token<'_>]) -> bool {
        !row[0].gap.line_break
            || (self.pairs.is_empty() && self.scanner.from(row[0].start).rest_of_line().nth(3).is_some())
    }

    fn take(&mut self, row: &[Token<'a>]) -> Result<(), Error> {
        let Some(&first) = row.first() else { return Ok(()) };
        row.iter().try_for_each(|token| self.scanner.refuse_ellipsis(token))?;
        let span = |token: &Token<'_>| Span::new(token.start, token.end());
        let hyphenated = |token: &Token<'_>| {
            let (a, b) = split_at_dash(token.raw)?;
            Some([Span::new(token.start, token.start + a.len()), Span::new(token.end() - b.len(), token.end())])
        };
        let fields: Vec<_> =
            if row.len() > 2 { row.chunk_by(|_, next| !next.gap.delimiter).collect() } else { Vec::new() };
        let stray = Stray { first, length: row.len(), pairs_above: self.pairs.len() };
        match row {
            _ if first.is_comment() => {
                // Of comments only the last matters: one such as "# Output" may end the edges.
                self.strays.pop_if(|stray| stray.first.is_comment());
                self.strays.push(stray);
            }
            _ if (row.len() != 2 || self.is_whole_text(row)) && row.iter().all(|token| hyphenated(token).is_some()) => {
                self.pairs.extend(row.iter().filter_map(hyphenated));
            }
            [a, b] if !(b.gap.label && !a.is_number() && self.pairs.is_empty()) => self.pairs.push([span(a), span(b)]),
            [_, rest @ ..] if !rest.is_empty() && rest.iter().all(|token| token.gap.link) => {
                self.pairs.extend(row.windows(2).map(|pair| [span(&pair[0]), span(&pair[1])]));
            }
            // Two CSV fields with spaces in their names.
            _ if fields.len() == 2 && fields.iter().all(|field| field.len() == 1 || !field[0].is_number()) => {
                self.pairs.push(
                    [0, 1].map(|side| Span::new(fields[side][0].start, fields[side][fields[side].len() - 1].end())),
                );
            }
            _ if self.strays.len() < 1000 => self.strays.push(stray),
            _ => return Err(self.not_an_edge(&stray)),
        }
        if self.pairs.len() > MAX_NODES {
            return Err(TreeError::TooLarge.into());
        } else if self.pairs.len() > MAX_NODES / 10 {
            // Doubling all the way to the limit would take more memory than finding out that it is passed.
            let room = MAX_NODES + LONGEST_ROW - self.pairs.len();
            self.pairs.try_reserve_exact(room).map_err(|_| Error::new("there is not enough memory for these edges"))?;
        }
        Ok(())
    }

    /// `A-B A-C` alone is two edges. Among other rows it is an edge between two names with hyphens.
    fn is_whole_text(&self, row: &[Token<'_>]) -> bool {
        self.pairs.is_empty() && row.last().is_some_and(|last| self.scanner.from(last.end()).peek().is_none())
    }

    /// Whether the text is plainly meant as an edge list, so that its faults are those of one. Plain rows under a
    /// count, or over a row of piles, are a judge's test gone wrong.
    pub(super) fn is_edge_list(&self) -> bool {
        let first_among_pairs = self.strays.iter().find(|stray| stray.pairs_above > 0 || stray.first.is_number());
        let ends_in_words =
            first_among_pairs.is_none_or(|stray| !stray.first.is_number() || self.output_row(stray).is_some());
        let has_count = self.strays.iter().any(|stray| stray.first.is_number() && stray.pairs_above < self.pairs.len());
        !self.pairs.is_empty() && ((ends_in_words && !has_count) || self.is_marked_up())
    }

    /// With brackets or dashes, which no judge uses.
    fn is_marked_up(&self) -> bool {
        let mut tokens = self.scanner.from(self.pairs[self.pairs.len() / 2][0].start as usize);
        let [_, second, third] = [(); 3].map(|()| tokens.token());
        second.is_some_and(|token| token.gap.link)
            || third.is_some_and(|token| token.gap.closes)
            || self.scanner.text().trim_end().ends_with([']', ')', '}'])
    }

    pub(super) fn tree(&self, notes: &mut Vec<String>) -> Result<Tree, Error> {
        let (scanner, text) = (self.scanner, self.scanner.text());
        let name = |span: Span| {
            Name::parse(&span.token(text).text()).map_err(|error| scanner.error_at(span.start as usize, error))
        };
        let first = self.skip_headings(notes)?;
        let pairs = &self.pairs[first..self.find_end(first, notes)?];
        self.refuse_doubtful_names(pairs)?;
        let names: Vec<[Name; 2]> =
            pairs.iter().map(|&[a, b]| Ok([name(a)?, name(b)?])).collect::<Result<_, Error>>()?;
        let tree = Tree::from_names(&names, None)
            .map_err(|error| locate(error, scanner, |index| pairs[index][0].start as usize))?;
        let fits = |count: &Token<'_>| {
            count.text().parse().is_ok_and(|count: usize| count == pairs.len() || count == pairs.len() + 1)
        };
        let above = self.strays.iter().filter(|stray| stray.pairs_above <= first && stray.first.is_number());
        match above.filter(|stray| stray.length == 1).map(|stray| stray.first).collect::<Vec<_>>().as_slice() {
            [cases, .., _] if cases.raw != "1" => Err(scanner.error_at(cases.start, "an edge list holds one case")),
            [.., count] if !fits(count) => {
                let message =
                    format!("the count is {}, but the edges make {}", count.raw, counted(tree.node_count(), "node"));
                Err(scanner.error_at(count.start, message))
            }
            _ => Ok(tree),
        }
    }

    /// A spoilt cell of a spreadsheet, such as `NaN` or `6.0`, would pass for one more node.
    fn refuse_doubtful_names(&self, pairs: &[[Span; 2]]) -> Result<(), Error> {
        let words =
            || pairs.iter().flatten().map(|span| span.token(self.scanner.text())).filter(|token| !token.is_number());
        if self.asked_for {
            return Ok(());
        } else if pairs.len() == 1 && words().filter(is_heading_word).count() == 2 {
            return Err(Error::new("the input has a heading, but no edges"));
        }
        let lone = words().next().filter(|_| pairs.len() > 1 && words().nth(1).is_none());
        let Some(word) = lone.or_else(|| words().find(|word| word.text().parse::<f64>().is_ok())) else {
            return Ok(());
        };
        let doubt = format!("\"{}\" is not a whole number", one_line(&elided(&word.text(), 20)));
        Err(self
            .scanner
            .error_at(word.start, doubt)
            .with_advice("If it is meant as a node's name, choose the layout \"edges\"."))
    }

    fn not_an_edge(&self, stray: &Stray<'_>) -> Error {
        self.scanner.not_an_edge(stray.first.start, stray.length)
    }

    /// The index of the first pair that is an edge.
    fn skip_headings(&self, notes: &mut Vec<String>) -> Result<usize, Error> {
        let mut first = 0;
        while first < 8
            && first + 1 < self.pairs.len()
            && self.is_heading(&self.pairs[first], &self.pairs[first + 1..])?
        {
            let start = self.pairs[first][0].start as usize;
            notes.push(format!(
                "Line {} ({}) is taken as a heading.",
                self.scanner.line_of(start),
                self.scanner.quote(start)
            ));
            first += 1;
        }
        let is_numbers = |stray: &&Stray<'_>| stray.length > 1 && !is_heading(self.scanner.from(stray.first.start));
        match self.strays.iter().take_while(|stray| stray.pairs_above <= first).find(is_numbers) {
            Some(stray) => Err(self.not_an_edge(stray)),
            None if self.pairs.is_empty() => Err(Error::new("the input has no edges")),
            None => Ok(first),
        }
    }

    /// The index past the last edge. Words such as "Output" end the edges, unless more edges follow.
    fn find_end(&self, first: usize, notes: &mut Vec<String>) -> Result<usize, Error> {
        let is_between_edges = |stray: &Stray<'_>| stray.first.is_comment() && stray.pairs_above < self.pairs.len();
        let Some(stray) = self.strays.iter().find(|stray| stray.pairs_above > first && !is_between_edges(stray)) else {
            return Ok(self.pairs.len());
        };
        let names_a_node =
            || self.pairs.iter().flatten().any(|span| span.token(self.scanner.text()).raw == stray.first.raw);
        let (end, heading) = match self.output_row(stray) {
            Some(index) if index > first => (index, self.pairs[index][0].start as usize),
            _ if stray.first.is_number() || stray.pairs_above < self.pairs.len() || names_a_node() => {
                return Err(self.not_an_edge(stray));
            }
            _ => (stray.pairs_above, stray.first.start),
        };
        let (line, quoted) = (self.scanner.line_of(heading), self.scanner.quote(heading));
        notes.push(format!("The edges end above line {line} ({quoted}); the rest is left out."));
        Ok(end)
    }

    /// The index of the last pair, if it is two words such as "Sample Output" under numbers and above `stray`.
    fn output_row(&self, stray: &Stray<'_>) -> Option<usize> {
        let [.., edge, last] = self.pairs.as_slice() else { return None };
        let numbers = |pair: &[Span; 2]| pair.iter().filter(|span| span.token(self.scanner.text()).is_number()).count();
        (stray.pairs_above == self.pairs.len() && numbers(edge) == 2 && numbers(last) == 0)
            .then_some(self.pairs.len() - 1)
    }

    /// Whether `pair`, above all of `rest`, is a heading such as `parent,child`. An error if that is in doubt.
    fn is_heading(&self, pair: &[Span; 2], rest: &[[Span; 2]]) -> Result<bool, Error> {
        let text = self.scanner.text();
        let [a, b] = pair.map(|span| span.token(text));
        let names = || rest.iter().flatten().map(|span| span.token(text));
        let recurs = |token: &Token<'_>| names().any(|name| name.raw == token.raw);
        if [a, b].iter().all(Token::is_number) || [a, b].iter().any(|token| !token.is_number() && recurs(token)) {
            return Ok(false);
        }
        // A title such as "Sample 1" is not cut into cells.
        if a.is_number() != b.is_number() && self.scanner.from(a.end()).peek().is_some_and(|next| next.gap.delimiter) {
            return Ok(false);
        }
        let is_known = [a, b].iter().any(is_heading_word);
        // A pair from the middle is the surest to be data.
        let sample = rest[rest.len() / 2].map(|span| span.token(text));
        let rest_is_numbers = sample.iter().all(Token::is_number);
        let rest_is_letters = sample.iter().all(|token| token.text().chars().count() == 1);
        let is_longer = [a, b].iter().any(|token| token.text().chars().count() > 1);
        let is_unlike_rest = rest_is_numbers || (rest_is_letters && is_longer);
        if is_known || !is_unlike_rest || !(recurs(&a) || recurs(&b)) {
            return Ok(is_known || is_unlike_rest);
        }
        if self.asked_for {
            return Ok(false);
        }
        let doubt = format!("{} could be a heading or an edge", self.scanner.quote(a.start));
        Err(self
            .scanner
            .error_at(a.start, doubt)
            .with_advice("Put # before a heading, or choose the layout \"edges\"."))
    }
}
