//! A file a game. Knows no text and no files.

pub(crate) mod chase;
mod cutting;
pub(crate) mod hackenbush;
mod piles;
pub(crate) mod red_blue;
pub(crate) mod staircase;
pub(crate) mod stones;
pub(crate) mod tag;
#[cfg(test)]
mod tests;
