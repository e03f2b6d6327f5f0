-- Times are milliseconds since 1970, UTC. Blobs are described in src/archive/encoding.rs.

-- The cases of one test.
CREATE TABLE groups (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    title    TEXT NOT NULL,
    cases    INTEGER NOT NULL,
    -- A hash of all its cases in order, by which a second import is recognised.
    identity BLOB NOT NULL
) STRICT;
CREATE INDEX groups_by_identity ON groups (identity);

CREATE TABLE experiments (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Not unique: a fixture that was changed elsewhere is added beside the old one.
    uuid        TEXT NOT NULL,
    title       TEXT NOT NULL,
    notes       TEXT NOT NULL,
    link        TEXT NOT NULL,
    -- JSON.
    origin      TEXT NOT NULL,
    group_id    INTEGER REFERENCES groups (id),
    case_number INTEGER,
    head        INTEGER NOT NULL,
    modified    INTEGER NOT NULL,
    trashed     INTEGER,
    -- A hash of the first revision's problem and position.
    identity    BLOB NOT NULL,
    -- A hash of the experiment as it arrived, so that it is recognised after being edited here.
    arrival     BLOB NOT NULL,
    FOREIGN KEY (id, head) REFERENCES revisions (experiment, number) DEFERRABLE INITIALLY DEFERRED
) STRICT;
CREATE INDEX experiments_by_uuid ON experiments (uuid);
CREATE INDEX experiments_by_identity ON experiments (identity);
CREATE INDEX experiments_by_group ON experiments (group_id, case_number);

CREATE TABLE tags (
    experiment INTEGER NOT NULL REFERENCES experiments (id) ON DELETE CASCADE,
    tag        TEXT NOT NULL,
    PRIMARY KEY (experiment, tag)
) STRICT, WITHOUT ROWID;

CREATE TABLE revisions (
    id             INTEGER PRIMARY KEY,
    experiment     INTEGER NOT NULL REFERENCES experiments (id) ON DELETE CASCADE,
    number         INTEGER NOT NULL CHECK (number >= 1),
    parent         INTEGER CHECK (parent < number),
    time           INTEGER NOT NULL,
    change         TEXT NOT NULL,
    problem        TEXT NOT NULL,
    nodes          INTEGER NOT NULL,
    -- NULL in a game without k.
    k              INTEGER,
    root           TEXT NOT NULL,
    -- The work of replaying patches since the last whole position; 0 where `positions` has a row.
    replay_cost    INTEGER NOT NULL,
    name           TEXT,
    -- The child that redo goes to.
    last_child     INTEGER,
    winning_roots  INTEGER,
    -- At `root`, in decimal: it can pass the range of SQLite's integers.
    grundy         TEXT,
    solver_version INTEGER,
    -- Why the revision would be a weak test, if it would.
    weakness       TEXT,
    -- The change from the parent. NULL where the revision is a whole new position.
    patch          BLOB,
    UNIQUE (experiment, number)
) STRICT;

CREATE TRIGGER revisions_are_append_only
BEFORE UPDATE OF id, experiment, number, parent, time, change, problem, nodes, k, root ON revisions
BEGIN
    SELECT RAISE(ABORT, 'revisions are append-only');
END;

-- Whole positions: of every revision without a patch, and now and then of one with.
CREATE TABLE positions (
    revision INTEGER PRIMARY KEY REFERENCES revisions (id) ON DELETE CASCADE,
    position BLOB NOT NULL
) STRICT;

-- Answers that came with tests. A revision's latest one counts.
CREATE TABLE expected_answers (
    id       INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL REFERENCES revisions (id) ON DELETE CASCADE,
    agrees   INTEGER NOT NULL,
    answer   TEXT NOT NULL
) STRICT;
CREATE INDEX expected_answers_by_revision ON expected_answers (revision);

-- The Grundy value at every root. Rows may be deleted at will: they are recomputed.
CREATE TABLE root_values (
    revision       INTEGER PRIMARY KEY REFERENCES revisions (id) ON DELETE CASCADE,
    experiment     INTEGER NOT NULL,
    nodes          INTEGER NOT NULL,
    solver_version INTEGER NOT NULL,
    grundy_values  BLOB NOT NULL
) STRICT;
CREATE INDEX root_values_by_size ON root_values (experiment, nodes);

CREATE TABLE sweep_counts (
    revision       INTEGER NOT NULL REFERENCES revisions (id) ON DELETE CASCADE,
    k              INTEGER NOT NULL,
    winning_roots  INTEGER NOT NULL,
    solver_version INTEGER NOT NULL,
    PRIMARY KEY (revision, k)
) STRICT, WITHOUT ROWID;

-- What the window remembers about this archive.
CREATE TABLE settings (
    key   TEXT PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
