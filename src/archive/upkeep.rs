//! Titles, tags, the trash, settings and stale results.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, params};

use super::revisions::{load_case, replace_result};
use super::{Archive, ExperimentId, head_of, now};
use crate::Error;
use crate::experiment::{Details, RevisionNumber};
use crate::solver::SOLVER_VERSION;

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
        self.connection.busy_timeout(super::connection::PATIENCE)?;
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
                replace_result(db, ExperimentId(id), row, &case)?;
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
}

pub(super) fn add_tag(db: &Connection, id: ExperimentId, tag: &str) -> Result<(), Error> {
    db.prepare_cached("INSERT OR IGNORE INTO tags VALUES (?, ?)")?.execute(params![id.0, tag])?;
    Ok(())
}
