//! Appending revisions, loading them, and moving the head.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};

use super::encoding::{decode_patch, decode_position, decode_values, encode_patch, encode_position, encode_values};
use super::{Archive, ExperimentId, Reference, head_of, now};
use crate::experiment::{Change, Outcome, Revision, RevisionNumber, Step};
use crate::position::K;
use crate::problem::agree;
use crate::solver::SOLVER_VERSION;
use crate::{Case, Error, Experiment};

/// Of larger trees, only an experiment's latest values at every root are kept.
const VALUES_KEPT_UP_TO: i64 = 500;
/// Reading a patch's row costs about as much as this many of its entries.
const ROW_COST: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct NewHead {
    pub(crate) number: RevisionNumber,
    /// A rival had moved the head, so their revisions are now on another branch.
    pub(crate) head_was_stale: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

impl Archive {
    /// A revision's case. Stored values at every root come with it, and are otherwise computed when first needed.
    pub(crate) fn load(&self, reference: Reference) -> Result<(RevisionNumber, Case), Error> {
        self.read(|db| {
            let head = head_of(db, reference.id)?;
            let number = reference.revision.unwrap_or(head);
            let case = load_case(db, reference.id, number)?;
            // The values are only a cache, so damage to them costs a solve and no more.
            if let Some(Ok(values)) =
                stored_values(db, row_id(db, reference.id, number)?)?.map(|blob| decode_values(&blob))
            {
                case.adopt_solution(values);
            }
            Ok((number, case))
        })
    }

    /// The cases alone, all from one moment.
    pub(crate) fn load_all(&self, references: &[Reference]) -> Result<Vec<Case>, Error> {
        self.read(|db| {
            let load = |&Reference { id, revision }| load_case(db, id, revision.map_or_else(|| head_of(db, id), Ok)?);
            references.iter().map(load).collect()
        })
    }

    /// An experiment with its whole history.
    ///
    /// # Errors
    /// There is no such experiment, or it is damaged.
    pub fn experiment(&self, id: ExperimentId) -> Result<Experiment, Error> {
        self.read(|db| load_experiment(db, id))
    }

    /// Appends a child of `parent`, which becomes the head.
    pub(crate) fn append(
        &mut self,
        id: ExperimentId,
        parent: RevisionNumber,
        change: &Change,
    ) -> Result<NewHead, Error> {
        change.case.solution();
        self.write(|db| append(db, id, parent, change))
    }

    /// Reads the head under the write lock, so that rival edits stack up. Also returns the change and the old head.
    pub(crate) fn change_head(
        &mut self,
        id: ExperimentId,
        change: impl FnOnce(&Case) -> Result<Change, Error>,
    ) -> Result<(NewHead, Change, Case), Error> {
        self.write(|db| {
            let head = head_of(db, id)?;
            let before = load_case(db, id, head)?;
            let change = change(&before)?;
            Ok((append(db, id, head, &change)?, change, before))
        })
    }

    /// Moves the head from `from` to its parent, or to the child that was visited last. `None` if there is none.
    pub(crate) fn move_head(
        &mut self,
        id: ExperimentId,
        from: RevisionNumber,
        direction: Direction,
    ) -> Result<Option<NewHead>, Error> {
        self.write(|db| {
            let select = match direction {
                Direction::Undo => "SELECT parent FROM revisions WHERE id = ?",
                Direction::Redo => "SELECT last_child FROM revisions WHERE id = ?",
            };
            let Some(number) = db.query_row(select, [row_id(db, id, from)?], |row| row.get(0))? else {
                return Ok(None);
            };
            let head_was_stale = head_of(db, id)? != from;
            if direction == Direction::Undo {
                set_last_child(db, id, number, from)?;
            }
            set_head(db, id, number)?;
            Ok(Some(NewHead { number, head_was_stale }))
        })
    }

    /// A blank name removes it.
    pub(crate) fn name_revision(&mut self, id: ExperimentId, number: RevisionNumber, name: &str) -> Result<(), Error> {
        let name = Some(name.trim()).filter(|name| !name.is_empty());
        self.write(|db| {
            db.execute("UPDATE revisions SET name = ? WHERE id = ?", params![name, row_id(db, id, number)?])?;
            Ok(())
        })
    }

    /// Those that differ from ours first.
    pub(crate) fn expected_answers(&self, id: ExperimentId, number: RevisionNumber) -> Result<Vec<String>, Error> {
        self.read(|db| expected_answers(db, row_id(db, id, number)?))
    }

    /// Keeps a sweep's count of winning roots for each k.
    pub(crate) fn store_sweep(
        &mut self,
        id: ExperimentId,
        number: RevisionNumber,
        counts: &[(K, usize)],
    ) -> Result<(), Error> {
        self.write(|db| {
            let revision = row_id(db, id, number)?;
            let mut insert = db.prepare("INSERT OR REPLACE INTO sweep_counts VALUES (?, ?, ?, ?)")?;
            for &(k, winning) in counts {
                insert.execute(params![revision, k.get(), winning as i64, SOLVER_VERSION])?;
            }
            Ok(())
        })
    }
}

pub(super) fn row_id(db: &Connection, id: ExperimentId, number: RevisionNumber) -> Result<i64, Error> {
    let mut select = db.prepare_cached("SELECT id FROM revisions WHERE experiment = ? AND number = ?")?;
    let row = select.query_row(params![id.0, number], |row| row.get(0)).optional()?;
    row.ok_or_else(|| Error::new(format!("experiment {id} has no revision {number}")))
}

fn set_head(db: &Connection, id: ExperimentId, head: RevisionNumber) -> Result<(), Error> {
    db.prepare_cached("UPDATE experiments SET head = ?, modified = ? WHERE id = ?")?.execute(params![
        head,
        now(),
        id.0
    ])?;
    Ok(())
}

fn set_last_child(
    db: &Connection,
    id: ExperimentId,
    parent: RevisionNumber,
    child: RevisionNumber,
) -> Result<(), Error> {
    let mut update = db.prepare_cached("UPDATE revisions SET last_child = ? WHERE experiment = ? AND number = ?")?;
    update.execute(params![child, id.0, parent])?;
    Ok(())
}

fn append(db: &Connection, id: ExperimentId, parent: RevisionNumber, change: &Change) -> Result<NewHead, Error> {
    let head_was_stale = head_of(db, id)? != parent;
    let number =
        db.query_row("SELECT max(number) + 1 FROM revisions WHERE experiment = ?", [id.0], |row| row.get(0))?;
    insert(db, id, number, &Revision::new(Some(parent), change.step.clone(), &change.words), &change.case)?;
    set_head(db, id, number)?;
    Ok(NewHead { number, head_was_stale })
}

/// Stores `revision`, whose case is `case`, with its result.
pub(super) fn insert(
    db: &Connection,
    id: ExperimentId,
    number: RevisionNumber,
    revision: &Revision,
    case: &Case,
) -> Result<(), Error> {
    let (mut patch_blob, mut replay_cost) = (None, 0);
    if let (Step::Patch { problem, patch }, Some(parent)) = (&revision.step, revision.parent) {
        let so_far: i64 = db
            .prepare_cached("SELECT replay_cost FROM revisions WHERE id = ?")?
            .query_row([row_id(db, id, parent)?], |row| row.get(0))?;
        patch_blob = Some(encode_patch(*problem, patch)?);
        // A whole position is stored once replaying would cost a fair share of loading one.
        replay_cost = so_far.saturating_add((ROW_COST + patch.size()) as i64);
        if replay_cost > (case.nodes() as i64 / 80).max(400) {
            replay_cost = 0;
        }
    }
    let Outcome { grundy, winning_roots } = Outcome::of(case);
    db.prepare_cached(
        "INSERT INTO revisions (experiment, number, parent, time, change, problem, nodes, k, root, replay_cost, name, patch,
                                winning_roots, grundy, solver_version, weakness)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![
        id.0,
        number,
        revision.parent,
        revision.time.map_or_else(now, Timestamp::as_millisecond),
        revision.change,
        case.problem.name(),
        case.nodes() as i64,
        case.k().map(K::get),
        case.position.root(),
        replay_cost,
        revision.name,
        patch_blob,
        winning_roots as i64,
        grundy.to_string(),
        SOLVER_VERSION,
        case.weakness(),
    ])?;
    let row = db.last_insert_rowid();
    if replay_cost == 0 {
        db.prepare_cached("INSERT INTO positions VALUES (?, ?)")?
            .execute(params![row, encode_position(&case.position)?])?;
    }
    if let Some(parent) = revision.parent {
        set_last_child(db, id, parent, number)?;
    }
    if let Some(answer) = &revision.expected {
        add_expected_answer(db, row, answer, case)?;
    }
    store_values(db, id, row, case)
}

pub(super) fn replace_result(db: &Connection, id: ExperimentId, row: i64, case: &Case) -> Result<(), Error> {
    let Outcome { grundy, winning_roots } = Outcome::of(case);
    db.prepare_cached(
        "UPDATE revisions SET winning_roots = ?, grundy = ?, solver_version = ?, weakness = ? WHERE id = ?",
    )?
    .execute(params![winning_roots as i64, grundy.to_string(), SOLVER_VERSION, case.weakness(), row])?;
    store_values(db, id, row, case)
}

fn store_values(db: &Connection, id: ExperimentId, row: i64, case: &Case) -> Result<(), Error> {
    if case.nodes() == 1 {
        // Its one value is in the revision's own row.
        return Ok(());
    }
    db.prepare_cached("DELETE FROM root_values WHERE experiment = ? AND nodes > ?")?
        .execute([id.0, VALUES_KEPT_UP_TO])?;
    db.prepare_cached("INSERT OR REPLACE INTO root_values VALUES (?, ?, ?, ?, ?)")?.execute(params![
        row,
        id.0,
        case.nodes() as i64,
        SOLVER_VERSION,
        encode_values(case.solution().values())?
    ])?;
    Ok(())
}

pub(super) fn stored_values(db: &Connection, row: i64) -> Result<Option<Vec<u8>>, Error> {
    let mut select =
        db.prepare_cached("SELECT grundy_values FROM root_values WHERE revision = ? AND solver_version = ?")?;
    Ok(select.query_row(params![row, SOLVER_VERSION], |row| row.get(0)).optional()?)
}

pub(super) fn add_expected_answer(db: &Connection, row: i64, answer: &str, case: &Case) -> Result<(), Error> {
    db.prepare_cached("INSERT INTO expected_answers (revision, agrees, answer) VALUES (?, ?, ?)")?.execute(params![
        row,
        agree(&case.answer(), answer),
        answer
    ])?;
    Ok(())
}

/// Of several, one that differs from ours, so that no later import hides it.
fn expected_answer(db: &Connection, row: i64) -> Result<Option<String>, Error> {
    Ok(expected_answers(db, row)?.into_iter().next())
}

/// Those that differ from ours first, and then the newest.
pub(super) fn expected_answers(db: &Connection, row: i64) -> Result<Vec<String>, Error> {
    let mut select =
        db.prepare_cached("SELECT answer FROM expected_answers WHERE revision = ? ORDER BY agrees, id DESC")?;
    Ok(select.query_map([row], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

fn damage_in(id: ExperimentId) -> impl Fn(Error) -> Error {
    move |error| error.about(format!("experiment {id}"))
}

fn whole_step(db: &Connection, row: i64, problem: &str) -> Result<Step, Error> {
    let mut select = db.prepare_cached("SELECT position FROM positions WHERE revision = ?")?;
    let blob: Vec<u8> = select.query_row([row], |row| row.get(0)).optional()?.unwrap_or_default();
    Ok(Step::Whole(Case::new(problem.parse()?, decode_position(&blob)?)))
}

fn patch_step(blob: &[u8]) -> Result<Step, Error> {
    decode_patch(blob).map(|(problem, patch)| Step::Patch { problem, patch })
}

/// Writes the first revision's position again if it cannot be read. Returns whether it did.
pub(super) fn repair_first_position(db: &Connection, id: ExperimentId, case: &Case) -> Result<bool, Error> {
    let Ok(row) = row_id(db, id, RevisionNumber::FIRST) else { return Ok(false) };
    if whole_step(db, row, case.problem.name()).is_ok() {
        return Ok(false);
    }
    db.execute("INSERT OR REPLACE INTO positions VALUES (?, ?)", params![row, encode_position(&case.position)?])?;
    Ok(true)
}

/// From the nearest whole position at or above the revision.
pub(super) fn load_case(db: &Connection, id: ExperimentId, number: RevisionNumber) -> Result<Case, Error> {
    row_id(db, id, number)?;
    let replay = || {
        let mut select = db.prepare_cached(
            "SELECT id, parent, problem, replay_cost, patch FROM revisions WHERE experiment = ? AND number = ?",
        )?;
        let (mut steps, mut next) = (Vec::new(), Some(number));
        while let Some(number) = next {
            let (row, parent, problem, replay_cost, patch): (
                i64,
                Option<RevisionNumber>,
                String,
                i64,
                Option<Vec<u8>>,
            ) = select.query_row(params![id.0, number], |row| row.try_into())?;
            let patch = patch.filter(|_| replay_cost > 0);
            next = parent.filter(|&parent| patch.is_some() && parent < number);
            steps.push(patch.map_or_else(|| whole_step(db, row, &problem), |blob| patch_step(&blob))?);
        }
        Step::replay(steps.iter())
    };
    replay().map_err(damage_in(id))
}

pub(super) fn load_experiment(db: &Connection, id: ExperimentId) -> Result<Experiment, Error> {
    let summary = super::listing::summary(db, id)?;
    let load = || {
        let mut select =
            db.prepare_cached("SELECT id, problem, patch FROM revisions WHERE experiment = ? ORDER BY number")?;
        let rows = select.query_map([id.0], |row| <(i64, String, Option<Vec<u8>>)>::try_from(row))?;
        let mut revisions = Vec::new();
        for (row, listed) in rows.zip(super::listing::history(db, id, 0)?) {
            let (row, problem, patch) = row?;
            if listed.number.index() != revisions.len() || listed.parent >= Some(listed.number) {
                return Err(Error::new("a revision is missing from its history"));
            }
            revisions.push(Revision {
                parent: listed.parent,
                step: patch.map_or_else(|| whole_step(db, row, &problem), |blob| patch_step(&blob))?,
                change: listed.change,
                time: Some(listed.time),
                name: listed.name,
                expected: expected_answer(db, row)?,
                claimed: listed.outcome,
            });
        }
        let (uuid, head): (String, RevisionNumber) = db
            .prepare_cached("SELECT uuid, head FROM experiments WHERE id = ?")?
            .query_row([id.0], |row| row.try_into())?;
        row_id(db, id, head)?;
        let uuid = Some(uuid.parse().map_err(|_| Error::new("its UUID is damaged"))?);
        Ok(Experiment { uuid, details: summary.details, origin: super::listing::origin(db, id)?, revisions, head })
    };
    load().map_err(damage_in(id))
}
