-- What version 2 of the history added to version 1.
ALTER TABLE builds ADD log TEXT NOT NULL DEFAULT '';
ALTER TABLE builds ADD stale INTEGER NOT NULL DEFAULT 0;
ALTER TABLE problems ADD mark TEXT NOT NULL DEFAULT '';
ALTER TABLE problems ADD marked_through INTEGER NOT NULL DEFAULT 0;
CREATE INDEX failures_by_build ON failures (build);
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
PRAGMA user_version = 2;
