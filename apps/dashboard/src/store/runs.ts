import { gunzipSync, gzipSync } from 'node:zlib';
import { type Report, type Result, reportSchema, type Verdict } from '@gauntlet/core';
import { compareSeverity, headline, reasonsOf } from '@gauntlet/core/hosting';
import { oneLine } from '@gauntlet/core/internal';
import { type Cell, cellsOf, reachOf, worstIn } from './cells.js';
import { COMMANDS, type Command, commandsOf, sparedIn } from './commands.js';
import type { Database } from './database.js';
import { carryOnsets, type Onsets, parseOnsets } from './onsets.js';

export type { Cell };

export type Outcome = Verdict | 'running' | 'interrupted' | 'cancelled';

export interface Run {
  id: number;
  agent_id: number;
  agent_name: string;
  /** A `replay` sends one probe again, and its report is partial. */
  source: 'manual' | 'schedule' | 'upload' | 'replay';
  outcome: Outcome;
  headline: string;
  started_at: number;
  probes: number;
  failed: number;
  /** It sent only some of the agent's probes. */
  partial: boolean;
  /** The severity of its worst finding, excused or not. */
  worst: Result['severity'];
}

/** What is known of an agent now. */
export interface Standing {
  /** Each command's latest run of all probes that has ended, unless someone stopped it: the worst of those. */
  verdict?: Run;
  /** The worst run that found failures without being a verdict, since the agent last passed or failed. */
  warning?: Run;
}

export interface Runs {
  get(id: number): Run | undefined;
  withDigest(agentId: number, digest: string): Run | undefined;
  /** Newest first. */
  page(limit: number, offset: number, agentId?: number): Run[];
  standing(agentId: number): Standing;
  /** Newest first, without the partial runs that did not fail. */
  trend(agentId: number, limit: number): Run[];
  /** The same agent's latest earlier run with one of these outcomes. */
  before(run: Run, outcomes: readonly Outcome[]): Run | undefined;
  running(agentId: number): Run | undefined;
  report(id: number): Report | undefined;
  cells(id: number): Cell[];
  /** The failures that were open as of this run. */
  onsets(id: number): Onsets;
  /** Those that are open now. */
  latestOnsets(agentId: number): Onsets;
  begin(agentId: number, source: Run['source'], startedAt: number, digest?: string): number;
  finish(id: number, outcome: Outcome, ending: Report | string): void;
  /** Runs that a crash left open. */
  unfinished(): Run[];
  /** The runs of each agent's standing stay, however old, and so do those that alerts and onsets go on from. */
  removeOlderThan(time: number): void;
}

const NEWEST_FIRST = 'ORDER BY started_at DESC, runs.id DESC';
const ENDED = "NOT partial AND outcome NOT IN ('running', 'cancelled')";
const DECIDED = "NOT partial AND outcome IN ('pass', 'fail')";

const WORST_FIRST: Outcome[] = ['fail', 'interrupted', 'inconclusive', 'pass'];

const bySeverity = (a: Run, b: Run): number => compareSeverity(a.worst ?? 'INFO', b.worst ?? 'INFO');

const byOutcome = (a: Run, b: Run): number => WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome);

/** A list has no room for the report, so the line says why a run proves nothing. */
function lineOf(report: Report): string {
  const [reason] = report.verdict === 'inconclusive' ? reasonsOf(report) : [];
  return reason ? `${headline(report)} ${reason.cause}` : headline(report);
}

export function runsIn({ query }: Database): Runs {
  const select = (clause: string, ...values: (string | number)[]): Run[] =>
    query<Run>(
      `SELECT runs.id, agent_id, name AS agent_name, source, outcome, headline, started_at, probes, failed, partial, worst FROM runs CROSS JOIN agents ON agents.id = agent_id ${clause}`,
      ...values,
    ).map((run) => ({ ...run, partial: Boolean(run.partial) }));
  const latest = (agentId: number, condition: string, command: Command | '' = ''): Run | undefined =>
    select(`WHERE agent_id = ? AND instr(commands, ?) AND ${condition} ${NEWEST_FIRST} LIMIT 1`, agentId, command)[0];
  const onsets: Runs['onsets'] = (id) =>
    parseOnsets(query<{ onsets: string }>('SELECT onsets FROM reports WHERE run_id = ?', id)[0]?.onsets);

  /** Those that have reported on the agent, with `run` first. */
  function commandsFor(agentId: number): Command[] {
    const rows = query<{ commands: string }>('SELECT DISTINCT commands FROM runs WHERE agent_id = ?', agentId);
    return COMMANDS.filter((name) => rows.some(({ commands }) => commands.includes(name)));
  }

  const isSpared = ({ id }: Run, command: Command): boolean =>
    query('SELECT 1 FROM runs WHERE id = ? AND instr(spared, ?)', id, command).length > 0;

  function standingBy(agentId: number, command: Command): Standing {
    const verdict = latest(agentId, ENDED, command);
    if (verdict?.outcome === 'fail' && !isSpared(verdict, command)) return { verdict };
    const decided = verdict?.outcome === 'pass' ? verdict : latest(agentId, DECIDED, command);
    const [warning] = select(
      `WHERE agent_id = ? AND instr(commands, ?) AND (started_at, runs.id) > (?, ?) AND worst IS NOT NULL ${NEWEST_FIRST}`,
      agentId,
      command,
      decided?.started_at ?? Number.MIN_SAFE_INTEGER,
      decided?.id ?? 0,
    )
      .filter(({ outcome, worst }) => outcome !== 'pass' || (worst === 'CRITICAL' && decided?.worst !== worst))
      .sort(bySeverity);
    return { verdict: verdict?.outcome === 'fail' ? undefined : verdict, warning };
  }

  function standing(agentId: number): Standing {
    const each = commandsFor(agentId).map((command) => standingBy(agentId, command));
    const [verdict] = each.flatMap(({ verdict }) => verdict ?? []).sort((a, b) => byOutcome(a, b) || bySeverity(a, b));
    const [warning] = each.flatMap(({ warning }) => warning ?? []).sort(bySeverity);
    return { verdict, warning };
  }

  return {
    onsets,
    standing,
    latestOnsets: (agentId) => onsets(latest(agentId, 'probes > 0')?.id ?? 0),
    trend: (agentId, limit) =>
      select(
        `WHERE agent_id = ? AND (NOT partial OR (failed > 0 AND outcome != 'pass')) ${NEWEST_FIRST} LIMIT ?`,
        agentId,
        limit,
      ),
    get: (id) => select('WHERE runs.id = ?', id)[0],
    withDigest: (agentId, digest) => select('WHERE digest = ? AND agent_id = ?', digest, agentId)[0],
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
        'UPDATE runs SET outcome = ?, headline = ?, probes = ?, failed = ?, partial = ?, worst = ?, commands = ?, spared = ? WHERE id = ? RETURNING *',
        outcome,
        line,
        probes_run,
        probes_failed,
        Number(report?.partial ?? 0),
        report ? worstIn(report) : null,
        commandsOf(report).join(),
        sparedIn(report).join(),
        id,
      );
      if (!report || !run) return;
      query(
        "INSERT INTO reports (run_id, cells, reach, onsets, gzipped) VALUES (?, ?, ?, '[]', ?)",
        id,
        JSON.stringify(cellsOf(report)),
        JSON.stringify(reachOf(report, outcome)),
        gzipSync(JSON.stringify(report)),
      );
      carryOnsets(query, run);
    },
    removeOlderThan(time) {
      const kept = query<{ id: number }>('SELECT id FROM agents').flatMap(({ id }) => [
        ...commandsFor(id).flatMap((command) => [
          standingBy(id, command).warning,
          ...[ENDED, DECIDED].map((condition) => latest(id, condition, command)),
        ]),
        ...["outcome IN ('pass', 'fail')", 'probes > 0'].map((condition) => latest(id, condition)),
      ]);
      query(
        "DELETE FROM runs WHERE stored_at < ? AND outcome != 'running' AND id NOT IN (SELECT value FROM json_each(?))",
        time,
        JSON.stringify(kept.flatMap((run) => run?.id ?? [])),
      );
    },
  };
}
