import type Sqlite from 'libsql';
import { reindexRuns } from './reindex.js';
import { scrubCredentials } from './scrub.js';

export type Migration = string | ((sqlite: Sqlite.Database) => void);

/** Each step takes the database to the next version. A step that has been released never changes: add another. */
export const MIGRATIONS: Migration[] = [
  `CREATE TABLE agents (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     name TEXT NOT NULL UNIQUE,
     label TEXT NOT NULL,
     settings TEXT NOT NULL,
     secrets TEXT,
     next_run_at INTEGER,
     webhook_error TEXT
   );
   CREATE TABLE runs (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
     source TEXT NOT NULL,
     outcome TEXT NOT NULL,
     headline TEXT NOT NULL DEFAULT '',
     started_at INTEGER NOT NULL,
     stored_at INTEGER NOT NULL,
     probes INTEGER NOT NULL DEFAULT 0,
     failed INTEGER NOT NULL DEFAULT 0,
     digest TEXT UNIQUE
   );
   CREATE INDEX runs_by_time ON runs (started_at, id);
   CREATE INDEX runs_by_agent ON runs (agent_id, started_at, id);
   CREATE UNIQUE INDEX one_run_at_a_time ON runs (agent_id) WHERE outcome = 'running';
   CREATE TABLE reports (
     run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
     cells TEXT NOT NULL,
     onsets TEXT NOT NULL,
     gzipped BLOB NOT NULL
   );
   CREATE TABLE unsent_alerts (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
     run_id INTEGER NOT NULL,
     text TEXT NOT NULL,
     raised_at INTEGER NOT NULL
   );`,
  scrubCredentials,
  `ALTER TABLE agents ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
   CREATE TABLE sign_ins (digest TEXT PRIMARY KEY, ends_at INTEGER NOT NULL);`,
  reindexRuns,
  'CREATE TABLE alert_states (agent_id INTEGER PRIMARY KEY REFERENCES agents ON DELETE CASCADE, known TEXT NOT NULL);',
];
