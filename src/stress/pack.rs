//! A folder of tests with their answers, for a problem setter.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::judge::{Judge, JudgeConfig};
use super::schedule::{telling_size, varied_case};
use crate::format::write_whole;
use crate::game::{Player, Verdict};
use crate::problem::{Asks, Limits, spec_number};
use crate::progress::Progress;
use crate::tree::{Random, Shape};
use crate::words::{counted, grouped, shown_path};
use crate::{Case, Error, Problem};

/// Draws for one case before a weak one is accepted: some shapes and sizes allow nothing better.
const ATTEMPTS: usize = 24;
const ROUNDS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct PackConfig {
    pub(crate) judge: JudgeConfig,
    pub(crate) limits: Limits,
    pub(crate) seed: u64,
    /// Each gets an equal share of the tests. With none, there are four, from the judge's least to its greatest.
    pub(crate) sizes: Vec<usize>,
    pub(crate) count: usize,
}

struct Pack<'a> {
    config: &'a PackConfig,
    problem: Problem,
    limits: &'a Limits,
    judge: Judge<'a>,
    folder: &'a Path,
    progress: &'a Progress,
    /// The most nodes that the judge has managed.
    managed: Cell<usize>,
}

impl PackConfig {
    pub(crate) const DEFAULT_COUNT: usize = ROUNDS * Shape::ALL.len();
    pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

    pub(crate) fn new(judge: JudgeConfig) -> Result<Self, Error> {
        let judge = JudgeConfig { timeout: Self::DEFAULT_TIMEOUT, ..judge };
        Ok(Self { limits: judge.limits(None)?, judge, seed: 1, sizes: Vec::new(), count: Self::DEFAULT_COUNT })
    }

    /// `200000` or `2e5`.
    pub(crate) fn parse_size(text: &str) -> Result<usize, Error> {
        let size = spec_number(text.trim()).and_then(|size| usize::try_from(size).ok());
        size.ok_or_else(|| Error::new("a size is a number of nodes, such as 500 or 2e5"))
    }

    /// Writes every shape at each size. Returns what to tell the user.
    ///
    /// If it fails, it takes back what it wrote. If it is killed, the same call finishes the pack.
    pub(crate) fn write(&self, folder: &Path, progress: &Progress) -> Result<String, Error> {
        let (least, most) = (self.limits.least_nodes(), self.limits.most_nodes());
        if !self.judge.has_answers() {
            return Err(
                Error::new("a pack needs a judge for its answers").with_flag_advice("Name a program with --against.")
            );
        } else if self.sizes.iter().any(|size| !self.limits.nodes.contains(size)) {
            return Err(Error::new(format!("the sizes must be from {least} to {}", counted(most, "node"))));
        } else if self.count < self.sizes.len() {
            return Err(Error::new("there are more sizes than tests"));
        }
        let judge = self.judge.start(progress)?;
        let pack = Pack {
            config: self,
            problem: self.judge.problem,
            limits: &self.limits,
            judge,
            folder,
            progress,
            managed: Cell::new(least),
        };
        pack.refuse_taken_names()?;
        std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
        progress.start(self.count);
        let mut written = Vec::new();
        let outcome = (0..self.count).try_for_each(|index| {
            for (path, text) in pack.paths(index).into_iter().zip(pack.texts(index)?).filter(|(path, _)| !path.exists())
            {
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
        let shortfall = pack.judge.reach().map_or(String::new(), |reach| {
            format!(
                " The judge could not manage {}, so no tree has more than {}.",
                counted(reach, "node"),
                grouped(pack.managed.get())
            )
        });
        outcome.map(|()| {
            format!("Wrote {} with answers to {}.{shortfall}", counted(self.count, "test"), shown_path(folder))
        })
    }
}

impl Pack<'_> {
    /// The answer comes first, so that no test is ever without one.
    fn paths(&self, index: usize) -> [PathBuf; 2] {
        let shape = if self.problem.input().has_tree() { shape_of(index) } else { Shape::Path };
        ["ans", "in"].map(|extension| self.folder.join(format!("{:02}-{}.{extension}", index + 1, shape.name())))
    }

    /// Only the files of this very pack, left unfinished, may be there.
    fn refuse_taken_names(&self) -> Result<(), Error> {
        let is_whole = (0..self.config.count).flat_map(|index| self.paths(index)).all(|path| path.exists());
        for index in (0..self.config.count).filter(|&index| self.paths(index).iter().any(|path| path.exists())) {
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

    /// Where the judge cannot manage a size, it gets one between that and the largest that it has managed.
    fn texts(&self, index: usize) -> Result<[String; 2], Error> {
        let mut random = Random::stream(self.config.seed, index as u64);
        let (mut nodes, mut count) = self.size(index);
        // The winner at node 1 alternates, and starts the other way round in each round.
        let winner = |case: usize| [Player::First, Player::Second][(index + index / 8 + case) % 2];
        for _ in 0..ATTEMPTS {
            if let Some(reach) = self.judge.reach().filter(|&reach| nodes >= reach) {
                nodes =
                    (self.managed.get().min(reach - 1) * reach).isqrt().min(reach - 1).max(self.limits.least_nodes());
                count = count.min(4).max(self.limits.least_cases);
            }
            let cases =
                (0..count).map(|case| self.strong_case((shape_of(index), nodes), count, winner(case), &mut random));
            let test = self.judge.test(&cases.collect::<Result<Vec<_>, _>>()?, &|| self.progress.is_cancelled())?;
            if self.progress.is_cancelled() {
                return Err(Error::new("cancelled, so no pack was written"));
            } else if let Some(answer) = test.answer {
                self.managed.set(self.managed.get().max(nodes));
                return Ok([answer, test.text]);
            }
            count = count.div_ceil(2).max(self.limits.least_cases);
        }
        Err(Error::new("the judge cannot manage even the smallest tests"))
    }

    /// The nodes in each case, and the number of cases.
    fn size(&self, index: usize) -> (usize, usize) {
        let PackConfig { sizes, count, .. } = self.config;
        let (least, most) = (self.limits.least_nodes(), self.limits.most_nodes());
        let telling = |nodes: usize| telling_size(self.problem, self.limits, nodes.clamp(least, most));
        let (round, place) = (index * ROUNDS / count, index % Shape::ALL.len());
        let (nodes, cases) = match (round, shape_of(index)) {
            _ if !sizes.is_empty() => (sizes[index * sizes.len() / count], 4),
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
        let is_solved_anyway =
            self.problem.game().is_quick() || (self.limits.keeps_values_small && self.problem.is_game());
        let asks_for_one_root = is_solved_anyway && self.problem.entry().answer.asks() == Asks::OwnRoot;
        let is_hopeless = nodes == 1 || telling_size(self.problem, self.limits, nodes) != nodes;
        let mut attempts = 0;
        loop {
            let case = self.judge.limited(&varied_case(self.problem, self.limits, (shape, nodes), cases, random)?);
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
