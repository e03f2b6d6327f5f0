//! Generating tests, running someone's program on them, and shrinking a failure.

mod pack;
mod program;
mod recipe;
mod schedule;
mod shrink;
#[cfg(test)]
mod tests;
mod trial;

pub(crate) use pack::write_pack;
pub(crate) use recipe::Recipe;
pub(crate) use trial::{Failure, Report, Trial};
