//! Titles, tags, the trash, settings, backups and checks.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, params};

use super::encoding::decode_values;
use super::revisions::{load_case, load_experiment, row_id, store_result, stored_values};
use super::{Archive, ExperimentId, head_of, now};
use crate::experiment::{Details, RevisionNumber};
use crate::position::K;
use crate::solver::SOLVER_VERSION;
use crate::{Case, Error};

impl Archive {
    pub(crate) fn set_details(&mut self, id: ExperimentId, details: &Details) -> Result<(), Error> {
        self.write(|db| {
            head_of(db, id)?;
            let update = "UPDATE experiments SET title = ?, notes = ?, link = ?, modified = ? WHERE id = ?";
            db.execute(update, params![details.title, details.notes, details.link, now(), id.0])?;
            db.execute("DELETE FROM tags WHERE experiment = ?", [id.0])?;
            details.tags.iter().try_for_each(|tag| add_tag(db, id, tag))
        })
    }

    pub(crate) fn tag(&mut self, ids: &[ExperimentId], tags: &std::collections::BTreeSet<String>) -> Result<(), Error> {
        self.write(|db| ids.iter().try_for_each(|&id| tags.iter().try_for_each(|tag| add_tag(db, id, tag))))
    }

    pub(crate) fn set_trashed(&mut self, ids: &[ExperimentId], trashed: bool) -> Result<(), Error> {
        self.write(|db| {
            let mut update = db.prepare("UPDATE experiments SET trashed = ? WHERE id = ?")?;
            ids.iter().try_for_each(|id| Ok(update.execute(params![trashed.then(now), id.0]).map(drop)?))
        })
    }

    /// Deletes for good those of `ids` that are in the trash: what a rival put there since is not touched.
    pub(crate) fn delete_trashed(&mut self, ids: &[ExperimentId]) -> Result<(), Error> {
        self.write(|db| {
            let mut delete = db.prepare("DELETE FROM experiments WHERE id = ? AND trashed IS NOT NULL")?;
            ids.iter().try_for_each(|id| delete.execute([id.0]).map(drop))?;
            Ok(db.execute_batch(
                "DELETE FROM groups WHERE NOT EXISTS (SELECT 1 FROM experiments WHERE group_id = groups.id)",
            )?)
        })
    }

    pub(crate) fn setting(&self, key: &str) -> Result<Option<i64>, Error> {
        Ok(self.connection.query_row("SELECT value FROM settings WHERE key = ?", [key], |row| row.get(0)).optional()?)
    }

    pub(crate) fn set_setting(&mut self, key: &str, value: i64) -> Result<(), Error> {
        self.write(|db| {
            Ok(db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", params![key, value]).map(drop)?)
        })
    }

    /// Changes whenever another connection has written.
    pub(crate) fn outside_version(&self) -> Result<i64, Error> {
        Ok(self.connection.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// Runs `work`, giving up soon if a rival holds the write lock.
    pub(crate) fn impatiently<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.connection.busy_timeout(Duration::from_millis(30))?;
        let outcome = work(self);
        self.connection.busy_timeout(super::opening::PATIENCE)?;
        outcome
    }

    /// Recomputes results that are missing or from another solver version: of one experiment, or of every head.
    pub(crate) fn refresh_results(&mut self, only: Option<ExperimentId>) -> Result<(), Error> {
        let which = if only.is_some() { "e.id = ?2" } else { "?2 IS NULL AND r.number = e.head" };
        let sql = format!(
            "SELECT e.id, r.number, r.id FROM experiments e JOIN revisions r ON r.experiment = e.id
             WHERE {which} AND (solver_version IS NOT ?1 OR grundy IS NULL OR winning_roots IS NULL)"
        );
        let stale: Vec<(i64, RevisionNumber, i64)> = self.read(|db| {
            let arguments = params![SOLVER_VERSION, only.map(|id| id.0)];
            Ok(db.prepare_cached(&sql)?.query_map(arguments, |row| row.try_into())?.collect::<Result<_, _>>()?)
        })?;
        for (id, number, row) in stale {
            // A damaged revision keeps its gap; opening it, or `verify`, says why.
            let Ok(case) = self.read(|db| load_case(db, ExperimentId(id), number)) else { continue };
            self.write(|db| {
                store_result(db, ExperimentId(id), row, &case)?;
                let mut select = db.prepare("SELECT id, answer FROM expected_answers WHERE revision = ?")?;
                for expected in select.query_map([row], |row| <(i64, String)>::try_from(row))? {
                    let (id, answer) = expected?;
                    let agrees = crate::problem::agree(&case.answer(), &answer);
                    db.execute("UPDATE expected_answers SET agrees = ? WHERE id = ?", params![agrees, id])?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// A consistent copy, even while others write. It replaces only a file that is itself an archive.
    pub(crate) fn back_up(&self, target: &Path) -> Result<(), Error> {
        let refuse = |why: &str| Err(Error::new(why).in_file(target));
        if target.canonicalize().is_ok_and(|target| self.path.canonicalize().is_ok_and(|own| own == target)) {
            return refuse("this is the archive itself");
        } else if target.with_file_name(format!("{}-wal", target.file_name().unwrap_or_default().display())).exists() {
            return refuse("this archive is in use, so it is not replaced");
        } else if target.exists() && Self::open(target).is_err() {
            return refuse("this exists and is not an earlier backup, so it is not replaced");
        }
        copy(&self.connection, target)
    }

    /// SQLite's own findings about the file.
    pub(crate) fn check_file(&self) -> Result<Vec<String>, Error> {
        let sql = "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check != 'ok'
                   UNION ALL SELECT 'a row of ' || \"table\" || ' points to a missing one of ' || parent FROM pragma_foreign_key_check";
        Ok(self.connection.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Replays and solves every revision of an experiment, and lists where the archive says otherwise.
    pub(crate) fn check_experiment(&self, id: ExperimentId) -> Result<Vec<String>, Error> {
        self.read(|db| {
            let experiment = load_experiment(db, id)?;
            let mut faults = Vec::new();
            let mut listed = super::listing::history(db, id, 0)?.into_iter();
            experiment.for_each_case(|number, revision, case| {
                let mut found = revision.differences(case);
                let columns = listed.next().map(|row| (row.problem, row.nodes, row.k, row.root));
                if columns != Some((case.problem, case.nodes(), case.k().map(K::get), case.position.root())) {
                    found.push("its columns differ from its position".to_owned());
                }
                found.extend(cache_fault(db, id, number, case)?.map(str::to_owned));
                faults.extend(found.into_iter().map(|fault| format!("experiment {id}: revision {number}: {fault}")));
                Ok(())
            })?;
            Ok(faults)
        })
    }
}

/// Checks what is stored only to save work.
fn cache_fault(
    db: &Connection,
    id: ExperimentId,
    number: RevisionNumber,
    case: &Case,
) -> Result<Option<&'static str>, Error> {
    let row = row_id(db, id, number)?;
    let is_whole: bool = db.query_row("SELECT replay_cost = 0 FROM revisions WHERE id = ?", [row], |row| row.get(0))?;
    if is_whole && load_case(db, id, number)? != *case {
        return Ok(Some("its stored position differs from its history"));
    }
    if stored_values(db, row)?
        .is_some_and(|blob| decode_values(&blob).ok().as_deref() != Some(case.solution().values()))
    {
        return Ok(Some("its stored values at every root are wrong"));
    }
    let mut select =
        db.prepare_cached("SELECT k, winning_roots FROM sweep_counts WHERE revision = ? AND solver_version = ?")?;
    for count in select.query_map(params![row, SOLVER_VERSION], |row| <(K, i64)>::try_from(row))? {
        let (k, winning) = count?;
        if case.at(k, case.position.root).solution().winning_roots() as i64 != winning {
            return Ok(Some("a stored sweep count is wrong"));
        }
    }
    Ok(None)
}

pub(super) fn add_tag(db: &Connection, id: ExperimentId, tag: &str) -> Result<(), Error> {
    db.prepare_cached("INSERT OR IGNORE INTO tags VALUES (?, ?)")?.execute(params![id.0, tag])?;
    Ok(())
}

pub(super) fn copy(db: &Connection, target: &Path) -> Result<(), Error> {
    let attempt = || {
        let draft = crate::format::draft_beside(&std::path::absolute(target)?)?;
        db.execute("VACUUM INTO ?", [draft.path().to_str().ok_or_else(|| Error::new("its path is not Unicode"))?])?;
        draft.as_file().sync_all()?;
        draft.persist(target).map_err(|error| error.error)?;
        Ok(())
    };
    attempt().map_err(|error: Error| error.in_file(target))
}
