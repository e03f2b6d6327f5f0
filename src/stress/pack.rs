//! A folder of tests with their answers, for a problem setter.

use std::path::Path;

use super::schedule::varied;
use crate::format::{judge_text, write_whole};
use crate::problem::{Answer, CaseCount, answer_of};
use crate::progress::Progress;
use crate::solver::Player;
use crate::tree::{Random, Shape};
use crate::{Case, Error, Problem};

/// Draws for one case before a weak one is accepted: some shapes and sizes allow nothing better.
const ATTEMPTS: usize = 24;

/// Writes every shape at four sizes, up to the judge's limit. Returns the number of tests.
pub(crate) fn write_pack(problem: Problem, seed: u64, folder: &Path, progress: &Progress) -> Result<usize, Error> {
    let most = *problem.entry().limits.nodes.end();
    let plan: Vec<(usize, Shape)> = [7, 41, (most / 40).max(151), most]
        .into_iter()
        .flat_map(|nodes| Shape::ALL.map(|shape| (nodes, shape)))
        .collect();
    let path = |index: usize, extension: &str| {
        let shape = if problem.entry().input.edges { plan[index].1 } else { Shape::Path };
        folder.join(format!("{:02}-{}.{extension}", index + 1, shape.name()))
    };
    if let Some(taken) =
        (0..plan.len()).flat_map(|index| [path(index, "in"), path(index, "ans")]).find(|path| path.exists())
    {
        return Err(Error::new("this file exists, so nothing was written; choose a new folder").in_file(&taken));
    }
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
    progress.start(plan.len());
    for (index, &(nodes, shape)) in plan.iter().enumerate() {
        if progress.is_cancelled() {
            return Ok(index);
        }
        let mut random = Random::stream(seed, index as u64);
        let cases = match problem.entry().input.case_count {
            CaseCount::Never => 1,
            _ if nodes > 10_000 => 2,
            _ => 4,
        };
        // The winner at node 1 alternates, and starts the other way round at each size.
        let winner = |case: usize| [Player::First, Player::Second][(index + index / 8 + case) % 2];
        let cases = (0..cases).map(|case| strong_case(problem, shape, nodes, winner(case), &mut random));
        let cases: Vec<Case> = cases.collect::<Result<_, _>>()?;
        for (extension, text) in [("ans", answer_of(&cases)), ("in", judge_text(&cases)?.0)] {
            write_whole(&path(index, extension), |out| Ok(out.write_all(text.as_bytes())?))?;
        }
        progress.advance();
    }
    Ok(plan.len())
}

/// A case with both winners among its roots and, where only node 1 is asked about, with `winner` there.
fn strong_case(
    problem: Problem,
    shape: Shape,
    nodes: usize,
    winner: Player,
    random: &mut Random,
) -> Result<Case, Error> {
    let asks_for_one_root = matches!(problem.entry().answer, Answer::AtRoot { .. });
    let mut attempts = 0;
    loop {
        let case = varied(problem, shape, nodes, random).case(random, &mut Vec::new())?;
        attempts += 1;
        if attempts == ATTEMPTS || (case.weakness().is_none() && (!asks_for_one_root || case.winner() == winner)) {
            return Ok(case);
        }
    }
}
