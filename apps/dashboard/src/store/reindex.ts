import { gunzipSync } from 'node:zlib';
import type { Report } from '@gauntlet/core';
import type Sqlite from 'libsql';
import { cellsOf, reachOf, worstIn } from './cells.js';
import { commandsOf, sparedIn } from './commands.js';
import type { Database } from './database.js';
import { carryOnsets } from './onsets.js';

/** Works out from each stored report what lists need beyond its verdict. */
export function reindexRuns(sqlite: Sqlite.Database): void {
  sqlite.exec(
    `ALTER TABLE runs ADD COLUMN partial INTEGER NOT NULL DEFAULT 0;
     ALTER TABLE runs ADD COLUMN worst TEXT;
     ALTER TABLE runs ADD COLUMN commands TEXT NOT NULL DEFAULT 'run';
     ALTER TABLE runs ADD COLUMN spared TEXT NOT NULL DEFAULT '';
     CREATE INDEX runs_by_commands ON runs (agent_id, commands);
     ALTER TABLE reports ADD COLUMN reach TEXT NOT NULL DEFAULT '{}';`,
  );
  const query: Database['query'] = <Row>(sql: string, ...values: unknown[]) => sqlite.prepare(sql).all(values) as Row[];
  for (const { id, outcome } of query<{ id: number; outcome: string }>('SELECT id, outcome FROM runs'))
    for (const { gzipped } of query<{ gzipped: ArrayBuffer }>('SELECT gzipped FROM reports WHERE run_id = ?', id)) {
      const report: Report = JSON.parse(gunzipSync(Buffer.from(gzipped)).toString());
      query(
        'UPDATE runs SET partial = ?, worst = ?, commands = ?, spared = ? WHERE id = ?',
        Number(report.partial ?? 0),
        worstIn(report),
        commandsOf(report).join(),
        sparedIn(report).join(),
        id,
      );
      query(
        "UPDATE reports SET cells = ?, reach = ?, onsets = '[]' WHERE run_id = ?",
        JSON.stringify(cellsOf(report)),
        JSON.stringify(reachOf(report, outcome)),
        id,
      );
    }
  for (const { id } of query<{ id: number }>('SELECT id FROM agents'))
    carryOnsets(query, { id: 0, agent_id: id, started_at: Number.MIN_SAFE_INTEGER });
}
