//! Adding experiments. Importing twice adds nothing and drops nothing.

use rusqlite::{Connection, OptionalExtension, params};
use uuid::Uuid;

use super::encoding::{Identity, identity};
use super::revisions::{add_expected_answer, expected_answer, insert, load_experiment, row_id};
use super::upkeep::add_tag;
use super::{Archive, ExperimentId, now};
use crate::experiment::{Origin, Revision, RevisionNumber};
use crate::format::{Batch, StoredOrigin};
use crate::problem::agree;
use crate::{Error, Experiment};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Imported {
    pub(crate) id: ExperimentId,
    pub(crate) arrival: Arrival,
    /// The revision that holds what was imported.
    pub(crate) revision: RevisionNumber,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrival {
    Added,
    AlreadyThere,
    /// Its match was in the trash.
    Restored,
}

/// An experiment with its hashes, which are worked out before the write lock is taken.
struct Incoming<'a> {
    experiment: &'a Experiment,
    identity: Identity,
    arrival: Identity,
}

impl<'a> Incoming<'a> {
    fn new(experiment: &'a Experiment) -> Result<Self, Error> {
        let first = experiment.case(RevisionNumber::FIRST)?;
        first.solution();
        let identity = identity(&first)?;
        let arrival =
            if is_raw(experiment) { identity } else { blake3::hash(content(experiment).to_ron()?.as_bytes()).into() };
        Ok(Self { experiment, identity, arrival })
    }
}

/// Whether there is nothing to it but a position and a title.
fn is_raw(experiment: &Experiment) -> bool {
    experiment.uuid.is_none() && experiment.revisions.len() == 1
}

/// Two programs often fail on the same tiny test, and each one's output is worth keeping.
fn is_counterexample(experiment: &Experiment) -> bool {
    matches!(experiment.origin, Origin::Stress { .. })
}

fn origin_json(experiment: &Experiment) -> Result<String, Error> {
    serde_json::to_string(&StoredOrigin::from(experiment.origin.clone())).map_err(Error::new)
}

/// Less what an import brings to its match, and what is recomputed anyway.
fn content(experiment: &Experiment) -> Experiment {
    let mut content = experiment.clone();
    content.details.tags.clear();
    for revision in &mut content.revisions {
        (revision.expected, revision.claimed) = (None, None);
    }
    content
}

impl Archive {
    /// Adds what is new in `batch`, and brings tags and expected answers to what is not. All of it, or nothing.
    pub(crate) fn import(&mut self, batch: &Batch) -> Result<Vec<Imported>, Error> {
        self.take_in(batch, true)
    }

    /// Adds `batch` even if the archive has its like.
    pub(crate) fn create(&mut self, batch: &Batch) -> Result<Vec<Imported>, Error> {
        self.take_in(batch, false)
    }

    /// A copy with the whole history and a UUID of its own.
    pub(crate) fn duplicate(&mut self, id: ExperimentId) -> Result<ExperimentId, Error> {
        let mut copy = self.experiment(id)?;
        (copy.uuid, copy.origin) = (None, Origin::Copied { from: copy.details.title.clone() });
        copy.details.title += " (copy)";
        Ok(self.create(&Batch::of_one(copy))?[0].id)
    }

    fn take_in(&mut self, batch: &Batch, may_match: bool) -> Result<Vec<Imported>, Error> {
        let incoming: Vec<Incoming<'_>> = batch.experiments.iter().map(Incoming::new).collect::<Result<_, _>>()?;
        self.write(|db| {
            let group = (incoming.len() > 1).then(|| group_for(db, &batch.title, &incoming, may_match)).transpose()?;
            let take = |(one, case): (&Incoming<'_>, u32)| {
                let place = group.map(|group| (group, case));
                let found = match place {
                    Some(place) => {
                        let mut select =
                            db.prepare_cached("SELECT id FROM experiments WHERE group_id = ? AND case_number = ?")?;
                        select.query_row(place, |row| row.get(0).map(ExperimentId)).optional()?
                    }
                    None if may_match => find_match(db, one)?,
                    None => None,
                };
                found.map_or_else(|| add(db, one, place), |id| merge(db, id, one.experiment))
            };
            incoming.iter().zip(1..).map(take).collect()
        })
    }
}

/// A multi-case file is known by all its cases, in order.
fn group_for(db: &Connection, title: &str, cases: &[Incoming<'_>], may_match: bool) -> Result<i64, Error> {
    let mut known_by: Vec<u8> = cases.iter().flat_map(|case| case.identity).collect();
    if is_counterexample(cases[0].experiment) {
        known_by.extend(origin_json(cases[0].experiment)?.bytes());
    }
    let identity: Identity = blake3::hash(&known_by).into();
    let known = db.query_row("SELECT id FROM groups WHERE identity = ?", [identity], |row| row.get(0)).optional()?;
    if let Some(group) = known.filter(|_| may_match) {
        return Ok(group);
    }
    db.execute(
        "INSERT INTO groups (title, cases, identity) VALUES (?, ?, ?)",
        params![title, cases.len() as i64, identity],
    )?;
    Ok(db.last_insert_rowid())
}

fn find_match(db: &Connection, incoming: &Incoming<'_>) -> Result<Option<ExperimentId>, Error> {
    let experiment = incoming.experiment;
    let mut select = db.prepare_cached(
        "SELECT id, arrival FROM experiments WHERE identity = ?1 AND (uuid = ?2 OR (?2 IS NULL AND group_id IS NULL))
         ORDER BY trashed IS NOT NULL, id",
    )?;
    let uuid = experiment.uuid.map(|uuid| uuid.to_string());
    for candidate in select.query_map(params![incoming.identity, uuid], |row| <(i64, Vec<u8>)>::try_from(row))? {
        let (id, arrival) = candidate?;
        // A damaged experiment is no match: importing it again is how it is got back.
        let Ok(stored) = load_experiment(db, ExperimentId(id)) else { continue };
        if is_counterexample(experiment) && stored.origin != experiment.origin {
            continue;
        } else if arrival == incoming.arrival || is_raw(experiment) || holds(&stored, experiment) {
            return Ok(Some(ExperimentId(id)));
        }
    }
    Ok(None)
}

/// Whether `stored` has all that `incoming` has, and perhaps later revisions too.
fn holds(stored: &Experiment, incoming: &Experiment) -> bool {
    let (ours, theirs) = (&stored.details, &incoming.details);
    let same_words = incoming.uuid.is_none()
        || (&ours.title, &ours.notes, &ours.link) == (&theirs.title, &theirs.notes, &theirs.link);
    let same = |(ours, theirs): (&Revision, &Revision)| {
        (ours.parent, &ours.step, &ours.change) == (theirs.parent, &theirs.step, &theirs.change)
            && (theirs.name.is_none() || ours.name == theirs.name)
    };
    same_words
        && stored.revisions.len() >= incoming.revisions.len()
        && stored.revisions.iter().zip(&incoming.revisions).all(same)
}

fn add(db: &Connection, incoming: &Incoming<'_>, place: Option<(i64, u32)>) -> Result<Imported, Error> {
    let Experiment { uuid, details, head, .. } = incoming.experiment;
    db.prepare_cached(
        "INSERT INTO experiments (uuid, title, notes, link, origin, group_id, case_number, head, modified, identity, arrival)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![
        uuid.unwrap_or_else(Uuid::new_v4).to_string(),
        details.title,
        details.notes,
        details.link,
origin_json(incoming.experiment)?,
        place.map(|place| place.0),
        place.map(|place| place.1),
        head,
        now(),
        incoming.identity,
        incoming.arrival,
    ])?;
    let id = ExperimentId(db.last_insert_rowid());
    incoming.experiment.for_each_case(|number, revision, case| insert(db, id, number, revision, case))?;
    details.tags.iter().try_for_each(|tag| add_tag(db, id, tag))?;
    Ok(Imported { id, arrival: Arrival::Added, revision: *head })
}

fn merge(db: &Connection, id: ExperimentId, incoming: &Experiment) -> Result<Imported, Error> {
    let details = &incoming.details;
    details.tags.iter().try_for_each(|tag| add_tag(db, id, tag))?;
    if incoming.uuid.is_none() {
        // Known by its position alone, it may bring words that its match lacks.
        let notes = "UPDATE experiments SET notes = iif(notes = '', ?1, notes || char(10, 10) || ?1) WHERE id = ?2 AND ?1 != '' AND instr(notes, ?1) = 0";
        db.execute(notes, params![details.notes, id.0])?;
        db.execute(
            "UPDATE experiments SET link = ?1 WHERE id = ?2 AND link = '' AND ?1 != ''",
            params![details.link, id.0],
        )?;
    }
    for (index, revision) in incoming.revisions.iter().enumerate() {
        let Some(answer) = &revision.expected else { continue };
        let number = RevisionNumber::from_index(index);
        let row = row_id(db, id, number)?;
        if expected_answer(db, row)?.is_none_or(|known| !agree(&known, answer)) {
            add_expected_answer(db, row, answer, &incoming.case(number)?)?;
        }
    }
    let restored =
        db.execute("UPDATE experiments SET trashed = NULL WHERE id = ? AND trashed IS NOT NULL", [id.0])? > 0;
    Ok(Imported {
        id,
        arrival: if restored { Arrival::Restored } else { Arrival::AlreadyThere },
        revision: incoming.head,
    })
}
