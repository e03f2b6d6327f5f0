//! What lists and plots show. Nothing here loads a position or solves one.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{Archive, ExperimentId, head_of, no_experiment};
use crate::experiment::{Details, Origin, Outcome, RevisionNumber};
use crate::format::StoredOrigin;
use crate::solver::SOLVER_VERSION;
use crate::words::counted;
use crate::{Error, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct GroupId(pub(super) i64);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Membership {
    pub(crate) id: GroupId,
    pub(crate) title: String,
    pub(crate) case: u32,
    pub(crate) cases: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Summary {
    pub(crate) id: ExperimentId,
    pub(crate) details: Details,
    pub(crate) group: Option<Membership>,
    pub(crate) trashed: bool,
    /// It was imported or generated as a test, so it matters whether it is a weak one.
    pub(crate) is_test: bool,
    pub(crate) modified: i64,
    pub(crate) revisions: u32,
    /// `None` if its row is missing or cannot be read.
    pub(crate) head: Option<RevisionSummary>,
    /// The title, notes and tags in lower case, for searching.
    pub(super) text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RevisionSummary {
    pub(crate) number: RevisionNumber,
    pub(crate) parent: Option<RevisionNumber>,
    pub(crate) time: Timestamp,
    pub(crate) change: String,
    pub(crate) name: Option<String>,
    pub(crate) problem: Problem,
    pub(crate) nodes: usize,
    pub(crate) k: Option<u32>,
    pub(crate) root: String,
    /// `None` if it is missing or from another solver version, until [`Archive::refresh_results`] has run.
    pub(crate) outcome: Option<Outcome>,
    pub(crate) weakness: Option<String>,
    /// One of the expected answers that came with it is not ours.
    pub(crate) differs: bool,
}

impl RevisionSummary {
    pub(crate) fn share(&self) -> Option<f32> {
        self.outcome.map(|outcome| outcome.winning_roots as f32 / self.nodes.max(1) as f32)
    }

    pub(crate) fn describe(&self) -> String {
        let k = self.k.filter(|_| self.problem.entry().input.k).map_or(String::new(), |k| format!(" · k {k}"));
        format!("{} · {}{k}", self.problem.title(), counted(self.nodes, "node"))
    }

    /// Its parent, unless that is simply the revision before it.
    pub(crate) fn branches_from(&self) -> Option<RevisionNumber> {
        self.parent.filter(|parent| parent.get() + 1 != self.number.get())
    }

    pub(crate) fn local_time(&self) -> String {
        self.time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
    }

    /// From [`REVISION_COLUMNS`], at the start of `row`.
    fn read(row: &Row<'_>) -> Result<Self, Error> {
        let grundy = row.get::<_, Option<String>>(9)?.and_then(|text| text.parse().ok());
        let is_current = row.get::<_, Option<u32>>(11)? == Some(SOLVER_VERSION);
        let outcome = grundy.zip(row.get::<_, Option<u32>>(10)?).filter(|_| is_current);
        Ok(Self {
            number: row.get(0)?,
            parent: row.get(1)?,
            time: Timestamp::from_millisecond(row.get(2)?).map_err(Error::new)?,
            change: row.get(3)?,
            name: row.get(4)?,
            problem: row.get::<_, String>(5)?.parse()?,
            nodes: row.get::<_, u32>(6)? as usize,
            k: row.get(7)?,
            root: row.get(8)?,
            outcome: outcome.map(|(grundy, winning)| Outcome { grundy, winning_roots: winning as usize }),
            weakness: row.get(12)?,
            differs: row.get::<_, Option<bool>>(13)? == Some(false),
        })
    }
}

const REVISION_COLUMNS: &str =
    "r.number, r.parent, r.time, r.change, r.name, r.problem, r.nodes, r.k, r.root, r.grundy,
    r.winning_roots, r.solver_version, r.weakness,
    (SELECT min(agrees) FROM expected_answers WHERE revision = r.id)";

impl Archive {
    /// Every experiment, those in the trash included, by ID.
    pub(crate) fn summaries(&self) -> Result<Vec<Summary>, Error> {
        summaries(&self.connection, i64::MIN..=i64::MAX)
    }

    /// At most `count`.
    pub(crate) fn newest_summaries(&self, count: i64) -> Result<Vec<Summary>, Error> {
        let last: i64 =
            self.connection.query_row("SELECT coalesce(max(id), 0) FROM experiments", [], |row| row.get(0))?;
        summaries(&self.connection, last.saturating_sub(count - 1)..=last)
    }

    pub(crate) fn summary(&self, id: ExperimentId) -> Result<Summary, Error> {
        summary(&self.connection, id)
    }

    /// Oldest first, leaving out the first `known`.
    pub(crate) fn history(&self, id: ExperimentId, known: usize) -> Result<Vec<RevisionSummary>, Error> {
        self.read(|db| head_of(db, id).and_then(|_| history(db, id, known)))
    }

    pub(crate) fn origin(&self, id: ExperimentId) -> Result<Origin, Error> {
        origin(&self.connection, id)
    }

    /// The cases of a group that are still in the archive, in order.
    pub(crate) fn members(&self, group: GroupId) -> Result<Vec<ExperimentId>, Error> {
        members(&self.connection, group)
    }

    /// The counterexamples saved from stress runs of one program on a problem, newest first.
    pub(crate) fn saved_failures(&self, problem: Problem, command: &str) -> Result<Vec<Summary>, Error> {
        let mut select = self.connection.prepare(
            "SELECT e.id FROM experiments e JOIN revisions r ON r.experiment = e.id AND r.number = 1
             WHERE origin LIKE '{\"Stress\"%' AND trashed IS NULL AND problem = ? AND coalesce(case_number, 1) = 1
                   AND iif(json_valid(origin), origin ->> '$.Stress.command', NULL) = ?
             ORDER BY e.id DESC",
        )?;
        let ids = select.query_map([problem.name(), command], |row| row.get(0))?;
        ids.map(|id| self.summary(ExperimentId(id?))).collect()
    }
}

fn summaries(db: &Connection, ids: std::ops::RangeInclusive<i64>) -> Result<Vec<Summary>, Error> {
    let mut select = db.prepare_cached(&format!(
        "SELECT {REVISION_COLUMNS}, e.id, e.title, e.notes, e.link, e.trashed IS NOT NULL, e.modified,
                (SELECT group_concat(tag, char(10)) FROM tags WHERE experiment = e.id),
                (SELECT max(number) FROM revisions WHERE experiment = e.id), g.id, g.title, e.case_number, g.cases,
                e.origin LIKE '{{\"Test\"%' OR e.origin LIKE '{{\"Generated\"%'
         FROM experiments e LEFT JOIN revisions r ON r.experiment = e.id AND r.number = e.head
         LEFT JOIN groups g ON g.id = e.group_id WHERE e.id BETWEEN ? AND ? ORDER BY e.id"
    ))?;
    // One row that cannot be read must not hide the others, so each field falls back on its own.
    let read = |row: &Row<'_>| {
        let text = |column: usize| row.get::<_, String>(column).unwrap_or_default();
        let mut details = Details { notes: text(16), link: text(17), ..Details::titled(&text(15)) };
        details.add_tags(text(20).lines());
        let group = || {
            Some(Membership {
                id: GroupId(row.get(22).ok()?),
                title: text(23),
                case: row.get(24).ok()?,
                cases: row.get(25).ok()?,
            })
        };
        Ok(Summary {
            id: ExperimentId(row.get(14)?),
            text: [text(15), text(16), text(20), text(23)].join("\n").to_lowercase(),
            details,
            group: group(),
            trashed: row.get(18)?,
            is_test: row.get(26).unwrap_or(false),
            modified: row.get(19).unwrap_or(0),
            revisions: row.get(21).unwrap_or(0),
            head: RevisionSummary::read(row).ok(),
        })
    };
    Ok(select.query_map([ids.start(), ids.end()], read)?.collect::<Result<_, _>>()?)
}

pub(super) fn summary(db: &Connection, id: ExperimentId) -> Result<Summary, Error> {
    summaries(db, id.0..=id.0)?.pop().ok_or_else(|| no_experiment(id))
}

pub(super) fn history(db: &Connection, id: ExperimentId, known: usize) -> Result<Vec<RevisionSummary>, Error> {
    let sql = format!("SELECT {REVISION_COLUMNS} FROM revisions r WHERE experiment = ? AND number > ? ORDER BY number");
    db.prepare_cached(&sql)?.query_and_then(params![id.0, known as i64], RevisionSummary::read)?.collect()
}

pub(super) fn origin(db: &Connection, id: ExperimentId) -> Result<Origin, Error> {
    let json = db
        .prepare_cached("SELECT origin FROM experiments WHERE id = ?")?
        .query_row([id.0], |row| row.get::<_, String>(0))
        .optional()?;
    let stored = serde_json::from_str::<StoredOrigin>(&json.ok_or_else(|| no_experiment(id))?);
    Ok(stored.map_err(|_| Error::new("its origin is damaged"))?.into())
}

pub(super) fn members(db: &Connection, group: GroupId) -> Result<Vec<ExperimentId>, Error> {
    let mut select = db.prepare_cached("SELECT id FROM experiments WHERE group_id = ? ORDER BY case_number")?;
    Ok(select.query_map([group.0], |row| row.get(0).map(ExperimentId))?.collect::<Result<_, _>>()?)
}
