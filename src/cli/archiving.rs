//! `list`, `edit`, `history` and `compare`.

use std::io::Write;

use serde_json::json;

use super::ArchivePlace;
use super::arguments;
use super::console::{json_line, note, note_cases};
use crate::archive::{Query, Reference, RevisionSummary};
use crate::experiment::{Change, Comparison, Edit};
use crate::solver::Player;
use crate::words::{counted, grouped, listed, one_line};
use crate::{Archive, Case, Error, ExperimentId};

/// Old results are brought up to date where that is possible, but a read-only archive can still be listed.
fn refresh(archive: &mut Archive, only: Option<ExperimentId>) {
    if !archive.is_read_only()
        && let Err(error) = archive.refresh_results(only)
    {
        note(format!("Some results could not be brought up to date: {error}"));
    }
}

fn verdict(revision: &RevisionSummary) -> String {
    let Some(outcome) = revision.outcome else { return "not solved".to_owned() };
    let (winner, winning) = (Player::winning(outcome.grundy).word(), grouped(outcome.winning_roots));
    format!("{winner} player wins at root {}; first at {winning} of {}", revision.root, counted(revision.nodes, "root"))
}

pub(super) fn list(text: String, json: bool, place: &ArchivePlace, out: &mut dyn Write) -> Result<(), Error> {
    if !place.path()?.exists() {
        note(format!("There is no archive at {} yet.", place.path()?.display()));
        return Ok(());
    }
    let mut archive = place.to_read()?;
    refresh(&mut archive, None);
    let summaries = archive.summaries()?;
    for index in (Query { text, ..Query::default() }).select(&summaries).into_iter().rev() {
        let summary = &summaries[index];
        let (details, head) = (&summary.details, summary.head.as_ref());
        if json {
            let row = json!({
                "id": summary.id.0,
                "title": details.title,
                "problem": head.map(|head| head.problem.name()),
                "tags": details.tags,
                "nodes": head.map(|head| head.nodes),
                "k": head.and_then(|head| head.k),
                "root": head.map(|head| &head.root),
                "revisions": summary.revisions,
                "winning_roots": head.and_then(|head| head.outcome).map(|outcome| outcome.winning_roots),
                "differs": head.is_some_and(|head| head.differs),
                "weakness": head.and_then(|head| head.weakness.as_ref()),
                "damaged": head.is_none(),
            });
            json_line(out, &row)?;
            continue;
        }
        let about = head.map_or("damaged".to_owned(), |head| format!("{} · {}", head.describe(), verdict(head)));
        let differs = if head.is_some_and(|head| head.differs) { " · differs from its expected answer" } else { "" };
        let tags: String = details.tags.iter().map(|tag| format!(" #{tag}")).collect();
        writeln!(out, "{}", one_line(&format!("{}  {}{tags}  ({about}{differs})", summary.id, details.title)))?;
    }
    Ok(())
}

pub(super) fn edit(edit: arguments::Edit, archive: &mut Archive, out: &mut dyn Write) -> Result<(), Error> {
    let edits: Vec<Edit> = (edit.k.map(Edit::SetK).into_iter())
        .chain(edit.root.map(Edit::SetRoot))
        .chain(edit.pile.into_iter().map(|(node, pile)| Edit::SetPile(node, pile)))
        .chain(edit.add_leaf.into_iter().map(Edit::AddLeaf))
        .chain(edit.remove.into_iter().map(Edit::Remove))
        .chain(edit.moves.into_iter().map(|(node, parent)| Edit::Move { node, parent }))
        .collect();
    if edits.is_empty() {
        return Err(Error::new("there is nothing to change; give --k, --root, --pile, --add-leaf, --remove or --move"));
    }
    let (appended, Change { case, words, .. }, before) =
        archive.change_head(edit.id, |head| Change::of(head, &edits))?;
    writeln!(out, "{}@{}  {words}", edit.id, appended.number)?;
    writeln!(out, "Before: {}\nAfter:  {}", standing(&before), standing(&case))?;
    note_cases("", std::slice::from_ref(&case), Case::frame_notes);
    Ok(writeln!(out, "{}", flips(&Comparison::new(before, case)))?)
}

fn standing(case: &Case) -> String {
    let (winner, root, winning) =
        (case.winner().word(), case.position.root(), grouped(case.solution().winning_roots()));
    format!(
        "the {winner} player wins at root {root} (Grundy value {}); the first wins at {winning} of {}.",
        case.grundy(),
        counted(case.nodes(), "root")
    )
}

fn flips(comparison: &Comparison) -> String {
    match comparison.flipped.len() {
        0 => "No root flipped.".to_owned(),
        count => format!("{} flipped: {}.", counted(count, "root"), listed(comparison.flipped_names(), 20)),
    }
}

pub(super) fn history(id: ExperimentId, json: bool, archive: &mut Archive, out: &mut dyn Write) -> Result<(), Error> {
    refresh(archive, Some(id));
    let head = archive.summary(id)?.head.map(|head| head.number);
    for revision in archive.history(id, 0)? {
        if json {
            let row = json!({
                "revision": revision.number.get(),
                "parent": revision.parent.map(|parent| parent.get()),
                "problem": revision.problem.name(),
                "change": revision.change,
                "k": revision.k,
                "root": revision.root,
                "grundy": revision.outcome.map(|outcome| outcome.grundy),
                "winning_roots": revision.outcome.map(|outcome| outcome.winning_roots),
                "nodes": revision.nodes,
                "time": revision.time.to_string(),
                "name": revision.name,
                "head": head == Some(revision.number),
            });
            json_line(out, &row)?;
            continue;
        }
        let remarks = [
            revision.name.as_ref().map(|name| format!(" \"{name}\"")),
            revision.branches_from().map(|parent| format!(" [branch from {parent}]")),
            (head == Some(revision.number)).then(|| " [head]".to_owned()),
        ];
        let remarks: String = remarks.into_iter().flatten().collect();
        let line = format!(
            "{}  {}  {}{remarks}  ({})",
            revision.number,
            revision.local_time(),
            revision.change,
            verdict(&revision)
        );
        writeln!(out, "{}", one_line(&line))?;
    }
    Ok(())
}

pub(super) fn compare(
    [old, new]: [Reference; 2],
    json: bool,
    archive: &Archive,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let comparison = Comparison::new(archive.load(old)?.1, archive.load(new)?.1);
    if json {
        let flipped: Vec<String> = comparison.flipped_names().map(|name| name.to_string()).collect();
        return json_line(out, &json!({ "changes": comparison.changes().collect::<Vec<_>>(), "flipped": flipped }));
    }
    if comparison.change_count() == 0 {
        writeln!(out, "The positions are the same.")?;
    }
    comparison.changes().try_for_each(|change| writeln!(out, "{change}"))?;
    Ok(writeln!(out, "{}", flips(&comparison))?)
}
