//! Generating tests, running someone's program on them, and shrinking a failure.

mod capture;
mod failure;
mod pack;
mod program;
mod reaper;
mod recipe;
mod run;
mod schedule;
mod shrink;
mod stack;
#[cfg(test)]
mod tests;

pub(crate) use failure::{Failure, Fault};
pub(crate) use pack::write_pack;
pub(crate) use recipe::{Recipe, Values};
pub(crate) use run::{Report, StressConfig};
pub(crate) use stack::StackSize;
#[cfg(test)]
pub(crate) use {schedule::test as scheduled_test, shrink::shrink};
