//! Generating tests, running someone's program on them, and shrinking a failure.

mod build;
mod capture;
mod failure;
mod grid;
mod judge;
mod matching;
mod pack;
mod program;
mod recipe;
mod run;
mod schedule;
mod shrink;
mod stack;
#[cfg(test)]
mod tests;

pub(crate) use build::{Language, Toolchain, Words, split_command};
pub(crate) use failure::{Failure, Fault};
pub(crate) use grid::{Grid, GridConfig};
pub(crate) use judge::JudgeConfig;
pub(crate) use matching::Matching;
pub(crate) use pack::PackConfig;
pub(crate) use recipe::{Recipe, Values};
pub(crate) use run::{Report, StressConfig};
#[cfg(test)]
pub(crate) use schedule::test as scheduled_test;
pub(crate) use shrink::shrink;
pub(crate) use stack::StackSize;
