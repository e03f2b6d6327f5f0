//! The catalogue of judges' problems, and a position as a case of one.

mod case;
mod catalogue;
mod limits;
mod marking;

use std::fmt;
use std::str::FromStr;

pub use case::Case;
pub(crate) use catalogue::{Answer, CaseCount, Entry};
pub(crate) use limits::Limits;
pub(crate) use marking::{Mark, agree, answer_of, answer_tokens, mark};

use crate::Error;
use crate::solver::Game;
use crate::words::{elided, one_line};

/// A judge's task: a game, an input layout, limits and a way to print the answer.
///
/// Get one by name: `"christmas-game".parse::<Problem>()`.
#[derive(Clone, Copy)]
pub struct Problem(&'static Entry);

impl Problem {
    /// Every problem in the catalogue.
    pub fn all() -> impl Iterator<Item = Self> {
        catalogue::CATALOGUE.iter().map(Self)
    }

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The one that forms start with.
    pub(crate) fn first() -> Self {
        Self(&catalogue::CATALOGUE[0])
    }

    pub(crate) fn entry(self) -> &'static Entry {
        self.0
    }

    pub(crate) fn title(self) -> &'static str {
        self.0.title
    }

    pub(crate) fn game(self) -> Game {
        self.0.game
    }

    pub(crate) fn has_piles(self) -> bool {
        self.game().has_piles()
    }

    /// Refuses `what`, such as k, in a game without piles.
    pub(crate) fn require_piles(self, what: &str) -> Result<(), Error> {
        if self.has_piles() { Ok(()) } else { Err(Error::new(format!("{self} is Hackenbush, which has no {what}"))) }
    }

    pub(crate) fn names(problems: impl Iterator<Item = Self>) -> String {
        problems.map(Self::name).collect::<Vec<_>>().join(", ")
    }
}

impl FromStr for Problem {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        Self::all().find(|problem| letters(problem.name()) == letters(text)).ok_or_else(|| {
            let text = one_line(&elided(text, 30));
            Error::new(format!("there is no problem \"{text}\"; the problems are {}", Self::names(Self::all())))
        })
    }
}

impl PartialEq for Problem {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Problem {}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
