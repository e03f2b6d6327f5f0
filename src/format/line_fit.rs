//! How well the lines of a text keep to a judge's layout. The reader ignores them, so this settles what it cannot.

use super::judge::Grammar;
use super::scanner::Scanner;
use crate::problem::CaseCount;

/// Far more than it takes to tell two layouts apart.
const ROWS_LOOKED_AT: usize = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LineFit {
    /// How many rows, from the top, are as the layout has them.
    pub(super) rows: usize,
    /// That is all of them, and they end where a case does.
    pub(super) is_whole: bool,
}

impl LineFit {
    /// The whole text was looked at, and fits.
    pub(super) fn is_sure(self) -> bool {
        self.is_whole && self.rows < ROWS_LOOKED_AT
    }
}

/// The rows of numbers at the start of a test.
pub(super) struct RowShapes(Vec<Row>);

#[derive(Clone, Copy)]
struct Row {
    length: usize,
    first: Option<usize>,
}

impl RowShapes {
    pub(super) fn of(start: Scanner<'_>) -> Self {
        let row = |line: Scanner<'_>| {
            let line = Scanner::new(&line.text()[..line.at + line.line().len()]).from(line.at);
            let first = line.peek()?.text().parse().ok();
            Some(Row { length: line.rest_of_line().take(crate::tree::MAX_NODES / 10).count(), first })
        };
        let rows = start
            .lines()
            .take_while(|line| !super::headings::is_heading(*line) || line.rest_of_line().take(3).count() == 2);
        Self(rows.filter_map(row).take(ROWS_LOOKED_AT).collect())
    }

    pub(super) fn starts_with_two_pairs(&self) -> bool {
        matches!(self.0[..], [Row { length: 2, .. }, Row { length: 2, .. }, ..])
    }

    pub(super) fn fit(&self, grammar: Grammar) -> LineFit {
        match grammar.case_count {
            CaseCount::Never => self.fit_cases(grammar, 0, 1),
            CaseCount::Always => self.fit_counted(grammar),
            CaseCount::Usually => self.fit_counted(grammar).max(self.fit_cases(grammar, 0, 1)),
        }
    }

    fn fit_counted(&self, grammar: Grammar) -> LineFit {
        match self.0.first() {
            Some(&Row { length: 1, first: Some(cases) }) => self.fit_cases(grammar, 1, cases),
            _ => LineFit::default(),
        }
    }

    fn fit_cases(&self, grammar: Grammar, mut rows: usize, cases: usize) -> LineFit {
        let is_complete = (0..cases).all(|_| self.take_case(grammar, &mut rows).is_some());
        // What follows may be a heading such as "Sample Output".
        let is_at_end = self.0.get(rows).is_none_or(|next| next.first.is_none());
        LineFit { rows, is_whole: (is_complete && is_at_end) || rows == ROWS_LOOKED_AT }
    }

    /// Moves `rows` past each row that fits.
    fn take_case(&self, grammar: Grammar, rows: &mut usize) -> Option<()> {
        let mut take =
            |fits: &dyn Fn(usize) -> bool| self.0.get(*rows).filter(|row| fits(row.length)).inspect(|_| *rows += 1);
        let nodes = take(&|length| length == 1 + usize::from(grammar.k))?.first?;
        for _ in (1..nodes).take_while(|_| grammar.edges) {
            take(&|length| length == 2)?;
        }
        if grammar.problem.has_piles() {
            // On one line, or one a line.
            let length = take(&|length| length == nodes || length == 1)?.length;
            for _ in length..nodes {
                take(&|length| length == 1)?;
            }
        }
        Some(())
    }
}
