//! `gen`, `pack` and `stress`.

use std::io::Write;
use std::path::Path;

use super::arguments::{Gen, Stress};
use super::console::{despite_closed_pipe, note, note_cases, with_bar};
use super::{ArchivePlace, Status};
use crate::format::{judge_text, write_whole};
use crate::problem::answer_of;
use crate::progress::Progress;
use crate::solver::Board;
use crate::stress::{Failure, Recipe, Trial, write_pack};
use crate::words::{counted, elided, one_line};
use crate::{Case, Error, Problem};

fn note_own_limits(problem: Problem) {
    problem.own_limits().iter().for_each(note);
}

pub(super) fn generate(flags: Gen, out: &mut dyn Write) -> Result<(), Error> {
    let Gen { problem, shape, nodes, k, max_pile, cases, seed, losing_root } = flags;
    for (what, is_given) in [("k", k.is_some()), ("piles", max_pile.is_some())] {
        if is_given {
            problem.require_piles(what)?;
        }
    }
    let plain = Recipe::new(problem, shape, nodes);
    let recipe = Recipe {
        k: k.unwrap_or(plain.k),
        max_pile: max_pile.unwrap_or(plain.max_pile),
        cases,
        seed,
        losing_root,
        ..plain
    };
    let (cases, notes) = recipe.generate()?;
    notes.iter().for_each(note);
    note_cases("", &cases, Case::frame_notes);
    note_cases("This is a weak test. ", &cases, Case::weakness);
    Ok(out.write_all(judge_text(&cases)?.0.as_bytes())?)
}

pub(super) fn pack(problem: Problem, seed: u64, folder: &Path, out: &mut dyn Write) -> Result<(), Error> {
    note_own_limits(problem);
    let progress = Progress::default();
    let tests = with_bar("tests", &progress, || write_pack(problem, seed, folder, &progress))?;
    Ok(writeln!(out, "Wrote {} with answers to {}.", counted(tests, "test"), folder.display())?)
}

pub(super) fn stress(stress: Stress, place: &ArchivePlace, out: &mut dyn Write) -> Result<Status, Error> {
    let mut archive = stress.save.then(|| place.created()).transpose()?;
    let trial = Trial {
        problem: stress.problem,
        command: stress.command,
        runs: stress.runs as usize,
        seed: stress.seed,
        timeout: stress.timeout.unwrap_or(Trial::DEFAULT_TIMEOUT),
        shrink_time: stress.shrink_time.unwrap_or(Trial::DEFAULT_SHRINK_TIME),
        known: Vec::new(),
    };
    note_own_limits(trial.problem);
    let progress = Progress::default();
    // The program is in a process group of its own, so Ctrl+C reaches only us, and we must stop it.
    let on_signal = progress.clone();
    ctrlc::set_handler(move || on_signal.cancel()).map_err(Error::new)?;
    let report = with_bar("tests", &progress, || trial.run(&progress))?;
    let Some(failure) = &report.failure else {
        writeln!(out, "{}", report.summary)?;
        return Ok(if report.was_cancelled { Status::Failed } else { Status::Done });
    };
    let test = judge_text(&failure.cases)?.0;
    // Each of the three is tried whatever becomes of the others: the test may have taken long to find.
    let written = stress.out.map(|path| write_whole(&path, |out| Ok(out.write_all(test.as_bytes())?))).transpose();
    let saved = archive.as_mut().map(|archive| archive.import(&failure.batch(&trial.command))).transpose();
    let shown = show(&report.summary, failure, &test, out);
    written?;
    saved?.into_iter().flatten().for_each(|imported| note(format!("Saved as experiment {}.", imported.id)));
    despite_closed_pipe(shown).map(|()| Status::FoundFault)
}

fn show(summary: &str, failure: &Failure, test: &str, out: &mut dyn Write) -> Result<(), Error> {
    const MOST_SHOWN: usize = 4000;
    writeln!(out, "{summary}")?;
    failure.details.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    for (heading, text) in
        [("Test", test), ("Expected answer", &answer_of(&failure.cases)), ("Program's output", &failure.output)]
    {
        writeln!(out, "\n{heading}:")?;
        elided(text, MOST_SHOWN).lines().try_for_each(|line| writeln!(out, "{}", one_line(line)))?;
    }
    if let Some(case) = failure.case_at_fault() {
        let reason = Board::of(case.problem.game(), &case.position).reason();
        writeln!(
            out,
            "\nAt root {} the {} player wins. {} {}.",
            case.position.root(),
            case.winner().word(),
            reason.rule,
            reason.equation()
        )?;
    }
    if test.len() > MOST_SHOWN {
        note("The test is too long to show whole; --out FILE writes it.");
    }
    Ok(())
}
