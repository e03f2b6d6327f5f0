-- Only columns and tables are added. To rebuild `revisions` would empty every table that refers to it.

-- The outcome at `root` as JSON, where `grundy` cannot hold it: a winner, a number or a score.
ALTER TABLE revisions ADD COLUMN outcome TEXT;
-- Why it has no outcome, where trying again would not help.
ALTER TABLE revisions ADD COLUMN unsolved TEXT;
-- The game's own fields besides `k`, in words.
ALTER TABLE revisions ADD COLUMN settings TEXT;

-- Users' own problems. `revisions.problem` has the key.
CREATE TABLE problems (
    key        TEXT PRIMARY KEY,
    -- JSON: the title, the input spec and the source. Nothing here is run until the user agrees.
    definition TEXT NOT NULL
) STRICT;

-- Experiments are looked up by `identity`, never by UUID alone.
DROP INDEX experiments_by_uuid;

-- The folder or zip that it was imported from, by name. The list shows such a set as one row.
ALTER TABLE experiments ADD COLUMN folder TEXT;
-- Searching reads every revision's name, and few have one.
CREATE INDEX named_revisions ON revisions (experiment, name) WHERE name IS NOT NULL;

-- What a reader is asked, apart from the notes, and whether the experiment opens with its answers hidden.
ALTER TABLE experiments ADD COLUMN question TEXT NOT NULL DEFAULT '';
ALTER TABLE experiments ADD COLUMN is_handout INTEGER NOT NULL DEFAULT 0;
