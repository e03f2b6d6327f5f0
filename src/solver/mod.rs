//! A file a game, and a few for what games share. Knows no text and no files.

pub(crate) mod apples;
pub(crate) mod chase;
pub(crate) mod climbing_coins;
mod cutting;
pub(crate) mod hackenbush;
mod halves;
pub(crate) mod painting;
pub(crate) mod path_picking;
mod piles;
pub(crate) mod pinned;
pub(crate) mod red_blue;
pub(crate) mod shrinking;
pub(crate) mod staircase;
pub(crate) mod stones;
pub(crate) mod tag;
#[cfg(test)]
mod tests;
pub(crate) mod thick_edges;
pub(crate) mod walk;
mod xor_set;
