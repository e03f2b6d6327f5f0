//! `gen`, `pack` and `stress`.

use std::io::Write;
use std::path::Path;

use super::arguments::{Gen, Pack, Stress};
use super::assignment::Assignment;
use super::console::{despite_closed_pipe, note, note_cases, with_bar};
use super::{ArchivePlace, Status};
use crate::format::{check_output, judge_text, write_whole};
use crate::position::{Content, Place};
use crate::progress::Progress;
use crate::signals::on_interrupt;
use crate::stress::{Failure, Recipe, StressConfig, Values, write_pack};
use crate::words::{counted, elided, named, one_line, shown_path};
use crate::{Case, Error};

pub(super) fn generate(flags: Gen, out: &mut dyn Write) -> Result<(), Error> {
    let Gen { problem, shape, nodes, k, set, max_pile, queries, cases, seed, losing_root } = flags;
    let has_values = problem.fields().iter().any(|info| info.place != Place::Game && info.content == Content::Numbers);
    if max_pile.is_some() && !has_values {
        return Err(Error::new(format!("{problem} has no piles, nor any other values on its nodes or edges")));
    }
    let settings = Assignment::of_k(&k).into_iter().chain(set).map(|assignment| assignment.setting(problem));
    let settings = settings.collect::<Result<_, _>>()?;
    let values = max_pile.map_or(Values::SMALL, Values::UpTo);
    let recipe = Recipe { problem, shape, nodes, settings, values, queries, cases, seed, losing_root };
    let (cases, notes) = recipe.generate()?;
    notes.iter().for_each(note);
    note_cases("", &cases, Case::frame_notes);
    note_cases("This is a weak test. ", &cases, Case::weakness);
    Ok(out.write_all(judge_text(&cases)?.0.as_bytes())?)
}

pub(super) fn pack(pack: &Pack, out: &mut dyn Write) -> Result<(), Error> {
    let limits = pack.problem.entry().limits.capped(pack.max_nodes)?;
    let progress = cancelled_by_interrupt()?;
    let tests = with_bar("tests", &progress, || write_pack(pack.problem, &limits, pack.seed, &pack.folder, &progress))?;
    Ok(writeln!(out, "Wrote {} with answers to {}.", counted(tests, "test"), shown_path(&pack.folder))?)
}

fn cancelled_by_interrupt() -> Result<Progress, Error> {
    let progress = Progress::default();
    let shared = progress.clone();
    on_interrupt(move || shared.cancel())?;
    Ok(progress)
}

pub(super) fn stress(stress: Stress, place: &ArchivePlace, out: &mut dyn Write) -> Result<Status, Error> {
    if let Some(path) = &stress.out {
        let archive = place.path().ok();
        check_output(path, stress.command.iter().map(Path::new).chain(archive.as_deref()))?;
    }
    let mut archive = stress.save.then(|| place.created()).transpose()?;
    let plain = StressConfig::new(stress.problem, stress.command);
    let config = StressConfig {
        runs: stress.runs as usize,
        seed: stress.seed,
        timeout: stress.timeout.unwrap_or(plain.timeout),
        shrink_time: stress.shrink_time.unwrap_or(plain.shrink_time),
        stack: stress.stack.unwrap_or(plain.stack),
        limits: plain.limits.capped(stress.max_nodes)?,
        ..plain
    };
    // The program is in a process group of its own, so Ctrl+C reaches only us, and we must stop it.
    let progress = cancelled_by_interrupt()?;
    let report = with_bar("tests", &progress, || config.run(&progress))?;
    let Some(failure) = &report.failure else {
        writeln!(out, "{}", report.summary)?;
        return Ok(if report.was_cancelled { Status::Failed } else { Status::Done });
    };
    let test = judge_text(&failure.cases)?.0;
    // Each of the three is tried whatever becomes of the others: the test may have taken long to find.
    let written = stress.out.map(|path| write_whole(&path, |out| Ok(out.write_all(test.as_bytes())?))).transpose();
    let saved = archive.as_mut().map(|archive| archive.import(&failure.batch(&config.command_line()))).transpose();
    let shown = show(&report.summary, failure, &test, out);
    if let Ok(Some(imported)) = &saved {
        note(format!("Saved as {}.", named("experiment", imported.iter().map(|imported| imported.id), 8)));
    }
    written?;
    saved?;
    despite_closed_pipe(shown).map(|()| Status::FoundFault)
}

fn show(summary: &str, failure: &Failure, test: &str, out: &mut dyn Write) -> Result<(), Error> {
    const MOST_SHOWN: usize = 4000;
    writeln!(out, "{summary}")?;
    failure.details.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    for (heading, text) in [("Test", test), ("Expected answer", &failure.answer), ("Program's output", &failure.output)]
    {
        writeln!(out, "\n{heading}:")?;
        elided(text, MOST_SHOWN).lines().try_for_each(|line| writeln!(out, "{}", one_line(line)))?;
    }
    if let Some(board) = failure.case_at_fault().and_then(|case| case.board().ok())
        && let Some(reason) = board.reason()
    {
        writeln!(
            out,
            "\nAt root {} {}. {} {}.",
            board.setup.position.root(),
            board.outcome().clause(),
            reason.rule,
            reason.summary
        )?;
    }
    if test.len() > MOST_SHOWN {
        note("The test is too long to show whole; --out FILE writes it.");
    }
    Ok(())
}
