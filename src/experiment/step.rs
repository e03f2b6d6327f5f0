//! How a revision follows from its parent.

use crate::position::Patch;
use crate::{Case, Error, Problem};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Whole(Case),
    /// Never the step at which a position first gets piles: the piles of nodes added around it would then depend on
    /// whether steps are replayed one by one or all at once.
    Patch {
        problem: Option<Problem>,
        patch: Patch,
    },
}

impl Step {
    /// Applies `patch`, and keeps it or the whole result, whichever is the better thing to store.
    pub(crate) fn patching(parent: &Case, problem: Option<Problem>, patch: Patch) -> Result<(Self, Case), Error> {
        let size = patch.size();
        let step = Self::Patch { problem, patch };
        let case = step.after(parent)?;
        let gains_piles = parent.position.piles.is_empty() && !case.position.piles.is_empty();
        Ok((if gains_piles || size > case.nodes() + 50 { Self::Whole(case.clone()) } else { step }, case))
    }

    pub(crate) fn after(&self, parent: &Case) -> Result<Case, Error> {
        match self {
            Self::Whole(case) => Ok(case.clone()),
            Self::Patch { problem, patch } => {
                Ok(parent.followed_by(problem.unwrap_or(parent.problem), parent.position.patched(&[patch])?))
            }
        }
    }

    /// The case that a line of steps leads to. They come newest first, and are read only back to a whole one.
    pub(crate) fn replay<'a>(newest_first: impl Iterator<Item = &'a Self>) -> Result<Case, Error> {
        let (mut patches, mut last_problem) = (Vec::new(), None);
        for step in newest_first {
            match step {
                Self::Patch { problem, patch } => {
                    last_problem = last_problem.or(*problem);
                    patches.push(patch);
                }
                Self::Whole(base) => {
                    patches.reverse();
                    return Ok(base.followed_by(last_problem.unwrap_or(base.problem), base.position.patched(&patches)?));
                }
            }
        }
        Err(Error::new("the history does not lead back to a whole position"))
    }
}
