//! Times whole processes, which run in turn so that they meet the same noise.

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::NamedTempFile;

use super::{generated, middle};

/// A command with a test on its standard input.
#[derive(Clone, Copy)]
pub(crate) struct Entrant<'a>(pub(crate) &'a [&'a str], pub(crate) &'a NamedTempFile);

impl Entrant<'_> {
    pub(crate) fn command(self) -> Command {
        let mut command = Command::new(self.0[0]);
        // `wc -w` is several times as fast in one locale as in another.
        command.args(&self.0[1..]).env("LC_ALL", "C.UTF-8").stdin(File::open(self.1).unwrap()).stderr(Stdio::null());
        command
    }

    /// Its words, or `None` if it fails.
    pub(crate) fn answer(self) -> Option<Vec<String>> {
        let output = self.command().output().unwrap_or_else(|error| panic!("{} cannot be started: {error}", self.0[0]));
        let words = String::from_utf8_lossy(&output.stdout).split_whitespace().map(str::to_owned).collect();
        output.status.success().then_some(words)
    }

    pub(crate) fn milliseconds(self) -> f64 {
        let (mut command, started) = (self.command(), Instant::now());
        assert!(command.stdout(Stdio::null()).status().unwrap().success(), "{:?} failed", self.0);
        started.elapsed().as_secs_f64() * 1000.0
    }
}

/// Each entrant's median time, and the median of its times over those of the first in the same round.
/// There are 31 rounds or, of slow ones, as many as fit into three seconds but no fewer than three.
pub(crate) fn medians<const N: usize>(entrants: [Entrant<'_>; N]) -> [(f64, f64); N] {
    let started = Instant::now();
    let rounds = (0..31).take_while(|&round| round < 3 || started.elapsed().as_secs() < 3);
    let rounds: Vec<[f64; N]> = rounds.map(|_| entrants.map(Entrant::milliseconds)).collect();
    let median = |of: &dyn Fn(&[f64; N]) -> f64| middle(rounds.iter().map(of).collect());
    std::array::from_fn(|entrant| (median(&|round| round[entrant]), median(&|round| round[entrant] / round[0])))
}

pub(crate) fn file_of(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

pub(crate) fn test(problem: &str, shape: &str, nodes: usize, more: &str) -> NamedTempFile {
    file_of(&generated(problem, shape, nodes, more))
}
