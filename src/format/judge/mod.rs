//! Tests in a judge's layout, as an input spec describes it.

mod blame;
mod line_fit;
mod pane;
mod reader;
mod values;
mod writer;

pub(super) use blame::locate;
pub(super) use line_fit::{LineFit, RowShapes};
pub(crate) use pane::{pane_text, read_pane};
pub(super) use reader::read;
pub(crate) use writer::judge_text;

use crate::Problem;
use crate::problem::Spec;

/// Each case costs a few hundred bytes however small it is, so their number needs a limit of its own.
pub(crate) const MAX_CASES: usize = 1_000_000;

/// Whether a test starts with its number of cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum CaseCount {
    Never,
    Always,
    /// The judge has it, but copies of the problem without it are about.
    Usually,
}

/// How a text is to be read.
#[derive(Clone, Copy)]
pub(super) struct Grammar {
    problem: Problem,
    spec: &'static Spec,
    case_count: CaseCount,
    /// Any n distinct names will do. Otherwise numbers must be 1..n or 0..n-1.
    free_names: bool,
    /// Whether an error must name the first fault, which can take longer than the reading.
    explains: bool,
}

impl Grammar {
    pub(super) fn of(problem: Problem) -> Self {
        let case_count = match problem.input().cases {
            None => CaseCount::Never,
            Some(_) if problem.entry().may_omit_case_count => CaseCount::Usually,
            Some(_) => CaseCount::Always,
        };
        Self { problem, spec: problem.input(), case_count, free_names: false, explains: true }
    }

    /// For finding out whether a text fits.
    pub(super) fn without_explanations(self) -> Self {
        Self { explains: false, ..self }
    }
}
