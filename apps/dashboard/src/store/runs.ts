import { gunzipSync, gzipSync } from 'node:zlib';
import { type Report, type Result, reportSchema, type Verdict } from '@gauntlet/core';
import { compareSeverity, headline, reasonsOf } from '@gauntlet/core/hosting';
import { oneLine } from '@gauntlet/core/internal';
import type { Database } from './database.js';

export type Outcome = Verdict | 'running' | 'interrupted' | 'cancelled';

export interface Run {
  id: number;
  agent_id: number;
  agent_name: string;
  source: 'manual' | 'schedule' | 'upload';
  outcome: Outcome;
  headline: string;
  started_at: number;
  probes: number;
  failed: number;
}

/** What the grid needs of one result, kept apart so that it need not unpack reports. */
export type Cell = [probeId: string, status: Result['status'], severity: Result['severity'], isFlaky: boolean];

export interface Runs {
  get(id: number): Run | undefined;
  withDigest(digest: string): Run | undefined;
  /** Newest first. */
  page(limit: number, offset: number, agentId?: number): Run[];
  /** The same agent's latest earlier run with one of these outcomes. */
  before(run: Run, outcomes: readonly Outcome[]): Run | undefined;
  running(agentId: number): Run | undefined;
  report(id: number): Report | undefined;
  cells(id: number): Cell[];
  /** For each probe that was failing as of this run, the id of the run in which that began. */
  onsets(id: number): Map<string, number>;
  begin(agentId: number, source: Run['source'], startedAt: number, digest?: string): number;
  finish(id: number, outcome: Outcome, ending: Report | string): void;
  /** Runs that a crash left open. */
  unfinished(): Run[];
  /** Each agent's latest verdict stays, however old, and so does its latest pass or failure, which alerts compare with. */
  removeOlderThan(time: number): void;
}

const NEWEST_FIRST = 'ORDER BY started_at DESC, runs.id DESC';

const cellOf = ({ probe_id, status, severity, trials = 1, failures = 0 }: Result): Cell => [
  probe_id,
  status,
  severity,
  failures > 0 && failures < trials,
];

const WORST_FIRST = ['failed', 'inconclusive', 'passed', 'not_exercised'];

/** One a probe. Where merged runs have several results for it, the worst stands. */
function cellsOf(results: readonly Result[]): Cell[] {
  const worstLast = results.toSorted(
    (a, b) =>
      WORST_FIRST.indexOf(b.status) - WORST_FIRST.indexOf(a.status) ||
      compareSeverity(b.severity ?? 'INFO', a.severity ?? 'INFO'),
  );
  const inOrder = new Map([...results, ...worstLast].map((result) => [result.probe_id, result]));
  return [...inOrder.values()].map(cellOf);
}

/** A list has no room for the report, so the line says why a run proves nothing. */
function lineOf(report: Report): string {
  const [reason] = report.verdict === 'inconclusive' ? reasonsOf(report) : [];
  return reason ? `${headline(report)} ${reason.cause}` : headline(report);
}

export function runsIn({ query }: Database): Runs {
  const select = (clause: string, ...values: (string | number)[]): Run[] =>
    query(
      `SELECT runs.id, agent_id, name AS agent_name, source, outcome, headline, started_at, probes, failed FROM runs CROSS JOIN agents ON agents.id = agent_id ${clause}`,
      ...values,
    );
  const onsets: Runs['onsets'] = (id) =>
    new Map(
      JSON.parse(query<{ onsets: string }>('SELECT onsets FROM reports WHERE run_id = ?', id)[0]?.onsets ?? '[]'),
    );

  /** Carried from run to run, so that an old failure is dated without a walk through the history. */
  function onsetsAfter({ id, agent_id, started_at }: Run, cells: readonly Cell[]): Map<string, number> {
    const [previous] = select(
      `WHERE agent_id = ? AND (started_at, runs.id) < (?, ?) AND probes > 0 ${NEWEST_FIRST} LIMIT 1`,
      agent_id,
      started_at,
      id,
    );
    const began = onsets(previous?.id ?? 0);
    for (const [probe_id, status] of cells) {
      if (status === 'passed') began.delete(probe_id);
      if (status === 'failed' && !began.has(probe_id)) began.set(probe_id, id);
    }
    return began;
  }

  return {
    onsets,
    get: (id) => select('WHERE runs.id = ?', id)[0],
    withDigest: (digest) => select('WHERE digest = ?', digest)[0],
    page: (limit, offset, agentId) =>
      agentId === undefined
        ? select(`${NEWEST_FIRST} LIMIT ? OFFSET ?`, limit, offset)
        : select(`WHERE agent_id = ? ${NEWEST_FIRST} LIMIT ? OFFSET ?`, agentId, limit, offset),
    before: ({ agent_id, started_at, id }, outcomes) =>
      select(
        `WHERE agent_id = ? AND (started_at, runs.id) < (?, ?) AND outcome IN (SELECT value FROM json_each(?)) ${NEWEST_FIRST} LIMIT 1`,
        agent_id,
        started_at,
        id,
        JSON.stringify(outcomes),
      )[0],
    running: (agentId) => select("WHERE agent_id = ? AND outcome = 'running'", agentId)[0],
    unfinished: () => select("WHERE outcome = 'running'"),
    report(id) {
      const [row] = query<{ gzipped: ArrayBuffer }>('SELECT gzipped FROM reports WHERE run_id = ?', id);
      return row && reportSchema.parse(JSON.parse(gunzipSync(row.gzipped).toString()));
    },
    cells: (id) =>
      JSON.parse(query<{ cells: string }>('SELECT cells FROM reports WHERE run_id = ?', id)[0]?.cells ?? '[]'),
    begin: (agentId, source, startedAt, digest) =>
      query<{ id: number }>(
        'INSERT INTO runs (agent_id, source, outcome, started_at, stored_at, digest) VALUES (?, ?, ?, ?, ?, ?) RETURNING id',
        agentId,
        source,
        source === 'upload' ? 'inconclusive' : 'running',
        startedAt,
        Date.now(),
        digest ?? null,
      )[0]?.id ?? 0,
    finish(id, outcome, ending) {
      const report = typeof ending === 'string' ? undefined : ending;
      const { probes_run = 0, probes_failed = 0 } = report?.summary ?? {};
      const line = oneLine(typeof ending === 'string' ? ending : lineOf(ending))
        .slice(0, 500)
        .toWellFormed();
      const [run] = query<Run>(
        'UPDATE runs SET outcome = ?, headline = ?, probes = ?, failed = ? WHERE id = ? RETURNING *',
        outcome,
        line,
        probes_run,
        probes_failed,
        id,
      );
      const cells = cellsOf(report?.results ?? []);
      if (report && run)
        query(
          'INSERT INTO reports VALUES (?, ?, ?, ?)',
          id,
          JSON.stringify(cells),
          JSON.stringify([...onsetsAfter(run, cells)]),
          gzipSync(JSON.stringify(report)),
        );
    },
    removeOlderThan: (time) =>
      void query(
        `DELETE FROM runs WHERE stored_at < ? AND outcome != 'running' AND id NOT IN (
           SELECT first_value(id) OVER (PARTITION BY agent_id ${NEWEST_FIRST}) FROM runs WHERE outcome NOT IN ('running', 'cancelled')
           UNION SELECT first_value(id) OVER (PARTITION BY agent_id ${NEWEST_FIRST}) FROM runs WHERE outcome IN ('pass', 'fail'))`,
        time,
      ),
  };
}
