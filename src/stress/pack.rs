//! A folder of tests with their answers, for a problem setter.

use std::path::{Path, PathBuf};

use super::schedule::{telling_size, varied_case};
use crate::format::{judge_text, write_whole};
use crate::game::{Player, Verdict};
use crate::problem::{Asks, Limits, answer_of};
use crate::progress::Progress;
use crate::tree::{Random, Shape};
use crate::{Case, Error, Problem};

/// Draws for one case before a weak one is accepted: some shapes and sizes allow nothing better.
const ATTEMPTS: usize = 24;
const ROUNDS: usize = 4;
const TESTS: usize = ROUNDS * Shape::ALL.len();

struct Pack<'a> {
    problem: Problem,
    limits: &'a Limits,
    seed: u64,
    folder: &'a Path,
}

/// Writes every shape in four rounds, from the judge's least size to its greatest. Returns the number of tests.
///
/// If it fails, it takes back what it wrote. If it is killed, the same call finishes the pack.
pub(crate) fn write_pack(
    problem: Problem,
    limits: &Limits,
    seed: u64,
    folder: &Path,
    progress: &Progress,
) -> Result<usize, Error> {
    let pack = Pack { problem, limits, seed, folder };
    pack.refuse_taken_names()?;
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
    progress.start(TESTS);
    let mut written = Vec::new();
    let outcome = (0..TESTS).try_for_each(|index| {
        if progress.is_cancelled() {
            return Err(Error::new("cancelled, so no pack was written"));
        }
        for (path, text) in pack.paths(index).into_iter().zip(pack.texts(index)?).filter(|(path, _)| !path.exists()) {
            write_whole(&path, |out| Ok(out.write_all(text.as_bytes())?))?;
            written.push(path);
        }
        progress.advance();
        Ok(())
    });
    if outcome.is_err() {
        // One that cannot be removed does not block the next try either.
        written.iter().for_each(|path| drop(std::fs::remove_file(path)));
    }
    outcome.map(|()| TESTS)
}

impl Pack<'_> {
    /// The answer comes first, so that no test is ever without one.
    fn paths(&self, index: usize) -> [PathBuf; 2] {
        let shape = if self.problem.input().has_tree() { shape_of(index) } else { Shape::Path };
        ["ans", "in"].map(|extension| self.folder.join(format!("{:02}-{}.{extension}", index + 1, shape.name())))
    }

    /// Only the files of this very pack, left unfinished, may be there.
    fn refuse_taken_names(&self) -> Result<(), Error> {
        let is_whole = (0..TESTS).flat_map(|index| self.paths(index)).all(|path| path.exists());
        for index in (0..TESTS).filter(|&index| self.paths(index).iter().any(|path| path.exists())) {
            for (path, text) in self.paths(index).into_iter().zip(self.texts(index)?) {
                let is_ours = || {
                    path.metadata().is_ok_and(|file| file.len() == text.len() as u64)
                        && std::fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes())
                };
                if path.exists() && (is_whole || !is_ours()) {
                    return Err(
                        Error::new("this file exists, so nothing was written; choose a new folder").in_file(&path)
                    );
                }
            }
        }
        Ok(())
    }

    fn texts(&self, index: usize) -> Result<[String; 2], Error> {
        let mut random = Random::stream(self.seed, index as u64);
        let (nodes, cases) = self.size(index);
        // The winner at node 1 alternates, and starts the other way round in each round.
        let winner = |case: usize| [Player::First, Player::Second][(index + index / 8 + case) % 2];
        let cases = (0..cases).map(|case| self.strong_case((shape_of(index), nodes), cases, winner(case), &mut random));
        let cases: Vec<Case> = cases.collect::<Result<_, _>>()?;
        Ok([answer_of(&cases)?, judge_text(&cases)?.0])
    }

    /// The nodes in each case, and the number of cases.
    fn size(&self, index: usize) -> (usize, usize) {
        let (least, most) = (self.limits.least_nodes(), self.limits.most_nodes());
        let telling = |nodes: usize| telling_size(self.problem, self.limits, nodes.clamp(least, most));
        let (round, place) = (index / Shape::ALL.len(), index % Shape::ALL.len());
        let (nodes, cases) = match (round, shape_of(index)) {
            (0, _) if place < 2 => ((least + place).min(most), 4),
            (0, _) => (telling(7), 4),
            (1, _) => (telling(41), 4),
            (2, Shape::Random) if self.limits.cases > 1 => {
                (telling(self.limits.nodes_for_most_cases()), self.limits.cases)
            }
            (2, _) => (telling((most / 40).max(151)), 4),
            (_, Shape::Path | Shape::Star) => (most, 2),
            _ => (telling(most), 2),
        };
        let cases = cases.min(self.limits.cases_of(nodes)).max(self.limits.least_cases);
        (nodes.min(self.limits.most_nodes_in(cases)), cases)
    }

    /// A case with both winners among its roots and, where only node 1 is asked about, with `winner` there.
    fn strong_case(
        &self,
        (shape, nodes): (Shape, usize),
        cases: usize,
        winner: Player,
        random: &mut Random,
    ) -> Result<Case, Error> {
        let asks_for_one_root = self.problem.entry().answer.asks() == Asks::OwnRoot;
        let is_hopeless = nodes == 1 || telling_size(self.problem, self.limits, nodes) != nodes;
        let mut attempts = 0;
        loop {
            let case = varied_case(self.problem, self.limits, (shape, nodes), cases, random)?;
            attempts += 1;
            let has_other_winner =
                || case.outcome().is_ok_and(|outcome| outcome.verdict == Some(Verdict::Win(winner.other())));
            let is_strong = || case.weakness().is_none() && !(asks_for_one_root && has_other_winner());
            if is_hopeless || attempts == ATTEMPTS || is_strong() {
                return Ok(case);
            }
        }
    }
}

fn shape_of(index: usize) -> Shape {
    Shape::ALL[index % Shape::ALL.len()]
}
