//! How a revision follows from its parent.

use crate::position::{Patch, Place, Position};
use crate::{Case, Error, Problem};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum RevisionDelta {
    Whole(Case),
    /// Never a delta at which a position gains or loses a list of values, or has one changed to fit its problem. The
    /// result would then depend on whether deltas are replayed one by one or all at once.
    Patch {
        problem: Option<Problem>,
        patch: Patch,
    },
}

impl RevisionDelta {
    /// Applies `patch`, and keeps it or the whole result, whichever is the better thing to store.
    pub(crate) fn patching(parent: &Case, problem: Option<Problem>, patch: Patch) -> Result<(Self, Case), Error> {
        let patched = parent.position.patched(&[&patch])?;
        let case = parent.followed_by(problem.unwrap_or(parent.problem), patched.clone());
        let lists = |position: &Position| position.fields.iter().filter(|field| field.place != Place::Game).count();
        let is_plain = patched.shares_values(&case.position, None) && lists(&parent.position) == lists(&patched);
        let is_small = patch.size() <= case.nodes() + 50;
        Ok((if is_plain && is_small { Self::Patch { problem, patch } } else { Self::Whole(case.clone()) }, case))
    }

    pub(crate) fn after(&self, parent: &Case) -> Result<Case, Error> {
        match self {
            Self::Whole(case) => Ok(case.clone()),
            Self::Patch { problem, patch } => {
                Ok(parent.followed_by(problem.unwrap_or(parent.problem), parent.position.patched(&[patch])?))
            }
        }
    }

    /// The case that a line of deltas leads to. They come newest first, and are read only back to a whole one.
    pub(crate) fn replay<'a>(newest_first: impl Iterator<Item = &'a Self>) -> Result<Case, Error> {
        let mut patches = Vec::new();
        let mut last_problem = None;
        for delta in newest_first {
            match delta {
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
