//! Tests of the whole product: the real binary, the whole window, and real SQLite.

mod commands;
#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod faults;
mod released;
mod sandbox;
mod stress;
mod window;
